"""The choices that belong to one page each: Ranking, Tree, Decide and Change."""

import sys
from dataclasses import dataclass
from typing import Literal

from infogain.analysis.record.table import ByColumn
from infogain.models.kinds import BASELINE, MODEL_KINDS
from infogain.models.trees.steering import Edit
from infogain.options import option
from infogain.ranking.grouping import Numeric

# A change by hand: an edit at a node, or the number of steps to which the automatic tree is pruned.
Change = Edit | int

_ANY_NUMBER = (-sys.float_info.max, sys.float_info.max)


@dataclass(frozen=True)
class Ranking:
    """How the attributes are ranked, and on which rows."""

    measure: str = option(
        "adjusted_gain",
        "The measure that orders them.",
        link="measure",
        saved="ranking_measure",
        choices=("adjusted_gain", "gain", "share", "gain_ratio", "gini_gain"),
        label="Order by",
        clears=("page",),
    )
    numeric: Numeric = option(
        "intervals",
        "How a number is cut into groups.",
        link="numeric",
        saved="ranking_numbers",
        choices={"intervals": "Into intervals", "threshold": "At one threshold"},
        label="Cut numbers",
        help="Intervals can find U shapes, and match Weka. "
        "The best single threshold matches the tree’s root.",
    )
    segment: ByColumn[tuple[str, ...]] = option(
        (),
        "The rows to rank on: for a category the values kept, and for any other column its two bounds.",
        link="segment",
        saved_type=dict[str, tuple[str, ...]],
        names_columns=True,
        label="Segment",
        clears=("page",),
    )
    view: Literal["adds", "alone"] = option(
        "alone",
        "Whether findings are of the drivers that stand on their own, or of each attribute alone.",
        link="ranking_view",
        choices={"adds": "What each adds", "alone": "Each alone"},
        label="View",
        clears=("allow", "measure", "numeric", "attribute", "driver", "page", "added_page"),
    )
    given: tuple[str, ...] = option(
        (),
        "The attributes to allow for. With any, each other one is scored by what it adds to them.",
        link="allow",
        names_columns=True,
        label="Allowing for…",
        help="Compare only rows that are alike in these columns. Each bar becomes what its column adds.",
        clears=("driver", "added_page"),
    )


@dataclass(frozen=True)
class HandEdits:
    """The changes made by hand to a tree. `made_on` is the signature of the tree before any of them.

    `places` say where each change was made, so that it can be found again in another tree: for an edit its
    node in words, and for pruning a signature. Without places, the changes apply to that one tree alone.
    """

    made_on: str = ""
    changes: tuple[Change, ...] = ()
    places: tuple[str, ...] = ()


@dataclass(frozen=True)
class Decision:
    """Which rows to act on: a model orders them, and the list stops somewhere."""

    model: str = option(
        "tree",
        "The kind of model that orders the rows.",
        link="model",
        choices={key: kind.title for key, kind in MODEL_KINDS.items() if key != BASELINE},
        label="Model",
        help="The Tree and Boosting pages set each one up. Compare helps to choose.",
    )
    by: Literal["share", "rows", "cutoff"] = option(
        "share",
        "Which of `percent`, `rows` and `cutoff` ends the list.",
        link="list_by",
        choices={"share": "Share", "rows": "Rows", "cutoff": "Cut-off"},
        label="How far down the list",
    )
    percent: int = option(
        20,
        "The share listed.",
        link="top",
        between=(1, 100),
        saved="list_percent",
        label="Top share by score",
    )
    rows: int = option(
        100,
        "The number of rows listed.",
        link="top_rows",
        between=(1, 10**15),
        saved="list_rows",
        label="Rows to act on",
    )
    cutoff: float | None = option(
        None, "The lowest score listed.", link="cutoff", between=_ANY_NUMBER, label="Lowest score to act on"
    )
    value: float | None = option(
        None,
        "What a row that is rightly acted on brings in.",
        link="value",
        between=_ANY_NUMBER,
        saved="value_of_catch",
        label="Value of a catch",
    )
    cost: float | None = option(
        None,
        "What it costs to act on a row.",
        link="cost",
        between=_ANY_NUMBER,
        saved="cost_of_action",
        label="Cost of an action",
    )
    effect: int = option(
        100,
        "The share of outcomes that an action changes.",
        link="effect",
        between=(1, 100),
        saved="effect_percent",
        label="Success rate (%)",
        help="Of the outcomes on the list, how many acting would change. Only a trial can tell.",
    )
    among: Literal["open", "all"] = option(
        "open",
        "Whether the list is drawn from the rows with no outcome yet, where there are any.",
        link="list_of",
        choices={"open": "No outcome yet", "all": "Whole table"},
        label="List rows with",
    )
    group_by: str | None = option(
        None,
        "The column whose groups are compared under the list.",
        link="by_group",
        names_columns=True,
        label="Group by",
        help="Any column, whether or not the model uses it. Once chosen, it is in the report too.",
    )


@dataclass(frozen=True)
class Compared:
    """Which two groups of rows the Change page compares. What is left empty is worked out from the table."""

    column: str | None = option(
        None,
        "The column whose values or periods are compared. None takes the likeliest.",
        link="compare_by",
        names_columns=True,
        label="Compare by",
        clears=("before", "after", "period", "explain_by", "at_random", "part"),
    )
    before: str = option(
        "",
        "The first group, or the control: a value, a period such as 2024-Q1, or a range as low..high.",
        link="before",
        label="Before",
        clears=("part",),
    )
    after: str = option(
        "", "The second group, or the treated.", link="after", label="After", clears=("part",)
    )
    period: Literal["auto", "month", "quarter", "year", "typed"] = option(
        "auto",
        "For a date, the length of the two periods, which by default are the latest whole ones.",
        link="period",
        label="Period",
        clears=("before", "after", "part"),
    )
    figure: Literal["mean", "total"] = option(
        "mean",
        "For an amount, whether its mean or its total is compared.",
        link="figure",
        choices={"mean": "Mean", "total": "Total"},
        label="Figure",
        clears=("part",),
    )
    explain_by: str | None = option(
        None,
        "The one column by which the difference is taken apart. None searches them all.",
        link="explain_by",
        names_columns=True,
        label="Explain by",
        clears=("part",),
    )
    at_random: bool = option(
        False,
        "Whether rows were put in the groups at random, so that the difference is an action’s effect.",
        link="at_random",
        label="Assigned at random",
        help="Turn this on for an experiment, in which chance alone decided who got the action.",
        clears=("list_by", "cutoff"),
    )
    goal: Literal["auto", "raise", "lower"] = option(
        "auto",
        'What the action is meant to do to the outcome. "auto" goes by its name, where that is clear.',
        link="goal",
        label="Aim for the outcome",
        help="An offer is meant to raise sales, or to lower churn. This decides whom it helps and harms.",
        clears=("list_by", "cutoff"),
    )

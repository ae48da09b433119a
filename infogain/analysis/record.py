"""Every choice made about a table, as one frozen record of plain values.

Each field is declared with `option`, and saved files list them in the order that they have here. A default
is what a link that does not mention the option means, so it never changes: put a better one in `FOR_UPLOADS`.
"""

import sys
from dataclasses import KW_ONLY, asdict, dataclass, replace
from operator import attrgetter
from typing import Any, Literal, TypeVar

from infogain.data.kinds import Kind
from infogain.data.survey.forms import FormKind
from infogain.models.boosting.settings import BoostSettings
from infogain.models.gradient.settings import GradientSettings
from infogain.models.kinds import BASELINE, MODEL_KINDS
from infogain.models.saved.records import Count
from infogain.models.scorecard.settings import CardSize
from infogain.models.trees.settings import TreeSettings
from infogain.models.trees.steering import Edit
from infogain.options import option, options_of
from infogain.ranking.grouping import Numeric

Value = TypeVar("Value")
# Pairs of a column's name and a value. Unlike a dict, they can be hashed.
ByColumn = tuple[tuple[str, Value], ...]
# A change by hand: an edit at a node, or the number of steps to which the automatic tree is pruned.
Change = Edit | int

_TREE = TreeSettings(branches="binary", max_leaves=12)
_GRADIENT = GradientSettings()
_CARD = CardSize()
_BOOSTING = BoostSettings(rounds=100, branches="binary")
_ANY_NUMBER = (-sys.float_info.max, sys.float_info.max)
_OF_THE_OUTCOME = ("list_by", "cutoff", "value", "cost", "effect", "outcome_words", "goal")


@dataclass(frozen=True)
class Reading:
    """The arguments of `read_table`. What is None is worked out from the file.

    Only the types have a link name, since a link opens only samples, whose files need no other help.
    """

    sheet: str | None = option(None, "The sheet of a workbook.")
    encoding: str | None = option(None, "The encoding of a text file.")
    separator: str | None = option(None, "What stands between cells.")
    decimal: str | None = option(None, "The decimal mark.", saved_type=Literal[".", ","] | None)
    header_row: int | None = option(None, "The row that holds the names.", saved_type=Count | None)
    day_first: bool | None = option(None, "Whether a date gives its day before its month.")
    types: ByColumn[str] = option(
        (),
        "Types chosen by hand.",
        link="types",
        saved_type=dict[str, Literal[Kind, FormKind]],
        names_columns=True,
        label="Types",
    )
    last_year: int | None = option(
        None, "The latest year that two digits stand for.", saved_type=Count | None
    )
    fill_down: bool | None = option(None, "Whether blanks on a line that continues the row above are filled.")
    merge_spellings: bool | None = option(
        None, "Whether labels that differ in case, spacing or width are one."
    )
    codes: ByColumn[tuple[float, ...]] = option(
        (), "Numbers that are no real values.", saved_type=dict[str, tuple[float, ...]], names_columns=True
    )

    def arguments(self) -> dict[str, Any]:
        """The choices that were made, as keywords for `read_table`."""
        given = asdict(self) | {"types": dict(self.types) or None, "codes": dict(self.codes) or None}
        return {name: value for name, value in given.items() if value is not None}


@dataclass(frozen=True)
class Target:
    """What is predicted."""

    column: str | None = option(
        None,
        "The column to predict. None takes the likeliest.",
        link="target",
        names_columns=True,
        label="Target",
        help="The column to predict.",
        clears=("cut", "event", "together", "target_as", "monotone", *_OF_THE_OUTCOME),
    )
    _: KW_ONLY
    taken_as: Literal["classes", "number", "auto"] = option(
        "classes",
        'Whether it is classes or an amount. "auto" is an amount where the column is continuous.',
        link="target_as",
        label="Take it as",
        clears=("event", "together", *_OF_THE_OUTCOME),
    )
    bands: int = option(
        2,
        "Into how many equal bands a continuous column is parted, when it is taken as classes.",
        link="bands",
        between=(2, 10),
        label="Equal bands",
        help="Two bands part the rows at the median.",
        clears=("cut", "event", "together", *_OF_THE_OUTCOME),
    )
    cut: str = option(
        "",
        "The value at which it is parted instead, as typed.",
        link="cut",
        label="Or cut at",
        help="A value of your own, written as in the file.",
        clears=("event", "together", *_OF_THE_OUTCOME),
    )
    event: str | None = option(
        None,
        "The class of interest. None guesses one.",
        link="event",
        label="Class of interest",
        help="Rates, lifts and scores speak of this class.",
        clears=_OF_THE_OUTCOME,
    )
    ask: bool = option(
        False,
        "Whether the pages ask for the column, where none is chosen and none is plainly the outcome.",
        link="ask",
        saved="ask_for_target",
        label="Ask for the target",
    )
    together: tuple[str, ...] | None = option(
        None,
        "The classes that together are the outcome. None takes the two lowest of an opinion’s scale.",
        link="together",
        label="These count as the outcome",
        help="Every page then sets these classes against all the others.",
        clears=("event", *_OF_THE_OUTCOME),
    )


@dataclass(frozen=True)
class Weights:
    """How much each row counts."""

    column: str | None = option(
        None, "The column of weights.", link="weight", names_columns=True, label="Weight or count column"
    )
    counts_rows: bool = option(
        False,
        "Whether a row stands for as many rows as its weight says.",
        link="counts_rows",
        saved="weight_counts_rows",
        label="It counts rows",
        help="On: a row stands for that many alike. Off: it says how much a row matters, as in a survey.",
    )


@dataclass(frozen=True)
class HoldOut:
    """Which rows are kept from the models, to score them."""

    percent: int = option(
        25,
        "The share of the rows that is held out.",
        link="holdout",
        between=(0, 50),
        saved="hold_out_percent",
        label="Rows held out (%)",
        help="Kept from every model, to score it fairly.",
    )
    by: Literal["random", "latest", "group"] = option(
        "random",
        "How those rows are chosen.",
        link="hold_by",
        saved="hold_out_by",
        choices={"random": "At random", "latest": "The latest", "group": "Whole groups"},
        label="Which rows",
        help="The latest, if the model is for future rows. Whole groups, if one customer has many rows.",
        clears=("hold_column",),
    )
    column: str | None = option(
        None,
        "The column that orders the rows by time, or names their groups.",
        link="hold_column",
        saved="hold_out_column",
        names_columns=True,
        label="Column",
    )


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


@dataclass(frozen=True)
class Analysis:
    """All the choices. With a table, they decide every result."""

    reading: Reading = Reading()
    use: ByColumn[bool] = option(
        (),
        "Columns put in or left out by hand.",
        link="use",
        saved_type=dict[str, bool],
        names_columns=True,
        label="In use",
    )
    target: Target = Target()
    weights: Weights = Weights()
    date_parts: tuple[str, ...] = option(
        (),
        "The date columns that are used by their parts.",
        link="date_parts",
        names_columns=True,
        label="Dates to use by hour, weekday and month",
        help="The parts take the date’s place. A part is used only if its cycle repeats in the table.",
    )
    hold_out: HoldOut = HoldOut()
    ranking: Ranking = Ranking()
    tree: TreeSettings = _TREE
    by_hand: HandEdits = option(
        HandEdits(),
        "Changes to the tree.",
        link="changes",
        saved="by_hand",
        label="Changes by hand",
        clears=("step",),
    )
    boosting: BoostSettings = _BOOSTING
    gradient: GradientSettings = _GRADIENT
    card: CardSize = _CARD
    booster: Literal["adaboost", "gradient", "auto"] = option(
        "adaboost",
        'The kind of boosting on show. "auto" is AdaBoost for a lesson’s table, and else gradient.',
        link="booster",
        label="Method",
        help="AdaBoost reweighs the rows it misses. "
        "Gradient boosting fits residuals, and usually does better.",
        clears=("boosting_tab",),
    )
    decision: Decision = Decision()
    cross_validate: bool = option(
        False,
        "Whether a model is judged on every row, by cross-validation, where the table allows it.",
        link="cross_validate",
        label="Judge on every row",
        help="By cross-validation, which is steadier than one hold-out on a table of under 10,000 rows.",
    )
    screen: bool = option(
        False,
        "Whether leaks, and identifiers that repeat or look like amounts, start set aside.",
        link="screen",
        label="Set leaks aside",
    )
    unit: str | None = option(
        None,
        "The column whose repeated values each name one unit, such as a customer.",
        link="unit_column",  # `unit` is the Entropy page's: bits or nats.
        names_columns=True,
        label="Rows belong to",
        help="A column such as a customer’s number. Tests, the hold-out and intervals then count customers.",
    )
    row_words: str = option("", "What the rows are, in the plural.", link="row_words", label="The rows are")
    outcome_words: str = option(
        "", "What the outcome is called.", link="outcome_words", label="The outcome is called"
    )
    compared: Compared = Compared()
    recognise: bool = option(
        False,
        "Whether columns that look like scales, ticks or free text are taken as such unasked.",
        link="recognise",
        label="Recognise scales, ticks and words",
    )
    orders: ByColumn[tuple[str, ...]] = option(
        (),
        "Labels put in order by hand, lowest first, which makes their column a scale.",
        link="orders",
        saved_type=dict[str, tuple[str, ...]],
        names_columns=True,
        label="Its labels, lowest first",
        help="Charts and cuts follow this order. A label left out, such as “Don’t know”, is off the scale.",
    )

    def at(self, path: str) -> Any:
        """The choice at a path such as "tree.max_leaves"."""
        return attrgetter(path)(self)

    def changed(self, path: str, value: object) -> "Analysis":
        """A copy in which the choice at `path` is `value`."""
        return _changed(self, path, value)


def _changed(record: Any, path: str, value: object) -> Any:
    name, _, rest = path.partition(".")
    return replace(record, **{name: _changed(getattr(record, name), rest, value) if rest else value})


OPTIONS = options_of(Analysis)
# The choices of `Reading` that are about the columns, and so hold for another file that has the same ones.
OF_COLUMNS = ("types", "last_year", "fill_down", "merge_spellings", "codes")
FOR_UPLOADS = Analysis(
    reading=Reading(merge_spellings=True),
    target=Target(taken_as="auto", ask=True),
    ranking=Ranking(view="adds"),
    tree=replace(_TREE, cautious=True),
    gradient=replace(_GRADIENT, link="auto", non_negative=True),
    booster="auto",
    cross_validate=True,
    screen=True,
    recognise=True,
)

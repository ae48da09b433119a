"""Every choice made about a table, as one frozen record of plain values.

Each field is declared with `option`, and saved files list them in the order that they have here. A default
is what a link that does not mention the option means, so it never changes: put a better one in `FOR_UPLOADS`.
"""

from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, Literal

from infogain.analysis.record.questions import Change, Compared, Decision, HandEdits, Ranking
from infogain.analysis.record.table import OF_COLUMNS, ByColumn, HoldOut, Reading, Target, Weights
from infogain.models.boosting.settings import BoostSettings
from infogain.models.gradient.settings import GradientSettings
from infogain.models.scorecard.settings import CardSize
from infogain.models.trees.settings import TreeSettings
from infogain.options import option, options_of

__all__ = [
    "FOR_UPLOADS",
    "OF_COLUMNS",
    "OPTIONS",
    "Analysis",
    "ByColumn",
    "Change",
    "Compared",
    "Decision",
    "HandEdits",
    "HoldOut",
    "Ranking",
    "Reading",
    "Target",
    "Weights",
]

_TREE = TreeSettings(branches="binary", max_leaves=12)
_GRADIENT = GradientSettings()
_CARD = CardSize()
_BOOSTING = BoostSettings(rounds=100, branches="binary")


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

"""Every choice made about a table, as one frozen record of plain values.

To add a choice, give it a field here and a line in `links.SPELLINGS`. A field's default is what a link that
does not mention it means, so it never changes; `FOR_UPLOADS` is where a better default goes.
"""

from dataclasses import asdict, dataclass, replace
from functools import reduce
from typing import Any, Literal, TypeVar

from infogain.models.boosting.adaboost import BoostSettings
from infogain.models.gradient.fitting import GradientSettings
from infogain.models.trees.settings import TreeSettings
from infogain.models.trees.steering import Edit
from infogain.ranking.grouping import Numeric

Value = TypeVar("Value")
# Something for each of some columns. Unlike a dict, it can be hashed.
ByColumn = tuple[tuple[str, Value], ...]
# A change by hand: an edit at a node, or the number of steps to which the automatic tree is pruned.
Change = Edit | int

_TREE = TreeSettings(branches="binary", max_leaves=12)
_GRADIENT = GradientSettings()
_BOOSTING = BoostSettings(rounds=100, branches="binary")


@dataclass(frozen=True)
class Reading:
    """The arguments of `read_table`. What is None is worked out from the file."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    day_first: bool | None = None
    types: ByColumn[str] = ()

    def arguments(self) -> dict[str, Any]:
        given = asdict(self) | {"types": dict(self.types) or None}
        return {name: value for name, value in given.items() if value is not None}


@dataclass(frozen=True)
class Target:
    """With no `column`, one is guessed, and with no `event` the class of interest is.

    `taken_as` "auto" is a number where the column is continuous. A continuous column taken as classes is
    parted at `cut`, or else into equal `bands`.
    """

    column: str | None = None
    bands: int = 2
    cut: str = ""
    taken_as: Literal["classes", "number", "auto"] = "classes"
    event: str | None = None


@dataclass(frozen=True)
class Weights:
    """With `counts_rows`, a row stands for as many as its `column` says."""

    column: str | None = None
    counts_rows: bool = False


@dataclass(frozen=True)
class HoldOut:
    """`column` orders the rows by time, or names their groups."""

    percent: int = 25
    by: Literal["random", "latest", "group"] = "random"
    column: str | None = None


@dataclass(frozen=True)
class Ranking:
    """`segment` has, for a category, the values kept; for any other column, the lowest and the highest."""

    measure: str = "adjusted_gain"
    numeric: Numeric = "intervals"
    segment: ByColumn[tuple[str, ...]] = ()


@dataclass(frozen=True)
class HandEdits:
    """`made_on` is the signature of the automatic tree on which the `changes` were made.

    `places` say where each was made, in terms that outlast that tree: an edit's node in words, and for
    pruning a signature. Without them, changes apply to that one tree alone.
    """

    made_on: str = ""
    changes: tuple[Change, ...] = ()
    places: tuple[str, ...] = ()


@dataclass(frozen=True)
class Decision:
    """The `model` that orders the rows, and where the list stops: `by` a `percent`, `rows` or a `cutoff`.

    A catch brings in `value`, and an action takes `cost`.
    """

    model: str = "tree"
    by: Literal["share", "rows", "cutoff"] = "share"
    percent: int = 20
    rows: int = 100
    cutoff: float | None = None
    value: float | None = None
    cost: float | None = None


@dataclass(frozen=True)
class Analysis:
    """`use` overrules, column by column, what would be set aside. `date_parts` names date columns.

    `booster` is the kind of boosting on show. "auto" is AdaBoost for a lesson's table, and else gradient.
    """

    reading: Reading = Reading()
    use: ByColumn[bool] = ()
    target: Target = Target()
    weights: Weights = Weights()
    date_parts: tuple[str, ...] = ()
    hold_out: HoldOut = HoldOut()
    ranking: Ranking = Ranking()
    tree: TreeSettings = _TREE
    by_hand: HandEdits = HandEdits()
    boosting: BoostSettings = _BOOSTING
    gradient: GradientSettings = _GRADIENT
    booster: Literal["adaboost", "gradient", "auto"] = "adaboost"
    decision: Decision = Decision()

    def at(self, path: str) -> Any:
        """The choice at a path such as "tree.max_leaves"."""
        return reduce(getattr, path.split("."), self)

    def changed(self, path: str, value: object) -> "Analysis":
        return _changed(self, path, value)


def _changed(record: Any, path: str, value: object) -> Any:
    name, _, rest = path.partition(".")
    return replace(record, **{name: _changed(getattr(record, name), rest, value) if rest else value})


FOR_UPLOADS = Analysis(target=Target(taken_as="auto"), tree=replace(_TREE, cautious=True), booster="auto")

"""Format 1, as types. These names and defaults are what users have stored, so they never change.

A later release may add a field, whose default must mean what its absence means today. Defaults are not
written, so a file that uses nothing new still opens in older releases, and one that does is refused there.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Raw, Struct, defstruct

from infogain.models.trees.settings import TreeSettings
from infogain.options import options_of

FORMAT = 1
MAX_PARTS = 200_000
NO_ANALYSIS = Raw()

Count = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Amount = Annotated[float, Meta(ge=-1e300, le=1e300)]
Effect = Annotated[float, Meta(ge=-1e150, le=1e150)]
Share = Annotated[float, Meta(ge=0, le=1)]
# Class counts or weights, or a numeric target's weight, sum and sum of squares. Whole numbers stay whole.
Vector = tuple[Count | Amount, ...]
Bound = float | Literal["-inf", "inf"]
Kind = Literal["category", "number", "date", "time", "duration"]


class Damage(ValueError):
    """Well-typed records that make no sense together. The message ends a sentence about the file."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Damage(otherwise)


def require_size(count: int, parts: str) -> None:
    require(count <= MAX_PARTS, f"it has {count:,} {parts}, and the limit is {MAX_PARTS:,}")


class Record(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """The base of all that is saved: unknown fields are refused, and defaults are not written."""


class TypedLabel(Record, frozen=True):
    """A label for which JSON has no type."""

    type: Literal[
        "float",
        "decimal",
        "bytes",
        "date",
        "time",
        "datetime",
        "timestamp",
        "timedelta",
        "duration",
        "period",
        "uuid",
    ]
    text: str
    unit: str = ""
    zone: str = ""


class NotationRecord(Record, frozen=True):
    kind: Kind
    decimal: Literal[".", ","] | None = None
    day_first: bool | None = None
    missing: tuple[str, ...] = ()
    thousands: str = ""
    currencies: tuple[str, ...] = ()
    unit: str = ""
    percent: bool = False
    negatives: tuple[str, ...] = ()
    bounds: bool = False
    infinite: bool = False
    flags: bool = False
    layout: str = ""
    minutes_first: bool | None = None
    booleans: tuple[str, ...] = ()
    encoding: str = ""
    header: str = ""
    zone: str = ""
    stored: Literal["", "float32", "money", "timestamp"] = ""
    last_year: Annotated[int, Meta(ge=1999, le=2099)] = 2069
    filled_by: str = ""
    codes: tuple[Amount, ...] = ()
    merged: bool = False
    spellings: tuple[tuple[str, str], ...] = ()


# An interval is the list of its two ends and the side on which it is closed.
End = int | float | TypedLabel
Label = str | bool | End | tuple[End, End, Literal["left", "right", "both", "neither"]]


class ColumnRecord(Record, frozen=True):
    name: str
    kind: Kind
    labels: tuple[Label, ...] = ()
    whole: bool = False
    origin: int = 0
    part: Literal["hour", "weekday", "day", "month"] | None = None
    part_of: str = ""
    notation: NotationRecord | None = None
    pooled: bool = False
    on_scale: Count = 0
    members: tuple[tuple[str, ...], ...] = ()
    tick: str = ""  # Like `part` and `word`, it is worked out from the column `part_of`.
    separator: Literal["", ";", "|", ","] = ""
    word: str = ""
    is_code: bool = False  # It says which of its notation's codes the column `part_of` holds.


class TableRecord(Record, frozen=True):
    columns: tuple[str, ...]
    target: ColumnRecord
    attributes: tuple[ColumnRecord, ...]
    centre: Amount = 0.0
    weight: str | None = None
    count: str | None = None
    unit: str | None = None


class NodeRecord(Record, frozen=True):
    """A node's sums and prediction. `totals` default to `counts`, and `weights` to `totals`."""

    counts: Vector
    estimate: tuple[Amount, ...]
    says: Count = 0
    totals: Vector | None = None
    weights: Vector | None = None
    stop: str | None = None


class BranchRecord(Record, frozen=True):
    node: Count
    labels: tuple[Count, ...] = ()
    above: Bound = "-inf"
    up_to: Bound = "inf"
    blank: bool = False


class SplitRecord(Record, frozen=True):
    node: Count
    attribute: str
    gain: Amount
    branches: tuple[BranchRecord, ...]
    by_hand: bool = False
    forced: bool = False


# The settings that a tree was grown with: a field for each of its options.
GrowthRecord: Any = defstruct(
    "GrowthRecord",
    [(option.name, option.annotation, option.default) for option in options_of(TreeSettings)],
    bases=(Record,),
    module=__name__,
)


class TreeRecord(Record, frozen=True, tag_field="kind", tag="tree"):
    growth: GrowthRecord
    splits: tuple[SplitRecord, ...]
    nodes: tuple[NodeRecord, ...]


class RoundRecord(Record, frozen=True):
    alpha: Annotated[float, Meta(ge=0, le=1e100)]
    error: Share
    z: float
    learner: TreeRecord


class AdaBoostRecord(Record, frozen=True, tag_field="kind", tag="adaboost"):
    totals: Vector
    start: Vector
    ending: Literal["rounds", "perfect", "chance", "validation", "stuck"]
    stop_reason: str
    rounds: tuple[RoundRecord, ...]


class AxisRecord(Record, frozen=True):
    """An attribute's groups: sets of `labels`, or the ranges between `edges`.

    `blank` is the group that takes blanks, and `unseen` the one that takes labels which the column lacks.
    """

    attribute: str
    labels: tuple[tuple[Count, ...], ...] = ()
    edges: tuple[float, ...] = ()
    blank: Count | None = None
    unseen: Count | None = None


class TermRecord(Record, frozen=True):
    """`effects` has a flat table for each score. There, as in `rows`, the last axis runs fastest."""

    axes: tuple[AxisRecord, ...]
    effects: tuple[tuple[Effect, ...], ...]
    rows: tuple[Count, ...]
    negligible: bool = False


class RangesRecord(Record, frozen=True):
    """The `quantiles` of the errors on `rows` left-out rows, and what widens them for a row."""

    quantiles: tuple[Amount, ...]
    rows: Count
    power: Share = 0.0
    terms: tuple[TermRecord, ...] = ()
    non_negative: bool = False
    zeros: Share = 0.0


class AdditiveRecord(Record, frozen=True, tag_field="kind", tag="additive"):
    totals: Vector
    stop_reason: str
    baseline: tuple[Effect, ...]
    terms: tuple[TermRecord, ...]
    link: Literal["identity", "log"] = "identity"
    non_negative: bool = False
    monotone: tuple[tuple[str, Literal[-1, 1]], ...] = ()
    ranges: RangesRecord | None = None


class CardColumnRecord(Record, frozen=True):
    axis: AxisRecord
    points: tuple[Annotated[int, Meta(ge=0, le=10_000)], ...]
    rows: tuple[Count, ...]
    span: Literal["", "count", "flag"] = ""


class CardRecord(Record, frozen=True, tag_field="kind", tag="card"):
    """More points make the class at `event` likelier. At `even_total` its chance is one half."""

    totals: Vector
    event: Count
    even_total: Annotated[float, Meta(ge=-1e6, le=1e6)]
    columns: tuple[CardColumnRecord, ...]
    monotone: tuple[tuple[str, Literal[-1, 1]], ...] = ()


class Spread(Record, frozen=True):
    """The training rows of a column by label, or between `edges`; and last the blanks."""

    column: str
    rows: tuple[Count, ...]
    edges: tuple[float, ...] = ()


class HeadRecord(Struct):
    """What every format begins with."""

    infogain: str = ""
    format: Count = 0

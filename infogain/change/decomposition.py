"""Why a rate, a mean or a total differs between two groups of rows. docs/change.md has the method."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from infogain.change import luck
from infogain.change.bins import ColumnBins
from infogain.change.counting import Census, DesignEffects, Tally
from infogain.change.groups import TwoGroups
from infogain.change.mix import mix_level, mix_levels, one_sided
from infogain.change.parts import LABELS_NAMED, GroupCounts, Ledger, Part
from infogain.change.segments import SegmentSearch
from infogain.data.dataset import Dataset, require_dataset
from infogain.data.phrases import Phrases
from infogain.data.schema import Schema
from infogain.errors import InputError, require_choice
from infogain.ranking.flags import identifier_reason
from infogain.ranking.identifiers import LOOKS_LIKE_CODES
from infogain.wording import quoted

Figure = Literal["mean", "total"]
_ORDER = "rows", "mix", "rate"
_LUCK_LABELS = {"mix": "Mix, within luck", "rate": "The rest, within luck", "rows": "Rows, within luck"}


class OneSided(NamedTuple):
    """Labels of one column that only one side has. `clause` names them, as in "region is North"."""

    attribute: str
    clause: str
    rows: int


@dataclass(frozen=True, eq=False, repr=False)
class Difference:
    """A difference between two groups of rows, taken apart. `compare` documents its attributes."""

    schema: Schema
    groups: TwoGroups
    figure: Figure
    whole: GroupCounts  # The rows and the rate or mean of each side.
    weights: tuple[float, float]
    by_luck: float
    bars: tuple[Part, ...]
    appeared: tuple[OneSided, ...]
    vanished: tuple[OneSided, ...]
    searched: tuple[str, ...]
    restating: tuple[str, ...]

    def __repr__(self) -> str:
        said = (f"{name}={getattr(self, name):.6g}" for name in ("before", "after", "mix", "rate"))
        return f"Difference({', '.join(said)})"

    @property
    def before(self) -> float:
        return self.whole.levels[0] * (self.weights[0] if self.figure == "total" else 1)

    @property
    def after(self) -> float:
        return self.whole.levels[1] * (self.weights[1] if self.figure == "total" else 1)

    @property
    def mix(self) -> float:
        return math.fsum(part.amount for part in self.bars if part.kind == "mix")

    @property
    def rate(self) -> float:
        return math.fsum(part.amount for part in self.bars if part.kind == "rate")

    @property
    def rows(self) -> float:
        return math.fsum(part.amount for part in self.bars if part.kind == "rows")

    @property
    def within_luck(self) -> bool:
        return abs(self.after - self.before) <= self.by_luck

    @property
    def parts(self) -> pd.DataFrame:
        largest_first = sorted(self.bars, key=lambda part: -abs(part.amount))
        lines = [(part.kind, part.attributes, part.label, part.amount) for part in largest_first]
        return pd.DataFrame(lines, columns=["kind", "attributes", "label", "amount"])


def compare(
    data: Dataset,
    by: str,
    before: Any,
    after: Any,
    *,
    event: Any = None,
    figure: Figure = "mean",
    explain_by: str | None = None,
) -> Difference:
    """Say why a rate, a mean or a total differs between two groups of rows, in parts that add up.

    Parameters
    ----------
    data : Dataset
        The rows. An engine's table is counted in the engine.
    by : str
        The attribute that tells the two groups apart.
    before, after : label, list or str
        Each group's label, or a list of labels. For a number or a date it is a value, a period such as
        "2024-03", "2024-Q1" or "2024", or a range as a pair or as "low..high", which includes both ends.
    event : label, optional
        The class whose rate is compared, as in `evaluate`.
    figure : {"mean", "total"}, default "mean"
        For an amount, whether to compare its mean or its total.
    explain_by : str, optional
        The one attribute by which to take the difference apart. By default all are searched.

    Returns
    -------
    Difference
        `before` and `after` are the two figures. Their difference is `mix` + `rate`, and for a total also
        `rows`. `parts` is a frame of kind, attributes, label and amount, the largest first, which adds up to
        the difference. What is within luck, or moved alike everywhere, has no attributes. `within_luck` says
        whether the whole difference is, and `by_luck` how large luck could make it. `appeared` and
        `vanished` list the labels that only one group has, and `restating` the attributes that were passed
        over because the groups have few values of them in common, as with a date or a label of the period.

    Examples
    --------
    >>> import infogain as ig
    >>> data = ig.Dataset.from_table(ig.read_table("data/berkeley.csv"), "Admit", count="Freq")
    >>> change = ig.compare(data, by="Gender", before="Female", after="Male", event="Admitted")
    >>> round(change.after - change.before, 3), round(change.mix, 3), round(change.rate, 3)
    (0.142, 0.178, -0.036)
    >>> change.parts["label"][0]
    'Dept is more often A or B'
    """
    require_dataset(data)
    require_choice("figure", figure, ("mean", "total"))
    if not isinstance(by, str) or not isinstance(explain_by, str | None):
        raise InputError("by and explain_by each take the name of one column.")
    if by == data.target:
        raise InputError(f"{quoted(by)} is the target. Compare by another column.")
    if by not in data.attributes and by in data.schema.columns and not data.engine:
        added = data.backend.unused_columns([by], (), {})
        data = Dataset(data.memory.with_columns([*data.columns, *added]))
    groups = TwoGroups.of(data.schema.fields[data.index_of(by)], before, after)
    return taken_apart(data, groups, data.schema.event_index(event, data.totals), figure, explain_by)


def taken_apart(
    data: Dataset, groups: TwoGroups, event: int, figure: Figure = "mean", explain_by: str | None = None
) -> Difference:
    """The same as `compare`, for groups that have been worked out and the index of the event."""
    if figure == "total" and not data.schema.is_numeric:
        raise InputError(f"Only an amount has a total, and {quoted(data.target)} is taken as classes.")
    census = _census(data, groups, None if data.schema.is_numeric else event)
    whole, sample = census.whole(), Dataset(census.backend).to_memory()
    for name, rows in zip(groups.names, whole.rows, strict=True):
        if not rows:
            raise _no_rows(data, groups, name)
    every = {bins: census.by(bins.conditions, bins.key) for bins in _bins(census, sample, explain_by)}
    tallies = {bins: tally for bins, tally in every.items() if not bins.restates(tally)}
    if explain_by is not None and not tallies:
        raise InputError(f"{quoted(explain_by)} only says which group a row is in, so it explains nothing.")

    move, phrases = float(np.diff(whole.mean)[0]), Phrases(sample, 40)
    if explain_by is None:
        levels = mix_levels(census, tallies, move)
    else:
        levels = [mix_level(bins, tally, census.effects, every_label=True) for bins, tally in tallies.items()]
    worth = float(1 / (1 / whole.effective_rows).sum())
    search = SegmentSearch(
        census, list(tallies), [level.groups for level in levels], worth, luck.LEAST_SHARE * abs(move)
    )
    parts = Ledger(census, levels, search.segments(tallies), phrases).parts()

    (counts,) = GroupCounts.each(["All rows"], whole[:, None], census.origin)
    variance = float(whole.move_variance) * census.effects.moves
    if figure == "total":
        parts, variance = _of_total(parts, whole, counts, variance, census.effects)
    vanished, appeared = _one_sided(tallies, census.effects, phrases)
    return Difference(
        data.schema,
        groups,
        figure,
        counts,
        (float(whole.weight[0]), float(whole.weight[1])),
        luck.errors_allowed() * variance**0.5,
        _in_order(parts),
        appeared,
        vanished,
        searched=tuple(bins.field.name for bins in tallies),
        restating=tuple(bins.field.name for bins in every if bins not in tallies),
    )


def _no_rows(data: Dataset, groups: TwoGroups, name: str) -> InputError:
    return InputError(
        f"No row with a value of {quoted(data.target)} has {quoted(groups.column)} {quoted(name)}."
    )


def _census(data: Dataset, groups: TwoGroups, estimate: int | None) -> Census:
    if (rows := data.backend.where([groups.either])) is None:
        raise _no_rows(data, groups, groups.before_name)
    return Census(rows, groups, estimate, DesignEffects.of(Dataset(rows), groups, estimate))


def _bins(census: Census, sample: Dataset, explain_by: str | None) -> list[ColumnBins]:
    """The bins of the chosen column, or of all but the compared one and those that name their rows."""
    if explain_by is not None:
        columns = [sample.columns[sample.index_of(explain_by)]]
    else:
        others = (
            sample.columns[at]
            for at in sample.schema.searched
            if sample.attributes[at] != census.groups.column
        )
        columns = [column for column in others if identifier_reason(column) in ("", LOOKS_LIKE_CODES)]
    return [
        ColumnBins.of(column, sample.repeats, column.field in census.backend.coarse) for column in columns
    ]


def _of_total(
    parts: Sequence[Part], whole: Tally, counts: GroupCounts, variance: float, effects: DesignEffects
) -> tuple[list[Part], float]:
    """The parts of the total, and its variance, from those of the mean. A total is rows times the mean."""
    rows, mean = float(whole.weight.mean()), sum(counts.levels) / 2
    more, of_rows = float(np.diff(whole.weight)[0]), float(whole.squares.sum()) * effects.shares
    scaled = [replace(part, amount=part.amount * rows) for part in parts]
    added = Part("rows", "rows", more * mean, "More rows" if more > 0 else "Fewer rows", counts=(counts,))
    if more:
        scaled.append(added if luck.is_beyond_luck(more, of_rows) else replace(added, role="luck"))
    # Nearly equal numbers of rows may be so by design, as with a line for each shop and day.
    return scaled, rows**2 * variance + mean**2 * min(of_rows, more**2)


def _in_order(parts: Sequence[Part]) -> tuple[Part, ...]:
    """The order of a waterfall: rows, mix and rates, each from the largest, and luck last."""
    lucky = [part for part in parts if part.role == "luck"]
    lucky = [
        replace(part, label=_LUCK_LABELS[part.kind] if len(lucky) > 1 else "Within luck") for part in lucky
    ]
    named = [part for part in parts if part.role != "luck"]
    lucky.sort(key=lambda part: _ORDER.index(part.kind))
    named.sort(key=lambda p: (_ORDER.index(p.kind), p.role == "elsewhere", -abs(p.amount)))
    return *named, *lucky


def _one_sided(
    tallies: Mapping[ColumnBins, Tally], effects: DesignEffects, phrases: Phrases
) -> list[tuple[OneSided, ...]]:
    """The labels that vanished, and those that appeared, each with the most rows first."""
    found: tuple[list[OneSided], ...] = [], []
    for bins, tally in tallies.items():
        for side, marks in enumerate(one_sided(bins, tally, effects)):
            if marks.any():
                clause, rows = phrases.text(bins.union(marks), LABELS_NAMED), tally.rows[side, 0] @ marks
                found[side].append(OneSided(bins.field.name, clause, int(rows)))
    return [tuple(sorted(own, key=lambda group: -group.rows)) for own in found]

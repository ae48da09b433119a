"""Gather the terms of a difference into parts that have names, and pool what is only luck."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from infogain.change import luck
from infogain.change.counting import Census, Segment, Tally, ratio
from infogain.change.groups import union
from infogain.change.mix import MixLevel
from infogain.change.terms import Addend, by_side, terms_of
from infogain.data.conditions import Condition
from infogain.data.phrases import Phrases
from infogain.wording import shortened

PartKind = Literal["mix", "rate", "rows"]
Role = Literal["shift", "new", "gone", "segment", "elsewhere", "rows", "luck"]
LABELS_NAMED = 3
_FOUND_ALREADY = 0.1  # The lenient test of the amount of a segment that the search was sure of.


class GroupCounts(NamedTuple):
    """A group's rows, its share of the weight, and its rate or mean, each before and after."""

    label: str
    rows: tuple[int, int]
    shares: tuple[float, float]
    levels: tuple[float, float]

    @classmethod
    def each(cls, labels: Sequence[str], tally: Tally, origin: float) -> tuple["GroupCounts", ...]:
        """One for each group that has rows, from the sums by side and group."""
        shares = ratio(tally.weight, tally.total(1).weight).T.tolist()
        levels = np.where(tally.weight > 0, tally.mean + origin, np.nan).T.tolist()
        found = zip(labels, tally.rows.astype(int).T.tolist(), shares, levels, strict=True)
        return tuple(cls(label, tuple(rows), tuple(s), tuple(m)) for label, rows, s, m in found if any(rows))


@dataclass(frozen=True)
class Part:
    """One bar of the waterfall. `subject` is the clause that says which rows it is about.

    `counts` are those rows as they stand, and `terms` the labelled products that add up to `amount`. For a
    total, their sum is multiplied by the mean number of rows. `given` names the columns allowed for.
    `own` counts just the rows that it names. A segment's `rules` are those found before it, and then its own.
    """

    kind: PartKind
    role: Role
    amount: float
    label: str
    subject: str = ""
    attributes: tuple[str, ...] = ()
    given: tuple[str, ...] = ()
    counts: tuple[GroupCounts, ...] = ()
    terms: tuple[tuple[str, Addend], ...] = ()
    own: GroupCounts | None = None
    rules: tuple[Segment, ...] = ()


class Ledger:
    """The exact sums by every mix level and segment at once, from which the parts are read."""

    def __init__(
        self, census: Census, levels: Sequence[MixLevel], segments: Sequence[Segment], phrases: Phrases
    ) -> None:
        self._census, self._levels, self._segments, self._phrases = census, levels, segments, phrases
        self._cells, self._tally = census.cells([level.groups for level in levels], segments)
        self._terms = terms_of(self._cells, self._tally, census.origin)
        self._columns = tuple(level.groups[0].attribute for level in levels)
        self._labels = [[phrases.text(c, LABELS_NAMED) for c in level.groups] for level in levels]
        self._labels.append([*(_rule(phrases, segment) for segment in segments), "All other rows"])

    def parts(self) -> list[Part]:
        """The named parts, and at most one of luck for each kind."""
        found = [part for depth in range(len(self._levels)) for part in self._of_mix(depth)]
        found += self._of_rates()
        pooled = [
            _pooled([p for p in found if p.role == "luck" and p.kind == kind]) for kind in ("mix", "rate")
        ]
        return [part for part in found if part.role != "luck"] + [part for part in pooled if part]

    def _part(self, kind: PartKind, role: Role, terms: Sequence[Addend], depth: int, label: str = "") -> Part:
        """A part that has the counts by the column at `depth`, or by segment if that is the last."""
        labels = self._labels[depth]
        sums = by_side(self._cells, self._tally, self._cells[:, depth + 1], len(labels))
        if depth == len(self._levels) and not self._segments:  # No segments, so the strata are of more use.
            labels = self._labels[0] if self._levels else ["All rows"]
            sums = by_side(self._cells, self._tally, self._cells[:, 1], len(labels))
        return Part(
            kind,
            role,
            math.fsum(term.amount for term in terms),
            label,
            given=self._columns[:depth],
            counts=GroupCounts.each(labels, sums, self._census.origin),
            terms=tuple(
                (self._label(term.path[:depth] if role == "segment" else term.path), term)
                for term in terms
                if term.form != "mix" or term.shares != (1, 1)
            ),
        )

    def _own(self, label: str, depth: int, places: Collection[int]) -> GroupCounts:
        """The counts of some of the groups at `depth`, taken together."""
        is_other = ~np.isin(self._cells[:, depth + 1], list(places))
        sums = by_side(self._cells, self._tally, is_other, 2)
        return GroupCounts.each([label, ""], sums, self._census.origin)[0]

    def _label(self, path: tuple[int, ...]) -> str:
        said = zip(self._labels, path, strict=False)
        return "; ".join(labels[at] for labels, at in said if at >= 0 and len(labels) > 1) or "These rows"

    def _of_mix(self, depth: int) -> Iterator[Part]:
        level, column = self._levels[depth], self._columns[depth : depth + 1]
        terms = [term for term in self._terms if len(term.path) == depth + 1]
        sides: dict[Role, frozenset[int]] = {"new": level.new, "gone": level.gone}
        for role, places in sides.items():
            if places:
                subject = self._phrases.text(union([level.groups[at] for at in places]), LABELS_NAMED)
                own = [term for term in terms if term.path[-1] in places]
                part = self._part("mix", role, own, depth, f"{role.capitalize()}: {subject}")
                yield replace(part, subject=subject, attributes=column, own=self._own(subject, depth, places))
        terms = [term for term in terms if term.path[-1] not in level.new | level.gone]
        if not level.is_real:
            yield self._part("mix", "luck", terms, depth)
            return
        leading, has_grown = self._shifted(level, terms)
        condition = union([level.groups[at] for at in leading])
        label = "missing" if condition.only_blank else self._phrases.label(condition, LABELS_NAMED)
        subject = f"{shortened(condition.attribute, 40)} is {'more' if has_grown else 'less'} often {label}"
        named = self._own(self._phrases.text(condition, LABELS_NAMED), depth, leading)
        if condition.field.is_yes_no:
            subject = f"it is {'more' if has_grown else 'less'} common that {named.label}"
        yield replace(
            self._part("mix", "shift", terms, depth, subject), subject=subject, attributes=column, own=named
        )

    def _shifted(self, level: MixLevel, terms: Sequence[Addend]) -> tuple[list[int], bool]:
        """The groups whose growth or decline gives most of a column's mix, and whether they grew."""
        shifts, amounts = np.zeros((2, len(level.groups)))
        for term in (term for term in terms if term.path[-1] >= 0):
            shifts[term.path[-1]] += term.weight * (term.shares[1] - term.shares[0])
            amounts[term.path[-1]] += term.amount
        amounts *= np.sign(amounts.sum())
        grown, shrunk = (_leading(level.groups, amounts, marks) for marks in (shifts > 0, shifts < 0))
        # Growth is easier to read, and the two are often one shift seen from either end.
        has_grown = amounts[grown].sum() >= amounts[shrunk].sum() / 3
        return (grown if has_grown else shrunk) or [0], bool(has_grown)

    def _of_rates(self) -> Iterator[Part]:
        depth, count = len(self._levels), len(self._segments)
        terms = [term for term in self._terms if len(term.path) == depth + 1]
        rates = [term for term in terms if term.form == "rate"]
        for at, segment in enumerate(self._segments):
            own, said = [term for term in rates if term.path[-1] == at], self._labels[depth][at]
            part, attributes = (
                self._part("rate", "segment", own, depth, said),
                tuple(c.attribute for c in segment),
            )
            # Where the strata are thin on one side, a sure move can still add an unsure amount.
            rules = tuple(self._segments[: at + 1])
            named = replace(
                part, subject=said, attributes=attributes, own=self._own(said, depth, [at]), rules=rules
            )
            yield named if self._is_sure(own, _FOUND_ALREADY) else replace(part, role="luck")
        noun = "Averages" if self._census.estimate is None else "Rates"
        rest = [term for term in rates if term.path[-1] in (-1, count)]
        part = self._part(
            "rate", "elsewhere", rest, depth, f"{noun} {'elsewhere' if count else 'in general'}"
        )
        part = replace(part, own=self._own("", depth, [count]) if count else None)
        yield part if self._is_sure(rest, luck.WHOLE) else replace(part, role="luck")
        yield self._of_segment_shares(
            [t for t in terms if t.form != "rate"], sum(abs(t.amount) for t in rates)
        )

    def _is_sure(self, terms: Sequence[Addend], passing: float) -> bool:
        variance = sum(term.variance for term in terms) * self._census.effects.moves
        return luck.is_beyond_luck(sum(term.amount for term in terms), variance, passing)

    def _of_segment_shares(self, terms: Sequence[Addend], largest: float) -> Part:
        """What the segments add by growing or shrinking within the strata. That is seldom more than luck."""
        depth, count = len(self._levels), len(self._segments)
        part = self._part("rate", "luck", terms, depth)
        own = [[term for term in terms if term.path[-1] == at] for at in range(count)]
        if not count or abs(part.amount) < luck.LEAST_SHARE * largest:
            return part
        at = int(np.argmax([sum(term.amount for term in some) * part.amount for some in own]))
        shift = sum(term.weight * (term.shares[1] - term.shares[0]) for term in own[at])
        sums = by_side(self._cells, self._tally, self._cells[:, -1], count + 1)
        share = float(sums.weight[:, at].sum() / sums.weight.sum())
        variance = share * (1 - share) * (1 / sums.total(1).effective_rows).sum()
        if not luck.is_beyond_luck(shift, variance * self._census.effects.shares, luck.MIX / count):
            return part
        has_grown = shift > 0
        said = f"it is {'more' if has_grown else 'less'} common that {self._labels[depth][at]}"
        attributes = tuple(dict.fromkeys(c.attribute for segment in self._segments for c in segment))
        named = self._own(self._labels[depth][at], depth, [at])
        return replace(
            part, kind="mix", role="shift", label=said, subject=said, attributes=attributes, own=named
        )


def _rule(phrases: Phrases, segment: Segment) -> str:
    """The conditions joined by "and". Commas, not brackets, keep any alternatives apart."""
    texts = [phrases.text(condition, LABELS_NAMED) for condition in segment]
    return (", and " if any(re.search(" or (?!more$|less$)", text) for text in texts) else " and ").join(
        texts
    )


def _leading(groups: Sequence[Condition], amounts: np.ndarray, marks: np.ndarray) -> list[int]:
    """Of the marked groups, the few labels or the one range that give most of the positive `amounts`."""
    places = np.flatnonzero(marks & (amounts > 0))
    if groups[0].kind == "category":
        places = places[np.argsort(-amounts[places], kind="stable")]
        needed = np.searchsorted(amounts[places].cumsum(), 0.7 * amounts[places].sum()) + 1
        return places[: min(needed, LABELS_NAMED)].tolist()
    runs = [
        list(range(a, b))
        for a, b in combinations(range(len(groups) + 1), 2)
        if np.isin(range(a, b), places).all()
    ]
    return max(runs, key=lambda run: amounts[run].sum(), default=[])


def _pooled(parts: Sequence[Part]) -> Part | None:
    if not (parts := [part for part in parts if part.terms]):
        return None
    terms = tuple(term for part in parts for term in part.terms)
    return replace(parts[0], amount=math.fsum(part.amount for part in parts), terms=terms)

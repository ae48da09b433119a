"""Find each column's best split of a node, and choose among them."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress, takewhile
from operator import attrgetter

import numpy as np

from infogain.information.measures import TIE
from infogain.splits.bins import bin_bits, scan_promising
from infogain.splits.candidates import Candidate, assess, in_order
from infogain.splits.categories import best_grouping, category_split
from infogain.splits.levels import search_together
from infogain.splits.luck import score_ceilings
from infogain.splits.scan import MAX_SLOTS, number_split, scan_all
from infogain.splits.scope import Scope
from infogain.splits.split import Offer, Split

BINNED_CELLS = 6000  # From so many rows times columns on, tallying bins costs less than sorting.
_BLOCK_CELLS = 1 << 19  # Bounds the memory that a block of columns takes.
_NEAR = 0.85  # A cautious tree's winner mostly has this share of the largest gain, or more.


def column_split(scope: Scope, index: int, wanted_gain: float = -np.inf) -> Candidate | None:
    """One column's best split, or any of its splits if none reaches `wanted_gain`; None if it has none."""
    offers = _offers(scope, [index], wanted_gain)
    return assess(scope, offers[0].build()) if offers else None


def all_candidates(scope: Scope) -> tuple[Candidate, ...]:
    """Every column that can split the node: the winner, then the others by score."""
    offers = _offers(scope, scope.searched, to_beat=None)
    return in_order(scope, [assess(scope, offer.build()) for offer in offers]) if offers else ()


def best_split(scope: Scope) -> tuple[Candidate | None, int]:
    """The winner of `all_candidates`, found with less work, and the number of candidates."""
    if scope.objective.measure == "gain_ratio":  # The largest gain need not win.
        found = all_candidates(scope)
        return found[0] if found else None, len(found)
    if scope.cautious:
        offers = _offers(scope, scope.searched, -np.inf, _NEAR)
        return _cautious_winner(scope, offers) if offers else None, len(offers)
    split, count = leading_split(scope)
    return assess(scope, split) if split else None, count


def leading_split(scope: Scope) -> tuple[Split | None, int]:
    """The first split of the largest gain, and the number of columns that have any split."""
    offers = _offers(scope, scope.searched, -np.inf)
    top = max((offer.gain for offer in offers), default=0)
    return next((offer.build() for offer in offers if offer.gain >= top - TIE), None), len(offers)


def _cautious_winner(scope: Scope, offers: list[Offer]) -> Candidate:
    """The winner once luck is allowed for. Only the columns whose score could be the best are assessed.

    The offers that are not `_NEAR` the largest gain may understate theirs, so some are sought again.
    """
    bar, best, found = _NEAR * max(offer.gain for offer in offers), 0.0, dict[int, Candidate]()

    def contenders(some: list[Offer], least_gain: float = 0.0) -> Iterator[Offer]:
        ceilings = score_ceilings(scope, {offer.column: max(offer.gain, least_gain) for offer in some})
        order = sorted(range(len(some)), key=lambda at: -ceilings[at])
        return (some[at] for at in takewhile(lambda at: ceilings[at] >= best - 100 * TIE, order))

    def assess_all(some: list[Offer]) -> None:
        nonlocal best
        for offer in contenders(some):
            found[offer.column] = candidate = assess(scope, offer.build())
            if candidate.gain:  # On the offers' scale, which for an amount is the node's own.
                best = max(best, offer.gain * candidate.score / candidate.gain)

    is_exact = [offer.gain >= bar or not offer.may_understate for offer in offers]
    assess_all(list(compress(offers, is_exact)))
    if doubtful := [offer for offer, exact in zip(offers, is_exact, strict=True) if not exact]:
        assess_all(_offers(scope, [offer.column for offer in contenders(doubtful, bar)], None))
    if all(candidate.barred for candidate in found.values()):  # All score 0, so the first column leads.
        return found.get(first := offers[0].column) or assess(scope, _offers(scope, [first], None)[0].build())
    return in_order(scope, [found[column] for column in sorted(found)])[0]


def _offers(scope: Scope, indices: Sequence[int], to_beat: float | None, near: float = 1.0) -> list[Offer]:
    """Each column's best gain. With `to_beat`, one that is not `near` both it and the best may understate."""
    columns, settled, numbers = scope.data.columns, search_together(scope, indices), []
    offers = [offer for offer in settled.values() if offer]
    for index in (index for index in indices if index not in settled):
        if (column := columns[index]).kind != "category":
            numbers.append(index)
        elif sides := best_grouping(scope, column):
            offers.append(Offer(index, sides[0], partial(category_split, scope, index, *sides[1:])))
    if numbers:
        bar = None if to_beat is None else max([to_beat, *(offer.gain for offer in offers)])
        offers += _number_offers(scope, numbers, bar, near)
    return sorted(offers, key=attrgetter("column"))


def _number_offers(scope: Scope, indices: list[int], to_beat: float | None, near: float) -> Iterator[Offer]:
    rows, classes = len(scope.y), len(scope.data.classes)
    # The bins' bound is one on class weights, and they count each row once.
    binned = classes > 0 and scope.repeats is None and rows * min(len(indices), 50) >= BINNED_CELLS
    if binned:
        width = min(_BLOCK_CELLS // (8 * classes << bin_bits(rows, classes)), 16 * _BLOCK_CELLS // rows)
    else:
        width = _BLOCK_CELLS // rows
    width = min(max(width, 1), MAX_SLOTS)
    for first in range(0, len(indices), width):
        block = indices[first : first + width]
        cuts = scan_promising(scope, block, to_beat, near) if binned else scan_all(scope, block)
        tops = np.full(len(block), -np.inf)
        np.maximum.at(tops, cuts.slot, cuts.gain)
        tied = np.flatnonzero((cuts.gain >= tops.take(cuts.slot) - TIE) & (cuts.gain > -np.inf))
        lowest = np.full(len(block), np.iinfo(np.int64).max)
        np.minimum.at(lowest, cuts.slot[tied], 2 * cuts.code[tied] + cuts.blanks_left[tied])
        for index, top, cut in zip(block, tops.tolist(), lowest.tolist(), strict=True):
            if top > -np.inf:
                yield Offer(index, top, partial(number_split, scope, index, *divmod(cut, 2)), binned)
        if to_beat is not None:
            to_beat = max(to_beat, tops.max())

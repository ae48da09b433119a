"""Find each column's best split of a node, and choose among them."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import compress, takewhile
from typing import NamedTuple

import numpy as np

from infogain.data.conditions import Condition
from infogain.data.fields import UNSEEN
from infogain.information.measures import TIE
from infogain.splits.bins import bin_bits, scan_promising
from infogain.splits.candidates import Candidate, assess, in_order
from infogain.splits.categories import best_groupings, scale_groups
from infogain.splits.luck import score_ceilings
from infogain.splits.scan import MAX_SLOTS, scan_all
from infogain.splits.scope import Scope
from infogain.splits.split import Split, threshold_between

BINNED_CELLS = 6000  # From so many rows times columns on, tallying bins costs less than sorting.
_BLOCK_CELLS = 1 << 19  # Bounds the memory that a block of columns takes.
_NEAR = 0.85  # A cautious tree's winner mostly has this share of the largest gain, or more.


class _Offer(NamedTuple):
    column: int
    gain: float
    build: Callable[[], Split]  # Deferred, since most offers lose.
    may_understate: bool = False


def column_split(scope: Scope, index: int, wanted_gain: float = -np.inf) -> Candidate | None:
    """One column's best split, or any of its splits if none reaches `wanted_gain`; None if it has none."""
    offers = _offers(scope, [index], wanted_gain)
    return assess(scope, offers[0].build()) if offers else None


def all_candidates(scope: Scope) -> tuple[Candidate, ...]:
    """Every column that can split the node: the winner, then the others by score."""
    offers = _offers(scope, scope.data.schema.searched, to_beat=None)
    return in_order(scope, [assess(scope, offer.build()) for offer in offers]) if offers else ()


def best_split(scope: Scope) -> tuple[Candidate | None, int]:
    """The winner of `all_candidates`, found with less work, and the number of candidates."""
    if scope.objective.measure == "gain_ratio":  # The largest gain need not win.
        found = all_candidates(scope)
        return found[0] if found else None, len(found)
    offers = _offers(scope, scope.data.schema.searched, -np.inf, _NEAR if scope.cautious else 1.0)
    if not offers:
        return None, 0
    if scope.cautious:
        return _cautious_winner(scope, offers), len(offers)
    top = max(offer.gain for offer in offers)
    return assess(scope, next(offer for offer in offers if offer.gain >= top - TIE).build()), len(offers)


def _cautious_winner(scope: Scope, offers: list[_Offer]) -> Candidate:
    """The winner once luck is allowed for. Only the columns whose score could be the best are assessed.

    The offers that are not `_NEAR` the largest gain may understate theirs, so some are sought again.
    """
    bar, best, found = _NEAR * max(offer.gain for offer in offers), 0.0, dict[int, Candidate]()

    def contenders(some: list[_Offer], least_gain: float = 0.0) -> Iterator[_Offer]:
        gains = np.maximum([offer.gain for offer in some], least_gain)
        ceilings = score_ceilings(scope, [offer.column for offer in some], gains) if some else gains
        order = np.argsort(-ceilings, kind="stable").tolist()
        return (some[at] for at in takewhile(lambda at: ceilings[at] >= best - 100 * TIE, order))

    def assess_all(some: list[_Offer]) -> None:
        nonlocal best
        for offer in contenders(some):
            found[offer.column] = candidate = assess(scope, offer.build())
            if candidate.gain:  # On the offers' scale, which for an amount is the node's own.
                best = max(best, offer.gain * candidate.score / candidate.gain)

    is_exact = [offer.gain >= bar or not offer.may_understate for offer in offers]
    assess_all(list(compress(offers, is_exact)))
    doubtful = contenders([offer for offer, exact in zip(offers, is_exact, strict=True) if not exact], bar)
    assess_all(_offers(scope, [offer.column for offer in doubtful], None))
    if all(candidate.barred for candidate in found.values()):  # All score 0, so the first column leads.
        return found.get(first := offers[0].column) or assess(scope, _offers(scope, [first], None)[0].build())
    return in_order(scope, [found[column] for column in sorted(found)])[0]


def _offers(scope: Scope, indices: Iterable[int], to_beat: float | None, near: float = 1.0) -> list[_Offer]:
    """Each column's best gain. With `to_beat`, one that is not `near` both it and the best may understate."""
    columns = {index: scope.data.columns[index] for index in indices}
    labelled = {index: column for index, column in columns.items() if column.kind == "category"}
    numbers = [index for index in columns if index not in labelled]
    offers = [
        _Offer(index, grouping[0], partial(_category_split, scope, index, *grouping[1:]))
        for index, grouping in zip(labelled, best_groupings(scope, list(labelled.values())), strict=True)
        if grouping
    ]
    if to_beat is not None:
        to_beat = max([to_beat, *(offer.gain for offer in offers)])
    return sorted([*offers, *_number_offers(scope, numbers, to_beat, near)], key=lambda offer: offer.column)


def _number_offers(scope: Scope, indices: list[int], to_beat: float | None, near: float) -> Iterator[_Offer]:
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
                yield _Offer(index, top, partial(_number_split, scope, index, *divmod(cut, 2)), binned)
        if to_beat is not None:
            to_beat = max(to_beat, tops.max())


def _category_split(scope: Scope, index: int, present: np.ndarray, branches: np.ndarray) -> Split:
    if scope.multiway:
        groups = [[code] for code in present.tolist()]
    elif scope.data.schema.fields[index].is_scale:
        groups = scale_groups(scope.data.schema.fields[index], present, branches)
    else:
        groups = [present[branches == side].tolist() for side in (0, 1)]
    return Split(index, tuple(Condition.among(scope.data.schema.fields[index], codes) for codes in groups))


def _number_split(scope: Scope, index: int, code: int, blanks_left: int) -> Split:
    column = scope.data.columns[index]
    codes = column.codes[scope.rows]
    # Read as unsigned, the codes just above the cut come first and those just below it last.
    distance = (codes - np.int32(code + 1)).view(np.uint32)
    above, below = int(distance.argmin()), int(distance.argmax())
    if codes[above] == column.size:
        return Split.at(index, column.field, np.inf, blank_branch=1)
    low, high = column.cells[[below, above] if isinstance(scope.rows, slice) else scope.rows[[below, above]]]
    has_blanks = column.has_blanks and codes.max() == column.size
    threshold = threshold_between(float(low), float(high), column.kind)
    return Split.at(index, column.field, threshold, 1 - blanks_left if has_blanks else UNSEEN)

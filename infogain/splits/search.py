"""Find each column's best split of a node, and choose among them."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from infogain.data.conditions import Condition
from infogain.data.fields import UNSEEN
from infogain.information.measures import TIE
from infogain.splits.bins import bin_bits, scan_promising
from infogain.splits.candidates import Candidate, assess, in_order
from infogain.splits.categories import best_grouping, scale_groups
from infogain.splits.scan import MAX_SLOTS, scan_all
from infogain.splits.scope import Scope
from infogain.splits.split import Split, threshold_between

BINNED_CELLS = 6000  # From so many rows times columns on, tallying bins costs less than sorting.
_BLOCK_CELLS = 1 << 19  # Bounds the memory that a block of columns takes.


class _Offer(NamedTuple):
    column: int
    gain: float
    build: Callable[[], Split]  # Deferred, since most offers lose.


def column_split(scope: Scope, index: int, wanted_gain: float = -np.inf) -> Candidate | None:
    """One column's best split, or any of its splits if none reaches `wanted_gain`; None if it has none."""
    offers = _offers(scope, [index], wanted_gain)
    return assess(scope, offers[0].build()) if offers else None


def all_candidates(scope: Scope) -> tuple[Candidate, ...]:
    """Every column that can split the node: the winner, then the others by score."""
    offers = _offers(scope, range(len(scope.data.columns)), to_beat=None)
    return in_order(scope, [assess(scope, offer.build()) for offer in offers]) if offers else ()


def best_split(scope: Scope) -> tuple[Candidate | None, int]:
    """The winner of `all_candidates`, found with less work, and the number of candidates."""
    if scope.objective.measure == "gain_ratio" or scope.cautious:  # The largest gain need not win.
        found = all_candidates(scope)
        return found[0] if found else None, len(found)
    offers = _offers(scope, range(len(scope.data.columns)), to_beat=-np.inf)
    if not offers:
        return None, 0
    top = max(offer.gain for offer in offers)
    return assess(scope, next(offer for offer in offers if offer.gain >= top - TIE).build()), len(offers)


def _offers(scope: Scope, indices: Iterable[int], to_beat: float | None) -> list[_Offer]:
    """Each column's best gain. With `to_beat`, one that cannot reach it and win may understate its own."""
    offers, numbers = [], []
    for index in indices:
        column = scope.data.columns[index]
        if column.kind != "category":
            numbers.append(index)
        elif grouping := best_grouping(scope, column):
            offers.append(_Offer(index, grouping[0], partial(_category_split, scope, index, *grouping[1:])))
    if to_beat is not None:
        to_beat = max([to_beat, *(offer.gain for offer in offers)])
    return sorted([*offers, *_number_offers(scope, numbers, to_beat)], key=lambda offer: offer.column)


def _number_offers(scope: Scope, indices: list[int], to_beat: float | None) -> Iterator[_Offer]:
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
        cuts = scan_promising(scope, block, to_beat) if binned else scan_all(scope, block)
        tops = np.full(len(block), -np.inf)
        np.maximum.at(tops, cuts.slot, cuts.gain)
        tied = np.flatnonzero((cuts.gain >= tops.take(cuts.slot) - TIE) & (cuts.gain > -np.inf))
        lowest = np.full(len(block), np.iinfo(np.int64).max)
        np.minimum.at(lowest, cuts.slot[tied], 2 * cuts.code[tied] + cuts.blanks_left[tied])
        for index, top, cut in zip(block, tops.tolist(), lowest.tolist(), strict=True):
            if top > -np.inf:
                yield _Offer(index, top, partial(_number_split, scope, index, *divmod(cut, 2)))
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

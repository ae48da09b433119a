"""Where to cut an ordered column, found from its sums by value. A cut is the place of the value after it."""

import math
from typing import NamedTuple

import numpy as np

from infogain.data.sums import ValueSums
from infogain.information.measures import TIE
from infogain.ranking.target import TargetSummary
from infogain.splits.bins import least_mass_inside

_SCANNED = 2048  # So few cuts are scored faster than they are ruled out.
_STRETCHES = 128
_CHUNK_CELLS = 1 << 16


class _Cut(NamedTuple):
    """A cut's place, and the impurity that it leaves times the weight."""

    place: int
    mass: float


class _Search:
    """Cuts of some rows whose vector is `total`. The left side of a cut is all before it, less `base`."""

    def __init__(self, tally: ValueSums, summary: TargetSummary, base: np.ndarray, total: np.ndarray) -> None:
        self.vectors, self.objective, self.is_numeric = tally.vectors, summary.objective, summary.is_numeric
        self.base, self.total, self.mass_of = base[:, None], total, summary.mass
        self.mass = float(self.objective.mass(total))
        self.tie = TIE * (self.mass if summary.is_numeric else float(total.sum()))

    def left(self, places: np.ndarray) -> np.ndarray:
        return self.objective.clipped(self.vectors.before(places) - self.base)

    def masses(self, left: np.ndarray) -> np.ndarray:
        right = self.objective.clipped((self.total - left.T).T)
        return self.mass_of(left) + self.mass_of(right)

    def best(self, first: int, last: int, most: float = math.inf) -> _Cut | None:
        """The best cut from `first` to `last`, and the lowest of equals; None if all leave over `most`."""
        starts, ends = np.array([first]), np.array([last])
        while not self.is_numeric and (ends - starts).sum() > max(_SCANNED, 4 * len(starts)):
            starts, ends, most = self._promising(starts, ends, most)
        if len(starts) == 1:
            places = np.arange(starts[0], ends[0] + 1)
        else:
            lengths = np.maximum(ends - starts + 1, 0)
            places = np.arange(lengths.sum()) + np.repeat(starts - (lengths.cumsum() - lengths), lengths)
        if not len(places):
            return None
        size = max(_CHUNK_CELLS // len(self.total), 1)
        chunks = (places[first : first + size] for first in range(0, len(places), size))
        masses = np.concatenate([self.masses(self.left(chunk)) for chunk in chunks])
        at = int((masses <= masses.min() + self.tie).argmax())
        return _Cut(int(places[at]), float(masses[at])) if masses[at] <= most + 10 * self.tie else None

    def _promising(
        self, starts: np.ndarray, ends: np.ndarray, most: float
    ) -> tuple[np.ndarray, np.ndarray, float]:
        """Divide the stretches, and keep the parts in which a cut could leave no more than the best edge."""
        parts = max(_STRETCHES // len(starts), 4)
        edges = starts[:, None] + (ends - starts)[:, None] * np.arange(parts + 1) // parts
        left = self.left(edges.ravel()).reshape(-1, *edges.shape)
        at_edges, least = self._bounds(left)
        most = min(most, float(at_edges.min()))
        starts, ends = edges[:, :-1], edges[:, 1:]
        kept = (least <= most + 10 * self.tie) & (ends > starts)
        return starts[kept], ends[kept], most

    def _bounds(self, left: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The mass left by a cut at each edge, and the least that one between two edges could leave."""
        low, high = left[..., :-1], left[..., 1:]
        if len(left) > 2:
            inside, right = map(self.objective.clipped, (high - low, self.total[:, None, None] - high))
            return self.masses(left), least_mass_inside("entropy", low, inside, right)
        # Mass is concave, so it is least at a corner: each class lies wholly on one side.
        corners = self.masses(np.array([[low[0], low[0], high[0], high[0]], [low[1], high[1]] * 2]))
        return corners[::3], corners.min(axis=0)


def best_threshold(tally: ValueSums, summary: TargetSummary) -> tuple[int, bool]:
    """The tree's split, and whether blanks go left. The cut after the last value parts the blanks."""
    size = len(tally.values)
    known, total = tally.vectors.before(np.array([size, len(tally.rows)])).T
    search = _Search(tally, summary, np.zeros_like(total), total)
    right = search.best(1, len(tally.rows) - 1)
    assert right
    left = _Search(tally, summary, known - total, total).best(1, size - 1) if tally.has_blanks else None
    if left and left.mass < right.mass + (search.tie if left.place < right.place else -search.tie):
        return left.place, True
    return right.place, False


def fewest_rows(summary: TargetSummary) -> int:
    """The fewest rows that an interval may have, so that one extreme amount cannot earn its own."""
    return max(min(5, summary.rows // 5), summary.rows // 200, 1) if summary.is_numeric else 1


def intervals(tally: ValueSums, summary: TargetSummary, rows_through: np.ndarray) -> list[int]:
    """Cut at the best threshold, and again in each part, while that pays. The first cut made comes first."""
    cuts, pending, fewest = [], [(0, len(tally.values))], fewest_rows(summary)
    rows_per_weight = summary.effective_rows / summary.weight
    while pending:
        low, high = pending.pop()
        first, last = low + 1, high - 1
        if fewest > 1 and first <= last:
            first = int(rows_through.searchsorted((rows_through[low - 1] if low else 0) + fewest)) + 1
            last = int(rows_through.searchsorted(rows_through[high - 1] - fewest, side="right"))
        if first > last:
            continue
        base, end = tally.vectors.before(np.array([low, high])).T
        search = _Search(tally, summary, base, end - base)
        if search.mass <= TIE * summary.impurity * summary.weight:
            continue
        find = _amounts_cut if summary.is_numeric else _classes_cut
        if cut := find(search, first, last, rows_per_weight):
            cuts.append(cut)
            pending += [(low, cut), (cut, high)]
    return cuts


def _classes_cut(search: _Search, first: int, last: int, rows_per_weight: float) -> int | None:
    """The best cut, if it saves more bits than it takes to describe (Fayyad and Irani's rule)."""

    def spread(counts: np.ndarray) -> float:
        return float(np.count_nonzero(counts) * search.objective.mass(counts) / max(counts.sum(), 1e-300))

    # The bits for the cut itself, before its two sides add their own.
    classes = int(np.count_nonzero(search.total))
    cost = math.log2((last - first + 1) * (3**classes - 2)) - spread(search.total)
    best = search.best(first, last, search.mass - cost / rows_per_weight)
    if best is None:
        return None
    before, after = search.vectors.before(np.array([best.place, last + 1])).T
    cost += spread(before - search.base[:, 0]) + spread(after - before)
    saved = search.mass - best.mass
    return best.place if saved > search.tie and saved * rows_per_weight > cost else None


def _amounts_cut(search: _Search, first: int, last: int, rows_per_weight: float) -> int | None:
    """The best cut, if under normal errors it saves more than its place and one more mean cost."""
    best, rows = search.best(first, last), float(search.total[0]) * rows_per_weight
    assert best
    cost = math.log(last - first + 1) + math.log(max(rows, 2)) / 2
    # It saves rows / 2 × ln(mass before / mass after).
    return best.place if best.mass < search.mass * math.exp(-2 * cost / rows) else None

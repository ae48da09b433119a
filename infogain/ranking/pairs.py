"""What two columns tell together, beyond what they tell apart."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from infogain.data.columns import Column
from infogain.data.dataset import Dataset
from infogain.information import measures
from infogain.progress import Progress
from infogain.ranking.chance import expected_gain, luck_margin
from infogain.splits import ALL

MAX_SCREENED = 60
MAX_SHOWN = 15
NUMBER_BANDS = 4
TOP_LEVELS = 8
_CELL_BUDGET = 200_000_000  # Rows times pairs.


@dataclass(frozen=True, eq=False)
class Pairs:
    """Bits beyond chance: each attribute `alone`, each pair `together`, and the `extra` that pairing adds.

    `clear` marks the extras that luck is unlikely to explain, among all the pairs of the `screened` columns.
    """

    attributes: tuple[str, ...]
    alone: np.ndarray
    together: np.ndarray
    extra: np.ndarray
    clear: np.ndarray
    screened: int

    def extreme(self, sign: int) -> tuple[int, int] | None:
        """The clearest synergy (+1) or redundancy (−1), if there is any."""
        strength = np.triu(sign * self.extra * self.clear)
        first, second = divmod(int(strength.argmax()), len(strength))
        return (first, second) if strength[first, second] > 0 else None


def coarse_groups(column: Column) -> tuple[np.ndarray, int]:
    """A few groups chosen without the target, since a column in an XOR shows nothing on its own."""
    rows = np.bincount(column.codes, minlength=column.size + 1)
    if column.kind == "category" or np.count_nonzero(rows) <= TOP_LEVELS:
        group_of = np.minimum(np.argsort(np.argsort(-rows, kind="stable")), TOP_LEVELS)
    else:
        middle = (rows[:-1].cumsum() - rows[:-1] / 2) / rows[:-1].sum()
        group_of = np.append(np.minimum(middle * NUMBER_BANDS, NUMBER_BANDS - 1).astype(int), NUMBER_BANDS)
    return group_of.astype(np.uint8)[column.codes], int(group_of.max()) + 1


def _beyond_chance(table: np.ndarray) -> float:
    return measures.gain(table, "entropy") - expected_gain(table)


def pair_gains(data: Dataset, best_first: list[str], progress: Progress | None = None) -> Pairs:
    """Screen the pairs of the leading attributes, and keep the attributes of the strongest pairs."""
    affordable = int(np.sqrt(2 * _CELL_BUDGET / (len(data) + 3000 * len(data.classes))))
    names = best_first[: int(np.clip(affordable, MAX_SHOWN, MAX_SCREENED))]
    groups = [coarse_groups(data.columns[data.index_of(name)]) for name in names]
    alone = np.array([_beyond_chance(data.tally(codes, size, ALL)) for codes, size in groups])
    together, extra = np.diag(alone), np.zeros((len(names), len(names)))
    clear = np.zeros_like(extra, dtype=bool)
    pairs = list(combinations(range(len(names)), 2))
    for done, (a, b) in enumerate(pairs):
        (codes_a, size_a), (codes_b, size_b) = groups[a], groups[b]
        table = data.tally(codes_a * size_b + codes_b, size_a * size_b, ALL)
        together[a, b] = together[b, a] = _beyond_chance(table)
        # Two columns cannot repeat more than the weaker one tells.
        floor = -max(min(alone[a], alone[b]), 0)
        extra[a, b] = extra[b, a] = max(together[a, b] - alone[a] - alone[b], floor)
        margin = luck_margin(table) * np.sqrt(1 + np.log(len(pairs)))
        clear[a, b] = clear[b, a] = abs(extra[a, b]) > margin
        if progress:
            progress(done / len(pairs))
    interest = np.maximum(np.abs(extra * clear).max(axis=1, initial=0), alone)
    shown = np.sort(np.argsort(-interest, kind="stable")[:MAX_SHOWN])
    both = np.ix_(shown, shown)
    return Pairs(
        tuple(names[i] for i in shown), alone[shown], together[both], extra[both], clear[both], len(names)
    )

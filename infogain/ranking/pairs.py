"""What two columns tell together, beyond what they tell apart."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from infogain.data.columns import Column
from infogain.data.dataset import Dataset
from infogain.data.sums import GroupTable
from infogain.data.value_sums import group_table
from infogain.progress import Progress
from infogain.ranking.chance import expected_gain
from infogain.ranking.significance import FALSE_ALARMS, excess_p_value, p_value
from infogain.ranking.target import TargetSummary, target_summary

MAX_SCREENED = 60
MAX_SHOWN = 15
NUMBER_BANDS = 4
TOP_LEVELS = 8
_CELL_BUDGET = 200_000_000  # Rows times pairs.


@dataclass(frozen=True, eq=False)
class Pairs:
    """The gain of each attribute `alone`, of each pair `together`, and the `extra` that pairing adds.

    Gains are beyond chance, except in a small table, where chance would leave nothing of an XOR's four rows.
    `clear` marks the extras that luck is unlikely to explain, among all the pairs of the `screened` columns.
    `partners` has every screened attribute that clearly tells more with another, and its best such other.
    """

    attributes: tuple[str, ...]
    alone: np.ndarray
    together: np.ndarray
    extra: np.ndarray
    clear: np.ndarray
    screened: int
    partners: dict[str, str]
    summary: TargetSummary

    @property
    def unit(self) -> float:
        """Gains are told in bits, or in shares of the variance."""
        return (self.summary.impurity or 1.0) if self.summary.is_numeric else 1.0

    def extreme(self, sign: int) -> tuple[int, int] | None:
        """The clearest synergy (+1) or redundancy (−1), if there is any."""
        strength = np.triu(sign * self.extra * self.clear)
        if not (strength > 0).any():
            return None
        return divmod(int(strength.argmax()), len(strength))


def coarse_groups(column: Column, weights: np.ndarray | None = None) -> tuple[np.ndarray, int]:
    """Each row's group, and the number of groups. It ignores the target, as an XOR's columns show nothing."""
    rows = np.bincount(column.codes, weights, column.size + 1)
    if column.kind == "category" or np.count_nonzero(rows) <= TOP_LEVELS:
        group_of = np.minimum(np.argsort(np.argsort(-rows, kind="stable")), TOP_LEVELS)
    else:
        middle = (rows[:-1].cumsum() - rows[:-1] / 2) / rows[:-1].sum()
        group_of = np.append(np.minimum(middle * NUMBER_BANDS, NUMBER_BANDS - 1).astype(int), NUMBER_BANDS)
    return group_of.astype(np.uint8)[column.codes], int(group_of.max()) + 1


def pair_gains(data: Dataset, best_first: list[str], progress: Progress | None = None) -> Pairs:
    """Screen the pairs of the leading attributes, and keep the attributes of the strongest pairs."""
    affordable = int(np.sqrt(2 * _CELL_BUDGET / (len(data) + 3000 * data.objective.width)))
    names = best_first[: int(np.clip(affordable, MAX_SHOWN, MAX_SCREENED))]
    groups = [coarse_groups(data.columns[data.index_of(name)], data.weights) for name in names]

    def crossed(a: int, b: int) -> GroupTable:
        """The sums by two columns' groups; given one column twice, by its own."""
        (codes_a, size_a), (codes_b, size_b) = groups[a], groups[b]
        return group_table(data.memory, codes_a * size_b + codes_b, size_a * size_b)

    summary, size, pairs = target_summary(data), len(names), list(combinations(range(len(names)), 2))
    gains, chances, clear = np.zeros((size, size)), np.zeros((size, size)), np.zeros((size, size), dtype=bool)
    for a in range(size):
        sums = crossed(a, a)
        own = summary.with_design_effect(sums.design_effect)
        gains[a, a], chances[a, a] = summary.gain(sums.table), expected_gain(sums, own)
    real = (gains - chances).diagonal()
    for done, (a, b) in enumerate(pairs):
        sums = crossed(a, b)
        own = summary.with_design_effect(sums.design_effect)
        gain, chance = summary.gain(sums.table), expected_gain(sums, own)
        gains[a, b], gains[b, a], chances[a, b], chances[b, a] = gain, gain, chance, chance
        excess = abs(float(_extra(gain - chance, real[a], real[b])))
        luck = max(excess_p_value(excess, chance, len(sums.rows), own), p_value(sums, gain, chance, own))
        is_parity = summary.share(gain) > 0.999 and summary.share(gains[a, a] + gains[b, b]) < 0.1
        clear[a, b] = clear[b, a] = luck * len(pairs) <= FALSE_ALARMS or (summary.is_small and is_parity)
        if progress:
            progress(done / len(pairs))
    together = gains if summary.is_small else gains - chances
    alone = together.diagonal()
    extra = _extra(together, alone[:, None], alone) * (1 - np.eye(size))
    synergy = extra * clear
    partners = {names[a]: names[row.argmax()] for a, row in enumerate(synergy) if row.max() > 0}
    interest = np.maximum(np.abs(synergy).max(axis=1, initial=0), alone)
    shown = np.sort(np.argsort(-interest, kind="stable")[:MAX_SHOWN])
    both = np.ix_(shown, shown)
    figures = alone[shown], together[both], extra[both], clear[both]
    return Pairs(tuple(names[i] for i in shown), *figures, size, partners, summary)


def _extra(together: np.ndarray | float, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """What two columns tell together beyond their sum. Their overlap is at most what the weaker one tells."""
    return np.maximum(together - first - second, -np.maximum(np.minimum(first, second), 0))

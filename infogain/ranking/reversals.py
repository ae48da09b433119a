"""Find a leading attribute whose gap turns round, or goes, once another is allowed for."""

import math
from typing import NamedTuple

import numpy as np

from infogain.data.dataset import Dataset
from infogain.data.sums import Z_95
from infogain.progress import Progress
from infogain.ranking.breakdown import Breakdown, broken_down
from infogain.ranking.order import Ranked
from infogain.ranking.partitions import Partition, Partitions
from infogain.ranking.selection import usable
from infogain.ranking.significance import FALSE_ALARMS
from infogain.ranking.standardising import GroupLevels
from infogain.ranking.strata import Strata, stratify
from infogain.ranking.target import ENOUGH_ROWS

LEADING, HELD = 5, 8
MOST_SHOWN = 12
_GONE, _NEARLY_GONE, _SURELY_SMALLER = 0.1, 0.25, 0.6  # As shares of the raw gap.


class Reversal(NamedTuple):
    """The gap from the group `high` down to `low`, which `reverses` in the breakdown, or else vanishes."""

    breakdown: Breakdown
    high: int
    low: int
    reverses: bool


def gap_between(levels: GroupLevels, high: int, low: int) -> tuple[float, float]:
    """The gap between two groups, and the reach of its 95% interval."""
    gap = float(levels.value[high] - levels.value[low])
    return gap, Z_95 * math.hypot(levels.error[high], levels.error[low])


def reversal_in(found: Breakdown) -> Reversal | None:
    """A clear gap reverses if it is clearly the other way. It vanishes if little is left, and surely less."""
    if not (groups := found.contrast(found.raw)):
        return None
    (raw, raw_reach), (gap, reach) = (gap_between(levels, *groups) for levels in (found.raw, found.adjusted))
    if not raw > raw_reach:
        return None
    if gap + reach < 0:
        return Reversal(found, *groups, reverses=True)
    has_gone = gap < min(max(reach, _GONE * raw), _NEARLY_GONE * raw) and gap + reach < _SURELY_SMALLER * raw
    return Reversal(found, *groups, reverses=False) if has_gone else None


def find_reversals(
    data: Dataset, ranking: Ranked, estimate: int, progress: Progress | None = None
) -> list[Reversal]:
    """At most one for each leading attribute; gaps that reverse come first.

    An engine's sample is searched, and what is found there is then counted on all the rows.
    """
    frame = usable(ranking)
    names = frame["attribute"][frame["p_value"] <= FALSE_ALARMS].tolist()[:HELD]
    if data.n_rows < ENOUGH_ROWS or len(names) < 2:
        return []
    partitions, found = Partitions(data.to_memory()), dict[str, Reversal]()
    for place, held in enumerate(names):
        strata = stratify(partitions, [held])
        for at, name in enumerate(names[:LEADING]):
            partition = partitions.compared(name, MOST_SHOWN)
            # That one word goes with another in the same text is no news.
            is_kin = (
                partition.field.tries > 1 and partition.field.source == ranking.groupings[held].field.source
            )
            if name == held or is_kin or not _may_matter(strata, partition, estimate):
                continue
            reversal = reversal_in(broken_down(strata, partition, estimate))
            # Only a stronger column can be what a gap really stood for.
            is_news = reversal and (reversal.reverses or place < at)
            if reversal and is_news and (name not in found or reversal.reverses > found[name].reverses):
                found[name] = reversal
        if progress:
            progress((place + 1) / len(names))
    reversals = [found[name] for name in names if name in found]
    if data.engine:
        reversals = list(filter(None, (_on_all_rows(data, each.breakdown, estimate) for each in reversals)))
    return sorted(reversals, key=lambda reversal: not reversal.reverses)


def _may_matter(strata: Strata, partition: Partition, estimate: int) -> bool:
    """A quick first look: whether the groups' mixes of the strata alone would set them well apart."""
    cells, objective = strata.cells(partition), strata.data.objective
    weights, levels = objective.sizes(cells.sums.table), objective.estimates(cells.sums.table)[:, estimate]
    levels = levels - np.average(levels, weights=weights)
    of_strata = np.bincount(cells.stratum, weights * levels) / np.bincount(cells.stratum, weights)
    sizes = np.maximum(np.bincount(cells.group, weights), 1e-300)
    raw, by_mix = (np.bincount(cells.group, weights * own) for own in (levels, of_strata[cells.stratum]))
    return bool((raw * by_mix / sizes).sum() > 0.25 * (raw**2 / sizes).sum())


def _on_all_rows(data: Dataset, found: Breakdown, estimate: int) -> Reversal | None:
    partitions = Partitions(data)
    strata = stratify(partitions, found.given)
    return reversal_in(broken_down(strata, partitions.compared(found.attribute, MOST_SHOWN), estimate))

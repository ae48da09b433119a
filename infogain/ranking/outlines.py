"""A column's groups, few enough to read, and the two of them that differ most."""

from dataclasses import dataclass, replace

import numpy as np

from infogain.data.conditions import Condition
from infogain.data.phrases import shown_label
from infogain.data.sums import GroupTable
from infogain.ranking.grouping import Grouping
from infogain.ranking.target import ENOUGH_ROWS, TargetSummary
from infogain.wording import counted

MAX_GROUPS = 20


@dataclass(frozen=True, eq=False)
class Outline:
    """An attribute's groups as charts show them. `levels` are their rates or means, `overall` that of all.

    Where there is one more group than `conditions`, the last pools many small labels. The first
    `quartiles` groups follow a steady trend.
    """

    summary: TargetSummary
    sums: GroupTable
    labels: tuple[str, ...]
    conditions: tuple[Condition, ...]
    levels: np.ndarray
    overall: float
    quartiles: int = 0

    @property
    def effective_rows(self) -> np.ndarray:
        return self.sums.effective_rows(self.summary.objective)

    def contrast(self) -> tuple[int, int] | None:
        """A high group and a low one. Small groups are marked down, since luck moves them furthest."""
        if self.quartiles and self.levels[0] != self.levels[last := self.quartiles - 1]:
            return (last, 0) if self.levels[last] > self.levels[0] else (0, last)
        enough = max(ENOUGH_ROWS, self.summary.effective_rows / 50)
        apart = (self.levels - self.overall) * np.minimum(self.effective_rows / enough, 1)
        largest_first = np.argsort(-self.sums.rows[: len(self.conditions)], kind="stable")  # These win ties.
        high, low = (int(largest_first[pick(apart[largest_first])]) for pick in (np.argmax, np.argmin))
        return (high, low) if self.levels[high] > self.levels[low] else None

    def passes_over_a_group(self) -> bool:
        """Whether a small group lies beyond the two of the contrast."""
        if self.quartiles or not (groups := self.contrast()):
            return False
        (high, low), named = self.levels[list(groups)], self.levels[: len(self.conditions)]
        return bool(np.any((named > high) | (named < low)))


def levels_of(table: np.ndarray, summary: TargetSummary, estimate: int) -> np.ndarray:
    """Each group's rate of the class at index `estimate`, or (with 0) its mean amount."""
    return summary.objective.estimates(table)[..., estimate]


def outline(grouping: Grouping, estimate: int, most: int = MAX_GROUPS) -> Outline:
    """At most `most` groups to show. Ordered values keep their order, and labels are sorted by level."""
    summary, sums = grouping.summary, grouping.sums
    if grouping.field.kind == "category":
        shown = _labels_shown(grouping, estimate, most)
        places = np.full(len(sums.rows), len(shown))
        places[shown] = np.arange(len(shown))
        names = grouping.labels()
        conditions, labels = [grouping.condition(at) for at in shown], [names[at] for at in shown]
        if len(shown) < len(places):
            labels.append(counted(len(places) - len(shown), "other"))
    else:
        starts = _runs(grouping, most)
        ends = [*starts[1:], len(sums.rows)]
        places = np.repeat(np.arange(len(starts)), np.subtract(ends, starts))
        ranges = grouping.ranges
        conditions = [replace(ranges[a], high=ranges[b - 1].high) for a, b in zip(starts, ends, strict=True)]
        labels = grouping.labels() if len(starts) == len(ranges) else list(map(shown_label, conditions))
    sums = sums.joined(places)
    levels, overall = levels_of(sums.table, summary, estimate), levels_of(summary.total, summary, estimate)
    quartiles = sum(not c.only_blank for c in conditions) if grouping.by_quartile else 0
    return Outline(summary, sums, tuple(labels), tuple(conditions), levels, float(overall), quartiles)


def _labels_shown(grouping: Grouping, estimate: int, most: int) -> list[int]:
    """The labels to show. Of too many, it keeps the largest and those that add most to the gain."""
    summary, table = grouping.summary, grouping.table
    shown, sizes = np.arange(len(table)), summary.objective.sizes(table)
    if len(table) > most:
        apart = summary.objective.estimates(table) - summary.objective.estimates(summary.total)
        telling = sizes * (apart**2).sum(axis=1)
        telling[np.argsort(-sizes, kind="stable")[: most // 2]] = np.inf
        shown = np.sort(np.argsort(-telling, kind="stable")[: most - 1])
    if grouping.field.keeps_order:
        return shown.tolist()
    return shown[np.argsort(-levels_of(table[shown], summary, estimate), kind="stable")].tolist()


def _runs(grouping: Grouping, most: int) -> list[int]:
    """Where each run of neighbours starts. Merging costs the gain that it hides, and big runs cost extra."""
    objective, summary = grouping.summary.objective, grouping.summary
    starts, blanks = list(range(len(grouping.table))), int(grouping.ranges[-1].only_blank)
    while len(starts) > most:
        table = np.add.reduceat(grouping.table, starts)[: len(starts) - blanks].astype(float)
        joined, masses = table[:-1] + table[1:], objective.mass(table.T)
        hidden = (objective.mass(joined.T) - masses[:-1] - masses[1:]) / (grouping.gain * summary.weight or 1)
        del starts[int((hidden + (objective.sizes(joined) / summary.weight) ** 2).argmin()) + 1]
    return starts

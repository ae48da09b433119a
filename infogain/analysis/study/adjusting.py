"""A study's results that allow for other columns, on all the rows or within a segment."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from infogain.analysis.adjusted import AddedResult, AddedWorking, AdjustedResult, Findings, StrataSums
from infogain.analysis.study.ranking import RankingJobs
from infogain.data.dataset import Dataset
from infogain.progress import Progress
from infogain.ranking.allowing import added_by, allowing_for
from infogain.ranking.breakdown import Breakdown, broken_down
from infogain.ranking.order import ordered_by
from infogain.ranking.partitions import Partitions
from infogain.ranking.reversals import MOST_SHOWN, Reversal, find_reversals
from infogain.ranking.selection import Driver, pick_drivers
from infogain.ranking.strata import stratify
from infogain.ranking.target import ENOUGH_ROWS, target_summary

_LEADING = 3
_WORKED = 12  # The strata, and the cells, whose formulas are shown.


@dataclass(frozen=True)
class AdjustingJobs:
    """Works on the rows that `ranking` ranks."""

    ranking: RankingJobs

    def in_segment(self) -> "AdjustingJobs":
        return AdjustingJobs(self.ranking.in_segment())

    @property
    def given(self) -> tuple[str, ...]:
        """The columns chosen to be allowed for, of those that are ranked, in the table's order."""
        chosen, ranked = self.ranking.setup.analysis.ranking.given, self.ranking.rows().attributes
        return tuple(name for name in ranked if name in chosen)

    @property
    def can_pick(self) -> bool:
        """Whether the rows are enough to tell a driver from luck."""
        return self.ranking.rows().n_rows >= ENOUGH_ROWS and self.ranking.rows().varies

    @property
    def picks_drivers(self) -> bool:
        """Whether findings are told by what each driver adds. Another measure or cut speaks of each alone."""
        chosen = self.ranking.setup.analysis.ranking
        is_usual = self.ranking.measure == "adjusted_gain" and chosen.numeric == "intervals"
        return chosen.view == "adds" and is_usual and self.can_pick

    def drivers(self) -> AddedResult:
        """The drivers that stand on their own, in the order picked."""
        jobs, data = self.ranking, self.ranking.rows()
        ranked = jobs.ranked()
        bars = jobs.setup.cached("Picking the drivers", jobs.key, lambda p: pick_drivers(data, ranked, p))
        return AddedResult(jobs.result(), (), tuple(bars), {}, data.to_memory().drawn_from)

    def allowing(self) -> AddedResult:
        """What each of the other attributes adds to those given."""
        jobs, data, given = self.ranking, self.ranking.rows(), self.given
        ranked, result = jobs.ranked(), jobs.result()

        def allowed(progress: Progress | None) -> tuple[pd.DataFrame, tuple[Driver, ...], int]:
            numeric = jobs.setup.analysis.ranking.numeric
            found = allowing_for(data, ranked.frame, ranked.groupings, given, numeric, progress)
            frame = ordered_by(found.frame, "adjusted_gain")
            each = [(name, found.additions[name]) for name in frame["attribute"]]
            bars = tuple(Driver(name, added.adds, *added.interval) for name, added in each)
            return frame, bars, found.strata.data.drawn_from

        frame, bars, drawn_from = jobs.setup.cached("Allowing for columns", (jobs.key, given), allowed)
        flags = {row.attribute: row.warnings[0] for row in frame.itertuples() if row.warnings}
        table = replace(result, table=frame, measure="adjusted_gain")
        return AddedResult(table, given, bars, flags, drawn_from)

    def _rows_for(self, given: tuple[str, ...]) -> Dataset:
        """An engine counts all its rows for the columns that were chosen. Drivers go by its sample."""
        return self.ranking.rows() if given == self.given else self.ranking.rows().to_memory()

    def adjusted(self, attribute: str, given: tuple[str, ...]) -> AdjustedResult:
        """An attribute's rates or means, raw and allowing for `given`."""
        jobs, data, estimate = self.ranking, self._rows_for(given), self.ranking.setup.event_index

        def counted(_: object) -> Breakdown:
            strata = stratify(Partitions(data), given)
            return broken_down(strata, Partitions(strata.data).compared(attribute, MOST_SHOWN), estimate)

        key = jobs.filters, attribute, given, estimate, data.engine
        return AdjustedResult(jobs.result(), jobs.setup.cached("Adjusting", key, counted))

    def best_of(self, added: AddedResult) -> AdjustedResult | None:
        """The adjusted levels of the first attribute that clearly adds to those given."""
        return self.adjusted(added.clear[0].attribute, added.given) if added.clear else None

    def findings(self) -> Findings:
        """The drivers and the reversals, for the Data page and the report."""
        if not self.picks_drivers or not (added := self.drivers()).bars:
            return Findings(self.ranking.result(), None, [], self.reversals())
        following = [self.adjusted(name, added.allowed_for(name)) for name in added.names[1:_LEADING]]
        return Findings(added.ranking, added, following, self.reversals())

    def working(self, attribute: str, given: tuple[str, ...], on_all_rows: bool = False) -> AddedWorking:
        """The sums behind an attribute's bar."""
        jobs, grouping = self.ranking, self.ranking.ranked().groupings[attribute]
        data = jobs.rows() if on_all_rows else self._rows_for(given)

        def worked(_: object) -> AddedWorking:
            strata, numeric = stratify(Partitions(data), given), jobs.setup.analysis.ranking.numeric
            found = added_by(strata, Partitions(strata.data), grouping, target_summary(strata.data), numeric)
            cells = found.cells

            def largest(table: np.ndarray) -> list[int]:
                return sorted(np.argsort(-data.objective.sizes(table), kind="stable")[:_WORKED].tolist())

            of_cells = {
                at: f"{strata.label(cells.stratum[at])}; {found.partition.label(cells.group[at])}"
                for at in largest(cells.sums.table)
            }
            within = StrataSums(found.by_stratum, {at: strata.label(at) for at in largest(found.by_stratum)})
            both = StrataSums(cells.sums.table, of_cells)
            return AddedWorking(within, both, bool(strata.fits), found.gain, found.adds)

        return jobs.setup.cached("Working it out", (jobs.key, attribute, given, data.engine), worked)

    def reversals(self) -> list[Reversal]:
        """The leading attributes whose gaps reverse or vanish within another."""
        jobs, data, estimate = self.ranking, self.ranking.rows(), self.ranking.setup.event_index
        ranked, key = jobs.ranked(), (jobs.key, estimate)
        return jobs.setup.cached(
            "Seeking reversals", key, lambda p: find_reversals(data, ranked, estimate, p)
        )

    def open_reversals(self) -> list[Reversal]:
        """The reversals that the chosen columns do not take in, so that the bars may still mislead."""
        return [
            each
            for each in self.reversals()
            if not {each.breakdown.attribute, *each.breakdown.given} & set(self.given)
        ]

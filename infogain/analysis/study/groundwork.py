"""What every job of a study starts from: the problem, its training rows, and a memory of results."""

from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from infogain.analysis.cache import Cache, Result
from infogain.analysis.problem import load, set_up
from infogain.analysis.record import Analysis
from infogain.analysis.sources import Source
from infogain.data.dataset import Dataset
from infogain.data.folds import folded_by, hold_out
from infogain.progress import Progress, checked, pulsing
from infogain.ranking.tallies import ENOUGH_ROWS

# Given the name of each job that has to be run, and may show its progress.
Watch = Callable[[str], AbstractContextManager[Progress | None]]


def _unwatched(job: str) -> AbstractContextManager[Progress | None]:
    return nullcontext()


class Groundwork:
    def __init__(
        self,
        source: Source,
        analysis: Analysis,
        cache: Cache,
        *,
        max_mb: float = 500,
        watch: Watch = _unwatched,
    ) -> None:
        self.analysis, self.cache, self.watch = analysis, cache, watch
        with (watch if source.engine else _unwatched)("Counting the table") as bar, pulsing(bar):
            self.problem = set_up(load(source, analysis.reading, cache, max_mb), analysis, cache)

    @property
    def data(self) -> Dataset:
        return self.problem.data

    @property
    def held_share(self) -> float:
        return self.analysis.hold_out.percent / 100

    def remember(self, job: str, key: Hashable, compute: Callable[[Progress | None], Result]) -> Result:
        """`key` must hold whatever the result depends on beyond the problem: best, whole records."""

        def watched() -> Result:
            with self.watch(job) as bar, pulsing(bar) as progress:
                return compute(checked(progress))

        return self.cache.get(job, (self.problem.key, key), watched)

    @property
    def event(self) -> Any:
        """The class of interest; None for a numeric target."""
        return None if self.data.schema.is_numeric else self.data.classes[self.event_index]

    @property
    def event_index(self) -> int:
        """The index of the class of interest, and so of a model's score. For a numeric target it is 0."""
        chosen = self.analysis.target.event
        return self.data.schema.event_index(
            chosen if chosen in self.data.class_names else None, self.data.totals
        )

    @property
    def interest(self) -> int | None:
        """`event_index` where findings speak in its rate or in the mean; None where they speak of classes."""
        has_event = len(self.data.classes) == 2 or self.analysis.target.event in self.data.class_names
        return self.event_index if self.data.schema.is_numeric or (has_event and not self.is_tiny) else None

    @property
    def is_tiny(self) -> bool:
        """Too few rows to hold any out, or to tell luck from truth: a lesson's table."""
        return self.data.n_rows < ENOUGH_ROWS

    @property
    def fold_by(self) -> dict[str, str]:
        """The keyword of `hold_out` that parts the rows by time or by group, if there is one."""
        chosen = self.analysis.hold_out
        return {chosen.by: chosen.column} if chosen.by != "random" and chosen.column else {}

    def parts(self) -> tuple[Dataset, Dataset | None]:
        """The training rows, and the held-out rows where there are any. Both fold as the hold-out does."""
        data = folded_by(self.data, **self.fold_by)
        if not self.held_share or self.is_tiny or (data.classes and data.class_counts.max() < 2):
            return data, None
        return self.remember("Holding out", self.analysis.hold_out, lambda _: hold_out(data, self.held_share))

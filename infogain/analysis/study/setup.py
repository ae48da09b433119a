"""What every part of a study starts from: the problem, its training rows, and the cache of results."""

import copy
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Self

import numpy as np

from infogain.analysis.cache import Cache, Result
from infogain.analysis.loading import load
from infogain.analysis.problem import set_up
from infogain.analysis.record import Analysis
from infogain.analysis.results import TrainTest
from infogain.analysis.sources import Source
from infogain.analysis.words import Words
from infogain.data.dataset import Dataset
from infogain.data.folds import folded_by, hold_out
from infogain.data.survey.scales import is_opinion
from infogain.evaluation.comparison import FEWEST_EVENTS
from infogain.progress import Progress, checked, pulsing
from infogain.ranking.target import ENOUGH_ROWS

# Called with the name of each job that is not in the cache. It may give a function that shows progress.
Watch = Callable[[str], AbstractContextManager[Progress | None]]


def _unwatched(job: str) -> AbstractContextManager[Progress | None]:
    return nullcontext()


class Setup:
    """Reads the table and encodes it as the analysis says, or raises an InputError."""

    def __init__(
        self,
        source: Source,
        analysis: Analysis,
        cache: Cache,
        *,
        max_mb: float = 500,
        watch: Watch = _unwatched,
    ) -> None:
        self.analysis, self._cache, self._watch = analysis, cache, watch
        with (watch if source.engine else _unwatched)("Counting the table") as bar, pulsing(bar):
            self.problem = set_up(load(source, analysis.reading, cache, max_mb), analysis, cache)

    def changed(self, path: str, value: object) -> Self:
        """The same table, with one choice of the analysis changed."""
        other = copy.copy(self)
        other.analysis = self.analysis.changed(path, value)
        other.problem = set_up(self.problem.loaded, other.analysis, self._cache)
        return other

    def in_classes(self) -> Self:
        """The same table, with a numeric target cut into bands."""
        return self.changed("target.taken_as", "classes") if self.data.schema.is_numeric else self

    def cached(self, job: str, key: Hashable, compute: Callable[[Progress | None], Result]) -> Result:
        """The result of `compute`, which runs only if the cache lacks it.

        `job` names the progress bar. `key` must hold all that the result depends on beyond the problem.
        """

        def watched() -> Result:
            with self._watch(job) as bar, pulsing(bar) as progress:
                return compute(checked(progress))

        return self._cache.get(job, (self.problem.key, key), watched)

    def is_cached(self, job: str, key: Hashable) -> bool:
        """Whether `cached` would give this result with no work."""
        return self._cache.has(job, (self.problem.key, key))

    @property
    def data(self) -> Dataset:
        return self.problem.data

    @property
    def is_tiny(self) -> bool:
        """Whether the rows are too few to hold any out, or to tell luck from truth, as in a lesson."""
        return self.data.n_rows < ENOUGH_ROWS

    @property
    def event(self) -> Any:
        """The class of interest; None for a numeric target."""
        return None if self.data.schema.is_numeric else self.data.classes[self.event_index]

    @property
    def event_index(self) -> int:
        """The index of the class of interest, and so of a model's score. For a numeric target it is 0."""
        data, chosen = self.data, self.analysis.target.event
        if chosen in data.class_names:
            return data.schema.event_index(chosen, data.totals)
        if len(data.classes) <= 2 or self.is_tiny:
            return data.schema.event_index(None, data.totals)
        # The rarest of the classes that have enough rows to learn from.
        has_enough = data.class_counts >= min(FEWEST_EVENTS, data.class_counts.max())
        return data.schema.event_index(None, np.where(has_enough, data.totals, 0))

    @property
    def interest(self) -> int | None:
        """`event_index` where findings give that class's rate, or a mean. None where they name classes."""
        has_event = len(self.data.classes) == 2 or self.analysis.target.event in self.data.class_names
        return self.event_index if self.data.schema.is_numeric or (has_event and not self.is_tiny) else None

    @property
    def words(self) -> Words:
        target, chosen = self.data.target, self.analysis
        known = self.problem.loaded.source.outcomes.get((target, str(self.event)), "")
        words = Words.of(target, self.event, chosen.row_words, chosen.outcome_words or known)
        members, form = self.data.schema.outcome.members, self.problem.loaded.table.forms.get(target)
        if not (members or form):
            return words
        labels = members[self.event_index] if members else [self.event]
        plain = Words.of_answers(target, labels, bool(form and is_opinion(form.order)))
        return Words(
            words.plural if chosen.row_words else plain.plural,
            words.outcome if chosen.outcome_words else plain.outcome,
        )

    @property
    def fold_by(self) -> dict[str, str]:
        """The keyword of `hold_out` that goes by time or by group. Empty for a random hold-out."""
        chosen = self.analysis.hold_out
        return {chosen.by: chosen.column} if chosen.by != "random" and chosen.column else {}

    def train_test(self) -> TrainTest:
        """The training and held-out rows. Folds of either go by time or by group as the hold-out does."""
        data, chosen = folded_by(self.data, **self.fold_by), self.analysis.hold_out
        if not chosen.percent or self.is_tiny or (data.classes and data.class_counts.max() < 2):
            return TrainTest(data, None)
        return self.cached("Holding out", chosen, lambda _: TrainTest(*hold_out(data, chosen.percent / 100)))

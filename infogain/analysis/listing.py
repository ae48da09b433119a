"""The list of rows to act on, as sums by score; and, for downloads alone, the table's lines."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from infogain.data.dataset import Dataset
from infogain.evaluation.gains import Ranked
from infogain.evaluation.scores import Scores
from infogain.evaluation.sums import Sums
from infogain.models.model import Cells, Model


@dataclass(frozen=True, eq=False)
class Listing:
    """The rows whose score is `cutoff` or more. It holds sums, and no rows.

    `everyone` counts all of the table's rows by score, those without an outcome too, and knows no outcomes.
    """

    model: Model
    training: Scores
    held: Scores | None
    everyone: Ranked
    cutoff: float = np.inf

    def at(self, cutoff: float) -> Self:
        return replace(self, cutoff=cutoff)

    @property
    def judged(self) -> Scores:
        return self.held or self.training

    @property
    def top(self) -> Sums:
        """The sums of the judged rows that are on the list."""
        return self.judged.ranked.above(self.cutoff)

    @property
    def whole(self) -> Sums:
        return self.judged.ranked.whole

    @property
    def share(self) -> float:
        return float(self.top.weight / self.whole.weight)

    @property
    def captured(self) -> float:
        return float(self.judged.ranked.captured(np.array([self.share]))[0])

    @property
    def n_rows(self) -> int:
        return round(float(self.everyone.sums.rows.sum()))

    @property
    def n_listed(self) -> int:
        return round(float(self.everyone.above(self.cutoff).rows))

    def to_share(self, share: float) -> Self:
        """The list nearest to `share` of the judged rows."""
        return self._down_to(self.judged.ranked, share)

    def to_rows(self, rows: int) -> Self:
        """The list nearest to so many of the table's rows."""
        return self._down_to(self.everyone, rows / self.n_rows)

    def _down_to(self, ranked: Ranked, share: float) -> Self:
        """The list nearest to `share` of the ranked rows. It is never empty, and keeps ties together."""
        count = 1 + int(np.abs(ranked.depths[1:] - share).round(12).argmin())
        if count == len(ranked.scores):
            return self.at(self.everyone.cutoff_after(len(self.everyone.scores)))
        return self.at(ranked.cutoff_after(count))


@dataclass(frozen=True, eq=False)
class Lines:
    """For each line of the table, how many rows it stands for, and how many of them train or are held out.

    The rest have no outcome or no weight. They judge nothing, but may be just the ones to act on.
    """

    data: Dataset
    rows: np.ndarray
    training: np.ndarray
    held: np.ndarray

    @classmethod
    def of(cls, data: Dataset, train: Dataset, held: Dataset | None) -> Self:
        size = len(data.source)

        def rows_in(part: Dataset | None) -> np.ndarray:
            if part is None:
                return np.zeros(size, dtype=np.int64)
            return np.bincount(part.positions, part.repeats, size).astype(np.int64)

        return cls(data, data.memory.rows_per_line(), rows_in(train), rows_in(held))

    @property
    def others(self) -> np.ndarray:
        return self.rows - self.training - self.held

    def each(self, model: Model, read: Callable[[Cells], np.ndarray]) -> np.ndarray:
        """What `read` gives for every line."""
        known = read(Cells.of(self.data))
        values = np.zeros(len(self.rows), dtype=known.dtype)
        values[self.data.positions] = known
        if (others := np.flatnonzero(self.others)).size:
            values[others] = read(model.cells_of(self.data.source.take(others)))
        return values

    def counted_by(self, scores: np.ndarray) -> Ranked:
        """All the table's rows counted by score, given a score for each line."""
        counts = self.rows[self.rows > 0]
        unknown = np.zeros(len(counts), dtype=float if self.data.schema.is_numeric else bool)
        return Ranked.of(scores[self.rows > 0], unknown, counts)

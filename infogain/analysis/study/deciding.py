"""A study's decision: the model in use, whom to act on, what that earns, and whether it lasts."""

from typing import TYPE_CHECKING, cast

import numpy as np

from infogain.analysis.listing import Lines, Listing
from infogain.analysis.record import HoldOut
from infogain.analysis.roles import dates_with_parts
from infogain.analysis.study.scoring import BASELINE, ScoringJobs
from infogain.errors import InputError
from infogain.evaluation.comparison import Drift, drift, to_try_on
from infogain.evaluation.gains import Ranked
from infogain.evaluation.profit import Stakes
from infogain.evaluation.scores import evaluate
from infogain.evaluation.segments import Segments, segments, sums_by_rule
from infogain.models.model import Cells, Model
from infogain.progress import Progress

if TYPE_CHECKING:
    from infogain.engines.dataset import EngineDataset

_EXAMPLE_VALUE = 100.0
_MOST_DRAWN = 1200


class DecidingJobs(ScoringJobs):
    @property
    def model_kind(self) -> str:
        """The one chosen, unless it does not suit the target."""
        chosen = self.analysis.decision.model
        return chosen if chosen in self.usable_kinds else "tree"

    @property
    def usable_kinds(self) -> list[str]:
        return [kind for kind in self.model_kinds if kind != BASELINE]

    def model(self, kind: str | None = None) -> Model:
        """Fitted on the training rows. By default, the one in use."""
        kind = kind or self.model_kind
        if kind == "tree":
            return self.tree()
        if kind == "boosting":
            return self.ensemble()
        if kind == "gradient":
            return self.additive()
        (train, _), (settings, fit) = self.parts(), self.fitter(kind)
        key = self.analysis.hold_out, settings
        return self.remember("Fitting", key, lambda progress: fit(train, progress))

    def lines(self) -> Lines:
        return self.remember("Counting", self.analysis.hold_out, lambda _: Lines.of(self.data, *self.parts()))

    def line_scores(self) -> np.ndarray:
        model, event = self.model(), self.event_index
        return self.lines().each(model, lambda cells: model.estimates(cells)[:, event])

    def line_segments(self) -> np.ndarray:
        """The number of the tree's rule that each line meets."""
        tree = self.tree()
        return self.lines().each(tree, lambda cells: tree.rule_numbers()[tree.apply(cells)])

    def _everyone(self) -> Ranked:
        if not self.data.in_engine:
            return self.lines().counted_by(self.line_scores())
        from infogain.engines import listing  # Slow to import.

        return listing.counted_by_score(cast("EngineDataset", self.data), self.model(), self.event_index)

    def _others_by_rule(self) -> np.ndarray:
        """How many rows without an outcome meet each of the tree's rules."""
        tree = self.tree()
        if not self.data.in_engine:
            return np.bincount(self.line_segments(), self.lines().others, len(tree.all_rules()) + 1)[1:]
        from infogain.engines import listing

        judged = sum(sums_by_rule(part, tree, self.event_index).rows for part in self.parts() if part)
        return listing.counted_by_rule(cast("EngineDataset", self.data), tree) - judged

    def listing(self) -> Listing:
        """Moving the cut-off scores no row again."""
        model, (train, held), decision = self.model(), self.parts(), self.analysis.decision

        def scored(_: Progress | None) -> Listing:
            everyone = self._everyone()
            if held is None:
                return Listing(model, self.scores(model), None, everyone)
            return Listing(model, evaluate(model, train, event=self.event), self.scores(model), everyone)

        listing = self.remember("Scoring every row", (model, self.event), scored)
        if decision.by == "rows":
            return listing.to_rows(decision.rows)
        if decision.by == "cutoff" and decision.cutoff is not None:
            return listing.at(decision.cutoff)
        return listing.to_share(decision.percent / 100)

    def some_predictions(self) -> tuple[np.ndarray, np.ndarray]:
        """The predicted and the actual amounts of evenly spaced rows among those judged."""
        model, (train, held) = self.model(), self.parts()
        judged = (held or train).to_memory()

        def predicted(_: Progress | None) -> tuple[np.ndarray, np.ndarray]:
            some = judged.take(np.unique(np.linspace(0, len(judged) - 1, _MOST_DRAWN).astype(int)))
            return model.estimates(Cells.of(some))[:, 0], some.y

        return self.remember("Predicting", model, predicted)

    @property
    def has_stakes(self) -> bool:
        return None not in (self.analysis.decision.value, self.analysis.decision.cost)

    def stakes(self) -> Stakes:
        """The user's; until they give some, an example in which acting on every row earns about nothing."""
        decision, train = self.analysis.decision, self.parts()[0]
        if decision.value is not None and decision.cost is not None:
            return Stakes(decision.value, decision.cost)
        average = train.objective.estimates(train.totals)[self.event_index]
        if train.schema.is_numeric:
            value, cost = 1.0, abs(average)
        else:
            value, cost = _EXAMPLE_VALUE, min(_EXAMPLE_VALUE * average, 90)
        return Stakes(
            value if decision.value is None else decision.value,
            (float(f"{cost:.2g}") or 1.0) if decision.cost is None else decision.cost,
        )

    def out_of_fold(self, kind: str) -> Ranked:
        """The training rows, each scored by a model that was fitted without it."""
        folds = self.fold_scores(kind)
        return self.remember("Pooling", folds, lambda _: Ranked.pooled([fold.ranked for fold in folds]))

    def best_cutoff(self) -> float:
        stakes = self.stakes()
        stakes.check(is_rate=not self.data.schema.is_numeric)
        return stakes.best_cutoff(self.out_of_fold(self.model_kind))

    def segments(self) -> Segments:
        tree, event = self.tree(), self.event_index

        def found(_: Progress | None) -> Segments:
            return segments(tree, self.parts()[1], event, self._others_by_rule())

        return self.remember("Checking the rules", (tree, event), found)

    @property
    def time_column(self) -> str | None:
        """The date by which rows are held out, or else the fullest one by which they could be."""
        fold_by = self.parts()[0].fold_by
        if fold_by and fold_by.by == "latest":
            return fold_by.column
        dates = [
            column
            for name, column in self.problem.loaded.profiles.items()
            if column.kind == "date"
            and column.distinct > 1
            and column.missing < 0.5
            and name != self.data.target
        ]
        return min(dates, key=lambda column: column.missing).name if dates else None

    def is_held_out_by(self, date: str) -> bool:
        return self.fold_by.get("latest") == date and self.parts()[1] is not None

    def raw_dates(self) -> list[str]:
        """The dates that the model asks about as they are, though parts of them come round again."""
        model, frame = self.model(), self.problem.loaded.table.frame
        fields = (model.schema.fields[index] for index in model.used)
        dates = [field.source for field in fields if field.kind == "date" and not field.part]
        return self.remember("Looking for cycles", model, lambda _: dates_with_parts(frame[dates]))

    @property
    def drift_share(self) -> float:
        return self.held_share or HoldOut.percent / 100

    def drift(self) -> Drift | None:
        """None where no date can part enough rows."""
        date, event, (settings, fit) = self.time_column, self.event, self.fitter(self.model_kind)
        if date is None or self.is_tiny:
            return None
        share = self.drift_share

        def tried(progress: Progress | None) -> Drift | None:
            try:
                return drift(to_try_on(self.data), date, share, fit, event, progress)
            except InputError:
                return None

        return self.remember("Trying later rows", (date, share, settings, event), tried)

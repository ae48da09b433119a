"""How well a study's models do on rows that they never saw."""

from dataclasses import dataclass

from infogain.analysis.results import AnyModel, ComparisonResult, ModelResult
from infogain.analysis.study.models import ModelJobs
from infogain.analysis.study.setup import Setup
from infogain.analysis.study.trees import TreeJobs
from infogain.data.dataset import Dataset
from infogain.errors import InputError
from infogain.evaluation.comparison import (
    fold_table,
    needs_one_fit,
    one_fold,
    recommend,
    trial_sample,
)
from infogain.evaluation.crossed import fold_scores, pooled
from infogain.evaluation.gains import RankedRows
from infogain.evaluation.scores import Scores, evaluate
from infogain.models.kinds import BASELINE, MODEL_KINDS
from infogain.models.model import Model
from infogain.progress import Progress

# From here up, one hold-out is steady enough, and five more fits would keep the page waiting.
LARGE_ROWS = 10_000
# Up to here, a tree's figure still moves with the folds, so it is averaged over several shuffles.
SMALL_ROWS, SHUFFLES = 2_000, 3
# A fit's cost goes by rows times attributes: past these, there is one shuffle, and then only the hold-out.
SMALL_CELLS, LARGE_CELLS = 200_000, 1_000_000


@dataclass(frozen=True)
class JudgingJobs:
    setup: Setup

    @property
    def cross_validates(self) -> bool:
        """Whether models are judged on every row, and not on the held-out ones alone."""
        setup = self.setup
        suits = setup.data.n_rows < LARGE_ROWS and not setup.data.engine and not setup.fold_by
        suits = suits and self._cells < LARGE_CELLS
        return setup.analysis.cross_validate and suits and setup.train_test().held is not None

    @property
    def _cells(self) -> int:
        return len(self.setup.data) * len(self.setup.data.attributes)

    def shuffles(self, kind: str) -> int:
        """How many cross-validations a kind's figure averages. With 0, it is from the held-out rows.

        Changes by hand cannot be made again on other rows, so such a tree has 0.
        """
        if not self.cross_validates or (kind == "tree" and TreeJobs(self.setup).changes()):
            return 0
        is_tree = MODEL_KINDS[kind].settings_field == "tree"
        return (
            SHUFFLES if is_tree and self.setup.data.n_rows <= SMALL_ROWS and self._cells <= SMALL_CELLS else 1
        )

    def scores(self, model: Model) -> Scores:
        """One model's scores on the held-out rows, or failing those on the training rows."""
        judged, event = self.setup.train_test().judged, self.setup.event
        return self.setup.cached("Scoring", (model, event), lambda _: evaluate(model, judged, event=event))

    def estimate(self, kind: str) -> Scores:
        """How the model of this kind should do on new rows. Every page gives this one result for it."""
        if not (count := self.shuffles(kind)):
            return self.scores(ModelJobs(self.setup).fitted(kind))
        shuffles = tuple(self.fold_scores(kind, seed) for seed in range(count))
        return self.setup.cached("Pooling the folds", shuffles, lambda _: pooled(shuffles, self.setup.data))

    def result(self, model: AnyModel, kind: str = "") -> ModelResult[AnyModel]:
        """A model with all that the sentences about its worth need.

        The study's own model of a kind gets its `estimate`. Any other, such as an earlier step of it, is
        scored on the held-out rows.
        """
        setup, kind = self.setup, kind or model.kind
        scores = self.estimate(kind) if model is ModelJobs(setup).fitted(kind) else self.scores(model)
        return ModelResult(model, scores, setup.train_test(), setup.interest, setup.words)

    def fold_rows(self) -> Dataset:
        """The rows to cross-validate on: all, or else the training rows or a sample of them."""
        setup = self.setup
        if self.cross_validates:
            return setup.data
        return setup.cached(
            "Sampling", setup.analysis.hold_out, lambda _: trial_sample(setup.train_test().train)
        )

    @property
    def fits_once(self) -> bool:
        """Whether the `fold_rows` are so many that each kind is fitted once, and not for each fold."""
        return needs_one_fit(self.fold_rows())

    def fold_scores(self, kind: str, seed: int = 0) -> tuple[Scores, ...]:
        """A kind's scores on each fold of `fold_rows`."""
        recipe, event = ModelJobs(self.setup).recipe(kind), self.setup.event

        def tried(progress: Progress | None) -> tuple[Scores, ...]:
            if self.fits_once:
                train, parts = self.setup.cached(
                    "Parting the rows", rows, lambda _: one_fold(self.fold_rows())
                )
                model = recipe.fit(train, progress)
                return tuple(evaluate(model, part, event=event) for part in parts)
            try:
                return fold_scores(self.fold_rows(), recipe.fit, event, progress, seed)
            except InputError as problem:
                raise InputError(f"The training rows cannot be parted again into folds. {problem}") from None

        rows = "all" if self.cross_validates else self.setup.analysis.hold_out
        return self.setup.cached(
            f"Cross-validating: {MODEL_KINDS[kind].title}", (rows, recipe, event, seed), tried
        )

    def out_of_fold(self, kind: str) -> RankedRows:
        """The `fold_rows`, each scored by a model that was fitted without it."""
        folds = self.fold_scores(kind)
        return self.setup.cached(
            "Pooling", folds, lambda _: RankedRows.pooled([fold.ranked for fold in folds])
        )

    def comparison(self) -> ComparisonResult:
        """Every kind of model on the same folds."""
        setup, models, rows = self.setup, ModelJobs(self.setup), self.setup.train_test()
        folds = {kind: self.fold_scores(kind) for kind in (BASELINE, *models.kinds)}
        table, recommended = fold_table(folds), None
        estimates = {kind: self.estimate(kind) for kind in folds} if self.cross_validates else {}
        if rows.held and not (estimates or self.fits_once or setup.data.schema.is_numeric):
            recommended = self.scores(models.fitted(recommend(table).chosen))
        tried = self.fold_rows().n_rows
        return ComparisonResult(
            table, folds, estimates, tried, rows, setup.words, recommended, self.fits_once
        )

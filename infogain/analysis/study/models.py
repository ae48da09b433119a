"""A study's models of every kind, and how well they do."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd

from infogain.analysis.results import AnyModel, ComparisonResult, ModelResult
from infogain.analysis.study.setup import Setup
from infogain.analysis.study.trees import TreeJobs
from infogain.data.dataset import Dataset
from infogain.errors import InputError
from infogain.evaluation.comparison import cross_validate, fold_table, recommend, trial_sample
from infogain.evaluation.gains import RankedRows
from infogain.evaluation.scores import Scores, evaluate
from infogain.evaluation.stages import staged_accuracy
from infogain.models.boosting.ensemble import Ensemble
from infogain.models.gradient.history import Replay
from infogain.models.gradient.model import AdditiveModel
from infogain.models.kinds import BASELINE, MODEL_KINDS
from infogain.models.model import Model
from infogain.progress import Progress

LESSON_ROUNDS = 20


class Recipe(NamedTuple):
    """A kind of model with its settings: all that it takes to fit one on any rows."""

    kind: str
    settings: Any

    def fit(self, train: Dataset, progress: Progress | None = None) -> Model:
        return MODEL_KINDS[self.kind].fit(train, self.settings, progress)


@dataclass(frozen=True)
class ModelJobs:
    setup: Setup

    @property
    def kinds(self) -> list[str]:
        """The kinds of model that suit the target, simplest first, without the baseline."""
        schema = self.setup.data.schema
        return [key for key, kind in MODEL_KINDS.items() if key != BASELINE and kind.suits(schema)]

    @property
    def booster(self) -> str:
        """The kind of boosting on show, "adaboost" or "gradient". AdaBoost cannot take a number."""
        chosen = self.setup.analysis.booster
        if self.setup.data.schema.is_numeric or (chosen == "auto" and not self.setup.is_tiny):
            return "gradient"
        return "adaboost" if chosen == "auto" else chosen

    def settings(self, kind: str) -> Any:
        """The settings that a model of this kind is really fitted with."""
        entry = MODEL_KINDS[kind]
        chosen = self.setup.analysis.at(entry.settings_field)
        if entry.settings_field == "tree":
            chosen = TreeJobs(self.setup).settings
        elif entry.settings_field == "gradient" and self.setup.is_tiny:
            # A lesson's table has too few rows to choose its own number of rounds.
            chosen = replace(chosen, rounds=chosen.rounds or LESSON_ROUNDS)
        return entry.restrict(chosen)

    def recipe(self, kind: str) -> Recipe:
        """How to fit a model of this kind on other rows. A tree changed by hand keeps only its size."""
        settings, trees = self.settings(kind), TreeJobs(self.setup)
        if kind == "tree" and trees.changes():
            settings = replace(settings, max_leaves=trees.current().n_leaves)
        return Recipe(kind, settings)

    def fitted(self, kind: str, attributes: tuple[str, ...] = ()) -> Model:
        """A model of the training rows. Where `attributes` are given, it uses those alone."""
        if kind == "tree" and not attributes:
            return TreeJobs(self.setup).current()
        setup, recipe, train = self.setup, self.recipe(kind), self.setup.train_test().train
        return setup.cached(
            f"Fitting: {MODEL_KINDS[kind].title}",
            (setup.analysis.hold_out, recipe, attributes),
            lambda progress: recipe.fit(train.keep(attributes) if attributes else train, progress),
        )

    def adaboost(self, attributes: tuple[str, ...] = ()) -> Ensemble:
        return cast(Ensemble, self.fitted("boosting", attributes))

    def gradient(self) -> AdditiveModel:
        return cast(AdditiveModel, self.fitted("gradient"))

    def gradient_round(self, number: int) -> Replay:
        """One round of gradient boosting, worked through again."""
        model = self.gradient()
        return self.setup.cached(
            "Replaying a round", (model, number), lambda _: model.require_history().replay(number)
        )

    def scores(self, model: Model) -> Scores:
        """The model's scores on the held-out rows, or failing those on the training rows."""
        judged, event = self.setup.train_test().judged, self.setup.event
        return self.setup.cached("Scoring", (model, event), lambda _: evaluate(model, judged, event=event))

    def result(self, model: AnyModel) -> ModelResult[AnyModel]:
        """The model with all that the sentences about its worth need."""
        return ModelResult(model, self.scores(model), self.setup.train_test(), self.setup.interest)

    def accuracy_curves(self, model: Model, balanced: bool) -> dict[str, np.ndarray]:
        """Accuracy after 0, 1, 2 … steps or rounds, on the training rows and any held-out ones."""
        parts = {"Training": model.data, "Held out": self.setup.train_test().held}
        return self.setup.cached(
            "Scoring each stage",
            (model, balanced),
            lambda _: {name: staged_accuracy(model, rows, balanced) for name, rows in parts.items() if rows},
        )

    def fold_rows(self) -> Dataset:
        """The rows to cross-validate on: the training rows, or a sample if they are very many."""
        setup = self.setup
        return setup.cached(
            "Sampling", setup.analysis.hold_out, lambda _: trial_sample(setup.train_test().train)
        )

    def fold_scores(self, kind: str) -> tuple[Scores, ...]:
        """A kind's scores on each fold of the training rows. The held-out rows have no part in them."""
        recipe, event = self.recipe(kind), self.setup.event

        def tried(progress: Progress | None) -> tuple[Scores, ...]:
            try:
                return cross_validate(self.fold_rows(), recipe.fit, event, progress)
            except InputError as problem:
                raise InputError(f"The training rows cannot be parted again into folds. {problem}") from None

        key = self.setup.analysis.hold_out, recipe, event
        return self.setup.cached(f"Cross-validating: {MODEL_KINDS[kind].title}", key, tried)

    def out_of_fold(self, kind: str) -> RankedRows:
        """The training rows, each scored by a model that was fitted without it."""
        folds = self.fold_scores(kind)
        return self.setup.cached(
            "Pooling", folds, lambda _: RankedRows.pooled([fold.ranked for fold in folds])
        )

    def _folds(self) -> dict[str, tuple[Scores, ...]]:
        return {kind: self.fold_scores(kind) for kind in (BASELINE, *self.kinds)}

    def fold_table(self) -> pd.DataFrame:
        """A row of scores for each kind and fold, the baseline's first."""
        return fold_table(self._folds())

    def comparison(self) -> ComparisonResult:
        """Every kind of model on the same folds."""
        setup, table, rows = self.setup, self.fold_table(), self.setup.train_test()
        recommended = None
        if rows.held and not setup.data.schema.is_numeric:
            recommended = self.scores(self.fitted(recommend(table).chosen))
        tried = self.fold_rows().n_rows
        return ComparisonResult(table, self._folds(), tried, rows, setup.event_index, recommended)

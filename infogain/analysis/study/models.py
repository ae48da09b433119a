"""A study's models of every kind."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, cast

import numpy as np

from infogain.analysis.study.setup import Setup
from infogain.analysis.study.trees import TreeJobs
from infogain.data.dataset import Dataset
from infogain.evaluation.stages import staged_accuracy
from infogain.models.boosting.ensemble import Ensemble
from infogain.models.gradient.history import Replay
from infogain.models.gradient.model import AdditiveModel
from infogain.models.gradient.monotone import applicable
from infogain.models.gradient.settings import GradientSettings
from infogain.models.kinds import BASELINE, MODEL_KINDS
from infogain.models.model import Model
from infogain.models.scorecard.settings import CardSettings
from infogain.progress import Progress
from infogain.wording import label_text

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
        elif entry.settings_field == "gradient":
            chosen = self._suited(chosen)
        elif entry.settings_field == "card":
            held = self.settings("gradient").monotone
            chosen = CardSettings(chosen.max_columns, chosen.max_groups, label_text(self.setup.event), held)
        return entry.restrict(chosen)

    def _suited(self, chosen: GradientSettings) -> GradientSettings:
        """Gradient boosting's settings, without those that this table cannot take."""
        data = self.setup.data
        chosen = replace(chosen, monotone=applicable(data.schema, chosen.monotone))
        if self.setup.is_tiny:
            # A lesson's table has too few rows to choose its own number of rounds, or its link.
            link = "identity" if chosen.link == "auto" else chosen.link
            chosen = replace(chosen, rounds=chosen.rounds or LESSON_ROUNDS, link=link)
        if not data.schema.is_numeric or self.has_negative_amounts:
            chosen = replace(chosen, link="identity", non_negative=False)
        return chosen

    @property
    def has_negative_amounts(self) -> bool:
        """Whether any row's amount is below 0. Of an engine's rows, those that boosting samples are seen."""
        data = self.setup.data
        if not data.schema.is_numeric:
            return False
        parts = [data, self.setup.train_test().train] if data.engine else [data]
        return any(part.to_memory(keep_rare=True).y.min() < 0 for part in parts)

    def recipe(self, kind: str) -> Recipe:
        """How to fit a model of this kind on other rows. A tree changed by hand keeps only its size."""
        settings, trees = self.settings(kind), TreeJobs(self.setup)
        if kind == "tree" and trees.changes():
            settings = replace(settings, max_leaves=trees.current().n_leaves)
        return Recipe(kind, settings)

    def fitted(self, kind: str) -> Model:
        """A model of the training rows."""
        if kind == "tree":
            return TreeJobs(self.setup).current()
        setup, recipe, train = self.setup, self.recipe(kind), self.setup.train_test().train
        key = setup.analysis.hold_out, recipe
        return setup.cached(
            f"Fitting: {MODEL_KINDS[kind].title}", key, lambda progress: recipe.fit(train, progress)
        )

    def is_fitted(self, kind: str) -> bool:
        """Whether some page has already fitted the model of this kind, which must not be the tree."""
        key = self.setup.analysis.hold_out, self.recipe(kind)
        return self.setup.is_cached(f"Fitting: {MODEL_KINDS[kind].title}", key)

    def adaboost(self) -> Ensemble:
        return cast(Ensemble, self.fitted("boosting"))

    def gradient(self) -> AdditiveModel:
        return cast(AdditiveModel, self.fitted("gradient"))

    def gradient_round(self, number: int) -> Replay:
        """One round of gradient boosting, worked through again."""
        model = self.gradient()
        return self.setup.cached(
            "Replaying a round", (model, number), lambda _: model.require_history().replay(number)
        )

    def accuracy_curves(self, model: Model, balanced: bool) -> dict[str, np.ndarray]:
        """Accuracy after 0, 1, 2 … steps or rounds, on the training rows and any held-out ones."""
        parts = {"Training": model.data, "Held out": self.setup.train_test().held}
        return self.setup.cached(
            "Scoring each stage",
            (model, balanced),
            lambda _: {name: staged_accuracy(model, rows, balanced) for name, rows in parts.items() if rows},
        )

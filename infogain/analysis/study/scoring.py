"""How well a study's models do."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np
import pandas as pd

from infogain.analysis.study.boosting import BoostingJobs
from infogain.analysis.study.tree import TreeJobs
from infogain.data.dataset import Dataset
from infogain.errors import InputError
from infogain.evaluation.comparison import Fit, cross_validate, fold_table, to_try_on
from infogain.evaluation.scores import Scores, evaluate
from infogain.evaluation.stages import staged_accuracy
from infogain.models.boosting.adaboost import boost_with
from infogain.models.gradient.fitting import gradient_boost_with
from infogain.models.model import Model
from infogain.models.trees.growth import grow_with
from infogain.models.trees.settings import TreeSettings
from infogain.progress import Progress

BASELINE = "baseline"
# The simplest first.
MODEL_TITLES = {
    BASELINE: "No model",
    "stump": "One split",
    "tree": "Tree",
    "gradient": "Gradient boosting",
    "boosting": "AdaBoost",
}


class ScoringJobs(TreeJobs, BoostingJobs):
    @property
    def model_kinds(self) -> list[str]:
        """The keys of MODEL_TITLES that suit the target."""
        return [kind for kind in MODEL_TITLES if kind != "boosting" or not self.data.schema.is_numeric]

    def fitter(self, kind: str) -> tuple[Hashable, Fit]:
        """A model's settings, and how to fit it on other rows. Of changes by hand, only size carries."""
        if kind == "boosting":
            boosting = self.boost_settings
            return boosting, lambda train, progress: boost_with(train, boosting, progress)
        if kind == "gradient":
            gradient = self.gradient_settings
            return gradient, lambda train, progress: gradient_boost_with(train, gradient, progress)
        settings = self.tree_settings
        if kind == BASELINE:
            settings = TreeSettings(max_depth=0)
        elif kind == "stump":
            settings = replace(settings, max_depth=1)
        elif self.changes:
            settings = replace(settings, max_leaves=self.tree().n_leaves)
        return settings, lambda train, progress: grow_with(train, settings, progress)

    def fold_rows(self) -> Dataset:
        return self.remember("Sampling", self.analysis.hold_out, lambda _: to_try_on(self.parts()[0]))

    def fold_scores(self, kind: str) -> tuple[Scores, ...]:
        """On folds of the training rows, so that the held-out rows choose nothing."""
        (settings, fit), event = self.fitter(kind), self.event

        def tried(progress: Progress | None) -> tuple[Scores, ...]:
            try:
                return cross_validate(self.fold_rows(), fit, event, progress)
            except InputError as problem:
                raise InputError(f"The training rows cannot be parted again into folds. {problem}") from None

        key = self.analysis.hold_out, settings, event
        return self.remember(f"Cross-validating: {MODEL_TITLES[kind]}", key, tried)

    def comparison(self) -> pd.DataFrame:
        return fold_table({kind: self.fold_scores(kind) for kind in self.model_kinds})

    def scores(self, model: Model) -> Scores:
        """On the held-out rows, or failing those on the training rows."""
        (train, held), event = self.parts(), self.event
        return self.remember("Scoring", (model, event), lambda _: evaluate(model, held or train, event=event))

    def curves(self, model: Model, balanced: bool) -> dict[str, np.ndarray]:
        """Accuracy after 0, 1, 2 … steps or rounds, on each part of the rows."""
        parts = {"Training": model.data, "Held out": self.parts()[1]}
        return self.remember(
            "Scoring each stage",
            (model, balanced),
            lambda _: {name: staged_accuracy(model, rows, balanced) for name, rows in parts.items() if rows},
        )

"""How well a study's models do."""

import numpy as np
import pandas as pd

from infogain.analysis.study.groundwork import Groundwork
from infogain.evaluation import scores as evaluation
from infogain.evaluation.scores import Scores
from infogain.models.model import Model


class ScoringJobs(Groundwork):
    def comparison(self) -> pd.DataFrame:
        settings = self.analysis.boosting
        return self.remember(
            "Cross-validating", settings, lambda p: evaluation.compare(self.data, settings, p)
        )

    def scores(self, model: Model) -> Scores:
        """On the held-out rows, or failing those on the training rows."""
        train, held = self.parts()
        return self.remember("Scoring", model, lambda _: evaluation.evaluate(model, held or train))

    def curves(self, model: Model, balanced: bool) -> dict[str, np.ndarray]:
        """Accuracy after 0, 1, 2 … steps or rounds, on the training rows and any held-out ones."""
        parts = {"Training": model.data, "Held out": self.parts()[1]}
        return self.remember(
            "Scoring each stage",
            (model, balanced),
            lambda _: {
                n: evaluation.staged_accuracy(model, rows, balanced) for n, rows in parts.items() if rows
            },
        )

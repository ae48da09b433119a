"""A study's boosted models."""

from dataclasses import replace

from infogain.analysis.study.groundwork import Groundwork
from infogain.models.boosting.adaboost import BoostSettings, boost_with
from infogain.models.boosting.ensemble import Ensemble
from infogain.models.gradient.fitting import GradientSettings, gradient_boost_with
from infogain.models.gradient.history import Replay
from infogain.models.gradient.model import AdditiveModel

LESSON_ROUNDS = 20


class BoostingJobs(Groundwork):
    @property
    def boost_settings(self) -> BoostSettings:
        return self.analysis.boosting

    def ensemble(self, attributes: tuple[str, ...] = ()) -> Ensemble:
        """Boosting on the training rows, and where `attributes` are given on those alone."""
        (train, _), settings = self.parts(), self.boost_settings
        return self.remember(
            "Boosting two columns" if attributes else "Boosting",
            (self.analysis.hold_out, settings, attributes),
            lambda p: boost_with(train.keep(attributes) if attributes else train, settings, p),
        )

    @property
    def booster(self) -> str:
        """Which is on show, "adaboost" or "gradient". AdaBoost cannot take a number."""
        chosen = self.analysis.booster
        if self.data.schema.is_numeric or (chosen == "auto" and not self.is_tiny):
            return "gradient"
        return "adaboost" if chosen == "auto" else chosen

    @property
    def gradient_settings(self) -> GradientSettings:
        """A lesson's table has too few rows to choose its own number of rounds."""
        settings = self.analysis.gradient
        return replace(settings, rounds=settings.rounds or LESSON_ROUNDS) if self.is_tiny else settings

    def additive(self) -> AdditiveModel:
        """Gradient boosting on the training rows."""
        (train, _), settings = self.parts(), self.gradient_settings
        key = self.analysis.hold_out, settings
        return self.remember("Gradient boosting", key, lambda p: gradient_boost_with(train, settings, p))

    def replay(self, number: int) -> Replay:
        """One round of `additive`."""
        model = self.additive()
        return self.remember(
            "Replaying a round", (model, number), lambda _: model.require_history().replay(number)
        )

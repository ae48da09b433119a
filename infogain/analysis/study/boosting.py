"""A study's boosted model."""

from infogain.analysis.study.groundwork import Groundwork
from infogain.models.boosting.adaboost import BoostSettings, boost_with
from infogain.models.boosting.ensemble import Ensemble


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

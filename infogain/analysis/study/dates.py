"""What a study's dates say about whether its model will last."""

from dataclasses import dataclass

from infogain.analysis.record import HoldOut
from infogain.analysis.roles import dates_with_parts
from infogain.analysis.study.decision import DecisionJobs
from infogain.analysis.study.models import ModelJobs
from infogain.analysis.study.setup import Setup
from infogain.errors import InputError
from infogain.evaluation.comparison import trial_sample
from infogain.evaluation.drift import Drift, LevelShift, drift, level_shift
from infogain.progress import Progress


@dataclass(frozen=True)
class DateJobs:
    setup: Setup

    @property
    def column(self) -> str | None:
        """The date by which rows are held out, or else the fullest one by which they could be."""
        if latest := self.setup.fold_by.get("latest"):
            return latest
        dates = [
            column
            for name, column in self.setup.problem.loaded.profiles.items()
            if column.kind == "date"
            and column.distinct > 1
            and column.missing < 0.5
            and name != self.setup.data.target
        ]
        return min(dates, key=lambda column: column.missing).name if dates else None

    def used(self) -> list[str]:
        """The dates that the model in use asks about as they are."""
        model = DecisionJobs(self.setup).model()
        fields = (model.schema.fields[index] for index in model.used)
        return [field.source for field in fields if field.kind == "date"]

    def used_whole(self) -> list[str]:
        """Those of the `used` dates that have parts which repeat."""
        model, frame = DecisionJobs(self.setup).model(), self.setup.problem.loaded.table.frame
        return self.setup.cached("Looking for cycles", model, lambda _: dates_with_parts(frame[self.used()]))

    @property
    def latest_percent(self) -> int:
        """How many rows in 100 count as the latest."""
        return self.setup.analysis.hold_out.percent or HoldOut().percent

    def level_shift(self) -> LevelShift | None:
        """A recent step in the outcome's rate or mean, if there is a date and a clear one."""
        setup, date = self.setup, self.column
        if date is None or setup.is_tiny or setup.problem.loaded.profiles[date].kind != "date":
            return None
        key = date, setup.event_index
        return setup.cached("Looking for a shift", key, lambda _: level_shift(setup.data.to_memory(), *key))

    def drift(self) -> Drift | None:
        """The model in use, scored on the latest rows and on random ones. None without a suitable date."""
        setup, date, share = self.setup, self.column, self.latest_percent / 100
        if date is None or setup.is_tiny:
            return None
        recipe = ModelJobs(setup).recipe(DecisionJobs(setup).kind)

        def tried(progress: Progress | None) -> Drift | None:
            try:
                return drift(trial_sample(setup.data), date, share, recipe.fit, setup.event, progress)
            except InputError:
                return None

        return setup.cached("Trying later rows", (date, share, recipe, setup.event), tried)

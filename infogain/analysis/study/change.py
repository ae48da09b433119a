"""Which two groups of rows a study compares, and why its figure differs between them."""

from dataclasses import dataclass

from infogain.analysis.study.setup import Setup
from infogain.change.groups import TwoGroups
from infogain.data.dataset import Dataset
from infogain.errors import InputError
from infogain.wording import label_text


@dataclass(frozen=True)
class ChangeJobs:
    setup: Setup

    @property
    def column(self) -> str:
        """The column whose values are compared: the one chosen, or else the likeliest."""
        profiles, chosen = self.setup.problem.loaded.profiles, self.setup.analysis.compared.column
        usable = [p for name, p in profiles.items() if name != self.setup.data.target and p.distinct > 1]
        if not usable:
            raise InputError("No column parts the rows into two groups.")
        return chosen if chosen in [p.name for p in usable] else min(usable, key=lambda p: p.distinct).name

    def data(self) -> Dataset:
        """The study's rows and attributes, with the compared column among them even if it is set aside."""
        problem, column = self.setup.problem, self.column
        if column in problem.data.attributes:
            return problem.data
        loaded, target = problem.loaded, problem.data.target
        features = [
            name for name in loaded.profiles if name == column or name not in {target, *problem.unused}
        ]
        dates = [name for name in problem.options.get("date_parts", ()) if name != column]
        options = {**problem.options, "date_parts": dates}
        table = loaded.source.with_bands(loaded.table, target, problem.cuts)
        return self.setup.cached(
            "Adding the column", column, lambda _: Dataset.from_table(table, target, features, **options)
        )

    def groups(self) -> TwoGroups:
        """The two groups. In an experiment, `before` is the control and `after` the treated."""
        data, chosen = self.data(), self.setup.analysis.compared
        field = data.schema.fields[data.index_of(self.column)]
        cells = data.backend.sums_by([field.name]).cells[:2, 0]
        first = [label_text(field.level(int(c))) if field.levels else field.text(c) for c in cells]
        return TwoGroups.of(field, chosen.before or first[0], chosen.after or first[-1])

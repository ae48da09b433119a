"""Which two groups of rows a study compares, and why its figure differs between them."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import pandas as pd

from infogain.analysis.comparing import ChangeResult, Pairing, date_pairing, likely_columns, pairing
from infogain.analysis.record import Compared
from infogain.analysis.study.setup import Setup
from infogain.change.decomposition import Figure, taken_apart
from infogain.change.groups import TwoGroups
from infogain.change.parts import Part
from infogain.change.periods import Calendar
from infogain.data.conditions import Condition
from infogain.data.dataset import Dataset
from infogain.errors import InputError
from infogain.wording import quoted

AnySetup = TypeVar("AnySetup", bound=Setup)


@dataclass(frozen=True)
class ChangeJobs:
    setup: Setup

    @property
    def chosen(self) -> Compared:
        return self.setup.analysis.compared

    @property
    def is_chosen(self) -> bool:
        """Whether the user has made a comparison, so that it is not merely the page's own guess."""
        return self.chosen.column in self.columns or self.chosen != Compared(column=self.chosen.column)

    @property
    def columns(self) -> list[str]:
        """The columns that could tell two groups apart, in the table's order."""
        schema, loaded = self.setup.data.schema, self.setup.problem.loaded
        texts = [name for name, form in loaded.table.forms.items() if form.kind != "scale"]
        barred = {schema.target, schema.weighted_by, schema.unit, *texts}
        return [
            n
            for n, own in loaded.profiles.items()
            if n not in barred and own.distinct + bool(own.missing) > 1
        ]

    @property
    def column(self) -> str:
        """The column whose values are compared: the one chosen, or else the likeliest that works."""
        if self.chosen.column is not None and self.chosen.column in self.columns:
            return self.chosen.column
        problem, at_random = self.setup.problem, self.chosen.at_random

        def likeliest() -> str:
            for name in likely_columns(
                map(problem.loaded.profiles.__getitem__, self.columns), problem.unused, at_random
            ):
                with suppress(InputError):
                    self._pairing(name, Compared()).groups()
                    return name
            raise InputError(
                "No column parts these rows into two groups, so there is nothing to compare yet."
            )

        return self.setup.cached("Choosing what to compare", at_random, lambda _: likeliest())

    def data(self, column: str | None = None) -> Dataset:
        """The study's rows and attributes, with the compared column among them even if it is set aside."""
        problem, column = self.setup.problem, column or self.column
        if column in problem.data.attributes:
            return problem.data
        loaded, target = problem.loaded, problem.data.target
        features = [n for n in loaded.profiles if n == column or n not in (target, *problem.unused)]
        dates = [name for name in problem.options.get("date_parts", ()) if name != column]
        options = {**problem.options, "date_parts": dates}

        def encoded() -> Dataset:
            table = loaded.source.with_bands(loaded.table, target, problem.cuts)
            return Dataset.from_table(table, target, features, **options)

        return self.setup.cached("Adding the column", column, lambda _: encoded())

    def _pairing(self, column: str, chosen: Compared) -> Pairing:
        setup, data, event = self.setup, self.data(column), self.setup.event_index
        profile = setup.problem.loaded.profiles[column]
        if profile.kind != "date":
            key = column, chosen.before, chosen.after, chosen.at_random
            return setup.cached("Counting the groups", key, lambda _: pairing(data, profile, chosen))
        calendar = setup.cached(
            "Counting by month", (column, event), lambda _: Calendar.of(data, column, event)
        )
        return date_pairing(data, column, calendar, chosen)

    def pairing(self) -> Pairing:
        return self._pairing(self.column, self.chosen)

    @property
    def lacks_control(self) -> bool:
        """Whether this is an experiment in which neither the user nor the labels have named the control."""
        if not self.chosen.at_random or self.chosen.before:
            return False
        paired = self.pairing()
        is_the_other = bool(self.chosen.after) and len(paired.values) == 2
        return (
            paired.field.kind in ("category", "number")
            and paired.before != paired.control
            and not is_the_other
        )

    def groups(self) -> TwoGroups:
        """The two groups. In an experiment, `before` is the control and `after` the treated."""
        if self.lacks_control:
            raise InputError(
                f"Say which value of {quoted(self.column)} is the control, the group that did not get the "
                "action: on the Change page, or with --before."
            )
        return self.pairing().groups()

    @property
    def figure(self) -> Figure:
        return self.chosen.figure if self.setup.data.schema.is_numeric else "mean"

    @property
    def explaining(self) -> list[str]:
        """The attributes by which the difference could be taken apart."""
        return [name for name in self.data().attributes if name != self.column]

    @property
    def explain_by(self) -> str | None:
        return self.chosen.explain_by if self.chosen.explain_by in self.explaining else None

    def result(self) -> ChangeResult:
        setup, paired = self.setup, self.pairing()
        asked = paired.groups(), setup.event_index, self.figure, self.explain_by
        found = setup.cached("Taking the difference apart", asked, lambda _: taken_apart(self.data(), *asked))
        return ChangeResult(found, paired, setup.words, self.explain_by)

    def rows_of(self, part: Part) -> pd.DataFrame:
        """The rows of both groups that a segment's part counts. They must be in memory."""
        data = self.data()

        def meets(*conditions: Condition) -> np.ndarray:
            return np.all(
                [c.holds(data.columns[data.index_of(c.attribute)].cells) for c in conditions], axis=0
            )

        *earlier, own = part.rules
        inside = meets(*own) & np.any([meets(side) for side in self.groups().conditions], axis=0)
        for rule in earlier:
            inside &= ~meets(*rule)
        return data.frame(np.flatnonzero(inside))


def workable(study: AnySetup) -> tuple[AnySetup, str]:
    """The study; or if its comparison cannot be made, the nearest that can, with a warning that says why."""
    chosen, problem = study.analysis.compared, ""
    tries = {
        "": chosen,
        "All columns are searched instead.": replace(chosen, explain_by=None),
        "Two others are compared instead.": replace(chosen, explain_by=None, before="", after=""),
    }
    for said, compared in tries.items():
        other = study.changed("compared", compared) if said else study
        try:
            ChangeJobs(other).result()
        except InputError as found:
            problem = problem or str(found)
        else:
            return other, f"{problem} {said}".strip()
    raise InputError(problem)

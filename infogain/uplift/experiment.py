"""Rows of which some were given an action at random, and their outcomes summed by group."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from infogain.change.groups import TwoGroups, group_named
from infogain.data.conditions import Condition, route
from infogain.data.dataset import Dataset, require_dataset
from infogain.data.schema import Schema
from infogain.data.units import UnitRows
from infogain.errors import InputError
from infogain.evaluation.sums import Sums, ratio
from infogain.models.trees.tree import Tree
from infogain.models.uplift.effects import Effect
from infogain.wording import counted, label_text, listed, quoted

CONTROL, TREATED = 0, 1


class Arms(NamedTuple):
    """The outcome's sums among the control rows and the treated ones, in each of some groups."""

    control: Sums
    treated: Sums

    def less(self, other: "Arms") -> "Arms":
        return Arms(self.control - other.control, self.treated - other.treated)

    def inflated(self, factors: np.ndarray) -> "Arms":
        """With variances so many times as large. `factors` has a row for each arm."""
        return Arms(self.control.inflated(factors[CONTROL]), self.treated.inflated(factors[TREATED]))

    def effects(self) -> list[Effect]:
        """Each group's effect. Its interval joins those of the two arms, as in Newcombe's method."""
        control, treated = self.control.mean, self.treated.mean
        (control_low, control_high), (treated_low, treated_high) = (arm.interval() for arm in self)
        low = treated - control - np.hypot(treated - treated_low, control_high - control)
        high = treated - control + np.hypot(treated_high - treated, control - control_low)
        error = np.sqrt(_variance(self.control) + _variance(self.treated))
        rows = (np.rint(arm.rows).astype(int).tolist() for arm in (self.treated, self.control))
        figures = (values.tolist() for values in (treated, control, error, low, high))
        return list(map(Effect, *rows, *figures))


def _variance(sums: Sums) -> np.ndarray:
    """The sampling variance of each group's rate or mean."""
    rows = sums.effective_rows
    if sums.is_rate:  # Agresti and Caffo add an event and a non-event, so that a rate of 0 is not certain.
        rate = (sums.mean.clip(0, 1) * rows + 1) / (rows + 2)
        return rate * (1 - rate) / (rows + 2)
    return ratio(sums.scatter(1.0, sums.origin - sums.mean), sums.weight**2) * ratio(rows, rows - 1)


@dataclass(eq=False)
class Experiment:
    """Some rows, and the two `groups` of an attribute: the control, and those given the action.

    Rows in neither group count for nothing. `event` is the index of the class whose rate is measured.
    """

    data: Dataset
    groups: TwoGroups
    event: int

    @classmethod
    def of(cls, data: Dataset, action: str, control: Any, treated: Any = None, event: Any = None) -> Self:
        """The experiment that `uplift_tree`'s arguments describe."""
        require_dataset(data)
        data = _with_attribute(data, str(action))
        field = data.schema.fields[data.index_of(str(action))]
        if treated is None:
            treated = _other_value(data, field.name, control)
        return cls(data, TwoGroups.of(field, control, treated), data.schema.event_index(event, data.totals))

    @property
    def schema(self) -> Schema:
        return self.data.schema

    @property
    def others(self) -> list[str]:
        """The attributes besides the action."""
        return [field.name for field in self.schema.fields if field.source != self.groups.field.source]

    def on(self, data: Dataset) -> "Experiment":
        """The same experiment, on a part of its rows."""
        return Experiment(data, self.groups, self.event)

    @property
    def to_split(self) -> Dataset:
        """The rows to part. Each training part chooses its own words, unless the action is one."""
        return self.data.with_fixed_words() if self.groups.field.is_yes_no else self.data

    @cached_property
    def arm_of(self) -> np.ndarray:
        """For each row in memory, CONTROL or TREATED, or else -1."""
        return route(self.groups.conditions, self.data.columns[self.data.index_of(self.groups.column)].cells)

    def in_memory(self) -> "Experiment":
        """Only the rows of the two groups; or those of a sample, where the rows stay in an engine."""
        rows = self.on(self.data.to_memory())
        return rows if rows.arm_of.min() >= 0 else self.on(rows.data.take(np.flatnonzero(rows.arm_of >= 0)))

    @property
    def outcomes(self) -> np.ndarray:
        """For each row in memory, its amount, or whether it is the event."""
        return self.data.y if self.schema.is_numeric else self.data.y == self.event

    def overall(self) -> Effect:
        """The action's effect on all the rows. It is an InputError if they are too few to show one."""
        (effect,) = self.by_node(None).inflated(self.design_effects(None)).effects()
        for name, rows in zip(self.groups.names, (effect.control_rows, effect.treated_rows), strict=True):
            if rows < 2:
                raise InputError(
                    f"{quoted(self.groups.column)} is {quoted(name)} in {counted(rows, 'row')} with an "
                    "outcome. Each group needs at least 2."
                )
        if not effect.is_measured:
            raise InputError("One group rests on a single unit or weight, so no effect can be measured.")
        return effect

    def by_node(self, tree: Tree | None) -> Arms:
        """The sums at each node of a tree, or of all the rows. An engine counts them in one query."""
        steps = tree.steps if tree else ()
        keys: list[Sequence[Condition]] = [self.groups.conditions, *(step.split.conditions for step in steps)]
        found = self.data.backend.sums_by(keys)
        sums = Sums.of_groups(found, np.arange(len(self.schema.classes)) == self.event)
        reaches = _reaches(tree, len(found.cells), found.cells.T[1:])
        arms = (sums.table @ (reaches & (found.cells[:, 0] == arm)).T for arm in (CONTROL, TREATED))
        return Arms(*(replace(sums, table=table) for table in arms))

    def design_effects(self, tree: Tree | None) -> np.ndarray:
        """For each arm and node, how many times less its rows tell for repeating their units."""
        data, steps = self.data, tree.steps if tree else ()
        if data.units is None:
            return np.ones((2, 1))
        branches = [
            step.split.route(data.memory.cells_for(step.split.index, step.split.field)) for step in steps
        ]
        reaches = _reaches(tree, len(data), branches)
        return np.array(
            [[self._design_effect(rows & (self.arm_of == arm)) for rows in reaches] for arm in (0, 1)]
        )

    def _design_effect(self, rows: np.ndarray) -> float:
        units, weights = self.data.units, self.data.weights
        if units is None or not rows.any():
            return 1.0
        own = UnitRows.of(units[rows], self.outcomes[rows], None if weights is None else weights[rows])
        count = int(own.units.max()) + 1
        if count == 1:  # Nothing shows how much units differ.
            return np.nan
        from scipy.special import stdtrit  # Slow to import.

        # A few units also tell little about their own scatter, which Student's quantile allows for.
        for_few = count / (count - 1) * (stdtrit(count - 1, 0.975) / stdtrit(np.inf, 0.975)) ** 2
        return own.design_effect() * float(for_few)


def _reaches(tree: Tree | None, size: int, branches: Sequence[np.ndarray] | np.ndarray) -> np.ndarray:
    """For each node, which of `size` rows reach it. `branches` has the one that they take at each step."""
    reaches = np.ones((len(tree.nodes) if tree else 1, size), dtype=bool)
    for step, taken in zip(tree.steps if tree else (), branches, strict=True):
        for branch, child in enumerate(step.children):
            reaches[child] = reaches[step.node.id] & (taken == branch)
    return reaches


def _with_attribute(data: Dataset, name: str) -> Dataset:
    """The rows with the action's column among their attributes, last if it was not there."""
    if name in data.attributes:
        return data
    if name == data.target:
        raise InputError(f"{quoted(name)} is the target, so it cannot also be the action.")
    if name not in data.schema.columns:
        raise InputError(f"The table has no column named {quoted(name)}.")
    if data.engine:
        raise InputError(f"In {data.engine}, the action {quoted(name)} must be among the features.")
    columns = [*data.columns, *data.backend.unused_columns([name], (), {})]
    return replace(data, backend=data.memory.with_columns(columns))


def _other_value(data: Dataset, action: str, control: Any) -> str:
    """The one value of the action's column that is neither blank nor the control's."""
    field = data.schema.fields[data.index_of(action)]
    cells, own = data.backend.sums_by([action]).cells[:, 0], group_named(field, control)[0]
    if field.kind == "category":
        codes = cells[cells < len(field.levels)].astype(int)
        others = [label_text(field.level(code)) for code in codes[~own.holds(codes)]]
    else:
        others = [field.text(cell) for cell in cells[~np.isnan(cells) & ~own.holds(cells)]]
    if not others:
        raise InputError(f"{quoted(action)} has no value besides the control’s, so no row was treated.")
    if len(others) > 1:
        values = listed([quoted(other) for other in others])
        raise InputError(f"Besides the control, {quoted(action)} has {values}. Name the action’s as treated.")
    return others[0]

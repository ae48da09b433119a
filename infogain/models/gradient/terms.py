"""A term is a table of effects: one for each group of an attribute, or for each cell of a pair."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from infogain.data.conditions import Condition, route
from infogain.data.fields import UNSEEN
from infogain.models.model import Cells

if TYPE_CHECKING:
    from infogain.models.sql import Rules

Groups = tuple[Condition, ...]


@dataclass(frozen=True, eq=False)
class Term:
    """A table of effects for the attributes `indices`, each parted into `groups`.

    `effects` has the shape (scores, *groups), and `rows` counts the training rows in each cell. An ordered
    attribute's groups are ranges that rise and cover every value, and then perhaps its blanks. A value in no
    group has the effect 0, which is the average. It `is_negligible` if it is weak, and did not help on
    rows that the fit left out.
    """

    indices: tuple[int, ...]
    groups: tuple[Groups, ...]
    effects: np.ndarray
    rows: np.ndarray
    is_negligible: bool = False

    @property
    def attributes(self) -> tuple[str, ...]:
        return tuple(groups[0].attribute for groups in self.groups)

    @property
    def name(self) -> str:
        return " × ".join(self.attributes)

    @property
    def strength(self) -> float:
        """How far it moves a training row's score, on average."""
        return float((np.abs(self.effects) * self.rows).sum() / self.rows.sum() / len(self.effects))

    def places(self, cells: Cells) -> tuple[np.ndarray, ...]:
        """For each attribute, each row's group or UNSEEN."""
        return tuple(_places(g, cells.columns[i]) for i, g in zip(self.indices, self.groups, strict=True))

    def of(self, cells: Cells) -> np.ndarray:
        """What it adds to each row's scores, with the shape (scores, rows)."""
        with_unseen = np.pad(self.effects, [(0, 0), *[(0, 1)] * len(self.groups)])
        first, *second = self.places(cells)
        return with_unseen[:, first, second[0]] if second else with_unseen.take(first, axis=1)

    def conditions(self) -> list[tuple[Condition, ...]]:
        """The conditions of each cell, in the order of the flattened table."""
        return list(product(*self.groups))

    def rules(self, score: int) -> "Rules":
        return _rules(self.groups, self.effects[score])


def _places(groups: Groups, cells: np.ndarray) -> np.ndarray:
    if groups[0].kind == "category":
        return route(groups, cells)
    ends = [group.high for group in groups if not group.only_blank]
    places = np.searchsorted(ends, cells)  # A blank sorts last.
    return places if groups[-1].only_blank else np.where(places < len(ends), places, UNSEEN)


def _rules(groups: Sequence[Groups], effects: np.ndarray) -> "Rules":
    """The table as ordered rules. The first that holds wins, so a range needs only its upper bound."""
    first, *others = groups
    rules = []
    for group, effect in zip(first, effects, strict=True):
        is_range = group.kind != "category" and not group.only_blank
        test = Condition(group.field, high=group.high) if is_range else group
        rules.append(((test,), _rules(others, effect) if others else float(effect)))
    return [*rules, ((), 0.0)]

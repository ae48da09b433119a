"""From a seed, a new table of the same shape in which no choice is a tie."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from random import Random

import numpy as np

from infogain.data.columns import Column
from infogain.data.dataset import Dataset
from infogain.data.rows import sums_of_rows
from infogain.errors import InputError
from infogain.export.worksheet.exercise import ROUNDS, Exercise, ties_in, vote_ties
from infogain.progress import Progress, checked

MAX_SEED = 999_999
MARGIN = 0.005  # Wider than the error of a student who rounds to three decimals.
_TRIES = 2000
_MOST_SPLITS = 5


def _redrawn(column: Column, chance: Random) -> Column:
    """The column with its cells drawn again. Every value comes at least once."""
    rows = np.unique(column.codes, return_index=True)[1].tolist()
    rows += chance.choices(range(len(column.codes)), k=len(column.codes) - len(rows))
    chance.shuffle(rows)
    return column.take(np.array(rows))


def _regions(columns: list[Column], rows: np.ndarray, levels: int, chance: Random) -> Iterator[np.ndarray]:
    """The rows in each leaf of a small random tree."""
    varied = [column for column in columns if np.ptp(column.codes[rows])]
    if not (levels and varied):
        yield rows
        return
    column = chance.choice(varied)
    branches = column.codes[rows]
    if column.kind != "category":
        branches = branches > chance.choice(branches[branches < branches.max()].tolist())
    for branch in np.unique(branches):
        yield from _regions(columns, rows[branches == branch], (levels - 1) * (chance.random() < 0.7), chance)


def _drawn(data: Dataset, chance: Random) -> Dataset:
    """A table whose classes follow a small tree. Random classes would give a large one, with ties."""
    columns, classes = [_redrawn(column, chance) for column in data.columns], len(data.classes)
    y = np.zeros_like(data.y)
    regions = list(_regions(columns, np.arange(len(y)), 2 if classes == 2 else 3, chance))
    chance.shuffle(regions)
    for place, rows in enumerate(regions):  # Each class gets a region first.
        y[rows] = place if place < classes else chance.randrange(classes)
    for _ in range(chance.choice([0, 0, 1, 2, 3])):  # Exceptions, without which one attribute decides all.
        y[chance.randrange(len(y))] = chance.randrange(classes)
    sums = sums_of_rows(data.objective, y, data.weights)
    return Dataset(replace(data.memory, y=y, columns=tuple(columns), units=None, **sums))


def _is_fair(exercise: Exercise) -> bool:
    """Whether every question has some work in it, and one answer. The cheap checks come first."""
    data = exercise.data
    if np.bincount(data.y, minlength=len(data.classes)).min() < max(len(data) // (2 * len(data.classes)), 1):
        return False
    tree = exercise.tree
    if not min(len(data.attributes), 2) <= len(tree.steps) <= _MOST_SPLITS or any(ties_in(tree, MARGIN)):
        return False
    rounds, by_chance = exercise.ensemble.rounds, 1 - 1 / len(data.classes)
    if len(rounds) < ROUNDS or not all(0 < round_.error < by_chance - MARGIN for round_ in rounds):
        return False
    stumps = (tie for round_ in rounds for tie in ties_in(round_.learner, MARGIN))
    return not any(chain(vote_ties(exercise.ensemble, MARGIN), stumps))


def variant(data: Dataset, seed: int, progress: Progress | None = None) -> Exercise:
    """An exercise on as many rows as `data` has, with the same columns, values and classes."""
    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"A seed is a whole number from 0 to {MAX_SEED:,}, not {seed}.")
    chance, tell = Random(seed), checked(progress)
    for tried in range(_TRIES):
        if _is_fair(exercise := Exercise(_drawn(data, chance))):
            return exercise
        tell(tried / _TRIES)
    raise InputError(
        f"None of {_TRIES:,} tables of this shape had two rounds of boosting and no ties. "
        "Try more rows or fewer attributes, or leave out the seed."
    )

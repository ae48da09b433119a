"""Columns that are searched together must get the splits that each gets alone."""

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.splits import ALL, Scope, all_candidates, best_split, column_split, levels
from tests.sweeps import sweep


def tied_and_blank(random, rows, classes):
    """Columns of 1 to `rows` values, with blanks in some, and a target that has long runs along one."""
    frame = pd.DataFrame({f"c{n}": random.integers(0, n, rows).astype(str) for n in (1, 2, 3, 7, 20)})
    frame = frame.assign(**{f"x{n}": random.integers(0, n, rows) / 2 for n in (1, 2, 5, 40, 10**6)})
    y = np.where(random.random(rows) < 0.2, random.integers(0, classes, rows), frame["x40"] > 7)
    frame = frame.mask(random.random(frame.shape) < random.choice([0, 0.1], frame.shape[1]))
    return frame.assign(empty=np.nan, n=random.integers(1, 4, rows), y=y)


@pytest.mark.parametrize("seed", sweep(range(240), 36))
def test_each_column_gets_the_split_that_it_gets_alone(seed, monkeypatch):
    random = np.random.default_rng(seed)
    is_amount, criterion = seed % 4 == 3, ["entropy", "gini", "error"][seed % 3]
    frame = tied_and_blank(random, 90, random.choice([2, 2, 3]))
    weighing = [{}, {"count": "n"}, {"weight": "n"}][random.integers(3)]
    data = ig.Dataset.from_frame(frame, "y", target_type="number" if is_amount else "category", **weighing)
    weights = [None, np.ones(90), random.lognormal(sigma=2, size=90), 1e-30 ** random.integers(0, 2, 90)][
        random.integers(3 if is_amount else 4)
    ]
    rows = ALL if seed % 5 < 3 else np.flatnonzero(random.random(90) < 0.6)
    if seed % 7 == 6:  # As in a long table, whose columns are tallied one by one.
        monkeypatch.setattr(levels, "SMALL_CELLS", 0)
    scope = Scope(data, rows, weights, criterion, multiway=False, min_rows=int(random.choice([1, 1, 9])))

    assert levels.search_together(scope, scope.searched) or criterion == "error" or seed % 7 == 6
    alone = filter(None, (column_split(scope, index) for index in scope.searched))
    assert {found.split for found in all_candidates(scope)} == {found.split for found in alone}


@pytest.mark.parametrize("seed", sweep(range(40), 8))
def test_a_cautious_winner_is_the_first_of_all_the_candidates(seed):
    frame = tied_and_blank(np.random.default_rng(seed), 300, 2)
    data = ig.Dataset.from_frame(frame, "y", target_type="number" if seed % 2 else "category")
    for rows in ALL, np.flatnonzero(frame["x40"] > 7):
        scope = Scope(data, rows, multiway=False, min_rows=5, cautious=True)
        assert best_split(scope)[0].split == all_candidates(scope)[0].split


@pytest.mark.parametrize("seed", sweep(range(12), 3))
def test_boosting_takes_the_same_stumps_as_with_each_column_searched_alone(seed, monkeypatch):
    data = ig.Dataset.from_frame(tied_and_blank(np.random.default_rng(seed), 200, 2 + seed % 2), "y")

    def stumps():
        model = ig.boost(data, rounds=30, branches="binary", learning_rate=[1, 0.3, 3][seed % 3])
        return [round_.learner.steps[0].split for round_ in model.rounds if round_.learner.steps]

    together = stumps()
    monkeypatch.setattr(levels, "_layout", lambda *_: None)
    assert together == stumps()

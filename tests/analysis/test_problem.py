"""Sizing up columns, banding a target, typed distributions, and the command line."""

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.analysis.legacy_target import legacy_target
from infogain.analysis.roles import profile
from infogain.analysis.sources import Source
from infogain.data.banding import quantile_cuts
from infogain.explain import performance
from infogain.information.distributions import from_counts
from tests.tables import sample_frame, study_of

RANDOM = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("name", "values", "objection"),
    [
        ("ref", [f"C{n}" for n in range(40)], "names rows"),
        ("n", range(1, 41), "numbers the rows"),
        ("CustomerID", RANDOM.permutation(9000)[:40], "identifier"),
        ("comment", [f"the customer rang about invoice {n % 30}" for n in range(40)], "free text"),
        ("country", ["DE"] * 40, "same in every row"),
        ("height", RANDOM.random(40), ""),
        ("salary", RANDOM.permutation(90_000)[:40], ""),
    ],
)
def test_what_is_set_aside(name, values, objection):
    found = profile(name, pd.Series(values)).objection
    assert objection in found if objection else not found


@pytest.mark.parametrize(
    ("frame", "target"),
    [
        (sample_frame("penguins.csv"), "species"),
        (sample_frame("german_credit.csv").iloc[:, ::-1], "class"),
        (sample_frame("play_tennis.csv").assign(note=list("abcdefghijklmn")), "PlayTennis"),
        (pd.DataFrame({"default": ["no", "yes"] * 20, "y": ["no", "yes"] * 20}), "y"),
        (pd.DataFrame({"size": RANDOM.random(40), "price": RANDOM.random(40)}), "price"),
    ],
)
def test_the_likeliest_target(frame, target):
    assert legacy_target([profile(name, frame[name]) for name in frame]) == target
    assert ig.suggest_targets(frame)[0] == target


def test_bands_keep_their_order_and_their_blanks():
    values = pd.Series([1, 2, 9, 10, 11, 100, None])
    assert quantile_cuts(values, 2) == ["9"]
    assert list(ig.bands(values, [10, 2]).cat.categories) == ["≤ 2", "> 2 and ≤ 10", "> 10"]
    assert list(ig.bands(values, [10, 2]).cat.codes) == [0, 0, 1, 1, 2, 2, -1]
    assert quantile_cuts(pd.Series([1, 2, 5, 5, 5, 5]), 2) == ["2"]


def test_a_rare_class_is_never_hidden_behind_accuracy():
    frame = pd.DataFrame({"x": RANDOM.integers(0, 3, 400), "y": ["no"] * 380 + ["yes"] * 20})
    study = study_of(Source("a.csv", frame.to_csv(index=False).encode()), "y")
    said = performance.performance("The tree", study.judging.result(study.trees.current()))
    assert said.endswith("It finds 0 of the 5 rare “yes” rows (0%).")


@pytest.mark.parametrize(
    "typed", ["1, 3", "1 3", "1,3", "[1, 3]", "1/4, 3 / 4", "25%, 75 %", "0,25; 0,75", "1;3;"]
)
def test_counts_as_people_type_them(typed):
    assert list(from_counts(typed).shares) == [0.25, 0.75]


@pytest.mark.parametrize(
    "typed", ["", "1/0, 1/2", "nan, 1", "1e400", "0,25 0,75", "1,500, 2,500", "1,500; 20", "1 " * 300]
)
def test_counts_that_cannot_be_read(typed):
    with pytest.raises(ig.InputError):
        from_counts(typed)

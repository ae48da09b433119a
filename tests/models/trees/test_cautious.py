import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.analysis.sources import Source
from infogain.explain.growth import about_rules
from infogain.models.trees.nodes import Stop
from infogain.splits import Scope, all_candidates
from tests.tables import credit, dataset, sample_frame, study_of


def noise(kind, random, rows=400):
    if kind == "many cuts":
        return random.random(rows)
    values = random.integers(0, int(kind.split()[0]), rows)
    return values.astype(str) if kind.endswith("levels") else values


@pytest.mark.parametrize(
    "kind", ["2 values", "10 values", "many cuts", "3 levels", "20 levels", "150 levels"]
)
@pytest.mark.parametrize("target", ["even", "rare", "three classes", "amount"])
@pytest.mark.slow
def test_at_most_about_one_useless_column_in_five_passes_its_allowance(kind, target):
    random = np.random.default_rng(0)
    u = random.permutation(400) / 400
    y = {"even": u < 0.5, "rare": u < 0.1, "three classes": (3 * u).astype(int), "amount": u}[target]
    frame = pd.DataFrame({f"x{n}": noise(kind, random) for n in range(150)}).assign(y=y)
    data = ig.Dataset.from_frame(frame, "y", target_type="number" if target == "amount" else "category")
    found = all_candidates(Scope(data, np.arange(400), multiway=False, min_rows=5, cautious=True))
    passing = np.mean([not candidate.barred for candidate in found])
    assert passing < 0.3
    assert passing > 0.06 or kind == "150 levels"


def test_a_table_of_noise_mostly_stays_one_leaf():
    random = np.random.default_rng(0)
    kinds = ["many cuts", "10 values", "20 levels", "3 levels"] * 5
    tables = (
        dataset(random.random(400) < 0.3, **{f"x{n}": noise(k, random) for n, k in enumerate(kinds)})
        for _ in range(30)
    )
    trees = [ig.grow_tree(data, branches="binary", max_leaves=3, cautious=True) for data in tables]
    assert sum(tree.stops.get(0) is Stop.CHANCE for tree in trees) >= 21


def test_an_identifier_and_a_many_level_noise_column_stay_out_of_the_rules():
    codes = np.random.default_rng(0).integers(0, 200, 1000).astype(str)
    frame = sample_frame("german_credit.csv").assign(postcode=codes, customer=[f"C{n}" for n in range(1000)])
    data = ig.Dataset.from_frame(frame, "class")
    assert ig.grow_tree(data, branches="binary", max_leaves=12).steps[0].attribute == "customer"
    tree = ig.grow_tree(data, branches="binary", max_leaves=12, cautious=True)
    assert (tree.steps[0].attribute, tree.n_leaves) == ("checking_status", 12)
    assert not {"postcode", "customer"} & set(tree.importance().index)


def test_estimates_are_shrunk_towards_the_parent_while_rates_stay_raw():
    tree = ig.grow_tree(dataset("a" * 30 + "b" * 70, x=[0] * 30 + [1] * 70), cautious=True)
    assert list(tree.rules(event="a")["rate"]) == [1, 0]
    expected = [(30 + 20 * 0.3) / 50, 20 * 0.3 / 90]
    assert list(tree.predict_proba(pd.DataFrame({"x": [0, 1]}))["a"]) == pytest.approx(expected)


def test_scores_are_gains_less_the_allowance_and_leaves_have_a_floor():
    tree = ig.grow_tree(credit(), branches="binary", cautious=True)
    assert min(leaf.n_rows for leaf in tree.leaves()) >= 5
    for candidate in tree.steps[1].candidates:
        real = max(1 - candidate.luck.allowed / candidate.luck.statistic, 0)
        assert candidate.score == pytest.approx(candidate.gain * real**2)
        assert candidate.allowance == pytest.approx(candidate.gain - candidate.score)


@pytest.mark.parametrize("cautious", [True, False])
def test_the_rules_say_so_when_a_small_one_is_ranked_above_a_higher_rate(cautious):
    groups = [("a", "p", 400, 280), ("a", "q", 12, 1), ("b", "p", 600, 120), ("b", "q", 600, 120)]
    rows = [(x, z, "yes" if at < hits else "no") for x, z, size, hits in groups for at in range(size)]
    study = study_of(Source("t.csv", pd.DataFrame(rows, columns=[*"xzy"]).to_csv(index=False).encode()), "y")
    tree = ig.grow_tree(study.data, cautious=cautious)
    assert ("ranked nearer to the larger group" in about_rules(tree, 1, study.words, False)) == cautious

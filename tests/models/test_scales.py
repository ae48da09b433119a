"""Neither the size of the weights nor that of an amount changes what is found."""

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.explain.rounding import column_format
from infogain.explain.working import fixed
from infogain.wording import amount_text
from tests.tables import ROOT, messy_frame, slow_after_first

PRICES = pd.read_csv(ROOT / "tests/cases/tiny_prices.csv")
FITS = [
    (ig.grow_tree, "category", {"max_leaves": 8, "min_leaf_rows": 4, "min_gain": 0.01}),
    (ig.grow_tree, "category", {"cautious": True, "balanced": True, "criterion": "gain_ratio"}),
    (ig.grow_tree, "category", {"criterion": "error", "branches": "binary"}),
    (ig.grow_tree, "number", {"cautious": True}),
    (ig.grow_tree, "number", {"min_gain": 0.05}),
    (ig.boost, "category", {"rounds": 8, "early_stopping": True}),
    (ig.boost, "category", {"rounds": 8, "balanced": True}),
    (ig.gradient_boost, "category", {"rounds": 15}),
    (ig.gradient_boost, "number", {"rounds": 15}),
]


def prices(factor=1.0):
    frame = PRICES.assign(unit_price=factor * PRICES["unit_price"])
    return ig.Dataset.from_frame(frame, "unit_price", target_type="number")


@pytest.mark.parametrize("seed", slow_after_first(range(4)))
@pytest.mark.parametrize(("fit", "target_type", "settings"), FITS)
def test_scaling_the_weights_changes_nothing(fit, target_type, settings, seed):
    random, frame = np.random.default_rng(seed), messy_frame(seed, 200, 2 + seed % 2)
    weights, target = random.integers(0, 6, 200), "y" if target_type == "category" else "smooth"

    def found(factor):
        data = ig.Dataset.from_frame(
            frame.assign(w=factor * weights), target, target_type=target_type, weight="w"
        )
        train, held = ig.hold_out(data)
        model = fit(train, **settings)
        scores = ig.evaluate(model, held)
        figures = [scores.r2, scores.mae] if scores.is_numeric else [scores.accuracy, scores.log_loss]
        return [*model.estimates(model.cells_of(frame)).flat, *model.importance(), *figures]

    plain = found(1)
    for factor in 1e-6, 10 ** random.uniform(-6, 6), 1e6:
        assert found(factor) == pytest.approx(plain, rel=1e-6, abs=1e-9)


def test_the_least_gain_is_in_the_targets_own_units():
    sizes = [ig.grow_tree(prices(f), max_depth=4, min_gain=1e-9 * f**2).n_leaves for f in (1e-6, 1, 1e9)]
    assert 1 < sizes[0] == sizes[1] == sizes[2] < ig.grow_tree(prices(), max_depth=4).n_leaves


def test_a_target_or_weights_too_small_to_square_are_refused_as_that():
    assert (
        ig.grow_tree(prices(1e-130), cautious=True).n_leaves == ig.grow_tree(prices(), cautious=True).n_leaves
    )
    with pytest.raises(ig.InputError, match=r"“unit_price” differ by less than 1e-140.*Scale it up"):
        prices(1e-297)
    with pytest.raises(ig.InputError, match=r"“w” stays under the limit.*Scale it up"):
        ig.Dataset.from_frame(PRICES.assign(w=1e-200), "flag", weight="w")


@pytest.mark.parametrize(
    ("values", "written"),
    [
        ([0.0003451, 0.0005779], ["0.000345", "0.000578"]),
        ([3.451e-9, 5.779e-9, np.nan], ["3.451e-09", "5.779e-09", "nan"]),
        ([365862.105, 1200.5], ["365862", "1200"]),
        ([1000.001, 1000.004], ["1000.00100", "1000.00400"]),
        ([0.0], ["0"]),
    ],
)
def test_a_column_keeps_its_significant_digits(values, written):
    assert [column_format(values).replace(",", "") % value for value in values] == written


def test_formulas_sentences_and_notebooks_keep_significant_digits():
    assert [fixed(0.0004625), fixed(0.00347, 2), fixed(0.02922, 3)] == ["0.000463", "0.0035", "0.029"]
    assert amount_text(5.00123e-7, 2e-10) == "5.00123e-07"
    assert f"{PRICES['unit_price'].mean():.3g}" in ig.grow_tree(prices(), max_depth=0)._repr_html_()

"""What holds for every model."""

import pickle

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from tests.tables import dataset, messy_frame, sample_frame


@pytest.mark.parametrize("fit", [ig.grow_tree, lambda data: ig.boost(data, 8, 2)])
def test_a_model_predicts_and_writes_sql_without_its_rows(fit):
    model = fit(ig.Dataset.from_frame(messy_frame(1, 200, 3), "y"))
    stored = pickle.dumps(model.without_history())
    bare, new = pickle.loads(stored), messy_frame(2, 200, levels=6)
    assert b"Dataset" not in stored
    pd.testing.assert_frame_equal(bare.predict_proba(new), model.predict_proba(new))
    pd.testing.assert_series_equal(bare.importance(), model.importance())
    assert (list(bare.predict(new)), bare.to_sql("t")) == (list(model.predict(new)), model.to_sql("t"))
    with pytest.raises(ig.InputError, match="no training rows"):
        bare.data.frame()


def test_a_stump_on_adult_is_small_and_keeps_no_label_that_it_does_not_use():
    stump = ig.grow_tree(ig.Dataset.from_frame(sample_frame("adult.csv.gz"), "income"), max_depth=1)
    stored = pickle.dumps(stump.without_history())
    assert len(stored) < 8000
    assert b"Husband" in stored
    assert b"Cambodia" not in stored


@pytest.mark.parametrize(
    "fit",
    [
        lambda data: ig.grow_tree(data, max_leaves=4, balanced=True),
        lambda data: ig.boost(data, 40, balanced=True),
    ],
)
def test_balanced_classes_find_the_rare_one_and_still_give_its_real_probability(fit):
    random = np.random.default_rng(0)
    x = random.integers(0, 4, 20_000)
    data = dataset(random.random(20_000) < 0.01 + 0.028 * x, x=x)
    model = fit(data)
    assert model.predict_proba(data.source)[True].mean() == pytest.approx(data.y.mean(), abs=0.002)
    assert model.predict(data.source).mean() > 0.2

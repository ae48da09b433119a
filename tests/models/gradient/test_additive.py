import sqlite3

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax

import infogain as ig
from infogain.models.model import Cells
from tests.tables import messy_frame

KINDS = ["two classes", "three classes", "number"]


def frame_of(kind, seed, rows=400):
    """Messy columns, and a target that also follows two of them together."""
    frame = messy_frame(seed, rows, classes=3 if kind == "three classes" else 2)
    flipped = (frame["smooth"] > 0) & frame["noise"].isin([">50K", "<b>"])
    frame["y"] = frame["y"].mask(flipped, "c0")
    return frame.assign(y=1e6 + 7 * (frame["y"] == "c1") + np.arange(rows) % 3) if kind == "number" else frame


def data_of(frame, **options):
    numeric = frame["y"].dtype.kind == "f"
    return ig.Dataset.from_frame(frame, "y", target_type="number" if numeric else "category", **options)


def new_rows(kind, seed):
    frame = frame_of(kind, seed + 100, 120)
    frame.loc[:5, "group"], frame.loc[6:11, "smooth"], frame.loc[12:17, "noise"] = "never seen", np.nan, None
    return frame


@pytest.fixture(scope="module", params=[(kind, seed) for kind in KINDS for seed in range(3)], ids=str)
def fitted(request):
    return ig.gradient_boost(data_of(frame_of(*request.param))), new_rows(*request.param)


def test_contributions_sum_to_the_score(fitted):
    model, new = fitted
    assert model.terms
    if model.schema.is_numeric:
        assert np.allclose(model.contributions(new).sum(axis=1), model.predict(new), rtol=1e-14)
        return
    sums = np.column_stack([model.contributions(new, event=c).sum(axis=1) for c in model.schema.classes])
    assert np.allclose(expit(sums) if sums.shape[1] == 2 else softmax(sums, axis=1), model.predict_proba(new))


def test_sql_equals_predict(fitted):
    model, new = fitted
    with sqlite3.connect(":memory:") as database:
        new.to_sql("t", database)
        scored = pd.read_sql(model.to_sql("t", scores=True), database)
    database.close()
    if model.schema.is_numeric:
        assert np.allclose(scored["prediction"], model.predict(new), rtol=1e-14)
    else:
        assert scored["prediction"].tolist() == model.predict(new).tolist()
        assert np.allclose(scored.filter(like="probability"), model.predict_proba(new))


def test_effects_average_zero_over_the_training_rows(fitted):
    model, _ = fitted
    for _, term in model.effects().groupby("attribute"):
        assert term["rows"].sum() == 400
        assert term["effect"] @ term["rows"] == pytest.approx(0, abs=1e-9)


def test_the_rounds_add_up_to_the_model(fitted):
    model, _ = fitted
    cells = Cells.of(model.data)
    *_, last = model.history.staged_scores(cells)
    assert np.allclose(last, model.scores(cells), rtol=1e-12)


def test_it_predicts_alike_without_its_history(fitted):
    model, new = fitted
    bare = model.without_history()
    assert bare.contributions(new).equals(model.contributions(new))
    with pytest.raises(ig.InputError, match="no training rows"):
        _ = bare.data

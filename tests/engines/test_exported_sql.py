"""A model's SQL, run on real databases, against its own predictions."""

import numpy as np
import pytest

import infogain as ig
from tests.tables import awkward_frame, messy_frame

FITS = {
    "tree": lambda data: ig.grow_tree(data, branches="binary", max_leaves=12),
    "multiway": lambda data: ig.grow_tree(data, max_depth=2),
    "adaboost": lambda data: ig.boost(data, 8, branches="binary"),
}


def scored(database, model, frame, **options):
    database.load("new rows", frame.assign(line=range(len(frame))))
    return database.query(model.to_sql("new rows", database.dialect, **options)).sort_values("line")


@pytest.mark.parametrize("fit", FITS)
def test_the_sql_gives_the_models_classes_and_probabilities(database, fit):
    frame = messy_frame(1, rows=200, classes=3, levels=6)
    model = FITS[fit](ig.Dataset.from_frame(frame[:100], "y"))
    result = scored(database, model, frame, scores=True)
    assert result["prediction"].tolist() == model.predict(frame).tolist()
    assert np.allclose(result.filter(like="probability_").astype(float), model.predict_proba(frame))


def test_the_sql_takes_odd_names_and_labels_as_text(database):
    frame = awkward_frame()
    model = FITS["tree"](ig.Dataset.from_frame(frame, frame.columns[-1]))
    assert scored(database, model, frame)["prediction"].tolist() == model.predict(frame).tolist()

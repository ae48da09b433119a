"""A model of each kind, and what it means for two models to be the same."""

import io
from functools import cache

import numpy as np
import pandas as pd

import infogain as ig
from infogain.models.saved.file import file_bytes
from tests.tables import messy_frame


def rows(seed=0, classes=2):
    frame = messy_frame(seed, 200, classes)
    random = np.random.default_rng(seed)
    frame.loc[:7, "group"] = [f"rare {number}" for number in range(8)]
    return frame.assign(
        w=random.random(200) + 0.1,
        n=random.integers(1, 4, 200),
        amount=frame.y.str[1].astype(int) + random.normal(size=200) + 1e9,
    )


def data(frame, target="y", **options):
    return ig.Dataset.from_frame(frame, target, ["smooth", "steps", "group", "noise", "when"], **options)


def steered(frame):
    tree = ig.steer(ig.grow_tree(data(frame), max_leaves=8), ig.Edit("split", (), "when", "2024-01-20"))
    return ig.steer(tree, ig.Edit("leaf", (0,))).pruned(3)


def paired(frame):
    crossed = frame.assign(amount=frame.amount + 9 * ((frame.smooth > 0) ^ frame.group.isin(["g0", "g1"])))
    model = ig.gradient_boost(data(crossed, "amount", target_type="number"))
    assert model.pairs
    return model


FITS = {
    "tree": lambda frame: ig.grow_tree(data(frame)),
    "one leaf": lambda frame: ig.grow_tree(data(frame), max_depth=0),
    "cautious": lambda frame: ig.grow_tree(data(frame, count="n"), "gini", "binary", cautious=True),
    "balanced": lambda frame: ig.grow_tree(data(frame, weight="w"), max_leaves=9, balanced=True),
    "steered": steered,
    "regression": lambda frame: ig.grow_tree(data(frame, "amount", target_type="number"), max_depth=4),
    "date parts": lambda frame: ig.grow_tree(ig.Dataset.from_frame(frame, "y", ["when"], date_parts=True)),
    "adaboost": lambda frame: ig.boost(data(frame, weight="w"), 8, 2, balanced=True),
    "gradient": lambda frame: ig.gradient_boost(data(frame, weight="w")),
    "gradient pair": paired,
    "no rounds": lambda frame: ig.boost(
        ig.Dataset.from_frame(pd.DataFrame({"steps": 1, "y": ["c0", "c1"]}), "y")
    ),
}


@cache
def fitted(kind, seed=0, classes=2):
    return FITS[kind](rows(seed, classes))


def reloaded(model):
    return ig.load(io.BytesIO(file_bytes(model)))


def assert_same(model, other, frame):
    """Bit for bit."""
    assert type(other) is type(model)
    assert repr(other) == repr(model)
    ours, theirs = model.predict(frame), other.predict(frame)
    assert (theirs.dtype, theirs.tolist()) == (ours.dtype, ours.tolist())
    cells = model.cells_of(frame)
    assert other.estimates(other.cells_of(frame)).tobytes() == model.estimates(cells).tobytes()
    assert other.reasons(cells, 0).tolist() == model.reasons(cells, 0).tolist()
    assert other.importance().equals(model.importance())
    assert other.without_history().notations == model.without_history().notations
    for dialect in ("duckdb", "postgres"):
        assert other.to_sql("t", dialect, scores=True) == model.to_sql("t", dialect, scores=True)
    if hasattr(model, "rules"):
        assert other.rules(unseen=True).equals(model.rules(unseen=True))
        assert other.stops == model.stops
        assert other.pruned(2).rules().equals(model.pruned(2).rules())
    if hasattr(model, "effects"):
        assert other.effects().equals(model.effects())
        assert other.contributions(frame).equals(model.contributions(frame))

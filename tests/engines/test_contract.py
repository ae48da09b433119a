"""What every engine must do: give the answer that the same rows give in memory."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import infogain as ig
from infogain.data.filters import Filter
from infogain.data.folds import folds
from infogain.evaluation.segments import segments
from infogain.evaluation.stages import staged_accuracy, staged_skill
from tests.engines.agreement import (
    ODD_NAME,
    assert_close,
    assert_same_data,
    assert_same_ranking,
    assert_same_scores,
    assert_same_tree,
    both,
    connected,
    table_of,
)


@pytest.fixture(scope="session")
def loaded():
    return {}


@pytest.fixture
def usual(server, loaded):
    """The same table for most tests, since Spark takes a second over each query."""
    if server.dialect not in loaded:
        frame = table_of(0, classes=3)
        loaded[server.dialect] = connected(server, frame, "usual rows"), frame
    return loaded[server.dialect]


@pytest.mark.parametrize(
    ("options", "settings"),
    [
        ({"date_parts": True}, {"branches": "binary", "max_leaves": 5, "cautious": True}),
        ({"weight": "w"}, {"max_depth": 2, "max_leaves": 14, "balanced": True}),
        ({"target": "amount", "count": "n"}, {"branches": "binary", "max_leaves": 4}),
    ],
    ids=["classes", "weights", "amounts"],
)
def test_ranking_trees_and_scores_equal_those_in_memory(usual, options, settings):
    there, here = both(*usual, **options)
    assert_same_data(there, here)
    assert_same_ranking(there, here)
    tree = ig.grow_tree(there, **settings)
    assert_same_tree(tree, ig.grow_tree(here, **settings))
    assert_same_scores(ig.evaluate(tree, there), ig.evaluate(tree, here))


def test_segments_steering_and_stages_equal_those_in_memory(usual):
    labels = "Yes", "yes", "", "${x}", "back\\slash", "(missing)"
    filters, (there, here) = (Filter(ODD_NAME, labels), Filter("calls", high="4")), both(*usual)
    conditions = tuple(f.condition(here.schema.fields[here.index_of(f.attribute)]) for f in filters)
    there, here = there.segment(conditions), here.segment(conditions)
    assert_same_ranking(there, here, "threshold")
    edit = ig.Edit("split", (), "when", "2024-01-20")
    tree, twin = (ig.steer(ig.grow_tree(d, branches="binary", max_leaves=3), edit) for d in (there, here))
    assert_same_tree(tree, twin)
    assert_close(staged_accuracy(tree, there, True), staged_accuracy(twin, here, True))
    assert_close(staged_skill(tree, there, np.arange(3)), staged_skill(twin, here, np.arange(3)))
    assert_close(segments(tree, there, 1).held.table, segments(twin, here, 1).held.table)


@pytest.mark.parametrize("by", [{"latest": "when"}, {"group": "calls"}], ids=["latest", "group"])
def test_the_latest_rows_and_whole_groups_are_those_held_out_in_memory(usual, by):
    table, frame = usual
    there, here = ig.Dataset.from_table(table, "y", []), ig.Dataset.from_frame(frame, "y", [])
    for ours, theirs in zip(ig.hold_out(there, **by), ig.hold_out(here, **by), strict=True):
        assert ours.counts.tolist() == theirs.counts.tolist()
        assert ours.fold_by == theirs.fold_by


def test_boosting_is_judged_in_the_engine_as_in_memory(usual):
    there, here = both(*usual)
    model = ig.gradient_boost(there, rounds=4)
    assert_same_data(model.data, here)
    assert_same_scores(ig.evaluate(model, there, event="c1"), ig.evaluate(model, here, event="c1"))
    # With more classes, AdaBoost's equal probabilities differ in their last digit, which then orders them.
    there, here = both(*usual, target="select")
    model = ig.boost(there, 3, branches="binary")
    assert_same_scores(ig.evaluate(model, there), ig.evaluate(model, here))


def test_a_random_hold_out_parts_even_rows_that_are_alike(server):
    frame = pd.DataFrame({"x": ["a", "b", None, "b"] * 500, "y": [0, 1, 1, 1] * 500})
    data = ig.Dataset.from_table(connected(server, frame), "y")
    train, test = ig.hold_out(data)
    assert (train.counts + test.counts).tolist() == [500, 1500]
    assert test.counts / data.counts == pytest.approx([0.25, 0.25], abs=0.06)
    _, inner = next(folds(train))
    assert inner.n_rows / train.n_rows == pytest.approx(0.2, abs=0.04)
    assert ig.evaluate(ig.grow_tree(train), test).accuracy == 1


def test_each_type_is_read_as_pandas_would(server):
    rows, random = 60, np.random.default_rng(0)
    some = random.integers(0, 6, (8, rows))
    moments = pd.Timestamp("2024-03-09 20:00") + pd.to_timedelta(some[0] * 5 + some[1] * 24 * 7, unit="h")
    columns = {
        "nan": pa.array(np.array([np.nan, np.inf, -np.inf, -0.0, 0.0, 0.1])[some[2]]),
        "single": pa.array((some[3] / 10).astype(np.float32)),
        "decimal": pa.array([Decimal(int(k)) / 100 for k in some[4]], pa.decimal128(9, 2)),
        "long": pa.array(2**62 + some[5]),
        "zoned": pa.array(moments.tz_localize("UTC").tz_convert("Asia/Tokyo")).cast(
            pa.timestamp("us", "UTC")
        ),
        "day": pa.array([datetime.date(1969, 12, 26 + int(k)) for k in some[6]]),
        "flag": pa.array([[True, False, None][k % 3] for k in some[7]]),
        "empty": pa.nulls(rows, pa.float64()),
        "y": pa.array(some[2] + some[5] + some[0] > 7),
    }
    if server.dialect != "spark":  # It reads neither from Parquet.
        columns["time"] = pa.array([datetime.time(int(k), 30) for k in some[0]])
        columns["span"] = pa.array([datetime.timedelta(hours=int(k) * 9) for k in some[2]])
    table, frame = connected(server, pa.table(columns)), pa.table(columns).to_pandas()
    there, here = both(table, frame, date_parts=["zoned"])
    assert_same_data(there, here)
    assert_same_ranking(there, here)
    tree = ig.grow_tree(there, max_depth=2)
    assert_same_tree(tree, ig.grow_tree(here, max_depth=2))


def test_many_values_are_binned_or_pooled_and_still_counted_exactly(server):
    rows, random = 4000, np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "id": [f"u{k}" for k in range(rows)],
            "x": np.where(random.random(rows) < 0.1, np.nan, random.lognormal(size=rows).round(4)),
            "shop": [f"s{k}" for k in np.where(random.random(rows) < 0.5, 0, random.integers(1, 9999, rows))],
        }
    )
    frame["y"] = (frame["x"] > 1.5) & (frame["shop"] != "s0")
    there, _ = both(connected(server, frame), frame)
    ranking = ig.rank(there).set_index("attribute")
    assert (ranking.loc["id", "groups"], ranking.loc["id", "warnings"]) == (1, ("identifier",))
    tree = ig.grow_tree(there.keep(["x"]), branches="binary", max_leaves=2)
    assert tree.steps[0].split.threshold == 1.5
    tree = ig.grow_tree(there, branches="binary", max_leaves=3)
    reached = np.bincount(tree.apply(tree.cells_of(frame)))
    assert [reached[leaf.id] for leaf in tree.leaves()] == [leaf.n_rows for leaf in tree.leaves()]
    assert_same_scores(ig.evaluate(tree, there), ig.evaluate(tree, frame))
    scored = server.query(tree.to_sql("rows", server.dialect)).set_index("id").loc[frame["id"]]
    assert scored["prediction"].tolist() == tree.predict(frame).tolist()


def test_a_query_can_be_the_source(server, usual):
    name = server.syntax.table("usual rows")
    table = ig.connect(server.source, query=f"SELECT calls, y FROM {name} WHERE calls > 1; -- the busy ones")
    assert table.n_rows == (usual[1]["calls"] > 1).sum()


def test_what_cannot_be_read_gets_a_sentence(server, usual):
    name, nested = server.syntax.table("usual rows"), "ARRAY(1)" if server.dialect == "spark" else "ARRAY[1]"
    with pytest.raises(ig.InputError, match=r"could not read the table: .*nowhere"):
        ig.connect(server.source, table="nowhere")
    with pytest.raises(ig.InputError, match="has no rows"):
        ig.connect(server.source, query=f"SELECT y FROM {name} WHERE calls < 0")
    table = ig.connect(server.source, query=f"SELECT y, {nested} AS tags FROM {name}")
    assert "“tags” is left out" in table.notes[0]
    with pytest.raises(ig.InputError, match="“tags” is left out, since values of the type"):
        ig.Dataset.from_table(table, "y", ["tags"])

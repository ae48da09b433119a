"""polars and Arrow frames give what pandas frames give."""

import datetime
from decimal import Decimal

import polars as pl
import pyarrow as pa
import pytest

import infogain as ig
from tests.tables import messy_frame

FRAME = messy_frame(3, 200)
OTHERS = {
    "polars": pl.from_pandas(FRAME),
    "table": pa.Table.from_pandas(FRAME).replace_schema_metadata(),
    "batch": pa.RecordBatch.from_pandas(FRAME),
}


@pytest.mark.parametrize("name", OTHERS)
def test_the_whole_path_agrees_with_pandas(name):
    other = OTHERS[name]
    ours, theirs = (ig.Dataset.from_frame(frame, "y") for frame in (FRAME, other))
    assert ig.rank(theirs).equals(ig.rank(ours))
    assert ig.hold_out(theirs)[1].positions.tolist() == ig.hold_out(ours)[1].positions.tolist()
    tree, twin = (ig.grow_tree(data, max_leaves=12) for data in (ours, theirs))
    assert twin.to_sql("t") == tree.to_sql("t")
    assert tree.predict(other).tolist() == tree.predict(FRAME).tolist()
    assert tree.predict_proba(other).equals(tree.predict_proba(FRAME))
    model = ig.gradient_boost(theirs, pairs=0)
    assert model.contributions(other).equals(model.contributions(FRAME))
    assert ig.evaluate(tree, other).auc == ig.evaluate(tree, FRAME).auc
    assert ig.bands(other["smooth"], [0]).tolist() == ig.bands(FRAME["smooth"], [0]).tolist()


@pytest.mark.parametrize(
    ("column", "kind"),
    [
        (pl.Series([2**62, 2**62 + 1, None]), "number"),
        (pl.Series([Decimal("1.1"), Decimal("1.2"), None]), "number"),
        (pl.Series([True, False, None]), "category"),
        (pl.Series(["a", "b", None], dtype=pl.Categorical), "category"),
        (pl.Series(["low", "high", None], dtype=pl.Enum(["low", "high"])), "category"),
        (pl.Series([datetime.date(1, 1, 1), datetime.date(9999, 12, 31), None]), "date"),
        (pl.Series([datetime.time(1), datetime.time(2), None]), "time"),
        (pl.Series([datetime.timedelta(1), datetime.timedelta(2), None]), "duration"),
    ],
    ids=lambda value: str(getattr(value, "dtype", "")),
)
def test_each_type_keeps_its_kind_and_its_values_apart(column, kind):
    frame = pl.DataFrame({"x": column, "y": list("abc")})
    data = ig.Dataset.from_frame(frame, "y")
    assert data.columns[0].kind == kind
    assert ig.grow_tree(data).predict(frame).tolist() == list("abc")


def test_counts_may_be_a_series_or_a_frame():
    assert ig.entropy(pl.Series([1, 1])) == ig.entropy(pa.array([1, 1])) == 1
    assert ig.information_gain(pl.DataFrame({"a": [2, 0], "b": [0, 2]})) == 1


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        (OTHERS["polars"].lazy(), "Collect them"),
        (OTHERS["polars"]["y"], "not a Series"),
        (pa.table([[1], [2]], ["y", "y"]), "both named “y”"),
        (pl.DataFrame({"x": [[1], [2]], "y": [1, 2]}), "nested"),
    ],
    ids=range(4),
)
def test_what_is_no_table_is_refused(frame, words):
    with pytest.raises(ig.InputError, match=words):
        ig.Dataset.from_frame(frame, "y")


def test_integers_of_128_bits():
    small, large = (
        pl.Series(values, dtype=pl.Int128) for values in ([1, 2, None], [2**100, 2**100 + 1, None])
    )
    frame = pl.DataFrame({"small": small, "large": large, "y": list("abc")})
    for name in "small", "large":
        assert ig.grow_tree(ig.Dataset.from_frame(frame, "y", [name])).predict(frame).tolist() == list("abc")

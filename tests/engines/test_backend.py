"""The Backend protocol: the same tests for memory and for each engine, against plain pandas."""

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.data.backend import Backend
from infogain.data.conditions import Condition
from infogain.data.sampling import FoldBy
from infogain.evaluation.outputs import Output
from tests.engines.agreement import assert_close, connected
from tests.engines.conftest import each

WAYS = {
    "classes": {},
    "weights": {"weight": "w"},
    "counted amounts": {"target": "amount", "target_type": "number", "count": "n"},
}
ATTRIBUTES = ["colour", "size", "shop"]
# Bickel, Hammel and O'Connell (1975). By department: men admitted and rejected, then women.
BERKELEY = {
    "A": (512, 313, 89, 19),
    "B": (353, 207, 17, 8),
    "C": (120, 205, 202, 391),
    "D": (138, 279, 131, 244),
    "E": (53, 138, 94, 299),
    "F": (22, 351, 24, 317),
}


def _frame(rows=300):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "line": range(rows),
            "colour": pd.Series(random.choice(["red", "Red", "it's", None], rows), dtype="str"),
            "size": random.choice([1.5, 2, 4, 8, np.nan], rows),
            "shop": random.integers(0, 12, rows),
            "w": random.gamma(2, size=rows) * (random.random(rows) > 0.05),
            "n": random.integers(0, 4, rows),
        }
    )
    frame["amount"] = 100 + frame["size"].fillna(3) + random.integers(0, 5, rows)
    frame["y"] = np.where(frame["amount"] + 3 * (frame["colour"] == "red") > 106, "yes", "no")
    frame.loc[::20, ["y", "amount"]] = None
    return frame


FRAME = _frame()


@pytest.fixture(scope="module", params=["memory", *each("duck", "postgres", "spark")])
def table_of(request):
    """Puts a frame where the backend keeps its rows."""
    if request.param == "memory":
        return lambda frame, name: ig.reading.Table(frame)
    return lambda frame, name: connected(request.getfixturevalue(request.param), frame, name)


@pytest.fixture(scope="module")
def table(table_of):
    return table_of(FRAME, "contract")


@pytest.fixture(scope="module", params=WAYS)
def data(request, table):
    return ig.Dataset.from_table(table, **{"target": "y", "features": ATTRIBUTES} | WAYS[request.param])


@pytest.fixture(scope="module")
def plain(table):
    return ig.Dataset.from_table(table, "y", ATTRIBUTES)


def rows_of(data):
    """The frame's rows that the Dataset should hold."""
    return FRAME[FRAME[data.target].notna() & (FRAME[data.weighted_by] > 0 if data.weighted_by else True)]


def vector(data, rows, weighted=True):
    column = data.weighted_by if weighted else data.schema.count
    weights = rows[column] if column else pd.Series(1, rows.index)
    if data.schema.is_numeric:
        return [(weights * (rows["amount"] - data.schema.centre) ** power).sum() for power in range(3)]
    return [weights[rows["y"] == label].sum() for label in data.classes]


def assert_grouped(data, sums, keys):
    groups = list(rows_of(data).groupby(keys, dropna=False))
    np.testing.assert_array_equal(sums.cells, [key for key, _ in groups])
    assert_close(sums.totals, [vector(data, rows) for _, rows in groups])
    assert_close(sums.counts, [vector(data, rows, weighted=False) for _, rows in groups])


def test_every_member_of_the_protocol_is_there(plain):
    members = [name for name in vars(Backend) if not name.startswith("_")]
    assert "sums_by" in members
    assert [name for name in members if not hasattr(plain.backend, name)] == []
    assert isinstance(plain, ig.Dataset)


def test_the_summary_is_that_of_the_rows_with_a_target_and_a_weight(data):
    backend, rows = data.backend, rows_of(data)
    assert_close(backend.totals, vector(data, rows))
    assert_close(backend.counts, vector(data, rows, weighted=False))
    assert backend.rows_left_out == (15, 285 - len(rows))
    kish = rows["w"].sum() ** 2 / (rows["w"] ** 2).sum()
    assert_close(backend.effective_rows(), {None: 285, "w": kish, "n": rows["n"].sum()}[data.weighted_by])
    assert (backend.varies(), backend.coarse) == (True, ())


def test_sums_by_a_label_and_a_number_within_ranges(data):
    shop = data.schema.fields[2]
    ranges = Condition(shop, high=3), Condition(shop, low=3, high=9)
    colours = FRAME["colour"].map({"Red": 0, "it's": 1, "red": 2}).fillna(3)
    places = pd.cut(FRAME["shop"], [-1, 3, 9], labels=False).fillna(-1)
    assert_grouped(data, data.backend.sums_by([ranges, "colour", "size"]), [places, colours, "size"])


def test_sums_by_one_attributes_values(data):
    found, groups = data.backend.sums_by_value(1), rows_of(data).groupby("size", dropna=False)
    assert (found.values.tolist(), found.has_blanks) == ([1.5, 2, 4, 8], True)
    assert_close(found.by_value().table, [vector(data, rows) for _, rows in groups])


def test_berkeleys_gap_reverses_within_departments(table_of):
    kinds = [(gender, admit) for gender in ("Male", "Female") for admit in ("Admitted", "Rejected")]
    lines = [(dept, *kind, n) for dept, ns in BERKELEY.items() for kind, n in zip(kinds, ns, strict=True)]
    table = table_of(pd.DataFrame(lines, columns=["Dept", "Gender", "Admit", "Freq"]), "berkeley")
    data = ig.Dataset.from_table(table, "Admit", count="Freq")
    gender, dept, both = (
        data.backend.sums_by(keys).totals for keys in (["Gender"], ["Dept"], ["Dept", "Gender"])
    )
    entropy = data.objective.impurity(data.totals)
    left = [entropy - data.objective.gain(sums) for sums in (gender, dept, both)]
    assert [entropy, *left] == pytest.approx([0.96334, 0.94844, 0.82702, 0.82355], abs=1e-5)
    assert gender[:, 0] / gender.sum(axis=1) == pytest.approx([0.304, 0.445], abs=5e-4)
    rates = (both[:, 0] / both.sum(axis=1)).reshape(6, 2)
    assert dept.sum(axis=1) @ rates / 4526 == pytest.approx([0.430, 0.387], abs=5e-4)


def test_keeping_attributes_and_rows(plain):
    backend, rows = plain.backend, rows_of(plain)
    assert backend.keep(["shop"]).schema.attributes == ("shop",)
    assert (
        backend.keep(["shop"]).fingerprint()
        != backend.fingerprint()
        == backend.keep(ATTRIBUTES).fingerprint()
    )
    with pytest.raises(ig.InputError, match="“size” is not one of the attributes"):
        backend.keep(["shop"]).sums_by(["size"])
    (line,) = backend.unused_columns(["line"], [], {})
    conditions = Condition(plain.schema.fields[1], blank=True, low=2), Condition(line.field, high=99)
    met = rows[~(rows["size"] <= 2) & (rows["line"] <= 99)]
    assert backend.where(conditions, [line]).counts.tolist() == vector(plain, met)
    assert backend.where([Condition(line.field, low=999)], [line]) is None
    assert plain.where("colour", "red").n_rows == (rows["colour"] == "red").sum()
    assert plain.where("line", 10, 49).n_rows == rows["line"].between(10, 49).sum()


def test_a_small_table_is_its_own_sample(data):
    sample = data.backend.sample()
    assert sorted(sample.source["line"].take(sample.positions)) == rows_of(data)["line"].tolist()
    assert (sample.engine, sample.drawn_from) == ("", 0)
    assert_close(sample.totals, data.totals)


def shops(backend):
    return set(backend.sums_by(["shop"]).cells[:, 0])


def test_a_random_hold_out_is_seeded_and_loses_no_row(data):
    train, test = data.backend.hold_out(0.25, 0, None)
    assert_close(train.totals + test.totals, data.totals)
    assert test.n_rows / data.n_rows == pytest.approx(0.25, abs=0.08)
    assert_close(data.backend.hold_out(0.25, 0, None)[1].totals, test.totals)


def test_hold_outs_and_folds_keep_to_time_and_to_groups(plain):
    _, latest = plain.backend.hold_out(0.25, 0, FoldBy("latest", "shop"))
    assert shops(latest) == {9, 10, 11}
    parts = list(plain.backend.folds(2, FoldBy("group", "shop"), 0))
    assert sum(test.counts for _, test in parts).tolist() == plain.counts.tolist()
    assert shops(parts[0][0]) == shops(parts[1][1]) == set(range(12)) - shops(parts[0][1])


def test_a_models_outputs_group_count_and_order_the_rows(data):
    tree, backend = ig.grow_tree(data.to_memory(), branches="binary", max_leaves=3), data.backend
    cells, score, node = tree.cells_of(FRAME), Output(tree, 0), Output(tree)
    scored = FRAME.assign(score=tree.estimates(cells)[:, 0], node=tree.apply(cells))
    assert_grouped(data, backend.sums_by([node, "size"]), [scored["node"], "size"])

    scored["rows"] = scored["n"] if data.schema.count else 1
    scores, rows = backend.table_rows_by(score)
    assert_close(
        pd.Series(rows).groupby(scores).sum().reset_index(),
        scored.groupby("score")["rows"].sum().reset_index(),
    )

    scored, cutoff = scored[scored["rows"] > 0], np.unique(scored["score"])[:2].mean()
    top, listed = backend.top_rows(score, cutoff, None, None), scored[scored["score"] >= cutoff]
    assert sorted(top.frame["line"]) == listed["line"].tolist()
    assert_close(top.scores, listed["score"].sort_values(ascending=False))
    leaf = tree.leaves()[1].id
    some = backend.top_rows(score, -np.inf, (node, leaf), 5)
    assert some.frame["line"].map(scored["node"]).tolist() == [leaf] * 5

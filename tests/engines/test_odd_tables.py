"""Tables at the edges: they give the answer, or the refusal, that they give in memory."""

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from tests.engines.agreement import (
    assert_same_data,
    assert_same_ranking,
    assert_same_scores,
    assert_same_tree,
    connected,
)
from tests.sweeps import sweep

on_duck = pytest.mark.xdist_group("duck")
_RANDOM = np.random.default_rng(0)
_X = np.arange(200) % 20
NUMBER = {"target_type": "number"}
TABLES = {
    "one row": ({"x": [1], "y": ["a"]}, {}),
    "one class": ({"x": [1, 2], "y": ["a", "a"]}, {}),
    "one amount": ({"x": _X, "y": 0.1}, NUMBER),
    "level leaves": ({"x": _X, "y": (_X // 5) * 0.1 + 1e6}, NUMBER),
    "an outlier": ({"x": _X, "y": np.where(_X == 19, 1e9, _X + _RANDOM.normal(size=200))}, NUMBER),
    "no attribute": ({"y": [0, 1, 1]}, {}),
    "dates as classes": ({"x": _X, "y": pd.to_datetime(_X // 7, unit="D")}, {}),
    "uneven weights": (
        {"x": _X, "w": 10.0 ** (_X % 9 - 4), "y": _RANDOM.random(200) < _X / 20},
        {"weight": "w"},
    ),
    "more columns than a pass takes": (
        {f"x{k}": _RANDOM.integers(0, 3, 200) for k in range(33)} | {"y": _X % 2},
        {},
    ),
    "more branches than a pass takes": (
        {"x": [f"s{k % 70}" for k in range(700)], "z": range(700), "y": _RANDOM.integers(0, 2, 700)},
        {},
    ),
}


@on_duck
@pytest.mark.parametrize("name", sweep(TABLES, 8))
def test_an_odd_table_gives_the_answers_of_memory(duck, name):
    frame, options = pd.DataFrame(TABLES[name][0]), TABLES[name][1]
    there = ig.Dataset.from_table(connected(duck, frame), "y", **options)
    here = ig.Dataset.from_frame(frame, "y", **options)
    assert_same_data(there, here)
    assert there.varies == here.varies
    assert_same_ranking(there, here)
    tree = ig.grow_tree(there, max_depth=2)
    assert_same_tree(tree, ig.grow_tree(here, max_depth=2))
    if here.varies:
        assert_same_scores(ig.evaluate(tree, there), ig.evaluate(tree, here))


@on_duck
@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"target": "nothing"}, "No row has a value for the target"),
        ({"target": "absent"}, "no column named “absent”"),
        ({"target": "row"}, "more different values than the limit of 100"),
        ({"target": "y", **NUMBER}, "must be a number"),
        ({"target": "y", "weight": "row"}, "cannot be negative"),
        ({"target": "y", "count": "half"}, "is not whole"),
        ({"target": "y", "weight": "nothing"}, "zero or blank in every row"),
    ],
)
def test_a_bad_role_gets_a_sentence(duck, options, said):
    frame = pd.DataFrame({"row": range(-1, 199), "half": 0.5, "nothing": np.nan, "y": [*"ab"] * 100})
    with pytest.raises(ig.InputError, match=said):
        ig.Dataset.from_table(connected(duck, frame), **options)


@pytest.mark.slow
@pytest.mark.xdist_group("postgres")
def test_postgres_own_types_in_a_view(postgres):
    postgres.run("CREATE TYPE mood AS ENUM ('sad', 'glad'); CREATE DOMAIN age AS INTEGER")
    postgres.run("CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false)")
    columns = "m mood, a age, n NUMERIC, c CHAR(4), t TEXT COLLATE loose, d DATE, j JSON, y BOOLEAN"
    postgres.run(f"CREATE TABLE odd ({columns}); CREATE VIEW seen AS SELECT * FROM odd")
    postgres.run("INSERT INTO odd VALUES ('sad', 3, 'NaN', 'ab', 'Yes', 'infinity', '{}', TRUE)")
    postgres.run("INSERT INTO odd VALUES ('glad', NULL, 1.5, 'ab', 'yes', '2024-02-29', '[]', FALSE)")
    table = ig.connect(postgres.source, table="seen")
    rows = table.sample.sort_values("y").astype(object)
    assert rows.where(rows.notna(), None).to_numpy().tolist() == [
        ["glad", None, 1.5, "ab", "yes", pd.Timestamp("2024-02-29"), False],
        ["sad", 3, None, "ab", "Yes", None, True],
    ]
    assert ig.rank(ig.Dataset.from_table(table, "y")).set_index("attribute").loc["t", "gain"] == 1


@pytest.mark.slow
@pytest.mark.xdist_group("spark")
def test_sparks_own_types(spark):
    rows = "VALUES ('Yes', INTERVAL '1 02:00:00.5' DAY TO SECOND), ('yes', INTERVAL '-3' HOUR) AS t(a, b)"
    table = ig.connect(spark.source, query=f"SELECT COLLATE(a, 'UTF8_LCASE') AS y, b FROM {rows}")
    assert ig.Dataset.from_table(table, "y", []).classes == ("Yes", "yes")
    assert sorted(table.sample["b"]) == [pd.Timedelta(hours=-3), pd.Timedelta(hours=26, seconds=0.5)]

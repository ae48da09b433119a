"""Scales, ticks, words and joined classes: in a model's SQL, and in an engine."""

import sqlite3
from contextlib import closing
from functools import cache

import numpy as np
import pandas as pd
import pytest
import sqlglot

import infogain as ig
from infogain.models.sql.dialects import DIALECTS
from tests.engines.servers import Server
from tests.surveys import BILLING, COMMENTS, LOWEST, OVERALL, SURVEY, survey, survey_table, table_of

ANSWERS = ["100% (a*b?)", "[x] Größe_1", "it's C:\\d $1", "Жук", "a", "a b"]
TEXTS = [
    "REFUND",
    "a refund.",
    "refunds",
    "non-refund",
    "refund_x",
    "refundé",
    "CAFÉ au",
    "cafe\u0301!",
    "cafe",
]
TEXTS += ["x\nRefund\ny", "ЖУК", "жуки", "1refund", None]


@cache
def hard():
    """Awkward texts, and a model with an effect for each of their ticks and words."""
    random = np.random.default_rng(0)
    ticked = random.random((300, len(ANSWERS))) < 0.4
    cases = [str, str.lower, lambda text: f" {text} "]
    lists = [";".join(random.choice(cases)(a) for a in np.array(ANSWERS)[own]) or None for own in ticked]
    places = random.integers(len(TEXTS), size=300)
    y = (
        ticked @ np.arange(1, 7)
        + 40 * np.isin(places, [0, 1, 3, 4, 9])
        - 50 * np.isin(places, [6, 7])
        + 70 * (places == 10)
    )
    frame = pd.DataFrame({"id": range(300), "t": lists, "w": np.array(TEXTS)[places], "y": y})
    table = table_of(frame, types={"t": "ticks", "w": "words"})
    data = ig.Dataset.from_table(table, "y", ["t", "w"], target_type="number")
    assert sorted(column.codes.sum() for column in data.columns[:6]) == sorted(ticked.sum(axis=0))
    model = ig.gradient_boost(data, rounds=150)
    assert {"refund", "café", "жук"} <= {model.schema.fields[index].derived.text for index in model.used}
    return frame, model


def assert_same(server, raw):
    frame, model = hard()
    found = server.query(model.to_sql("answers", server.dialect, raw=raw)).sort_values("id")
    assert found["prediction"].astype(float).tolist() == pytest.approx(model.predict(frame).tolist())


@pytest.mark.parametrize("raw", [False, True])
def test_sql_finds_the_same_ticks_and_words(database, raw):
    database.load("answers", hard()[0])
    assert_same(database, raw)


@pytest.mark.parametrize("raw", [False, True])
def test_so_does_sqlite(raw):
    with closing(sqlite3.connect(":memory:")) as connection:
        hard()[0].to_sql("answers", connection, index=False)
        assert_same(Server("sqlite", connection), raw)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_dialect_writes_them(dialect):
    sql = ig.grow_tree(survey(), branches="binary", max_leaves=4).to_sql("t", dialect, scores=True)
    assert "[Rr][Ee][Ff][Uu][Nn][Dd]" in sql
    assert sqlglot.parse_one(sql, dialect)


def test_an_engine_counts_scales_ticks_and_joined_classes_as_memory_does(server):
    frame = survey_table().frame
    server.load("survey", frame)
    table, names = ig.connect(server.source, table="survey"), frame.columns[2:-1]
    theirs, ours = (
        ig.Dataset.from_table(own, OVERALL, names, outcome=LOWEST) for own in (table, ig.read_table(SURVEY))
    )
    assert BILLING in theirs.attributes
    assert f"“{COMMENTS}”: free text, whose words are not" in table.notes[-1]
    pd.testing.assert_frame_equal(ig.rank(theirs), ig.rank(ours))
    first, second = (
        ig.grow_tree(data, branches="binary", max_leaves=6, cautious=True) for data in (theirs, ours)
    )
    pd.testing.assert_frame_equal(first.rules(), second.rules())
    with_words = ig.grow_tree(survey(), branches="binary", max_leaves=4)
    assert ig.evaluate(with_words, table).auc == pytest.approx(ig.evaluate(with_words, survey()).auc)


def test_an_engine_refuses_words_by_name():
    with pytest.raises(ig.InputError, match=r"words of “Any other comments\?” cannot be searched in DuckDB"):
        ig.Dataset.from_table(ig.connect(SURVEY, types={COMMENTS: "words"}), OVERALL)

import pytest

import infogain as ig
from infogain.export.predictions import texts_by_name
from infogain.export.sql_check import check_sql, run_query
from tests.reading.files import read
from tests.sweeps import sweep
from tests.tables import dataset, messy_frame
from tests.written import written_table


@pytest.mark.parametrize("dialect", sweep(["sqlite", "postgres"], quick=["postgres"]))
def test_the_raw_form_mends_what_a_plain_import_gets_wrong(dialect):
    table = read(written_table(1).file(columns=[0, 1, 2, 3, 4, 7, 8, 9]), keep_original=True)
    tree, texts = ig.grow_tree(ig.Dataset.from_table(table, "y")), texts_by_name(table)
    assert (
        run_query(tree.to_sql("loaded"), texts, "sqlite")["prediction"] != tree.predict(table.frame)
    ).any()
    typed, raw = (check_sql(tree, table.frame, dialect, given, scores=True) for given in (None, texts))
    assert typed.sentence.endswith(
        "as read here, the query gives the model’s prediction and probabilities on 160 of 160 rows."
    )
    assert (raw.agreeing, "own text" in raw.sentence, "Raw text" in typed.caveat(dialect)) == (
        160,
        True,
        True,
    )
    assert ("no PostgreSQL here" in raw.caveat(dialect)) == (dialect == "postgres")


def test_the_check_counts_the_rows_that_differ():
    table = read("x,y\n1,a\n2,a\n3,b\n4,b\n", keep_original=True)
    tree = ig.grow_tree(ig.Dataset.from_table(table, "y"))
    assert check_sql(tree, table.frame, "sqlite", texts_by_name(table).replace("4", "1")).agreeing == 3


@pytest.mark.parametrize("dialect", ["sqlite", "duckdb"])
@pytest.mark.parametrize("y", [[True, False], [1, 2], ["TRUE", "FALSE"], [0.5, 1.5], ["a", "a"]])
def test_classes_of_any_type_agree_beside_a_column_called_prediction(dialect, y):
    model = ig.boost(dataset(y, prediction=[1, 2]), 3)
    assert check_sql(model, model.data.source, dialect, scores=True, cutoff=0.5).agreeing == 2


def test_amounts_are_checked_too():
    frame = messy_frame(0).dropna(subset="smooth")
    model = ig.gradient_boost(ig.Dataset.from_frame(frame, "smooth", target_type="number"), rounds=5)
    assert check_sql(model, frame, "sqlite", scores=True, cutoff=0.0).agreeing == len(frame)

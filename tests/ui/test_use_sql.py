"""The page's query, run on what its user really has: the uploaded file, imported."""

import numpy as np
import pandas as pd
import pytest

from infogain.ui.panels import use_sql
from tests.test_routes import imported
from tests.ui.visitor import Visitor

_TENURE = np.arange(300) % 30
CHURN = pd.DataFrame(
    {
        "tenure ": np.where(_TENURE == 29, " ", _TENURE.astype(str)),
        "churn": np.where((_TENURE < 9) | (_TENURE == 29), "Yes", "No"),
    }
)


def in_a_database(content, **link):
    return Visitor().upload(content).go("decide", decide_tab="use", use_on="sql", **link)


def test_the_default_query_is_right_for_the_untouched_file():
    visitor = in_a_database(content := CHURN.to_csv(index=False))
    assert "imported as the file’s own text" in visitor.text
    assert "on 300 of 300 rows" in visitor.text
    with imported(content) as database:
        found = pd.read_sql(visitor.download("Download SQL"), database)
    assert found["prediction"].tolist() == CHURN["churn"].tolist()
    assert "Do not run it on a plain import" in visitor.set("sql_stored", "Typed columns").text


@pytest.mark.slow
def test_lines_above_the_header_are_warned_of():
    assert "rows begin on line 4" in in_a_database(f"Churn in May\n\n{CHURN.to_csv(index=False)}").text


@pytest.mark.slow
def test_a_query_is_shown_whole_or_not_at_all(monkeypatch):
    monkeypatch.setattr(use_sql, "_MAX_COLOURED_SQL", 100)
    visitor = in_a_database(CHURN.to_csv(index=False))
    assert visitor.app.code[0].value == visitor.download("Download SQL")
    monkeypatch.setattr(use_sql, "_MAX_SHOWN_SQL", 100)
    assert not visitor.run().app.code
    assert "too long to show" in visitor.text

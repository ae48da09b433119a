"""A budget of rows is filled exactly, with the same rows by every route."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.analysis.cache import Cache
from infogain.analysis.connected import Connected
from infogain.analysis.record import FOR_UPLOADS
from infogain.analysis.saved.file import open_saved, saved_bytes
from infogain.analysis.study import Study
from infogain.cli import main, score
from infogain.explain import decision
from infogain.export import lists, snippets
from infogain.export.scoring import score_whole
from tests.analysis.saved.months import as_file, customers, study_on

BUDGET = {"decision__by": "rows", "decision__rows": 50, "tree__max_leaves": 2, "gradient__rounds": 30}


@pytest.fixture(scope="module")
def study():
    return study_on(customers(), **BUDGET)


def test_a_tie_is_settled_by_gradient_boosting_and_the_page_says_so(study):
    frame, listing, called = study.data.source, study.decision.listing(), lists.call_list(study)
    first, second = (m.predict_proba(frame)["yes"] for m in (listing.model, study.models.gradient()))
    tied = second[first == first.max()]
    assert list(called.index) == list(tied.sort_values(ascending=False, kind="stable").index[:50])
    assert called["rank"].tolist() == tied[called.index].rank(method="min", ascending=False).tolist()
    assert decision.ties(listing, study.analysis.decision) == (
        f"{len(tied)} rows tie for the last 50 places. "
        "Those that gradient boosting scores highest were taken."
    )


def test_the_saved_file_the_command_and_the_snippet_take_the_same_rows(study, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(score, "CHUNK_MB", 0.01)
    Path("month.csv").write_bytes(as_file(customers()))
    Path("model.json").write_bytes(saved_bytes(study))
    expected, saved = sorted(lists.call_list(study).index), open_saved(saved_bytes(study))

    on_the_page = score_whole(saved, ig.read_table("month.csv", like=saved.model))
    assert list(np.flatnonzero(on_the_page.added["decision"])) == expected
    monkeypatch.setattr("sys.argv", ["infogain", "score", "model.json", "month.csv", "-o", "out.csv"])
    with pytest.raises(SystemExit, match="0"):
        main()
    assert list(np.flatnonzero(pd.read_csv("out.csv", sep=";")["decision"])) == expected
    assert "Within the saved budget of 50, act on 50." in capsys.readouterr().err
    exec(snippets.decision_snippet(study), names := {})
    assert sorted(names["call_list"].index) == expected


def test_next_month_gets_the_budget_even_without_the_columns_that_settle_ties(study):
    saved, later = open_saved(saved_bytes(study)), customers(1, 400)
    for frame, ordered_by in (later, "gradient"), (later[saved.needed], ""):
        scored = score_whole(saved, ig.Table(frame))
        assert (scored.acted_on, scored.tie.ordered_by) == (50, ordered_by)
    assert score_whole(saved, ig.Table(later[:20])).acted_on == 20


@pytest.mark.parametrize(
    "choices", [{"weights__column": "w"}, {"target__column": "w"}, {"hold_out__percent": 0}]
)
def test_the_figures_are_those_of_the_rows_taken(choices):
    frame = customers()
    frame["w"] = np.arange(len(frame)) % 37 + 1 + 20 * (frame["plan"] == "monthly")
    study = study_on(frame, cross_validate=False, **BUDGET, **choices)
    listing, called = study.decision.listing(), lists.call_list(study)
    judged = called[called["part"] == ("held out" if listing.is_fair else "training")]
    outcomes = judged["w"] if study.data.schema.is_numeric else judged["churn"] == "yes"
    weights = judged["w"] if study.data.schema.weight else 1
    assert (len(called), listing.n_listed, listing.top.rows) == (50, 50, len(judged))
    assert listing.top.total == pytest.approx((outcomes * weights).sum())
    assert listing.captured == pytest.approx(listing.top.total / listing.whole.total)


def test_an_engine_fills_the_budget_too_and_its_snippet_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    customers().to_parquet("month.parquet")
    chosen = replace(FOR_UPLOADS.decision, by="rows", rows=50)
    study = Study(Connected("month.parquet"), replace(FOR_UPLOADS, decision=chosen), Cache())
    assert len(lists.call_list(study)) == study.decision.listing().n_listed == 50
    for asked in study, study.changed("decision.by", "share"):
        exec(snippets.decision_snippet(asked), names := {})
        assert names["sql"].startswith(("SELECT", "WITH"))

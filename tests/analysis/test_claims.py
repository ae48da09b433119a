"""Decide claims only what the rows allow: one figure for a model, too few events, drift, and open rows."""

import re
from html import unescape

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.analysis.cache import Cache
from infogain.analysis.connected import Connected
from infogain.analysis.record import FOR_UPLOADS, HandEdits
from infogain.analysis.saved.file import open_saved, saved_bytes
from infogain.analysis.study import Study
from infogain.evaluation.profit import Stakes
from infogain.explain import cautions, decision, profit
from infogain.explain.verdict import verdict
from infogain.export import lists, snippets
from infogain.export.report.appendix import appendix
from infogain.export.report.first_page import first_page
from infogain.export.scores import comparison_table
from tests.analysis.saved.months import as_file, customers, study_on
from tests.sweeps import sweep
from tests.tables import ROOT

QUICK = {"gradient__rounds": 5, "gradient__pairs": 0, "boosting__rounds": 3}
BUDGET = {"target__column": "Churn", "decision__by": "rows", "decision__rows": 200}


def case(name):
    return pd.read_csv(ROOT / "tests" / "cases" / name)


def page_of(study):
    return unescape(re.sub(r"<figure.*?</figure>", "", "".join(first_page(study)), flags=re.DOTALL))


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["tree", "gradient"])
def test_a_model_has_one_auc_wherever_it_is_given(kind, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "month.csv").write_bytes(as_file(customers(rows=400)))
    study = study_on(customers(rows=400), target__column="churn", decision__model=kind, **QUICK)
    auc, title = study.decision.listing().judged.auc, {"tree": "Tree", "gradient": "Gradient boosting"}[kind]
    assert f"{auc:.3f}" != f"{study.judging.scores(study.decision.model()).auc:.3f}"
    assert comparison_table(study.judging.comparison()).set_index("Model").loc[title, "AUC"] == f"{auc:.3f}"
    (row,) = re.findall(rf"<td>{title}</td>(.*?)</tr>", "".join(appendix(study)), flags=re.DOTALL)
    assert re.findall("<td>(.*?)</td>", row)[2] == f"{auc:.3f}"
    assert open_saved(saved_bytes(study)).judged.value == auc
    exec(snippets.decision_snippet(study), names := {})
    assert names["result"].auc == pytest.approx(auc)


@pytest.mark.slow
def test_no_choice_leaves_a_stale_result_behind():
    frame = customers(rows=300).drop(columns=["customer", "joined"])
    frame["churn"] = frame["churn"].mask(frame.index % 4 == 0)
    study, so_far = study_on(frame, target__column="churn"), {"target__column": "churn"}

    def said(study):
        listing = study.decision.listing()
        rates = study.decision.segments().held.mean.round(9).tolist()
        return decision.answer(listing), decision.call_list(listing), decision.basis(listing), str(rates)

    changes = {
        "target.event": "no",
        "decision.among": "all",
        "row_words": "customers",
        "hold_out.percent": 40,
        "tree.max_leaves": 2,
        "cross_validate": False,
    }
    for path, value in changes.items():
        before, study = said(study), study.changed(path, value)
        so_far[path.replace(".", "__")] = value
        assert before != said(study) == said(study_on(frame, **so_far)), path


def test_a_tree_changed_by_hand_is_judged_on_held_out_rows_and_says_so():
    study = study_on(customers(rows=400), target__column="churn")
    study = study.changed("by_hand", HandEdits(study.trees.steered().record.made_on, (1,)))
    listing = study.decision.listing()
    assert listing.judged.auc == ig.evaluate(study.trees.current(), study.train_test().held).auc
    assert "by hand, it is measured on the 100 held-out rows alone" in decision.basis(
        listing, study.decision.is_by_hand
    )


@pytest.mark.parametrize(
    ("event", "said"), [("Email", "Only 3 of the 300"), ("Other", "All but 3 of the 300")]
)
def test_three_cases_are_too_few_to_tell(event, said):
    frame = case("rare_event.csv")
    frame["Channel"] = frame["Channel"].where(frame["Channel"] == "Email", "Other")
    listing = study_on(frame, target__column="Channel", target__event=event).decision.listing()
    assert re.fullmatch(f"{said} rows .* too few to tell .*", decision.answer(listing))
    assert decision.how_sure(listing) == ""


@pytest.mark.slow
def test_too_few_cases_get_no_figure_in_the_report_and_no_model_is_said_to_win():
    stakes = {"decision__value": 90.0, "decision__cost": 1.0}
    study = study_on(
        case("rare_event.csv"), target__column="Channel", target__event="Email", **stakes, **QUICK
    )
    assert "too few to tell" in page_of(study)
    assert not re.search("catches|should earn|should lose", page_of(study) + "".join(appendix(study)))
    frame = pd.DataFrame({"x": np.arange(300) % 20, "z": np.arange(300) % 7})
    frame["y"] = np.where((frame["x"] == 0) & (frame["z"] < 6), "yes", "no")
    said = verdict(study_on(frame, target__column="y", **QUICK).judging.comparison())
    assert said.endswith("no model can be said to beat another.")


@pytest.mark.parametrize("kind", ["rate", "amount"])
def test_a_fall_in_the_outcome_is_found_and_shuffled_dates_show_none(kind):
    frame = case("falling_churn.csv.gz")
    if kind == "amount":
        frame["Churn"] = 100 * (frame["Churn"] == "Yes") + np.random.default_rng(0).random(len(frame))
    study = study_on(frame, target__column="Churn")
    shift = study.dates.level_shift()
    scale = 100 if kind == "amount" else 1
    assert (shift.before / scale, shift.since / scale) == pytest.approx((0.28, 0.10), abs=0.025)
    assert re.search(
        " fell from .* since about 2024-0[67]", cautions.shifted_level(shift, study.train_test(), study.words)
    )
    latest = study_on(frame, target__column="Churn", hold_out__by="latest", hold_out__column="snapshot_date")
    said = cautions.shifted_level(shift, latest.train_test(), latest.words)
    assert said.endswith("learnt from earlier ones, so its scores may run too high.")
    frame["snapshot_date"] = np.random.default_rng(0).permutation(frame["snapshot_date"])
    assert study_on(frame, target__column="Churn").dates.level_shift() is None


@pytest.mark.slow
def test_the_fall_stands_beside_the_reports_answer():
    page = page_of(study_on(case("falling_churn.csv.gz"), target__column="Churn", **QUICK))
    assert re.search("<p class=grave>The share of rows that have Churn “Yes” fell from 2.% to", page)


@pytest.mark.parametrize("kind", sweep(["tree", "stump", "gradient", "boosting"], 1))
@pytest.mark.parametrize("where", sweep(["memory", "engine"], 1))
def test_a_budget_is_filled_from_the_rows_with_no_outcome_yet(kind, where, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = case("open_customers.csv.gz")
    study = study_on(frame, decision__model=kind, **BUDGET, **QUICK)
    if where == "engine":
        frame.to_parquet("month.parquet")
        study = Study(Connected("month.parquet"), study.analysis, Cache())
    listing, called = study.decision.listing(), lists.call_list(study)
    assert (len(called), called["Churn"].notna().sum()) == (200, 0)
    assert "holds 200 of the 1,000 rows with no outcome yet" in decision.call_list(listing)
    scores = listing.model.predict_proba(frame[frame["Churn"].isna()])["Yes"]
    assert called["score"].tolist() == pytest.approx(sorted(scores, reverse=True)[:200])
    if where == "memory":
        (tmp_path / "month.csv").write_bytes(as_file(frame))
        exec(snippets.decision_snippet(study), names := {})
        assert sorted(names["call_list"].index) == sorted(called.index)


def groups(open_rows):
    """Known rows of plans a, b and c, of which 80%, 40% and 0% churn, and so many `open_rows` of each."""
    known = [
        (plan, "yes" if row < n else "no")
        for plan, n in zip("abc", (80, 40, 0), strict=True)
        for row in range(100)
    ]
    unknown = [(plan, None) for plan, n in zip("abc", open_rows, strict=True) for _ in range(n)]
    return pd.DataFrame(known + unknown, columns=["plan", "churn"])


def test_profit_is_that_of_the_rows_listed_at_the_share_that_acting_changes():
    analysis = FOR_UPLOADS.changed("hold_out.percent", 0)
    study = study_on(groups((10, 90, 50)), analysis, target__column="churn", decision__by="rows")
    listing = study.decision.listing()
    assert (listing.top.mean, listing.alike.mean) == pytest.approx((0.6, 0.44))
    assert listing.profit(Stakes(200, 5, 0.25)) == pytest.approx((8 + 36) * 200 * 0.25 - 100 * 5)
    assert "100 of the 150 rows with no outcome yet, should earn 1,700" in profit.earns(
        listing, Stakes(200, 5, 0.25)
    )
    assert decision.call_list(listing).endswith("score as they do, 44% have churn “yes”.")


@pytest.mark.slow
def test_the_first_page_names_a_leak_that_is_set_aside_and_says_when_it_counts_units():
    frame = customers(rows=200).drop(columns="joined")
    frame["reason"] = np.where(frame["churn"] == "yes", frame["colour"], "none")
    frame = pd.concat([frame, frame], ignore_index=True)
    study = study_on(frame, target__column="churn", **QUICK)
    assert "so as not to give the answer away: “reason”." in page_of(study)
    assert "“customer” repeats, but each row is counted alone" in page_of(study)
    page = page_of(study.changed("unit", "customer"))
    assert "The rows belong to 200 different “customer”." in page
    assert "counted alone" not in page


def test_a_few_blank_outcomes_do_not_move_the_headline():
    answers = {
        decision.answer(study_on(groups(open_rows), target__column="churn").decision.listing())
        for open_rows in [(0, 0, 0), (0, 0, 2)]
    }
    assert len(answers) == 1

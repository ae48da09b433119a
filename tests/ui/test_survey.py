"""A survey in the dashboard, its saved file, its report and the commands."""

import gzip
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.analysis.cache import Cache
from infogain.analysis.links import read_link, write_link
from infogain.analysis.record import FOR_UPLOADS
from infogain.analysis.saved.choices import analysis_from_json, analysis_json
from infogain.analysis.saved.file import open_saved, saved_bytes
from infogain.analysis.saved.refit import carried_over
from infogain.analysis.sources import Source
from infogain.analysis.study import Study
from infogain.cli import commands
from infogain.explain.adjusting import top_drivers
from infogain.export.snippets import ranking_snippet, tree_snippet
from tests.surveys import (
    AGREEMENT,
    BILLING,
    COMMENTS,
    LOWEST,
    OVERALL,
    PROBLEMS,
    REFUND,
    SUPPORT,
    SURVEY,
    noise_texts,
    survey_table,
)
from tests.ui.visitor import Visitor

pytestmark = pytest.mark.usefixtures("one_shuffle")

UNHAPPY = "answered “Very dissatisfied” or “Dissatisfied”"


def study_of(content=None, **link):
    analysis = read_link({"target": OVERALL, **link}, FOR_UPLOADS)
    return Study(Source(str(SURVEY), content or SURVEY.read_bytes()), analysis, Cache())


def uploaded():
    return Visitor().upload(SURVEY.read_bytes(), "survey.csv.gz", answers=False).explain(OVERALL)


@pytest.mark.slow
def test_the_pages_give_the_answers_and_quote_some_comments():
    visitor = uploaded()
    assert f"70% of the respondents who ticked “Billing error” {UNHAPPY}, against 16%" in visitor.headline
    assert f"63% of the respondents who wrote it {UNHAPPY}, against 19%" in visitor.text
    assert "two lowest answers start as the outcome" in visitor.text
    quotes = [own.value for own in visitor.go("ranking", driver=REFUND).app.get("text")]
    assert len(quotes) == 4
    assert all("refund" in quote.lower() for quote in quotes)


@pytest.mark.slow
def test_the_outcome_the_types_and_an_order_can_be_changed():
    visitor = uploaded()
    assert "answered “Satisfied” or “Very satisfied”" in visitor.set("event", "The two highest").headline
    visitor.set("together", ["Neither", "Satisfied", "Very satisfied"])
    assert "“Neither”, “Satisfied” or “Very satisfied”" in visitor.headline
    assert "answered “Neither” where" in visitor.set("event", "Neither").headline
    assert "answered" not in visitor.set("event", "None in particular").headline
    visitor.go("data", data_tab="columns", ordering=SUPPORT)
    assert visitor.widget("orders").value == AGREEMENT
    assert visitor.click("Reverse").widget("orders").value == AGREEMENT[::-1]
    visitor.edit("columns", edited_rows={5: {"Type": "category"}})
    types = visitor.tables[0].set_index("Column")["Type"]
    assert types[[SUPPORT, PROBLEMS, COMMENTS]].tolist() == ["scale", "category", "words"]
    types = visitor.set("recognise", False).tables[0].set_index("Column")["Type"]
    assert types[[SUPPORT, COMMENTS]].tolist() == ["scale", "category"]


@pytest.mark.slow
@pytest.mark.parametrize("page", ["ranking", "tree", "decide"])
def test_every_view_opens(page):
    for visitor in uploaded().views(page):
        assert not visitor.errors


def test_an_upload_starts_with_the_two_lowest_answers():
    first, _, third = top_drivers(study_of().adjusting.findings())
    assert f"70% of the respondents who ticked it {UNHAPPY}, against 16% of the rest" in first
    assert third.startswith(f"Writing “refund”: 63% of the respondents who wrote it {UNHAPPY}, against 19%")


def test_top_drivers_give_the_same_rates_in_either_view():
    adds, alone = (
        top_drivers(study_of(ranking_view=view).adjusting.findings()) for view in ("adds", "alone")
    )
    assert all(own.startswith(plain) for own, plain in zip(adds, alone, strict=True))
    assert "hardly changes that. The same comments often say “chase”" in adds[2]


def test_a_number_with_no_step_is_drawn_in_even_bands():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"hours": [*random.normal(30, 5, 400).round(3), *[None] * 20], "y": ["a", "b"] * 210}
    )
    result = study_of(frame.to_csv(index=False).encode(), target="y").ranking.result()
    assert not result.groupings["hours"].cuts
    assert result.drawn("hours").sums.rows.tolist() == [100, 100, 100, 100, 20]


@pytest.mark.slow
def test_own_words_come_back_with_their_outcome_and_a_scored_file_gives_its_rate():
    visitor = uploaded().set("outcome_words", "are unhappy")
    assert "are unhappy" not in visitor.set("together", [*LOWEST, "Neither"]).headline
    assert "come back if you return" in visitor.app.toast[0].value
    assert "are unhappy" in visitor.set("event", "The two lowest").headline
    visitor.go("decide", decide_tab="use", use_on="file").upload(
        SURVEY.read_bytes(), "next.csv.gz", key="to_score"
    )
    assert re.search(r"predicted chance of “Dissatisfied or lower” averages 2[345]%", visitor.text)
    assert "free text included" in visitor.text


def test_choices_from_before_scales_were_recognised_keep_their_results():
    analysis = analysis_from_json(json.dumps({"target": OVERALL, "screen": True}))
    study = Study(Source("survey.csv.gz", SURVEY.read_bytes()), analysis, Cache())
    frame = survey_table().frame
    assert study.data.fingerprint == ig.Dataset.from_frame(frame, OVERALL, frame.columns[2:-1]).fingerprint
    assert list(study.data.classes) == sorted(study.data.classes)
    assert not study.problem.loaded.table.notes


def test_notes_that_only_one_outcome_has_start_set_aside():
    random = np.random.default_rng(0)
    left = random.random(300) < 0.3
    notes = np.where(left, noise_texts(random, 300), "")
    frame = pd.DataFrame({"notes": notes, "age": random.normal(left), "left": left})
    study = study_of(frame.to_csv(index=False).encode(), target="left")
    assert study.problem.loaded.table.forms["notes"].kind == "words"
    assert "Whether it is blank alone gives away" in study.problem.unused["notes"]


def test_links_storage_and_snippets_hold_the_classes_and_the_orders():
    link = {"together": '["Neither","Dissatisfied"]', "orders": '{"Age":["65+","18-24"]}'}
    study = study_of(**link, segment=json.dumps({BILLING: ["no"]}))
    assert link.items() <= write_link(study.analysis, FOR_UPLOADS).items()
    assert analysis_from_json(analysis_json(study.analysis)) == study.analysis
    exec(ranking_snippet(study), names := {})
    pd.testing.assert_frame_equal(names["ranking"], study.ranking.in_segment().table())
    study = study.changed("target.together", ()).changed("cross_validate", False)
    exec(tree_snippet(study), names)
    assert names["tree"].to_sql("t") == study.trees.current().to_sql("t")


def test_a_saved_file_quotes_nothing_unused_and_refits_a_smaller_table_alike():
    rude = "Rude staff (Which problems have you had?)"
    study = study_of(leaves="4", allow=json.dumps([rude]), orders='{"Age":["65+","18-24"]}')
    raw = saved_bytes(study)
    assert b"refund" in raw
    assert b"Rude" not in raw
    assert b"65+" not in raw
    few = Source("few.csv", b"".join(gzip.decompress(SURVEY.read_bytes()).splitlines(True)[:25]))
    again = Study(few, carried_over(open_saved(raw), few, cache := Cache()), cache)
    assert again.data.classes[1] == study.data.classes[1]
    assert again.problem.loaded.table.forms[COMMENTS].kind == "words"


@pytest.mark.slow
def test_the_commands_agree_and_the_report_quotes_no_comment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    study, frame = study_of(), survey_table().frame
    Path("m.json").write_bytes(saved_bytes(study))
    events = [word for label in LOWEST for word in ("--event", label)]
    commands.run(["score", "m.json", str(SURVEY), "-o", "s.csv", *events])
    expected = study.decision.model().predict_proba(frame).iloc[:, 1]
    assert pd.read_csv("s.csv")[f"P({expected.name})"].tolist() == pytest.approx(expected.tolist(), abs=1e-4)
    commands.run(["report", str(SURVEY), "--target", OVERALL, "-o", "r.html", *events, "--event", "Neither"])
    report = Path("r.html").read_text()
    assert "“Very dissatisfied”, “Dissatisfied” or “Neither”" in report
    assert "refund" in report
    sentences = {own.strip(" .").lower() for text in frame[COMMENTS].dropna() for own in text.split(". ")}
    assert not [own for own in sentences if own in report.lower()]

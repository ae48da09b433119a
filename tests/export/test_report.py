"""The report, built from a Study alone."""

import re
import subprocess
import sys
from html import unescape

import numpy as np
import pandas as pd
import pytest

from infogain.analysis.cache import Cache
from infogain.analysis.record import FOR_UPLOADS, Decision, Ranking, Reading, Target, Weights
from infogain.analysis.samples import SAMPLES
from infogain.analysis.sources import Source, sample_source
from infogain.analysis.study import Study
from infogain.cli import commands
from infogain.explain import decision, drivers
from infogain.export.report import report
from infogain.export.report.first_page import first_page
from tests.tables import ROOT, messy_frame, study_of


def parts(study):
    """The HTML of the first page and of the appendix, without the charts' scripts."""
    body = re.sub(r"<script.*?</script>", "", report(study, "Table").split("<body>")[-1], flags=re.DOTALL)
    return body.split("<article>")


def sample_study(name, **choices):
    analysis = SAMPLES[name].analysis
    return study_of(sample_source(name), analysis.target, tree=analysis.tree, **choices)


def test_the_first_page_answers_in_rates_and_prints_the_users_own_stakes():
    study = sample_study("bank", decision=Decision(value=80.0, cost=10.0))
    first, appendix = map(unescape, parts(study))
    assert re.findall("<h2>(.*?)</h2>", first)[:2] == ["Top drivers", "Top segments"]
    listing = study.decision.listing()
    total = listing.n_listed * (80 * listing.top.event_rows / listing.top.rows - 10)
    earned = f"should earn {total:,.0f}, give or take"
    told = [
        decision.answer(study.decision.listing()),
        *drivers.top_drivers(study.ranking.result(), 3),
        earned,
        "Left out, so as not to give the answer away: “duration”. It is known only after",
    ]
    assert [sentence for sentence in told if sentence not in first] == []
    assert " bits" not in first
    assert "<h2>Profit</h2>" in appendix
    assert "<td>Gradient boosting</td>" in appendix


def test_without_a_choice_on_decide_the_first_page_says_why_and_keeps_reading_notes_off():
    random = np.random.default_rng(1)
    shift, site = random.choice(["day", "night"], 400), random.choice(["Orléans", "ORLÉANS", "Nîmes"], 400)
    left = np.where(random.random(400) < np.where(shift == "night", 0.6, 0.1), "yes", "no")
    content = pd.DataFrame({"shift": shift, "site": site, "left": left}).to_csv(index=False).encode("cp1252")
    analysis = FOR_UPLOADS.changed("target.column", "left").changed("gradient.rounds", 3)
    study = Study(Source("a.csv", content), analysis.changed("boosting.rounds", 2), Cache())
    first, appendix = map(unescape, parts(study))
    count, listed = (left == "yes").sum(), decision.answer(study.decision.listing())
    lead = f"<p class=lead>Of 400 rows, {count} ({count / 400:.0%}) have left “yes”. The clearest link"
    in_order = [lead, "The leading drivers", "each taken alone: site.", "patterns, not causes", listed]
    assert [part for part in in_order if part not in first] == []
    assert sorted(in_order, key=first.index) == in_order
    for left_to_the_appendix in "cp1252", "read as one", "The call list holds":
        assert (left_to_the_appendix in first, left_to_the_appendix in appendix) == (False, True)
    assert re.findall("<th>(.*?)</th>", first)[2:5] == [
        "Rows in all",
        "Held-out rows",
        "Held-out rate (likely range)",
    ]
    for page in first_page(study, list_first=True), first_page(study.changed("decision.percent", 21)):
        assert "ranked highest" in page[1]
        assert any("patterns, not causes" in part for part in page)


@pytest.mark.slow
def test_the_models_are_compared_unless_the_tree_alone_is_asked_for(tmp_path):
    messy_frame(0, 200).to_csv(rows := tmp_path / "rows.csv", index=False)
    for flags in [], ["--tree-only"]:
        commands.run(["report", str(rows), "--target", "y", "-o", str(tmp_path / "out.html"), *flags])
        page = (tmp_path / "out.html").read_text("utf-8")
        assert ("<td>Gradient boosting</td>" in page, "No other model was" in page) == (
            not flags,
            bool(flags),
        )


def test_a_number_is_reported_in_its_units_and_example_stakes_are_not():
    study = study_of(sample_source("penguins"), Target("body_mass_g", taken_as="auto"))
    first, appendix = parts(study)
    assert decision.error(study.decision.listing()) in appendix
    assert "Predicted against actual" in appendix
    assert not re.search("earns|AdaBoost|nan", first + appendix)


@pytest.mark.slow
@pytest.mark.parametrize("measure", ["gain_ratio", "gain"])
def test_the_drivers_follow_the_chosen_measure_and_the_segment(measure):
    study = sample_study("credit", ranking=Ranking(measure, segment=(("housing", ("own",)),)))
    first, appendix = parts(study)
    whole, segment = appendix.split("<h2>Drivers</h2>")[1].split("<h2>")[0].split("<h3>Where housing is own")
    for html, ranking in (whole, study.ranking), (segment, study.ranking.in_segment()):
        assert re.findall(r"<tr>\s*<td>(.*?)</td>", html) == list(ranking.table()["attribute"])
    assert re.findall(r"<li>(\w+): ", first)[:2] == list(study.ranking.table()["attribute"][:2])


@pytest.mark.slow
def test_the_chosen_sheet_is_reported_and_named(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        for sheet, rows in ("May", 70), ("June", 90):
            messy_frame(0, rows).to_excel(book, sheet_name=sheet, index=False)
    source = Source("book.xlsx", (tmp_path / "book.xlsx").read_bytes())
    first, appendix = parts(study_of(source, "y", reading=Reading(sheet="June")))
    assert "<h1>Table, June: what predicts y</h1><p class=lead>Of 90 rows, 45 (50%) have y" in first
    assert "from the sheet “June” of “book.xlsx”" in appendix


def test_a_leak_is_named_beside_the_answer_and_no_caution_is_lost():
    frame = messy_frame(0, 200)
    frame = frame.assign(**{f"copy{k}": frame["y"].mask(frame.index == k, "c0") + str(k) for k in range(9)})
    first, appendix = parts(study_of(Source("a.csv", frame.to_csv(index=False).encode()), "y"))
    assert "</p><p class=grave>This score may be too good" in first
    assert "more cautions" in first
    assert all(f"“copy{k}”: " in first + appendix for k in range(9))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("content", "choices", "expected"),
    [
        (sample_source("parity").content.replace(b"Parity", b"y"), {}, "Boosting cannot start"),
        (b"x,y\n1,a\n2,a\n", {}, "nothing to predict"),
        (b"x,y\n1,a\n2,b\n", {}, "Cross-validation needs a class with at least two rows"),
        (b"y\na\nb\nb\n", {}, "cannot say which to act on"),
        (b"x,y\n</script><i>,a\nNA,b\nNA,b\n", {}, "x is &lt;/script&gt;&lt;i&gt;"),
        (
            b"x,y\n1,a\n2,b\n1,a\n",
            {"decision": Decision(value=1.0, cost=5.0)},
            "not even a certain catch pays",
        ),
        (b"x,w,y\n1,.5,a\n2,2,b\n1,0,a\n2,1,b\n", {"weights": Weights("w")}, "weighted by “w”"),
    ],
)
def test_the_report_copes_with_odd_tables(content, choices, expected):
    body = report(study_of(Source("a.csv", content), "y", **choices), "Odd").split("<body>")[-1]
    assert expected in body
    assert "<i>" not in body
    assert " src=" not in body


@pytest.mark.slow
def test_it_needs_no_streamlit():
    code = "import sys, infogain.export.report; sys.exit('streamlit' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0

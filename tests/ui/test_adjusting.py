"""Allowing for columns on the pages, in links, in the report and on slides."""

import html

import pandas as pd
import pytest

from infogain.analysis.cache import Cache
from infogain.analysis.record import Ranking, Target
from infogain.analysis.samples import SAMPLES
from infogain.analysis.saved.choices import analysis_from_json, analysis_json
from infogain.analysis.sources import Source, sample_source
from infogain.analysis.study import Study
from infogain.explain import adjusting
from infogain.export.report import report
from infogain.export.snippets import ranking_snippet
from infogain.slides.ranking import ranking_deck
from tests.ranking.confounded import copies
from tests.tables import ROOT, study_of
from tests.ui.visitor import Visitor

REVERSAL = (
    "Overall, 45% of applicants were admitted where Gender is “Male”, against 30% where it is “Female”. "
    "With the same mix of Dept in both, that becomes 39% for “Male” against 43% for “Female”."
)


def berkeley(**ranking):
    analysis = SAMPLES["berkeley"].analysis.changed("ranking", Ranking(view="adds", **ranking))
    return Study(sample_source("berkeley"), analysis, Cache())


def test_berkeley_shows_its_reversal_unasked_and_its_working_when_dept_is_allowed_for():
    visitor = Visitor("ranking", sample="berkeley", working="shown")
    assert "The gap by Gender reverses within Dept." in visitor.text
    assert REVERSAL in visitor.text
    assert "Dept is “A” in 31% of the applicants for “Male”, against 5.9% for “Female”." in visitor.text
    assert adjusting.NO_PROOF in visitor.text
    visitor.set("allow", ["Dept"])
    assert visitor.headline.startswith("Allowing for Dept, Gender adds something, and its gap reverses: like")
    assert visitor.link["allow"] == '["Dept"]'
    for figure in (r"\frac{512}{825}", "= 0.82702", "= 0.82355", r"\mathbf{0.00346}"):
        assert figure in visitor.text
    visitor.set("ranking_view", "alone")
    assert (visitor.link.get("allow"), visitor.link["ranking_view"]) == (None, "alone")


def test_a_reversal_stays_in_view_until_its_own_column_is_allowed_for():
    frame = pd.read_csv(ROOT / "data/berkeley.csv")
    frame = pd.concat([frame.assign(Term="autumn"), frame.assign(Term="spring")])
    source = Source("t.csv", frame.to_csv(index=False).encode())

    def open_with(*given):
        analysis = SAMPLES["berkeley"].analysis.changed("ranking", Ranking(given=given))
        return [
            each.breakdown.attribute for each in Study(source, analysis, Cache()).adjusting.open_reversals()
        ]

    assert (open_with(), open_with("Term"), open_with("Dept")) == (["Gender"], ["Gender"], [])


@pytest.mark.parametrize(
    ("link", "said"),
    [
        ({"event": "Rejected"}, "94% of applicants were rejected"),
        ({"target": "Gender"}, "applicants have Gender"),
    ],
)
def test_a_samples_own_words_follow_the_target_and_the_class(link, said):
    assert said in Visitor("ranking", sample="berkeley", **link).headline


def test_berkeleys_slides_tell_the_reversal_first():
    deck = ranking_deck(berkeley())
    gap, _, mix, conditional = (deck.slide(cue, ()).sentence for cue in deck.cues[:4])
    assert "45%" in gap
    assert "39% for “Male” against 43% for “Female”" in mix
    assert "0.015 bits alone, and 0.003 bits given Dept" in conditional


def test_the_choice_is_saved_and_its_snippet_gives_the_same(monkeypatch):
    study, scope = berkeley(given=("Dept",)), {}
    assert analysis_from_json(analysis_json(study.analysis)) == study.analysis
    monkeypatch.chdir(ROOT)
    exec(ranking_snippet(study), scope)
    assert scope["ranking"].equals(study.adjusting.allowing().ranking.table)


def test_a_segment_is_adjusted_on_its_own_rows():
    found = berkeley(given=("Dept",), segment=(("Dept", ("A", "B")),)).adjusting.in_segment()
    women = (933 * 89 / 108 + 585 * 17 / 25) / 1518
    assert found.adjusted("Gender", found.given).breakdown.adjusted.value[0] == pytest.approx(women)
    assert not berkeley(given=("Dept",), segment=(("Dept", ("A",)),)).adjusting.in_segment().given


def test_top_drivers_fold_copies_and_allow_for_those_above():
    source = Source("t.csv", copies(1, "amount", 1000, columns=6).to_csv(index=False).encode())
    study = study_of(source, Target("y", taken_as="number"), ranking=Ranking(view="adds"))
    first, second, _ = adjusting.top_drivers(study.adjusting.findings())
    assert first.startswith("a: the average y is")
    assert first.endswith("It also covers most of what is told by a copy.")
    assert ": allowing for a, the average y is" in second


@pytest.mark.slow
def test_the_report_has_the_reversal_and_what_was_allowed_for():
    page = html.unescape(report(berkeley(given=("Dept",)), "Berkeley"))
    assert page.count(REVERSAL) == 2
    assert "Allowing for Dept, Gender adds something, and its gap reverses" in page
    assert adjusting.NO_PROOF in page


@pytest.mark.slow
def test_an_analysts_sample_opens_on_what_each_adds_unless_its_link_names_an_attribute():
    visitor = Visitor("ranking", sample="bank", ranking_tab="table")
    assert visitor.tables[0]["Also covers"][0].startswith("pdays, previous")
    for pinned in {"attribute": "pdays"}, {"measure": "gain"}:
        assert Visitor("ranking", sample="bank", **pinned).widget("ranking_view").value == "alone"
    assert "It also covers most of what is told by pdays and previous" in visitor.go("data").text
    assert adjusting.WHY_BOOSTING_DIFFERS in visitor.go("boosting").text


@pytest.mark.slow
@pytest.mark.parametrize(("view", "lists_a_copy"), [("adds", False), ("alone", True)])
def test_top_drivers_that_are_scored_alone_say_so_on_the_data_page_and_in_the_report(view, lists_a_copy):
    analysis = SAMPLES["bank"].analysis.changed("ranking", Ranking(view=view))
    study, warning = Study(sample_source("bank"), analysis, Cache()), "one may just repeat another"
    listed = adjusting.top_drivers(study.adjusting.findings())
    assert any(line.startswith("pdays:") for line in listed) == lists_a_copy  # It repeats poutcome.
    assert (warning in report(study, "Bank")) == lists_a_copy
    assert (warning in Visitor("data", sample="bank", ranking_view=view).text) == lists_a_copy

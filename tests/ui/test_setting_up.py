"""Uploads, targets, columns, edits and links."""

import pytest

from infogain.cli import FILE_VARIABLE
from infogain.ui import memory
from tests.reading.files import workbook
from tests.reading.test_refusals import PICTURE
from tests.tables import ROOT, sample_frame
from tests.ui.visitor import PAGES, Visitor

CREDIT = (ROOT / "data" / "german_credit.csv").read_bytes()
TENNIS_ANSWER = "Outlook tells you most about PlayTennis: 0.247 of its 0.940 bits."


def test_an_upload_gives_findings_at_once_and_survives_page_switches():
    visitor = Visitor().upload(CREDIT)
    assert visitor.headline.startswith("checking_status tells you most about class")
    assert "A tree of 12 leaves gets" in visitor.text
    visitor.set("target", "housing")
    for page in PAGES:
        assert visitor.go(page).widget("target").value == "housing"
        assert list(visitor.link) == ["at"]
    assert "After 100 rounds" in visitor.headline


@pytest.mark.parametrize(
    ("content", "message"), [(b"", "is empty"), (PICTURE, "not a table"), (b"x\n1\n2\n", "only one column")]
)
def test_a_failed_upload_says_why_and_leaves_all_in_place(content, message):
    visitor = Visitor("tree").upload(CREDIT).set("leaves", 3)
    before = visitor.headline
    assert message in visitor.upload(content, "bad.csv").errors
    assert visitor.headline == before


@pytest.mark.parametrize("page", PAGES)
def test_a_one_class_target_gets_a_plain_message(page):
    visitor = Visitor(page).upload("x,y\n1,a\n2,a\n3,a\n")
    assert ("pure" if page == "entropy" else "only one class") in visitor.text
    assert all(not view.errors for view in visitor.views(page))


@pytest.mark.parametrize("page", ["tree", "boosting"])
def test_a_model_that_leans_on_a_leak_says_so(page):
    frame = sample_frame("german_credit.csv")
    visitor = Visitor(page).upload(frame.assign(repaid=frame["class"] == "good").to_csv(index=False))
    assert "relies on “repaid”" in visitor.text
    assert "100.0%" not in visitor.click("Leave out").headline


def test_too_many_classes_names_the_limit():
    assert (
        "limit is 100 classes"
        in Visitor()
        .upload("a,y\n" + "".join(f"n{i},{i % 2}\n" for i in range(150)))
        .set("target", "a")
        .errors
    )


def test_an_upload_reaches_no_other_visitor_and_no_shared_cache():
    def shared():
        return {place for place in memory.store()._shelf.entries if place[0] is None}

    visitor = Visitor()
    before = shared()
    visitor.upload(CREDIT).go("tree").go("boosting")
    assert before
    assert shared() <= before
    assert Visitor(sample="upload").headline == TENNIS_ANSWER


def test_overrides_rescue_a_file_and_sheets_can_be_picked():
    visitor = Visitor().upload("a b\nx 1\ny 2\n")
    assert "only one column" in visitor.errors
    assert visitor.set("read_separator", "Space").headline.startswith("a tells you most about b")
    visitor.upload(
        workbook({"One": [["a", "y"], ["p", 1], ["q", 0]], "Two": [["b", "y"], ["p", 1], ["q", 0]]})
    )
    assert visitor.set("read_sheet", "Two").headline.startswith("b tells")


def test_a_continuous_target_is_cut_at_the_median_or_as_asked():
    visitor = Visitor("entropy", sample="credit", target="age")

    def classes():
        return visitor.figures[0]["layout"]["yaxis"]["ticktext"]

    assert classes() == ["≤ 33", "&gt; 33"]
    assert len(visitor.set("bands", 4).figures) == 1
    assert len(classes()) == 4
    visitor.set("cut", "50")
    assert classes() == ["≤ 50", "&gt; 50"]
    assert "is not one" in visitor.set("cut", "old").errors


def test_columns_can_be_put_back_left_out_and_retyped():
    visitor = Visitor(data_tab="columns")
    assert list(visitor.tables[0]["In use"]) == [False, *[True] * 5]
    assert "“Day” (identifier)" in visitor.edit("columns", edited_rows={0: {"In use": True}}).text
    visitor.go("ranking", ranking_tab="warnings").click("Leave out")
    assert visitor.headline == TENNIS_ANSWER
    visitor.go("data", sample="penguins", data_tab="columns").edit(
        "columns", edited_rows={7: {"Type": "category"}}
    )
    assert visitor.tables[0]["Type"][7] == "category"


def test_flipping_a_label_changes_the_tree_and_spares_the_sample():
    visitor = Visitor().edit("rows", edited_rows={2: {"5": "No"}})
    assert "5 leaves" not in visitor.go("tree").headline
    assert "5 leaves" in visitor.set("table", "Play tennis").headline
    assert "5 leaves" not in visitor.set("table", "Play tennis (edited)").headline


def test_a_table_can_be_typed_from_nothing():
    visitor = Visitor().set("table", "Type a table")
    assert "Type or paste" in visitor.text
    visitor.set("names", "Sky, Walk, Dog").set("names", "Sky, Walk")
    rows = [{"0": "sun", "1": "yes"}, {"0": "rain", "1": "no"}]
    visitor.edit("rows", added_rows=rows * 2, deleted_rows=[0, 1, 2, 3])
    assert visitor.headline == "Sky tells you most about Walk: 1.000 of its 1.000 bits."


def test_a_link_reopens_the_exact_view():
    visitor = (
        Visitor("tree").set("table", "Penguins").set("target", "island").set("preset", "CART").click("Back")
    )
    reopened = Visitor("tree", **visitor.link)
    assert (reopened.text, reopened.figures) == (visitor.text, visitor.figures)


@pytest.mark.parametrize("junk", ["-7", "1e999", "nan", "[[1]]", '{"Outlook": 3}', "../../etc/passwd"])
def test_bad_parameters_fall_back_to_defaults(junk):
    names = "sample target step round rounds rate use types segment changes node zoom"
    names += " measure tool criterion tree_tab"
    for page in PAGES:
        assert Visitor(page, **dict.fromkeys(names.split(), junk)).text == Visitor(page).text


def test_the_launchers_file_is_loaded(tmp_path, monkeypatch):
    sample_frame("penguins.csv").to_parquet(tmp_path / "birds.parquet")
    monkeypatch.setenv(FILE_VARIABLE, str(tmp_path / "birds.parquet"))
    assert "about species" in Visitor().headline

"""Uploads, targets, columns, edits and links."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

from infogain.cli import FILE_VARIABLE
from infogain.ui.state import memory
from tests.reading.test_refusals import PICTURE
from tests.tables import ROOT, sample_frame, slow_after_first
from tests.ui.visitor import PAGES, Visitor, name_of

pytestmark = pytest.mark.usefixtures("one_shuffle")

CREDIT = (ROOT / "data" / "german_credit.csv").read_bytes()
TENNIS_ANSWER = "Outlook tells you most about PlayTennis: 0.247 of its 0.940 bits."


def test_an_upload_gives_findings_at_once_and_survives_page_switches():
    visitor = Visitor().upload(CREDIT)
    assert visitor.headline.startswith("checking_status tells you most about class")
    visitor.go("data", cross_validate=0, leaves=3).set("target", "housing")
    for page in PAGES[:4]:
        assert visitor.go(page).widget("target").value == "housing"
        assert list(visitor.link) == ["at"]


@pytest.mark.parametrize(
    ("content", "message"),
    slow_after_first([(b"", "is empty"), (PICTURE, "not a table"), (b"x\n1\n2\n", "only one column")]),
)
def test_a_failed_upload_says_why_and_leaves_all_in_place(content, message):
    visitor = Visitor().upload(CREDIT).go("tree", cross_validate=0).set("leaves", 3)
    before = visitor.headline
    assert message in visitor.upload(content, "bad.csv").errors
    assert visitor.headline == before


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES)
def test_a_one_class_target_gets_a_plain_message(page):
    visitor = Visitor(page).upload("x,y\n1,a\n2,a\n3,a\n")
    assert ("pure" if page == "entropy" else "only one class") in visitor.text
    assert all(not view.errors for view in visitor.views(page))


@pytest.mark.slow
@pytest.mark.parametrize("page", slow_after_first(["tree", "boosting"]))
def test_a_model_that_leans_on_a_leak_says_so(page):
    frame = sample_frame("german_credit.csv")
    visitor = Visitor().upload(frame.assign(repaid=frame["class"] == "good").to_csv(index=False))
    visitor.go(page, cross_validate=0, gradient_rounds=30)
    assert "Set aside: “repaid”" in visitor.text
    assert "relies on “repaid”" in visitor.click("Put it back").text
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
        return {place for place in memory.store()._store.entries if place[0] is None}

    visitor = Visitor()
    before = shared()
    visitor.upload(CREDIT).go("tree", leaves=3).go("boosting", gradient_rounds=3)
    assert before
    assert shared() <= before
    assert Visitor(sample="upload").headline == TENNIS_ANSWER


def test_an_encoding_is_picked_by_language_with_a_preview():
    visitor = Visitor().upload("天気,散歩\n晴れ,はい\n雨,いいえ\n".encode("cp932"))
    assert "encoding" in visitor.text
    assert (
        visitor.set("read_encoding", "Japanese")
        .explain("散歩")
        .headline.startswith("天気 tells you most about 散歩")
    )
    assert visitor.app.code[0].value.startswith("天気,散歩\n晴れ")
    assert "cannot be read that way" in visitor.set("read_encoding", "Unicode (UTF-8)").errors
    assert visitor.headline.startswith("天気")


def test_a_doubt_of_the_reader_stands_above_the_control_that_mends_it():
    visitor = Visitor().upload("x,y\n" + "1,a\n2,b\n" * 9 + "3,c,d\n" * 4 + "1,a\n" * 3)
    shown = [(e.type, name_of(e) if e.type == "selectbox" else "") for e in visitor.app.sidebar]
    assert shown[shown.index(("warning", "")) + 1] == ("selectbox", "read_separator")
    assert "Wrong letters?" in visitor.upload("Größe,y\nklein,a\ngroß,b\n".encode("cp1252")).text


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


@cache
def default_text(page):
    return Visitor(page).text


@pytest.mark.parametrize(
    "junk", slow_after_first(["-7", "1e999", "nan", "[[1]]", '{"Outlook": 3}', "../../etc/passwd"])
)
def test_bad_parameters_fall_back_to_defaults(junk):
    names = "sample target step round rounds rate use types segment changes node zoom"
    names += " measure tool criterion tree_tab"
    for page in PAGES:
        assert Visitor(page, **dict.fromkeys(names.split(), junk)).text == default_text(page)


def test_the_launchers_file_is_loaded(tmp_path, monkeypatch):
    sample_frame("penguins.csv").to_parquet(tmp_path / "birds.parquet")
    monkeypatch.setenv(FILE_VARIABLE, str(tmp_path / "birds.parquet"))
    assert "about species" in Visitor().headline


def orders(**columns):
    days = pd.date_range("2024-01-01", periods=120)
    late = np.where(days.day_of_week > 4, "yes", "no")
    return pd.DataFrame({"day": days, "shop": "one", "n": range(-1, 119), **columns, "late": late})


def test_the_data_page_speaks_of_a_numeric_target_in_its_own_units():
    visitor = Visitor(sample="diamonds")
    assert "the average price is" in visitor.headline
    assert "bits" not in visitor.text


def test_a_date_is_suggested_for_the_hold_out_and_for_its_parts_until_it_is_taken_up():
    visitor = Visitor().upload(orders().to_csv(index=False)).click("Hold out the latest rows")
    assert (visitor.widget("hold_by").value, visitor.widget("hold_column").value) == ("latest", "day")
    assert "Holding out the latest by “day”" in visitor.text
    assert "day weekday" in visitor.click("Use its hour, weekday or month").text
    assert "is a date" not in visitor.text


@pytest.mark.parametrize(
    ("choices", "cause"),
    slow_after_first(
        [
            ({"weight": "n"}, "a weight cannot be negative"),
            ({"weight": "shop"}, "A weight must be a number"),
            ({"weight": "late"}, "“late”"),
            ({"hold_by": "group", "hold_column": "shop"}, "“shop” has only one value"),
            ({"hold_by": "latest", "hold_column": "once"}, "“once” has only one value"),
        ]
    ),
)
def test_a_question_that_cannot_be_asked_gets_its_cause_and_keeps_the_settings(choices, cause):
    visitor = Visitor().upload(orders(once="2024-05-01").to_csv(index=False))
    for page in "data", "tree":
        assert cause in visitor.go(page, **choices).errors
        assert {name: visitor.widget(name).value for name in choices} == choices
    assert visitor.go("data").tables


def test_a_cut_is_typed_as_the_file_writes_it():
    rows = "".join(f"{n % 3};{n},25;{1 + n:02d}/09/2024;${1000 + 20 * n:,}.00\n" for n in range(28))
    visitor = Visitor().upload("g;size;day;pay\n" + rows)
    for target, cut, below in ("size", "6,5", 7), ("pay", "$1,200.00", 11), ("day", "03/09/2024", 3):
        visitor.go("data", target=target, target_as="classes").set("cut", cut)
        assert visitor.figures[0]["data"][0]["x"] == [below]


def test_rows_are_numbered_as_in_the_file():
    visitor = Visitor().upload("Sales report\n\na,y\n" + "p,1\nq,0\n" * 250)
    assert visitor.tables[0]["Row"][:2].tolist() == [4, 5]

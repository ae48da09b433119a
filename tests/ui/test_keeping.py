"""Nothing that the user did is lost: not to a second upload, an edit, another sheet or a reload."""

import json

import pytest

from infogain.analysis.record import FOR_UPLOADS
from infogain.cli import FILE_VARIABLE
from infogain.ui.shell import uploads
from tests.reading.files import workbook
from tests.ui.visitor import Visitor

pytestmark = pytest.mark.usefixtures("one_shuffle")

WALKS = "sky,wind,code,walk\nsun,low,1,yes\nrain,low,2,no\nsun,high,1,yes\nrain,high,2,no\n"
PETS = "size,pet\nsmall,cat\nbig,dog\n"
SHEETS = {name: [["a", "b", "y"], ["p", "r", 1], ["q", "s", 0]] for name in ("One", "Two")}


def own_tables(visitor):
    titles = visitor.widget("table").options
    return titles[titles.index("Type a table") + 1 :]


def test_uploads_stand_side_by_side_each_with_its_choices():
    visitor = Visitor().upload(WALKS, "walks.csv").set("target", "wind").upload(PETS, "pets.csv")
    assert visitor.widget("target").value == "pet"
    assert visitor.upload(WALKS, "walks.csv").widget("target").value == "wind"
    assert visitor.upload(WALKS + "sun,low,1,no\n", "walks.csv").widget("target").value == "wind"
    assert own_tables(visitor) == ["File: pets.csv", "File: walks.csv", "File: walks.csv (2)"]


def test_no_upload_is_dropped_unasked(monkeypatch):
    monkeypatch.setattr(uploads, "MAX_FILES", 2)
    visitor = Visitor().upload(WALKS, "1.csv").upload(WALKS, "2.csv").upload(PETS, "3.csv")
    assert "To open “3.csv”, forget one" in visitor.text
    assert own_tables(visitor.click("Keep them all")) == ["File: 1.csv", "File: 2.csv"]
    visitor.upload(PETS, "3.csv").click("` Forget 1.csv `")
    assert own_tables(visitor) == ["File: 2.csv", "File: 3.csv"]
    assert "about pet" in visitor.explain("pet").headline


def test_a_second_edit_of_the_original_spares_the_first_copy():
    visitor = Visitor().edit("rows", edited_rows={2: {"5": "No"}}).set("table", "Play tennis")
    assert visitor.edit("rows", edited_rows={0: {"5": "Yes"}}).widget("table").value.endswith("(edited) (2)")
    assert visitor.set("table", "Play tennis (edited)").tables[0]["5"][:3].tolist() == ["No"] * 3


def test_renaming_keeps_the_target_the_types_and_what_was_left_out():
    visitor = (
        Visitor().upload(WALKS).go("data", target="sky", types='{"code":"category"}', use='{"wind":false}')
    )
    columns = visitor.set("names", "Sky, Wind, Code, Walk").go("data", data_tab="columns").tables[0]
    assert columns["Remark"][:2].tolist() == ["The target.", "Left out by choice."]
    assert (columns["Column"][2], columns["Type"][2]) == ("Code", "category")


def test_a_wrong_type_and_then_an_edit_do_not_empty_the_column():
    visitor = Visitor().upload(WALKS).go("data", types='{"sky":"number"}')
    visitor.edit("rows", edited_rows={0: {"1": "high"}}).go("data", types="{}")
    assert visitor.headline == "sky tells you most about walk: 1.000 of its 1.000 bits."


@pytest.mark.slow
def test_each_sheet_has_its_own_choices_and_the_picker_outlasts_an_edit_and_a_reload():
    book = workbook(SHEETS)
    visitor = Visitor().upload(book).set("target", "a").set("read_sheet", "Two")
    assert visitor.widget("target").value == "y"
    visitor = visitor.set("target", "b").returns().upload(book, key="return")
    assert visitor.set("read_sheet", "One").widget("target").value == "a"
    visitor.edit("rows", edited_rows={0: {"0": "z"}})
    assert visitor.set("read_sheet", "Two").widget("target").value == "b"


def test_a_table_that_was_typed_or_edited_comes_back_without_a_file():
    visitor = Visitor().set("table", "Type a table")
    visitor.edit("rows", edited_rows={0: {"0": "p", "2": "yes"}, 1: {"0": "q", "2": "no"}})
    typed = visitor.headline
    visitor.set("table", "Play tennis").edit("rows", edited_rows={2: {"5": "No"}})
    again = visitor.returns()
    assert (again.headline, again.link) == (visitor.headline, visitor.link)
    assert again.set("table", "Type a table").headline == typed


def test_of_the_launchers_file_only_the_choices_are_stored(tmp_path, monkeypatch):
    (tmp_path / "walks.csv").write_text(WALKS)
    monkeypatch.setenv(FILE_VARIABLE, str(tmp_path / "walks.csv"))
    visitor = Visitor().set("target", "wind")
    assert [table["name"] for table in visitor.to_store["tables"].values()] == [None]
    again = visitor.returns()
    assert (again.widget("target").value, own_tables(again)) == ("wind", ["File: walks.csv"])


def test_a_visitor_need_not_wait_for_a_browser_that_does_not_answer():
    visitor = Visitor(at="0123abcd-012345")
    assert "Opening your table" in visitor.text
    assert "PlayTennis" in visitor.click("Go on without it").headline


@pytest.mark.parametrize("key", ["tennis", "typed", "a-b", "ok"])
def test_stored_junk_opens_nothing_and_can_be_forgotten(key):
    record = {"format": 1, "title": "Play tennis", "file": "x", "defaults": {}, "choices": {}}
    text = json.dumps(record)[: -1 if key == "ok" else None]
    visitor = Visitor().hears(found=7).hears(found=[{"key": key, "record": text, "has_file": True}])
    assert own_tables(visitor) == []
    assert "cannot be opened" in visitor.text
    assert visitor.click("Forget").to_store["forgotten"] == [key]


def chosen(visitor):
    visit = visitor.app.session_state["visit"]
    return visit.workspaces[visit.table].analysis


@pytest.mark.slow
@pytest.mark.parametrize("reloads", [False, True])
def test_choices_carry_over_only_to_the_same_columns_and_the_page_says_so(reloads):
    visitor = Visitor().upload(WALKS, "train.csv").go("data", weight="code", use='{"sky":false}')
    first = chosen(visitor)
    if reloads:
        visitor = visitor.set("table", "Play tennis").returns()
    visitor.upload("sky,code,pet\nsun,1,cat\nrain,2,dog\n", "train.csv", answers=False)
    assert chosen(visitor) == FOR_UPLOADS
    assert "This table starts fresh" in visitor.text
    visitor.upload(WALKS + "sun,low,1,no\n", "train.csv")
    assert chosen(visitor) == first
    assert "same columns as the earlier “train.csv”, so its choices carried over" in visitor.text
    assert chosen(visitor.click("Start fresh")) == FOR_UPLOADS
    assert "carried over" not in visitor.text


def test_a_second_paste_starts_fresh():
    visitor = Visitor().paste(WALKS).set("target", "wind").paste("wind,pet\nlow,cat\nhigh,dog\n")
    assert (visitor.widget("target").value, visitor.offered) == (None, ["pet", "wind"])


def test_after_a_file_that_fails_a_stored_table_opens():
    visitor = Visitor().upload(WALKS).set("table", "Play tennis").returns()
    assert "was not opened" in visitor.upload(b"\x89PNG\r\n\x1a\n\0\0", "cat.png").errors
    assert "about walk" in visitor.set("table", "File: mine.csv").upload(WALKS, key="return").headline
    assert not visitor.errors


@pytest.mark.slow
@pytest.mark.parametrize("fee", ["1,5", "2"])
def test_an_edited_file_keeps_its_separator_and_its_decimal_mark_after_a_reload(fee):
    visitor = Visitor().upload(f"fee;y\n{fee};p\n3;q\n").edit("rows", edited_rows={1: {"1": "r"}})
    lines = visitor.returns().download("Download table").decode("utf-8-sig").splitlines()
    assert lines[:2] == ["fee;y", f"{fee};p"]


@pytest.mark.slow
def test_the_values_in_one_row_outlast_a_reload_until_another_row_is_chosen():
    link = {"decide_tab": "use", "use_on": "row"}
    visitor = Visitor("decide", **link).set("example Outlook", "Rain").returns("decide")
    assert visitor.widget("example Outlook").value == "Rain"
    assert visitor.set("row", 3).widget("example Outlook").value == "Sunny"
    visitor = Visitor().upload(WALKS).go("decide", **link).set("example sky", "rain")
    visitor = visitor.returns("decide").upload(WALKS, key="return")
    assert visitor.widget("example sky").value == "rain"
    assert visitor.click("Undo your values").widget("example sky").value == "sun"


def test_a_cut_on_an_earlier_target_outlasts_a_reload():
    fees = "fee,y\n" + "".join(f"{n}.5,{n % 2}\n" for n in range(30))
    visitor = Visitor().upload(fees).set("target", "fee").set("target_as", "classes").set("cut", "7")
    visitor = visitor.set("target", "y").returns().upload(fees, key="return")
    assert visitor.set("target", "fee").widget("cut").value == "7"


def test_cells_that_clash_with_another_tabs_are_kept_as_a_copy():
    visitor = Visitor().set("table", "Type a table").edit("rows", edited_rows={0: {"0": "p", "2": "yes"}})
    visitor.hears(troubles={"typed": "clash"})
    ((key, table),) = visitor.to_store["tables"].items()
    assert key != "typed"
    assert json.loads(table["record"])["cells"][1] == ["p", "", "yes"]
    assert visitor.widget("table").value == "Typed table (copy)"
    assert "Both are kept" in visitor.text

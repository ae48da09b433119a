"""A visitor's tables come back from their own browser, and from no one else's."""

import json
import os

import pytest
from playwright.sync_api import expect

from scripts.browsing import choose, headline, new_page, press, serving, settle, upload

pytestmark = pytest.mark.xdist_group("browser")
WALKS = b"sky;wind;walk\nsun;low;yes\nrain;low;no\nsun;high;yes\nrain;high;no\nrain;high;no\n"
PETS = b"size,pet\nsmall,cat\nbig,dog\nsmall,cat\nbig,dog\n"
IN_STORE = """([name, call, ...given]) => new Promise(done => {
    indexedDB.open("infogain").onsuccess = ({target: {result: base}}) => {
        const request = base.transaction(name, "readwrite").objectStore(name)[call](...given);
        request.transaction.oncomplete = () => { base.close(); done(request.result); };
    };
})"""


def stored(page, name="tables", call="getAll", *given):
    page.evaluate("window.infogainStorage.wake()")
    return page.evaluate(IN_STORE, [name, call, *given])


def box(page, label):
    return page.get_by_role("combobox", name=label, exact=True).first


def reload(page):
    stored(page)
    page.reload()
    settle(page)


def test_a_reload_brings_back_each_table_with_its_choices_and_only_to_its_owner(visit, tmp_path):
    page = visit("/ranking")
    (tmp_path / "pets.csv").write_bytes(PETS)
    page.get_by_test_id("stSidebar").locator("input[type=file]").set_input_files(tmp_path / "pets.csv")
    expect(headline(page)).to_have_text("What do you want to explain?")
    settle(page)
    page.locator("[class*=st-key-explain-pet] button").click()
    expect(headline(page)).to_contain_text("about pet")
    settle(page)
    choose(page, "Target", "size")
    upload(page, "walks.csv", WALKS)
    choose(page, "Target", "wind")
    page.get_by_role("tab", name="Table").click()
    settle(page)
    (tmp_path / "pets.csv").unlink()
    before = headline(page).inner_text(), page.url, page.evaluate("history.length")

    reload(page)
    assert (headline(page).inner_text(), page.url, page.evaluate("history.length")) == before
    expect(page.get_by_role("tab", selected=True)).to_have_text("Table")
    choose(page, "Table", "File: pets.csv")
    expect(headline(page)).to_contain_text("pet tells you most about size")
    page.go_back()
    expect(headline(page)).to_have_text(before[0])

    stranger = visit(page.url)
    expect(stranger.get_by_text("which this browser does not keep")).to_be_visible()
    expect(box(stranger, "Table")).to_have_value("Play tennis")
    expect(stranger.get_by_role("button", name="Stored tables")).to_have_count(0)

    press(page, "Stored tables (2)")
    page.locator("[class*=st-key-forget-]").get_by_role("button").first.dblclick(delay=150)
    expect(page.get_by_role("button", name="Stored tables (1)")).to_be_visible()
    settle(page)
    assert (len(stored(page)), stored(page, "files", "count")) == (1, 1)


def test_a_restarted_server_gets_the_table_back_unasked(visit, port):
    with serving(port=port) as first:
        page = visit(f"{first.url}/ranking")
        upload(page, "walks.csv", WALKS)
        choose(page, "Target", "wind")
        stored(page)
        old_visit = page.evaluate("infogainStorage.data.visit")
    with serving(port=port):
        page.wait_for_function(
            "old => infogainStorage.data.visit !== old && !infogainStorage.data.isWaiting",
            arg=old_visit,
            timeout=120_000,
        )
        settle(page)
        expect(box(page, "Target")).to_have_value("wind")
        choose(page, "Target", "sky")
        expect(headline(page)).to_contain_text("walk tells you most about sky")


def another_tab(page, url):
    other = new_page(page.context)
    other.goto(url)
    settle(other)
    return other


def test_two_tabs_on_one_table_each_come_back_to_their_own_choices(visit):
    page = visit("/ranking")
    upload(page, "walks.csv", WALKS)
    stored(page)
    other = another_tab(page, page.url)
    expect(box(other, "Target")).to_have_value("walk")
    settle(other)
    choose(other, "Target", "wind")
    assert json.loads(stored(other)[0])["choices"]["target"] == "wind"
    reload(page)
    expect(box(page, "Target")).to_have_value("walk")


def test_forget_holds_in_another_tab_until_the_file_is_uploaded_again(visit):
    page = visit("/ranking")
    page.evaluate("void (navigator.storage.persist = async () => (window.wasAsked = true))")
    upload(page, "walks.csv", WALKS)
    stored(page)
    assert page.evaluate("window.wasAsked")
    other = another_tab(page, page.url)
    expect(box(other, "Target")).to_have_value("walk")
    press(other, "Stored tables (1)")
    press(other, "Forget")
    assert stored(other) == []
    choose(page, "Target", "wind")
    expect(page.get_by_text("forgotten in another tab")).to_be_visible()
    assert (stored(page), stored(page, "files")) == ([], [])
    upload(page, "walks.csv", WALKS)
    expect(page.get_by_text("forgotten in another tab")).to_be_hidden()
    assert (len(stored(page)), stored(page, "files", "count")) == (1, 1)


def test_no_tab_writes_over_the_cells_that_another_has_typed(visit):
    def name_columns(tab, names):
        tab.get_by_role("textbox", name="Column names").fill(names)
        tab.keyboard.press("Enter")
        settle(tab)

    def stored_names(tab):
        return sorted("".join(json.loads(record)["cells"][0]) for record in stored(tab))

    page = visit("/")
    choose(page, "Table", "Type a table")
    name_columns(page, "a, b, c")
    stored(page)
    other = another_tab(page, page.url)
    expect(box(other, "Target")).to_have_value("c")
    name_columns(page, "a, b, c, d")
    assert stored_names(page) == ["abcd"]
    choose(other, "Target", "a")
    expect(other.get_by_text("Reload to see its cells")).to_be_visible()
    reload(other)
    expect(other.get_by_role("textbox", name="Column names")).to_have_value("a, b, c, d")

    name_columns(other, "a, b, c, d, e")
    assert stored_names(other) == ["abcde"]
    name_columns(page, "a, b, c, d, f")
    expect(box(page, "Table")).to_have_value("Typed table (copy)")
    settle(page)
    assert stored_names(page) == ["abcde", "abcdf"]


def test_blocked_storage_is_said_and_all_else_works(visit):
    script = {"source": "indexedDB.open = () => { throw new DOMException('', 'SecurityError') }"}
    page = visit("/ranking", devtools={"Page.enable": {}, "Page.addScriptToEvaluateOnNewDocument": script})
    upload(page, "walks.csv", WALKS)
    expect(page.get_by_text("does not let the page store anything")).to_be_visible()
    expect(headline(page)).to_contain_text("sky tells you most about walk")
    page.reload()
    expect(page.get_by_text("which this browser does not keep")).to_be_visible()


def test_full_storage_is_said_and_the_choices_wait_for_the_file(visit, server):
    quota = {"origin": server.url, "quotaSize": 200_000}
    page = visit("/ranking", devtools={"Storage.overrideQuotaForOrigin": quota})
    content = b"note,a,y\n" + b"".join(
        b"%s,p,%d\n" % (os.urandom(4000).hex().encode(), n % 2) for n in range(99)
    )
    upload(page, "large.csv", content)
    expect(page.get_by_text("storage is full")).to_be_visible()
    choose(page, "Target", "a")
    reload(page)
    expect(box(page, "Table")).to_have_value("Play tennis")
    upload(page, "large.csv", content)
    expect(box(page, "Target")).to_have_value("a")


def test_what_is_damaged_in_storage_is_named_and_can_be_forgotten(visit):
    page = visit("/ranking")
    upload(page, "walks.csv", WALKS)
    (key,) = stored(page, "tables", "getAllKeys")
    stored(page, "tables", "put", '{"format": 2}', "newer")
    page.evaluate(IN_STORE.replace("...given);", f"new Blob(['a,b']), '{key}');"), ["files", "put"])
    reload(page)
    expect(page.get_by_text("copy is damaged")).to_be_visible()
    press(page, "Stored tables (2)")
    expect(page.get_by_text("stored by a newer release")).to_be_visible()
    press(page, "Forget all")
    assert (stored(page), stored(page, "files")) == ([], [])
    assert not page.evaluate("Object.keys(sessionStorage).filter(key => key.startsWith('infogain'))")
    expect(page.get_by_role("button", name="Stored tables")).to_have_count(0)

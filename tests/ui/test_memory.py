"""One budget for all visitors: results go first, then work or a file is refused, and nothing is lost."""

import gc
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from unittest.mock import Mock, patch
from weakref import WeakKeyDictionary

import pytest
import streamlit as st

from infogain.analysis.cache import Cache
from infogain.analysis.sources import Source
from infogain.data.dataset import Dataset
from infogain.progress import checkpoint
from infogain.reading import Table
from infogain.ui.browser import internals
from infogain.ui.state import memory, sweeper, upload_buffer
from tests.ui.test_keeping import PETS, WALKS, own_tables
from tests.ui.visitor import PAGES, Visitor

pytestmark = pytest.mark.usefixtures("one_shuffle")

MB = 10**6
# Over a MB in few rows, so that it counts as large and is still quick to work on.
LARGE = WALKS + f"sun,low,{'x' * 6000},yes\nrain,low,{'x' * 6000},no\n" * 100


class Server:
    """Stands for the process, whose real size is that of all the tests so far."""

    budget, taken = 690 * MB, memory.SERVER


@pytest.fixture
def server(monkeypatch):
    server, store = Server(), Cache(200 * MB)
    monkeypatch.setattr(memory, "store", lambda: store)
    monkeypatch.setattr(memory, "in_use", lambda: server.taken + store.size)
    monkeypatch.setattr(memory, "budget", lambda: server.budget)
    monkeypatch.setattr(memory, "tidy", lambda: None)  # It is slow, and could not change `taken`.
    monkeypatch.setattr(memory, "_tables", WeakKeyDictionary())
    monkeypatch.setattr(memory, "_holders", WeakKeyDictionary())
    return server


def large_table(name):
    source = Source(name, name.encode())
    memory.hold(source)
    memory.admit(source, 400_000, 20)
    return source


def test_results_go_first_and_then_an_upload_is_refused(server):
    visitor = Visitor().upload(PETS)
    spare = memory.store().get("spare", 0, lambda: bytes(100 * MB))
    server.taken = server.budget - 120 * MB
    assert " walk" in visitor.upload(LARGE, "first.csv").headline
    assert memory.store().get("spare", 0, object) is not spare

    server.taken = server.budget - 30 * MB
    assert "short of memory for a file" in visitor.upload(LARGE + "sun,low,1,no\n", "second.csv").errors
    assert own_tables(visitor) == ["File: first.csv", "File: mine.csv"]
    assert "about pet" in visitor.set("table", "File: mine.csv").headline


@pytest.mark.slow
@pytest.mark.parametrize("page", ["ranking", "tree", "boosting", "decide"])
def test_work_that_is_stopped_loses_nothing_and_gives_the_same_answer_later(server, page, monkeypatch):
    monkeypatch.setattr(memory, "_PER_CELL", 10_000)  # So that a short table is large work.

    def visitor_with_choices():
        return Visitor().upload(LARGE).go("data", target="sky", cross_validate=0, gradient_rounds=5)

    expected = visitor_with_choices().go(page).headline
    visitor = visitor_with_choices()
    server.taken = server.budget - 30 * MB
    assert "Your table and choices are kept" in visitor.go(page).errors
    server.taken = memory.SERVER
    assert (visitor.go(page).headline, visitor.errors) == (expected, "")


def test_a_table_that_could_never_fit_is_told_so(server):
    server.budget = memory.SERVER + memory.MARGIN + 15 * MB
    visitor = Visitor().upload(WALKS + "sun,low,1,yes\nrain,low,1,no\n" * 40_000)
    assert "80,004 rows of 4 columns need more memory than this server has" in visitor.errors
    assert own_tables(visitor) == []


def test_files_may_not_crowd_out_the_work_on_one_that_came_before(server):
    first, second, third = large_table("first"), Source("2", bytes(80 * MB)), Source("3", bytes(80 * MB))
    memory.hold(second)
    with pytest.raises(memory.ShortOfMemoryError):
        memory.hold(third)
    del second
    memory.hold(third)
    assert set(memory._tables) == {first, third}


def test_an_upload_is_let_go_as_soon_as_it_outgrows_the_room(server):
    server.budget = memory.SERVER + memory.MARGIN + 5 * MB
    fitting, outgrown = upload_buffer.UploadBuffer(), upload_buffer.UploadBuffer()
    fitting.write(bytes(3 * MB))
    for _ in range(4):
        outgrown.write(bytes(MB))
    assert outgrown.getvalue() == b""
    assert fitting.read() == bytes(3 * MB)
    assert "short of memory for a file" in Visitor().upload(outgrown.read()).errors


@pytest.mark.parametrize(("budget", "most_at_once"), [(690 * MB, 1), (2000 * MB, 3)])
def test_large_jobs_take_turns_only_where_they_do_not_fit_together(server, budget, most_at_once):
    server.budget, working, all_began = budget, set(), threading.Barrier(most_at_once)

    def work(source):
        with memory.working_on(source):
            working.add(source)
            all_began.wait(60)
            time.sleep(0.05)
            beside = len(working)
            all_began.wait(60)
            working.remove(source)
        return beside

    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(work, [large_table(name) for name in "abc"])) == {most_at_once}


@contextmanager
def another_visitors_job():
    """Keep a job on a large table running, until this block ends or the event that it gives is set."""
    began, end = threading.Event(), threading.Event()

    def work():
        with memory.working_on(large_table("theirs")):
            began.set()
            end.wait(60)

    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(work)
        assert began.wait(60), job.exception()
        try:
            yield job, end
        finally:
            end.set()


@pytest.fixture
def large_visitor(server):
    """A visitor with a fitted tree, on a table that counts as too large to share the server with another."""
    with patch.object(memory, "_PER_CELL", 200_000):
        return Visitor().upload(LARGE).click("Put it back").go("tree")


def test_a_cheap_click_does_not_wait_for_another_visitors_job(large_visitor, monkeypatch):
    monkeypatch.setattr(memory, "_CHEAP_SECONDS", 30)  # So that a slow computer makes no click dear.
    before = large_visitor.text
    with another_visitors_job() as (job, _):
        assert large_visitor.click("Back").text != before
        assert not job.done()


@pytest.mark.slow
def test_a_dear_click_waits_its_turn_and_is_not_lost(large_visitor, monkeypatch):
    monkeypatch.setattr(memory, "_CHEAP_SECONDS", -1)
    with another_visitors_job() as (_, end):
        monkeypatch.setattr(memory, "pulse", end.set)  # Called only while waiting.
        large_visitor.set("target", "sky")
        assert end.is_set()
    assert large_visitor.widget("target").value == "sky"


def test_work_out_of_turn_gives_way_when_memory_is_short_unless_its_turn_has_come(server):
    give_way, mine = Mock(side_effect=TimeoutError), large_table("mine")
    with another_visitors_job() as (job, end), memory.working_on(mine, give_way=give_way):
        checkpoint()
        with pytest.raises(TimeoutError):
            checkpoint(365 * MB)
        end.set()
        job.result()
        checkpoint(365 * MB)
    assert give_way.call_count == 1


def test_a_slow_download_cannot_be_pressed_again_while_it_is_made():
    visitor = Visitor("decide", decide_tab="use", use_on="file")
    visitor.upload("Wind,Humidity,Outlook\nWeak,High,Sunny\n", key="to_score")
    with patch("infogain.export.predictions.predictions_xlsx", lambda scored: st.stop()):
        visitor.click("As Excel")
    assert [button.disabled for button in visitor.app.button if button.label == "As Excel"] == [True]
    assert [button.disabled for button in visitor.run().app.button if button.label == "As Excel"] == [False]


@pytest.mark.slow
def test_the_pages_results_make_room_for_a_large_download(server, large_visitor):
    large_visitor.go("decide", decide_tab="use", use_on="file").upload(WALKS, key="to_score")

    def make(scored):
        server.taken = server.budget - memory.MARGIN - MB // 2  # Less is left than the table's results take.
        return b"the file"

    with patch("infogain.export.predictions.predictions_csv_bytes", make):
        assert large_visitor.download("Download with predictions") == b"the file"
    assert memory.store().size < MB


def test_a_refusal_advises_waiting_only_if_someone_else_holds_memory(server):
    def advice(content=b"a,b"):
        return str(memory.refusal(Source("new", content))).partition("You could ")[2].partition(", or")[0]

    fewer = "use a file with fewer rows or columns"
    assert (advice(), advice(b"PK\3\4")) == (fewer, f"save the sheet as CSV, {fewer}")
    held = large_table("mine")
    assert advice() == f"forget a table or remove a file that you no longer need, {fewer}"
    with patch.object(internals, "session_id", lambda: "someone else"):
        assert advice() == f"wait a few minutes for other visitors to finish, {fewer}"
        del held
        assert advice() == fewer


def test_the_caches_limit_rises_for_a_large_table_and_falls_when_it_has_gone(server):
    view, source = memory.store().private("made before"), large_table("large")
    assert view.max_bytes == pytest.approx(1.5 * 400_000 * (60 + 26 * 20))
    del source
    memory.fit_cache()
    assert view.max_bytes == pytest.approx(0.3 * 690 * MB)


def test_the_sweeper_goes_on_after_an_exception(server, monkeypatch, caplog):
    broken, sound = Mock(**{"forget.side_effect": RuntimeError}), Mock()
    monkeypatch.setattr(sweeper, "_visits", {"first": (broken, 0), "second": (sound, 0)})
    monkeypatch.setattr(sweeper, "internals", Mock(**{"is_connected.return_value": False}))
    clock = Mock(**{"sleep.side_effect": [None, None, SystemExit], "monotonic.return_value": 1000})
    monkeypatch.setattr(sweeper, "time", clock)
    with pytest.raises(SystemExit):
        sweeper._sweep(120)
    assert (sweeper._visits, sound.forget.call_count) == ({}, 1)
    assert "Freeing memory failed" in caplog.text


@pytest.mark.slow
def test_an_idle_visitor_holds_no_table_once_results_are_dropped(server):
    def tables():
        gc.collect()
        return {id(held) for held in gc.get_objects() if type(held) in (Table, Dataset)}

    visitor = Visitor().upload(WALKS + "sun,low,1,yes\nrain,low,2,no\nsun,high,3,no\n" * 400)
    visitor.go("data", rounds=2, gradient_rounds=2)  # Every view fits its models afresh.
    memory.store().shrink(0)
    before = tables()
    for page in PAGES:
        for view in visitor.views(page):
            memory.store().shrink(0)
            assert tables() <= before, view.link
        visitor.go(page, present=1)
        memory.store().shrink(0)
        assert tables() <= before, visitor.link
        visitor.go(page)

"""One visitor's state: their tables, each with its analysis and its view."""

import itertools
import secrets
from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from infogain.analysis.cache import Cache
from infogain.analysis.loading import Loaded, load
from infogain.analysis.record import Analysis, Reading
from infogain.analysis.samples import FOR_TYPING, SAMPLES
from infogain.analysis.saved.stored import StoredTable
from infogain.analysis.sources import Source, sample_source
from infogain.ui.state import memory, sweeper

FIRST_SAMPLE = "tennis"
SAVED_TITLE = "Saved: "
TYPED, TYPED_TITLE = "typed", "Type a table"
BLANK_CELLS = [["A", "B", "Class"], *[["", "", ""]] * 4]

_OF_NO_TABLE = {"tool", "entropy_tab", "unit", "input", "example", "counts", "symbols", "message"}
_OF_NO_TABLE |= {"split_example", "split", "classes", "impurity", "grouping", "present", "lesson"}


@dataclass
class Workspace:
    """A table, the `analysis` chosen for it, and the `view`: the open tab, step and so on."""

    title: str
    source: Source
    defaults: Analysis
    analysis: Analysis
    view: dict[str, str] = field(default_factory=dict)
    # The analysis of each sheet, and below of each target, that the visitor has switched away from.
    other_sheets: dict[str | None, Analysis] = field(default_factory=dict)
    original: str | None = None  # The key of the table that this is an edited copy of.
    other_targets: list[Analysis] = field(default_factory=list)
    # The visitor's own words for each outcome that was left, by its target and its classes.
    outcome_words: dict[tuple[str, frozenset[str]], str] = field(default_factory=dict, kw_only=True)
    columns: tuple[str, ...] = ()  # A file's, as last read.
    csv_marks: tuple[str, str] | None = None  # Those of the file that this is an edited copy of.
    inherited_from: str = ""  # The title of the table whose choices it opened with, until that is dismissed.
    # The key and the target of another table, if this one has all its columns but that target.
    follows: tuple[str, str] | None = None
    to_score: Source | None = None
    read_to_score: Reading = field(default_factory=Reading)


class HistoryEntry(NamedTuple):
    """What Back and Forward return to. `typed` holds the cells of a table that can be edited."""

    table: str
    analysis: Analysis
    view: dict[str, str]
    typed: Source | None = None


@dataclass
class OpenRequest:
    """A file to open, or a new way to read an open one. Nothing changes unless it succeeds."""

    source: Source
    analysis: Analysis
    table: str | None = None  # The file's key, if it is open already.
    error: str = ""
    sheets: tuple[str, ...] = ()
    stored: str | None = None  # The key under which the browser stores its choices.
    is_upload: bool = False  # The visitor gave it just now, so it does not come from the browser's storage.


@dataclass
class BrowserStorage:
    """What the server knows of the tables stored in the browser, by their keys."""

    visit_name: str = field(default_factory=lambda: secrets.token_hex(8))
    has_answered: bool = False
    closed: dict[str, StoredTable] = field(default_factory=dict)  # Stored, and not open in this visit.
    fileless: set[str] = field(default_factory=set)  # Closed, and only the choices are stored.
    unreadable: list[str] = field(default_factory=list)
    forgotten: list[str] = field(default_factory=list)
    troubles: dict[str, str] = field(default_factory=dict)  # Why an open table could not be stored.
    uploads: Counter[str] = field(default_factory=Counter)  # How often each file was given in this visit.
    asked_for: str | None = None  # Its file is on its way to the server.


@dataclass
class Visit:
    """All that the server remembers of one browser tab."""

    workspaces: dict[str, Workspace] = field(default_factory=dict)
    table: str = FIRST_SAMPLE  # The key of the workspace in use.
    table_version: int = 0  # Rises at each switch of table, so that a late click on the old one is ignored.
    first_table: str = FIRST_SAMPLE
    launched: str | None = None  # The key of the table named on the command line.
    browser: BrowserStorage = field(default_factory=BrowserStorage)
    page: str | None = None
    playing: float | None = None  # During playback, the time when the next step is due.
    request: OpenRequest | None = None
    notice: str = ""  # Why the table that was asked for is not the one in use.
    wanted_file: str | None = None  # The label of the download that was just clicked.
    addresses: deque[dict[str, str]] = field(default_factory=lambda: deque([{}], maxlen=6))  # The latest.
    history: dict[str, HistoryEntry] = field(default_factory=dict)
    # After a restart the browser still sends the old visit's widgets, whose keys must match none of ours.
    serials: Iterator[int] = field(default_factory=lambda: itertools.count(secrets.randbits(40)))
    owner: object = field(default_factory=object)  # Marks this visit's results in the shared cache.

    def cache_for(self, source: Source) -> Cache:
        """This visitor's private cache. A result is computed once there is memory for work on `source`."""
        return memory.store().private(self.owner, partial(memory.working_on, source))

    @property
    def cache(self) -> Cache:
        """The cache for the table in use. Only results on the samples are shared between visitors."""
        return self.cache_for(self.workspaces[self.table].source)


def visit() -> Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit()
        sweeper.free_when_closed(memory.store().private(st.session_state["visit"].owner))
    return st.session_state["visit"]


def workspace(key: str | None = None) -> Workspace:
    """The workspace with this key, by default the one in use."""
    spaces, key = visit().workspaces, key or visit().table
    if key == TYPED and key not in spaces:
        start = FOR_TYPING.changed("target.column", "Class")
        spaces[key] = Workspace(TYPED_TITLE, Source("table.csv", BLANK_CELLS), FOR_TYPING, start)
    elif key not in spaces:
        sample = SAMPLES[key]
        spaces[key] = Workspace(sample.title, sample_source(key), sample.analysis, sample.analysis)
    return spaces[key]


def analysis() -> Analysis:
    return workspace().analysis


def propose(changed: Analysis) -> None:
    """Make `changed` the analysis of the table in use."""
    workspace().analysis = changed


def use_table(key: str) -> None:
    """Switch to this table. Presenter mode and the calculators' inputs come along, being of no table."""
    now = visit()
    carried = {name: text for name, text in workspace().view.items() if name in _OF_NO_TABLE}
    now.table, now.table_version, now.playing, now.request = key, now.table_version + 1, None, None
    now.browser.asked_for, now.notice = None, ""
    own = {name: text for name, text in workspace().view.items() if name not in _OF_NO_TABLE}
    workspace().view = own | carried


def for_this_table(act: Callable[..., object]) -> Callable[..., None]:
    """A callback that does `act`, unless the visitor has switched to another table since it was made."""
    now, drawn_for = visit(), visit().table_version

    def guarded(*given: Any) -> None:
        if now.table_version == drawn_for:
            act(*given)

    return guarded


def own_tables() -> dict[str, Workspace]:
    """By key, the open uploads and edited copies."""
    return {key: space for key, space in visit().workspaces.items() if key not in SAMPLES and key != TYPED}


def titles() -> dict[str, str]:
    """By key, every table that can be chosen."""
    browser = visit().browser
    own = {key: table.title for key, table in browser.closed.items() if key not in browser.fileless}
    own |= {key: space.title for key, space in own_tables().items()}
    given = {key: sample.title for key, sample in SAMPLES.items()} | {TYPED: TYPED_TITLE}
    return given | dict(sorted(own.items(), key=lambda entry: entry[1].lower()))


def free_title(title: str) -> str:
    """The title, numbered if another table has it already."""
    taken = {*titles().values(), *(table.title for table in visit().browser.closed.values())}
    numbered = (f"{title} ({n})" for n in itertools.count(2))
    return next(title for title in itertools.chain([title], numbered) if title not in taken)


def add_table(space: Workspace, key: str | None = None) -> str:
    """Add a table to the visit under an unused title, and give its key."""
    space.title, key = free_title(space.title), key or secrets.token_hex(4)
    visit().workspaces[key] = space
    return key


def remove_table(key: str) -> None:
    """Remove a table from this visit and from the browser's storage."""
    now, browser = visit(), visit().browser
    if now.table == key:
        use_table(next((other for other in reversed(own_tables()) if other != key), FIRST_SAMPLE))
    if now.first_table == key:
        now.first_table = FIRST_SAMPLE
    if key not in SAMPLES and (space := now.workspaces.pop(key, None)):
        now.cache_for(space.source).forget()
    now.history = {name: entry for name, entry in now.history.items() if entry.table != key}
    browser.closed.pop(key, None)
    browser.fileless.discard(key)
    browser.unreadable = [other for other in browser.unreadable if other != key]
    browser.forgotten.append(key)


def edit_table(rows: list[list[str]], changed: Analysis, csv_marks: tuple[str, str]) -> None:
    """Give the table in use these cells. A sample or a file is copied first, and stays as it was."""
    now, space, source = visit(), workspace(), Source("table.csv", rows)
    if isinstance(space.source.content, bytes):
        copy = Workspace(f"{space.title} (edited)", source, space.defaults, changed, dict(space.view))
        copy.original, copy.csv_marks, copy.other_targets = now.table, csv_marks, list(space.other_targets)
        copy.to_score, copy.read_to_score = space.to_score, space.read_to_score
        now.table = add_table(copy)  # Not `use_table`, which would replace the grid that is being typed in.
    else:
        space.source, space.analysis = source, changed


def cache() -> Cache:
    """Only results on the samples are shared between visitors."""
    return memory.store() if visit().table in SAMPLES else visit().cache


def read(table: Workspace | OpenRequest) -> Loaded:
    """The table as its analysis says to read it, from the visitor's private cache unless it is a sample."""
    is_sample = any(table is visit().workspaces.get(key) for key in SAMPLES)
    results = memory.store() if is_sample else visit().cache_for(table.source)
    return load(table.source, table.analysis.reading, results, max_mb())


def max_mb() -> int:
    return st.get_option("server.maxUploadSize")

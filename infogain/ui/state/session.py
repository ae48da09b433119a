"""One visitor's tables, each with its analysis and its view."""

import itertools
import secrets
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import streamlit as st

from infogain.analysis.cache import Cache
from infogain.analysis.record import Analysis, Reading
from infogain.analysis.samples import FOR_TYPING, SAMPLES
from infogain.analysis.saved.stored import StoredTable
from infogain.analysis.sources import Source, sample_source
from infogain.ui.state import memory, sweeper

FIRST_SAMPLE = "tennis"
SAVED_TITLE = "Saved: "
TYPED, TYPED_TITLE = "typed", "Type a table"
BLANK_CELLS = [["A", "B", "Class"], *[["", "", ""]] * 4]

_CALCULATOR_INPUTS = {"tool", "entropy_tab", "unit", "input", "example", "counts", "symbols", "message"}
_CALCULATOR_INPUTS |= {"split_example", "split", "classes", "impurity"}


@dataclass
class Workspace:
    """A table, the `analysis` chosen for it since its `defaults`, and the `view` that is taken of it.

    `other_sheets` keeps the analysis of each sheet that was left. An edited copy names its `original`.
    `other_targets` keeps that of each target that was left. An upload that `follows` another table has its
    columns but for the target, and names both.
    """

    title: str
    source: Source
    defaults: Analysis
    analysis: Analysis
    view: dict[str, str] = field(default_factory=dict)
    other_sheets: dict[str | None, Analysis] = field(default_factory=dict)
    original: str | None = None
    other_targets: dict[object, Analysis] = field(default_factory=dict)
    follows: tuple[str, str] | None = None
    to_score: Source | None = None
    read_to_score: Reading = field(default_factory=Reading)
    # What was entered in the form for one example, and the row that the form started from.
    example: dict[str, str] = field(default_factory=dict)
    example_of: object = None


class Moment(NamedTuple):
    """What Back and Forward return to. `typed` holds the cells of a table that can be edited."""

    table: str
    analysis: Analysis
    view: dict[str, str]
    typed: Source | None = None


@dataclass
class Attempt:
    """A file to open, or a new way to read the open `table`. Nothing changes unless it succeeds.

    `stored` is the key under which the browser has the file's choices. A `dropped` file was given just now.
    """

    source: Source
    analysis: Analysis
    table: str | None = None
    error: str = ""
    sheets: tuple[str, ...] = ()
    stored: str | None = None
    dropped: bool = False


@dataclass
class Browser:
    """What a visit knows of the browser's storage, by the tables' keys.

    `closed` are stored and not open, and of the `fileless` among them only the choices are. `troubles` say
    why an open table could not be stored. `asked_for` is on its way to the server.
    """

    visit_name: str = field(default_factory=lambda: secrets.token_hex(8))
    has_answered: bool = False
    closed: dict[str, StoredTable] = field(default_factory=dict)
    fileless: set[str] = field(default_factory=set)
    unreadable: list[str] = field(default_factory=list)
    forgotten: list[str] = field(default_factory=list)
    troubles: dict[str, str] = field(default_factory=dict)
    asked_for: str | None = None


@dataclass
class Visit:
    """`table` is the key of the workspace in use, and `turn` counts the changes of table.

    `playing` is when the next step of a playback is due. `addresses` are the latest in the browser.
    `launched` is the table that was named on the command line. `notice` says why another is not in use.
    """

    workspaces: dict[str, Workspace] = field(default_factory=dict)
    table: str = FIRST_SAMPLE
    first_table: str = FIRST_SAMPLE
    launched: str | None = None
    browser: Browser = field(default_factory=Browser)
    turn: int = 0
    page: str | None = None
    playing: float | None = None
    attempt: Attempt | None = None
    notice: str = ""
    wanted_file: str | None = None
    addresses: deque[dict[str, str]] = field(default_factory=lambda: deque([{}], maxlen=6))
    moments: dict[str, Moment] = field(default_factory=dict)
    # After a restart the browser still sends the old visit's widgets, whose keys must match none of ours.
    serials: Iterator[int] = field(default_factory=lambda: itertools.count(secrets.randbits(40)))
    owner: object = field(default_factory=object)

    def cache_for(self, source: Source) -> Cache:
        """Results that no other visitor gets, worked out when there is room for a job on `source`."""
        return memory.store().private(self.owner, partial(memory.working_on, source))

    @property
    def cache(self) -> Cache:
        return self.cache_for(self.workspaces[self.table].source)


def visit() -> Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit()
        sweeper.watch_over(memory.store().private(st.session_state["visit"].owner))
    return st.session_state["visit"]


def workspace(key: str | None = None) -> Workspace:
    """By default, the one in use."""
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
    """The calculators do not depend on a table, so their inputs come along."""
    now = visit()
    carried = {name: text for name, text in workspace().view.items() if name in _CALCULATOR_INPUTS}
    now.table, now.turn, now.playing, now.attempt = key, now.turn + 1, None, None
    now.browser.asked_for, now.notice = None, ""
    own = {name: text for name, text in workspace().view.items() if name not in _CALCULATOR_INPUTS}
    workspace().view = own | carried


def own_tables() -> dict[str, Workspace]:
    return {key: space for key, space in visit().workspaces.items() if key not in SAMPLES and key != TYPED}


def titles() -> dict[str, str]:
    """By key, every table that can be chosen."""
    browser = visit().browser
    own = {key: table.title for key, table in browser.closed.items() if key not in browser.fileless}
    own |= {key: space.title for key, space in own_tables().items()}
    given = {key: sample.title for key, sample in SAMPLES.items()} | {TYPED: TYPED_TITLE}
    return given | dict(sorted(own.items(), key=lambda entry: entry[1].lower()))


def free_title(title: str) -> str:
    taken = {*titles().values(), *(table.title for table in visit().browser.closed.values())}
    numbered = (f"{title} ({n})" for n in itertools.count(2))
    return next(title for title in itertools.chain([title], numbered) if title not in taken)


def add_table(space: Workspace, key: str | None = None) -> str:
    """Keep a table beside the others, under a title of its own, and give its key."""
    space.title, key = free_title(space.title), key or secrets.token_hex(4)
    visit().workspaces[key] = space
    return key


def remove_table(key: str) -> None:
    """From this visit, and from the browser's storage."""
    now, browser = visit(), visit().browser
    if now.table == key:
        use_table(next((other for other in reversed(own_tables()) if other != key), FIRST_SAMPLE))
    if now.first_table == key:
        now.first_table = FIRST_SAMPLE
    if key not in SAMPLES and (space := now.workspaces.pop(key, None)):
        now.cache_for(space.source).forget()
    now.moments = {name: moment for name, moment in now.moments.items() if moment.table != key}
    browser.closed.pop(key, None)
    browser.fileless.discard(key)
    browser.unreadable = [other for other in browser.unreadable if other != key]
    browser.forgotten.append(key)


def edit_table(rows: list[list[str]], changed: Analysis) -> None:
    """Edits go to a copy, so that a sample's links and an upload's bytes stay what they were."""
    now, space, source = visit(), workspace(), Source("table.csv", rows)
    if isinstance(space.source.content, bytes):
        title, view = f"{space.title} (edited)", dict(space.view)
        # It is the same turn, so that the grid being typed in stays as it is.
        now.table = add_table(Workspace(title, source, space.defaults, changed, view, original=now.table))
        workspace().to_score, workspace().read_to_score = space.to_score, space.read_to_score
    else:
        space.source, space.analysis = source, changed


def cache() -> Cache:
    """Only results on the samples are shared between visitors."""
    return memory.store() if visit().table in SAMPLES else visit().cache_for(workspace().source)


def max_mb() -> int:
    return st.get_option("server.maxUploadSize")

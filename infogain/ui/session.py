"""One visitor's tables, each with its analysis, and the link that holds them."""

import itertools
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

import streamlit as st

from infogain.analysis import links
from infogain.analysis.cache import Cache
from infogain.analysis.record import Analysis
from infogain.analysis.samples import FOR_TYPING, SAMPLES
from infogain.analysis.sources import Source, sample_source

FIRST_SAMPLE = "tennis"
UPLOAD, TYPED = "upload", "typed"

_CALCULATOR_INPUTS = {"tool", "entropy_tab", "unit", "input", "example", "counts", "symbols", "message"}
_CALCULATOR_INPUTS |= {"split_example", "split", "classes"}

# Only results on the samples are shared between visitors.
_SHARED = Cache(per_kind=8)


@dataclass
class Workspace:
    """A table, the `analysis` chosen for it since its `defaults`, and the `view` that is taken of it."""

    title: str
    source: Source
    defaults: Analysis
    analysis: Analysis
    view: dict[str, str] = field(default_factory=dict)
    to_score: tuple[str, bytes] | None = None
    # What was entered in the form for one example, and the row that the form started from.
    example: dict[str, str] = field(default_factory=dict)
    example_of: object = None


@dataclass
class Visit:
    """`table` is the key of the workspace in use. `playing` is when the next step of a playback is due."""

    workspaces: dict[str, Workspace] = field(default_factory=dict)
    table: str = FIRST_SAMPLE
    cache: Cache = field(default_factory=lambda: Cache(per_kind=2))
    page: str | None = None
    playing: float | None = None
    serials: Iterator[int] = field(default_factory=itertools.count)
    links_written: deque[dict[str, str]] = field(default_factory=lambda: deque([{}], maxlen=6))


def visit() -> Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit()
    return st.session_state["visit"]


def workspace() -> Workspace:
    spaces, key = visit().workspaces, visit().table
    if key == TYPED and key not in spaces:
        blank = Source("table.csv", [["A", "B", "Class"], *[["", "", ""]] * 4])
        spaces[key] = Workspace("Type a table", blank, FOR_TYPING, FOR_TYPING)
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
    carried = {name: text for name, text in workspace().view.items() if name in _CALCULATOR_INPUTS}
    visit().table, visit().playing = key, None
    own = {name: text for name, text in workspace().view.items() if name not in _CALCULATOR_INPUTS}
    workspace().view = own | carried


def cache() -> Cache:
    return _SHARED if visit().table in SAMPLES else visit().cache


def max_mb() -> int:
    return st.get_option("server.maxUploadSize")


def edit_table(rows: list[list[str]]) -> None:
    """Edits go to a copy, so that a sample's links and an upload's bytes stay what they were."""
    current, source = workspace(), Source("table.csv", rows)
    if isinstance(current.source.content, bytes):
        visit().table += " edited"
        copy = Workspace(
            f"{current.title} (edited)", source, current.defaults, current.analysis, dict(current.view)
        )
        visit().workspaces[visit().table] = copy
    else:
        current.source = source


def follow_link(page: str) -> None:
    """Take the settings from the address, unless it is one that this visit wrote a moment ago."""
    now, link = visit(), st.query_params.to_dict()
    arrived, now.page = now.page != page, page
    if arrived:
        now.playing = None
    if not link or link == now.links_written[-1] or (link in now.links_written and not arrived):
        return
    if (sample := link.pop("sample", None)) is not None:
        now.table = sample if sample in SAMPLES else FIRST_SAMPLE
        workspace().analysis, workspace().view = workspace().defaults, {}
    propose(links.read_link(link, analysis()))
    workspace().view |= {name: text for name, text in link.items() if name not in links.SPELLINGS}


def write_link() -> None:
    """A link cannot hold a user's own table, and says nothing about one."""
    now, space, link = visit(), workspace(), {}
    if now.table in SAMPLES:
        link = {"sample": now.table, **links.write_link(space.analysis, space.defaults), **space.view}
    if link != st.query_params.to_dict():
        st.query_params.from_dict(link)
    if link != now.links_written[-1]:
        now.links_written.append(link)

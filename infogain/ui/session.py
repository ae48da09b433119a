"""One visitor's tables and settings, and the link that holds them."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field

import streamlit as st

from infogain.analysis.cache import Cache
from infogain.analysis.samples import SAMPLES
from infogain.analysis.sources import Source, sample_source

FIRST_SAMPLE = "tennis"
UPLOAD, TYPED = "upload", "typed"

# Only results on the samples are shared between visitors.
_SHARED = Cache(per_kind=8)


@dataclass
class Workspace:
    """A table and what was set for it. Settings are text, as in a link, and fall back on `defaults`."""

    title: str
    source: Source
    defaults: Mapping[str, str] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)
    to_score: tuple[str, bytes] | None = None


@dataclass
class Visit:
    """`table` is the key of the workspace in use. `playing` is when the next step of a playback is due."""

    workspaces: dict[str, Workspace] = field(default_factory=dict)
    table: str = FIRST_SAMPLE
    cache: Cache = field(default_factory=lambda: Cache(per_kind=2))
    page: str | None = None
    playing: float | None = None
    links_written: deque[dict[str, str]] = field(default_factory=lambda: deque([{}], maxlen=6))


def visit() -> Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit()
    return st.session_state["visit"]


def workspace() -> Workspace:
    spaces, key = visit().workspaces, visit().table
    if key == TYPED and key not in spaces:
        blank = Source("table.csv", [["A", "B", "Class"], *[["", "", ""]] * 4])
        spaces[key] = Workspace("Type a table", blank, SAMPLES[FIRST_SAMPLE].settings)
    elif key not in spaces:
        spaces[key] = Workspace(SAMPLES[key].title, sample_source(key), SAMPLES[key].settings)
    return spaces[key]


def cache() -> Cache:
    return _SHARED if visit().table in SAMPLES else visit().cache


def max_mb() -> int:
    return st.get_option("server.maxUploadSize")


def edit_table(rows: list[list[str]]) -> None:
    """Edits go to a copy, so that a sample's links and an upload's bytes stay what they were."""
    current, source = workspace(), Source("table.csv", rows)
    if isinstance(current.source.content, bytes):
        visit().table += " edited"
        copy = Workspace(f"{current.title} (edited)", source, current.defaults, dict(current.settings))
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
        workspace().settings.clear()
    workspace().settings.update(link)


def write_link() -> None:
    """A link cannot hold a user's own table, and says nothing about one."""
    now = visit()
    link = {"sample": now.table, **workspace().settings} if now.table in SAMPLES else {}
    if link != st.query_params.to_dict():
        st.query_params.from_dict(link)
    if link != now.links_written[-1]:
        now.links_written.append(link)

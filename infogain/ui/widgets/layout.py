"""Tables, tabs and players that look and behave alike on every page."""

import time
from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from infogain.analysis.study import Study
from infogain.export.predictions import as_written
from infogain.export.spreadsheet import csv_bytes
from infogain.ui.browser.scripts import PLAYER
from infogain.ui.state import current, session
from infogain.ui.widgets import fields, text
from infogain.ui.widgets.downloads import download_file
from infogain.ui.widgets.view import Choice, Number, forget

MAX_SHOWN_CELLS = 40_000
_PLAY_SECONDS = 1.4


def toolbar() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom")


def table(frame: pd.DataFrame, formats: Mapping[str, Any] | None = None, **looks: Any) -> None:
    """Draw a table, cut short with a note if it is long. `formats` are number formats or column configs."""
    config = {
        name: st.column_config.NumberColumn(format=given) if isinstance(given, str) else given
        for name, given in (formats or {}).items()
    }
    rows = max(min(MAX_SHOWN_CELLS // max(frame.shape[1], 1), 2000), 20)
    st.dataframe(frame.iloc[:rows], hide_index=True, column_config=config, placeholder="", **looks)
    if len(frame) > rows:
        text.caption(f"The first {rows:,} of {len(frame):,} rows.")


def download(label: str, frame: Callable[[], pd.DataFrame], file: str) -> None:
    """Draw a button that downloads a CSV file. `frame` is called only after a click."""
    download_file(label, lambda: csv_bytes(frame(), *current.csv_marks()), file, "text/csv")


def download_rows(label: str, rows: Callable[[], pd.DataFrame], file: str, study: Study) -> None:
    """Draw a button that downloads some of the study's rows, with each cell as the file wrote it."""
    loaded = study.problem.loaded
    download(label, lambda: rows() if loaded.source.engine else as_written(rows(), loaded), file)


def python(code: str) -> None:
    st.code(code, "python", wrap_lines=True)


def tabs(key: str, panels: Mapping[str, Callable[[], None]], default: str = "") -> None:
    """Draw tabs, and run only the open one's panel. A link names a tab by its title's first word."""
    titles = {title.split()[0].lower(): title for title in panels}
    chosen = Choice(key, key, default or next(iter(titles)), titles)
    opened = titles[chosen.get()]
    drawn = fields.tabs(key, list(panels), opened, lambda title: chosen.set(title.split()[0].lower()))
    containers = dict(zip(panels, drawn, strict=True))
    with containers[opened]:
        panels[opened]()


def player(position: Number) -> int:
    """Draw Back, Play, Next and a slider that move `position`, and give its value."""
    visit, now, first, last = session.visit(), position.get(), position.low, position.high
    if first == last:
        return now
    if now == last:
        visit.playing = None

    def move(to: float) -> None:
        position.set(to)
        if to == position.default:
            forget(position.key)  # The default may move, as the last step does when the tree grows.

    def go(to: int) -> None:
        visit.playing = None
        move(min(max(to, first), last))

    def step(by: int) -> None:
        go(position.get() + by)

    @session.for_this_table
    def counted() -> None:
        if (to := st.session_state["player"]["go"]) is not None:
            go(int(to))

    def play_or_pause() -> None:
        visit.playing = None if visit.playing else time.monotonic() + _PLAY_SECONDS
        if visit.playing and now == last:
            move(first)

    @st.fragment(run_every=_PLAY_SECONDS / 4)
    def tick() -> None:
        if visit.playing and time.monotonic() >= visit.playing:
            step(1)
            if position.get() < last:
                visit.playing = time.monotonic() + _PLAY_SECONDS
            st.rerun()

    label, icon = ("Pause", ":material/pause:") if visit.playing else ("Play", ":material/play_arrow:")
    with st.container(horizontal=True, wrap=False, gap="xsmall", width="content"):
        fields.button("back", "Back", lambda: step(-1), disabled=now == first)
        fields.button("play", label, play_or_pause, icon=icon, width=92)
        fields.button("next", "Next", lambda: step(1), disabled=now == last, type="primary")
    fields.slider(position.key, position.label, first, last, now, move, help=position.help)
    with st.container(key="ticker"):
        PLAYER.show(key="player", data={"place": now, "first": first, "last": last}, on_go_change=counted)
        if visit.playing:
            tick()
    return now

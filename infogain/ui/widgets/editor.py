"""A grid of text cells that reports its whole content after each edit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from infogain.analysis.editing import MAX_ROWS, Rows
from infogain.ui.browser.scripts import GRID, PASTE
from infogain.ui.state import session


@dataclass
class _Grid:
    """A grid being edited. It began with `base`, and gets a new key when its cells change by other means."""

    base: Rows
    latest: Rows
    key: str
    table_version: int
    is_fallback: bool

    def entered(self) -> Rows:
        """The content that the browser last sent."""
        state = st.session_state.get(self.key, {})
        if self.is_fallback:
            return with_edits(self.base, state)
        names, *rows = self.base
        return [names, *state.get("rows", rows)]


def with_edits(base: Rows, edits: dict[str, Any]) -> Rows:
    """The content after the edits that `st.data_editor` reports."""
    names, *rows = base
    changed = [dict(enumerate(row)) for row in rows] + [{} for _ in edits.get("added_rows", [])]
    updates = {**edits.get("edited_rows", {}), **dict(enumerate(edits.get("added_rows", []), len(rows)))}
    for place, cells in updates.items():
        changed[int(place)] |= {int(column): cell or "" for column, cell in cells.items() if column.isdigit()}
    remaining = [row for place, row in enumerate(changed) if place not in edits.get("deleted_rows", [])]
    return [names, *([row.get(column, "") for column in range(len(names))] for row in remaining or [{}])]


def editor(name: str, content: Rows, on_edit: Callable[[Rows], None], max_rows: int = MAX_ROWS) -> None:
    """Draw a grid of `content`, whose first row is the column names. `on_edit` gets it after each edit."""
    visit, grid = session.visit(), st.session_state.get(f"{name} grid")
    if (
        not grid
        or (grid.latest, grid.table_version) != (content, visit.table_version)
        or grid.is_fallback != GRID.has_failed
        or grid.key not in st.session_state
    ):
        grid = _Grid(content, content, f"{name}_{next(visit.serials)}", visit.table_version, GRID.has_failed)
        st.session_state[f"{name} grid"] = grid

    def report() -> None:
        is_current = st.session_state[f"{name} grid"] is grid and grid.table_version == visit.table_version
        if is_current and (rows := grid.entered()) != grid.latest:
            on_edit(rows)
            grid.latest = rows

    # A newer click can stop a callback half way, and Streamlit does not call it again.
    if grid.entered() != grid.latest:
        report()
        st.rerun()

    if grid.is_fallback:
        _data_editor(grid, report)
    else:
        data = {"names": content[0], "rows": content[1:], "maxRows": max_rows}
        GRID.show(grid.key, data, on_rows_change=report)


def _data_editor(grid: _Grid, report: Callable[[], None]) -> None:
    """Draw Streamlit's own grid, which can lose cells that are typed while the page is busy."""
    # Columns go by number, so that no name can be mistaken for one of Streamlit's own.
    config = {str(place): st.column_config.TextColumn(title) for place, title in enumerate(grid.base[0])}
    frame = pd.DataFrame(grid.base[1:], columns=list(config), dtype="str")
    st.data_editor(
        frame,
        key=grid.key,
        on_change=report,
        column_config=config,
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
        height="content" if len(frame) < 20 else "auto",
    )


def watch_pastes(content: Rows, on_table: Callable[[str], None]) -> None:
    """Report a pasted block that is a table in itself: too wide, with the header, or into an empty grid."""
    names, *rows = content
    PASTE.show(
        key="paste",
        data={"names": names, "isBlank": not any(map(any, rows))},
        on_pasted_change=lambda: on_table(str(st.session_state["paste"]["pasted"])),
    )

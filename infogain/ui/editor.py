"""A grid of text cells that reports its whole content after each edit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

Rows = list[list[str]]


@dataclass
class _Sitting:
    """Streamlit reports edits against the `base` it was given, which must not change under the cursor."""

    base: Rows
    latest: Rows
    number: int


def _edited(base: Rows, edits: dict[str, Any]) -> Rows:
    names, *rows = base
    changed = [dict(enumerate(row)) for row in rows] + [{} for _ in edits.get("added_rows", [])]
    updates = {**edits.get("edited_rows", {}), **dict(enumerate(edits.get("added_rows", []), len(rows)))}
    for place, cells in updates.items():
        changed[int(place)] |= {int(column): cell or "" for column, cell in cells.items() if column.isdigit()}
    kept = [row for place, row in enumerate(changed) if place not in edits.get("deleted_rows", [])]
    return [names, *([row.get(column, "") for column in range(len(names))] for row in kept or [{}])]


def editor(name: str, content: Rows, on_edit: Callable[[Rows], None]) -> None:
    """`content` starts with a row of column names."""
    sitting = st.session_state.setdefault(f"{name} sitting", _Sitting(content, content, 0))
    if content != sitting.latest or f"{name}_{sitting.number}" not in st.session_state:
        sitting.base, sitting.latest, sitting.number = content, content, sitting.number + 1
    key = f"{name}_{sitting.number}"

    def report() -> None:
        sitting.latest = _edited(sitting.base, st.session_state[key])
        on_edit(sitting.latest)

    # Columns go by number, so that no name can be mistaken for one of Streamlit's own.
    config = {str(place): st.column_config.TextColumn(title) for place, title in enumerate(content[0])}
    frame = pd.DataFrame(sitting.base[1:], columns=list(config), dtype="str")
    st.data_editor(
        frame,
        key=key,
        on_change=report,
        column_config=config,
        num_rows="dynamic",
        hide_index=True,
        placeholder="",
        height="content" if len(frame) < 20 else "auto",
    )

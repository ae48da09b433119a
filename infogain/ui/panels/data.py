"""The Data page's panels: the findings, the tour, the rows and the columns."""

import csv
import hashlib
import io

import pandas as pd
import streamlit as st

from infogain.analysis.problem import Loaded
from infogain.analysis.sources import as_text
from infogain.analysis.study import Study
from infogain.charts.entropy import class_balance
from infogain.explain import drivers, performance
from infogain.ranking.order import trusted
from infogain.ui import current, fields, session, shell, text, widgets
from infogain.ui.editor import Rows, editor
from infogain.wording import counted, listed, quoted, shortened

MAX_EDITED_ROWS, MAX_EDITED_COLUMNS = 400, 40

TOUR = [
    ("Why bits?", "entropy", {"sample": "tennis", "tool": "coding", "example": "halving"}),
    ("Conditional entropy", "entropy", {"sample": "gladiator", "tool": "columns"}),
    ("The tennis root", "tree", {"sample": "tennis", "step": "1"}),
    ("The Rain branch", "tree", {"sample": "tennis", "step": "3"}),
    ("Boosting, round 1", "boosting", {"sample": "tennis", "round": "1"}),
    ("Round 2", "boosting", {"sample": "tennis", "round": "2", "candidate": "Temperature"}),
]


def _link(page: str, label: str, **query: str) -> None:
    st.page_link(
        shell.page(page),
        label=label,
        icon=":material/arrow_forward:",
        icon_position="right",
        query_params=query,
    )


def findings_cards(study: Study) -> None:
    data, ranking = study.data, study.ranking()
    with st.grid(3, min_column_width=260):
        with st.card(text.literal(f"Target: {shortened(data.target, 30)}")):
            widgets.chart(
                class_balance(data.class_names, data.class_counts), "balance", "The rows in each class"
            )
            if data.rows_without_target:
                text.caption(f"Left out: {counted(data.rows_without_target, 'row')} with no target.")
            _link("entropy", "See its entropy")
        with st.card("Top drivers"):
            best = trusted(ranking).iloc[:3]
            text.bullets(f"{shortened(row.attribute, 30)}: {row.gain:.3f} bits" for row in best.itertuples())
            if best.empty:
                text.say("No attribute stands out on its own.")
            _link("ranking", "See the ranking")
        with st.card("A small tree" if study.tree().n_leaves <= 20 else "The tree"):
            text.say(performance.tree_performance(study))
            with st.container(horizontal=True):
                _link("tree", "See the tree")
                _link("boosting", "Try boosting")
    flagged = [warning for warning in drivers.warnings(ranking) if warning[1] != drivers.BY_CHANCE]
    if flagged:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            named = listed([f"{quoted(name)} ({title})" for name, title, _ in flagged])
            text.warning(f"Check {named} before you trust the scores.")
            _link("ranking", "See the warnings", ranking_tab="warnings")


def tour() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown("**Tour**", width="content")
        for number, (label, page, query) in enumerate(TOUR, 1):
            st.page_link(
                shell.page(page), label=label, icon=f":material/counter_{number}:", query_params=query
            )


def _with_names(content: Rows, typed: str) -> Rows:
    """As many names as before rename the columns. Otherwise columns keep their cells by name."""
    names = [name.strip() for name in next(csv.reader([typed], skipinitialspace=True), []) if name.strip()]
    old, *rows = content
    if not 2 <= len(names) <= MAX_EDITED_COLUMNS:
        st.toast(f"A table needs from 2 to {MAX_EDITED_COLUMNS} columns.")
        return content
    if len(names) == len(old):
        return [names, *rows]
    gone = iter([place for place, name in enumerate(old) if name not in names])
    places = [old.index(name) if name in old else next(gone, None) for name in names]
    return [names, *(["" if place is None else row[place] for place in places] for row in rows)]


def rows_panel(loaded: Loaded) -> None:
    frame, content = loaded.table.frame, loaded.source.content
    if isinstance(content, bytes):
        if len(frame) > MAX_EDITED_ROWS or frame.shape[1] > MAX_EDITED_COLUMNS:
            widgets.table(frame)
            return
        content = [list(frame.columns), *as_text(frame).to_numpy().tolist()]
    text.caption("Edit any cell, add rows or paste from a spreadsheet, and every page follows.")
    editor("rows", content, session.edit_table)
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(content[0])
    with widgets.toolbar():
        fields.text(
            "names",
            "Column names",
            line.getvalue(),
            lambda typed: session.edit_table(_with_names(content, typed)),
            help="Rename, add or remove columns here, with commas between.",
        )
        widgets.download("Download table", lambda: frame, "table.csv")


def _apply_column_edits(key: str, names: list[str]) -> None:
    for place, cells in st.session_state[key]["edited_rows"].items():
        if "In use" in cells:
            current.USE.put(names[int(place)], bool(cells["In use"]))
        if cells.get("Type"):
            current.TYPES.put(names[int(place)], cells["Type"])


def columns_panel(loaded: Loaded, study: Study | None) -> None:
    target, profiles = current.target(), list(loaded.profiles.values())
    remarks = {**(study.problem.unused if study else {}), target: "The target."}
    table = pd.DataFrame(
        {
            "In use": [column.name == target or column.name not in remarks for column in profiles],
            "Column": [column.name for column in profiles],
            "Type": [column.kind for column in profiles],
            "Distinct": [column.distinct for column in profiles],
            "Missing": [100 * column.missing for column in profiles],
            "Distribution": [column.bars for column in profiles],
            "Remark": [remarks.get(column.name, "") for column in profiles],
        }
    )
    # A fresh widget for each state, since the settings, not the widget, hold the edits.
    state = ascii((loaded.key, remarks, session.visit().table, session.analysis().use))
    key = f"columns_{hashlib.sha256(state.encode()).hexdigest()[:8]}"
    text.caption("Tick a column to use it, or change its type.")
    st.data_editor(
        table,
        key=key,
        on_change=_apply_column_edits,
        args=(key, list(loaded.profiles)),
        hide_index=True,
        height="content" if len(table) < 30 else 600,
        disabled=table.columns.drop(["In use", "Type"]),
        column_config={
            "Type": st.column_config.SelectboxColumn(options=current.KINDS, required=True),
            "Missing": st.column_config.NumberColumn(format="%.1f%%"),
            "Distribution": st.column_config.BarChartColumn(y_min=0, width="small"),
        },
    )

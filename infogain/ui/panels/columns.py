"""The Data page's Columns tab: which columns are in use, their types, and the order of a scale."""

import hashlib
from functools import partial

import pandas as pd
import streamlit as st

from infogain.analysis.loading import Loaded
from infogain.analysis.study import Study
from infogain.data.survey.forms import TYPES, rows_by_text
from infogain.explain.survey import form_remark
from infogain.ui.state import current, session
from infogain.ui.widgets import controls, fields, layout, text
from infogain.ui.widgets.setting import Setting
from infogain.ui.widgets.view import Choice
from infogain.wording import quoted

_ORDERS, _RECOGNISE = Setting("orders"), Setting("recognise")
_REMARK_ROOM, _REMARKS_IN_THE_OPEN = 45, 8  # A grid's cell cannot wrap.
_MOST_TO_ORDER = 100


def _apply_column_edits(key: str, names: list[str]) -> None:
    for place, cells in st.session_state[key]["edited_rows"].items():
        name = names[int(place)]
        if "In use" in cells:
            controls.USE.put(name, bool(cells["In use"]))
        if cells.get("Type"):
            controls.TYPES.put(name, cells["Type"])
            _ORDERS.set(tuple(entry for entry in _ORDERS.get() if entry[0] != name))


def columns_panel(loaded: Loaded, study: Study | None) -> None:
    target, profiles = None if current.must_ask() else current.target(), list(loaded.profiles.values())
    unused, forms = (
        dict(study.problem.unused) if study else loaded.unused(session.analysis()),
        loaded.table.forms,
    )
    remarks = {name: form_remark(name, form, study.data if study else None) for name, form in forms.items()}
    remarks |= unused
    if target is not None:
        remarks[target] = f"The target. {remarks[target]}" if target in forms else "The target."
    table = pd.DataFrame(
        {
            "In use": [column.name == target or column.name not in unused for column in profiles],
            "Column": [column.name for column in profiles],
            "Type": [forms[column.name].kind if column.name in forms else column.kind for column in profiles],
            "Distinct": [column.distinct for column in profiles],
            "Missing": [100 * column.missing for column in profiles],
            "Distribution": [loaded.bars(column.name) for column in profiles],
            "Remark": [remarks.get(column.name, "") for column in profiles],
        }
    )
    # A fresh widget for each state, since the settings, not the widget, hold the edits.
    state = ascii((loaded.key, remarks, session.visit().table_version, session.analysis().use))
    key = f"columns_{hashlib.sha256(state.encode()).hexdigest()[:8]}"
    with st.container(horizontal=True, vertical_alignment="center"):
        text.caption("Tick a column to use it, or change its type.")
        if any(form.guessed for form in (loaded.as_read or loaded).table.forms.values()):
            _RECOGNISE.toggle()
    st.data_editor(
        table,
        key=key,
        on_change=session.for_this_table(_apply_column_edits),
        args=(key, list(loaded.profiles)),
        hide_index=True,
        height="content" if len(table) < 30 else 600,
        disabled=table.columns.drop(["In use", "Type"]),
        column_config={
            "In use": st.column_config.CheckboxColumn(width=75),
            "Type": st.column_config.SelectboxColumn(options=TYPES, required=True, width=85),
            "Distinct": st.column_config.NumberColumn(width=70),
            "Missing": st.column_config.NumberColumn(format="%.1f%%", width=70),
            "Distribution": st.column_config.BarChartColumn(y_min=0, width=90),
            "Remark": st.column_config.TextColumn(width=300),
        },
    )
    _order_control(loaded)
    if long := [
        f"{quoted(name)}: {remarks[name]}"
        for name in loaded.profiles
        if len(remarks.get(name, "")) > _REMARK_ROOM
    ]:
        with st.expander("The longer remarks in full", expanded=len(long) <= _REMARKS_IN_THE_OPEN):
            text.bullets(long)


def _order_control(loaded: Loaded) -> None:
    """Let the labels of any category be put in order, which makes it a scale."""
    forms = loaded.table.forms
    names = [
        name
        for name, column in loaded.profiles.items()
        if column.kind == "category"
        and 1 < column.distinct <= _MOST_TO_ORDER
        and (name not in forms or forms[name].kind == "scale")
    ]
    if not names:
        return
    with layout.toolbar():
        first = next((name for name in names if name in forms), names[0])
        name = Choice("ordering", "Set the order of", first, names).select(width=260)
        labels, order = rows_by_text(loaded.table.frame[name]), forms[name].order if name in forms else ()
        put = partial(_put_order, name)
        looks = {"help": _ORDERS.help, "placeholder": "No order: pick the lowest first", "wrap": True}
        fields.multiselect(
            _ORDERS.key, _ORDERS.label, dict.fromkeys([*order, *sorted(labels)]), order, put, **looks
        )
        fields.button(f"reverse {name}", "Reverse", partial(put, order[::-1]), disabled=len(order) < 2)


def _put_order(name: str, labels: list[str] | tuple[str, ...]) -> None:
    _ORDERS.put(name, tuple(labels))

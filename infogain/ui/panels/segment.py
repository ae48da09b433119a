"""The controls that narrow the ranking to a segment of the rows."""

from functools import partial

import numpy as np
import streamlit as st

from infogain.analysis.study import Study
from infogain.data.columns import Column
from infogain.data.filters import Filter
from infogain.data.kinds import LARGEST
from infogain.data.phrases import as_typed, bound_text
from infogain.ui.widgets import fields, text
from infogain.ui.widgets.setting import Setting
from infogain.wording import label_text

_SEGMENT = Setting("segment")
_MAX_OPTIONS = 1000


def _chosen(column: Column) -> Filter:
    return Filter.of(column.field, dict(_SEGMENT.get()).get(column.name, ()))


def _label_field(column: Column, key: str) -> None:
    rows, labels = np.bincount(column.codes, minlength=column.size), _chosen(column).labels
    rows[: column.size] += not column.field.derived  # A sample may lack a rare label.
    common = np.sort(np.argsort(-rows, kind="stable")[: min(np.count_nonzero(rows), _MAX_OPTIONS)])
    options = dict.fromkeys([*(label_text(column.level(code)) for code in common.tolist()), *labels])

    def put(values: list[str]) -> None:
        _SEGMENT.put(column.name, tuple(values))

    more = {"accept_new_options": np.count_nonzero(rows) > _MAX_OPTIONS}  # A rarer label can be typed.
    fields.multiselect(key, text.literal(column.name), options, labels, put, placeholder="Any value", **more)


def _example(column: Column, cell: float) -> str:
    """A cell as a placeholder, with the file's decimal mark so that it would be read back the same."""
    written, notation = column.field.text(cell), column.field.notation
    if notation and notation.percent:
        written = bound_text(column.field, cell).replace(",", "")
    has_comma = notation and notation.decimal == "," and column.kind == "number"
    return written.replace(".", ",") if has_comma else written


def _range_fields(column: Column, key: str) -> None:
    def put(is_high: bool, typed: str) -> None:
        now, typed = _chosen(column), as_typed(column.field.notation, typed)
        _SEGMENT.put(column.name, (now.low, typed) if is_high else (typed, now.high))

    known, chosen = column.cells[np.abs(column.cells) < LARGEST], _chosen(column)
    low, high = (_example(column, end) for end in (known.min(), known.max())) if len(known) else ("", "")
    label = f"{text.literal(column.name)} from"
    with st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
        fields.text(f"{key}_low", label, chosen.low, partial(put, False), placeholder=low)
        fields.text(f"{key}_high", "up to and including", chosen.high, partial(put, True), placeholder=high)


def segment_picker(study: Study) -> None:
    data, stored = study.data, dict(_SEGMENT.get())
    columns = [column for name in stored if (column := study.ranking.column(name))]
    chosen = [column.name for column in columns]
    texts = [name for name, form in study.problem.loaded.table.forms.items() if form.kind != "scale"]
    others = [name for name in study.problem.loaded.profiles if name != data.target and name not in texts]

    def choose(names: list[str]) -> None:
        _SEGMENT.set(tuple((name, stored.get(name, ())) for name in names))

    with st.popover("Segment", icon=":material/filter_alt:"):
        label, offered = "Rank only the rows that meet conditions on", [*others, *data.attributes, *chosen]
        fields.multiselect("segment", label, dict.fromkeys(offered), chosen, choose, width=360)
        for column in columns:
            draw = _label_field if column.kind == "category" else _range_fields
            draw(column, f"segment on {column.name}")

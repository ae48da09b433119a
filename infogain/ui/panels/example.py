"""A form for one row, which takes values as the training file wrote them."""

from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from functools import partial
from typing import Any

import msgspec
import numpy as np
import pandas as pd
import streamlit as st

from infogain.analysis.study import Study
from infogain.data.fields import Field
from infogain.data.kinds import cells_as, value_text
from infogain.data.notation import Notation
from infogain.data.phrases import as_typed
from infogain.explain.prediction import out_of_range
from infogain.explain.rounding import amount
from infogain.models.model import Cells, Model
from infogain.models.saved.records import Spread
from infogain.ui.widgets import fields, layout, text
from infogain.ui.widgets.view import Number, Text, forget
from infogain.wording import MISSING, label_text, quoted, shortened

_MAX_OPTIONS = 500
_ENTERED = Text("row_values", "", "{}")  # As JSON, by column.


def _entered() -> dict[str, str]:
    with suppress(msgspec.DecodeError):
        return msgspec.json.decode(_ENTERED.get(), type=dict[str, str])
    return {}


def _enter(field: Field, value: str) -> None:
    _ENTERED.set(msgspec.json.encode(_entered() | {field.source: as_typed(field.notation, value)}).decode())


def _as_written(value: pd.Series, field: Field) -> str:
    """The one value in `value`, in a spelling that the field's notation reads back."""
    if (kind := field.source_kind) == "category":
        return "" if value.isna().all() else label_text(value.iloc[0])
    cell, notation = float(cells_as(value, kind)[0]), field.notation or Notation(kind)
    if np.isnan(cell):
        return ""
    written = label_text(value.iloc[0]) if field.origin else value_text(cell, kind)
    if kind == "date" and notation.layout:
        return pd.Timestamp(written, tz="UTC").strftime(notation.layout)
    if kind == "duration" and written.count(":") == 1:  # Two parts might be minutes and seconds.
        return f"{written}:00"
    if kind == "number" and notation.percent and Decimal(written).is_finite():
        written = f"{Decimal(written).scaleb(2):f}%"
    return written.replace(".", notation.decimal or ".") if kind == "number" else written


def _field(field: Field, start: pd.Series, entered: dict[str, str]) -> pd.Series:
    """Draw a column's input, and give its value: what was `entered`, or else that of the starting row."""
    source = field.source
    name, label, enter = f"example {source}", text.literal(source), partial(_enter, field)
    if field.kind != "category" or field.derived:
        typed = entered.get(source, _as_written(start, field))
        fields.text(name, label, typed, enter, placeholder=MISSING)
        value: Any = typed.strip() or None
    else:
        chosen = entered.get(source, MISSING if start.isna().all() else label_text(start.iloc[0]))
        options = [*map(label_text, field.levels[:_MAX_OPTIONS]), chosen, MISSING]
        fields.select(name, label, options, chosen, enter, accept_new_options=True)
        value = None if chosen == MISSING and MISSING not in field.levels else chosen
    return pd.Series([value], dtype=object) if source in entered else start


def _starting_row(study: Study) -> pd.DataFrame:
    data = study.data.to_memory()
    option = Number("row", "Start from row", 1, 1, len(data), clears=(_ENTERED.key,))
    numbers = study.problem.row_numbers(data)
    row = option.get() - 1  # A link counts the rows in use, and the field those of the file.

    def go_to(number: int) -> None:
        """Go to that row of the file, or on to the next one in use."""
        is_up = number > numbers[row]
        option.set(int(np.searchsorted(numbers, number, "left" if is_up else "right")) + int(is_up))

    about = "Its number in the file. Rows with no target are skipped. Then change any value, or type one."
    first, now, last = numbers[[0, row, -1]].tolist()
    with layout.toolbar():
        fields.number(option.key, option.label, first, last, now, go_to, help=about, width=160)
        values = data.source.iloc[[data.positions[row]]].reset_index(drop=True)
        outcome = values[data.target].iloc[0]
        really = amount(float(outcome), data.schema.outcome) if data.schema.is_numeric else quoted(outcome)
        name = study.problem.row_names(data, np.array([row]))[0]
        label = study.problem.row_label
        which = (
            f"This is {shortened(label, 30)} {name}. " if label and pd.notna(values[label].iloc[0]) else ""
        )
        if not _entered():
            text.caption(f"{which}In the file, its {shortened(data.target, 30)} is {really}.")
        else:
            text.caption("With your values, it is no longer a row of the file.")
            fields.button("row as it is", "Undo your values", partial(forget, _ENTERED.key), type="tertiary")
    return values


def example(model: Model, study: Study | None, spreads: Sequence[Spread] = ()) -> Cells:
    """A form with the columns that the model asks about, weightiest first, filled in from a table's row.

    It warns of a value beyond the study's table; or without one, far beyond a saved model's `spreads`.
    """
    credit = model.credit()
    ranked = (model.schema.fields[index] for index in sorted(model.used, key=lambda index: -credit[index]))
    asked = {field.source: field for field in ranked}
    if study:
        start = _starting_row(study)
    else:
        start = pd.DataFrame(dict.fromkeys(asked, pd.Series([None])))
        text.caption("Fill in what you know. What you leave out counts as missing.")
    entered = _entered()
    with st.grid(4, min_column_width=170):
        values = {source: _field(field, start[source], entered) for source, field in asked.items()}
    cells = model.cells_of(pd.DataFrame(values, index=[0]))
    for said in out_of_range(model, cells, study.data.to_memory() if study else None, spreads):
        text.warning(said)
    return cells

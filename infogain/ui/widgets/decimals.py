"""A field for a decimal. It is a text box, since a browser's number box drops the comma of 12,5."""

import math
from typing import Any, NamedTuple

import streamlit as st

from infogain.analysis.typed import typed_number
from infogain.errors import InputError
from infogain.ui.state import session
from infogain.ui.widgets import fields, text
from infogain.wording import number_text


class _TypedNumber(NamedTuple):
    """The text in a field. It stays there while `state`, the table's version and the value, is the same."""

    state: object
    typed: str
    refusal: str = ""
    was_ambiguous: bool = False


def decimal(
    name: str,
    label: str,
    value: float,
    report: fields.Report,
    *,
    mark: str = ".",
    low: float = -math.inf,
    high: float = math.inf,
    width: Any = "stretch",
    help: str | None = None,
) -> None:
    """Draw a field for a decimal number. `mark` is the file's decimal mark."""
    entries, table_version = st.session_state.setdefault("decimals", {}), session.visit().table_version
    written = number_text(value).replace(".", mark)
    if name not in entries or entries[name].state != (table_version, value):
        entries[name] = _TypedNumber((table_version, value), written)

    def enter(typed: str) -> None:
        try:
            number, was_ambiguous = typed_number(typed, mark, low, high)
        except InputError as problem:
            entries[name] = _TypedNumber((table_version, value), typed, str(problem))
        else:
            entries[name] = _TypedNumber((table_version, number), typed, was_ambiguous=was_ambiguous)
            report(number)

    entry = entries[name]
    with st.container(width=width, gap="xsmall"):
        fields.text(name, label, entry.typed, enter, help=help)
        if entry.refusal:
            text.error(f"{entry.refusal} Until then it stays at {written}.")
        elif entry.was_ambiguous:
            text.caption(f"Read as {written}.")

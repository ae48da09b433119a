"""Offer the numbers that look like codes as "not a real value", and let codes be set by hand."""

import re
from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st

from infogain.analysis.record import ByColumn
from infogain.errors import InputError
from infogain.reading import Table
from infogain.reading.codes import checked_codes, codes_text
from infogain.ui.widgets import fields, text
from infogain.ui.widgets.view import Text
from infogain.wording import listed, number_text, quoted

Chosen = ByColumn[tuple[float, ...]]

_COLUMN = Text("codes_of", "", "")


def _with(chosen: Chosen, more: Mapping[str, tuple[float, ...]]) -> Chosen:
    return tuple((dict(chosen) | dict(more)).items())


def offer(table: Table, chosen: Chosen, choose: Callable[[Chosen], None]) -> None:
    """Ask whether the likely codes are real values. One answer serves all their columns."""
    found = dict(table.likely_codes)
    is_one = sum(map(len, found.values())) == 1
    named = listed([f"{codes_text(codes)} in {quoted(name)}" for name, codes in found.items()], 3)
    text.warning(f"{named} {'looks like a code' if is_one else 'look like codes'}, such as for “not known”.")
    with st.container(horizontal=True):
        label, apart = "Not a real value" if is_one else "Not real values", _with(chosen, found)
        told = "Each code gets a group of its own, apart from the numbers and from blanks."
        fields.button("codes apart", label, partial(choose, apart), type="primary", help=told)
        real = _with(chosen, dict.fromkeys(found, ()))
        fields.button(
            "codes real", "It is real" if is_one else "They are real", partial(choose, real), type="tertiary"
        )


def _enter(chosen: Chosen, choose: Callable[[Chosen], None], name: str, typed: str) -> None:
    try:
        words = re.split(r",\s+|[;\s]+", typed.replace("−", "-").strip(" ,;"))
        codes = checked_codes({name: [float(code) for word in words for code in word.split(",") if code]})
    except (InputError, ValueError):
        st.toast("Type the codes as plain numbers with commas between, such as 98, 99.")
    else:
        choose(_with(chosen, codes))


def by_hand(table: Table, chosen: Chosen, choose: Callable[[Chosen], None]) -> None:
    """Draw a picker of the columns of numbers, and a field for the codes of the one that is picked."""
    names = [name for name, notation in table.notations.items() if notation.kind == "number"]
    if not names:
        return
    given = dict(chosen)
    name = next(own for own in (_COLUMN.get(), *given, *table.likely_codes, *names) if own in names)
    fields.select("codes column", "Codes in", names, name, _COLUMN.set)
    typed, enter = ", ".join(map(number_text, given.get(name, ()))), partial(_enter, chosen, choose, name)
    fields.text(f"codes of {name}", "Not real values", typed, enter, placeholder="None. For example: 98, 99")

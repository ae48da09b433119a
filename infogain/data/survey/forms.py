"""Which of a table's columns of text are scales, ticks or free text: as the user says, or as they look."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from infogain.data.fields import factorized
from infogain.data.kinds import KINDS, Kind
from infogain.data.notation import Notation
from infogain.data.survey.scales import MOST_STEPS, is_off_scale, scale_order
from infogain.data.survey.ticks import look_like_ticks, separator_in
from infogain.data.survey.words import looks_like_prose
from infogain.errors import InputError
from infogain.wording import label_text, listed, quoted

FormKind = Literal["scale", "ticks", "words"]
FORM_KINDS: tuple[FormKind, ...] = get_args(FormKind)
TYPES = (*KINDS, *FORM_KINDS)
# What `types=` takes for a column: one of TYPES, or the labels of a scale from lowest to highest.
Types = Mapping[str, str | Sequence[str]]

_LOOKED_AT = 2000


@dataclass(frozen=True)
class Form:
    """What a column of labels holds: a scale with these steps in `order`, ticks with a `separator`, or words.

    A scale's other labels, such as "Don't know", are off it. A form is `guessed` unless the user gave it.
    """

    kind: FormKind
    order: tuple[str, ...] = ()
    separator: str = ""
    guessed: bool = False


def form_asked(wanted: object) -> FormKind | None:
    """The form that a value of `types=` asks for, if any."""
    if isinstance(wanted, list | tuple):
        return "scale"
    return next((kind for kind in FORM_KINDS if isinstance(wanted, str) and kind == wanted), None)


def only_scales(forms: Mapping[str, Form]) -> dict[str, Form]:
    return {name: form for name, form in forms.items() if form.kind == "scale"}


def rows_by_text(series: pd.Series) -> dict[str, int]:
    """How many rows have each label."""
    codes, labels = factorized(series)
    return dict(zip(map(label_text, labels), np.bincount(codes + 1, minlength=1)[1:].tolist(), strict=True))


def forms_in(
    frame: pd.DataFrame, types: Types, notations: Mapping[str, Notation], guess: bool = True
) -> dict[str, Form]:
    """The form of each column that has one. Those that `types` does not name are guessed, if at all."""
    forms, order_of = {}, cache(scale_order)  # A survey asks many questions with the same answers.
    for name, dtype in frame.dtypes.items():
        notation = notations.get(name)
        if name in types:
            form = _given(name, frame[name], types[name], notation)
        else:
            form = _guessed(frame[name], notation, order_of) if guess and dtype == "str" else None
        if form:
            forms[name] = form
    return forms


def _some(series: pd.Series) -> dict[str, int]:
    """The rows of each label, among a few rows from all over the table."""
    return rows_by_text(
        series if len(series) <= _LOOKED_AT else series.iloc[:: max(series.count() // _LOOKED_AT, 1)]
    )


def _declared(labels: Sequence[str], notation: Notation | None) -> tuple[str, ...]:
    """The steps in the order that the file gives them, as one from SPSS or Stata does."""
    order = notation.order if notation else ()
    return tuple(label for label in order if label in labels and not is_off_scale(label))


def _guessed(
    series: pd.Series, notation: Notation | None, order_of: Callable[[tuple[str, ...]], tuple[str, ...]]
) -> Form | None:
    rows = _some(series)
    is_ordinal = bool(notation and notation.ordinal)
    if is_ordinal or (len(rows) <= 2 * MOST_STEPS and order_of(tuple(sorted(rows)))):
        labels = list(rows_by_text(series))
        if len(order := scale_order(labels) or (_declared(labels, notation) if is_ordinal else ())) > 2:
            return Form("scale", order, guessed=True)
    if look_like_ticks(rows):
        return Form("ticks", separator=separator_in(rows), guessed=True)
    return Form("words", guessed=True) if looks_like_prose(list(rows), sum(rows.values())) else None


def _given(name: str, series: pd.Series, wanted: Any, notation: Notation | None) -> Form | None:
    if (kind := form_asked(wanted)) != "scale":
        return kind and Form(kind, separator=separator_in(_some(series)) if kind == "ticks" else "")
    labels = list(rows_by_text(series))
    if isinstance(wanted, str):
        in_turn = sorted((label for label in labels if not is_off_scale(label)), key=_natural)
        return Form("scale", scale_order(labels) or _declared(labels, notation) or tuple(in_turn))
    order = tuple(map(label_text, wanted))
    if len(set(order)) < len(order):
        raise InputError(f"The order of {quoted(name)} has a label twice.")
    if labels and not set(order) & set(labels):
        has = listed([quoted(label) for label in labels])
        raise InputError(f"The order of {quoted(name)} has none of its labels, which are {has}.")
    return Form("scale", order)


def _natural(label: str) -> tuple[float, list[Any]]:
    """A key that sorts numbers by their size, and puts "Level 9" before "Level 10"."""
    number = float(label.replace(",", ".")) if re.fullmatch(r"[-+]?\d+([.,]\d+)?", label) else float("inf")
    return number, [
        float(part) if at % 2 else part for at, part in enumerate(re.split(r"(\d+)", label.lower()))
    ]


def checked(types: Types | None) -> dict[str, Any]:
    """`types` as a dict, or an InputError that says what is wrong with it."""
    try:
        given = {} if types is None else dict(types)
    except (TypeError, ValueError):
        raise InputError(f"types must map column names to types, not be a {type(types).__name__}.") from None
    for name, wanted in given.items():
        if not (form_asked(wanted) or (isinstance(wanted, str) and wanted in KINDS)):
            shown = (
                repr(wanted) if isinstance(wanted, str | float | int | None) else f"a {type(wanted).__name__}"
            )
            raise InputError(f"The type of {quoted(name)} must be {listed(TYPES, 9, 'or')}, not {shown}.")
    return given


def kinds_of(types: Types | None) -> dict[str, Kind]:
    """The kind of values that each column must be read as. A scale, ticks and words are read as labels."""
    return {name: "category" if form_asked(kind) else kind for name, kind in checked(types).items()}


def notes_on(forms: Mapping[str, Form]) -> dict[str, list[str]]:
    """A sentence on each guess, with the columns that it is about."""
    columns: dict[str, list[str]] = {}
    for name, form in forms.items():
        if form.guessed:
            columns.setdefault(_remark(form), []).append(name)
    advice = "Set the type if that is wrong."
    return {
        f"{listed([quoted(n) for n in names])}: {said} {advice}": names for said, names in columns.items()
    }


def _remark(form: Form) -> str:
    if form.kind == "scale":
        return f"taken as a scale, from {quoted(form.order[0])} up to {quoted(form.order[-1])}."
    if form.kind == "ticks":
        return f"taken as ticks with {quoted(form.separator)} between them, so each answer is a yes or a no."
    return "taken as free text, so the words that it mentions are tried."

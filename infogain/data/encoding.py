"""Check and encode the columns that a Dataset is made of: its target, its weights and its attributes."""

import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Literal, NamedTuple, get_args

import numpy as np
import pandas as pd

from infogain.data.codes import telling_apart
from infogain.data.columns import Column, as_scale, encode, encode_derived
from infogain.data.date_parts import repeating_parts
from infogain.data.derived import DatePart, Derived, Tick
from infogain.data.fields import UNSEEN, Field
from infogain.data.kinds import LARGEST, cells_as, kind_of
from infogain.data.notation import Notation
from infogain.data.schema import require_columns
from infogain.data.survey.forms import Form, rows_by_text
from infogain.data.survey.ticks import answers_in
from infogain.errors import InputError, require_choice, require_switch
from infogain.wording import label_text, listed, number_text, quoted

TargetType = Literal["category", "number"]

MAX_CLASSES = 100
NO_FORMS: Mapping[str, Form] = {}
_MANY_DECIMALS = 10
_MAX_AMOUNT = 1e100  # Beyond it, sums of squares can overflow.
_MIN_SPREAD, _MIN_WEIGHT = 1e-140, 1e-90  # Below them, squares and shares are rounded to 0.
_MAX_COUNT = 2**53


class Roles(NamedTuple):
    """The columns that a Dataset is made of. The dates `in_parts` are among its `attributes`."""

    target: str
    attributes: list[str]
    in_parts: set[str]
    weighted_by: str | None
    unit: str | None


class ColumnChoices(NamedTuple):
    """The arguments of `Dataset.from_frame`, as they were given."""

    target: str
    features: Iterable[str] | None
    target_type: TargetType
    weight: str | None
    count_column: str | None
    date_parts: bool | Iterable[str]
    unit: str | None = None
    outcome: Iterable[object] | None = None
    forms: Mapping[str, Form] = NO_FORMS

    def roles_in(self, source: pd.DataFrame) -> Roles:
        """Check the choices against a table's column names, and fill in the defaults."""
        target, features, target_type, weight, count, date_parts, unit = self[:7]
        target = str(target)
        require_choice("target_type", target_type, get_args(TargetType))
        if self.outcome is not None and target_type == "number":
            raise InputError(f"The target {quoted(target)} is a number, so it has no classes to join.")
        if weight is not None and count is not None:
            raise InputError("Give a weight column or a count column, not both.")
        weighted_by = next((str(name) for name in (weight, count) if name is not None), None)
        roles = [target] if weighted_by is None else [target, weighted_by]
        names = [n for n in source if n not in roles] if features is None else names_of(features, "features")
        if unit is not None:
            if (unit := str(unit)) in roles:
                raise InputError(f"{quoted(unit)} cannot name the units and also be the target or a weight.")
            roles, names = [*roles, unit], [name for name in names if name != unit]
        if not isinstance(date_parts, Iterable):
            require_switch("date_parts", date_parts)
            date_parts = names if date_parts else []
        in_parts = names_of(date_parts, "date_parts")
        require_columns(source, [*roles, *names, *in_parts])
        if target in (*names, weighted_by):
            raise InputError(f"The target {quoted(target)} cannot also be an attribute or a weight.")
        return Roles(target, names, set(in_parts), weighted_by, unit)


def names_of(given: object, argument: str) -> list[str]:
    if not isinstance(given, Iterable):
        raise InputError(f"{argument} must be a list of column names, not {given!r}.")
    return [given] if isinstance(given, str) else list(dict.fromkeys(map(str, given)))


def has_target(series: pd.Series, target_type: TargetType) -> np.ndarray:
    if target_type == "category":
        return series.notna().to_numpy()
    return np.abs(cells_as(series, "number")) < LARGEST


def encode_target(
    series: pd.Series, target_type: TargetType, notation: Notation | None
) -> tuple[Field, np.ndarray]:
    """Class indices or amounts, for rows that all have a target."""
    name = str(series.name)
    if target_type == "number":
        amounts = cells_as(series, "number")
        if np.abs(amounts).max() > _MAX_AMOUNT:
            raise InputError(f"The target {quoted(name)} passes the limit of {_MAX_AMOUNT:g}. Scale it down.")
        if 0 < (np.ptp(amounts) or abs(amounts[0])) < _MIN_SPREAD:
            raise InputError(
                f"The values of the target {quoted(name)} differ by less than {_MIN_SPREAD:g}, which is too "
                "little to calculate with. Scale it up."
            )
        return Field(name, "number", notation=notation), amounts
    column, is_number = encode(name, series, "category", notation), kind_of(series) == "number"
    if column.size > MAX_CLASSES:
        as_number = ' take it as a number (target_type="number"),' if is_number else ""
        raise InputError(
            f"The target {quoted(name)} has {column.size:,} different values, and the limit is "
            f"{MAX_CLASSES} classes. Choose another target,{as_number} or cut this one into bands."
        )
    if is_number and column.size > _MANY_DECIMALS and any(level % 1 > 0 for level in column.levels):
        warnings.warn(
            f"Each of the {column.size} values of {quoted(name)} is taken as a class of its own. "
            'To predict it as an amount, pass target_type="number".',
            stacklevel=4,
        )
    return column.field, column.codes.astype(np.uint8)


def final_classes(outcome: Field, choices: ColumnChoices) -> tuple[Field, np.ndarray]:
    """The target with its classes in a scale's order, or joined into two; and the new index of each class.

    A scale that was only guessed leaves the classes sorted, since programs pick a probability by its place.
    """
    codes, form = np.arange(len(outcome.levels), dtype=np.int32), choices.forms.get(outcome.name)
    if form and form.kind == "scale" and (choices.outcome is not None or not form.guessed):
        ordered = as_scale(Column(outcome, len(codes), codes, codes, False), form.order)
        outcome, codes = ordered.field, ordered.codes
    if choices.outcome is None:
        return outcome, codes.astype(np.uint8)
    is_event = np.isin(np.arange(len(codes)), _codes_of_outcome(outcome, choices.outcome))
    labels = np.array([label_text(level) for level in outcome.levels], dtype=object)
    rest, event = tuple(labels[~is_event]), tuple(labels[is_event])
    steps = tuple(labels[: outcome.on_scale])
    names = (
        _one_name(rest, steps) or f"any other {'answer' if steps else 'class'}",
        _one_name(event, steps) or listed(event, len(event), "or"),
    )
    if names[0] == names[1]:
        names = f"not {names[1]}", names[1]
    return replace(outcome, levels=names, on_scale=0, members=(rest, event)), is_event[codes].astype(np.uint8)


def _one_name(labels: tuple[str, ...], steps: tuple[str, ...]) -> str:
    """A short name for one label, or for one end of a scale, such as "Disagree or lower". Else empty."""
    if len(labels) == 1:
        return labels[0]
    if labels == steps[: len(labels)]:
        return f"{labels[-1]} or lower"
    return f"{labels[0]} or higher" if labels == steps[-len(labels) :] else ""


def _codes_of_outcome(outcome: Field, given: Iterable[object]) -> list[int]:
    labels = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    codes, target = outcome.codes_of(labels), quoted(outcome.name)
    if UNSEEN in codes or not codes:
        classes = listed([quoted(level) for level in outcome.levels], 10, "or")
        wrong = f", not {quoted(labels[codes.index(UNSEEN)])}" if codes else ""
        raise InputError(f"The outcome must list classes of {target}: {classes}{wrong}.")
    if len(set(codes)) == len(outcome.levels):
        raise InputError(f"The outcome takes in every class of {target}. Leave at least one out.")
    return codes


def encode_weights(series: pd.Series, are_counts: bool) -> np.ndarray:
    """The column as floats for weights, or integers for counts. A blank gives 0, which drops its row."""
    noun = "count" if are_counts else "weight"
    about = f"The {noun} column {quoted(series.name)}"
    try:
        values = np.nan_to_num(cells_as(series, "number"))
    except InputError as problem:
        raise InputError(f"A {noun} must be a number. {problem}") from None
    if (values < 0).any():
        raise InputError(f"{about} holds {number_text(values.min())}, and a {noun} cannot be negative.")
    if (values > _MAX_COUNT).any() or (are_counts and values.sum() > _MAX_COUNT):
        raise InputError(f"{about} passes the limit of {_MAX_COUNT:.0e}. Scale it down.")
    if not are_counts and 0 < values.max(initial=0) < _MIN_WEIGHT:
        raise InputError(f"{about} stays under the limit of {_MIN_WEIGHT:g}. Scale it up.")
    if are_counts and (broken := values[values % 1 > 0]).size:
        raise InputError(f"{about} holds {number_text(broken[0])}, which is not whole. Use it as a weight.")
    return values.astype(np.int64) if are_counts else values


def encode_attributes(
    frame: pd.DataFrame,
    names: Iterable[str],
    notations: Mapping[str, Notation],
    in_parts: Collection[str],
    forms: Mapping[str, Form] = NO_FORMS,
) -> Iterator[Column]:
    """Encode the named columns. A date in `in_parts` gives its repeating parts, and ticks their answers."""
    taken = list(frame.columns)
    for name in names:
        series, notation, form = frame[name], notations.get(name), forms.get(name)
        if form and form.guessed and form.kind != "scale":  # Programs may name the column itself.
            column = encode(name, series, "category", notation)
            yield replace(column, field=replace(column.field, is_prose=form.kind == "words"))
        if form and form.kind == "words":  # They depend on the target, so the rows choose them later.
            continue
        if form and form.kind == "ticks":
            found: list[Derived] = [
                Tick(name, answer, form.separator)
                for answer in answers_in(rows_by_text(series), form.separator)
            ]
            notation = text_notation(notation)
        else:
            column = encode(name, series, "category" if form else None, notation)
            if column.kind != "date" or name not in in_parts:
                yield as_scale(column, form.order) if form and form.kind == "scale" else column
                found = telling_apart(name, series, column.field.notation)
            else:
                found = [DatePart(name, part) for part in repeating_parts(column.cells)]
            notation = column.field.notation
        for derived in found:
            column = encode_derived(derived, derived.cells(series, notation), notation, taken)
            taken.append(column.name)
            yield column


def text_notation(notation: Notation | None) -> Notation | None:
    """What a tick or a word keeps of its column's notation. It is saved, so it holds none of the texts."""
    if notation is None or notation.kind != "category":
        return None
    return Notation("category", missing=notation.missing, encoding=notation.encoding, header=notation.header)

"""Offer the numbers that look like codes, and record those that the user chose."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from numbers import Real

import pandas as pd

from infogain.data.notation import Notation
from infogain.data.notation.codes import likely_codes
from infogain.errors import InputError
from infogain.reading.notes import Notes
from infogain.wording import listed, number_text, quoted

MAX_CODES = 20

Codes = Mapping[str, Iterable[float]]


def checked_codes(codes: Codes | None) -> dict[str, tuple[float, ...]]:
    """Each column's codes as rising floats. Anything but names with lists of numbers is an InputError."""
    try:
        given = {name: list(own) for name, own in dict({} if codes is None else codes).items()}
    except (TypeError, ValueError):
        raise InputError('codes must map column names to lists of numbers, such as {"age": [999]}.') from None
    for name, own in given.items():
        if len(own) > MAX_CODES or not all(isinstance(code, Real) and -1e15 < code < 1e15 for code in own):
            raise InputError(
                f"The codes of {quoted(name)} must be up to {MAX_CODES} numbers, each under 1e15."
            )
    return {name: tuple(sorted({float(code) + 0.0 for code in own})) for name, own in given.items()}


def codes_text(codes: Collection[float]) -> str:
    return listed([number_text(code) for code in codes], MAX_CODES)


def with_codes(
    notations: Mapping[str, Notation], codes: Mapping[str, tuple[float, ...]], notes: Notes
) -> dict[str, Notation]:
    """The notations with these columns' codes. The frame itself keeps every number."""
    changed = dict(notations)
    for name, own in codes.items():
        if name in notations and notations[name].kind == "number":
            changed[name] = replace(notations[name], codes=own)
            if own:
                kept = "is not a real value, and is" if len(own) == 1 else "are not real values, and each is"
                notes.about(name, f"{codes_text(own)} {kept} a group of its own.")
        elif own:
            notes.about(
                name, "its codes were not applied, since the table has no column of numbers by that name."
            )
    return changed


def offered_codes(
    frame: pd.DataFrame, notations: Mapping[str, Notation], settled: Collection[str], notes: Notes
) -> dict[str, tuple[float, ...]]:
    """The likely codes of each column of numbers that is not `settled`. Each is added as a doubt."""
    names = [name for name, own in notations.items() if own.kind == "number" and name not in settled]
    found = {name: codes for name in names if (codes := likely_codes(frame[name].to_numpy()))}
    for name, codes in found.items():
        looks = (
            "looks like a code, but counts as a number"
            if len(codes) == 1
            else "look like codes, but count as numbers"
        )
        notes.about(name, f"{codes_text(codes)} {looks}. Set the codes if that is wrong.", doubt="codes")
    return found

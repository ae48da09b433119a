"""The reader's arguments, checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Protocol

import numpy as np
import pandas as pd

from infogain.data.kinds import is_text
from infogain.data.notation import Notation
from infogain.data.notation.labels import MOST_KNOWN, KnownLabels
from infogain.data.survey.forms import Types, kinds_of
from infogain.errors import InputError, require_switch
from infogain.reading.codes import Codes, checked_codes

LAST_YEARS = range(1999, 2100)
_MOST_MEGABYTES = 10**12


class HasNotations(Protocol):
    """A table or a model, which records how its file wrote each column."""

    @property
    def notations(self) -> Mapping[str, Notation]: ...


@dataclass(frozen=True)
class ReadOptions:
    """The arguments that `read_table` and `read_chunks` share."""

    sheet: str | None
    encoding: str | None
    separator: str | None
    decimal: str | None
    header_row: int | None
    day_first: bool | None
    types: Types | None
    like: HasNotations | None
    keep_original: bool
    last_year: int | None = None
    fill_down: bool | None = None
    merge_spellings: bool | None = None
    codes: Codes | None = None

    def __post_init__(self) -> None:
        for name in "sheet", "encoding", "separator":
            if not isinstance(value := getattr(self, name), str | None):
                raise InputError(f"The {name} must be given as text, not as {_shown(value)}.")
        if not isinstance(self.decimal, str | None) or self.decimal not in (None, ".", ","):
            raise InputError(f"The decimal mark must be a point or a comma, not {_shown(self.decimal)}.")
        row = self.header_row
        if row is not None and not (isinstance(row, Integral) and 0 <= row < 2**31):
            raise InputError(f"The header row must be a whole number from 0 up, not {_shown(row)}.")
        year = self.last_year
        if year is not None and not (isinstance(year, Integral) and year in LAST_YEARS):
            raise InputError(f"last_year must be a year from 1999 to 2099, not {_shown(year)}.")
        for name in "day_first", "keep_original", "fill_down", "merge_spellings":
            require_switch(name, getattr(self, name))
        checked_codes(self.codes)
        kinds_of(self.types)
        if self.like is not None and not isinstance(getattr(self.like, "notations", None), Mapping):
            raise InputError(f"like must be a table from read_table or a model, not {_shown(self.like)}.")

    @property
    def known(self) -> Mapping[str, Notation]:
        """Each column's notation in `like`, or nothing without it."""
        return {} if self.like is None else self.like.notations

    def known_labels(self) -> dict[str, KnownLabels]:
        """The labels that `like` knows, by column."""
        if schema := getattr(self.like, "schema", None):
            fields = (*schema.fields, schema.outcome)
            return {field.name: known for field in fields if (known := field.known_labels)}
        frame = getattr(self.like, "frame", {})
        names = [name for name in frame if name in self.known and self.known[name].kind == "category"]
        return {
            name: KnownLabels(tuple(labels), self.known[name])
            for name in names
            if len(labels := frame[name].dropna().unique()) <= MOST_KNOWN and is_text(pd.Series(labels))
        }


def megabytes(name: str, value: Any) -> float:
    if not (isinstance(value, int | float | np.integer | np.floating) and value > 0):
        raise InputError(f"{name} must be a number above 0, not {_shown(value)}.")
    return float(value) if value < _MOST_MEGABYTES else float("inf")


def _shown(value: object) -> str:
    return repr(value) if isinstance(value, str | Real | None) else f"a {type(value).__name__}"

"""Where a table comes from: a sample, a file, or cells typed in by hand."""

import hashlib
import io
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from types import MappingProxyType
from typing import Any

from infogain.analysis.record import ByColumn, Reading
from infogain.analysis.roles import Profile, profile
from infogain.analysis.samples import APP_FOLDER, SAMPLES
from infogain.data.backend import ReadTable
from infogain.data.banding import bands
from infogain.data.codes import real_values
from infogain.data.survey.forms import Form
from infogain.reading import Table, read_table, typed_table

_OF_TYPED_CELLS = ("decimal", "day_first", "last_year", "merge_spellings", "codes")
# Gzip, a zip or workbook, Parquet and a packed SPSS file, and about how much larger such a table is as text.
_PACKED, _PACKING = (b"\x1f\x8b", b"PK\x03\x04", b"PAR1", b"$FL3"), 8


class Source:
    """A table before it is read. `content` is a file's bytes, or rows of text under a row of names.

    `objections` say why some columns should be set aside, where their values cannot show it. `outcomes`
    have a sample’s own words for a target and a class.
    """

    engine = ""  # The one in which its rows stay, if they do.
    outcomes: Mapping[tuple[str, str], str] = MappingProxyType({})

    def __init__(self, file: str, content: bytes | list[list[str]], objections: ByColumn[str] = ()) -> None:
        self.file, self.content, self.objections = file, content, dict(objections)
        digest = hashlib.sha256(content if isinstance(content, bytes) else ascii(content).encode())
        digest.update(b"[]")  # The signatures in released links depend on this ending.
        self.digest = digest.hexdigest()

    @property
    def bulk(self) -> int:
        """Its approximate size as plain text, in bytes, for estimating the cost of working on it."""
        if not isinstance(self.content, bytes):
            return 0
        return len(self.content) * (_PACKING if self.content.startswith(_PACKED) else 1)

    def opening(self, reading: Reading) -> tuple[str, str, dict[str, Any]]:
        """The function by which a program opens it, with its first argument and its keywords."""
        return "read_table", self.file, reading.arguments()

    def read(self, reading: Reading, max_mb: float = 500) -> Table:
        if isinstance(self.content, bytes):
            return read_table(io.BytesIO(self.content), max_mb=max_mb, **reading.arguments())
        names, *rows = self.content
        chosen = {name: value for name, value in reading.arguments().items() if name in _OF_TYPED_CELLS}
        return typed_table(names, rows, dict(reading.types), **chosen)

    def n_rows(self, table: Table) -> int:
        """The number of rows in the whole table, given what `read` returned."""
        return len(table.frame)

    def profiles(self, table: Table) -> dict[str, Profile]:
        """A summary of each column of the whole table."""
        return {
            name: profile(name, real_values(own, table.notations.get(name)))
            for name, own in table.frame.items()
        }

    def with_bands(self, table: Table, target: str, cuts: tuple[str, ...]) -> ReadTable:
        """What the Dataset is made from: the table, with its target in bands if there are `cuts`."""
        frame = table.frame.copy(deep=False)
        if cuts:
            frame[target] = bands(real_values(frame[target], table.notations.get(target)), cuts)
        return replace(table, frame=frame, forms=settled_forms(table))


def settled_forms(table: Table) -> dict[str, Form]:
    """The table's forms, as if the user had given them all. The library is more wary of a guess."""
    return {name: replace(form, guessed=False) for name, form in table.forms.items()}


class _Sample(Source):
    """A bundled table. It has no controls for its reading, so no codes are offered."""

    def read(self, reading: Reading, max_mb: float = 500) -> Table:
        table = super().read(reading, max_mb)
        offers = {doubt.sentence for doubt in table.doubts if doubt.option == "codes"}
        notes = tuple(note for note in table.notes if note not in offers)
        return replace(table, notes=notes, doubts=tuple(d for d in table.doubts if d.sentence in notes))


@cache
def sample_source(key: str) -> Source:
    path = f"data/{SAMPLES[key].file}"
    source = _Sample(path, (APP_FOLDER / path).read_bytes(), SAMPLES[key].objections)
    source.outcomes = SAMPLES[key].outcomes
    return source

"""What a browser stores about a table, as JSON. It is under the same promise as a saved file."""

from typing import Annotated, Literal

import msgspec

from infogain.analysis.saved.choices import Choices, analysis_of
from infogain.errors import InputError
from infogain.models.saved.records import Count, Record
from infogain.models.saved.text import decoded

_Mark = Annotated[str, msgspec.Meta(pattern=r"\A[,.;\t|]\Z")]


class StoredTable(Record, frozen=True):
    """A table as a browser stores it, with the choices made about it.

    A typed or edited table has its `cells`. A file's bytes are stored apart, and known by their `digest`.
    `defaults` are the choices that it opened with, and `other_sheets` holds those of each sheet that was
    left. `other_targets` holds those of each target that was left, the latest last. `columns` are a file's
    names, and `csv_marks` the separator and the decimal mark of the file that an edited table came from.
    """

    format: Literal[1]
    title: str
    file: str
    defaults: Choices
    choices: Choices
    digest: str = ""
    size: Count = 0
    cells: list[list[str]] | None = None
    original: str | None = None
    other_sheets: dict[str, Choices] = msgspec.field(default_factory=dict)
    view: dict[str, str] = msgspec.field(default_factory=dict)
    other_targets: tuple[Choices, ...] = ()
    columns: tuple[str, ...] = ()
    csv_marks: tuple[_Mark, _Mark] | None = None


def stored_json(table: StoredTable) -> str:
    return msgspec.json.encode(table).decode()


def stored_from_json(text: str) -> StoredTable:
    """The inverse of `stored_json`. Anything else is an InputError."""
    table = decoded(text, StoredTable)
    for choices in table.defaults, table.choices, *table.other_sheets.values(), *table.other_targets:
        analysis_of(choices)
    if table.cells is not None:
        widths = {len(row) for row in table.cells}
        if len(table.cells) < 2 or len(widths) > 1 or 0 in widths:
            raise InputError("The stored cells do not form a table.")
    return table

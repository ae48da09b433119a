"""Read a file into a typed table, with notes on what was skipped, converted or ambiguous."""

from infogain.reading.encodings import ENCODINGS, preview
from infogain.reading.grid import MAX_COLUMNS, MEGABYTE
from infogain.reading.notes import Doubt
from infogain.reading.original import Original
from infogain.reading.table import Table, read_chunks, read_table, typed_table

__all__ = [
    "ENCODINGS",
    "MAX_COLUMNS",
    "MEGABYTE",
    "Doubt",
    "Original",
    "Table",
    "preview",
    "read_chunks",
    "read_table",
    "typed_table",
]

"""Bytes in; a typed table, and notes on what was decided, out."""

from infogain.reading.grid import MAX_COLUMNS
from infogain.reading.table import Table, read_table, typed_table

__all__ = ["MAX_COLUMNS", "Table", "read_table", "typed_table"]

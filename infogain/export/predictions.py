"""The scored file: the user's own cells, with our columns after them."""

import io
from collections.abc import Iterator
from itertools import chain

import pandas as pd

from infogain.analysis.loading import Loaded
from infogain.data.notation import Notation
from infogain.errors import InputError
from infogain.export.scoring import Scored
from infogain.export.spreadsheet import csv_bytes, csv_text, row_slices, xlsx_objection
from infogain.export.workbook import xlsx_bytes
from infogain.progress import checkpoint, pulse
from infogain.reading import Table, read_chunks
from infogain.reading.dialects import SEPARATORS
from infogain.reading.names import plain_name

# A workbook's number, as the reader spells it. Text such as 007 or 1.50 cannot have been a number.
_STORED_NUMBER = r"-?(?:0|[1-9]\d{0,14})(?:\.\d*[1-9])?|-?[1-9](?:\.\d+)?e-\d+"


def own_cells(table: Table) -> pd.DataFrame:
    """The rows as the file wrote them, under its own header, which may repeat a name or leave one out."""
    if table.original is None:
        return table.frame
    header, cells = table.original.header, table.original.cells
    names = header or [f"Column {place + 1}" for place in cells.columns]
    return cells.set_axis(list(names), axis=1).set_axis(table.frame.index)


def _places(own: pd.DataFrame, table: Table) -> dict[str, int]:
    """For each column of the frame that the header names, its first place among the file's `own` cells."""
    names = [plain_name(name) for name in own.columns]
    return {name: names.index(name) for name in table.frame if name in names}


def texts_by_name(table: Table) -> pd.DataFrame:
    """The file's own text for each column of the frame that its header names."""
    own = own_cells(table)
    return pd.DataFrame({name: own.iloc[:, place] for name, place in _places(own, table).items()})


def own_texts(loaded: Loaded, rows: pd.Index | None = None) -> pd.DataFrame:
    """The file's own text for `rows`, or for all rows. The file is read again, in chunks."""
    table = loaded.table
    if not isinstance(content := loaded.source.content, bytes):
        return pd.DataFrame(content[1:], columns=table.frame.columns, dtype="str")
    wanted = table.frame.index if rows is None else rows.unique().sort_values()
    numbers, found = pd.Index(table.row_numbers[wanted]), []
    for chunk in read_chunks(io.BytesIO(content), keep_original=True, **loaded.reading.arguments()):
        found.append(texts_by_name(chunk)[pd.Index(chunk.row_numbers).isin(numbers)])
        pulse()
    return pd.concat(found).set_axis(wanted)


def as_written(rows: pd.DataFrame, loaded: Loaded) -> pd.DataFrame:
    """Some `rows` of the table as the file wrote them. A changed column, such as a banded one, is kept."""
    written, texts = rows.copy(deep=False), own_texts(loaded, rows.index)
    for name in texts.columns.intersection(rows.columns):
        checkpoint()
        if rows[name].equals(loaded.table.frame[name].loc[rows.index]):
            written[name] = texts.pop(name).loc[rows.index]
    return written


def separator_of(table: Table) -> str:
    return table.separator if table.separator and table.separator in SEPARATORS else ","


def decimal_of(table: Table) -> str:
    """The decimal mark for the added columns, chosen to match the file's own numbers."""
    marks = [notation.decimal for notation in table.notations.values() if notation.decimal]
    has_commas = marks.count(",") > marks.count(".") if marks else separator_of(table) == ";"
    return "," if has_commas and separator_of(table) != "," else "."


def predictions_csv(scored: Scored, *, header: bool = True, like: Table | None = None) -> str:
    """The scored rows as CSV, with the separator and decimal mark of their file, or of the table `like`."""
    frame, like = pd.concat([own_cells(scored.table), scored.added], axis=1), like or scored.table
    return csv_text(frame, separator_of(like), decimal_of(like), header)


def predictions_csv_bytes(scored: Scored) -> bytes:
    """The whole file of `predictions_csv`, which is never held as text beside its bytes."""
    frame = pd.concat([own_cells(scored.table), scored.added], axis=1)
    return csv_bytes(frame, separator_of(scored.table), decimal_of(scored.table))


def excel_objection(*parts: Scored) -> str:
    """Why these scored rows are not written as a workbook; empty if they are."""
    columns = own_cells(parts[0].table).shape[1] + parts[0].added.shape[1]
    return xlsx_objection(sum(len(part.added) for part in parts), columns)


def predictions_xlsx(*parts: Scored) -> bytes:
    if objection := excel_objection(*parts):
        raise InputError(objection)
    return xlsx_bytes(chain.from_iterable(map(_typed_cells, parts)), "Predictions")


def _typed_cells(scored: Scored) -> Iterator[pd.DataFrame]:
    """The scored rows for a workbook, in slices. Numbers and dates are typed where that loses nothing."""
    table, own = scored.table, own_cells(scored.table)
    places = _places(own, table) if table.original else {}
    typed = {at: found for name, at in places.items() if (found := _typed(own.iloc[:, at], table, name))}
    frame = pd.concat([own, scored.added], axis=1)
    for rows in row_slices(*frame.shape):
        part = frame.iloc[rows]
        for at, (values, is_kept) in typed.items():
            texts = part.iloc[:, at].astype(object)
            part.isetitem(at, values.iloc[rows].astype(object).where(is_kept.iloc[rows], texts))
        yield part


def _typed(texts: pd.Series, table: Table, name: str) -> tuple[pd.Series, pd.Series] | None:
    """A column's values, and the rows in which they can stand for its texts. None if it stays text."""
    notation, values = table.notations[name], table.frame[name]
    was_typed = table.original is not None and table.original.separator is None
    if notation.kind == "number" and _is_bare(notation):
        is_kept = values.abs().lt(1e15) & ~texts.str.match(r"\s*0\d")
    elif notation.kind == "date" and was_typed:
        is_kept = texts.str.fullmatch(r"\d{4}-\d\d-\d\d(?: [\d:.]+)?") & values.notna()
    elif notation.kind == "category" and was_typed and texts[texts != ""].str.fullmatch(_STORED_NUMBER).all():
        values, is_kept = pd.to_numeric(texts, errors="coerce"), texts != ""
    else:
        return None
    return values, is_kept


def _is_bare(notation: Notation) -> bool:
    return not (notation.currencies or notation.unit or notation.percent or notation.bounds or notation.flags)

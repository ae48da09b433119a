"""CSV that a spreadsheet opens with its text still text, and the limits of a workbook."""

import codecs
import io
import math
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from infogain.data.notation.numbers import CURRENCY
from infogain.progress import checkpoint, pulse

XLSX_MIME = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MAX_XLSX_CELLS = 3_000_000
_MAX_XLSX_ROWS = 1_048_575

_TEXT, _CELLS_AT_ONCE, _FEWEST_ROWS = pa.large_string(), 130_000, 500
_FORMULA = r"[\t\r]|[\s\pZ\x0b\x1c-\x1f\x85]*[=+\-@]"
# Signs alone, or one signed amount, need no guard: they hold nothing that a spreadsheet could run.
_AMOUNT = rf"(?:(?:{CURRENCY}) ?)?[.,]?\d[\d.,:'’ {chr(0xA0)}{chr(0x202F)}]*(?:[eE][-+]?\d+)?"
_HARMLESS = rf" *(?:[-+]+|[-+] ?(?:{_AMOUNT}(?:%|{CURRENCY}|[A-Za-z°µ]{{1,8}})?|(?i:inf|infinity)|∞)) *"


def _guarded(texts: pa.Array) -> pa.Array:
    """The texts, with an apostrophe before each that a spreadsheet would run as a formula."""
    runs = pc.match_substring_regex(texts, f"^(?:{_FORMULA})")
    if runs.true_count:
        harmless = pc.match_substring_regex(texts.filter(runs), f"^(?:{_HARMLESS})$")
        runs = pc.replace_with_mask(runs, runs, pc.invert(harmless))
    return pc.if_else(runs, _joined(["'", texts]), texts) if runs.true_count else texts


def _joined(parts: Sequence[pa.Array | str], between: str = "") -> pa.Array:
    texts = (pa.scalar(part, _TEXT) if isinstance(part, str) else part for part in (*parts, between))
    return pc.binary_join_element_wise(*texts)


def _decimals(values: np.ndarray) -> pa.Array:
    """The floats as Python writes them. Those of ordinary size go through Arrow, which is much faster."""
    is_odd = ~((np.abs(values) >= 1e-4) & (np.abs(values) < 1e9) & (values != np.floor(values)))
    odd = pa.array(["" if math.isnan(value) else repr(value) for value in values[is_odd].tolist()], _TEXT)
    return pc.replace_with_mask(pa.array(values).cast(_TEXT), is_odd, odd)


def _cells(column: pd.Series, separator: str, decimal: str) -> pa.Array:
    """A column's CSV cells: quoted where need be, and guarded against running as formulas."""
    if column.dtype == np.float64:
        texts = _decimals(column.to_numpy())
    else:
        plain = pa.table([column if column.dtype.kind in "iu" else column.astype("str")], ["cells"])
        texts = plain[0].cast(_TEXT).combine_chunks().fill_null("")
    if column.dtype.kind == "f" and decimal != ".":
        texts = pc.replace_substring(texts, ".", decimal)
    elif column.dtype.kind in "OU":
        texts = _guarded(texts)
    is_quoted = pc.match_substring_regex(texts, f'["\\r\\n{separator}]')
    if not is_quoted.true_count:
        return texts
    return pc.if_else(is_quoted, _joined(['"', pc.replace_substring(texts, '"', '""'), '"']), texts)


def row_slices(rows: int, columns: int) -> Iterator[slice]:
    """Slices in which to write a table; at least one. Before each, the caller may stop the job."""
    step = max(_CELLS_AT_ONCE // columns, _FEWEST_ROWS)
    for start in range(0, max(rows, 1), step):
        checkpoint()
        pulse()
        yield slice(start, start + step)


def _csv_pieces(frame: pd.DataFrame, separator: str, decimal: str, header: bool) -> Iterator[str]:
    """The CSV text, some thousands of rows at a time. Arrow joins the cells, for speed."""
    names = _cells(pd.Series(map(str, frame.columns), dtype="str"), separator, decimal)
    if header:
        yield f"{separator.join(names.to_pylist())}\r\n"
    for rows in row_slices(*frame.shape) if frame.size else []:
        cells = [_cells(column, separator, decimal) for _, column in frame.iloc[rows].items()]
        lines = _joined(cells, separator)
        if len(names) == 1:  # An empty line would be no row.
            lines = pc.if_else(pc.equal(lines, ""), pa.scalar('""', _TEXT), lines)
        every = pa.LargeListArray.from_arrays([0, len(lines)], lines)
        yield pc.binary_join(every, pa.scalar("\r\n", _TEXT))[0].as_py() + "\r\n"


def csv_text(frame: pd.DataFrame, separator: str = ",", decimal: str = ".", header: bool = True) -> str:
    return "".join(_csv_pieces(frame, separator, decimal, header))


def csv_bytes(frame: pd.DataFrame, separator: str = ",", decimal: str = ".") -> bytes:
    """The frame as a CSV file, with the byte-order mark that tells Excel that it is UTF-8."""
    file = io.BytesIO()
    file.write(codecs.BOM_UTF8)
    file.writelines(map(str.encode, _csv_pieces(frame, separator, decimal, header=True)))
    return file.getvalue()


def xlsx_objection(rows: int, columns: int) -> str:
    """Why a table of this size is not written as a workbook; empty if it is."""
    if rows > _MAX_XLSX_ROWS:
        return f"A sheet holds {_MAX_XLSX_ROWS:,} rows, and this has {rows:,}. Take the CSV."
    if (cells := rows * columns) > MAX_XLSX_CELLS:
        return f"The limit for Excel is {MAX_XLSX_CELLS:,} cells, and this has {cells:,}. Take the CSV."
    return ""

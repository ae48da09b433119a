"""Read a file into a `Table`, whole or in chunks."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, pairwise
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa

from infogain.data.notation import Notation
from infogain.data.notation.labels import KnownLabels
from infogain.data.survey.forms import Form, Types, checked, forms_in, kinds_of, notes_on
from infogain.reading.codes import Codes, checked_codes, offered_codes, with_codes
from infogain.reading.conversion import typed_frame
from infogain.reading.files import Source, opened
from infogain.reading.filling import Filler
from infogain.reading.formats import parse_file
from infogain.reading.grid import MEGABYTE, CellGrid, as_text, no_rows, text_columns, trimmed_column
from infogain.reading.guessing import Hints
from infogain.reading.names import as_known, plain_name, unique_names
from infogain.reading.notes import Doubt, Notes
from infogain.reading.options import HasNotations, ReadOptions, megabytes
from infogain.reading.original import Original, cells_of
from infogain.reading.second_file import WholeColumn, match_labels


@dataclass(frozen=True, eq=False)
class Table:
    """A file's rows as a typed frame, with notes on how they were read. `read_table` returns one.

    Attributes
    ----------
    frame : pandas.DataFrame
        The rows of data, with a distinct name and one type for each column.
    notes : tuple of str
        Sentences on what was skipped, converted or ambiguous.
    sheets : tuple of str
        The names of a workbook's sheets, or of the tables that stand one under another in a file.
    sheet : str or None
        The sheet that was read.
    notations : mapping of str to Notation
        How each column was written: its kind, decimal mark, order of day and month, and so on.
    row_numbers : numpy.ndarray
        Each row's number in the file, counted from 1.
    doubts : tuple of (option, sentence)
        The notes that suggest a misread file, each with the `read_table` argument that would correct it.
    original : Original or None
        The header and cells as they were written, if `keep_original` was set.
    progress : float
        The share of the file that has been read. It is below 1 only in `read_chunks`.
    separator : str or None
        The separator of a text file.
    likely_codes : mapping of str to tuple of float
        By column, the numbers that look like codes, such as 999 among ages, and are not yet among `codes`.
    ragged : str
        The rows that were left out for having too many cells, such as "row 7". Empty if none was.
    forms : mapping of str to Form
        The columns of text that are scales, ticks or free text. `Dataset.from_table` goes by these.

    Examples
    --------
    >>> import infogain as ig
    >>> table = ig.read_table("data/penguins.csv")
    >>> table.frame.shape
    (344, 8)
    >>> table.notations["body_mass_g"].kind
    'number'
    """

    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    notations: Mapping[str, Notation] = field(default_factory=dict)
    row_numbers: np.ndarray = field(default_factory=no_rows)
    doubts: tuple[Doubt, ...] = ()
    original: Original | None = None
    progress: float = 1.0
    likely_codes: Mapping[str, tuple[float, ...]] = field(default_factory=dict, kw_only=True)
    separator: str | None = field(default=None, kw_only=True)
    ragged: str = field(default="", kw_only=True)
    forms: Mapping[str, Form] = field(default_factory=dict, kw_only=True)

    def with_forms(self, forms: Mapping[str, Form]) -> Self:
        """The same rows with these forms, and with a note and a doubt on each that is a guess."""
        old, new = notes_on(self.forms), notes_on(forms)
        notes = *(note for note in self.notes if note not in old), *new
        doubts = *(d for d in self.doubts if d.sentence not in old), *(Doubt("types", note) for note in new)
        return replace(self, forms=forms, notes=notes, doubts=doubts)


def read_table(
    source: Source,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    day_first: bool | None = None,
    types: Types | None = None,
    max_mb: float = 500,
    like: HasNotations | None = None,
    keep_original: bool = False,
    last_year: int | None = None,
    fill_down: bool | None = None,
    merge_spellings: bool | None = None,
    codes: Codes | None = None,
) -> Table:
    """Read a file into a typed table: CSV or other text, a workbook, Parquet, JSON, ARFF, SPSS, Stata or SAS.

    It may be gzipped, or alone in a zip archive. Titles, totals and footnotes are skipped, and the
    table's notes say so. An option that is left as None is worked out from the file, or taken from `like`.

    Parameters
    ----------
    source : str, path or binary file
        The file. Its format is told from its content, not from its name.
    sheet : str, optional
        A name from the table's `sheets`. By default, the first that holds a table and not its description.
    encoding : str, optional
        A codec such as "cp1252", or a name from `infogain.reading.ENCODINGS` such as "Japanese".
    separator : str, optional
        The character between cells.
    decimal : {".", ","}, optional
        The decimal mark.
    header_row : int, optional
        The row that holds the column names, counted from 1. Use 0 for a file with no header.
    day_first : bool, optional
        Whether 03/04/2024 is 3 April, and not 4 March.
    types : mapping of str to str, optional
        Types by column name: "category", "number", "date", "time", "duration", "scale", "ticks" or "words".
        A list of labels, lowest first, is a scale in that order. The last three leave a column as text.
    max_mb : float, default=500
        The largest file to accept, in megabytes. A compressed file may unpack to twice this.
    like : Table or model, optional
        An earlier table, or a model trained on one. Columns of the same name are read as they were there,
        and a label that differs from a known one only in case or in lost leading zeros is taken for it.
    keep_original : bool, default=False
        Whether to keep the cells as they were written too, in the table's `original`.
    last_year : int, optional
        The latest year that two digits stand for. With 2030, 30 is 2030 and 31 is 1931.
    fill_down : bool, optional
        True fills the blanks on lines that continue the row above, such as an order's second item.
        False fills nothing, not even the cells that a workbook merged down a column.
    merge_spellings : bool, optional
        True reads labels that differ only in case, spacing or width as the commonest of them.
    codes : mapping of str to list of float, optional
        By column name, numbers that are no real values, such as {"age": [999]}. The frame keeps them, and
        `Dataset.from_table` makes each a group of its own.

    Returns
    -------
    Table
        The rows in `frame`, and what was skipped, converted or ambiguous in `notes`.

    Raises
    ------
    InputError
        If the file cannot be read, holds no table or passes a limit, or if an option is not valid.

    Examples
    --------
    >>> import infogain as ig
    >>> ig.read_table("data/play_tennis.csv").frame["Outlook"].unique().tolist()
    ['Sunny', 'Overcast', 'Rain']
    >>> table = ig.read_table("data/penguins.csv", types={"year": "category"})
    >>> table.frame["year"][0]
    '2007'
    """
    options = ReadOptions(
        *(sheet, encoding, separator, decimal, header_row, day_first, types, like, keep_original),
        *(last_year, fill_down, merge_spellings, codes),
    )
    (table,) = _tables(source, options, megabytes("max_mb", max_mb), math.inf)
    forms = forms_in(table.frame, checked(types), table.notations, guess=like is None)
    alike = {
        n: form
        for n, form in getattr(like, "forms", {}).items()
        if n in table.frame and n not in checked(types)
    }
    return table.with_forms(alike | forms)


def read_chunks(
    source: Source,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    day_first: bool | None = None,
    types: Types | None = None,
    like: HasNotations | None = None,
    keep_original: bool = False,
    last_year: int | None = None,
    fill_down: bool | None = None,
    merge_spellings: bool | None = None,
    codes: Codes | None = None,
    chunk_mb: float = 8,
) -> Iterator[Table]:
    """The rows of `read_table`, about `chunk_mb` of the file at a time, with no limit on its size.

    Each table has the notes so far. A column that `like` does not know follows its first chunk.
    Only delimited text and Parquet are read in parts: any other file comes as one chunk.
    """
    options = ReadOptions(
        *(sheet, encoding, separator, decimal, header_row, day_first, types, like, keep_original),
        *(last_year, fill_down, merge_spellings, codes),
    )
    return _tables(source, options, math.inf, megabytes("chunk_mb", chunk_mb) * MEGABYTE)


def _with_facts(notation: Notation, facts: Mapping[str, Any]) -> Notation:
    """The notation with these fields. If it has them already it is not copied, so columns can share it."""
    has_them = all(getattr(notation, name) == fact for name, fact in facts.items())
    return notation if has_them else replace(notation, **facts)


def _tables(source: Source, options: ReadOptions, max_mb: float, size: float) -> Iterator[Table]:
    with opened(source, max_mb) as content:
        notes, known = Notes(), dict(options.known)
        labels = options.known_labels()
        needs_untrimmed = options.keep_original or any(own.untidy for own in labels.values())
        cells = parse_file(content, replace(options, keep_original=needs_untrimmed), size, notes)
        names, kinds = as_known(cells.names, known, notes), kinds_of(options.types)
        for name, own_name in zip(names, cells.names, strict=True):
            if name not in known and own_name in cells.declared:
                kinds.setdefault(name, cells.declared[own_name])
        known = {name: found for name, found in known.items() if kinds.get(name, found.kind) == found.kind}
        day_first = None if options.day_first is None else bool(options.day_first)
        decimal, merges = "." if cells.declared else options.decimal, bool(options.merge_spellings)
        last_year = options.last_year and int(options.last_year)
        hints = Hints(decimal, day_first, cells.separator == ";", last_year, merges)
        filler = Filler(options.fill_down, known, notes)
        codes = {name: own.codes for name, own in known.items() if own.codes and name in names}
        codes |= checked_codes(options.codes)
        wholes: dict[str, WholeColumn] = {}
        # Reading one chunk ahead means that the last table gets the notes made at the file's end.
        for current, following in pairwise(chain(cells.grids, [None])):
            assert current
            grid, untouched = current
            if following and cells.column and not wholes:
                wholes = {name: WholeColumn(partial(cells.column, at)) for at, name in enumerate(names)}
            grid = filler.filled(replace(grid, names=names))
            frame, notations = typed_frame(grid, notes, kinds, hints, known, wholes)
            notations = with_codes(notations, codes, notes)
            settled = known.keys() | codes if math.isinf(size) else names  # A chunk cannot show a code.
            offered = offered_codes(frame, notations, settled, notes)
            known = notations | known
            for name, place in zip(names, cells.places, strict=False):
                if (own := labels.get(name)) and notations[name].kind == "category":
                    written = _written(untouched.columns[place]) if untouched and own.untidy else None
                    frame[name] = match_labels(frame[name], written, own, notes, name)
                elif following and notations[name].merged:  # Later chunks may spell its labels otherwise.
                    labels[name] = KnownLabels(tuple(frame[name].dropna().unique()), notations[name])
                header = "".join(cells.header[place : place + 1])
                header = header if header != name == plain_name(header) else ""
                facts = {"header": header, "filled_by": filler.keys.get(name, "")}
                notations[name] = _with_facts(notations[name], {**facts, **cells.labels.get(name, {})})
            if options.encoding and cells.encoding and not cells.encoding.startswith("utf"):
                notations = {name: replace(n, encoding=cells.encoding) for name, n in notations.items()}
            original = None
            if untouched and options.keep_original:
                original = Original(tuple(cells.header), cells_of(untouched), cells.separator, cells.encoding)
            progress = grid.row_numbers[-1] / cells.last if following else 1
            said, doubts = notes.sentences(), notes.doubts
            yield Table(
                frame,
                said,
                cells.sheets,
                cells.sheet,
                notations,
                grid.row_numbers,
                doubts,
                original,
                float(progress),
                likely_codes=offered,
                separator=cells.separator,
                ragged=notes.ragged,
            )


def _written(cells: pa.ChunkedArray) -> pd.Series:
    """Untrimmed cells as text, in which Parquet's null stays apart from empty text."""
    return (cells if pa.types.is_string(cells.type) else as_text(cells)).to_pandas()


def typed_table(
    names: Sequence[str],
    rows: Sequence[Sequence[str]],
    types: Types,
    *,
    decimal: str | None = None,
    day_first: bool | None = None,
    last_year: int | None = None,
    merge_spellings: bool | None = None,
    codes: Codes | None = None,
) -> Table:
    """A table from cells typed by hand, read as a file's are. No row is taken for a title or a footnote."""
    notes = Notes()
    columns = [trimmed_column(column) for column in text_columns(rows, len(names))]
    grid = CellGrid(unique_names(list(names), notes), columns, np.arange(len(rows)) + 1)
    hints = Hints(decimal, day_first, last_year=last_year, merge_spellings=bool(merge_spellings))
    frame, notations = typed_frame(grid, notes, kinds_of(types), hints, {}, {})
    notations = with_codes(notations, checked_codes(codes), notes)
    table = Table(frame, notes.sentences(), notations=notations, row_numbers=grid.row_numbers)
    return table.with_forms(forms_in(frame, types, notations))

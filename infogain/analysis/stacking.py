"""Put two files of the same columns into one table, with a column that says which file each row is from."""

import io
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath

import pandas as pd

from infogain.analysis.comparing import FILE_COLUMN
from infogain.analysis.record import Analysis, Compared, HandEdits, Reading
from infogain.analysis.sources import Source
from infogain.data.kinds import kind_of
from infogain.errors import InputError
from infogain.reading import Table, read_table
from infogain.wording import listed, quoted, shortened, unused_name


class StackedSource(Source):
    """A file that was made here, and so is one that the browser has no copy of."""


def stacked(
    own: Source,
    analysis: Analysis,
    other: Source,
    reading: Reading,
    max_mb: float = 500,
    is_later: bool = True,
) -> tuple[Source, Analysis]:
    """A table and an `other` file as one, and the table's `analysis` set to compare the two.

    The other file is read by its own `reading`, and otherwise as the table was. The result is an ordinary
    file, so it is stored, saved and linked to like any upload.
    """
    first = _read(own, analysis.reading, max_mb)
    second, order = _read(other, reading, max_mb, first), 1 if is_later else -1
    _require_alike(first.frame, second.frame, own.file, other.file)
    tables = [first, second][::order]
    names = [PurePath(source.file.removesuffix(".gz")).stem for source in (own, other)][::order]
    if names[0] == names[1]:
        names = [f"{names[0]} ({which})" for which in ("first", "second")]
    column = unused_name(FILE_COLUMN, first.frame.columns)
    frame = _joined([table.frame for table in tables], column, names)
    types = (*analysis.reading.types, (column, "category"))
    name = " and ".join(shortened(name, 40) for name in names)
    # Choices about the cells carry over, such as codes and spellings. Those about the layout do not.
    as_text = replace(
        analysis.reading, types=types, sheet=None, encoding=None, separator=None, header_row=None
    )
    how = Reading(types=types, merge_spellings=as_text.merge_spellings, codes=as_text.codes)
    if (content := _as_written(tables, column, names, frame, as_text, max_mb)) is not None:
        source, how = StackedSource(f"{name}.csv", content), as_text
    else:
        source = StackedSource(f"{name}.parquet", frame.to_parquet(index=False))
    compared = Compared(column, names[0], names[1], figure=analysis.compared.figure)
    return source, replace(analysis, reading=how, compared=compared, by_hand=HandEdits())


def _read(source: Source, reading: Reading, max_mb: float, like: Table | None = None) -> Table:
    if source.engine:
        raise InputError(
            "A table that stays in an engine cannot be stacked. Compare it by one of its columns."
        )
    if not isinstance(source.content, bytes):
        return source.read(reading, max_mb)
    try:
        return read_table(
            io.BytesIO(source.content), max_mb=max_mb, like=like, keep_original=True, **reading.arguments()
        )
    except InputError as problem:
        raise InputError(f"{quoted(source.file)} cannot be read. {problem}") from None


def _require_alike(first: pd.DataFrame, second: pd.DataFrame, *files: str) -> None:
    for own, other, file in (first, second, files[1]), (second, first, files[0]):
        if absent := [quoted(name) for name in own if name not in other]:
            raise InputError(
                f"The two files need the same columns, and {quoted(file)} has no {listed(absent, 5, 'or')}."
            )
    for name in first:
        kinds = [kind_of(frame[name]) for frame in (first, second) if frame[name].notna().any()]
        if len(set(kinds)) > 1:
            held = [f"a {kind} in {quoted(file)}" for kind, file in zip(kinds, files, strict=True)]
            raise InputError(f"{quoted(name)} is {held[0]}, but {held[1]}. Give it one type in both.")


def _joined(frames: list[pd.DataFrame], column: str, names: list[str]) -> pd.DataFrame:
    """The frames' rows under `column`. A column that one leaves empty takes the other's type."""
    marked = [
        frame.dropna(axis=1, how="all").assign(**{column: n}) for frame, n in zip(frames, names, strict=True)
    ]
    return pd.concat(marked, ignore_index=True).reindex(columns=[column, *frames[0].columns])


def _as_written(
    tables: list[Table], column: str, names: list[str], frame: pd.DataFrame, how: Reading, max_mb: float
) -> bytes | None:
    """The files' own text, which keeps their notations; None unless it reads back as `frame`."""
    cells = [
        t.original.cells.set_axis(t.frame.columns, axis=1)
        for t in tables
        if t.original and t.original.cells.shape == t.frame.shape
    ]
    if len(cells) == 2 and (original := tables[0].original):
        content = _joined(cells, column, names).to_csv(index=False, sep=original.separator or ",").encode()
        with suppress(InputError):
            back = Source("", content).read(how, max_mb).frame
            if back.shape == frame.shape and back.astype(object).equals(frame.astype(object)):
                return content
    return None

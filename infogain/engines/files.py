"""Files as a table in embedded DuckDB. Parquet is read where it lies; anything else is copied to Parquet."""

import glob
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from infogain.data.notation import Notation
from infogain.data.notation.record import NOUNS, typed_notation
from infogain.data.survey.forms import Types
from infogain.engines.duck import Files
from infogain.engines.encoding import EngineTable
from infogain.errors import InputError
from infogain.progress import Progress, part_of_progress
from infogain.reading import Table, read_chunks
from infogain.reading.codes import checked_codes
from infogain.reading.files import is_parquet
from infogain.wording import listed, quoted

_CHUNK_MB = 16
_MOST_UNREAD = 0.01  # Of a chunk's rows. Fewer are strays, which the reader blanks and reports.
_LAYOUT = ("sheet", "encoding", "separator", "decimal", "header_row", "day_first", "like")
_OPTIONS = (*_LAYOUT, "last_year", "fill_down", "merge_spellings", "codes")
_POSITION = "CAST(s.file_index AS BIGINT) * 1099511627776 + s.file_row_number"


def matching(pattern: str) -> list[Path]:
    """A file, the Parquet files under a folder, or whatever a glob finds."""
    pattern = os.path.expanduser(pattern)
    if os.path.isfile(pattern):
        return [Path(pattern).absolute()]
    if os.path.isdir(pattern):
        pattern = os.path.join(glob.escape(pattern), "**", "*.parquet")
    names = [] if "\0" in pattern else sorted(glob.glob(pattern, recursive=True))
    root = os.path.dirname(re.split(r"[*?[]", pattern)[0])
    names = [name for name in names if not _is_working_file(Path(name).parts[len(Path(root).parts) :])]
    if not (found := [Path(name).absolute() for name in names if os.path.isfile(name)]):
        raise InputError(f"There is no file {quoted(pattern)}.")
    return found


def _is_working_file(parts: Sequence[str]) -> bool:
    """Whether a file is in a folder such as _temporary, where Spark keeps copies. _key=1 is a partition."""
    return any(folder.startswith("_") and "=" not in folder for folder in parts[:-1])


def opened(
    pattern: str, types: Types, reading: Mapping[str, Any], progress: Progress | None = None
) -> EngineTable:
    if unknown := reading.keys() - _OPTIONS:
        raise InputError(
            f"There is no option called {min(unknown)}. Files take {listed(_OPTIONS, len(_OPTIONS))}."
        )
    if coded := [quoted(name) for name, own in checked_codes(reading.get("codes")).items() if own]:
        raise InputError(
            f"The codes of {listed(coded)} cannot be kept apart in DuckDB. Read the file into memory."
        )
    paths = matching(pattern)
    if all(map(is_parquet, paths)):
        return _with_zones(_table(Files(paths), paths, pattern), paths[0]).with_types(types)
    engine, copies, notes, notations = Files([]), list[Path](), {}, dict[str, Notation]()
    ragged = ""
    for path, chunk in _chunks(paths, {**reading, "types": types or None}, progress):
        copies.append(engine.folder / f"{len(copies)}.parquet")
        chunk.frame.to_parquet(copies[-1], index=False)
        notations |= chunk.notations
        ragged = ragged or (chunk.ragged and f"{chunk.ragged} of {quoted(path.name)}")
        notes[path] = [f"{path.name}: {note}" if len(paths) > 1 else note for note in chunk.notes]
    said = tuple(note for own in notes.values() for note in own)
    return replace(_table(engine, copies, pattern), notes=said, notations=notations, ragged=ragged)


def _with_zones(table: EngineTable, path: Path) -> EngineTable:
    """The table with the time zones that a Parquet file gives its dates, which DuckDB does not pass on."""
    columns = dict(table.columns)
    for field in pq.read_schema(path):
        if pa.types.is_timestamp(field.type) and field.name in columns:
            notation = typed_notation(pd.Series(dtype=pd.ArrowDtype(field.type)))
            columns[field.name] = replace(columns[field.name], notation=notation)
    return replace(table, columns=columns)


def _table(engine: Files, paths: Sequence[Path], label: str) -> EngineTable:
    """The files as one table. Columns are matched by name, so each gets the widest of its types."""
    names = ", ".join(engine.syntax.string(glob.escape(str(path))) for path in paths)
    relation = f"READ_PARQUET([{names}], union_by_name = true)"
    is_hidden = {name.lower() for name, _ in engine.types(relation)} & {"file_index", "file_row_number"}
    return EngineTable.of(engine, relation, label, "" if is_hidden else _POSITION)


def _chunks(
    paths: Sequence[Path], options: dict[str, Any], progress: Progress | None
) -> Iterator[tuple[Path, Table]]:
    """Every file is read as the first was."""
    first: Table | None = None
    for done, path in enumerate(paths):
        tell = part_of_progress(progress, done, len(paths))
        like: dict[str, Any] = {}
        if first:  # Its notations alone: its first rows need not have every label.
            like["like"] = replace(first, frame=first.frame[:0])
        for chunk in read_chunks(path, keep_original=True, chunk_mb=_CHUNK_MB, **options | like):
            if first is None:
                first = chunk
            elif differing := sorted(set(first.frame) ^ set(chunk.frame)):
                raise InputError(
                    f"{quoted(path.name)} and {quoted(paths[0].name)} do not have the same columns: "
                    f"only one has {listed([quoted(name) for name in differing])}."
                )
            else:
                _require_read(chunk, path)
            yield path, chunk
            if tell:
                tell(chunk.progress)


def _require_read(chunk: Table, path: Path) -> None:
    """The first rows settle each column's type, which later ones may prove wrong."""
    if chunk.original is None:
        return
    for place, name in enumerate(chunk.frame):
        notation, is_blank = chunk.notations.get(name), chunk.frame[name].isna().to_numpy()
        if notation is None or notation.kind == "category" or is_blank.mean() <= _MOST_UNREAD:
            continue
        texts = pc.utf8_trim_whitespace(pa.array(chunk.original.cells[place][is_blank].tolist(), pa.string()))
        if (unread := ~notation.absent(texts.fill_null(""))).sum() > _MOST_UNREAD * len(is_blank):
            row, text = chunk.row_numbers[is_blank][unread.argmax()], texts[unread.argmax()].as_py()
            raise InputError(
                f"{quoted(name)} begins as a {NOUNS[notation.kind]}, but from row {row:,} of "
                f"{quoted(path.name)} it holds much else, such as {quoted(text)}. Mend the file, or read it "
                f'with types={{{name!r}: "category"}}.'
            )

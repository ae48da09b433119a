"""Edit a small table as text, and carry the choices made about its columns along."""

import csv
import io
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from difflib import SequenceMatcher
from statistics import mode
from typing import Any, NamedTuple

import pandas as pd

from infogain.analysis.cache import Cache
from infogain.analysis.loading import Loaded, load
from infogain.analysis.record import OPTIONS, Analysis, Reading
from infogain.analysis.sources import Source
from infogain.data.kinds import cells_as, kind_of, value_text
from infogain.errors import InputError
from infogain.models.trees.steering import Edit
from infogain.reading import read_table
from infogain.wording import label_text, listed, quoted

MAX_ROWS, MAX_COLUMNS = 400, 40
# A row of names, then rows of cells.
Rows = list[list[str]]


def _texts(series: pd.Series) -> list[str]:
    kind = kind_of(series)
    if kind in ("category", "number"):
        written = [label_text(value) for value in series.tolist()]
    elif kind == "date":
        written = series.astype("str").tolist()
    else:
        written = ["" if pd.isna(cell) else value_text(cell, kind) for cell in cells_as(series, kind)]
    return ["" if blank else text for text, blank in zip(written, series.isna(), strict=True)]


class Editable(NamedTuple):
    """Cells as text, and the reading by which they give the table again."""

    rows: Rows
    reading: Reading


def editable(loaded: Loaded, cache: Cache) -> Editable | None:
    """The table's cells as text to edit, or None if it is too large.

    A cell that is blank only because it does not fit its column's type keeps its text.
    """
    frame, content = loaded.table.frame, loaded.source.content
    if isinstance(content, list):
        return Editable(content, loaded.reading)
    if loaded.source.engine or len(frame) > MAX_ROWS or frame.shape[1] > MAX_COLUMNS:
        return None
    return cache.get("cells", loaded.key, lambda: _as_written(loaded, content) or _plainly(loaded, cache))


def _of_cells(reading: Reading) -> Reading:
    """The choices that still apply once a file's cells are edited as a table of their own."""
    kept = "types", "last_year", "merge_spellings", "codes"
    return Reading(**{name: getattr(reading, name) for name in kept})


def _as_written(loaded: Loaded, content: bytes) -> Editable | None:
    """The file's own text, so that an edit is typed in its notation; None unless it reads back the same."""
    table = read_table(io.BytesIO(content), keep_original=True, **loaded.reading.arguments())
    if table.original is None or table.original.cells.shape != table.frame.shape:
        return None
    marks = [notation.decimal for notation in table.notations.values() if notation.decimal]
    orders = [notation.day_first for notation in table.notations.values() if notation.day_first is not None]
    reading = replace(
        _of_cells(loaded.reading), decimal=mode(marks or [None]), day_first=mode(orders or [None])
    )
    rows = [list(table.frame.columns), *table.original.cells.fillna("").to_numpy().tolist()]
    return Editable(rows, reading) if Source("", rows).read(reading).frame.equals(table.frame) else None


def _plainly(loaded: Loaded, cache: Cache) -> Editable:
    """The cells in our own notation, for a file whose text cannot be used as it stands."""
    frame, as_labels = loaded.table.frame, tuple((name, "category") for name, _ in loaded.reading.types)
    labels = load(loaded.source, replace(loaded.reading, types=as_labels), cache).table.frame
    columns = [_texts(max(frame[name], labels[name], key=pd.Series.count)) for name in frame]
    rows = [list(frame.columns), *map(list, zip(*columns, strict=True))]
    return Editable(rows, _of_cells(loaded.reading))


def names_line(names: list[str]) -> str:
    """The names on one line, with commas between, as `with_names` reads them."""
    return ", ".join(_quoted_if_needed(name) for name in names)


def _quoted_if_needed(name: str) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow([name])
    return line.getvalue()


def _names_in(line: str) -> list[str]:
    try:
        names = [name.strip() for name in next(csv.reader([line], skipinitialspace=True), []) if name.strip()]
    except csv.Error:
        raise InputError("Give the names on one line, with commas between.") from None
    if not 2 <= len(names) <= MAX_COLUMNS:
        raise InputError(f"A table needs from 2 to {MAX_COLUMNS} columns, with commas between their names.")
    if twice := [quoted(name) for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"Each column needs a name of its own: {listed(twice)} is there twice.")
    return names


def _renames(content: Rows, names: list[str]) -> dict[str, str]:
    """Each old name's new one: a new name renames the column whose place it takes. Doubt is an error."""
    old, *rows = content
    renames: dict[str, str] = {}
    for action, start, end, new_start, new_end in SequenceMatcher(None, old, names, False).get_opcodes():
        before, after = old[start:end], names[new_start:new_end]
        if action == "replace" and len(before) == len(after):
            renames |= {a: b for a, b in zip(before, after, strict=True) if a not in names and b not in old}
    gone = [name for name in old if name not in names and name not in renames]
    added = [name for name in names if name not in old and name not in renames.values()]
    if added and any(row[old.index(name)].strip() for name in gone for row in rows):
        raise InputError(
            f"It is unclear whether {listed([quoted(name) for name in gone])} is to be renamed or removed. "
            "Rename columns in one step, and add, move or remove them in another."
        )
    return renames


def with_names(content: Rows, analysis: Analysis, line: str) -> tuple[Rows, Analysis]:
    """Rename, reorder, add or remove columns, as the `line` of names says. Cells stay with their column."""
    names, (old, *rows) = _names_in(line), content
    renames = _renames(content, names)
    places = {renames.get(name, name): place for place, name in enumerate(old)}
    cells = [[row[places[name]] if name in places else "" for name in names] for row in rows]
    kept = {name: renames.get(name, name) for name in old if renames.get(name, name) in names}
    analysis = renamed(analysis, kept)
    has_lost_target = analysis.target.column not in names and not analysis.target.ask
    if has_lost_target or not any(cell.strip() for row in rows for cell in row):
        analysis = analysis.changed("target.column", names[-1])
    return [names, *cells], analysis


def _with_renamed(value: Any, renames: Mapping[str, str]) -> Any:
    """An option's value under the new names: one column, several, or pairs of a column and a value."""
    if not isinstance(value, tuple):
        return renames.get(value)
    if all(isinstance(item, str) for item in value):
        return tuple(renames[name] for name in value if name in renames)
    return tuple((renames[name], own) for name, own in value if name in renames)


def renamed(analysis: Analysis, renames: Mapping[str, str]) -> Analysis:
    """The analysis under the columns' new names. Choices about a column that `renames` lacks are dropped."""
    for path in (option.path for option in OPTIONS if option.names_columns):
        analysis = analysis.changed(path, _with_renamed(analysis.at(path), renames))
    changes = tuple(
        replace(c, attribute=renames.get(c.attribute, c.attribute))
        if isinstance(c, Edit) and c.attribute
        else c
        for c in analysis.by_hand.changes
    )
    return analysis.changed("by_hand.changes", changes)

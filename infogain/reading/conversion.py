"""Turn a grid into a typed frame, settling what one column cannot tell from what the others show."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from infogain.reading.dates import Dates
from infogain.reading.grid import Grid, matches, trimmed_column
from infogain.reading.kinds import BLANK, MISSING_WORD, SPREADSHEET_ERROR, TextColumn, bare_numbers, examine
from infogain.reading.notes import Notes, rows_text
from infogain.reading.numbers import Numbers
from infogain.wording import listed, number_text, quoted


def typed_frame(
    grid: Grid,
    notes: Notes,
    types: Mapping[str, str],
    decimal: str | None = None,
    day_first: bool | None = None,
    continental: bool = False,
) -> pd.DataFrame:
    """`continental` is the hint that semicolons give: decimal commas, and the day before the month."""
    converted, columns, points = {}, [], 0
    for name in grid.names:
        cells = grid.columns.pop(0)  # Its memory is free once it is examined.
        own = "date" if pa.types.is_timestamp(cells.type) else "number"
        if pa.types.is_string(cells.type):
            values = bare_numbers(cells) if types.get(name, own) == own else None
            if values is None:
                columns.append(examine(name, cells, types.get(name)))
            else:
                converted[name] = _narrowest(values)
                points += converted[name].dtype == float and bool((values > np.floor(values)).any())
        elif types.get(name, own) == own:
            converted[name] = cells.to_numpy()
        else:
            columns.append(examine(name, trimmed_column(cells.cast(pa.string()).fill_null("")), types[name]))
    converter = _Converter(columns, grid.row_numbers, notes, continental, points)
    while columns:
        column = columns.pop(0)
        if isinstance(column.reading, Numbers):
            converted[column.name] = converter.numbers(column, column.reading, decimal)
        elif isinstance(column.reading, Dates):
            converted[column.name] = converter.dates(column, column.reading, day_first)
        else:
            converted[column.name] = converter.labels(column)
    return pd.DataFrame({name: converted[name] for name in grid.names}, copy=False)


def _narrowest(values: np.ndarray) -> np.ndarray:
    whole = (np.abs(values) < 2**53).all() and (values == np.round(values)).all()
    return values.astype(np.int64) if whole else values


class _Converter:
    def __init__(
        self, columns: list[TextColumn], rows: np.ndarray, notes: Notes, continental: bool, points: int
    ) -> None:
        """`points` counts the other columns that are known to have a decimal point."""
        self.row_numbers, self.notes, self.continental = rows, notes, continental
        readings = [column.reading for column in columns]
        marks = Counter(filter(None, (r.evident_mark() for r in readings if isinstance(r, Numbers))))
        marks["."] += points
        self.file_mark = marks.most_common(1)[0][0] if marks.total() else ""
        orders = {r.evident_day_first() for r in readings if isinstance(r, Dates)} - {None}
        self.file_day_first = orders.pop() if len(orders) == 1 else None
        absent = (column.texts.filter(column.absent) for column in columns if column.reading)
        self.missing_words = {w for texts in absent for w in texts.filter(matches(texts, MISSING_WORD))}

    def _where(self, column: TextColumn, chosen: np.ndarray) -> str:
        """Some of the chosen texts, and the rows that hold them."""
        examples = [quoted(text) for text in column.examples(chosen)] + ["others"] * bool(chosen.sum() > 3)
        return f"{listed(examples)} ({rows_text(self.row_numbers[column.rows_with(chosen)])})"

    def _first(self, column: TextColumn, chosen: np.ndarray) -> str:
        place = int(chosen.argmax())
        row = self.row_numbers[(column.codes == place).argmax()]
        return f"{quoted(column.texts[place].as_py())} (row {row})"

    def _report_missing(self, column: TextColumn, unread: np.ndarray, kind: str) -> None:
        if (strays := unread & ~column.absent).any():
            self.notes.about(column.name, f"not a {kind}, so read as missing: {self._where(column, strays)}.")
        self._report_words(column, column.absent)

    def _report_words(self, column: TextColumn, missing: np.ndarray) -> None:
        for word in filter(None, column.texts.filter(missing).to_pylist()):
            self.notes.about(column.name, f"{quoted(word)} was read as missing.")

    def numbers(self, column: TextColumn, found: Numbers, decimal: str | None) -> np.ndarray:
        if decimal == ".":
            found.comma = found.comma & found.point
        evident, either = found.evident_mark(), found.either
        has_commas = bool(either.any() and matches(found.digits.filter(either), ".*,.*").any())
        mark = decimal or evident or self.file_mark or ("," if has_commas and self.continental else ".")
        values = found.values(mark)
        mixed = (found.point & ~found.comma).any() and (found.comma & ~found.point).any()
        doubtful = has_commas or mark == "," or (self.continental and not self.file_mark)
        if either.any() and not decimal and (mixed or (doubtful and not evident)):
            reading = f"{self._first(column, either)} is ambiguous, and was read as"
            value = number_text(values[either.argmax()])
            self.notes.about(column.name, f"{reading} {value}. Set the decimal mark if that is wrong.")
        elif mixed:
            self.notes.about(column.name, "decimal points and decimal commas were both read as decimals.")
        elif evident == ",":
            self.notes.about(column.name, "read with a decimal comma.")
        elif matches(found.digits.filter(found.readable), ".*[,' ].*").any() and mark == ".":
            self.notes.about(column.name, "thousands marks were dropped.")
        for remark in found.remarks:
            self.notes.about(column.name, remark)
        self._report_missing(column, np.isnan(values), "number")
        return _narrowest(values)[column.codes]

    def dates(self, column: TextColumn, found: Dates, day_first: bool | None) -> np.ndarray:
        if day_first is None and found.numeric.any():
            evident = found.evident_day_first()
            dotted = "." in column.examples(found.numeric)[0][:3]
            hints = (evident, self.file_day_first, dotted or self.continental)
            day_first = next(hint for hint in hints if hint is not None)
            order = "day first" if day_first else "month first"
            remark = f"dates were read {order}."
            if evident is None:
                remark = (
                    f"{self._first(column, found.numeric)} is ambiguous, and was read {order}. "
                    "Set the day/month order if that is wrong."
                )
            self.notes.about(column.name, remark)
        if found.has_zones:
            self.notes.about(column.name, "times with a time zone were converted to UTC.")
        values = found.values(bool(day_first))
        self._report_missing(column, np.isnat(values), "date")
        return values[column.codes]

    def labels(self, column: TextColumn) -> pd.Series:
        texts = column.texts
        if not pc.all(pc.string_is_ascii(texts)).as_py():
            texts = pc.utf8_normalize(texts, "NFC")
        missing, places = column.absent.copy(), np.flatnonzero(column.absent)
        absent = texts.take(places)
        missing[places] = matches(absent, f"{BLANK}|{SPREADSHEET_ERROR}")
        for place in places[matches(absent, MISSING_WORD)].tolist():
            missing[place] = texts[place] in self.missing_words
            if not missing[place]:
                kept = "is kept as a label, since no number or date column uses it for missing."
                self.notes.about(column.name, f"{quoted(texts[place].as_py())} {kept}")
        self._report_words(column, missing)
        if column.remark:
            self.notes.about(column.name, column.remark)
        self._report_case(column, missing)
        texts = pc.if_else(missing, None, texts).cast(pa.large_string())
        return pd.Series(texts.take(column.codes), dtype="str")

    def _report_case(self, column: TextColumn, missing: np.ndarray) -> None:
        if len(missing) > max(len(column.codes) / 2, 1000):  # Names or free text, not labels.
            return
        folded = pc.utf8_lower(column.texts).dictionary_encode().indices.to_numpy()
        clashes = (np.bincount(folded, ~missing)[folded] > 1) & ~missing
        if clashes.any():
            alike = np.flatnonzero(folded == folded[clashes.argmax()])[:3]
            spellings = [self._first(column, np.arange(len(folded)) == place) for place in alike]
            others = " So do other labels." * bool(clashes.sum() > len(alike))
            self.notes.about(
                column.name, f"{listed(spellings)} differ only in case, and are kept apart.{others}"
            )

"""Fields and conditions as SQL over an SqlTable's rows."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from infogain.data.conditions import Condition
from infogain.data.fields import Field
from infogain.data.kinds import DAY, LARGEST, cells_as
from infogain.data.notation.zones import MINUTE
from infogain.engines.table import EngineColumn, SqlTable
from infogain.errors import InputError
from infogain.models.sql.as_read import with_codes
from infogain.models.sql.columns import offset_case, one_of
from infogain.models.sql.matching import match_cell
from infogain.wording import label_text, quoted

_TRUTHS = {"false": "0", "0": "0", "true": "1", "1": "1"}


class EngineDialect:
    """The Dialect in which a Condition writes itself."""

    def __init__(self, table: SqlTable) -> None:
        self.table, self.engine = table, table.engine

    def column(self, field: Field) -> str:
        is_cell = field.match or (field.notation and field.notation.codes)
        return self.cell(field) if is_cell else self.table.column(field.source).sql

    def cell(self, field: Field) -> str:
        """An ordered field's cell, or the place of a derived attribute's label among its levels."""
        column, kind = self.table.column(field.source), field.source_kind
        if column.kind != kind:
            raise InputError(f"{quoted(column.name)} takes {kind}s, but in this table it is a {column.kind}.")
        if field.match:
            return match_cell(field.match, column.sql, self.engine.syntax)
        if field.part:
            return self.engine.as_real(self._part(self._clock(column.sql, field.zone), field.part))
        value = with_codes(column.sql, field, self.engine.real)
        if field.origin:
            return self.engine.as_real(f"CAST({value} AS DECIMAL(38, 0)) - ({field.origin})")
        return self.engine.as_real(value)

    def _clock(self, moment: str, zone: str) -> str:
        """A moment as the zone's clock shows it."""
        if not zone:
            return moment
        minutes = offset_case(zone, lambda change: f"{moment} < {self.engine.real(change)}")
        return f"({moment} + {self.engine.real(MINUTE)} * {minutes})"

    def _part(self, moment: str, part: str) -> str:
        days = f"FLOOR({moment} / {self.engine.real(DAY)})"
        if part == "hour":
            return f"FLOOR({moment} / {self.engine.real(DAY / 24)}) - 24 * {days}"
        if part == "weekday":
            return f"{days} + 3 - 7 * FLOOR(({days} + 3) / {self.engine.real(7)})"
        date = f"DATE '1970-01-01' + CAST({days} AS INTEGER)"
        return f"EXTRACT(DAY FROM {date})" if part == "day" else f"EXTRACT(MONTH FROM {date}) - 1"

    def among(self, field: Field, codes: Sequence[int]) -> str:
        if field.derived:
            return one_of(self.cell(field), [str(code) for code in codes])
        labels = [field.levels[code] for code in codes]
        labels += [
            other for other, own in (field.notation.spellings if field.notation else ()) if own in labels
        ]
        return self.one_of(self.table.column(field.source), labels)

    def one_of(self, column: EngineColumn, labels: Sequence[Any]) -> str:
        """SQL for whether the column is one of `labels`, which may be text even if it holds numbers."""
        if column.stored == "text":
            return self.engine.among_texts(column.sql, [label_text(label) for label in labels])
        if column.stored == "boolean":
            values = [_TRUTHS.get(label_text(label).lower(), "-1") for label in labels]
        elif column.stored == "integer" and all(type(label) is int for label in labels):
            values = [str(label) for label in labels]
        else:
            cells = cells_as(pd.Series(labels, name=column.name, dtype=object), column.kind)
            values = [self.engine.real(cell) for cell in cells]
        return one_of(column.sql, values)

    def compared(self, field: Field, sign: str, cell: float) -> str:
        if cell == LARGEST and sign != ">=":  # It stands for infinity too.
            return f"{self.column(field)} IS NOT NULL" if sign == "<=" else "1 = 0"
        if cell == -LARGEST and sign == ">=":
            return f"{self.column(field)} IS NOT NULL"
        return f"{self.cell(field)} {sign} {self.engine.real(cell)}"

    def all_of(self, conditions: Iterable[Condition]) -> str:
        return " AND ".join(condition.sql(self) for condition in conditions) or "1 = 1"

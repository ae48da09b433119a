"""Write ordered rules as a SELECT that scores a table where it lives."""

import datetime
from collections.abc import Sequence
from typing import Any

import sqlglot
from sqlglot import exp

from infogain.data.conditions import Condition
from infogain.data.fields import Field
from infogain.errors import InputError, require_choice
from infogain.wording import number_text

DIALECTS = {
    "sqlite": "SQLite",
    "postgres": "PostgreSQL",
    "duckdb": "DuckDB",
    "mysql": "MySQL",
    "tsql": "SQL Server",
    "bigquery": "BigQuery",
    "snowflake": "Snowflake",
    "spark": "Spark",
}
_TERMS_PER_BRACKET = 40  # Databases limit how deep an expression nests, and a plain sum nests once a term.

# The first rule whose conditions all hold gives the value. The last rule has no conditions.
Rules = Sequence[tuple[tuple[Condition, ...], Any]]


class SqlWriter:
    def __init__(self, dialect: str) -> None:
        by_title = {title.lower().replace(" ", ""): name for name, title in DIALECTS.items()}
        self.name = by_title.get(str(dialect).lower().replace(" ", ""), str(dialect).lower())
        require_choice("dialect", self.name, tuple(DIALECTS))
        self._generator = sqlglot.Dialect.get_or_raise(self.name).generator()

    def identifier(self, name: str) -> str:
        return self._generator.generate(exp.to_identifier(name, quoted=True))

    def literal(self, value: Any) -> str:
        if isinstance(value, bool):
            return str(int(value)) if self.name == "tsql" else str(value).upper()
        if isinstance(value, int):
            return str(value)
        if isinstance(value, float):
            text = number_text(value).replace("inf", "9e999")
            # DuckDB reads long plain digits as a DECIMAL, which need not come back as the same float.
            return text + "e0" if len(text) > 15 and "e" not in text else text
        text = str(value.isoformat(" ") if isinstance(value, datetime.datetime) else value)
        national = "N" * (self.name == "tsql" and not text.isascii())
        return national + self._generator.generate(exp.Literal.string(text))

    def _moment(self, operand: str) -> str:
        if self.name == "sqlite":
            return f"JULIANDAY({operand})"
        timestamp = {"mysql": "DATETIME(6)", "tsql": "DATETIME2", "bigquery": "DATETIME"}
        return f"CAST({operand} AS {timestamp.get(self.name, 'TIMESTAMP')})"

    def column(self, field: Field) -> str:
        return self.identifier(field.source)

    def among(self, field: Field, codes: Sequence[int]) -> str:
        values = ", ".join(self.literal(field.levels[code]) for code in codes)
        return f"{self.column(field)} IN ({values})" if len(codes) > 1 else f"{self.column(field)} = {values}"

    def compared(self, field: Field, sign: str, cell: float) -> str:
        if field.kind == "date":
            return f"{self._moment(self.column(field))} {sign} {self._moment(self.literal(field.text(cell)))}"
        return f"{self.column(field)} {sign} {field.text(cell) if field.origin else self.literal(cell)}"

    def case(self, rules: Rules, gap: str = " ") -> str:
        *tested, (_, otherwise) = rules
        if not tested:
            return self.literal(otherwise)
        whens = [
            f"WHEN {' AND '.join(c.sql(self) for c in conditions)} THEN {self.literal(value)}"
            for conditions, value in tested
        ]
        return gap.join(["CASE", *whens, f"ELSE {self.literal(otherwise)}"]) + gap.removesuffix("  ") + "END"

    def total(self, voters: Sequence[Rules]) -> str:
        terms = [self.case(rules) for rules in voters]
        while len(terms) > _TERMS_PER_BRACKET:
            starts = range(0, len(terms), _TERMS_PER_BRACKET)
            terms = ["(" + "\n    + ".join(terms[s : s + _TERMS_PER_BRACKET]) + ")" for s in starts]
        return "(\n    " + "\n    + ".join(terms) + "\n  )"

    def largest(self, totals: Sequence[str], labels: Sequence[Any]) -> str:
        """The label of the first of the largest totals."""
        greatest = f"{'MAX' if self.name == 'sqlite' else 'GREATEST'}({', '.join(totals)})"
        whens = [
            f"WHEN {total} THEN {self.literal(y)}" for total, y in zip(totals[:-1], labels, strict=False)
        ]
        return f"CASE {greatest}\n  " + "\n  ".join(whens) + f"\n  ELSE {self.literal(labels[-1])} END"

    def select(self, expression: str, table: str, name: str) -> str:
        """Dots in `table` part its schema from its name."""
        parts = str(table).split(".")
        if not all(part.strip() for part in parts):
            raise InputError("Give the table a name, such as loans or sales.loans.")
        return f"SELECT *,\n  {expression} AS {name}\nFROM {'.'.join(map(self.identifier, parts))}"

"""Names and constants in one database's syntax. Users' text reaches a query only through here."""

import re
from decimal import Decimal
from typing import Any, NoReturn

import numpy as np
import sqlglot
from sqlglot import exp

from infogain.errors import InputError, require_choice
from infogain.models.sql.dialects import SQL_SPELLINGS, dialect_named, filled
from infogain.wording import label_text, number_text, quoted

_PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_$]*")


class Syntax:
    """Writes names and constants for one database.

    SQLite reads a double-quoted name as text if there is no such column. `strict` uses backticks instead,
    and names a collation for every label. Without it, SQLite's query stays as earlier releases wrote it.
    """

    def __init__(self, dialect: str, quoting: str = "exact", strict: bool = True) -> None:
        require_choice("quoting", quoting, ("exact", "folded"))
        self.name = dialect_named(dialect)
        self.spelling, self._folds = SQL_SPELLINGS[self.name], quoting == "folded"
        self._backticks = strict and self.name == "sqlite"
        self.always_collates = strict or self.name != "sqlite"
        self._generator = sqlglot.Dialect.get_or_raise(self.name).generator()

    def refuse(self, what: str, remedy: str) -> NoReturn:
        raise InputError(f"SQL for {self.spelling.title} cannot {what}. {remedy}")

    def identifier(self, name: str) -> str:
        """The name, always quoted: a bare `user` would silently give the name of the session's user."""
        if "\0" in name or (self.name == "spark" and "${" in name):
            self.refuse(f"spell the name {quoted(name)}", "Rename it.")
        if self._folds and self.spelling.fold and _PLAIN_NAME.fullmatch(name):
            name = name.lower() if self.spelling.fold == "lower" else name.upper()
        return self._generator.generate(exp.to_identifier(name, quoted=True))

    def column(self, name: str) -> str:
        written = self.identifier(name)
        return f"`{name.replace('`', '``')}`" if self._backticks else written

    def own_name(self, name: str) -> str:
        """A name that the query itself makes up, quoted only if it is not ASCII."""
        return name if name.isascii() else self.identifier(name)

    def table(self, name: str) -> str:
        """A table's quoted name. A dot separates a schema from a table."""
        parts = str(name).split(".")
        if not all(part.strip() for part in parts):
            raise InputError("Give the table a name, such as loans or sales.loans.")
        return ".".join(map(self.identifier, parts))

    def literal(self, value: Any) -> str:
        value = value.item() if isinstance(value, np.bool_ | np.number) else value
        if value is None:
            return "NULL"
        if isinstance(value, bool):
            return str(int(value)) if self.name == "tsql" else str(value).upper()
        if isinstance(value, int):
            return self._integer(value)
        if isinstance(value, float):
            return self._float(value)
        if isinstance(value, Decimal):
            return f"NUMERIC '{value:f}'" if self.name == "bigquery" else f"{value:f}"
        if isinstance(value, bytes):
            return filled(self.spelling.binary, value.hex())
        return self.string(label_text(value))

    def _integer(self, value: int) -> str:
        if -(2**63) <= value < 2**63:
            return str(value)
        if self.name == "sqlite":
            self.refuse(f"hold every digit of {value}", "Make that column a category of text.")
        return f"BIGNUMERIC '{value}'" if self.name == "bigquery" else str(value)

    def _float(self, value: float) -> str:
        if np.isinf(value):
            if self.name in ("mysql", "tsql"):
                self.refuse("write an infinite label", "Replace it with a word.")
            if self.name == "sqlite":
                return "9e999" if value > 0 else "-9e999"
            return f"CAST('{value}' AS {self.spelling.double})"
        text = number_text(value)
        # DuckDB reads long plain digits as a DECIMAL, which need not come back as the same float.
        return text + "e0" if len(text) > 15 and "e" not in text else text

    def amount(self, value: float) -> str:
        """A float constant for arithmetic, written so that no database takes it for a rounded DECIMAL."""
        text = repr(float(value) + 0.0)
        return text if "e" in text or self.name in ("sqlite", "postgres", "bigquery") else text + "e0"

    def string(self, text: str) -> str:
        if "\0" in text:
            self.refuse(f"hold the NUL character in {quoted(text.replace(chr(0), '␀'))}", "Remove it.")
        written = self._generator.generate(exp.Literal.string(text))
        if self.name == "spark":  # It puts a setting's value in the place of ${...}, even in quotes.
            return written.replace("${", "$\\u007b")
        return "N" + written if self.name == "tsql" and not text.isascii() else written

    def joined(self, *texts: str) -> str:
        """SQL that concatenates the texts. It gives NULL if any is NULL."""
        if self.name == "mysql":
            return f"CONCAT({', '.join(texts)})"
        return (" + " if self.name == "tsql" else " || ").join(texts)

    def double(self, operand: str) -> str:
        """The operand as a float. Only PostgreSQL needs the cast, since its constants are decimals."""
        return f"CAST({operand} AS DOUBLE PRECISION)" if self.name == "postgres" else operand

    def greatest(self, operands: list[str]) -> str:
        if self.spelling.greatest:
            return f"{self.spelling.greatest}({', '.join(operands)})"
        return f"(SELECT MAX(v) FROM (VALUES {', '.join(f'({one})' for one in operands)}) AS scores (v))"

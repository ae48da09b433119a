"""Build a SELECT in steps, so that an expression that is used several times is computed once."""

import re
from collections.abc import Iterable

from infogain.models.sql.dialects import filled
from infogain.models.sql.syntax import Syntax
from infogain.wording import unused_name

_LONGEST_NAME = 56  # PostgreSQL cuts a name at 63 bytes, and a number may be added.

Step = dict[str, str]  # Expressions by the names that later steps know them by.


def as_word(text: str) -> str:
    """The text as a lower-case name of letters, digits and underscores, short enough for any database."""
    word = "_".join(re.findall(r"[^\W_]+", text.lower()))
    return word.encode()[:_LONGEST_NAME].decode(errors="ignore")


class Query:
    """A SELECT on `table`, built in steps. `taken` has the table's column names, which no new one repeats."""

    def __init__(self, syntax: Syntax, table: str, taken: Iterable[str]) -> None:
        self.syntax, self._table, self._taken = syntax, table, list(taken)
        self.steps: list[Step] = []

    def name(self, wanted: str) -> str:
        """A column name like `wanted` that is not yet in use."""
        name = unused_name(as_word(wanted), self._taken)
        self._taken.append(name)
        return self.syntax.own_name(name)

    def step(self, expressions: Step) -> list[str]:
        """Add a step that computes the expressions, and return their column names."""
        named = {self.name(wanted): expression for wanted, expression in expressions.items()}
        self.steps.append(named)
        return list(named)

    @property
    def hides_steps(self) -> bool:
        """Whether the database can leave the steps' working columns out of the result."""
        return bool(self.syntax.spelling.lateral or self.syntax.spelling.without)

    def select(self, outputs: Step) -> str:
        """The whole query: the table's columns, then `outputs`. One that maps to its own name is a step's."""
        table, spelling = self.syntax.table(self._table), self.syntax.spelling
        if self.syntax.name == "bigquery":  # It takes a name for the table's before a column's.
            own = self._table.split(".")[-1]
            if (alias := unused_name(own, self._taken)) != own:
                table += f" AS {self.syntax.identifier(alias)}"
        if not self.steps:
            return f"SELECT *,{_listed(outputs)}\nFROM {table}"
        taken = [*self._table.split("."), *self._taken]
        aliases = [unused_name(f"step{n}", taken) for n in range(1, len(self.steps) + 1)]
        if spelling.lateral:
            joins = [
                filled(spelling.lateral, f"SELECT{_listed(step)}") + f" AS {alias}"
                for step, alias in zip(self.steps, aliases, strict=True)
            ]
            return "\n".join([f"SELECT given.*,{_listed(outputs)}", f"FROM {table} AS given", *joins])
        clauses = []
        for step, alias, source in zip(self.steps, aliases, [table, *aliases], strict=False):
            select = f"SELECT *,{_listed(step)}\nFROM {source} {spelling.fence}".rstrip()
            clauses.append(f"{alias} AS ({select}\n)")
        if spelling.without:
            star = "* " + filled(spelling.without, ", ".join(name for step in self.steps for name in step))
        else:
            star, outputs = "*", {name: made for name, made in outputs.items() if name != made}
        return f"WITH {', '.join(clauses)}\nSELECT {star},{_listed(outputs)}\nFROM {aliases[-1]}"


def _listed(expressions: Step) -> str:
    return ",".join(f"\n  {n}" if n == made else f"\n  {made} AS {n}" for n, made in expressions.items())

"""A table's name or a user's query, as something that can follow FROM and can only read."""

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.tokens import TokenType

from infogain.engines.engine import Engine
from infogain.errors import InputError

_WRITING = exp.DML, exp.DDL, exp.Into, exp.Command, exp.Lock


def relation(engine: Engine, table: object, query: object) -> str:
    if (table is None) == (query is None):
        raise InputError(f"Name either a table or a query to read from {engine.title}.")
    if not isinstance(given := query if table is None else table, str):
        raise InputError(f"A table's name or a query must be text, not a {type(given).__name__}.")
    return engine.syntax.table(given) if query is None else f"(\n{_only_reading(engine, given)}\n)"


def _only_reading(engine: Engine, query: str) -> str:
    """The query without any closing semicolon, once it is known to be one SELECT."""
    dialect = engine.syntax.name
    try:
        statements = [s for s in sqlglot.parse(query, dialect) if s and not isinstance(s, exp.Semicolon)]
        tokens = [t for t in sqlglot.tokenize(query, dialect) if t.token_type != TokenType.SEMICOLON]
    except SqlglotError as error:
        raise engine.refusal(error, "query could not be understood") from None
    if len(statements) != 1 or not isinstance(statements[0], exp.Query) or statements[0].find(*_WRITING):
        raise InputError("The query must be one SELECT, since infogain only reads.")
    return query[tokens[0].start : tokens[-1].end + 1]

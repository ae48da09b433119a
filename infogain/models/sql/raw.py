"""Tests on a table that was imported as text, cleaned first as the reader cleaned the training file."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from infogain.data.fields import Field
from infogain.data.kinds import Kind
from infogain.data.notation import Notation
from infogain.models.sql.as_read import with_codes
from infogain.models.sql.columns import NO, YES, Columns, one_of, stored_kind
from infogain.models.sql.dialects import filled
from infogain.models.sql.parsing import CleaningSteps, parsed
from infogain.models.sql.query import Query, Step
from infogain.wording import quoted

_ERRORS = ("#N/A", "#NV", "#NAME?", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NULL!", "#SPILL!", "#CALC!")
NO_LABEL = ("", *_ERRORS, "#WERT!")
NO_VALUE = (
    *("?", "na", "n/a", "n.a.", "<na>", "nan", "nat", "null", "none", "\\N"),
    *("-", "--", "–", "—", ".", "..", "...", "…", ":"),
)
_ANY_ISO_DATE = "%Y-%m-%dT%H:%M:%S.%f%z"


class RawColumns(Columns):
    """Writes tests on a table of text, and steps to clean it. Times and durations become microseconds."""

    is_raw = True

    def _add_steps(self, query: Query, fields: Sequence[Field]) -> None:
        self._clean: dict[str, str] = {}
        self._written: dict[str, str] = {}
        self._known = {field.source: field.known_labels for field in fields}
        chains = [self._chain(query, field) for field in {f.source: f for f in fields}.values()]
        if self.syntax.name == "sqlite":  # It cannot hide a step's columns, but it can nest the steps.
            chains = [[_nested(chain)] for chain in chains]
        for steps in zip_longest(*chains, fillvalue={}):
            query.steps.append({name: expression for step in steps for name, expression in step.items()})

    def _chain(self, query: Query, field: Field) -> list[Step]:
        kind, chain = stored_kind(field), CleaningSteps(query, field.source)
        if any(isinstance(level, bytes) for level in field.levels):
            self.syntax.refuse(f"read the bytes of {quoted(field.source)} from text", "Use the typed form.")
        notation = field.notation or field.implied_notation or Notation(kind)
        if notation.filled_by:
            unordered = f"fill {quoted(field.source)} down, since a table's rows have no order"
            self.syntax.refuse(unordered, "Fill it before the import, and use the typed form.")
        if notation.stored or not field.notation:
            notation = replace(notation, layout=_ANY_ISO_DATE)
        column = self.syntax.column(imported_name(notation.header or field.source, self.syntax.name))
        whole = self._as_text(column, field)
        text = chain.let("text", filled(self.spelling.trim, whole))
        if kind == "category":
            untidy = known.untidy if (known := self._known[field.source]) else []
            kept = f"WHEN {whole} IN ({self._texts(untidy)}) THEN {whole} " if untidy else ""
            clean = f"CASE {kept}WHEN NOT ({self._absent(text, kind, notation)}) THEN {text} END"
        else:
            seen = filled(self.spelling.trim, whole) if self.syntax.name == "sqlite" else text
            self._written[field.source] = f"NOT ({self._absent(seen, kind, notation)})"
            if notation.missing:
                value = f"CASE WHEN {text} NOT IN ({self._texts(notation.missing)}) THEN {text} END"
                text = chain.let("value", value)
            clean = parsed(chain, kind, text, notation, exact=bool(field.origin))
        if kind == "date" and self.syntax.name == "duckdb":  # Its import types the dates that it can read.
            typed = filled(self.spelling.finite, column, filled(self.spelling.moment, column))
            clean = f"CASE WHEN TYPEOF({column}) SIMILAR TO 'DATE|TIMESTAMP.*' THEN {typed} ELSE {clean} END"
        self._clean[field.source] = chain.let("clean", clean)
        return chain.steps

    def _as_text(self, column: str, field: Field) -> str:
        """The column as text. DuckDB's import makes booleans of Yes and No, which are turned back."""
        text = filled(self.spelling.text, column)
        if field.match:
            return filled(self.spelling.long_text or self.spelling.text, column)
        if field.source_kind != "category":
            return text
        if "COLLATE" not in text:
            text = filled(self.spelling.exact_text, text if self.syntax.name == "sqlite" else column)
        truths = {str(level).lower() in YES: level for level in field.levels[:3]}
        if self.syntax.name == "duckdb" and all(str(level).lower() in YES + NO for level in field.levels):
            yes, no = (self.syntax.literal(truths.get(truth, "")) for truth in (True, False))
            words = f"CASE {text} WHEN 'true' THEN {yes} WHEN 'false' THEN {no} END"
            return f"CASE WHEN TYPEOF({column}) = 'BOOLEAN' THEN {words} ELSE {text} END"
        return text

    def _texts(self, texts: Sequence[str]) -> str:
        return ", ".join(map(self.syntax.string, dict.fromkeys(texts)))

    def _absent(self, text: str, kind: Kind, notation: Notation) -> str:
        if kind == "category":
            return f"{text} IN ({self._texts([*NO_LABEL, *notation.missing])})"
        words = [word.lower() for word in (*NO_LABEL, *NO_VALUE, *notation.missing)]
        return f"LOWER({text}) IN ({self._texts(words)})"

    def unread(self) -> str:
        """SQL for the name of a row's first column whose text is neither a value nor a word for missing."""
        whens = [
            f"\n    WHEN {self._clean[source]} IS NULL AND {written} THEN {self.syntax.string(source)}"
            for source, written in self._written.items()
        ]
        return f"CASE{''.join(whens)}\n  END" if whens else ""

    def column(self, field: Field) -> str:
        if field.match:
            return super().column(field)
        return with_codes(self.stored(field), field, self.syntax.literal)

    def stored(self, field: Field) -> str:
        return self._clean[field.source]

    def moment(self, field: Field) -> str:
        return super().moment(field) if self.syntax.name == "sqlite" else self.column(field)

    def _among_texts(self, field: Field, texts: list[str]) -> str:
        """The test for these labels, and for each other spelling that the reader would take for one."""
        column, known, chosen = self.column(field), self._known[field.source], set(texts)
        spellings = {k: label for k, label in known.by_spelling.items() if label in chosen} if known else {}
        loose = {label for key, label in spellings.items() if key == label.lower() and key == key.strip()}
        tests = []
        if exact := [text for text in texts if text not in loose]:
            tests.append(super()._among_texts(field, _with_accents_apart(exact) if field.notation else exact))
        # Some databases lower only ASCII letters.
        cases = [case for key, label in spellings.items() for case in (key, label, key.upper(), key.title())]
        lowered = [text.encode().lower().decode() for text in cases if text == text.strip()]
        if lowered := _with_accents_apart(lowered):
            tests.append(one_of(f"LOWER({column})", [self.syntax.string(text) for text in lowered]))
        return f"({' OR '.join(tests)})" if len(tests) > 1 else tests[0]

    def _clock_test(self, field: Field, kind: Kind, sign: str, microseconds: float) -> str:
        if kind == "date":
            return super()._clock_test(field, kind, sign, microseconds)
        return f"{self.column(field)} {sign} {int(microseconds)}"


def imported_name(header: str, dialect: str) -> str:
    """The name that an import gives a column. SQLite keeps the spaces around it, and DuckDB does not."""
    return header if dialect == "sqlite" else header.strip(" \t\u00a0")


def _with_accents_apart(texts: list[str]) -> list[str]:
    """The texts, and each with its accents as characters of their own. The reader takes both as one."""
    return list(dict.fromkeys([*texts, *(unicodedata.normalize("NFD", text) for text in texts)]))


def _nested(chain: list[Step]) -> Step:
    """The steps as one expression of nested subqueries."""
    *working, last = chain
    ((name, expression),) = last.items()
    source = ""
    for step in working:
        made = ", ".join(f"{made} AS {alias}" for alias, made in step.items())
        selected = f"*, {made}{source} LIMIT -1 OFFSET 0" if source else made
        source = f"\n    FROM (SELECT {selected})"
    return {name: f"(SELECT {expression}{source})" if source else expression}

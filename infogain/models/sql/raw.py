"""Tests on a table that was imported as text, cleaned first as the reader cleaned the training file."""

import unicodedata
from collections.abc import Sequence
from itertools import zip_longest

from infogain.data.fields import Field
from infogain.data.kinds import Kind
from infogain.data.notation import Notation
from infogain.models.sql.columns import Columns, one_of, stored_kind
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

    def __init__(self, query: Query, fields: Sequence[Field]) -> None:
        super().__init__(query.syntax)
        self._clean: dict[str, str] = {}
        self._written: dict[str, str] = {}
        chains = [self._chain(query, field) for field in {f.source: f for f in fields}.values()]
        if self.syntax.name == "sqlite":  # It cannot hide a step's columns, but it can nest the steps.
            chains = [[_nested(chain)] for chain in chains]
        for steps in zip_longest(*chains, fillvalue={}):
            query.steps.append({name: expression for step in steps for name, expression in step.items()})

    def _chain(self, query: Query, field: Field) -> list[Step]:
        kind, chain = stored_kind(field), CleaningSteps(query, field.source)
        notation = field.notation or Notation(kind, layout=_ANY_ISO_DATE)
        text = whole = filled(self.spelling.text, self.syntax.column(field.source))
        if any(isinstance(level, bytes) for level in field.levels):
            self.syntax.refuse(f"read the bytes of {quoted(field.source)} from text", "Use the typed form.")
        if kind == "category" and not field.notation:  # No reader trimmed these labels.
            clean = text if "" in field.levels else f"NULLIF({text}, '')"
        else:
            text = chain.let("text", filled(self.spelling.trim, text))
            absent = self._absent(text, kind, notation)
            if kind == "category":
                clean = f"CASE WHEN NOT ({absent}) THEN {text} END"
            else:
                seen = filled(self.spelling.trim, whole) if self.syntax.name == "sqlite" else text
                self._written[field.source] = f"NOT ({self._absent(seen, kind, notation)})"
                if notation.missing:
                    text = chain.let(
                        "value", f"CASE WHEN {text} NOT IN ({self._texts(notation.missing)}) THEN {text} END"
                    )
                clean = parsed(chain, kind, text, notation, exact=bool(field.origin))
        self._clean[field.source] = chain.let("clean", clean)
        return chain.steps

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
        return self.stored(field)

    def stored(self, field: Field) -> str:
        return self._clean[field.source]

    def moment(self, field: Field) -> str:
        return super().moment(field) if self.syntax.name == "sqlite" else self.column(field)

    def _among_texts(self, field: Field, texts: list[str]) -> str:
        if field.notation:  # The reader takes é as one letter, however it was typed.
            texts = [*texts, *(unicodedata.normalize("NFD", text) for text in texts)]
        return one_of(self.column(field), [self.syntax.string(text) for text in dict.fromkeys(texts)])

    def _clock_test(self, field: Field, kind: Kind, sign: str, microseconds: float) -> str:
        if kind == "date":
            return super()._clock_test(field, kind, sign, microseconds)
        return f"{self.column(field)} {sign} {int(microseconds)}"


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

"""SQL that takes codes and the spellings of a label as the reader took them."""

from collections.abc import Callable, Collection

from infogain.data.codes import Code
from infogain.data.fields import Field
from infogain.models.sql.dialects import filled
from infogain.models.sql.syntax import Syntax

Literal = Callable[[float], str]


def with_codes(column: str, field: Field, literal: Literal) -> str:
    """The number `column` with NULL for each code; or, for a `Code`, its place among the levels."""
    if not field.notation or not field.notation.codes:
        return column
    # A float32 holds 999.9 only roughly.
    tests = [
        f"ABS({column} - ({literal(code)})) < {literal(abs(code) * 1e-7)}"
        if field.notation.stored == "float32" and code % 1
        else f"{column} = {literal(code)}"
        for code in field.notation.codes
    ]
    if not isinstance(field.derived, Code):
        return f"(CASE WHEN NOT ({' OR '.join(tests)}) THEN {column} END)"
    whens = "".join(f"WHEN {test} THEN {place} " for place, test in enumerate(tests, 1))
    return f"(CASE {whens}WHEN {column} IS NOT NULL THEN 0 END)"


def or_respelt(test: str, column: str, field: Field, labels: Collection[str], syntax: Syntax) -> str:
    """The `test` for some labels, widened to their other spellings if the reader merged those."""
    known, chosen = field.known_labels, set(labels)
    keys = {key: label for key, label in known.by_key.items() if label in chosen} if known else {}
    if not (known and keys):
        return test
    spellings = [other for other, label in known.notation.spellings if label in chosen]
    spellings += [case for key, label in keys.items() for case in (key, label, key.upper(), label.title())]
    # Some databases lower only ASCII letters.
    lowered = (case for text in spellings for case in (text.encode().lower().decode(), text.lower()))
    texts = ", ".join(map(syntax.string, dict.fromkeys(text.replace(" ", "") for text in lowered)))
    folded = f"REPLACE(LOWER({filled(syntax.spelling.text, column)}), ' ', '')"
    exact = filled(syntax.spelling.exact_text, folded)
    return f"({test} OR {exact} IN ({texts}))"

"""Whether a text holds a tick or a word, in SQL."""

from infogain.data.derived import TextMatch, regex_escaped
from infogain.models.sql.dialects import filled
from infogain.models.sql.syntax import Syntax


def match_cell(match: TextMatch, column: str, syntax: Syntax) -> str:
    """SQL that is 1 where the `column` holds the tick or the word, and 0 where it does not or is NULL."""
    spelling, edge = syntax.spelling, syntax.string(match.edge)
    text = filled(spelling.long_text or spelling.exact_text, column)
    if match.ignores_spaces:
        text = f"REPLACE({text}, ' ', '')"
    padded, anything = f"({syntax.joined(edge, text, edge)})", spelling.wildcard
    tests = [
        filled(spelling.finds or spelling.matches, padded, syntax.string(f"{anything}{pattern}{anything}"))
        for pattern in match.patterns(_bracketed if anything else regex_escaped)
    ]
    return f"CASE WHEN {' OR '.join(tests)} THEN 1 ELSE 0 END"


def _bracketed(character: str) -> str:
    """The character as itself in a pattern for GLOB or LIKE."""
    return f"[{character}]" if character in "*?%_[" else character

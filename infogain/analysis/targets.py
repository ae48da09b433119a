"""Which of a table's columns is likely to be the outcome."""

import re
from collections.abc import Sequence
from typing import Any

from infogain.analysis.roles import Profile, profile
from infogain.data.schema import with_text_names
from infogain.reading import Table

# A name that says only "this is the outcome".
_ROLE = re.compile(r"(is )?(class|target|label|y|outcome|response|result)( (class|label|variable|flag))?")
# What happened to a row. Each matches the start of a word.
_EVENT = re.compile(
    r"\b(churn|attrit|surviv|fraud|default|diagnos|approv|conver[ts]|exited|left\b|lapse|cancel|renew"
    r"|retain|subscribed|purchased|bought|clicked|responded|accepted|admit|readmi|died|dead\b|death|deceased"
    r"|won\b|no ?show|late\b|delayed|returned|fail|defect|passed|pass$|hired|promoted|terminated|dropout"
    r"|success|species|disease|stroke|spam\b|bankrupt|target|label|outcome|gek(ü|ue)ndigt|résilié)"
)
# A judgement of a row, which is as often a driver as the outcome.
_VERDICT = re.compile(r"\b(status|stage|satisf|quality|rating|score|grade|nps|csat|recommend|risk|overall)")
_AMOUNT = re.compile(
    r"\b(price|preis|prix|wage|salary|income|revenue|umsatz|sales|spend|cost|profit|charges|value|amount|total)"
)
# A detail of an outcome, or another outcome than this row's.
_DETAIL = re.compile(
    r"\b(reason|comment|note|date|code|category|type|source|prev|prior|past|last|history|predict|pred\b"
    r"|prob|score|policy|method|fee|num\b|number|count|ever\b)"
)
# What a row is, and not what became of it.
_TRAIT = re.compile(
    r"\b(sex|gender|female|male|age|race|ethnic|marital|married|region|country|state|city|zip|post"
    r"|year|month|day|weekday|hour|quarter|lat|lon|currency|name|id\b|weight|freq)"
)
_YES_NO = re.compile(
    r"no/yes|n/y|false/true|f/t|0/1|ja/nein|non/oui|no/s[ií]|não/sim|negative/positive"
    r"|bad/good|fail/pass|lost/won"
)


def _words(name: str) -> str:
    """The name in lower-case words: "isChurned_30" gives "is churned 30"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).lower()


def _is_yes_no(column: Profile) -> bool:
    return bool(_YES_NO.fullmatch("/".join(sorted(label.lower() for label, _ in column.commonest))))


def _has_classes(column: Profile) -> bool:
    return not column.continuous and 2 <= column.distinct <= 20


def _has_role_name(column: Profile, columns: Sequence[Profile]) -> bool:
    words = _words(column.name)
    if words == "y" and column.continuous and len(columns) > 2:  # Beside x, it may be a length or a place.
        return not any(other.name.lower() == "x" and other.continuous for other in columns)
    return bool(_ROLE.fullmatch(words))


def _has_event_name(column: Profile) -> bool:
    words = _words(column.name)
    return _has_classes(column) and bool(_EVENT.search(words)) and not _DETAIL.search(words)


def _name_points(column: Profile, columns: Sequence[Profile]) -> float:
    words = _words(column.name)
    if _has_role_name(column, columns):
        return 5.5 if words in ("class", "response", "result") and column.distinct > 2 else 7
    if _has_event_name(column):
        return 6
    if _TRAIT.search(words) and not _AMOUNT.search(words):
        return -2
    if _VERDICT.search(words) or (column.kind == "number" and _AMOUNT.search(words)):
        return 2.5
    return 1 if _EVENT.search(words) else 0


def _points(column: Profile, columns: Sequence[Profile], is_last: bool) -> float:
    """How likely the column is to be the outcome. Only the order of these sums matters."""
    points = by_name = _name_points(column, columns)
    points += 1.5 if column.distinct == 2 else 0.5 if _has_classes(column) else 0 if column.continuous else -3
    points += 0.5 * _is_yes_no(column) - 4 * (column.kind not in ("category", "number"))
    # Some rows may have no outcome yet. A column that is mostly blank details an outcome.
    points -= 2 * column.missing + 4 * (column.missing > 0.5)
    if column.commonest and column.commonest[0][1] > 0.99:
        points -= 2
    return points + 2.5 * (is_last and by_name >= 0) + 0.5 * (column is columns[0])


def likely_targets(columns: Sequence[Profile]) -> list[str]:
    """The names of the columns that could be the outcome, the likeliest first."""
    possible = [column for column in reversed(columns) if column.can_be_target]
    usable = [c for c in possible if not (c.objection or c.names_rows) or _has_role_name(c, columns)]
    last = next((column for column in usable if column.missing <= 0.5), None)
    return [column.name for column in sorted(usable, key=lambda c: -_points(c, columns, c is last))]


def plain_target(columns: Sequence[Profile]) -> str | None:
    """The outcome, if the table leaves no doubt: a column is named as one, or the last is a yes or no."""
    places = {name: place for place, name in enumerate(likely_targets(columns))}
    filled = [column for column in columns if column.name in places and column.missing <= 0.5]
    # A "class" or a "response" with many values is as often a ticket's class or a survey's answer.
    by_role = [c for c in filled if _has_role_name(c, columns)]
    by_role = [c for c in by_role if _name_points(c, columns) == 7 or c is columns[-1]]
    named = by_role or [column for column in filled if _has_event_name(column)]
    last = columns[-1]
    if last in filled and _is_yes_no(last) and not _TRAIT.match(_words(last.name)):
        if last in named or not named:
            return last.name
        if not by_role:  # One column has the name of an outcome, and another its place.
            return None
    return named[0].name if len(named) == 1 and places[named[0].name] == 0 else None


def suggest_targets(table: Any) -> list[str]:
    """List the columns that are likely to be the outcome, the likeliest first.

    It weighs each column's name, its blanks, the balance of its values and its place in the table.
    Identifiers, free text and constants are left off.

    Parameters
    ----------
    table : Table, DataFrame or EngineTable
        What `read_table` or `connect` gives, or a frame from pandas, polars or Arrow. An engine's table is
        judged by a sample of its rows.

    Returns
    -------
    list of str
        The names of the columns. It is empty if none could be an outcome.

    Examples
    --------
    >>> import infogain as ig
    >>> ig.suggest_targets(ig.read_table("data/penguins.csv"))[0]
    'species'
    """
    from infogain.engines.encoding import EngineTable  # It brings in sqlglot, which is slow to import.

    rows = (
        table.sample if isinstance(table, EngineTable) else table.frame if isinstance(table, Table) else table
    )
    frame = with_text_names(rows)
    return likely_targets([profile(name, frame[name]) for name in frame]) if len(frame) else []

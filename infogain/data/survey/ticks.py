"""Recognise a column of tick-all answers, such as "Late delivery;Wrong size", and list its answers."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import pairwise

from infogain.data.derived import folded

SEPARATORS = (";", "|", ",")
MOST_ANSWERS = 50
_FEWEST_ROWS = 5  # A rarer answer was typed in under "Other", and may name a person.
_MOST_LETTERS = 150


def _key(answer: str) -> str:
    return folded(answer).replace(" ", "")


def _pieces(rows: Mapping[str, int], separator: str) -> list[tuple[list[str], int]]:
    """Each text's answers, with its rows. An answer may hold a comma, if its halves never come apart."""
    split = [(text.split(separator), count) for text, count in rows.items()]
    if separator == ",":
        alone = Counter(piece.strip(" ") for pieces, _ in split for piece in pieces)
        pairs = Counter((a.strip(" "), b.strip(" ")) for pieces, _ in split for a, b in pairwise(pieces))
        glued = {pair for pair, times in pairs.items() if alone[pair[0]] == times == alone[pair[1]] > 1}
        for pieces, _ in split:
            for at in [at for at, (a, b) in enumerate(pairwise(pieces)) if (a.strip(), b.strip()) in glued][
                ::-1
            ]:
                pieces[at : at + 2] = [f"{pieces[at]},{pieces[at + 1]}"]
    return [([piece.strip(" ") for piece in pieces if piece.strip(" ")], count) for pieces, count in split]


def answers_in(rows: Mapping[str, int], separator: str) -> list[str]:
    """The answers, commonest first, each in its commonest spelling. `rows` counts the rows of each text."""
    spellings: dict[str, Counter[str]] = {}
    for pieces, count in _pieces(rows, separator):
        for piece in dict.fromkeys(pieces):
            spellings.setdefault(_key(piece), Counter())[piece] += count
    fewest = min(_FEWEST_ROWS, max(sum(rows.values()) // 40, 1))
    found = sorted(
        (-own.total(), min(own, key=lambda text: (-own[text], text))) for own in spellings.values()
    )
    return [text for times, text in found if -times >= fewest and len(text) <= _MOST_LETTERS][:MOST_ANSWERS]


def separator_in(rows: Mapping[str, int]) -> str:
    """The separator of a column that is known to hold ticks. Commas come last, as answers have them too."""
    return next((mark for mark in SEPARATORS if _are_ticks(rows, mark)), None) or next(
        (mark for mark in SEPARATORS if any(mark in text for text in rows)), SEPARATORS[0]
    )


def look_like_ticks(rows: Mapping[str, int]) -> bool:
    """Whether texts are lists drawn from a few answers, unlike "Paris, France" or "Yes, often"."""
    return any(_are_ticks(rows, mark) for mark in SEPARATORS)


def _are_ticks(rows: Mapping[str, int], separator: str) -> bool:
    if sum(count for text, count in rows.items() if separator in text) < max(0.05 * sum(rows.values()), 3):
        return False
    if separator == "," and any(re.search(r"\d,\d{3}", text) for text in rows):
        return False
    lists = [([_key(piece) for piece in pieces], count) for pieces, count in _pieces(rows, separator)]
    answers = {_key(answer) for answer in answers_in(rows, separator)}
    ticks = sum(count * len(keys) for keys, count in lists)
    known = sum(count * sum(key in answers for key in keys) for keys, count in lists)
    # In a record such as "city, country", each part keeps its place, and there are always as many.
    firsts, others = {k for keys, _ in lists for k in keys[:1]}, {k for keys, _ in lists for k in keys[1:]}
    combinations = {frozenset(keys) & answers for keys, _ in lists}
    return (
        len(answers) >= 3
        and known >= 0.85 * ticks
        and len(firsts & others & answers) >= max(2, len(answers) / 3)
        and len(combinations) > len(answers)
    )

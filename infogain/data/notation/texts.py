"""Helpers for arrays of text: trimming, matching, and recognising the texts that mean missing."""

from collections.abc import Collection, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

PADDING = " \t\r\n\u00a0\u2007\u2009\u202f\u3000\u200b\ufeff"
# For use inside [ ]. Unicode's own class of letters takes milliseconds to compile, at every call.
LETTERS = r"A-Za-z\x{b5}\x{c0}-\x{d6}\x{d8}-\x{f6}\x{f8}-\x{1fff}\x{3040}-\x{d7a3}"
SPREADSHEET_ERROR = r"#(?:N/A|NV|NAME\?|(?:DIV/0|VALUE|REF|NUM|NULL|SPILL|CALC|WERT)!)"
MISSING_WORD = r"(?i:na|n/a|n\.a\.|<na>|nan|nat|null|\\n)"
# Statistics offices write a colon, perhaps with a flag, or dots and dashes.
_ABSENT = rf"|\?|{SPREADSHEET_ERROR}|{MISSING_WORD}|(?i:none)|[-–—.…]+|:(?: [a-z]{{1,3}})?"
LONGEST_ABSENT = 9


def trimmed(text: str) -> str:
    return text.strip(PADDING)


def matches(texts: pa.Array, pattern: str) -> np.ndarray:
    """Whether each text is `pattern` from end to end."""
    if not len(texts):  # Arrow would compile the pattern all the same, which adds up over a wide table.
        return np.zeros(0, dtype=bool)
    return np.asarray(pc.match_substring_regex(texts, f"^(?:{pattern})$"), dtype=bool)


def any_contains(texts: pa.Array, pattern: str) -> bool:
    """Whether `pattern` is found anywhere in any text."""
    return bool(pc.any(pc.match_substring_regex(texts, pattern)).as_py())


def among(texts: pa.Array, words: Collection[str]) -> np.ndarray:
    return np.asarray(pc.is_in(texts, pa.array(list(words), texts.type)), dtype=bool)


def distinct(texts: pa.Array, chosen: np.ndarray) -> tuple[str, ...]:
    """The chosen texts that are not empty, once each and sorted."""
    return tuple(sorted(filter(None, pc.unique(texts.filter(chosen)).to_pylist()))) if chosen.any() else ()


def rewritten(texts: pa.Array, rewrites: Iterable[tuple[str, str]]) -> pa.Array:
    """The texts after each replacement of a regular expression, in turn."""
    for pattern, replacement in rewrites:
        if any_contains(texts, pattern):  # Looking costs a fraction of replacing.
            texts = pc.replace_substring_regex(texts, pattern, replacement)
    return texts


def regex_groups(texts: pa.Array, pattern: str) -> tuple[np.ndarray, dict[str, pa.Array]]:
    """Whether each text matches, and the pattern's named groups, which are empty where it does not."""
    parts = pc.extract_regex(texts, f"^(?:{pattern})$")
    groups = zip(parts.type, parts.flatten(), strict=True)
    return np.array(parts.is_valid(), dtype=bool), {f.name: group.fill_null("") for f, group in groups}


def absent_texts(texts: pa.Array) -> np.ndarray:
    """Whether each text would mean missing in a column of numbers, dates or times."""
    absent = np.asarray(pc.binary_length(texts)) <= LONGEST_ABSENT
    absent[absent] = matches(texts.filter(absent), _ABSENT)
    return absent


def composed(texts: pa.Array) -> pa.Array:
    """The texts with each accented letter as one character (Unicode's NFC)."""
    if pc.all(pc.string_is_ascii(texts), min_count=0).as_py():
        return texts
    return pc.utf8_normalize(texts, "NFC")

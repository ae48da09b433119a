"""Recognise postal codes, which are labels although they are written in digits."""

import re

import pyarrow as pa

from infogain.data.notation.texts import absent_texts, matches
from infogain.reading.grid import as_text

ZIP_PLUS_4 = r"\d{5}[- ]\d{4}"

_NAME = re.compile(
    r"(?!.*\b(per|by|in|same)\b)(.*\b)?("
    r"zip ?(code|cd|5|9|plus ?4|4)?|post(al)? ?(code|cd|nummer|nr)|postal|pin ?code|plz|postleitzahl|cep"
    r"|code postal|c[oó]digo postal|codice postale|zcta ?5?)( ?\d)?"
)
_JUDGED_ROWS = 2000


def is_postal(name: str, cells: pa.ChunkedArray) -> bool:
    """Whether the column is named as postal codes are, and its first cells are short runs of digits."""
    words = re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)).strip().lower()
    if not _NAME.fullmatch(words):
        return False
    first = as_text(cells[:_JUDGED_ROWS]).combine_chunks()
    first = first.filter(~absent_texts(first))
    return bool(len(first) and matches(first, r"\d{3,9}(?:\.0)?|\d{2,5}[- ]\d{2,4}").mean() >= 0.8)

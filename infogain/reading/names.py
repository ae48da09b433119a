"""Give each column a name of its own."""

import unicodedata
from collections import Counter
from collections.abc import Collection
from itertools import zip_longest

from infogain.data.notation.texts import trimmed
from infogain.reading.notes import Notes
from infogain.wording import quoted


def plain_name(cell: str) -> str:
    """A header cell as a name: trimmed, with single spaces and composed accents."""
    return unicodedata.normalize("NFC", " ".join(trimmed(cell).split()))


def joined_names(upper: list[str], lower: list[str]) -> list[str]:
    """The names from a header of two rows, such as "Sales: Q1".

    An upper heading also covers the blanks to its right. One that covers a single column stands alone.
    """
    headings: list[str] = []
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    for heading, own in pairs:
        headings.append(heading or (headings[-1] if own and headings else ""))
    covered, names = Counter(headings), []
    for heading, (_, own) in zip(headings, pairs, strict=True):
        names.append(f"{heading}: {own}" if heading and own and covered[heading] > 1 else heading or own)
    return names


def as_known(names: list[str], known: Collection[str], notes: Notes) -> list[str]:
    """The names, respelled as in `known` where they differ from it only in case."""
    spellings = {name.lower(): name for name in known if name not in names}
    renamed = [name if name in known else spellings.get(name.lower(), name) for name in names]
    for old, new in zip(names, renamed, strict=True):
        if old != new:
            notes.add(f"{quoted(old)} was taken for the first file’s {quoted(new)}.")
    if known and not any(name in known for name in renamed):
        notes.doubt("header_row", "No column has a name from the first file. Check the header row.")
    return renamed


def unique_names(cells: list[str], notes: Notes) -> list[str]:
    """A distinct name for each header cell. Empty and repeated ones are numbered."""
    given = [plain_name(cell) for cell in cells]
    # SQL compares names without case.
    reserved, taken = {name.lower() for name in given}, set()
    repeats: Counter[str] = Counter()
    names = []
    for place, original in enumerate(given, 1):
        name = stem = original or f"Column {place}"
        while name.lower() in taken or (name != original and name.lower() in reserved):
            repeats[stem] += 1
            name = f"{stem} ({repeats[stem] + 1})"
        if name != original and any(given):
            notes.about(name, f"named so because the header {'repeats a name' if original else 'is empty'}.")
        taken.add(name.lower())
        names.append(name)
    return names

"""The fields that say how a file is read: its encoding, its separator and so on."""

from typing import Any

from infogain.reading import ENCODINGS
from infogain.reading.options import LAST_YEARS
from infogain.reading.records import ONE_COLUMN
from infogain.ui.widgets import fields

_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space", ":": "Colon"}
_SEPARATORS[ONE_COLUMN] = "None: it is one column"
_CHOICES: dict[str, tuple[str, dict[Any, str]]] = {
    "encoding": ("Encoding", {codec: language for language, codec in ENCODINGS.items()}),
    "separator": ("Separator", _SEPARATORS),
    "decimal": ("Decimal mark", {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}),
    "day_first": ("Day and month", {True: "Day first: 31/01", False: "Month first: 01/31"}),
    "fill_down": ("Blanks under a value", {True: "Fill them down", False: "Leave them blank"}),
}
_YEARS = "With 2030, the year 30 is 2030 and 31 is 1931."
_SPELLINGS = "Labels that differ only in case, spacing or width are one label. Off keeps them apart."
_NO_HEADER = "0 means no header."
OPTIONS = (*_CHOICES, "header_row", "last_year")


def control(name: str, option: str, value: Any, report: fields.Report) -> None:
    """The field for one of the `OPTIONS` of any file, or for the merging of spellings."""
    if option == "header_row":
        fields.number(name, "Header row", 0, 10_000, value, report, unset="Automatic", help=_NO_HEADER)
    elif option == "last_year":
        first, last = LAST_YEARS[0], LAST_YEARS[-1]
        fields.number(
            name, "Latest two-digit year", first, last, value, report, unset="Automatic", help=_YEARS
        )
    elif option == "merge_spellings":
        fields.toggle(name, "Merge spellings", bool(value), report, help=_SPELLINGS)
    else:
        label, titles = _CHOICES[option]
        fields.select(name, label, {None: "Automatic", **titles}, value, report)

"""The fields that say how a file is read: its encoding, its separator and so on."""

from typing import Any

from infogain.reading import ENCODINGS
from infogain.ui.widgets import fields

_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space", ":": "Colon"}
_CHOICES: dict[str, tuple[str, dict[Any, str]]] = {
    "encoding": ("Encoding", {codec: language for language, codec in ENCODINGS.items()}),
    "separator": ("Separator", _SEPARATORS),
    "decimal": ("Decimal mark", {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}),
    "day_first": ("Day and month", {True: "Day first: 31/01", False: "Month first: 01/31"}),
}
_NO_HEADER = "0 means no header."
OPTIONS = (*_CHOICES, "header_row")


def control(name: str, option: str, value: Any, report: fields.Report) -> None:
    """The field for one of the `OPTIONS` of any file."""
    if option == "header_row":
        fields.number(name, "Header row", 0, 10_000, value, report, unset="Automatic", help=_NO_HEADER)
    else:
        label, titles = _CHOICES[option]
        fields.select(name, label, {None: "Automatic", **titles}, value, report)

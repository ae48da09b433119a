"""Read the counts, probabilities and symbols that people type into the entropy calculator."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from infogain.errors import InputError
from infogain.information.measures import checked_counts
from infogain.wording import listed, quoted

MAX_SYMBOLS = 256
_RANGE = 1e-100, 1e100
_SIGNS = str.maketrans("−,\N{FRACTION SLASH}\N{DIVISION SLASH}", "-.//")


@dataclass(frozen=True, eq=False)
class Distribution:
    names: tuple[str, ...]
    counts: np.ndarray

    def __post_init__(self) -> None:
        if (count := len(self.names)) > MAX_SYMBOLS:
            raise InputError(f"That makes {count:,} different values, and the limit is {MAX_SYMBOLS}.")

    @property
    def shares(self) -> np.ndarray:
        return self.counts / self.counts.sum()

    def present(self) -> "Distribution":
        kept = np.flatnonzero(self.counts)
        return Distribution(tuple(self.names[place] for place in kept), self.counts[kept])


def amount(text: str) -> float:
    """The value of a typed count, decimal, fraction such as 1/8 or ⅛, or percentage."""
    if mixed := re.fullmatch(r"(\d{0,15})([¼-¾⅐-⅞])(%?)", text.strip()):
        return (int(mixed[1] or 0) + unicodedata.numeric(mixed[2])) / (100 if mixed[3] else 1)
    top, slash, bottom = text.strip().translate(_SIGNS).partition("/")
    if re.fullmatch(r"\s*[1-9]\d{0,2},\d{3}\s*", text):
        raise InputError(f"{quoted(text)} is ambiguous. Use a point for decimals, and no thousands marks.")
    try:
        value = float(top.removesuffix("%")) / (100 if top.endswith("%") else 1)
        value /= float(bottom if slash else 1)
    except (ValueError, ZeroDivisionError):
        raise InputError(f"{quoted(text)} is not a number. Type counts such as 16, or 0.25 or 1/4.") from None
    if slash and value > 1:
        raise InputError(f"{quoted(text)} is above 1, so it is no probability. Give each count on its own.")
    if value > 0 and not _RANGE[0] < value < _RANGE[1]:
        raise InputError(f"{quoted(text)} is outside the range from {_RANGE[0]:g} to {_RANGE[1]:g}.")
    return value


def from_counts(text: str, names: Sequence[str] = ()) -> Distribution:
    """The distribution of typed amounts, separated by commas, spaces or (with decimal commas) semicolons."""
    text = re.sub(r"\s*[/:]\s*|\s+(?=%)", lambda found: found[0].strip(), text.strip().strip("[]()"))
    if ";" not in text and re.search(r"\d,\d", text) and re.search(r"\s|,0\d|^0,", text):
        raise InputError(
            "Those commas are ambiguous. Write 0.5, 0.25 or 0,5; 0,25, and leave out thousands marks."
        )
    entries = [entry for entry in re.split(";" if ";" in text else r"[,\s]", text) if entry.strip()]
    if not entries:
        raise InputError("Type some counts, such as 16, 14.")
    if len(entries) == 1:
        entries = _spelled_out(entries[0].strip())
    counts = checked_counts([amount(entry) for entry in entries], 1)
    return Distribution(tuple(names) if len(names) == len(counts) else letters(len(counts)), counts)


def _spelled_out(entry: str) -> list[str]:
    """The counts in a lone entry such as 16/14 or 16:14. One that may be a single probability is refused."""
    parts = re.split("[/:]", entry)
    if ":" not in entry and len(parts) == 2 and 0 < (part := amount(parts[0])) < (whole := amount(parts[1])):
        raise InputError(
            f"{quoted(entry)} could be two counts or one probability. "
            f"Write {part:g}, {whole:g} for the counts, or {entry}, {whole - part:g}/{whole:g}."
        )
    if len(parts) == 1 and 0 < (share := amount(entry)) < 1:
        raise InputError(
            f"{quoted(entry)} is one probability. Give them all, as in {share:g}, {1 - share:g}."
        )
    return parts


def letters(count: int) -> tuple[str, ...]:
    return tuple(chr(ord("A") + place) if count <= 26 else f"S{place + 1}" for place in range(count))


def symbols_of(text: str) -> list[str]:
    """Each character, with a visible sign for a space."""
    return list(re.sub(r"\s", "␣", text.strip()))


def message_in(text: str, names: Sequence[str]) -> list[str]:
    """The symbols of a typed message, separated by commas, spaces or nothing, as the names allow.

    Capitals are ignored, unless they tell two names apart.
    """
    folded = Counter(name.casefold() for name in names)
    by_fold = {name.casefold(): name for name in names if folded[name.casefold()] == 1}
    commas = [part.strip() for part in text.split(",") if part.strip()]
    are_letters = all(len(name) == 1 for name in names)
    readings = [symbols_of(text), commas, text.split()] if are_letters else [commas, text.split()]
    readings = [[by_fold.get(symbol.casefold(), symbol) for symbol in symbols] for symbols in readings]
    for symbols in readings:
        if set(symbols) <= set(names):
            return symbols
    unknown = next(symbol for symbol in readings[0] if symbol not in names)
    example = ("" if are_letters else ", ").join(names[:3])
    raise InputError(
        f"The code has no symbol {quoted(unknown)}. Write a message such as {quoted(example)}, "
        f"from {listed([quoted(name) for name in names], 8)}."
    )


def from_symbols(text: str) -> Distribution:
    tally = dict(sorted(Counter(symbols_of(text)).items()))
    if not tally:
        raise InputError("Type or paste some symbols, such as ABAACABD.")
    return Distribution(tuple(tally), np.array([*tally.values()], dtype=float))


def count_table(rows: Sequence[Sequence[str]]) -> np.ndarray:
    """A row of class counts per child. A cell left empty counts as 0."""
    if len(rows) < 2:
        raise InputError("A split needs at least two children.")
    return checked_counts([[amount(cell) if cell.strip() else 0 for cell in row] for row in rows], 2)

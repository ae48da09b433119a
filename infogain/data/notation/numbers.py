"""Numbers as people write them: grouped, signed, bracketed, with a currency, a percent sign or a unit."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from infogain.data.notation.texts import LETTERS, any_contains, distinct, matches, regex_groups

BOUND_STEP = 0.001  # <x and >x lie this share of x beyond it, or this far beyond 0.

_EXPONENT = r"(?:[eE][-+]?\d{1,3})?"
_PLAIN = rf"[-+]?(?:\d+\.?\d*|\.\d+){_EXPONENT}"
_GROUPED = r"-?[.,]?\d(?:[\d.,]*\d)?"
_MARKS = (r"\.", ","), (",", r"\.")  # Each decimal mark, with its thousands mark.
_INFINITY = r"(?i:infinity|inf)|∞"
CURRENCY = r"[A-Z]{0,2}[$€£¥₹₩₽₺₪฿]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|CNY|SEK|NOK|DKK|PLN|BRL|kr\.?|zł"
# A lone capital against the digits is a code's suffix, as in seat 12A.
_UNIT = rf"(?: [{LETTERS}°]|[a-zμа-я°\x{{5d0}}-\x{{e7f}}\x{{3040}}-\x{{d7a3}}])[{LETTERS}°/23]{{0,7}}"
_WITH_SYMBOLS = (
    rf"(?P<bound>[<>]=?|[≤≥])? *(?P<lead>[-+(]?) *(?P<before>{CURRENCY})? *(?P<sign>[-+(]?) *"
    rf"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?{_EXPONENT}|{_INFINITY})(?P<inner>\)?)"
    rf"(?: *(?P<after>{CURRENCY}|%))?(?: *(?P<side>[CD][Rr])\.?)?(?P<unit>{_UNIT})? *(?P<trail>[-+)]?)"
)
_EITHER_MARK = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"
_FLAGS = r" [bcdefnprsuz]{1,3}"  # Such as p for provisional. None of them multiplies, as k and m do.
_MIN_VALUES_WITH_UNIT = 11  # A few values such as "36 months" serve better as labels.


def _written_with(decimal: str, thousands: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}' ]\d{{3}})+|[1-9]\d?(?:{thousands}\d\d)+{thousands}\d{{3}}"
    return rf"(?:{grouped}|\d*)(?:{decimal}\d*)?{_EXPONENT}|{_INFINITY}"


@dataclass(frozen=True)
class Numbers:
    """A column's distinct texts split into digits, signs and symbols, before the decimal mark is settled."""

    digits: pa.Array
    point: np.ndarray  # Readable with a decimal point.
    comma: np.ndarray
    negative: np.ndarray
    percent: np.ndarray
    bound: np.ndarray  # -1 for <x, 1 for >x
    infinite: np.ndarray
    currencies: tuple[str, ...] = ()
    unit: str = ""
    negatives: tuple[str, ...] = ()
    flags: bool = False

    @property
    def readable(self) -> np.ndarray:
        return self.point | self.comma

    @property
    def ambiguous(self) -> np.ndarray:
        """Which texts depend on the decimal mark, as 1,234 does."""
        both = self.point & self.comma
        both[both] = matches(self.digits.filter(both), _EITHER_MARK)
        return both

    def showing(self, mark: str) -> np.ndarray:
        """Which texts can be read only with this decimal mark."""
        return self.point & ~self.comma if mark == "." else self.comma & ~self.point

    def evident_mark(self) -> str | None:
        """The decimal mark that the unambiguous texts show; None where there are none."""
        points, commas = self.showing(".").sum(), self.showing(",").sum()
        if commas > points:
            return ","
        return "." if points else None

    def thousands(self, decimal: str | None) -> str:
        """The marks that group digits under this decimal mark."""
        digits = self.digits.filter(self.comma if decimal == "," else self.point)
        marks = ".' " if decimal == "," else ",' "
        if not any_contains(digits, f"[{marks}]"):
            return ""
        return "".join(mark for mark in marks if any_contains(digits, f"[{mark}]"))

    def values(self, decimal: str | None) -> np.ndarray:
        """The numbers, and NaN for other texts. A text that only one mark can read is read with that mark."""
        by_comma = self.comma & (~self.point | (decimal == ","))
        plain = _without(self.digits, ",' ")
        if by_comma.any():
            plain = pc.if_else(by_comma, pc.replace_substring(_without(self.digits, ".' "), ",", "."), plain)
        if self.percent.any():  # Moving the point in the text keeps 0.7% at exactly 0.007.
            plain = pc.if_else(self.percent, pc.binary_join_element_wise(plain, "e-2", ""), plain)
        finite = pc.if_else(self.readable & ~self.infinite, plain, None)
        values = np.where(self.infinite, np.inf, pc.cast(finite, pa.float64()).to_numpy(zero_copy_only=False))
        values = np.where(self.negative, -values, values)
        for place in np.flatnonzero((self.bound != 0) & np.isfinite(values)).tolist():
            limit = float(values[place])
            values[place] = float(f"{limit + int(self.bound[place]) * BOUND_STEP * (abs(limit) or 1):.12g}")
        return values


def _without(texts: pa.Array, characters: str) -> pa.Array:
    if any_contains(texts, f"[{characters}]"):
        for character in characters:
            texts = pc.replace_substring(texts, character, "")
    return texts


def find_numbers(
    texts: pa.Array, absent: np.ndarray, unit: str | None = None, flags: bool = False
) -> Numbers:
    """The texts parsed as numbers. `absent` marks those that mean missing.

    If `unit` is None, a unit that most texts share is detected. With `flags`, trailing letters are taken for
    flags even where every number has them.
    """
    plain, nowhere = matches(texts, _PLAIN), np.zeros(len(texts), dtype=bool)
    if (plain | absent).all():
        comma = plain & matches(texts, rf"[-+]?\d+{_EXPONENT}|{_EITHER_MARK}")
        return Numbers(texts, plain, comma, nowhere, nowhere, nowhere.astype(np.int8), nowhere)
    if (bare := matches(texts, _GROUPED) & ~absent).any() and (bare | absent).all():
        # Only digits and marks: taking each text apart, as below, would cost several times as much.
        digits = pc.ascii_ltrim(texts, "-")
        point, comma = (bare & matches(digits, _written_with(*marks)) for marks in _MARKS)
        negative = np.asarray(pc.starts_with(texts, "-"))
        return Numbers(digits, point, comma, negative, nowhere, nowhere.astype(np.int8), nowhere)

    normal = texts
    if any_contains(texts, r"[^\x00-\x7f]"):
        normal = pc.utf8_normalize(texts, "NFKC")
        for typographic, typed in ("−", "-"), ("–", "-"), ("’", "'"):
            normal = pc.replace_substring(normal, typographic, typed)
    found, part = regex_groups(normal, _WITH_SYMBOLS)
    side = pc.ascii_upper(part["side"])
    signs = pc.binary_join_element_wise(part["lead"], part["sign"], part["inner"], part["trail"], side, "")
    # 3+ is "three or more", unless other amounts show that signs come last.
    trailing_minus = found & matches(part["trail"], "-")
    found &= matches(signs, r"[-+]?|\(\)|[CD]R") & (trailing_minus.any() | ~matches(part["trail"], r"\+"))
    percent, infinite = matches(part["after"], "%"), matches(part["digits"], _INFINITY)
    found &= ~(percent & matches(part["digits"], ".*[eE].*")) & ~(infinite & matches(part["unit"], ".+"))
    found, unit, flags = _with_suffixes(part["unit"], found, unit, flags)

    point, comma = (found & matches(part["digits"], _written_with(*marks)) for marks in _MARKS)
    found = point | comma
    styles = {
        "(1)": matches(signs, r"\(\)"),
        "1-": trailing_minus,
        "1 DR": matches(signs, "DR"),
        "−1": matches(texts, ".*[−–].*"),
    }
    symbols = pc.binary_join_element_wise(part["before"], pc.replace_substring(part["after"], "%", ""), "")
    return Numbers(
        part["digits"],
        point,
        comma,
        negative=matches(signs, r"-|\(\)|DR"),
        percent=percent & found,
        bound=(matches(part["bound"], "[>≥]=?").astype(np.int8) - matches(part["bound"], "[<≤]=?")) * found,
        infinite=infinite & found,
        currencies=distinct(symbols, found),
        unit=unit,
        negatives=tuple(style for style, used in styles.items() if (used & found).any()),
        flags=flags,
    )


def _with_suffixes(
    suffixes: pa.Array, found: np.ndarray, unit: str | None, flags: bool
) -> tuple[np.ndarray, str, bool]:
    """The texts whose letters can be dropped, the unit that those are, and whether they are flags instead."""
    lettered, words = found & matches(suffixes, ".+"), pc.utf8_ltrim(suffixes, " ")
    if unit is None and lettered.sum() >= max(_MIN_VALUES_WITH_UNIT, found.sum() / 2):
        used = distinct(words, lettered)
        unit = used[0] if len(used) == 1 else None
    if unit:
        return found & (~lettered | np.asarray(pc.equal(words, unit))), unit, False
    flagged = lettered & matches(suffixes, _FLAGS)
    if flagged.any() and (flagged == lettered).all() and (flags or (found & ~lettered).any()):
        return found, "", True
    return found & ~lettered, "", False

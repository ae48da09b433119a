"""Numbers as people write them: grouped, signed, bracketed, with a currency, a percent sign or a unit."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from infogain.reading.grid import matches
from infogain.wording import listed, quoted

_EXPONENT = r"(?:[eE][-+]?\d{1,3})?"
_PLAIN = rf"[-+]?(?:\d+\.?\d*|\.\d+){_EXPONENT}"
_CURRENCY = r"[A-Z]{0,2}[$€£¥₹₩₽₺₪฿]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|CNY|SEK|NOK|DKK|PLN|BRL|kr\.?|zł"
_DRESSED = (
    rf"^(?P<lead>[-+(]?) *(?P<before>{_CURRENCY})? *(?P<sign>[-+(]?) *"
    rf"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?{_EXPONENT})(?P<inner>\)?) *"
    rf"(?P<after>{_CURRENCY}|%)?(?P<unit> [\pL°][\pL°/23]{{0,7}})?(?P<trail>[-)]?)$"
)
_EITHER_MARK = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"
_MIN_VALUES_WITH_UNIT = 11  # A few values such as "36 months" serve better as labels.


def _written_with(decimal: str, thousands: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}' ]\d{{3}})+|[1-9]\d?(?:{thousands}\d\d)+{thousands}\d{{3}}"
    return rf"(?:{grouped}|\d*)(?:{decimal}\d*)?{_EXPONENT}"


@dataclass
class Numbers:
    """A column's distinct texts, parted from their signs and symbols, before the decimal mark is settled."""

    digits: pa.Array
    point: np.ndarray  # Readable with a decimal point.
    comma: np.ndarray
    negative: np.ndarray
    percent: np.ndarray
    remarks: list[str] = field(default_factory=list)

    @property
    def readable(self) -> np.ndarray:
        return self.point | self.comma

    @property
    def either(self) -> np.ndarray:
        """Texts such as 1,234, whose value depends on the decimal mark."""
        return self.point & self.comma & matches(self.digits, _EITHER_MARK)

    def evident_mark(self) -> str:
        """The decimal mark that the unambiguous texts show; empty where there are none."""
        points, commas = (self.point & ~self.comma).sum(), (self.comma & ~self.point).sum()
        return "," if commas > points else "." * bool(points)

    def values(self, decimal: str) -> np.ndarray:
        """NaN where a text is no number. A text that only one mark can read is read with that mark."""
        by_comma = self.comma & (~self.point | (decimal == ","))
        plain = _without(self.digits, ",' ")
        if by_comma.any():
            plain = pc.if_else(by_comma, pc.replace_substring(_without(self.digits, ".' "), ",", "."), plain)
        if self.percent.any():  # Moving the point in the text keeps 0.7% at exactly 0.007.
            plain = pc.if_else(self.percent, pc.binary_join_element_wise(plain, "e-2", ""), plain)
        values = pc.cast(pc.if_else(self.readable, plain, None), pa.float64()).to_numpy(zero_copy_only=False)
        return np.where(np.isfinite(values), np.where(self.negative, -values, values), np.nan)


def _without(texts: pa.Array, characters: str) -> pa.Array:
    for character in characters:
        texts = pc.replace_substring(texts, character, "")
    return texts


def find_numbers(texts: pa.Array, absent: np.ndarray) -> Numbers:
    """`absent` marks the texts that stand for no value."""
    plain, nowhere = matches(texts, _PLAIN), np.zeros(len(texts), dtype=bool)
    if (plain | absent).all():
        comma = plain & matches(texts, rf"[-+]?\d+{_EXPONENT}|{_EITHER_MARK}")
        return Numbers(texts, plain, comma, nowhere, nowhere)

    normal = pc.utf8_normalize(texts, "NFKC")
    for typographic, typed in ("−", "-"), ("–", "-"), ("’", "'"):
        normal = pc.replace_substring(normal, typographic, typed)
    parts = pc.extract_regex(normal, _DRESSED)
    part = {f.name: column.fill_null("") for f, column in zip(parts.type, parts.flatten(), strict=True)}
    signs = pc.binary_join_element_wise(part["lead"], part["sign"], part["inner"], part["trail"], "")
    found = np.asarray(parts.is_valid()) & matches(signs, r"[-+]?|\(\)")
    percent = matches(part["after"], "%")
    found &= ~(percent & matches(part["digits"], ".*[eE].*"))
    with_unit = found & matches(part["unit"], ".+")
    units = pc.unique(part["unit"].filter(with_unit)).to_pylist()
    if len(units) > 1 or with_unit.sum() < max(_MIN_VALUES_WITH_UNIT, found.sum() / 2):
        found, units = found & ~with_unit, []

    symbols = pc.unique(pc.binary_join_element_wise(part["before"], part["after"], "").filter(found))
    currencies = sorted(set(symbols.to_pylist()) - {"", "%"})
    remarks = [f"the unit {quoted(unit.strip())} was dropped." for unit in units]
    if currencies:
        mixed = ", so amounts in different currencies are mixed" * (len(currencies) > 1)
        remarks.append(f"{listed([quoted(sign) for sign in currencies])} was dropped{mixed}.")
    if (found & percent).any():
        remarks.append("percentages were read as fractions, so 25% is 0.25.")
    if (found & matches(signs, r"\(\)")).any():
        remarks.append("numbers in brackets were read as negative.")
    digits = part["digits"]
    point, comma = (found & matches(digits, _written_with(*marks)) for marks in ((r"\.", ","), (",", r"\.")))
    return Numbers(digits, point, comma, matches(signs, r"-|\(\)"), percent, remarks)

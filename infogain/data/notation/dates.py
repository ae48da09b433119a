"""Dates in their common spellings, rewritten as ISO text and parsed once."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from infogain.data.notation.texts import LETTERS, any_contains, composed, matches, rewritten
from infogain.data.notation.times import HALF_DAY_REWRITES

# English, German, French, Spanish, Portuguese, Italian, Dutch and the Scandinavian languages.
_MONTH_NAMES = {
    "jan": "january januar jänner jän janvier janv enero ene janeiro gennaio gen januari",
    "feb": "february februar février févr fév fevrier febrero fevereiro fev febbraio februari",
    "mar": "march märz mär mrz maerz mars marzo março maart mrt marts",
    "apr": "april avril avr abril abr aprile",
    "may": "mai mayo maio maggio mag mei maj",
    "jun": "june juni juin junio junho giugno giu",
    "jul": "july juli juillet juil julio julho luglio lug",
    "aug": "august août aout agosto ago augustus augusti",
    "sep": "september sept septembre septiembre setembro set settembre",
    "oct": "october oktober okt octobre octubre outubro out ottobre ott",
    "nov": "november novembre noviembre novembro",
    "dec": "december dezember dez décembre déc decembre diciembre dic dezembro dicembre desember des",
}
LAST_YEAR = 2069  # Unless a column shows otherwise, years of two digits run from 1970 to this one.
_SAMPLE = 2000
_SERIAL_ZERO = np.datetime64("1899-12-30", "s")
_MONTH = rf"({'|'.join(_MONTH_NAMES)})\.?"
_DAY = r"(\d\d?)(?:st|nd|rd|th|er|º|\.)?"
_YEAR = r"(\d{4}|\d\d)"
_ZONE = r" ?(?:z|[-+]\d\d(?::?\d\d)?)"
_WITH_ZONE = rf"(:\d\d(?:\.\d+)?(?: ?[ap]m)?){_ZONE}$"
_CLOCK = rf"(?:[t ]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?:{_ZONE})?)?"
_ISO = rf"\d{{4}}-\d\d?-\d\d?{_CLOCK}"
_NUMERIC = rf"^(\d\d?)/(\d\d?)/{_YEAR}({_CLOCK})$"
# Such as EST or Europe/Oslo. Several zones share each short name, so names give no offset.
_ZONE_NAME = (
    r"(:\d\d(?:\.\d+)?(?: ?[ap]m)?) (?:[a-z]{1,2}[ds]t|[a-z]et|[a-z]{2}t|me[sz]z?|msk|[a-z]+/[a-z_/]+)\b"
)

_IN_ENGLISH = tuple(
    (rf"(^|[^{LETTERS}])(?:{names.replace(' ', '|')})($|[^{LETTERS}])", rf"\1{month}\2")
    for month, names in _MONTH_NAMES.items()
)
_CLOCK_REWRITES = (
    (r"[\x{a0}\x{202f}]| {2,}", " "),
    (rf" ?\([{LETTERS} ]+\)", ""),
    (r"^(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일] ?", r"\1-\2-\3 "),
    (r"^(\d{4}) ?[年년] ?(\d\d?) ?[月월]$", r"\1-\2-01"),
    (r"(\d) ?[时時시] ?(\d\d?) ?[分분] ?(\d\d?) ?[秒초]", r"\1:\2:\3"),
    (r"(\d) ?[时時시] ?(\d\d?) ?[分분]", r"\1:\2"),
    (r"^\[(.*)\]$", r"\1"),
    (r"^(\d{4})[:_](\d\d)[:_](\d\d)", r"\1-\2-\3"),
    (r"^(\d{4}-\d\d-\d\d)[-_ t](\d\d)[-._](\d\d)[-._](\d\d)", r"\1 \2:\3:\4"),
    (r"([-./]\d\d|\d{4}) (?:klo |kl\. )?(\d\d?)\.(\d\d)\.(\d\d)", r"\1 \2:\3:\4"),
    (r"([-./]\d\d|\d{4}) (?:klo |kl\. )?(\d\d?)[.h](\d\d)$", r"\1 \2:\3"),
    *HALF_DAY_REWRITES,
    (r"^(\d\d?:\d\d(?::\d\d)?(?: [ap]m)?),? (.{6,})", r"\2 \1"),
    (r"(\d:\d\d:\d\d),(\d)", r"\1.\2"),
    (r"([a-z][-/]?(?:\d{4}|\d\d)):(\d\d:\d\d:\d\d)", r"\1 \2"),
    (r",? +(?:(?:at|um|à|-) )?(\d\d?:\d\d)", r" \1"),
    (r" ?(?:utc|gmt) ?([-+])(\d)(:\d\d)?$", r"\10\2\3"),
    (r" ?(?:utc|gmt) ?([-+])", r"\1"),
    (r"([-+]\d{4}) [a-z]{3,4}$", r"\1"),
    (r" ?(?:utc|gmt)\b", "z"),
    (r" uhr$| $", ""),
)
# Day and month in figures are left as d/m/y or m/d/y for `Dates.values` to settle. "yy" marks a
# century that was left out.
_DAY_REWRITES = (
    (r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +", ""),
    (rf"^[{LETTERS}-]{{2,13}}\.?, (\d\d?[. ])", r"\1"),
    (r" del? ", " "),
    (rf"^{_MONTH} (\d\d?) (\d\d:\d\d:\d\d(?:{_ZONE})?) (\d{{4}})$", r"\4-\1-\2 \3"),
    (rf"^(\d{{4}})[-/ ]{_MONTH}[-/ ](\d\d?)\b", r"\1-\2-\3"),
    (rf"^{_DAY}[-/ ]*{_MONTH}[-/, ]*{_YEAR}\b", r"\3-\2-\1"),
    (rf"^{_MONTH}[-/ ]*{_DAY}[-/, ]+{_YEAR}\b", r"\3-\1-\2"),
    (rf"^{_MONTH}[-/, ]+(\d{{4}})$", r"\2-\1-01"),
    (rf"^{_MONTH}(?:[-/]| ?['’])(\d\d)$", r"\2-\1-01"),
    (rf"^(\d{{4}})[-/ ]{_MONTH}$", r"\1-\2-01"),
    (r"^(\d\d-[a-z]{3}-)", r"yy\1"),
    (r"^(?:q([1-4])|([1-4])q)[-/ ]?(\d{4})$", r"\3q\1\2"),
    (r"^(?:q([1-4])(?:[-/ ]| ?['’])|([1-4])q ?'?)(\d\d)$", r"yy\3q\1\2"),
    *((rf"^((?:19|20|yy)\d\d)[-/ ]?q{n}$", rf"\1-{3 * n - 2}-01") for n in (1, 2, 3, 4)),
    *((rf"^((?:\d\d|yy)\d\d)-{name}-", rf"\1-{number}-") for number, name in enumerate(_MONTH_NAMES, 1)),
    (r"^(\d{4})[/.] ?(\d\d?)[/.] ?(\d\d?)\.?", r"\1-\2-\3"),
    (r"^(\d{4})(\d\d)(\d\d)t(\d\d)(\d\d)(\d\d)", r"\1-\2-\3 \4:\5:\6"),
    (r"^((?:19|20)\d\d)(?:[-/]|-?m)(0[1-9]|1[0-2])$", r"\1-\2-01"),
    (r"^(0[1-9]|1[0-2])/((?:19|20)\d\d)$", r"\2-\1-01"),
    (r"^(\d\d?)[-.] ?(\d\d?)[-.] ?(\d{4})\.?", r"\1/\2/\3"),
    (r"^(\d\d)[-.](\d\d)[-.](\d\d)( |$)", r"\1/\2/\3\4"),
    (r"^(\d\d?/\d\d?/)(\d\d)( |$)", r"\1yy\2\3"),
)


@dataclass(frozen=True)
class Dates:
    """A column's distinct texts parsed as dates, before the order of day and month is settled."""

    texts: pa.Array
    iso: np.ndarray
    numeric: np.ndarray
    had_zone_names: bool = False
    had_serials: bool = False
    short_years: tuple[int, ...] = ()  # The years that were written in two digits, from 0 to 99.

    @property
    def readable(self) -> np.ndarray:
        return self.iso | self.numeric

    @property
    def possible(self) -> np.ndarray:
        """Which texts are a date in at least one order. 23.45.10 is readable, but is not possible."""
        day, month = r"(?:0?[1-9]|[12]\d|3[01])", r"(?:0?[1-9]|1[0-2])"
        return self.iso | (self.numeric & matches(self.texts, f"(?:{day}/{month}|{month}/{day})/.*"))

    @property
    def has_zones(self) -> bool:
        return any_contains(self.texts.filter(self.readable), _WITH_ZONE)

    @property
    def ambiguous(self) -> np.ndarray:
        """Which texts depend on the order of day and month, as 01/06/2024 does."""
        if not self.numeric.any():
            return self.numeric
        same = "|".join(f"0?{number}/0?{number}/.*" for number in range(1, 13))
        both = matches(self.texts, r"(?:(?:0?[1-9]|1[0-2])/){2}.*")
        return self.numeric & both & ~matches(self.texts, same)

    def showing(self, day_first: bool) -> np.ndarray:
        """Which texts can be read only in this order."""
        if not self.numeric.any():
            return self.numeric
        day, month = r"(?:1[3-9]|2\d|3[01])", r"(?:0?[1-9]|1[0-2])"
        return self.numeric & matches(self.texts, f"{day}/{month}/.*" if day_first else f"{month}/{day}/.*")

    def evident_day_first(self) -> bool | None:
        """Whether the texts show that the day comes first, or None if no day is above 12."""
        first, second = self.showing(True).sum(), self.showing(False).sum()
        return bool(first >= second) if first or second else None

    def values(self, day_first: bool | None) -> np.ndarray:
        """The dates, in UTC if they had zones, and NaT for other texts.

        A text that is a date in only one order is read in that order, whatever `day_first` says.
        """
        texts = self.texts
        if self.numeric.any():
            order = r"\3-\2-\1\4" if day_first else r"\3-\1-\2\4"
            texts = pc.replace_substring_regex(texts, _NUMERIC, order)
            if (other := self.showing(not day_first)).any():
                order = r"\3-\1-\2\4" if day_first else r"\3-\2-\1\4"
                texts = pc.if_else(other, pc.replace_substring_regex(self.texts, _NUMERIC, order), texts)
        shift = np.zeros(len(texts), dtype=np.int64)
        if any_contains(texts, "[ap]m"):
            shift += 12 * matches(texts, r".*[t ](?:0?\d|1[01]):.*pm.*")
            shift -= 12 * matches(texts, r".*[t ]12:.*am.*")
        texts = rewritten(texts, [(" ?[ap]m", ""), (r"(\.\d{6})\d+", r"\1")])
        iso = pc.ascii_upper(pc.if_else(self.readable, texts, None)).to_pandas()
        parsed = pd.to_datetime(iso, format="ISO8601", errors="coerce", utc=True).dt.tz_localize(None)
        return parsed.to_numpy("datetime64[us]") + shift.astype("timedelta64[h]")

    def moments_and_clocks(self, day_first: bool | None) -> tuple[np.ndarray, np.ndarray]:
        """A sample of the dates as microseconds: in UTC, and as they were written."""
        some = np.arange(0, len(self.texts), len(self.texts) // _SAMPLE + 1)
        zoned = Dates(self.texts.take(some), self.iso[some], self.numeric[some])
        bare = replace(zoned, texts=rewritten(zoned.texts, [(_WITH_ZONE, r"\1")]))
        moments, clocks = zoned.values(day_first), bare.values(day_first)
        known = ~np.isnat(moments)
        return moments[known].astype(np.int64), clocks[known].astype(np.int64)


def find_dates(texts: pa.Array, absent: np.ndarray, last_year: int = LAST_YEAR) -> Dates:
    """The texts parsed as dates. `absent` marks those that mean missing. Two digits reach to `last_year`."""
    texts = pc.utf8_lower(composed(texts))
    iso = matches(texts, _ISO)
    if (iso | absent).all() or not any_contains(texts, r"\d\d"):
        return Dates(texts, iso, np.zeros_like(iso))
    texts = rewritten(texts, _CLOCK_REWRITES)
    if had_zone_names := any_contains(texts, _ZONE_NAME):
        texts = pc.replace_substring_regex(texts, _ZONE_NAME, r"\1")
    if any_contains(texts, f"[{LETTERS}]{{3}}"):
        texts = rewritten(texts, _IN_ENGLISH)
    texts = rewritten(texts, _DAY_REWRITES)
    years = pc.extract_regex(texts, r"(?:^|/)yy(?P<year>\d\d)").flatten()[0].unique().drop_null().to_pylist()
    if years:
        late = "|".join(year for year in years if 2000 + int(year) > last_year) or "none"
        texts = rewritten(texts, [(f"(^|/)yy({late})", r"\119\2"), (r"(^|/)yy(\d\d)", r"\120\2")])
    short = tuple(sorted(map(int, years)))
    return Dates(texts, matches(texts, _ISO), matches(texts, _NUMERIC), had_zone_names, short_years=short)


def find_numbered_dates(texts: pa.Array, absent: np.ndarray, last_year: int = LAST_YEAR) -> Dates:
    """As `find_dates`, but also reading 20240325, and a spreadsheet's day numbers from 1927 to 2091."""
    texts = rewritten(texts, [(r"^((?:19|20)\d\d)([01]\d)([0-3]\d)$", r"\1-\2-\3")])
    serial = matches(texts, r"[1-6]\d{4}(?:[.,]\d+)?") & ~absent
    if serial.any():
        days = pc.replace_substring(texts.filter(serial), ",", ".").cast(pa.float64()).to_numpy()
        moments = _SERIAL_ZERO + np.round(days * 86_400).astype("timedelta64[s]")
        texts = pc.replace_with_mask(texts, serial, pa.array(moments.astype(str).tolist(), texts.type))
    return replace(find_dates(texts, absent, last_year), had_serials=bool(serial.any()))


_CLOCK_CODES = (
    (r"(:\d\d(?:\.\d+)?(?: ?[AaPp][Mm])? ?)(?:Z|[-+]\d\d:?\d\d)$", r"\1%z"),
    (r"\d\d?:\d\d:\d\d\.\d+", "%H:%M:%S.%f"),
    (r"\d\d?:\d\d:\d\d", "%H:%M:%S"),
    (r"\d\d?:\d\d", "%H:%M"),
    (r"%H(.*?)[AaPp][Mm]", r"%I\1%p"),
    (r"^\d{4}(\W)\d\d?(\W)\d\d?", r"%Y\1%m\2%d"),
    (r"^\d{4}(\W)\d\d$", r"%Y\1%m"),
)
_NAME_CODES = (
    (r"\b[A-Za-z]{3}\b|(?<=\d)[A-Za-z]{3}(?=\d)", "%b"),
    (r"\b[A-Za-z]{4,}\b", "%B"),
    (r"\d{4}", "%Y"),
    (r"(?<!\d)\d\d?(?!\d)", "%d"),
    (r"(%d.*)%d|^(%[bB]\W+)%d$", r"\1\2%y"),
)


def layout_of(texts: pa.Array, values: np.ndarray, day_first: bool | None) -> str:
    """The strptime pattern that gives these values from these texts, but for the century; or else empty."""
    read = np.flatnonzero(~np.isnat(values))
    read = read[:: len(read) // _SAMPLE + 1]
    if not len(read):
        return ""
    sample = texts.take(read)
    layout = max(sample.to_pylist(), key=len)
    order = (r"^\d\d?(\W)\d\d?(\W)", r"%d\1%m\2" if day_first else r"%m\1%d\2")
    for pattern, code in (*_CLOCK_CODES, order, *_NAME_CODES):
        layout = re.sub(pattern, code, layout)
    if re.search(r"\d", layout):
        return ""
    try:
        parsed = pd.to_datetime(sample.to_pandas(), format=layout, errors="coerce", utc=True)
    except (ValueError, re.error):
        return ""
    apart = np.abs(parsed.dt.tz_localize(None).to_numpy("datetime64[us]") - values[read]) / np.timedelta64(
        1, "D"
    )
    return layout if np.isin(apart, (0, 36_524, 36_525) if "%y" in layout else 0).all() else ""

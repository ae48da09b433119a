"""Numbers, dates, times and durations read from text in SQL, by a notation. What does not fit it is NULL.

Only replacing, cutting and casting are used, since no two databases parse by pattern alike.
"""

import re
from collections.abc import Iterable

from infogain.data.date_parts import MONTHS
from infogain.data.kinds import DAY, LARGEST, Kind
from infogain.data.notation import Notation
from infogain.data.notation.numbers import BOUND_STEP
from infogain.models.sql.dialects import filled
from infogain.models.sql.query import Query, Step
from infogain.wording import quoted

_NUMBER = "'^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)(e[-+]?[0-9]+)?$'"
_FOURTH = "(0[48]|[2468][048]|[13579][26])"
_LEAP_DAY = f"([0-9][0-9]{_FOURTH}|{_FOURTH}00)-02-29"
_DAY = "((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)"
_STAMP = f"'^((?!0000)[0-9]{{4}}-{_DAY}|{_LEAP_DAY}) ([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9][.][0-9]+$'"
_DATE_LAYOUT = re.compile(r"(?P<day>%[YymbBd](?:[-/., ]+%[YymbBd]){1,2})(?:(?:,? |T)(?P<clock>%[HI]:%M.*))?")
_WORD = 40  # Words are set this far apart, so that each can be cut out by its place.


class CleaningSteps:
    """The steps that clean one column."""

    def __init__(self, query: Query, column: str) -> None:
        self.query, self.column = query, column
        self.syntax, self.spelling = query.syntax, query.syntax.spelling
        self.steps: list[Step] = []

    def let_all(self, expressions: Step) -> list[str]:
        """Add a step that computes the expressions, and return their column names."""
        self.steps.append({self.query.name(f"{n} {self.column}"): made for n, made in expressions.items()})
        return list(self.steps[-1])

    def let(self, name: str, expression: str) -> str:
        return self.let_all({name: expression})[0]

    def replaced(self, text: str, pairs: Iterable[tuple[str, str]]) -> str:
        for old, new in pairs:
            text = f"REPLACE({text}, {self.syntax.string(old)}, {self.syntax.string(new)})"
        return text

    def cut(self, text: str, start: object, length: object) -> str:
        return f"{self.spelling.substring}({text}, {start}, {length})"

    def without_last(self, text: str, count: object) -> str:
        return self.cut(text, 1, f"{self.spelling.length}({text}) - {count}")

    def words(self, text: str, gap: str, names: Iterable[str]) -> list[str]:
        """Add steps that split `text` at each `gap`, and return the words' column names."""
        spread = self.let("spread", self.replaced(text, [(gap, " " * _WORD)]))
        cuts = {name: self.cut(spread, place * _WORD + 1, _WORD) for place, name in enumerate(names)}
        return self.let_all({name: f"LTRIM(RTRIM({cut}))" for name, cut in cuts.items()})

    def number(self, text: str, exact: bool = False) -> str:
        """SQL for the text as a number, or NULL if it is none. `exact` keeps a long integer's digits."""
        if self.syntax.name == "sqlite":  # The comparison is true only if the whole text is a number.
            return f"CASE WHEN CAST({text} AS NUMERIC) = {text} THEN CAST({text} AS NUMERIC) END"
        long = "BIGNUMERIC" if self.syntax.name == "bigquery" else "DECIMAL(38, 0)"
        to = long if exact else self.spelling.double
        if not self.spelling.matches:
            return filled(self.spelling.try_cast, f"NULLIF({text}, '')", to)
        return f"CASE WHEN {filled(self.spelling.matches, text, _NUMBER)} THEN CAST({text} AS {to}) END"


def parsed(chain: CleaningSteps, kind: Kind, text: str, notation: Notation, exact: bool) -> str:
    """SQL for the value of `text`, read by the notation. The steps that it needs are added to `chain`."""
    if kind == "number":
        return _number(chain, text, notation, exact)
    if kind == "date":
        return _date(chain, text, notation)
    return _time(chain, text) if kind == "time" else _duration(chain, text, notation)


def _number(chain: CleaningSteps, text: str, notation: Notation, exact: bool) -> str:
    symbols = sorted(filter(None, [*notation.currencies, notation.unit]), key=len, reverse=True)
    if symbols:
        text = chain.let("bare", chain.replaced(text, [(symbol, "") for symbol in symbols]))
    if notation.flags:
        flagged = chain.cut(text, f"{chain.spelling.length}({text})", 1) + " BETWEEN 'b' AND 'z'"
        cuts = " ".join(
            f"WHEN {text} LIKE '% {'_' * n}' AND {flagged} THEN {chain.without_last(text, n)}"
            for n in (1, 2, 3)
        )
        text = chain.let("unflagged", f"CASE {cuts} ELSE {text} END")
    spaces = [(mark, "") for mark in " \u00a0\u202f\u2009'’)"]
    signs = [("(", "-"), ("−", "-"), ("–", "-")]
    text = chain.let("tight", f"LOWER({chain.replaced(text, spaces + signs)})")
    endings = "".join(
        f" WHEN {text} LIKE '%_{ending}' THEN "
        + chain.syntax.joined(f"'{sign}'", chain.without_last(text, len(ending)))
        for ending, sign in (("-", "-"), ("dr", "-"), ("cr", ""), ("+", ""))
        if ending != "+" or "1-" in notation.negatives
    )
    text = chain.let("signed", chain.replaced(f"CASE{endings} ELSE {text} END", [("%", "e-2")]))

    mark, group = (",", ".") if notation.decimal == "," else (".", ",")
    grouped = " OR ".join(f"{text} LIKE '%{group}___{rest}'" for rest in ("", f"{mark}%", "e-2"))
    odd = " OR ".join(
        f"{text} LIKE '{shape}'" for shape in (f"%{mark}%{group}%", f"0{group}%", f"-0{group}%")
    )
    marks = [(group, ""), (",", ".")] if mark == "," else [(group, "")]
    if notation.bounds:
        marks += [(sign, "") for sign in "<>=≤≥"]
    fits = f"{text} NOT LIKE '%{group}%' OR (({grouped}) AND NOT ({odd}))"
    digits = chain.let("digits", f"CASE WHEN {fits} THEN {chain.replaced(text, marks)} END")
    value = chain.number(digits, exact)
    if exact:
        return value
    if notation.bounds:
        value = chain.let("limit", value)
        side = " ".join(
            f"WHEN {text} LIKE {chain.syntax.string(sign + '%')} THEN {-1 if sign in '<≤' else 1}"
            for sign in "<≤>≥"
        )
        size = f"CASE WHEN {value} = 0 THEN 1 ELSE ABS({value}) END"
        value = f"{value} + CASE {side} ELSE 0 END * {chain.syntax.amount(BOUND_STEP)} * {size}"
    endless = ""
    for leads, end in (("", "+"), LARGEST), (("-",), -LARGEST):
        words = [chain.syntax.string(lead + word) for lead in leads for word in ("inf", "infinity", "∞")]
        endless += f" WHEN {digits} IN ({', '.join(words)}) THEN {chain.syntax.amount(end)}"
    return f"CASE{endless} ELSE {value} END"


def _without_am_pm(chain: CleaningSteps, text: str) -> str:
    """SQL for lower-case text without its am or pm."""
    return f"RTRIM({chain.replaced(text, [('am', ''), ('pm', '')])})"


def _lowered(chain: CleaningSteps, text: str) -> str:
    spellings = [("\u202f", " "), ("\u00a0", " "), ("a.m.", "am"), ("p.m.", "pm")]
    return chain.let("lower", chain.replaced(f"LOWER({text})", spellings))


def _time(chain: CleaningSteps, text: str) -> str:
    text = _lowered(chain, text)
    bare = chain.replaced(_without_am_pm(chain, text), [("uhr", ""), ("z", ""), (",", ".")])
    hours, minutes, seconds, rest = chain.words(bare, ":", ["hours", "minutes", "seconds", "rest"])
    on_the_hour = f"{minutes} = '' AND {text} LIKE '%m'"
    h, m, s = chain.let_all(
        {
            "hour": chain.number(hours),
            "minute": f"CASE WHEN {on_the_hour} THEN 0 ELSE {chain.number(minutes)} END",
            "second": f"CASE WHEN {seconds} = '' THEN 0 ELSE {chain.number(seconds)} END",
        }
    )
    shift = f"CASE WHEN {text} LIKE '%pm' AND {h} < 12 THEN 12 WHEN {text} LIKE '%am' AND {h} = 12 THEN -12"
    fits = f"{rest} = '' AND {h} BETWEEN 0 AND 23 AND {m} < 60 AND {s} < 60"
    total = f"({h} + {shift} ELSE 0 END) * 3600 + {m} * 60 + {s}"
    day_ends = f"WHEN {rest} = '' AND {h} = 24 AND {m} = 0 AND {s} = 0 THEN {int(DAY) - 1}"
    return f"CASE WHEN {fits} THEN {_microseconds(chain, total)} {day_ends} END"


def _duration(chain: CleaningSteps, text: str, notation: Notation) -> str:
    """SQL for the microseconds in a duration such as 1:30, 26:03:04.5 or 1 day, 2:03:04."""
    days = [("days", "day"), ("day,", "day"), ("day", ":"), (" ", ""), ("+", ""), ("-", ""), (",", ".")]
    words = chain.words(chain.replaced(f"LOWER({text})", days), ":", ["first", "second", "third", "fourth"])
    a, b, c, d = chain.let_all({f"part{n}": chain.number(word) for n, word in enumerate(words, 1)})
    sign = f"CASE WHEN {text} LIKE '-%' THEN -1 ELSE 1 END"
    whens = [
        # Python and pandas write minus one hour as -1 day and 23 hours.
        f"WHEN LOWER({text}) LIKE '%day%' THEN {sign} * {a} * 86400 + {b} * 3600 + {c} * 60 + {d}",
        f"WHEN {words[2]} <> '' AND {words[3]} = '' THEN {sign} * ({a} * 3600 + {b} * 60 + {c})",
    ]
    if notation.minutes_first is not None:
        unit = 1 if notation.minutes_first else 60
        whens.append(f"WHEN {words[2]} = '' THEN {sign} * ({a} * 60 + {b}) * {unit}")
    return _microseconds(chain, f"CASE {' '.join(whens)} END")


def _microseconds(chain: CleaningSteps, seconds: str) -> str:
    return f"ROUND(({seconds}) * 1000000{'' if chain.syntax.name == 'postgres' else ', 0'})"


def _date(chain: CleaningSteps, text: str, notation: Notation) -> str:
    syntax = chain.syntax
    if not (layout := _DATE_LAYOUT.fullmatch(notation.layout)):
        syntax.refuse(
            f"read the dates in {quoted(chain.column)} from text, since it knows no one pattern for them",
            "Store them as dates, and use the typed form.",
        )
    codes, clock = re.findall(r"%(.)", layout["day"]), layout["clock"] or ""
    whole = text = _lowered(chain, text)
    zone = ""
    if "%z" in clock:
        text, zone = _apart_from_zone(chain, text)
    gaps = [(mark, " ") for mark in "-/.,:"]
    if "m" in codes:
        gaps.append(("t", " "))
    names = [{"y": "year", "m": "month", "b": "month", "d": "day"}[code.lower()] for code in codes]
    if clock:
        names += ["hour", "minute", "second", "fraction"]
    bare = chain.replaced(_without_am_pm(chain, text) if "%p" in clock else text, [*gaps, ("  ", " ")])
    word = dict(zip([*names, "rest"], chain.words(bare, " ", [*names, "rest"]), strict=True))

    def two(name: str, absent: str = "00") -> str:
        if name not in word:
            return f"'{absent}'"
        one, padded = word[name], syntax.joined("'0'", word[name])
        return f"CASE {chain.spelling.length}({one}) WHEN 0 THEN '00' WHEN 1 THEN {padded} ELSE {one} END"

    year, month, hour = word["year"], two("month"), two("hour")
    if "y" in codes:
        is_whole = f"{chain.spelling.length}({year}) = 4"
        last = f"'{notation.last_year - 2000:02}'" if notation.last_year >= 2000 else "''"
        century = f"CASE WHEN {is_whole} THEN '' WHEN {year} <= {last} THEN '20' ELSE '19' END"
        year = syntax.joined(century, year)
    if "m" not in codes:
        months = " ".join(f"WHEN '{name[:3].lower()}' THEN '{n:02}'" for n, name in enumerate(MONTHS, 1))
        month = f"CASE {chain.cut(word['month'], 1, 3)} {months} END"
    if "%p" in clock:
        plain = chain.let("clock", hour)
        later = " ".join(f"WHEN '{n:02}' THEN '{n + 12}'" for n in range(1, 12))
        afternoon = f"WHEN {whole} LIKE '%pm%' THEN CASE {plain} {later} ELSE {plain} END"
        hour = f"CASE {afternoon} WHEN {whole} LIKE '%am%' AND {plain} = '12' THEN '00' ELSE {plain} END"
    fraction = chain.cut(syntax.joined(word["fraction"], "'000000'"), 1, 6) if clock else "'0'"
    parts = [year, "'-'", month, "'-'", two("day", "01"), "' '", hour, "':'", two("minute"), "':'"]
    fits = f"{word['rest']} = '' AND {text} NOT LIKE '%:%-%'"
    iso = syntax.joined(*parts, two("second"), "'.'", fraction)
    return _timestamp(chain, chain.let("iso", f"CASE WHEN {fits} THEN {iso} END"), zone)


def _apart_from_zone(chain: CleaningSteps, text: str) -> tuple[str, str]:
    """SQL for the text before its UTC offset, and for that offset as +hhmm."""
    length = chain.spelling.length
    widths = " ".join(
        f"WHEN {text} LIKE '%:%+{shape}' OR {text} LIKE '%:%-{shape}' THEN {len(shape) + 1}"
        for shape in ("__:__", "____", "__")
    )
    width = chain.let("zone width", f"CASE {widths} ELSE 0 END")
    given = chain.replaced(chain.cut(text, f"{length}({text}) - {width} + 1", 6), [(":", "")])
    local, digits = chain.let_all(
        {
            "local": f"RTRIM({chain.replaced(chain.without_last(text, width), [('z', '')])})",
            "offset": f"""CASE {width} WHEN 0 THEN '+0000' ELSE {chain.syntax.joined(given, "'00'")} END""",
        }
    )
    return local, digits


def _timestamp(chain: CleaningSteps, iso: str, zone: str) -> str:
    spelling = chain.spelling
    hours, minutes = chain.cut(zone, 2, 2), chain.cut(zone, 4, 2)
    if chain.syntax.name == "sqlite":
        seconds = chain.cut(iso, 1, 19)
        stamp = chain.syntax.joined(iso, chain.cut(zone, 1, 3), "':'", minutes) if zone else iso
        return f"CASE WHEN DATETIME({seconds}, '+0 days') = {seconds} THEN {stamp} END"
    if spelling.try_cast:
        fits = f"{iso} LIKE '____-__-__ __:__:__.%'"
        stamp = filled(spelling.try_cast, iso, spelling.timestamp)
    else:
        fits, stamp = filled(spelling.matches, iso, _STAMP), f"CAST({iso} AS {spelling.timestamp})"
    if zone:
        sign = f"CASE WHEN {zone} LIKE '-%' THEN -1 ELSE 1 END"
        offset = f"{sign} * ({chain.number(hours)} * 60 + {chain.number(minutes)})"
        stamp = filled(spelling.earlier, stamp, f"CAST({offset} AS {spelling.integer})")
    return f"CASE WHEN {fits} THEN {stamp} END"

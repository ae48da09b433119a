"""How values, counts and lists are written in sentences."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

MISSING = "(missing)"


def number_text(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def amount_text(value: float, scale: float = 0.0) -> str:
    """An amount rounded to about three significant digits, or to those of `scale` if that is smaller."""
    if abs(value) < 1e-12 * scale < math.inf:  # What is left of a sum that should be 0.
        return "0"
    size = min(abs(value), scale) or abs(value) or scale
    if not (math.isfinite(value) and 1e-6 < size < 1e15):
        further = math.log10(abs(value) / size) if 0 < size < abs(value) < 1e9 * size else 0
        return f"{value:.{3 + int(further)}g}"
    decimals = max(2 - math.floor(math.log10(size)), 0)
    text = f"{round(value, decimals) + 0.0:,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def rate_text(rate: float) -> str:
    """A percentage that is never rounded to 0% or 100% unless it is that."""
    if 0 < rate < 0.0005 or 0.9995 < rate < 1:
        return "<0.1%" if rate < 0.5 else ">99.9%"
    return f"{rate:.1%}" if 0 < rate < 0.095 or 0.99 < rate < 1 else f"{rate:.0%}"


def date_text(microseconds: float) -> str:
    """An ISO date, with the time of day only where it is not midnight."""
    text = str(np.datetime64(int(microseconds), "us")).replace("T", " ")
    return text.removesuffix(".000000").removesuffix(" 00:00:00")


def clock_text(microseconds: float) -> str:
    """A time of day or a duration, as hours and minutes, with seconds where there are any."""
    seconds, fraction = divmod(abs(int(microseconds)), 10**6)
    text = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{fraction:06}"
    text = text.rstrip("0") if fraction else text.removesuffix(".000000").removesuffix(":00")
    return f"-{text}" if microseconds < 0 else text


def label_text(label: object) -> str:
    """A category or class as text. 1 and 1.0 are one label, since a blank turns integers into floats."""
    if label is None:
        return MISSING
    return number_text(float(label)) if isinstance(label, float | np.floating) else str(label)


def counted(count: int, noun: str, plural: str = "") -> str:
    """A count with its noun, such as "1 row" or "1,200 rows"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Sequence[object], limit: int = 5, last: str = "and") -> str:
    """The items as "a, b and c", or as "a, b and 7 more" past the limit."""
    words = [str(item) for item in items[:limit]]
    if len(items) > limit:
        words.append(f"{len(items) - limit:,} more")
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def shortened(text: str, width: int) -> str:
    """The text on one line of at most `width` characters.

    The cut is made in the middle if there is room, since labels often differ only at the end. A long
    remark in brackets at the end is the first to go, and an "or" stays.
    """
    line = " ".join(text.split())
    if len(line) <= width:
        return line
    head, bracket, remark = line.partition(" (")
    if bracket and head and remark.endswith(")") and len(remark) > width // 2:
        room = width - len(head) - 4
        return f"{head} ({remark[:room].rstrip()}…)" if room >= 0 else f"{head[: width - 1]}…"
    first, _, last = line.rpartition(" or ")
    if first and width >= 14:  # Cut in the middle, "Very poor or Poor" would read as one label.
        room = max((width - 4) // 2, width - 4 - len(first))
        last = last if len(last) <= room else f"{last[: room - 1]}…"
        room = width - 4 - len(last)
        return f"{first if len(first) <= room else first[: room - 1] + '…'} or {last}"
    tail = width // 3 if width > 15 or line[-1].isdigit() else 0
    return f"{line[: width - tail - 1]}…{line[len(line) - tail :]}"


def distinct_labels(labels: Sequence[str], width: int) -> list[str]:
    """The labels cut to `width`, so that those which differ still do.

    Labels that `shortened` makes alike show the part where they first differ. Or else they get numbers.
    """
    short = {label: shortened(label, width) for label in labels}
    for alike in _alike(short):
        lines = [" ".join(label.split()) for label in alike]
        differs = (len(set(letters)) > 1 for letters in zip(*lines, strict=False))
        same, head = [*differs, True].index(True), width // 3
        word = lines[0].rfind(" ", 0, same) + 1
        start = word if same - word <= head else same - head // 2
        for label, line in zip(alike, lines, strict=True):
            line = f"{line[:head]}…{line[start:]}" if start > head else line
            short[label] = line if len(line) <= width else f"{line[: width - 1]}…"
    for alike in _alike(short):
        for number, label in enumerate(alike, 1):
            short[label] = f"{short[label][: width - 3 - len(str(number))]} ({number})"
    return [short[label] for label in labels]


def _alike(short: dict[str, str]) -> list[list[str]]:
    """The groups of labels that share one short form."""
    groups: dict[str, list[str]] = {}
    for label, text in short.items():
        groups.setdefault(text, []).append(label)
    return [group for group in groups.values() if len(group) > 1]


def unused_name(name: str, taken: Iterable[str]) -> str:
    """`name`, with a number added if it is `taken`. Case is ignored, as it is in SQL."""
    lowered = {other.lower() for other in taken}
    numbered = (f"{name}_{number}" if number > 1 else name for number in range(1, len(lowered) + 3))
    return next(choice for choice in numbered if choice.lower() not in lowered)


def in_sentence(name: str, width: int = 60) -> str:
    """A name, shortened. One that ends in punctuation is quoted, so that it does not end the sentence."""
    short = shortened(name, width)
    return f"“{short}”" if short.endswith(tuple(".?!:;,")) else short


def as_question(name: str) -> str:
    """A name with one question mark after it."""
    return f"{name.rstrip('?:')}?"


def quoted(label: object) -> str:
    """A user's label or name in curly quotes, shortened to fit in a sentence."""
    return f"“{shortened(label_text(label), 60)}”"

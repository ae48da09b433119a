"""Attributes that are worked out from a column: a date's parts, the ticks in a list, and words in a text.

A field's `derived` says how, so that `predict`, SQL and a saved file all work it out in the same way.
"""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import ClassVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from infogain.data.date_parts import PARTS, Part, part_of
from infogain.data.kinds import Kind, cells_as, is_text
from infogain.data.notation import Notation
from infogain.data.notation.texts import PADDING, composed
from infogain.data.notation.zones import on_clock
from infogain.wording import label_text, quoted, shortened

# The characters that words are made of, for use inside [ ]. Every database reads such ranges alike.
WORD_LETTERS = "0-9A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u05f2\u0620-\u0963\u0966-\u1ffc\u3041-\ud7a3"
_INSTRUCTION = re.compile(r"\s*[(\[]?(please )?(tick|check|select|choose|mark) all\b.*$", re.IGNORECASE)


@cache
def _lower_cases() -> dict[int, str]:
    """The small letter of each capital, where the two stand for each other and for nothing else."""
    letters = filter(re.compile(f"[{WORD_LETTERS}]").match, map(chr, range(0x2000)))
    return {ord(c): c.lower() for c in letters if c != c.lower() < "\u1ffd" and c.lower().upper() == c}


def folded(text: str) -> str:
    """The text in lower case, letter by letter, as a pattern in SQL can match it."""
    return text.lower() if text.isascii() else text.translate(_lower_cases())


def distinct_texts(series: pd.Series, notation: Notation | None) -> tuple[np.ndarray, pa.Array]:
    """Each row's place among the column's distinct texts, and those texts. A blank is an empty text."""
    codes, found = pd.factorize(series if is_text(series) else series.map(label_text, na_action="ignore"))
    texts = pa.chunked_array([pa.array(found.astype("str"))]).cast(pa.large_string()).combine_chunks()
    texts = notation.labels(pc.utf8_trim(texts, PADDING)) if notation else composed(texts)
    texts = pa.concat_arrays([texts.cast(pa.large_string()).fill_null(""), pa.array([""], pa.large_string())])
    return np.where(codes < 0, len(found), codes), texts


@dataclass(frozen=True)
class Derived(ABC):
    """How an attribute is worked out from `column`, whose values are of the kind that it `reads`."""

    reads: ClassVar[Kind]
    column: str

    @property
    def tries(self) -> int:
        """From among how many it was chosen by looking at the target. Luck has that many chances."""
        return 1

    @property
    @abstractmethod
    def name(self) -> str:
        """The attribute's name, unless the table has a column of that name."""

    @property
    @abstractmethod
    def levels(self) -> tuple[str, ...]:
        """The attribute's labels. Where there are none, it is a number."""

    @abstractmethod
    def cells(self, series: pd.Series, notation: Notation | None) -> np.ndarray:
        """The attribute's cells for the column's values: numbers, or places among the `levels`."""


@dataclass(frozen=True)
class DatePart(Derived):
    """A date's hour, weekday, day of the month or month."""

    reads = "date"
    part: Part

    @property
    def name(self) -> str:
        return f"{self.column} {PARTS[self.part].title}"

    @property
    def levels(self) -> tuple[str, ...]:
        return PARTS[self.part].levels

    def cells(self, series: pd.Series, notation: Notation | None) -> np.ndarray:
        values = part_of(on_clock(cells_as(series, "date"), notation.zone if notation else ""), self.part)
        return np.nan_to_num(values, nan=len(self.levels)).astype(np.int32) if self.levels else values


@dataclass(frozen=True)
class TextMatch(Derived):
    """Whether a text holds `text`, in any case, between two boundaries. A blank does not.

    The text is searched with an `edge` added at both ends, and without spaces if it `ignores_spaces`.
    """

    reads = "category"
    form: ClassVar[str]  # The type of its column.
    ignores_spaces: ClassVar[bool]
    text: str

    @property
    def levels(self) -> tuple[str, ...]:
        return "no", "yes"

    @property
    @abstractmethod
    def edge(self) -> str:
        """A character that counts as a boundary."""

    @property
    @abstractmethod
    def boundary(self) -> str:
        """The characters that count as one, in [ ]."""

    @abstractmethod
    def clause(self, holds: bool, width: int | None = None) -> str:
        """That it holds or does not, in words. With a `width`, names are cut to that."""

    def patterns(self, escape: Callable[[str], str]) -> list[str]:
        """What to search for: with accented letters whole and, if that differs, with their accents apart.

        Regular expressions, GLOB and LIKE all read these, and differ only in how to `escape` a character.
        """

        def either_case(letter: str) -> str:
            capital = letter.upper()
            return f"[{capital}{letter}]" if capital != letter == folded(capital) else escape(letter)

        text = self.text.replace(" ", "") if self.ignores_spaces else self.text
        spellings = dict.fromkeys(folded(unicodedata.normalize(form, text)) for form in ("NFC", "NFD"))
        return [f"{self.boundary}{''.join(map(either_case, own))}{self.boundary}" for own in spellings]

    def cells(self, series: pd.Series, notation: Notation | None) -> np.ndarray:
        codes, texts = distinct_texts(series, notation)
        edge, nothing = (pa.scalar(text, texts.type) for text in (self.edge, ""))
        texts = pc.replace_substring(texts, " ", "") if self.ignores_spaces else texts
        padded = pc.binary_join_element_wise(edge, texts, edge, nothing)
        found = pc.match_substring_regex(padded, "|".join(self.patterns(regex_escaped)))
        return np.asarray(found, dtype=np.int32)[codes]


@dataclass(frozen=True)
class Tick(TextMatch):
    """Whether the answer `text` is among those that a cell lists with `separator` between them."""

    form, ignores_spaces = "ticks", True
    separator: str

    @property
    def name(self) -> str:
        # The answer comes first, since a chart cuts a long name short.
        return f"{self.text} ({_INSTRUCTION.sub('', self.column) or self.column})"

    @property
    def edge(self) -> str:
        return self.separator

    @property
    def boundary(self) -> str:
        return f"[{self.separator}]"

    def clause(self, holds: bool, width: int | None = None) -> str:
        name = shortened(self.name, width) if width else self.name
        return f"{name} is {'ticked' if holds else 'not ticked'}"


@dataclass(frozen=True)
class Word(TextMatch):
    """Whether free text mentions the word `text`, which was chosen from among so many `tried`."""

    form, ignores_spaces = "words", False
    tried: int = field(default=1, compare=False)

    @property
    def tries(self) -> int:
        return self.tried

    @property
    def name(self) -> str:
        return f"mentions {self.text} ({self.column})"

    @property
    def edge(self) -> str:
        return " "

    @property
    def boundary(self) -> str:
        return f"[^{WORD_LETTERS}]"

    def clause(self, holds: bool, width: int | None = None) -> str:
        column = quoted(shortened(self.column, width)) if width else self.column
        return f"{column} {'mentions' if holds else 'does not mention'} {quoted(self.text)}"


def regex_escaped(character: str) -> str:
    return f"\\{character}" if character in r"\.^$*+?()[]{}|" else character

"""What the reader decided, in sentences."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from infogain.wording import counted, listed, quoted

MAX_NOTES, MAX_DOUBTS = 50, 10
EXAMPLES = 3
_ROWS_NAMED = 5

RowNumbers = Sequence[int] | np.ndarray
_Key = tuple[str | None, str]  # A column, if the remark is about one, and its topic.


@dataclass
class RowMentions:
    """The rows that a note is about: their `count`, and the first few of their numbers and texts."""

    numbers: list[int] = field(default_factory=list)
    count: int = 0
    texts: list[str] = field(default_factory=list)

    def add(self, numbers: RowNumbers, texts: Sequence[str] = ()) -> None:
        self.numbers += [int(number) for number in numbers[: _ROWS_NAMED - len(self.numbers)]]
        self.count += len(numbers)
        self.texts = list(dict.fromkeys([*self.texts, *texts]))[: EXAMPLES + 1]

    def rows(self) -> str:
        shown = [str(number) for number in self.numbers]
        if self.count > len(shown):
            shown.append(f"{self.count - len(shown):,} more")
        return f"{'row' if self.count == 1 else 'rows'} {listed(shown, len(shown))}"

    def fill(self, template: str) -> str:
        examples = [quoted(text) for text in self.texts[:EXAMPLES]]
        if len(self.texts) > EXAMPLES:
            examples.append("others")
        cells = f"{listed(examples)} ({self.rows()})" if examples else ""
        return template.format(rows=self.rows(), first="".join(examples[:1]), cells=cells)


def rows_text(numbers: RowNumbers) -> str:
    where = RowMentions()
    where.add(numbers)
    return where.rows()


def without_advice(note: str) -> str:
    """The note without its closing advice, such as "Set the encoding", for where it cannot be followed."""
    return re.sub(r"(?:\. Set|\. Check|, so check) (?:the|its) [^.“”]*\.$", ".", note)


class Doubt(NamedTuple):
    """A warning that the file may have been misread, and the `read_table` argument that would correct it."""

    option: str
    sentence: str


class Notes:
    """Collects the reader's notes. Each appears once, however many columns or chunks it holds for."""

    def __init__(self) -> None:
        self._remarks: dict[_Key, str | RowMentions] = {}
        self._options: dict[_Key, str] = {}  # For each remark that is a doubt, what would correct it.
        self.ragged = ""  # Names the rows that were left out for having too many cells.

    def doubt(self, option: str, sentence: str) -> None:
        self.add(sentence)
        self._options.setdefault((None, sentence), option)

    def add(self, sentence: str) -> None:
        self._remarks.setdefault((None, sentence), sentence)

    def about(self, column: str, remark: str, topic: str = "", doubt: str = "") -> None:
        """Add a remark about a column. Only its first remark on a `topic` is kept.

        If the remark reports a guess, `doubt` names the option that would correct it.
        """
        self._remarks.setdefault((column, topic or remark), remark)
        if doubt:
            self._options.setdefault((column, topic or remark), doubt)

    def count(
        self,
        template: str,
        numbers: RowNumbers,
        texts: Sequence[str] = (),
        column: str | None = None,
        doubt: str = "",
    ) -> None:
        """Add rows to a note whose template names their {rows}, their {first} text, or both as {cells}."""
        if len(numbers) and isinstance(
            where := self._remarks.setdefault((column, template), RowMentions()), RowMentions
        ):
            where.add(numbers, texts)
            if doubt:
                self._options.setdefault((column, template), doubt)

    def _said(self) -> list[Doubt]:
        """Every sentence, with the option that would correct it if it is a doubt."""
        columns_of: dict[Doubt, list[str]] = {}
        for (column, key), remark in self._remarks.items():
            text = remark.fill(key) if isinstance(remark, RowMentions) else remark
            columns = columns_of.setdefault(Doubt(self._options.get((column, key), ""), text), [])
            if column is not None:
                columns.append(quoted(column))
        return [
            Doubt(option, f"{listed(columns)}: {text}" if columns else text)
            for (option, text), columns in columns_of.items()
        ]

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        """The doubts, up to `MAX_DOUBTS` for each option."""
        counts: Counter[str] = Counter()
        kept = []
        for said in self._said():
            counts[said.option] += 1
            if said.option and counts[said.option] <= MAX_DOUBTS:
                kept.append(said)
        return tuple(kept)

    def sentences(self) -> tuple[str, ...]:
        said, doubted = self._said(), set(self.doubts)
        shown = [note.sentence for place, note in enumerate(said) if place < MAX_NOTES or note in doubted]
        if len(said) > len(shown):
            shown.append(f"Not shown: {counted(len(said) - len(shown), 'more note')}.")
        return tuple(shown)

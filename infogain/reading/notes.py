"""What the reader decided, in sentences."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from infogain.wording import counted, listed, quoted

MAX_NOTES = 50
_ROWS_NAMED = 5


def rows_text(numbers: Sequence[int] | np.ndarray) -> str:
    shown = [str(number) for number in numbers[:_ROWS_NAMED]]
    if len(numbers) > len(shown):
        shown.append(f"{len(numbers) - len(shown):,} more")
    return f"{'row' if len(numbers) == 1 else 'rows'} {listed(shown, len(shown))}"


class Doubt(NamedTuple):
    """A note that the table may not have been found, and the argument of `read_table` that would mend it."""

    option: str
    sentence: str


class Notes:
    """A remark that holds for several columns is made once, so that a wide file stays readable."""

    def __init__(self) -> None:
        self._columns_of: dict[str, list[str]] = {}
        self.doubts: list[Doubt] = []

    def doubt(self, option: str, sentence: str) -> None:
        self.add(sentence)
        self.doubts.append(Doubt(option, sentence))

    def add(self, sentence: str) -> None:
        self._columns_of.setdefault(sentence, [])

    def about(self, column: str, remark: str) -> None:
        self._columns_of.setdefault(remark, []).append(column)

    def sentences(self) -> tuple[str, ...]:
        said = [
            f"{listed([quoted(name) for name in columns])}: {remark}" if columns else remark
            for remark, columns in self._columns_of.items()
        ]
        doubted = {sentence for _, sentence in self.doubts}
        shown = [note for place, note in enumerate(said) if place < MAX_NOTES or note in doubted]
        if len(said) > len(shown):
            shown.append(f"Not shown: {counted(len(said) - len(shown), 'more note')}.")
        return tuple(shown)

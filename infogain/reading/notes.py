"""What the reader decided, in sentences."""

from collections.abc import Sequence

import numpy as np

from infogain.wording import counted, listed, quoted

MAX_NOTES = 50


def rows_text(numbers: Sequence[int] | np.ndarray) -> str:
    return f"{'row' if len(numbers) == 1 else 'rows'} {listed(list(numbers))}"


class Notes:
    """A remark that holds for several columns is made once, so that a wide file stays readable."""

    def __init__(self) -> None:
        self._columns_of: dict[str, list[str]] = {}

    def add(self, sentence: str) -> None:
        self._columns_of.setdefault(sentence, [])

    def about(self, column: str, remark: str) -> None:
        self._columns_of.setdefault(remark, []).append(column)

    def sentences(self) -> tuple[str, ...]:
        said = [
            f"{listed([quoted(name) for name in columns])}: {remark}" if columns else remark
            for remark, columns in self._columns_of.items()
        ]
        if len(said) > MAX_NOTES:
            said[MAX_NOTES:] = [f"Not shown: {counted(len(said) - MAX_NOTES, 'more note')}."]
        return tuple(said)

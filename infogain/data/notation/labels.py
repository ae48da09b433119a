"""Match the labels of a later file to those that a model or an earlier table knows."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from infogain.data.notation.record import Notation

MOST_KNOWN = 100_000  # More labels than this are identifiers, and are left as they are read.


@dataclass
class KnownLabels:
    """A column's known `labels`. They are not `all_known` if the rare ones were pooled."""

    labels: tuple[str, ...]
    notation: Notation
    all_known: bool = True

    @cached_property
    def untidy(self) -> list[str]:
        """The labels that reading would alter, such as empty or padded ones. A database may hold them."""
        labels = pd.Series(self.labels, dtype="str")
        return labels[self.notation.read(labels) != labels].tolist()

    @cached_property
    def by_spelling(self) -> dict[str, str]:
        """Each label by its lower case, and a code also without its leading zeros. Clashes are left out."""
        pairs = {(label.lower(), label) for label in self.labels}
        pairs |= {(code[1], code[0]) for label in self.labels if (code := re.fullmatch(r"0+(\d+)", label))}
        times = Counter(spelling for spelling, _ in pairs)
        return {key: label for key, label in sorted(pairs) if times[key] == 1 and self.all_known}

    def respelt(self, found: Iterable[str]) -> dict[str, str]:
        """The known label for each of `found` that is only another spelling of it."""
        matched = ((label, self.by_spelling.get(label.lower(), label)) for label in found)
        return {label: known for label, known in matched if known != label}

    def matched(self, read: pd.Series, written: pd.Series | None) -> tuple[pd.Series, dict[str, str]]:
        """The labels as `read`, in their known spellings, and the respellings that this took.

        `written` has the same cells untrimmed. It is needed only if some known labels are untidy.
        """
        if written is not None:
            read = read.mask(written.isin(self.untidy), written)
        respelt = self.respelt(read.dropna().unique().tolist())
        return read.mask(read.isin(respelt), read.map(respelt)) if respelt else read, respelt

"""Find the spellings of one label: within a file, and between a later file and what a model knows."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from infogain.data.notation.record import Notation

MOST_KNOWN = 100_000  # More labels than this are identifiers, and are left as they are read.
_NEAR_TIE = 0.6  # Of the commonest spelling's rows.
_LONGEST = 60  # A longer text is a comment, and no label.
_OTHER_WIDTH = re.compile("[\uff01-\uffee]+")
_IDENTIFIER = re.compile(r"(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[\w+/=-]{10,}")  # In which case counts.


def spelling_key(label: str) -> str:
    """What is left of a label without its case, its spaces and the width of its characters."""
    if not label.isascii():
        label = _OTHER_WIDTH.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), label)
    return "".join(label.casefold().split())


def _is_well_formed(label: str) -> bool:
    """Whether it is written as "Leeds" or "USA" is, and not as "leeds", "LEEDS" or with a doubled space."""
    return label[0].isupper() and (len(label) <= 3 or not label.isupper()) and "  " not in label


def other_spellings(labels: Sequence[str | None], rows: Sequence[int]) -> tuple[tuple[str, str], ...]:
    """Each label that is another spelling of one with more `rows`, and that one.

    In a near tie, a well-formed spelling wins. Spaces between digits count,
    so "1 1/2" stays apart from "11/2".
    """
    alike: dict[str, Counter[str]] = {}
    for label, count in zip(labels, rows, strict=True):
        if label and len(label) <= _LONGEST:
            alike.setdefault(spelling_key(label), Counter())[label] += count
    pairs = []
    for counts in (own for own in alike.values() if len(own) > 1):
        ranked = counts.most_common()
        usual = max((label for label, n in ranked if n >= _NEAR_TIE * ranked[0][1]), key=_is_well_formed)
        digits = {tuple(map(len, re.findall(r"\d+", label))) for label in counts}
        if len(digits) == 1 and not all(map(_IDENTIFIER.fullmatch, counts)):
            pairs += [(other, usual) for other, _ in ranked if other != usual]
    return tuple(pairs)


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

    @cached_property
    def by_key(self) -> dict[str, str]:
        """Each label by its `spelling_key`, if spellings were merged. Clashes are left out."""
        labels = self.labels if self.notation.merged and self.all_known else ()
        times = Counter(keys := list(map(spelling_key, labels)))
        return {key: label for key, label in zip(keys, labels, strict=True) if times[key] == 1}

    def _known(self, label: str) -> str:
        return self.by_spelling.get(label.lower()) or self.by_key.get(spelling_key(label), label)

    def respelt(self, found: Iterable[str]) -> dict[str, str]:
        """The known label for each of `found` that is only another spelling of it."""
        matched = ((label, self._known(label)) for label in found)
        return {label: known for label, known in matched if known != label}

    def matched(self, read: pd.Series, written: pd.Series | None) -> tuple[pd.Series, dict[str, str]]:
        """The labels as `read`, in their known spellings, and the respellings that this took.

        `written` has the same cells untrimmed. It is needed only if some known labels are untidy.
        """
        if written is not None:
            read = read.mask(written.isin(self.untidy), written)
        respelt = self.respelt(read.dropna().unique().tolist())
        return read.mask(read.isin(respelt), read.map(respelt)) if respelt else read, respelt

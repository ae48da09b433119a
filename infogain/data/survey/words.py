"""Recognise free text, and choose the words in it that tell something about the target."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from infogain.data.derived import WORD_LETTERS, Word, distinct_texts, folded
from infogain.data.notation import Notation
from infogain.information.measures import xlog2x
from infogain.progress import checkpoint

MOST_WORDS = 30
FEWEST_ROWS = 10  # A rarer word can show nothing, and may name a person.
FALSE_FINDS = 0.05  # How often text that says nothing of the target gives any word.
_LESSON_ROWS = 30  # Fewer rows cannot tell luck from truth, so their words are not tested.
_BYTES_PER_LETTER = 12  # While the texts are split into words.
# What an apostrophe leaves of "didn't" or "we've", and the everyday words that are worth keeping.
_FRAGMENTS = "aren couldn didn doesn don hadn hasn haven isn ll shouldn ve wasn weren wouldn"
_TELLING = "again amount back bill call cannot empty fire found full interest never not serious system"


def looks_like_prose(texts: Sequence[str], rows: int) -> bool:
    """Whether the distinct `texts` of so many rows are sentences, and not labels, names or addresses."""
    if len(texts) < max(20, rows / 5):
        return False
    words = [word for text in texts for word in text.split() if word[0].isalpha()]
    small, capitalised = sum(word.islower() for word in words), sum(word.istitle() for word in words)
    fewest = 3 if small > len(words) / 2 else 5
    return len(words) >= fewest * len(texts) and capitalised <= len(words) / 2


@dataclass(frozen=True, eq=False)
class Mentions:
    """Which words each text of a column mentions.

    `matrix` is sparse, with a row for each distinct text and a column for each of `words`. `texts` has the
    matrix's row for each row of the table.
    """

    column: str
    notation: Notation | None
    words: np.ndarray
    matrix: Any
    texts: np.ndarray

    @classmethod
    def of(cls, column: str, series: pd.Series, notation: Notation | None) -> "Mentions":
        from scipy.sparse import csc_array  # These are slow to import, and most tables have no free text.
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

        codes, texts = distinct_texts(series, notation)
        checkpoint(_BYTES_PER_LETTER * texts.nbytes)
        common = (ENGLISH_STOP_WORDS | set(_FRAGMENTS.split())) - set(_TELLING.split())
        counter = CountVectorizer(
            preprocessor=folded,
            token_pattern=f"[{WORD_LETTERS}]{{2,}}",
            stop_words=sorted(common),
            binary=True,
            dtype=np.int8,
        )
        # The first text is there since the library refuses to find no word at all. It is dropped as a number.
        matrix = csc_array(counter.fit_transform(["00", *texts.to_pylist()])[1:])
        words = counter.get_feature_names_out()
        kept = np.flatnonzero([not re.search("[0-9]", word) for word in words])
        return cls(column, notation, words[kept], matrix[:, kept], codes)

    def cells(self, word: str, positions: np.ndarray) -> np.ndarray:
        """1 for each of these rows of the table that mentions the word, and 0 for the others."""
        by_text = self.matrix[:, [int(self.words.searchsorted(word))]].toarray()[:, 0]
        return by_text.astype(np.int32)[self.texts[positions]]

    def summed(self, positions: np.ndarray, values: np.ndarray, groups: np.ndarray) -> Any:
        """A sparse table, by group and word, of the sum of `values` over the rows that mention the word."""
        from scipy.sparse import csr_array

        shape = int(groups.max()) + 1, self.matrix.shape[0]
        return csr_array((values.astype(float), (groups, self.texts[positions])), shape) @ self.matrix


@dataclass(frozen=True)
class TrainingRows:
    """The rows on which words are chosen. Whole `weights` count rows, and `y` may hold amounts."""

    positions: np.ndarray
    y: np.ndarray
    is_amount: bool
    weights: np.ndarray | None
    units: np.ndarray | None


def telling_words(mentions: Mentions, rows: TrainingRows) -> list[Word]:
    """The words that gain more than the luckiest of so many would, best first. Only `rows` are looked at."""
    from scipy.special import chdtrc

    weights = np.ones(len(rows.y), dtype=int) if rows.weights is None else rows.weights
    repeats = weights if weights.dtype.kind == "i" else np.ones(len(weights))
    total = repeats.sum()
    fewest = 2 if total < _LESSON_ROWS else min(FEWEST_ROWS, max(total // 10, 3))
    counts = _by_word(mentions, rows, repeats)
    tried = np.flatnonzero((counts >= fewest) & (counts <= total - fewest))
    if not len(tried) or rows.y.min() == rows.y.max():
        return []
    weights = weights / weights.mean() if weights.dtype.kind == "f" else weights
    share = _by_word(mentions, rows, weights)[tried] / weights.sum()
    with np.errstate(divide="ignore", invalid="ignore"):  # Beside huge weights, a share can round to 0 or 1.
        gains, statistics, freedom = (_of_amounts if rows.is_amount else _of_classes)(
            mentions, rows, weights, tried, share
        )
        statistics = np.nan_to_num(
            statistics / _design_effects(mentions, rows, weights, tried, share), posinf=0
        )
    # Benjamini and Hochberg's rule. On noise it finds anything as seldom as Bonferroni's does.
    p_values = chdtrc(freedom, statistics)
    rising = np.sort(p_values)
    passing = rising[rising <= FALSE_FINDS * np.arange(1, len(tried) + 1) / len(tried)]
    chosen = np.flatnonzero(gains > 1e-9 if total < _LESSON_ROWS else p_values <= passing.max(initial=-1))
    chosen = tried[chosen[np.argsort(-gains[chosen].round(9), kind="stable")]]
    return [Word(mentions.column, word, len(tried)) for word in _distinct(mentions, rows, chosen)]


def _distinct(mentions: Mentions, rows: TrainingRows, places: np.ndarray) -> list[str]:
    """The first few of these words. Of those that always come together, the longest stands for all."""
    by_rows: dict[bytes, list[str]] = {}
    for word in map(str, mentions.words[places]):
        by_rows.setdefault(np.packbits(mentions.cells(word, rows.positions)).tobytes(), []).append(word)
        if len(by_rows) == MOST_WORDS:
            break
    return [max(words, key=len) for words in by_rows.values()]


def _by_word(mentions: Mentions, rows: TrainingRows, values: np.ndarray) -> np.ndarray:
    return np.bincount(mentions.texts[rows.positions], values, mentions.matrix.shape[0]) @ mentions.matrix


def _of_classes(
    mentions: Mentions, rows: TrainingRows, weights: np.ndarray, tried: np.ndarray, share: np.ndarray
) -> tuple[np.ndarray, np.ndarray, int]:
    """Each word's information gain as a G statistic, its statistic to test, and the test's freedom.

    G overstates a word that a class lacks, and Pearson's statistic one of a rare class, so the less counts.
    """
    classes = pd.factorize(rows.y, sort=True)[0]
    totals = np.bincount(classes, weights)[:, None]
    inside = mentions.summed(rows.positions, weights, classes)[:, tried].toarray()
    cells, expected = (
        np.array([inside, (totals - inside).clip(0)]),
        totals * np.array([share, 1 - share])[:, None],
    )
    g = 2 * np.log(2) * (xlog2x(cells) - cells * np.log2(expected)).sum(axis=(0, 1))
    return g, np.minimum(g, ((cells - expected) ** 2 / expected).sum(axis=(0, 1))), len(totals) - 1


def _of_amounts(
    mentions: Mentions, rows: TrainingRows, weights: np.ndarray, tried: np.ndarray, share: np.ndarray
) -> tuple[np.ndarray, np.ndarray, int]:
    """The same for amounts. Their ranks must show it too, or one huge amount would lend its words a gain."""
    statistics = []
    for values in rows.y, pd.Series(rows.y).rank().to_numpy():
        apart = values - np.average(values, weights=weights)
        apart /= np.abs(apart).max()
        inside = _by_word(mentions, rows, weights * apart)[tried]
        statistics.append(inside**2 / (share * (1 - share) * (weights @ apart**2)))
    return statistics[0], np.minimum(*statistics), 1


def _design_effects(
    mentions: Mentions, rows: TrainingRows, weights: np.ndarray, tried: np.ndarray, share: np.ndarray
) -> np.ndarray | float:
    """The factor on each word's luck: for uneven weights, and in case a unit's rows share one outcome."""
    if rows.units is None and weights.dtype.kind == "i":
        return 1.0
    units = np.arange(len(weights)) if rows.units is None else rows.units
    inside, whole = mentions.summed(rows.positions, weights, units)[:, tried], np.bincount(units, weights)
    squares = inside.power(2).sum(axis=0) - 2 * share * (whole @ inside) + share**2 * (whole @ whole)
    return np.maximum(squares / (weights.sum() * share * (1 - share)), 1)

"""What a slide holds, and how a deck's slides are found from a link."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from infogain.analysis.problem import Problem
from infogain.data.dataset import Dataset
from infogain.explain.working import Line, difference
from infogain.wording import counted, label_text

DIGITS = 3
MAX_CHOICES, MAX_ROWS = 8, 14
_EXCERPT = 8

# The query parameters that lead to a slide. An empty one is left out of the link.
Cue = Mapping[str, str]
# What the page is looking at, by the names that a link gives it, such as its picture and that picture's axes.
View = Mapping[str, str]
NO_VIEW: View = MappingProxyType({})


class Score(NamedTuple):
    name: str
    value: float
    text: str
    remark: str = ""


class SlideRows(NamedTuple):
    """A table for a slide, with its cells as text. The audience can pick a row that has a key."""

    cells: pd.DataFrame
    note: str = ""
    keys: Sequence[str] = ()


@dataclass(frozen=True)
class Slide:
    """One screen. The audience may pick one of `choices`, or any of the rows that have keys."""

    sentence: str
    figure: go.Figure | None = None
    lines: Sequence[Line] = ()
    rows: SlideRows | None = None
    scores: Sequence[Score] = ()
    choices: Sequence[str] = field(default=(), kw_only=True)
    answers: Mapping[str, bool] = field(default_factory=dict, kw_only=True)

    def marked(self, answers: Mapping[str, bool], picked: Sequence[str]) -> "Slide":
        """This slide as the answer to a guess at rows. `answers` says of each key whether to pick it."""
        guessed = [answers[key] for key in picked if key in answers]
        found, verdict = sum(guessed), ""
        if guessed:
            wrong = counted(len(guessed) - found, "row")
            verdict = f" You found {found} of {sum(answers.values())}"
            verdict += "." if all(guessed) else f", and picked {wrong} that it gets right."
        return replace(self, sentence=self.sentence + verdict, answers=answers)


class Deck(NamedTuple):
    """The link parameters of each slide, and a function that makes one from them and the audience's picks."""

    cues: Sequence[Cue]
    slide: Callable[[Cue, Sequence[str]], Slide]


def place_of(cues: Sequence[Cue], view: Mapping[str, str]) -> int:
    """The index of the slide that a link's parameters name, or else 0."""
    named = (at for at, cue in enumerate(cues) if all(view.get(k, "") == v for k, v in cue.items()))
    return next(named, 0)


def question_of(cues: Sequence[Cue], place: int) -> int | None:
    """The place of the latest slide, up to `place`, that asks the room to guess."""
    asked = (at for at in range(place, -1, -1) if any(value.endswith("guess") for value in cues[at].values()))
    return next(asked, None)


def only(slide: Slide) -> Deck:
    """A deck of one slide."""
    return Deck([{}], lambda cue, picked: slide)


def beats(slides: Mapping[str, Callable[[], Slide]]) -> Deck:
    """A deck of these slides in order. A link names one by its key, as `beat`."""
    return Deck([{"beat": name} for name in slides], lambda cue, picked: slides[cue["beat"]]())


def _excerpt(data: Dataset, rows: np.ndarray) -> np.ndarray:
    """A few of `rows`, spread over the target: from low amounts to high, or each class by its share."""
    y = data.y[rows]
    if data.schema.is_numeric:
        return np.sort(_spaced(rows[np.argsort(y, kind="stable")], _EXCERPT))
    sizes = np.bincount(y, None if data.repeats is None else data.repeats[rows])
    lines = np.bincount(y)
    seats = np.zeros_like(lines)
    for _ in range(_EXCERPT):  # Every class gets one row before any gets a second.
        claims = np.where(seats < lines, sizes / np.maximum(seats, 1e-18), -1)
        seats[claims.argmax()] += 1
    return np.sort(np.concatenate([_spaced(rows[y == k], seats[k]) for k in np.flatnonzero(seats)]))


def _spaced(rows: np.ndarray, count: int) -> np.ndarray:
    return rows[(2 * np.arange(count) + 1) * len(rows) // (2 * count)]


def some_rows(
    problem: Problem, data: Dataset, rows: np.ndarray, attributes: Sequence[str], of: int
) -> SlideRows:
    """`rows` with `attributes` and the target, or an excerpt if they are many. They stand for `of` in all."""
    shown = rows if len(rows) <= MAX_ROWS else _excerpt(data, rows)
    sources = dict.fromkeys(data.schema.fields[data.index_of(name)].source for name in attributes)
    frame = data.frame(shown)[[*sources, *filter(None, [data.weighted_by]), data.target]]
    cells = frame.astype(object).map(lambda value: "" if pd.isna(value) else _cell_text(value))
    cells.insert(0, "", problem.row_names(data, shown), allow_duplicates=True)
    whole, noun = (of, "row") if data.repeats is None else (len(rows), "line")
    return SlideRows(cells, f"{len(shown)} of {counted(whole, noun)}" if len(shown) < whole else "")


def _cell_text(value: object) -> str:
    return label_text(value).removesuffix(" 00:00:00")


def cost_of_guess(best: Score, guessed: Score) -> list[Line]:
    if guessed.value >= best.value:
        return []
    return [Line("What the guess would have cost", difference(best.value, guessed.value, DIGITS))]

"""How a later table differs from the one that a saved model was trained on."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from infogain.analysis.saved.file import Saved
from infogain.data.banding import bands
from infogain.data.conditions import Condition
from infogain.data.encoding import encode_weights
from infogain.data.fields import UNSEEN, Field
from infogain.errors import InputError
from infogain.evaluation.scores import Scores, evaluate
from infogain.information.measures import shares
from infogain.models.saved.records import Spread
from infogain.models.saved.spreads import tally

# The significance level for shifts, over all the columns together.
SIGNIFICANCE = 0.01
LEAST_MOVE, LEAST_RATIO, LEAST_RARE_MOVE = 0.05, 1.5, 0.01
_FEWEST_EXPECTED = 5
_LABELS_NAMED = 5


class Move(NamedTuple):
    """The share of rows that meet `condition`, among the training rows and now."""

    condition: Condition
    before: float
    now: float

    @property
    def size(self) -> float:
        return abs(self.now - self.before)

    @property
    def matters(self) -> bool:
        """Whether the move is large enough to report. A rare group's can be smaller, if it has multiplied."""
        has_multiplied = max(self.before, self.now) >= LEAST_RATIO * min(self.before, self.now)
        return self.size >= (LEAST_RARE_MOVE if has_multiplied else LEAST_MOVE)


@dataclass(frozen=True, eq=False)
class ColumnShift:
    """One column's row counts in each of `groups`, in training and now.

    `new_labels` are the commonest labels that the training table did not have.
    """

    field: Field
    groups: tuple[Condition, ...]
    before: np.ndarray
    now: np.ndarray
    new_labels: tuple[object, ...] = ()

    @property
    def distance(self) -> float:
        """The total variation distance: the share of rows that would have to change group to match."""
        return float(np.abs(shares(self.now) - shares(self.before)).sum() / 2)

    @property
    def p_value(self) -> float:
        """The p-value of a chi-squared test that both come from one population. Rare groups are pooled."""
        table = np.array([self.before, self.now], dtype=float)
        is_rare = shares(table.sum(axis=0)) * table.sum(axis=1).min() < _FEWEST_EXPECTED
        table = np.column_stack([table[:, ~is_rare], table[:, is_rare].sum(axis=1)])
        expected = np.outer(table.sum(axis=1), shares(table.sum(axis=0)))
        counts = expected.min(axis=0) >= 1
        if counts.sum() < 2:
            return 1.0
        return float(
            chdtrc(counts.sum() - 1, ((table - expected)[:, counts] ** 2 / expected[:, counts]).sum())
        )

    def move(self, preferred: int | None = None) -> Move:
        """The largest move that matters, of one group or of all values above a threshold.

        The move of group `preferred` is given instead, if it matters.
        """
        before, now = shares(self.before).tolist(), shares(self.now).tolist()
        moves = list(map(Move, self.groups, before, now))
        if preferred is not None and moves[preferred].matters:
            return moves[preferred]
        if self.field.kind != "category":
            tails = [
                Move(Condition(self.field, low=group.low), sum(before[place:-1]), sum(now[place:-1]))
                for place, group in enumerate(self.groups[1:-1], 1)
            ]
            moves = [moves[-1], *tails, *moves[:-1]]
        return max(moves, key=lambda move: (move.matters, round(move.size, 9)))


@dataclass(frozen=True, eq=False)
class TableChanges:
    """How a later table differs from the training table, and how well the model scores on it.

    The table lacks the columns in `lacking`, which the model needs, and those in `gone`, which it does not.
    `shifted` has the comparisons worth reporting. `unjudged` says why there are no `scores`, if the table has
    the target.
    """

    rows: int
    lacking: tuple[str, ...]
    gone: tuple[str, ...]
    added: tuple[str, ...]
    compared: tuple[ColumnShift, ...]
    shifted: tuple[ColumnShift, ...]
    scores: Scores | None = None
    unjudged: str = ""
    has_target: bool = False


def compare(saved: Saved, frame: pd.DataFrame) -> list[ColumnShift]:
    """A comparison for each readable column of `frame` whose training distribution was saved."""
    schema, found = saved.model.table_schema, []
    fields = {field.name: field for field in (*schema.fields, schema.outcome)}
    repeats = None
    with suppress(InputError, KeyError):
        repeats = encode_weights(frame[schema.count], are_counts=True)
    for spread in saved.spreads:
        if (field := fields[spread.column]).source in frame:
            with suppress(InputError):
                found.append(_compared(field, spread, frame[field.source], repeats, field is schema.outcome))
    return found


def _compared(
    field: Field, spread: Spread, column: pd.Series, repeats: np.ndarray | None, is_target: bool
) -> ColumnShift:
    cells = field.cells_of(column)
    before, now = np.array(spread.rows), tally(field, spread.edges, cells, repeats)
    if is_target:  # Rows with no target were not trained on.
        now[-1] = 0
    if field.kind != "category":
        lows, highs = (-np.inf, *spread.edges), (*spread.edges, np.inf)
        ranges = (Condition(field, low=low, high=high) for low, high in zip(lows, highs, strict=True))
        return ColumnShift(field, (*ranges, Condition.missing(field)), before, now)
    groups = (
        *(Condition.among(field, [code]) for code in range(len(before))),
        Condition(field, codes=(UNSEEN,)),
    )
    is_new = cells == UNSEEN
    new_rows = is_new.sum() if repeats is None else repeats[is_new].sum()
    labels = tuple(column[is_new].astype(object).value_counts().index[: _LABELS_NAMED + 1])
    return ColumnShift(field, groups, np.append(before, 0), np.append(now, new_rows), labels)


def shifted(compared: list[ColumnShift]) -> list[ColumnShift]:
    """The comparisons whose shift is both significant and large enough to report, the largest first."""
    real = [
        c for c in compared if c.now.any() and c.p_value < SIGNIFICANCE / len(compared) and c.move().matters
    ]
    return sorted(real, key=lambda comparison: -comparison.move().size)


def changes(saved: Saved, frame: pd.DataFrame, target_texts: pd.Series | None = None) -> TableChanges:
    """How `frame` differs from the saved model's training table.

    `target_texts` are the target's cells as written, so that a banded target is read as it was in training.
    """
    schema, scores, unjudged = saved.model.schema, None, ""
    lacking = tuple(name for name in saved.needed if name not in frame)
    gone = tuple(name for name in schema.columns if name not in (*frame.columns, *lacking, schema.target))
    added = tuple(name for name in frame.columns if name not in schema.columns)
    if has_target := bool(schema.target in frame and frame[schema.target].notna().any()):
        try:
            frame = _banded(saved, frame, target_texts)
            if not (lacking or saved.model.predicts_effect):
                scores = evaluate(saved.model, frame, event=saved.event)
        except InputError as problem:
            frame, unjudged = frame.drop(columns=schema.target), str(problem)
    compared = [comparison for comparison in compare(saved, frame) if comparison.now.any()]
    return TableChanges(
        len(frame),
        lacking,
        gone,
        added,
        tuple(compared),
        tuple(shifted(compared)),
        scores,
        unjudged,
        has_target,
    )


def _banded(saved: Saved, frame: pd.DataFrame, texts: pd.Series | None) -> pd.DataFrame:
    if not saved.cuts:
        return frame
    target, frame = saved.model.schema.target, frame.copy(deep=False)
    values = (
        saved.target_notation.read(texts) if saved.target_notation and texts is not None else frame[target]
    )
    frame[target] = bands(values, saved.cuts)
    return frame

"""Score rows that a model has not seen: a file, or one part of a file at a time."""

import io
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from infogain.analysis.policy import Policy, Tie
from infogain.analysis.record import Reading
from infogain.data.fields import UNSEEN
from infogain.errors import InputError, require_cutoff
from infogain.export.spreadsheet import row_slices
from infogain.models.model import RANGE_LEVEL, Cells, Model
from infogain.models.scorecard.model import Scorecard
from infogain.reading import Table, read_table
from infogain.wording import counted, listed, quoted, unused_name

_CELLS_PER_REASON = 4  # About what one row's reasons take, in cells of a file.
_LABELS_KEPT = 6  # One more than are named, to show that there are others.


@dataclass(frozen=True)
class UnseenValues:
    """Counts of the values that the model never saw in training. Those of a file's parts can be added.

    `unseen` and `blank` count rows by column, and `examples` has a few of each column's unseen labels.
    `stopped` counts the rows that ended at a tree's inner node.
    """

    rows: int = 0
    stopped: int = 0
    unseen: Counter[str] = field(default_factory=Counter)
    blank: Counter[str] = field(default_factory=Counter)
    examples: dict[str, list[str]] = field(default_factory=dict)

    def __add__(self, other: "UnseenValues") -> "UnseenValues":
        examples = {
            name: [*dict.fromkeys(self.examples.get(name, []) + other.examples.get(name, []))][:_LABELS_KEPT]
            for name in self.examples | other.examples
        }
        counts = self.unseen + other.unseen, self.blank + other.blank
        return UnseenValues(self.rows + other.rows, self.stopped + other.stopped, *counts, examples)

    @property
    def unusable(self) -> list[str]:
        """The columns in which no row has a value that the model knows, which hints at the wrong file."""
        return [name for name, rows in (self.unseen + self.blank).items() if rows == self.rows > 1]

    def _named(self, name: str) -> str:
        labels = self.examples[name]
        return listed(labels if len(labels) < _LABELS_KEPT else [*labels[:-1], "others"], _LABELS_KEPT)

    def sentences(self) -> tuple[str, ...]:
        said = [
            f"{quoted(name)}: {counted(rows, 'row')} with unseen values: {self._named(name)}."
            for name, rows in self.unseen.items()
        ]
        if self.unusable:
            names = listed([quoted(name) for name in self.unusable], 20, "or")
            said.insert(0, f"No row has a value that the model knows in {names}. Is this the right file?")
        if self.stopped:
            said.append(f"{counted(self.stopped, 'row')} stopped at a node that never saw the value.")
        if self.unseen:
            said.append("The model knows nothing of an unseen value, so trust those rows’ results less.")
        return tuple(said)


@dataclass(frozen=True, eq=False)
class Scored:
    """A table and the columns `added` by a model. `scores` are the event's probabilities, or the amounts."""

    table: Table
    added: pd.DataFrame
    scores: np.ndarray
    unseen_values: UnseenValues
    acted_on: int = 0
    tie: Tie | None = None

    @property
    def notes(self) -> tuple[str, ...]:
        return *self.unseen_values.sentences(), *self.table.notes


def ranks(scores: np.ndarray, among: np.ndarray | None = None) -> np.ndarray:
    """Each score's rank: 1 for the highest, and equal for ties. `among` has a whole file's scores, sorted."""
    among = np.sort(scores) if among is None else among
    return len(among) - np.searchsorted(among, scores, side="right") + 1


def score_table(
    model: Model,
    table: Table,
    *,
    event: Any = None,
    cutoff: float | None = None,
    reasons: bool = True,
    ranked: bool | np.ndarray = False,
    chosen: np.ndarray | None = None,
) -> Scored:
    """Each row's prediction, probabilities or range, decision (1 from `cutoff` up), rule and reasons.

    No row's result depends on another's, so a file may come in parts. Only a rank does: `ranked` is True to
    rank within this table, or else the whole file's `scores` in rising order. `chosen` marks the rows that
    a budget takes, in place of `cutoff`.
    """
    schema, frame = model.schema, table.frame
    require_cutoff(cutoff)
    needed = dict.fromkeys(schema.fields[index].source for index in model.used)
    if absent := [quoted(name) for name in needed if name not in frame]:
        has = listed([quoted(name) for name in frame.columns])
        raise InputError(f"The file lacks {listed(absent, 20)}, which the model needs. It has {has}.")
    index, cells = schema.event_index(event, model.totals), model.cells_of(frame)
    estimates = model.estimates(cells)
    scores = estimates[:, index].copy()
    columns: dict[str, Any] = {"prediction": scores}
    if not schema.is_numeric:
        columns["prediction"] = pd.Series(schema.classes).array.take(model.class_indices(cells))
        columns |= {f"P({name})": estimates[:, k] for k, name in enumerate(schema.class_names)}
    elif not model.why_no_range(RANGE_LEVEL):
        low, high = model.range_ends(cells, RANGE_LEVEL).T
        columns |= {f"low ({RANGE_LEVEL:.0%})": low, f"high ({RANGE_LEVEL:.0%})": high}
    if ranked is not False:
        columns["rank"] = ranks(scores, None if ranked is True else ranked)
    if chosen is None and cutoff is not None:
        chosen = scores >= cutoff
    if chosen is not None:
        columns["decision"] = chosen.astype(np.int8)
    if model.has_rules:
        columns["rule_number"] = model.rule_of(cells)
    if isinstance(model, Scorecard):
        columns["points"] = model.points_of(cells)
    if reasons:
        # In slices, since the texts take several times their final size while they are put together.
        parts = (model.cells_of(frame.iloc[rows]) for rows in row_slices(len(frame), _CELLS_PER_REASON))
        columns["reasons"] = pd.concat(pd.Series(model.reasons(p, index), dtype="str") for p in parts).array
    named: dict[str, Any] = {}
    for name, values in columns.items():
        named[unused_name(name, [*frame.columns, *named])] = values
    unseen, acted_on = _unseen_values(model, frame, cells), 0 if chosen is None else int(chosen.sum())
    return Scored(table, pd.DataFrame(named, frame.index), scores, unseen, acted_on)


def score_whole(policy: Policy, table: Table) -> Scored:
    """A whole file's rows, scored, ranked and decided on as the `policy` says."""
    score = partial(score_table, policy.model, table, event=policy.event, cutoff=policy.cutoff)
    if policy.budget is None:
        return score(ranked=True)
    chosen, tie = policy.fill_budget(score(reasons=False).scores, policy.tie_scores(table.frame))
    return replace(score(ranked=True, chosen=chosen), tie=tie)


def _unseen_values(model: Model, frame: pd.DataFrame, cells: Cells) -> UnseenValues:
    found = UnseenValues(len(frame), int(model.stops_early(cells).sum()))
    for index in model.used:
        name = model.schema.fields[index].source
        found.blank[name] = int(frame[name].isna().sum())
        if model.schema.fields[index].levels and (unseen := cells.columns[index] == UNSEEN).any():
            found.unseen[name] = int(unseen.sum())
            found.examples[name] = [quoted(label) for label in frame[name][unseen].unique()[:_LABELS_KEPT]]
    return found


def read_like(
    model: Model, raw: bytes, chosen: Reading, first: Reading | None = None, max_mb: float = 500
) -> Table:
    """Read a file as the model's own was written, except for what is `chosen`.

    Where the model's columns are not found, the layout that was set by hand for the `first` file is tried.
    """

    def read(reading: Reading) -> Table:
        return read_table(
            io.BytesIO(raw), max_mb=max_mb, like=model, keep_original=True, **reading.arguments()
        )

    def fits(table: Table) -> bool:
        return all(model.schema.fields[index].source in table.frame for index in model.used)

    table = read(chosen)
    if first is None or fits(table):
        return table
    layout: dict[str, Any] = {
        name: getattr(first, name) for name in ("separator", "header_row") if getattr(chosen, name) is None
    }
    if (other := replace(chosen, **layout)) != chosen and fits(again := read(other)):
        return again
    return table

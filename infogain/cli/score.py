"""`infogain score`: add a saved model's predictions to a file, a few megabytes at a time."""

from argparse import Namespace
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import BinaryIO, NamedTuple

import numpy as np

from infogain.analysis.record import Reading
from infogain.analysis.saved.changes import ColumnShift, compare, shifted
from infogain.analysis.saved.file import Saved
from infogain.analysis.saved.refit import layouts, overlaid
from infogain.cli import outputs
from infogain.cli.choices import reading_flags, saved_with_flags
from infogain.cli.large import is_many, needs_engine
from infogain.cli.terminal import progress_bar, say
from infogain.engines.connecting import connect
from infogain.errors import InputError
from infogain.explain import decision
from infogain.explain.changes import shift
from infogain.explain.prediction import average_score
from infogain.explain.uplift import prediction_meaning
from infogain.export.scoring import Scored, UnseenValues, score_table
from infogain.files import replacing
from infogain.models.uplift.tree import UpliftTree
from infogain.reading import Table, read_chunks
from infogain.reading.files import is_parquet
from infogain.wording import counted

CHUNK_MB = 2


class _ScoreSummary(NamedTuple):
    rows: int
    acted_on: int
    total: float  # Of the scores.
    notes: list[str]


class _RunningSummary:
    """The counts and notes for the whole file, added up over its parts."""

    def __init__(self, saved: Saved) -> None:
        self.saved, self.unseen_values, self.acted_on = saved, UnseenValues(), 0
        self.total = 0.0
        self.compared: dict[str, ColumnShift] = {}
        self.notes: tuple[str, ...] = ()

    def add(self, part: Scored) -> Scored:
        _require_every_row(part.table.ragged)
        self.unseen_values, self.notes = self.unseen_values + part.unseen_values, part.table.notes
        self.acted_on += part.acted_on
        self.total += float(part.scores.sum())
        for new in compare(self.saved, part.table.frame[self.saved.needed]):
            old = self.compared.get(new.field.name)
            self.compared[new.field.name] = replace(new, now=old.now + new.now) if old else new
        return part

    def sentences(self) -> list[str]:
        shifts = [shift(comparison) for comparison in shifted(list(self.compared.values()))]
        return [*self.unseen_values.sentences(), *shifts, *self.notes]


def _require_every_row(ragged: str) -> None:
    """Refuse a file with rows that the reader left out, since a script would not miss them."""
    if ragged:
        raise InputError(
            f"There are more cells than columns in {ragged}, so not every row can be scored. "
            "Put quotes round any cell that holds the separator."
        )


def _tables(saved: Saved, given: Namespace) -> Iterator[Table]:
    """The file in chunks, laid out as was set for the training file if that finds the model's columns."""

    def chunks(layout: Reading) -> Iterator[Table]:
        how = overlaid(layout, reading_flags(given)).arguments()
        return read_chunks(given.file, like=saved.model, keep_original=True, chunk_mb=CHUNK_MB, **how)

    first = saved.analysis.reading if saved.analysis else Reading()
    *by_hand, plain = layouts(
        Reading(sheet=first.sheet, separator=first.separator, header_row=first.header_row)
    )
    for layout in by_hand:
        with suppress(InputError):
            start = next(rest := chunks(layout))
            if set(saved.needed) <= set(start.frame):
                return chain([start], rest)
    return chunks(plain)


def _scored(
    saved: Saved, given: Namespace, ranked: bool | np.ndarray, chosen: np.ndarray | None
) -> Generator[Scored, None, None]:
    score = partial(score_table, saved.model, event=saved.event, cutoff=saved.cutoff, reasons=given.reasons)
    done = 0
    with progress_bar("Scoring") as progress:
        for table in _tables(saved, given):
            start, done = done, done + len(table.frame)
            yield score(table, ranked=ranked, chosen=None if chosen is None else chosen[start:done])
            progress(table.progress)


def _all_scores(saved: Saved, given: Namespace) -> tuple[np.ndarray, np.ndarray | None]:
    """The whole file's scores, and those that settle a tie, from a first pass over it."""
    scores, tie_scores = [], []
    with progress_bar("Ranking") as progress:
        for table in _tables(saved, given):
            scores.append(score_table(saved.model, table, event=saved.event, reasons=False).scores)
            if saved.budget and (more := saved.tie_scores(table.frame)) is not None:
                tie_scores.append(more)
            progress(table.progress)
    return np.concatenate(scores), np.concatenate(tie_scores) if len(tie_scores) == len(scores) else None


def _in_chunks(saved: Saved, given: Namespace, file: BinaryIO) -> _ScoreSummary:
    tally, chosen, tie, scores = _RunningSummary(saved), None, None, np.empty(0)
    if given.rank or saved.budget:
        scores, tie_scores = _all_scores(saved, given)
        if saved.budget:
            chosen, tie = saved.fill_budget(scores, tie_scores)
        scores.sort()
    with closing(parts := _scored(saved, given, given.rank and scores, chosen)):
        outputs.write(map(tally.add, parts), file, given.output, given.file)
    notes = [decision.tie(tie)] if tie else []
    return _ScoreSummary(tally.unseen_values.rows, tally.acted_on, tally.total, [*notes, *tally.sentences()])


def _goes_to_duckdb(saved: Saved, given: Namespace) -> bool:
    suits = given.output.suffix.lower() == ".parquet" and not given.rank
    if is_many(str(given.file)):
        if not suits:
            raise InputError("Many files are scored in DuckDB, which writes .parquet and gives no rank.")
        if saved.budget:
            raise InputError("Many files are scored in DuckDB, which cannot keep to a budget. Give --cutoff.")
        return True
    # DuckDB gives no reasons, and a file's size must not decide which columns are written.
    suits = suits and not given.reasons and not saved.budget
    return suits and is_parquet(given.file) and needs_engine(str(given.file))


def _in_duckdb(saved: Saved, given: Namespace, file: BinaryIO) -> _ScoreSummary:
    """Score the files in DuckDB. The notes on unseen values and shifts come from a sample."""
    from infogain.cli import in_engine  # Slow to import.

    with progress_bar("Opening the table") as progress:
        table = connect(given.file, like=saved.model, progress=progress, **reading_flags(given).arguments())
    _require_every_row(table.ragged)
    table, tally = in_engine.read_like(saved, table), _RunningSummary(saved)
    tally.add(score_table(saved.model, Table(table.sample), event=saved.event, reasons=False))
    with progress_bar("Scoring") as progress:
        acted_on, total = in_engine.write(saved, table, file, progress)
    notes = [f"In a sample of {counted(len(table.sample), 'row')}: {said}" for said in tally.sentences()]
    if given.reasons:
        notes.append("DuckDB scored the rows, and gives no reasons. Score one file at a time to get them.")
    return _ScoreSummary(table.n_rows, acted_on, total, [*notes, *table.notes])


def run(given: Namespace) -> None:
    outputs.require_format(given.output)
    saved = saved_with_flags(given)
    score = _in_duckdb if _goes_to_duckdb(saved, given) else _in_chunks
    with replacing(given.output) as file:
        rows, acted_on, total, notes = score(saved, given, file)
    if isinstance(saved.model, UpliftTree):
        notes.insert(0, f"The prediction is {prediction_meaning(saved.model)}.")
    for sentence in notes:
        say(sentence, "note")
    done = f"Scored {counted(rows, 'row')} into {given.output}. {average_score(saved, total, rows)}".strip()
    if saved.budget:
        say(f"{done} Within the saved budget of {saved.budget:,}, act on {acted_on:,}.")
    elif saved.cutoff is None:
        say(f"{done} No cut-off is saved, so give --cutoff for a decision.")
    else:
        say(f"{done} At the cut-off of {saved.cutoff:g}, act on {acted_on:,}.")

"""What the dashboard adds to a saved model: the choices that led to it, and how it was put to use."""

import json
import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

import msgspec

from infogain.analysis.policy import Policy, budget_of
from infogain.analysis.record import Analysis
from infogain.analysis.saved.choices import Choices, analysis_of, choices_of
from infogain.analysis.saved.privacy import shareable
from infogain.analysis.study import Study
from infogain.data.notation import Notation
from infogain.errors import InputError
from infogain.evaluation.scores import Scores
from infogain.models.saved import records
from infogain.models.saved.file import contents_of, file_bytes
from infogain.models.saved.records import Count, Record
from infogain.models.saved.tables import notation_of, notation_record
from infogain.models.saved.text import decoded

DIGEST_LENGTH = 16


class Judged(Record, frozen=True):
    """How the model did when it was saved. With `shuffles`, its recipe was cross-validated on the rows."""

    measure: Literal["auc", "r2"]
    value: float
    rows: Count
    held_out: bool
    shuffles: Count = 0


class Bands(Record, frozen=True):
    """Where a continuous target was cut into classes, and how its file wrote it."""

    cuts: tuple[str, ...]
    notation: records.NotationRecord | None = None


class Work(Record, frozen=True):
    """The dashboard's part of a saved file. `event` indexes the classes; `table_digest` names the table."""

    choices: Choices
    event: Count
    set_aside: tuple[str, ...]
    table_digest: str
    cutoff: float | None = None
    bands: Bands | None = None
    judged: Judged | None = None
    tie_break: dict[str, Any] | None = None  # The saved file of the model that settles a budget's ties.


@dataclass(frozen=True, eq=False, kw_only=True)
class Saved(Policy):
    """An opened file. One that `model.save` wrote has only a model and spreads."""

    analysis: Analysis | None = None
    set_aside: tuple[str, ...] = ()
    table_digest: str = ""
    cuts: tuple[str, ...] = ()
    target_notation: Notation | None = None
    judged: Judged | None = None

    @property
    def needed(self) -> list[str]:
        """The columns that a table must have to be scored."""
        return list(dict.fromkeys(self.model.schema.fields[index].source for index in self.model.used))

    def was_made_on(self, digest: str) -> bool:
        return digest[:DIGEST_LENGTH] == self.table_digest


def judged_by(scores: Scores, held_out: bool) -> Judged | None:
    """The AUC or R² to save with a model. None where the rows hold only one class."""
    with suppress(InputError):
        measure: Literal["auc", "r2"] = "r2" if scores.is_numeric else "auc"
        if math.isfinite(value := float(getattr(scores, measure))):
            return Judged(measure, value, scores.n_rows, held_out, scores.shuffles)
    return None


def saved_bytes(study: Study) -> bytes:
    """The saved file of the model in use, with the study's choices."""
    problem, policy = study.problem, study.policy()
    listing = None if policy.model.predicts_effect else study.decision.listing()
    notation = problem.loaded.table.notations.get(study.data.target)
    work = Work(
        choices_of(shareable(study).analysis),
        policy.event_index,
        tuple(problem.unused),
        problem.loaded.source.digest[:DIGEST_LENGTH],
        float(policy.cutoff) if policy.cutoff is not None and math.isfinite(policy.cutoff) else None,
        Bands(problem.cuts, notation_record(notation)) if problem.cuts else None,
        judged_by(listing.judged, listing.is_fair) if listing else None,
    )
    if tie_break := policy.tie_break:
        work = msgspec.structs.replace(work, tie_break=json.loads(file_bytes(tie_break)))
    return file_bytes(policy.model, work)


def open_saved(raw: bytes) -> Saved:
    model, spreads, text = contents_of(raw)
    if not text:
        return Saved(model, model.schema.event_index(None, model.totals), spreads=spreads)
    work = decoded(text, Work, "$.analysis")
    if work.event >= max(len(model.schema.classes), 1):
        raise InputError("The saved file cannot be opened, since its class of interest is not a class.")
    bands, analysis = work.bands or Bands(()), analysis_of(work.choices)
    tie_break = contents_of(json.dumps(work.tie_break).encode()).model if work.tie_break else None
    if tie_break and tie_break.schema.classes != model.schema.classes:
        raise InputError("The saved file cannot be opened, since its two models have different classes.")
    return Saved(
        model,
        work.event,
        work.cutoff,
        budget_of(analysis.decision, model.schema),
        tie_break,
        spreads=spreads,
        analysis=analysis,
        set_aside=work.set_aside,
        table_digest=work.table_digest,
        cuts=bands.cuts,
        target_notation=notation_of(bands.notation),
        judged=work.judged,
    )

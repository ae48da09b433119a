"""A gradient-boosted model's effects in words: their scale, each term's gist, and one row's pushes."""

from typing import NamedTuple

import numpy as np

from infogain.data.conditions import conjunction
from infogain.data.fields import UNSEEN
from infogain.data.schema import Schema
from infogain.explain.rounding import amount, percent
from infogain.models.gradient.losses import LogLoss
from infogain.models.gradient.model import AdditiveModel
from infogain.models.gradient.terms import Term
from infogain.models.model import Cells
from infogain.models.reasons import stated
from infogain.wording import amount_text, counted, quoted, shortened

_MOST_PUSHES = 10


class Push(NamedTuple):
    label: str
    size: float


def effect_title(schema: Schema, event: int) -> str:
    if schema.is_numeric:
        return f"Effect on {shortened(schema.target, 24)}"
    name = quoted(shortened(schema.class_names[event], 14))
    return f"Effect on {'log-odds' if len(schema.classes) == 2 else 'score'} of {name}"


def effect_text(effect: float, scale: float = 0.0) -> str:
    """An effect with its sign, rounded to about a hundredth of `scale`."""
    size = round(abs(effect), max(2 - int(np.floor(np.log10(scale))), 0)) if scale else abs(effect)
    return f"{'−' if effect < 0 else '+'}{amount_text(size, scale)}" if size else "0"


def score_text(schema: Schema, score: float, scale: float) -> str:
    """A score as text. With two classes, the chance that it stands for follows in brackets."""
    if schema.is_numeric:
        return amount(score, schema.outcome, scale)
    written = f"{score:.2f}".replace("-", "−")
    chance = float(LogLoss().predicted(np.array([score]))[0])
    return f"{written} ({percent(chance)})" if len(schema.classes) == 2 else written


def how_to_read(model: AdditiveModel, event: int) -> str:
    """How a row's effects add up to its prediction."""
    schema, start = model.schema, float(model.towards(event, model.baseline))
    begins = f"A row starts at {score_text(schema, start, 0)} and adds one effect from each table"
    if schema.is_numeric:
        return f"{begins}. Effects show what the model does, not what causes {quoted(schema.target)}."
    odds = "odds" if len(schema.classes) == 2 else "odds against any class whose score stays put"
    return f"{begins}. An effect of +0.7 doubles its {odds}. Effects show what the model does, not causes."


def term_story(model: AdditiveModel, term: Term, event: int) -> str:
    """A term's lowest and highest effect, among the groups that have rows."""
    effects, rows, cells = model.towards(event, term.effects).ravel(), term.rows.ravel(), term.conditions()
    seen = np.flatnonzero(rows)
    high, low = (
        f"{effect_text(effects[at])} for the {counted(rows[at], 'row')} "
        f"where {shortened(conjunction(cells[at], 2), 90)}"
        for at in (seen[effects[seen].argmax()], seen[effects[seen].argmin()])
    )
    extra = " On top of what each does alone." if len(term.indices) == 2 else ""
    return f"From {low}, to {high}.{extra}"


def pushes(model: AdditiveModel, cells: Cells, event: int) -> list[Push]:
    """What each term adds for the first row, largest first. The smallest are joined into one."""
    found = []
    for term in model.terms:
        values = (stated(model.schema.fields[i], cells.columns[i][:1])[0] for i in term.indices)
        is_new = any(places[0] == UNSEEN for places in term.places(cells))
        label = " and ".join(values) + (" (unseen)" if is_new else "")
        found.append(Push(label, float(model.towards(event, term.of(cells))[0])))
    found.sort(key=lambda push: -abs(push.size))
    if len(rest := found[_MOST_PUSHES:]) > 1:
        found[_MOST_PUSHES:] = [Push(counted(len(rest), "smaller effect"), sum(push.size for push in rest))]
    return found

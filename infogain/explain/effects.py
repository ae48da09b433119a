"""A gradient-boosted model's effects in words: their scale, each term's gist, and one row's pushes."""

from typing import NamedTuple

import numpy as np

from infogain.data.fields import UNSEEN, Field
from infogain.data.phrases import bound_text
from infogain.data.schema import Schema
from infogain.explain.phrasing import phrases_of
from infogain.explain.rounding import amount, denoised, percent
from infogain.models.gradient.losses import LogLoss
from infogain.models.gradient.model import AdditiveModel
from infogain.models.gradient.terms import Term
from infogain.models.model import Cells
from infogain.models.reasons import stated
from infogain.ranking.target import ENOUGH_ROWS
from infogain.wording import counted, quoted, shortened

_MOST_PUSHES = 10


class Push(NamedTuple):
    label: str
    size: float


def effect_title(schema: Schema, event: int) -> str:
    if schema.is_numeric:
        return f"Effect on {shortened(schema.target, 24)}"
    name = quoted(shortened(schema.class_names[event], 14))
    return f"Effect on {'log-odds' if len(schema.classes) == 2 else 'score'} of {name}"


def effect_text(effect: float, scale: float = 0.0, field: Field | None = None) -> str:
    """An effect with its sign and the `field`'s unit, rounded to about a hundredth of `scale`."""
    size = round(abs(effect), max(2 - int(np.floor(np.log10(scale))), 0)) if scale else abs(effect)
    return f"{'−' if effect < 0 else '+'}{amount(size, field, scale)}" if size else "0"


def unit_of(schema: Schema) -> Field | None:
    """The field whose unit the effects have: an amount's own, and none for classes."""
    return schema.outcome if schema.is_numeric else None


class EffectScale:
    """The one scale on which all of a model's effects are drawn and worded, from `low` to `high`.

    With two classes, on enough rows, an effect is told as the chance that it gives a typical row.
    """

    def __init__(self, model: AdditiveModel, event: int) -> None:
        self.schema, self.start = model.schema, float(model.towards(event, model.baseline))
        seen = np.concatenate([[0], *(model.towards(event, t.effects)[t.rows > 0] for t in model.terms)])
        self.low, self.high = float(seen.min()), float(seen.max())
        self.reach = max(self.high, -self.low) or 1.0
        rows = model.terms[0].rows.sum() if model.terms else 0
        self.in_chances = len(self.schema.classes) == 2 and bool(rows >= ENOUGH_ROWS)
        self.title = effect_title(self.schema, event)
        if self.in_chances:
            self.title = f"Typical chance of {quoted(shortened(self.schema.class_names[event], 14))}"

    def chance(self, effect: float) -> str:
        return percent(float(LogLoss().predicted(np.array([self.start + effect]))[0]))

    def signed(self, effect: float) -> str:
        return effect_text(float(denoised(effect, self.reach)), field=unit_of(self.schema))

    def text(self, effect: float) -> str:
        return f"{self.chance(0)} becomes {self.chance(effect)}" if self.in_chances else self.signed(effect)


def score_text(schema: Schema, score: float, scale: float) -> str:
    """A score as text. With two classes, the chance that it stands for follows in brackets."""
    if schema.is_numeric:
        return amount(score, schema.outcome, scale)
    written = f"{score:z.2f}".replace("-", "−")
    chance = float(LogLoss().predicted(np.array([score]))[0])
    return f"{written} ({percent(chance)})" if len(schema.classes) == 2 else written


def how_to_read(model: AdditiveModel, event: int) -> str:
    """How a row's effects add up to its prediction."""
    schema, scale = model.schema, EffectScale(model, event)
    if scale.in_chances:
        return (
            f"A typical row has a chance of {scale.chance(0)} of {quoted(schema.classes[event])}. Each chart "
            "shows what that becomes as one thing changes, all on one scale. They show what the model does, "
            "not causes."
        )
    begins = f"A row starts at {score_text(schema, scale.start, 0)} and adds one effect from each table"
    if schema.is_numeric:
        return f"{begins}. Effects show what the model does, not what causes {quoted(schema.target)}."
    odds = "odds" if len(schema.classes) == 2 else "odds against any class whose score stays put"
    return f"{begins}. An effect of +0.7 doubles its {odds}. Effects show what the model does, not causes."


def term_story(model: AdditiveModel, term: Term, event: int) -> str:
    """A term's lowest and highest effect, among the groups that have rows."""
    effects, rows, cells = model.towards(event, term.effects).ravel(), term.rows.ravel(), term.conditions()
    seen = np.flatnonzero(rows)
    scale, phrases = EffectScale(model, event), phrases_of(model)
    high, low = (
        f"{(scale.chance if scale.in_chances else scale.signed)(effects[at])} "
        f"for the {counted(rows[at], 'row')} where {phrases.rule(cells[at], 2)}"
        for at in (seen[effects[seen].argmax()], seen[effects[seen].argmin()])
    )
    extra = " On top of what each does alone." if len(term.indices) == 2 else ""
    if scale.in_chances:
        return f"A typical chance of {scale.chance(0)} becomes {high}, and {low}.{extra}"
    return f"From {low}, to {high}.{extra}"


def _stated(field: Field, cell: np.ndarray) -> str:
    if field.kind == "number" and not np.isnan(cell[0]):
        return f"{field.name} is {bound_text(field, float(cell[0]))}"
    return str(stated(field, cell)[0])


def pushes(model: AdditiveModel, cells: Cells, event: int) -> list[Push]:
    """What each term adds for the first row, largest first. The smallest are joined into one."""
    found = []
    for term in model.terms:
        values = (_stated(model.schema.fields[i], cells.columns[i][:1]) for i in term.indices)
        is_new = any(places[0] == UNSEEN for places in term.places(cells))
        label = " and ".join(values) + (" (unseen)" if is_new else "")
        found.append(Push(label, float(model.towards(event, term.of(cells))[0])))
    found.sort(key=lambda push: -abs(push.size))
    if len(rest := found[_MOST_PUSHES:]) > 1:
        found[_MOST_PUSHES:] = [Push(counted(len(rest), "smaller effect"), sum(push.size for push in rest))]
    return found

"""The one scale on which a gradient-boosted model's effects are drawn and worded."""

import math
from collections.abc import Sequence

import numpy as np

from infogain.data.fields import Field
from infogain.data.schema import Schema
from infogain.explain.rounding import amount, denoised, percent
from infogain.models.gradient.losses import LogLoss
from infogain.models.gradient.model import AdditiveModel
from infogain.models.gradient.terms import Term
from infogain.ranking.target import ENOUGH_ROWS
from infogain.wording import quoted, shortened


def effect_text(effect: float, scale: float = 0.0, field: Field | None = None) -> str:
    """An effect with its sign and the `field`'s unit, rounded to about a hundredth of `scale`."""
    size = round(abs(effect), max(2 - int(np.floor(np.log10(scale))), 0)) if scale else abs(effect)
    return f"{'−' if effect < 0 else '+'}{amount(size, field, scale)}" if size else "0"


def change_text(log_factor: float) -> str:
    """What multiplying by the exponential of `log_factor` does, such as "+12%"."""
    change = 100 * math.expm1(min(log_factor, 700))
    digits = f"{abs(change):,.1f}" if abs(change) < 9.95 or -100 < change < -99 else f"{abs(change):,.0f}"
    return "0%" if digits == "0.0" else f"{'−' if change < 0 else '+'}{digits.removesuffix('.0')}%"


def odds_text(log_factor: float) -> str:
    """What an effect on the log-odds does, such as "the odds double"."""
    factor = math.exp(min(log_factor, 700))
    for times, verb in (0.5, "halve"), (1, "hardly move"), (2, "double"), (3, "triple"):
        if abs(factor / times - 1) < (0.01 if times == 1 else 0.04):
            return f"the odds {verb}"
    if factor > 2:
        return f"the odds are {float(f'{factor:.2g}'):,g} times as high"
    return f"the odds {'rise' if factor > 1 else 'fall'} by {percent(abs(factor - 1))}"


def unit_of(schema: Schema) -> Field | None:
    """The field whose unit the predictions have: an amount's own, and none for classes."""
    return schema.outcome if schema.is_numeric else None


class EffectScale:
    """Places effects on an axis from `low` to `high`, and words each place.

    With classes, on enough rows, a place is a change in the event's log-odds, and is told as the chance to
    which it takes the `overall` rate. Under a log link it is told as a percentage. Otherwise it is told as it
    is: in an amount's own `unit`, or for a lesson as a score.
    """

    def __init__(self, model: AdditiveModel, event: int) -> None:
        self.model, self.event, schema = model, event, model.schema
        rows = model.terms[0].rows.sum() if model.terms else 0
        self.in_chances = len(schema.classes) > 1 and bool(rows >= ENOUGH_ROWS)
        self.in_percent = model.link == "log"
        self.unit = None if self.in_percent else unit_of(schema)
        self.overall = float(schema.objective().estimates(model.totals)[event])
        seen = np.concatenate([[0], *(self.places(term)[term.rows > 0] for term in model.terms)])
        self.low, self.high = float(seen.min()), float(seen.max())
        self.reach = max(self.high, -self.low) or 1.0

    @property
    def title(self) -> str:
        schema = self.model.schema
        if schema.is_numeric:
            return f"Effect on {shortened(schema.target, 24)}"
        name = quoted(shortened(schema.class_names[self.event], 14))
        if self.in_chances:
            return f"Chance of {name}"
        return f"Effect on {'log-odds' if len(schema.classes) == 2 else 'score'} of {name}"

    def places(self, term: Term) -> np.ndarray:
        """Where each of a term's effects lies. Among several classes, the event gains what the rest lose."""
        own = self.model.towards(self.event, term.effects)
        if len(term.effects) == 1 or not self.in_chances:
            return own
        others, shares = (np.delete(v, self.event, 0) for v in (term.effects, self.model.totals))
        return own - np.log(np.average(np.exp(others.clip(-300, 300)), 0, np.maximum(shares, 1e-300)))

    def _chances(self, places: np.ndarray) -> np.ndarray:
        loss = LogLoss()
        return loss.predicted(loss.baseline(np.array([self.overall])) + places)

    def mark(self, place: float) -> str:
        """A place as the axis has it: a chance, a percentage, or a signed amount."""
        if self.in_chances:
            return percent(float(self._chances(np.array([place]))[0]))
        return change_text(place) if self.in_percent else self.signed(place)

    def signed(self, effect: float) -> str:
        """An effect on the score itself."""
        return effect_text(float(denoised(effect, self.reach)), field=self.unit)

    def text(self, place: float) -> str:
        """A place in words, such as "the odds double: 12% becomes 21%"."""
        if self.in_chances:
            return f"{odds_text(place)}: {self.mark(0)} becomes {self.mark(place)}"
        return self.mark(place)

    def strength(self, term: Term) -> float:
        """How far a term moves a training row on average: as a chance, a share, or a score."""
        places = self.places(term).ravel()
        if self.in_chances:
            return float(np.average(np.abs(self._chances(places) - self.overall), weights=term.rows.ravel()))
        return math.expm1(min(term.strength, 700)) if self.in_percent else term.strength

    def ranked(self, terms: Sequence[Term] | None = None) -> list[Term]:
        """The model's terms, or those of an earlier round: the strongest first, and the negligible last."""
        weak = {term.indices for term in self.model.terms if term.is_negligible}
        return sorted(
            terms or self.model.terms, key=lambda term: (term.indices in weak, -self.strength(term))
        )

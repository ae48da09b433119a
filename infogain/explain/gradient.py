"""Gradient boosting in sentences and formulas: what it is worth, and what each round does."""

import numpy as np

from infogain.analysis.results import ModelResult
from infogain.explain import performance
from infogain.explain.effect_scale import EffectScale
from infogain.explain.effects import name_of
from infogain.explain.phrasing import phrases_of
from infogain.explain.rounding import denoised, level
from infogain.explain.working import BOOST_DIGITS, Line, bold, equals, fixed, series
from infogain.models.gradient.history import Replay
from infogain.models.gradient.model import AdditiveModel
from infogain.wording import counted, listed, quoted, shortened

_MOST_BRANCHES = 6


def answer(result: ModelResult[AdditiveModel], is_ahead: bool = False, plain: bool = False) -> str:
    """The headline for a gradient-boosted model. It `is_ahead` of a picture of an earlier round."""
    if not result.model.terms:
        target = quoted(result.model.schema.target)
        return f"Gradient boosting finds no clear sign in these rows of what predicts {target}."
    name = "Gradient boosting"
    if is_ahead and plain:  # As short as the usual name, or the player would move down a line.
        name = "The finished model"
    elif is_ahead:
        name = f"The finished model of {counted(len(result.model.require_history().rounds), 'round')}"
    return performance.worth(name, result)


def summary(model: AdditiveModel, event: int) -> str:
    """What the finished model is made of."""
    terms = [term for term in EffectScale(model, event).ranked() if not term.is_negligible]
    pairs, strongest = sum(len(t.indices) == 2 for t in terms), [name_of(model, t) for t in terms[:3]]
    parts = (len(terms) - pairs, "attribute", ""), (pairs, "pair of attributes", "pairs of attributes")
    tables = listed([counted(*part) for part in parts if part[0]])
    weak = f", and {counted(len(model.terms) - len(terms), 'negligible one')}" * (
        len(terms) < len(model.terms)
    )
    verb = "multiplies" if model.link == "log" else "adds up"
    return f"It {verb} the effects of {tables}{weak}. Strongest: {listed(strongest)}."


def link_story(model: AdditiveModel, chosen: str) -> str:
    """Why an amount's effects add up or multiply, where the `chosen` link left that to trials."""
    if chosen != "auto" or not model.terms:
        return ""
    if model.link == "log":
        return "Effects multiply, since that did better in validation than adding them up."
    return "Effects add up, since multiplying them did no better in validation."


def loss_name(model: AdditiveModel) -> str:
    if not model.schema.is_numeric:
        return "log loss"
    return "mean deviance" if model.link == "log" else "root mean squared error"


def round_story(model: AdditiveModel, number: int, event: int) -> str:
    """One round in a sentence: what it asks about, and its largest steps up and down."""
    stump = model.require_history().stump(number)
    steps, cells = model.towards(event, stump.effects).ravel(), stump.conditions()
    scale, phrases = EffectScale(model, event), phrases_of(model, 24)
    up, down = (
        f"{(scale.mark if scale.in_percent else scale.signed)(steps[at])} where {phrases.rule(cells[at], 2)}"
        for at in (steps.argmax(), steps.argmin())
    )
    return f"Round {number:,} asks about {shortened(stump.name, 50)}: {up}, and {down}."


def residuals(model: AdditiveModel, replay: Replay, event: int) -> tuple[np.ndarray, np.ndarray]:
    """Each training row's residual before the round, and after it."""
    before, after = (model.towards(event, replay.wanted - said) for said in (replay.before, replay.after))
    size = float(np.abs(before).max())
    return denoised(before, size), denoised(after, size)


def residuals_story(model: AdditiveModel, number: int, event: int) -> str:
    """What a residual is, in terms of this target."""
    schema = model.schema
    if schema.is_numeric:
        meaning = f"A row’s residual is its {quoted(schema.target)} less the amount predicted so far."
    else:
        name = quoted(schema.classes[event])
        meaning = f"A row’s residual is 1 if it is {name} and 0 if not, less its chance of {name} so far."
    average = level(schema.objective().estimates(model.totals)[event], schema)
    return f"{meaning} Every row starts at the average, {average}." if number == 1 else meaning


def step_story(model: AdditiveModel, number: int) -> str:
    """How a branch's step is worked out in round `number`, in words."""
    curvature = "counts its rows" if model.schema.is_numeric else "sums p(1 − p) over their chances p"
    if model.link == "log":
        curvature = "their predictions, both in multiples of the mean amount"
    weighted = "" if model.data.weights is None else " Both sums are weighted."
    round_, more = model.require_history().rounds[number - 1], ""
    if model.link == "log":
        more += " A step is added to the log of the prediction."
    if round_.stump.grid.is_held:
        more += " Steps that would turn the effect the wrong way are held."
    if round_.follows and not model.schema.is_numeric:
        more += " For speed, G and H were estimated from the round before, so they are approximate."
    return (
        f"In each branch G sums the rows’ residuals and H {curvature}.{weighted} The step is G / H, "
        f"times the learning rate. Adding {model.loss.damping:g} to H holds small branches back.{more}"
    )


def step_rule(model: AdditiveModel) -> list[Line]:
    """How a branch's step is worked out, in formulas."""
    rate, damping = model.require_history().rate, model.loss.damping
    curvature = r"H = \sum p" if model.link == "log" else "H = n"
    return [
        Line("A branch sums its residuals", r"G = \sum (y - p)"),
        Line("and weighs its rows", curvature if model.schema.is_numeric else r"H = \sum p\,(1 - p)"),
        Line("Its step, kept small", rf"{fixed(rate)} \times \frac{{G}}{{H + {fixed(damping)}}}"),
    ]


def round_working(
    model: AdditiveModel,
    replay: Replay,
    event: int,
    digits: int = BOOST_DIGITS,
    most_branches: int = _MOST_BRANCHES,
    with_gain: bool = True,
) -> list[Line]:
    """The steps of the branches that gain most, in their own order, and then the stump's gain."""
    rate, damping = model.require_history().rate, model.loss.damping
    totals, steps = (model.towards(event, part).ravel() for part in (replay.sums[0], replay.stump.effects))
    curvatures, cells = np.abs(model.towards(event, replay.sums[1])).ravel(), replay.stump.conditions()
    size = float(np.abs(replay.wanted - replay.before).sum())
    size /= model.require_history().scale.unit if model.link == "log" else 1
    totals, phrases = denoised(totals, size), phrases_of(model, 30)
    are_held = ~np.isclose(
        steps, rate * totals / (curvatures + damping), rtol=1e-6, atol=1e-9 * np.abs(steps).max()
    )
    steps = np.where((totals == 0) & (not replay.chosen.grid.is_held), 0.0, steps)
    gains = totals**2 / (curvatures + damping)
    shown = np.sort(np.argsort(-gains, kind="stable")[:most_branches])

    def quotient(at: int, power: str = "") -> str:
        above = fixed(totals[at], digits)
        above = f"({above}){power}" if power else above
        return rf"\frac{{{above}}}{{{fixed(curvatures[at], digits)} + {fixed(damping)}}}"

    lines = []
    for at in shown:
        is_held = are_held[at] and steps[at] != totals[at]
        sign = equals([totals[at], curvatures[at]], digits)
        result = (r"\text{, held to } " if is_held else f" {sign} ") + bold(steps[at], digits)
        label = f"{phrases.rule(cells[at], 3)} ({counted(replay.stump.rows.flat[at], 'row')})"
        lines.append(Line(label, rf"{fixed(rate)} \times {quotient(at)}{result}"))
    terms = [quotient(at, "^2") for at in shown]
    if len(shown) < len(cells):
        lines.append(Line(counted(len(cells) - len(shown), "other branch", "other branches"), r"\cdots"))
        terms.append(r"\cdots")
    if not with_gain:
        return lines
    sign = equals([*totals[shown], *curvatures[shown]], digits)
    summed, gain = f"{series(terms)} {sign} ", bold(replay.chosen.gain, digits)
    saved = fixed(gains.sum(), digits)
    if replay.chosen.grid.is_held and are_held.any():
        lines.append(Line("Free steps would save", summed + saved))
        saved, summed = fixed(replay.chosen.gain * replay.noise, digits), ""
    if model.schema.is_numeric:
        lines.append(Line("Summed over the branches" if summed else "The held steps save", summed + saved))
        noise = "The mean deviance" if model.link == "log" else "The residuals’ variance"
        lines.append(Line(noise, fixed(replay.noise, digits)))
        summed = rf"\frac{{{saved}}}{{{fixed(replay.noise, digits)}}} \approx "
    elif len(replay.sums[0]) > 1:
        own, others = fixed(gains.sum(), digits), fixed(replay.chosen.gain - gains.sum(), digits)
        lines.append(Line(f"For {quoted(model.schema.classes[event])}", summed + own))
        lines.append(Line("For the other classes, in the same way", others))
        summed = rf"{own} + {others} \approx "
    return [*lines, Line("Gain", summed + gain)]


def rivals_story(model: AdditiveModel, is_lesson: bool) -> str:
    """How a round chooses among the attributes."""
    noise = "mean deviance" if model.link == "log" else "residuals’ variance"
    gain = f"Gains are in units of the {noise}. " if model.schema.is_numeric else ""
    if len(model.baseline) > 1:
        gain = "Gains are summed over the classes. "
    rule = (
        f"{gain}The more ways there are to split, the more luck gives, so gains compete as multiples of that."
    )
    if is_lesson:
        return rule
    return (
        f"{rule} For speed a round measures only the recent leaders, so a close second can win. "
        "Numbers compete at their best cuts. The winner’s cut is then drawn among those that gain nearly "
        "the most, which smooths its curve."
    )

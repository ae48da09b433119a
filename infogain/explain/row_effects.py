"""One row's way from the overall figure to its own prediction, and the same in scores."""

from typing import NamedTuple

import numpy as np

from infogain.data.fields import UNSEEN, Field
from infogain.data.phrases import bound_text
from infogain.explain.effect_scale import change_text, effect_text
from infogain.explain.rounding import level
from infogain.explain.working import Line, bold, fixed, series
from infogain.models.gradient.model import AdditiveModel
from infogain.models.model import Cells
from infogain.models.reasons import stated
from infogain.wording import counted, quoted

_MOST_PUSHES = 10
_DIGITS = 3
TO_BASELINE, FLOOR = "Fixed correction", "Raised to 0"


class Push(NamedTuple):
    """What one term, or several, add to a row's `scores`."""

    label: str
    scores: np.ndarray


class Waterfall(NamedTuple):
    """A row's chance or amount at the start and after each step, with labels, and each step as text."""

    labels: list[str]
    reached: np.ndarray
    changes: list[str]


def _stated(field: Field, cell: np.ndarray) -> str:
    if field.kind == "number" and not np.isnan(cell[0]):
        return f"{field.name} is {bound_text(field, float(cell[0]))}"
    return str(stated(field, cell)[0])


def pushes(model: AdditiveModel, cells: Cells, event: int) -> tuple[list[Push], list[Push]]:
    """What each term adds for the first row: the largest, and then the small or negligible ones."""
    found, rest = list[Push](), list[Push]()
    for term in model.terms:
        values = (_stated(model.schema.fields[i], cells.columns[i][:1]) for i in term.indices)
        is_new = any(places[0] == UNSEEN for places in term.places(cells))
        found.append(Push(" and ".join(values) + (" (unseen)" if is_new else ""), term.of(cells)[:, 0]))
    sizes = [
        abs(float(model.towards(event, p.scores - p.scores.mean() * (len(p.scores) > 1)))) for p in found
    ]
    shown = list[Push]()
    for at in np.argsort(np.negative(sizes), kind="stable"):
        # A negligible term is shown only where it matters to this row, as for a rare label.
        is_minor = model.terms[at].is_negligible and sizes[at] < max(sizes) / 4
        (rest if is_minor or len(shown) == _MOST_PUSHES else shown).append(found[at])
    return shown, rest


def _joined(small: list[Push]) -> list[Push]:
    """Several small pushes as one."""
    if len(small) < 2:
        return small
    return [Push(counted(len(small), "smaller effect"), np.sum([push.scores for push in small], axis=0))]


def _is_sum(model: AdditiveModel) -> bool:
    """Whether the score is the prediction itself, so that the baseline is the average."""
    return model.schema.is_numeric and model.link == "identity"


def waterfall_of(model: AdditiveModel, cells: Cells, event: int) -> Waterfall:
    """The steps from the overall rate or the base amount to the first row's prediction."""
    (shown, rest), schema = pushes(model, cells, event), model.schema
    overall = schema.objective().estimates(model.totals)
    start = model.baseline if schema.is_numeric else model.loss.baseline(overall[-len(model.baseline) :])
    shown += _joined(rest)
    if np.abs(model.baseline - start).max() > 1e-9:
        shown.append(Push(TO_BASELINE, model.baseline - start))
    scores = np.cumsum([start, *(push.scores for push in shown)], axis=0).T
    labels, reached = [push.label for push in shown], model.loss.estimates(scores)[:, event]
    if model.is_floored and reached[-1] < 0:
        labels, reached = [*labels, FLOOR], np.append(reached, 0.0)
    steps = np.diff(reached)
    if model.link == "log":
        changes = [change_text(float(push.scores[0])) for push in shown]
    elif schema.is_numeric:
        changes = [effect_text(step, float(np.abs(steps).max()), schema.outcome) for step in steps]
    else:
        changes = [f"{effect_text(round(100 * step, 1))} points" for step in steps]
    first = "Baseline" if _is_sum(model) else "Base amount" if schema.is_numeric else "Overall"
    return Waterfall([first, *labels, "This row"], reached, changes)


def how_to_read(model: AdditiveModel, cells: Cells, event: int) -> str:
    """What the waterfall of chances or of percentages leaves unsaid; empty where amounts simply add up."""
    if _is_sum(model):
        return ""
    schema = model.schema
    overall = level(schema.objective().estimates(model.totals)[event], schema)
    if not schema.is_numeric:
        return (
            "Each effect multiplies the odds reached so far, largest first. The fixed correction is one "
            f"factor for all rows, which makes their chances average out at about the overall {overall}."
        )
    reached = waterfall_of(model, cells, event).reached
    base, end = (level(value, schema) for value in reached[[0, -1]])
    factors = "".join(f" × {factor:.3g}" for factor in reached[1:] / reached[:-1])
    return (
        f"The base, {base}, is the amount for a row whose effects are all 0%. The training rows average "
        f"{overall}. Each percentage is of the amount reached so far: {base}{factors} ≈ {end}."
    )


def working(model: AdditiveModel, cells: Cells, event: int) -> list[Line]:
    """The first row's score as a sum, and its prediction from that. Empty where the two are the same."""
    if _is_sum(model):
        return []
    shown, rest = pushes(model, cells, event)
    parts = [Push("Baseline", model.baseline), *shown, *_joined(rest)]
    lines = [Line(label, fixed(float(model.towards(event, scores)), _DIGITS)) for label, scores in parts]
    scores, schema = model.scores(cells)[:, 0], model.schema
    total, said = float(model.towards(event, scores)), bold(float(model.estimates(cells)[0, event]), _DIGITS)
    power = f"e^{{{fixed(total, _DIGITS)}}}"
    if schema.is_numeric:
        ending = (
            Line("Their sum, a natural log", bold(total, _DIGITS)),
            Line("The amount", rf"{power} \approx {said}"),
        )
        return [*lines, *ending]
    name = quoted(schema.classes[event])
    whole = f"1 + {power}" if len(scores) == 1 else series(f"e^{{{fixed(s, _DIGITS)}}}" for s in scores)
    summed = f"Their sum, the {'log-odds' if len(scores) == 1 else 'score'} of {name}"
    chance = Line(f"The chance of {name}", rf"\frac{{{power}}}{{{whole}}} \approx {said}")
    return [*lines, Line(summed, bold(total, _DIGITS)), chance]

"""A gradient-boosted model's effects in words: how to read them, each term's gist, and what is held."""

from dataclasses import replace

import numpy as np

from infogain.analysis.results import DirectionCost
from infogain.analysis.words import Words
from infogain.data.conditions import Condition
from infogain.data.fields import UNSEEN
from infogain.data.schema import Schema
from infogain.explain.effect_scale import EffectScale
from infogain.explain.phrasing import phrases_of
from infogain.explain.rounding import level
from infogain.explain.survey import spoken
from infogain.models.gradient.model import AdditiveModel
from infogain.models.gradient.monotone import can_be_held
from infogain.models.gradient.terms import Groups, Term
from infogain.wording import in_sentence, listed, quoted, shortened

FEWEST_SUMMED_UP = 30  # The rows that a term's gist rests on; or a tenth of a smaller table's.
_RANGES_OF_A_PAIR = 5
_ROWS = Words()


def how_to_read(model: AdditiveModel, event: int, words: Words = _ROWS) -> str:
    """How a row's effects make its prediction."""
    schema, scale = model.schema, EffectScale(model, event)
    if scale.in_chances:
        return (
            f"In the training {words.plural}, the chance of {quoted(schema.classes[event])} is "
            f"{scale.mark(0)}. Each chart shows where one effect alone takes that chance, all on one scale. "
            "A group’s real rate has its other effects in it too. Effects show what the model does, not "
            "causes."
        )
    causes = f"Effects show what the model does, not what causes {quoted(schema.target)}."
    if scale.in_percent:
        return (
            "Effects multiply. A row starts at a base of "
            f"{level(float(np.exp(model.baseline[0])), schema)}, and each effect raises or lowers that by a "
            "percentage, all on one scale. No prediction is below 0, and those for the training rows add "
            f"up to their real total. {causes}"
        )
    start = float(model.towards(event, model.baseline))
    if schema.is_numeric:
        floor = " A sum below 0 counts as 0, since no amount is below 0." if model.is_floored else ""
        return f"A row starts at {level(start, schema)} and adds one effect from each table.{floor} {causes}"
    odds = "odds" if len(schema.classes) == 2 else "odds against any class whose score stays put"
    return (
        f"A row starts at {f'{start:z.2f}'.replace('-', '−')} and adds one effect from each table. An effect "
        f"of +0.7 doubles its {odds}. Effects show what the model does, not causes."
    )


def name_of(model: AdditiveModel, term: Term) -> str:
    """A term as it stands in a sentence."""
    return " × ".join(spoken(name, model.schema) for name in term.attributes)


def negligible(model: AdditiveModel) -> str:
    """Names the terms that did not help on other rows; empty if there are none."""
    names = [name_of(model, term) for term in model.terms if term.is_negligible]
    they = "It is weak, and" if len(names) == 1 else "They are weak, and"
    return f"Negligible: {listed(names, 12)}. {they} did not help on rows that the fit left out." * bool(
        names
    )


def term_story(model: AdditiveModel, term: Term, event: int, words: Words = _ROWS) -> str:
    """A term's highest and lowest effect, among groups with enough rows to trust."""
    if term.is_negligible:
        return f"{shortened(term.name, 60)} is negligible: it did not help on rows that the fit left out."
    scale, phrases = EffectScale(model, event), phrases_of(model)
    fewest = int(np.clip(term.rows.sum() // 10, 1, FEWEST_SUMMED_UP))
    pooled = _pooled(replace(term, effects=scale.places(term)[None]), fewest)
    places, rows, cells = pooled.effects.ravel(), pooled.rows.ravel(), pooled.conditions()
    if len(seen := np.flatnonzero(rows >= fewest)) < 2:
        name = shortened(term.name, 60)
        return f"The groups that {name} sets apart have under {words.count(fewest)} each, too few to sum up."
    high, low = seen[places[seen].argmax()], seen[places[seen].argmin()]
    if high == low:
        return f"{shortened(term.name, 60)} has the same effect on every large group."
    extra = " That is on top of what each does alone." if len(term.indices) == 2 else ""
    if scale.in_chances:
        ends = (
            f"Where {phrases.rule(cells[at], 2)} ({words.count(rows[at])}), {scale.text(places[at])}."
            for at in (high, low)
        )
        return " ".join(ends) + extra
    least, most = (
        f"{scale.mark(places[at])} for the {words.count(rows[at])} where {phrases.rule(cells[at], 2)}"
        for at in (low, high)
    )
    return f"From {least}, to {most}.{extra}"


def _pooled(term: Term, fewest: int) -> Term:
    """The term with neighbouring groups joined until each has `fewest` rows, and their effects averaged.

    Labels are neighbours if their effects are next in size. Those of a pair are not joined.
    """
    sums, rows, groups = term.effects[0] * term.rows, term.rows, list(term.groups)
    if is_pair := len(groups) == 2:
        fewest = max(fewest, rows.sum() // _RANGES_OF_A_PAIR)
    elif not can_be_held(groups[0][0].field):
        order = np.argsort(term.effects[0], kind="stable")
        sums, rows, groups = sums[order], rows[order], [tuple(groups[0][at] for at in order)]
    for place, own in enumerate(groups):
        if can_be_held(own[0].field) or not is_pair:
            firsts = _firsts(np.moveaxis(rows, place, 0).reshape(len(own), -1).sum(axis=1), own, fewest)
            sums, rows = (np.add.reduceat(table, firsts, place) for table in (sums, rows))
            spans = zip(firsts, [*firsts[1:], len(own)], strict=True)
            groups[place] = tuple(_joined(own[first:last]) for first, last in spans)
    return Term(term.indices, tuple(groups), (sums / np.maximum(rows, 1))[None], rows)


def _firsts(rows: np.ndarray, groups: Groups, fewest: int) -> list[int]:
    """Where each run of groups with `fewest` rows starts, and then those that lie outside an order."""
    joinable, firsts = sum(not _is_aside(group) for group in groups), [0]
    for at in range(1, joinable):
        if min(rows[firsts[-1] : at].sum(), rows[at:joinable].sum()) >= fewest:
            firsts.append(at)
    return [*firsts, *range(max(joinable, 1), len(groups))]


def _is_aside(group: Condition) -> bool:
    """Whether it is the blanks of a number or a scale, or a label off the scale."""
    field = group.field
    return can_be_held(field) and (group.only_blank or (field.is_scale and group.codes[0] >= field.on_scale))


def _joined(groups: Groups) -> Condition:
    if groups[0].kind != "category":
        return replace(groups[0], high=groups[-1].high)
    codes = sorted(
        (code for group in groups for code in group.codes), key=lambda code: (code == UNSEEN, code)
    )
    return Condition(groups[0].field, any(group.blank for group in groups), tuple(codes))


def towards_event(schema: Schema, event: int) -> int:
    """1 if the event is what `monotone` speaks of, and -1 if it is the earlier of two classes."""
    return -1 if len(schema.classes) == 2 and event == 0 else 1


def held(model: AdditiveModel, event: int) -> str:
    """Which effects only rise or only fall, and which held columns have none. Empty if none is held."""
    used = {model.schema.attributes[index] for index in model.used}
    schema, sign = model.schema, towards_event(model.schema, event)
    outcome = (
        shortened(schema.target, 40)
        if schema.is_numeric
        else f"the chance of {quoted(schema.classes[event])}"
    )
    ways = [
        f"only {verb} with {listed(names, 6)}"
        for verb, way in (("rises", sign), ("falls", -sign))
        if (names := [shortened(name, 40) for name, own in model.monotone if own == way and name in used])
    ]
    said = [f"In this model, for every row, {outcome} {', and '.join(ways)}."] if ways else []
    if unused := [shortened(name, 40) for name, _ in model.monotone if name not in used]:
        them = "them" if len(unused) > 1 else "it"
        said.append(f"With {listed(unused, 6)} held to one direction, the model makes no use of {them}.")
    return " ".join(said)


def cost_of_holding(cost: DirectionCost, schema: Schema) -> str:
    """Whether holding effects to a direction cost more than luck could, with both models' results."""
    held, free = cost.held, cost.free
    if held.is_numeric:
        scale = 10 * abs(held.mae - free.mae) if cost.is_clear else 0.0
        own, other = (level(scores.mae, schema, scale) for scores in (held, free))
        result, is_worse = f"it is off by {own} on average", held.mae > free.mae
    elif np.isnan(held.mean_auc - free.mean_auc):
        return "The rows that judge it cannot tell what that cost."
    else:
        own, other = (f"{scores.mean_auc:.1%}" for scores in (held, free))
        result = f"given one row of each class, it tells which is which {own} of the time (its AUC)"
        is_worse = held.mean_auc < free.mean_auc
    if own == other or not is_worse:
        verdict = "That cost nothing"
    elif cost.is_clear is None:
        verdict = "That cost some fit, though too few rows are held out to say if it matters"
    else:
        verdict = (
            "That cost more than luck explains" if cost.is_clear else "That cost too little to tell from luck"
        )
    return f"{verdict}: {result}, against {other} with no direction set."


def not_held(names: list[str]) -> str:
    """Says that directions were chosen which this table or target cannot take."""
    return (
        f"Not held to a direction here: {listed([in_sentence(name, 40) for name in names])}. That takes a "
        "number or a scale that is in use, and an amount or two classes as the target."
    )

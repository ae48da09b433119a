"""The arithmetic of an action's effect, of the check on a split, and of what a list gains."""

import math

from infogain.analysis.uplift import UpliftList
from infogain.evaluation.profit import Stakes
from infogain.explain.phrasing import phrases_of
from infogain.explain.uplift import EffectText, rule
from infogain.explain.working import Line, bold, fixed
from infogain.models.trees.history import Step
from infogain.models.uplift.effects import CONFIRMING, Effect
from infogain.models.uplift.tree import UpliftTree


def _minus(first: float, second: float) -> str:
    return f"{fixed(first)} - {fixed(second) if second >= 0 else f'({fixed(second)})'}"


def effect_line(label: str, effect: Effect) -> Line:
    """The treated less the control, with the standard error of that."""
    error = rf"\quad (\text{{standard error }} {fixed(effect.error)})"
    return Line(label, rf"{_minus(effect.treated, effect.control)} \approx {bold(effect.extra)} {error}")


def is_kept(step: Step, proposed: UpliftTree, tree: UpliftTree) -> bool:
    """Whether a step of the `proposed` tree is one of the confirmed `tree` too."""
    node = tree.node_at(step.node.path)
    return node is not None and node.id in tree.step_at


def step_outcome(step: Step, proposed: UpliftTree, tree: UpliftTree) -> str:
    """In a few words, what became of a proposed step."""
    is_confirmed = proposed.agreement(step) >= CONFIRMING
    if is_kept(step, proposed, tree):
        return "confirmed" if is_confirmed else "kept for a confirmed split below it"
    return "dropped, as the tree as a whole was not confirmed" if is_confirmed else "not confirmed"


def step_story(step: Step, proposed: UpliftTree, tree: UpliftTree) -> str:
    """The gap that a step found, and the gap that the checking rows showed."""
    figures, phrases = EffectText(tree), phrases_of(proposed)
    first, second = (proposed.nodes[child] for child in step.children)
    where = f"Where {rule(proposed, step.node)}, the" if step.node.parent else "The"
    asked = phrases.text(step.split.condition(0), 4)
    found, checked = (
        f"{figures.change(one.extra)} against {figures.change(other.extra)}"
        for one, other in ((first.found, second.found), (first.checked, second.checked))
    )
    seen = f"showed {checked}" if math.isfinite(proposed.agreement(step)) else "were too few to tell"
    return (
        f"{where} search set the rows in which {asked} against the rest, and found effects of {found}. "
        f"The checking rows {seen}, so the split is {step_outcome(step, proposed, tree)}."
    )


def check_working(step: Step, proposed: UpliftTree) -> list[Line]:
    """Each branch's effect on the checking rows, and the gap between them in standard errors."""
    if not math.isfinite(score := proposed.agreement(step)):
        return []
    phrases = phrases_of(proposed)
    branches = sorted((proposed.nodes[child] for child in step.children), key=lambda node: -node.found.extra)
    lines = [
        effect_line(f"Checking rows: {phrases.text(step.split.condition(node.branch), 3)}", node.checked)
        for node in branches
    ]
    first, second = (node.checked for node in branches)
    gap, error = (
        _minus(first.extra, second.extra),
        rf"\sqrt{{{fixed(first.error)}^2 + {fixed(second.error)}^2}}",
    )
    bar = rf"\ge {CONFIRMING}" if score >= CONFIRMING else f"< {CONFIRMING}"
    return [
        *lines,
        Line("The gap, in standard errors", rf"\frac{{{gap}}}{{{error}}} \approx {bold(score, 2)} {bar}"),
    ]


def list_working(listing: UpliftList, stakes: Stakes) -> list[Line]:
    """From the list's treated and control rates to the outcomes that it gains, and its profit."""
    value, cost, rows = fixed(stakes.value), fixed(stakes.cost), listing.n_listed
    lines = [Line("Break-even effect", rf"\frac{{{cost}}}{{{value}}} \approx {fixed(stakes.break_even)}")]
    if not rows:
        return lines
    effect, gained = listing.effect_on(rows), float(listing.gained(rows)[0])
    is_raised = listing.tree.action.goal == "raise"
    each = _minus(effect.treated, effect.control) if is_raised else _minus(effect.control, effect.treated)
    profit = rf"{value} \times {fixed(gained, 2)} - {cost} \times {fixed(rows)}"
    return [
        *lines,
        Line(
            "Gained: rows times treated less control"
            if is_raised
            else "Prevented: rows times control less treated",
            rf"{fixed(rows)} \times ({each}) \approx {fixed(gained, 2)}",
        ),
        Line("Profit", rf"{profit} \approx {bold(float(listing.profit(stakes, rows)[0]), 2)}"),
    ]

"""What an action changes, overall and by segment, in plain sentences."""

import math

from infogain.analysis.uplift import UpliftFinding
from infogain.analysis.words import Words
from infogain.data.phrases import with_unit
from infogain.explain.phrasing import phrases_of
from infogain.explain.rounding import UNKNOWN, amount, percent
from infogain.models.trees.history import Step
from infogain.models.trees.nodes import Node, Stop
from infogain.models.uplift.effects import Effect
from infogain.models.uplift.tree import UNCLEAR, UpliftNode, UpliftTree
from infogain.uplift.balance import Imbalance
from infogain.wording import counted, listed, quoted, shortened

_YES = ("yes", "y", "true", "1")
_LABELS_NAMED, _MOST_DECIMALS = 4, 6


class EffectText:
    """Writes a tree's rates or means and their differences, all as finely as its overall effect needs."""

    def __init__(self, tree: UpliftTree) -> None:
        self.is_rate, self._field = not tree.table_schema.is_numeric, tree.table_schema.outcome
        notation = self._field.notation
        self._times = 100 if self.is_rate or (notation and notation.percent) else 1
        self._error = tree.effect.error
        # The last digit shown is worth no more than two standard errors of a rate, or half one of a mean.
        step = self._times * self._error * (2 if self.is_rate else 0.5)
        self._decimals = max(math.ceil(-math.log10(step)), int(self.is_rate)) if step else _MOST_DECIMALS + 1
        self._decimals += self._decimals == 1 and bool(not self.is_rate and notation and notation.currencies)

    def level(self, value: float) -> str:
        """A rate, or a mean amount."""
        if math.isnan(value) or not (
            self.is_rate or (self._decimals <= _MOST_DECIMALS and abs(value) < 1e15)
        ):
            return amount(value, self._field, self._error)
        digits = f"{self._times * abs(value):,.{self._decimals}f}"
        sign = "−" if value < 0 and digits.strip("0.") else ""
        return f"{digits}%" if self.is_rate else sign + with_unit(digits, self._field)

    def size(self, change: float, unit: bool = True) -> str:
        """The size of a change, such as "1.5 points"."""
        size = self.level(abs(change))
        return size.replace("%", " points" if unit else "") if self._times == 100 else size

    def change(self, change: float, unit: bool = True) -> str:
        """A change with its sign, such as "+1.5 points"."""
        size = self.size(change, unit)
        return size if size in (UNKNOWN, self.size(0.0, unit)) else f"{'−' if change < 0 else '+'}{size}"

    def interval(self, effect: Effect, unit: bool = True) -> str:
        return f"{self.change(effect.low, False)} to {self.change(effect.high, unit)}"

    def against(self, effect: Effect) -> str:
        return f"{self.level(effect.treated)} against {self.level(effect.control)}"


def action_name(tree: UpliftTree) -> str:
    """Such as “mailed”, or “offer: B” where the treated rows have more than a plain yes."""
    action = tree.action
    return quoted(action.column if action.treated.lower() in _YES else f"{action.column}: {action.treated}")


def measure(tree: UpliftTree, words: Words) -> str:
    """What the action changes, such as "the share that ordered"."""
    return f"the mean {words.outcome}" if tree.event is None else f"the share that {words.outcome}"


def verdict(tree: UpliftTree, node: Node, has_goal: bool = True) -> str:
    """What the action does to a node's rows. Without a goal, it only raises or lowers."""
    return tree.verdict(node) if has_goal else (UNCLEAR, "raises", "lowers")[tree.nodes[node.id].direction]


def rule(tree: UpliftTree, node: Node, labels: int | None = _LABELS_NAMED) -> str:
    return phrases_of(tree, 500).rule(node.conditions(), labels) if node.parent else "all rows"


def headline(found: UpliftFinding) -> str:
    """The overall effect, and whether it differs between segments."""
    tree, effect, figures = found.tree, found.tree.effect, EffectText(found.tree)
    name, changed = action_name(tree), measure(tree, found.words)
    opening = "Taken at face value, " if found.clear_gaps else "Overall, " if tree.steps else ""
    if effect.direction:
        moves = "raises" if effect.direction > 0 else "lowers"
        said = f"{opening}{name} {moves} {changed} by {figures.size(effect.extra)}"
    else:
        said = f"{opening}{name} makes no clear difference to {changed}"
    directions = {leaf.direction for leaf in tree.segments()} - {0}
    if len(directions) == 2:
        both = (
            "helps some and harms others" if found.has_goal else "raises it for some and lowers it for others"
        )
        return f"{said}, but it {both}."
    return f"{said}, but its effect differs between segments." if tree.steps else f"{said}."


def overall(found: UpliftFinding) -> str:
    """The two groups' rates or means, and the interval of their difference."""
    tree, words, figures = found.tree, found.words, EffectText(found.tree)
    effect, action = tree.effect, tree.action
    treated = words.count(effect.treated_rows, "treated")
    control = f"{effect.control_rows:,} in the control ({quoted(action.control)})"
    first, second = figures.level(effect.treated), figures.level(effect.control)
    if figures.is_rate:
        said = f"{first} of the {treated} {words.outcome}, against {second} of the {control}"
    else:
        said = f"The mean is {first} for the {treated}, against {second} for the {control}"
    weighted = f", weighted by {quoted(tree.schema.weight)}" if tree.schema.weight else ""
    return (
        f"{said}{weighted}: {figures.change(effect.extra)} (95% interval {figures.interval(effect, False)})."
    )


def _segment(found: UpliftFinding, leaf: UpliftNode, among: int) -> str:
    does = verdict(found.tree, leaf, found.has_goal) + ("" if found.has_goal else " it")
    most = " most" if among > 1 else ""
    return f"It {does}{most} where {rule(found.tree, leaf)}: {EffectText(found.tree).against(leaf.effect)}."


def segments(found: UpliftFinding) -> str:
    """Whom the action helps most and harms most, or that no segment is confirmed to differ."""
    tree = found.tree
    if not tree.steps:
        if tree.stops[0] is Stop.ALIKE:
            return "No other column is in use, so there are no segments to compare."
        if tree.stops[0] is Stop.SMALL:
            return "There are too few rows, or outcomes, to look for segments in which its effect differs."
        return (
            "No segment is confirmed to respond differently from the rest. "
            "Differences may exist that are too small for these rows to show."
        )
    ranked, sign = tree.segments(), tree.action.sign
    helped = [leaf for leaf in ranked if leaf.direction == sign]
    said = [_segment(found, leaves[0], len(leaves)) for leaves in (helped, found.harmed) if leaves]
    return (
        " ".join(said) or "The segments differ from each other, though none differs clearly from no effect."
    )


def split_said(tree: UpliftTree, step: Step) -> str:
    """The effects on the two sides of a step."""
    first, second = (EffectText(tree).change(tree.nodes[child].effect.extra) for child in step.children)
    among = f"Among rows where {rule(tree, step.node)}, the" if step.node.parent else "The"
    asked = phrases_of(tree).text(step.split.condition(0), _LABELS_NAMED)
    return f"{among} effect is {first} where {asked}, and {second} for the rest."


def gap(found: UpliftFinding, which: Imbalance) -> str:
    return phrases_of(found.tree).text(which.condition, _LABELS_NAMED)


def imbalance(found: UpliftFinding) -> str:
    """A warning that the groups differ in other ways. Empty if they do not."""
    if not found.clear_gaps:
        return ""
    first, *others = found.clear_gaps
    also = (
        f" They differ in {listed([quoted(o.condition.attribute) for o in others], 3)} too." if others else ""
    )
    shares = [percent(share) for share in (first.treated, first.control)]
    if shares[0] == shares[1]:
        shares = [f"{share:.2%}" for share in (first.treated, first.control)]
    return (
        f"The groups differ more than random assignment explains: {gap(found, first)} for {shares[0]} of the "
        f"treated and {shares[1]} of the control.{also} Unless the action itself caused that, "
        "these figures may not be its doing."
    )


def balance(found: UpliftFinding) -> str:
    """The outcome of comparing the groups in their other attributes."""
    if not found.gaps:
        return "No other column has enough rows to compare the groups by."
    columns = counted(len(found.gaps), "other column")
    if found.clear_gaps:
        return f"The groups differ clearly in {len(found.clear_gaps):,} of {columns}."
    return f"In {columns}, the groups differ no more than random assignment explains."


def basis(found: UpliftFinding) -> str:
    """Which rows found the segments, which confirmed them, and which were left out."""
    root, said = found.proposed.nodes[0], []
    if found.proposed.steps:
        said.append(
            f"Splits were sought in {found.words.count(root.found.rows)}, and kept only if the other "
            f"{root.checked.rows:,} confirmed them. The figures are those of both parts together."
        )
    if found.left_out:
        column = quoted(found.tree.action.column)
        said.append(f"Left out: {found.words.count(found.left_out)} with another {column}, or none.")
    if found.sampled:
        said.append(f"The search and the check of balance use a sample of {found.sampled:,} rows.")
    if unit := found.tree.schema.unit:
        said.append(f"The intervals allow for rows that share their {quoted(unit)}.")
    return " ".join(said)


def prediction_meaning(tree: UpliftTree) -> str:
    """What the tree predicts, such as: how far “mailed” raises the chance that “bought” is “Yes”."""
    target = quoted(tree.schema.target)
    outcome = target if tree.event is None else f"the chance that {target} is {quoted(tree.event)}"
    return f"how far {action_name(tree)} {tree.action.goal}s {outcome}"


def saved_list(tree: UpliftTree, cutoff: float | None, budget: int | None) -> str:
    """Which rows a saved uplift tree puts on the list."""
    if budget or cutoff is None:
        return f"The saved list takes up to {counted(budget or 0, 'row')} that the action helps most."
    return f"The saved list takes the rows that the action helps by {EffectText(tree).size(cutoff)} or more."


def one_row(tree: UpliftTree, node: UpliftNode, cutoff: float | None, has_budget: bool) -> tuple[str, str]:
    """A heading on what the action does for a row that stops at `node`, and the figures behind it."""
    figures, score, effect = EffectText(tree), float(node.estimate[0]), node.effect
    target = shortened(tree.schema.target, 40)
    what = f"its {target}" if tree.event is None else f"its chance of {target} {quoted(tree.event)}"
    heading = f"The action changes {what} by {figures.change(effect.extra)}: {tree.verdict(node)}."
    if score <= 0 or (cutoff is not None and not has_budget):
        heading += f" Decision: {'act' if score > 0 and score >= (cutoff or 0) else 'leave it'}."
    said = (
        f"It meets rule {tree.rule_numbers()[node.id]}: {rule(tree, node)}. Such rows had "
        f"{figures.level(effect.treated)} when treated, against {figures.level(effect.control)} "
        f"(95% interval {figures.interval(effect)})."
    )
    if step := tree.step_at.get(node.id):
        said += f" It stops there, since no training row had its {quoted(step.attribute)}."
    return heading, said

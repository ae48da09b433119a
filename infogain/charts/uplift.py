"""Charts of what an action changes: its tree, its two groups, and what a list gains and earns."""

from collections.abc import Callable
from functools import partial
from textwrap import wrap

import numpy as np
import plotly.graph_objects as go

from infogain.analysis.uplift import UpliftList
from infogain.charts import style
from infogain.charts.gains import band, point
from infogain.charts.node_looks import Looks
from infogain.charts.style import ACCENT, ALERT, MUTED, Trace, axis, figure, line, text
from infogain.charts.tree import draw_tree
from infogain.charts.tree_layout import BAR, Placed
from infogain.evaluation.profit import Stakes
from infogain.explain import uplift_list
from infogain.explain.uplift import EffectText, verdict
from infogain.models.trees.nodes import Node
from infogain.models.uplift.tree import HARMS, HELPS, UNCLEAR, UpliftTree
from infogain.wording import counted

_GREEN = "#009E73"
# By verdict, the colour and the pattern of a treated bar.
_FILLS = {
    HELPS: (_GREEN, ""),
    HARMS: (ALERT, "/"),
    "raises": (style.class_colour(1), ""),
    "lowers": (style.class_colour(0), "/"),
    UNCLEAR: (ACCENT, "."),
}
_POINTS = 41


class ByEffect(Looks):
    """Nodes that show two bars, the treated above the control, and the difference between them."""

    tree: UpliftTree

    def __init__(self, tree: UpliftTree, has_goal: bool) -> None:
        super().__init__(tree)
        self.figures = EffectText(tree)
        self.verdicts = [verdict(tree, node, has_goal) for node in tree.nodes]
        levels = np.array([(node.effect.treated, node.effect.control) for node in tree.nodes])
        start = 0 if levels.min() >= 0 else levels.min() - 0.1 * np.ptp(levels)
        self.lengths = BAR * (levels - start) / (levels.max() - start or 1)

    def bars(self, shown: list[Placed]) -> list[Trace]:
        ids = [placed.node.id for placed in shown]
        lefts, rows = np.array([(placed.x - BAR / 2, placed.row) for placed in shown]).T
        thin = {"type": "bar", "orientation": "h", "width": 0.36, "base": lefts, "hoverinfo": "skip"}
        colours, patterns = zip(*(_FILLS[self.verdicts[id_]] for id_ in ids), strict=True)
        treated = {"x": self.lengths[ids, 0], "y": rows - 0.2, "marker": style.fill([*colours], [*patterns])}
        control = {"x": self.lengths[ids, 1], "y": rows + 0.2, "marker": style.fill(MUTED)}
        present = [said for said in _FILLS if said in {self.verdicts[id_] for id_ in ids}]
        keys = [
            {
                "type": "bar",
                "x": [None],
                "y": [None],
                "marker": style.fill(*_FILLS[said]),
                "name": f"Treated: {said}",
            }
            for said in present
        ]
        return [thin | treated | {"showlegend": False}, *keys, thin | control | {"name": "Control"}]

    def leaf(self, node: Node) -> tuple[str, str]:
        effect = self.tree.nodes[node.id].effect
        return text(self.figures.change(effect.extra)), text(self.figures.against(effect))

    def inner(self, node: Node) -> str:
        return (
            f"{self.figures.change(self.tree.nodes[node.id].effect.extra)} in {counted(node.n_rows, 'row')}"
        )

    def details(self, node: Node) -> list[str]:
        effect, figures = self.tree.nodes[node.id].effect, self.figures
        said = [
            f"Treated: {figures.level(effect.treated)} in {counted(effect.treated_rows, 'row')}",
            f"Control: {figures.level(effect.control)} in {counted(effect.control_rows, 'row')}",
            f"95% interval: {figures.interval(effect)}",
        ]
        return [text(each, 140) for each in said]

    def tile(self, node: Node) -> tuple[str, str]:
        return self.leaf(node)[0], style.PILL

    def leaf_characters(self, top: Node) -> int:
        effects = (node.effect for node in self.tree.nodes)
        return 3 + max(len(self.figures.change(e.extra) + self.figures.against(e)) for e in effects)


def uplift_chart(
    tree: UpliftTree, event: int | None = None, *, has_goal: bool = True, lit: Node | None = None
) -> go.Figure:
    """The tree, with the way to the node `lit` lit up. One without splits is drawn as its two groups."""
    if not tree.steps:
        return _two_groups(tree)
    return draw_tree(tree, focus=lit, lit=lit is not None, looks=ByEffect(tree, has_goal))


def _two_groups(tree: UpliftTree) -> go.Figure:
    """The treated and the control rows' rates or means, and their difference with its interval."""
    effect, figures, action = tree.effect, EffectText(tree), tree.action
    levels = np.array([effect.treated, effect.control, effect.extra])
    ends = np.array([effect.treated, effect.control, effect.high]).clip(min=0)
    said = [
        *map(figures.level, levels[:2]),
        f"{figures.change(effect.extra)} ({figures.interval(effect, False)})",
    ]
    low = min(*levels, effect.low, 0)
    labels, margin = style.end_labels(ends, said, ends.max() or -low or 1, low)
    labels["text"] = [f" {text(each)}" for each in said]
    reach = {"array": [effect.high - effect.extra], "arrayminus": [effect.extra - effect.low]}
    whiskers = {"type": "data", "color": style.INTERVAL, "thickness": 3, "width": 7, **reach}
    traces = [
        style.row_bars(levels[:2], style.fill([ACCENT, MUTED]), hoverinfo="skip"),
        style.dots(
            [effect.extra], [2], {"color": style.INTERVAL, "size": 13}, error_x=whiskers, hoverinfo="skip"
        ),
        labels,
    ]
    ticks = {"tickformat": ".2~%"} if figures.is_rate else style.amount_ticks(levels, tree.schema.outcome)
    names = [f"Treated: {action.treated}", f"Control: {action.control}", "Difference (95% interval)"]
    return figure(
        traces,
        200,
        showlegend=False,
        shapes=[style.rule("x", 0)],
        margin={"l": 8, "r": margin, "t": 8, "b": 8},
        xaxis=axis(**ticks),
        yaxis=style.rows_axis(names),
    )


def _along_list(
    listing: UpliftList, values_at: Callable[[float], np.ndarray], write: Callable[[float], str]
) -> list[Trace]:
    """A line and its interval by the length of the list, dotted where no list goes; and the list's point."""
    rows = np.unique(np.append(np.linspace(0, listing.n_rows, _POINTS).round(), listing.stops))
    values, low, high = np.array([values_at(count) for count in rows.tolist()]).T
    tips = np.array([f"Top {n:,.0f}: {text(write(value))}" for n, value in zip(rows, values, strict=True)])
    parts = [(rows <= listing.n_helped, "Those helped most first", ACCENT, "solid")]
    parts.append((rows >= listing.n_helped, "No sign of help: never listed", ALERT, "dot"))
    lines = [
        line(rows[at], values[at], *looks, **style.hover(tips[at])) for at, *looks in parts if at.sum() > 1
    ]
    own = point(listing.n_listed, float(values_at(listing.n_listed)[0]), "Your list", _GREEN)
    return [band(rows, low, high), *lines, own]


def _across(listing: UpliftList) -> Trace:
    plural = listing.finding.words.plural
    title = text(f"{plural[:1].upper()}{plural[1:]} acted on", 80)
    return axis(title, tickformat=",d", range=[-0.01 * listing.n_rows, 1.02 * listing.n_rows])


def gained_curve(listing: UpliftList, height: int = 330) -> go.Figure:
    """The outcomes that acting on the top of the list gains, beside those of acting on as many at random."""
    traces = _along_list(listing, listing.gained, partial(uplift_list.quantity, listing))
    ends = [0, float(listing.gained(listing.n_rows)[0])]
    if listing.tree.steps:
        traces.insert(-1, line([0, listing.n_rows], ends, "At random", MUTED, "dash", hoverinfo="skip"))
    ticks = style.amount_ticks(ends, listing.tree.schema.outcome)
    up = axis("<br>".join(map(text, wrap(uplift_list.gained_name(listing), 26, max_lines=2))), **ticks)
    return figure(
        traces, height, shapes=[style.rule("y", 0, style.FAINT, "solid")], xaxis=_across(listing), yaxis=up
    )


def uplift_profit_curve(listing: UpliftList, stakes: Stakes) -> go.Figure:
    """Expected profit by the length of the list, with the chosen and the recommended one."""
    traces = _along_list(listing, partial(listing.profit, stakes), partial(uplift_list.money, listing))
    best = listing.recommended(stakes).n_listed
    traces.append(point(best, float(listing.profit(stakes, best)[0]), "Recommended", _GREEN, "circle-open"))
    traces[-1]["marker"]["size"] = 22
    return figure(
        traces, 320, shapes=[style.rule("y", 0)], xaxis=_across(listing), yaxis=axis("Expected profit")
    )

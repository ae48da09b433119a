"""What a drawn node shows: the shares of its classes, or one rate or mean beside the average."""

from abc import ABC, abstractmethod

import numpy as np

from infogain.charts import style
from infogain.charts.style import MUTED, PILL, Trace, text
from infogain.charts.tree_layout import BAR, Placed
from infogain.explain.growth import Levels
from infogain.explain.phrasing import phrases_of
from infogain.models.trees.nodes import Node
from infogain.models.trees.tree import Tree
from infogain.wording import counted, distinct_labels

_CLASS_CHARACTERS = 16
_BAR = {"orientation": "h", "width": 0.74, "hoverinfo": "skip"}
_PLAIN_WASH = "rgba(152,161,178,0.16)"
_AMOUNT, _GREY = 1, 7  # Places in the palette of classes.


class Looks(ABC):
    """How a tree's nodes are drawn and labelled. `times` is the legend's key to a figure such as 4.1×."""

    times = ""

    def __init__(self, tree: Tree) -> None:
        self.tree, self.phrases = tree, phrases_of(tree, 40)

    @abstractmethod
    def bars(self, shown: list[Placed]) -> list[Trace]: ...

    @abstractmethod
    def leaf(self, node: Node) -> tuple[str, str]:
        """Its answer, and the figures behind that, as plain text."""

    @abstractmethod
    def inner(self, node: Node) -> str:
        """The figures beside a question."""

    @abstractmethod
    def details(self, node: Node) -> list[str]:
        """Escaped lines for a tooltip."""

    @abstractmethod
    def tile(self, node: Node) -> tuple[str, str]:
        """Its escaped text and its colour in the overview."""

    @abstractmethod
    def leaf_characters(self, top: Node) -> int:
        """The most that `leaf` takes under `top`."""

    def wash(self, node: Node) -> str:
        """The colour of its box."""
        return _PLAIN_WASH

    def ending(self, node: Node, grown: Tree) -> str:
        """Escaped words for a node with nothing drawn below it: its answer, or how much is folded in it."""
        if node.id not in grown.step_at:
            return "<b>{}</b>  {}".format(*self.leaf(node))
        hidden = sum(below.id not in grown.step_at for below in grown.walk(node))
        return f"<b>⊕</b> {counted(hidden, 'leaf', 'leaves')}"


class ByClass(Looks):
    """Nodes that show the share of each class."""

    def __init__(self, tree: Tree) -> None:
        super().__init__(tree)
        self.names = distinct_labels(tree.schema.class_names, _CLASS_CHARACTERS)

    def bars(self, shown: list[Placed]) -> list[Trace]:
        shares = np.array([placed.node.shares for placed in shown])
        lefts, rows = np.array([(placed.x - BAR / 2, placed.row) for placed in shown]).T
        starts, names = lefts[:, None] + BAR * (shares.cumsum(axis=1) - shares), self.tree.schema.class_names
        return [
            style.class_bar(k, names, base=starts[:, k], x=BAR * shares[:, k], y=rows, **_BAR)
            for k in np.flatnonzero(self.tree.nodes[0].counts).tolist()
        ]

    def leaf(self, node: Node) -> tuple[str, str]:
        label = text(self.names[node.majority])
        if self.tree.is_weighted:
            return label, f"{node.shares[node.majority]:.0%} by weight"
        return label, f"{node.counts[node.majority]:,}/{node.n_rows:,}"

    def inner(self, node: Node) -> str:
        return counted(node.n_rows, "row")

    def wash(self, node: Node) -> str:
        return style.class_wash(node.majority, 0.06 + 0.3 * node.shares[node.majority] ** 3)

    def details(self, node: Node) -> list[str]:
        names, of = self.tree.schema.class_names, " of the weight" if self.tree.is_weighted else ""
        largest = [k for k in np.argsort(-node.counts, kind="stable")[:6] if node.counts[k]]
        return [
            f"{text(names[k])}: {counted(node.counts[k], 'row')}, {node.shares[k]:.0%}{of}" for k in largest
        ]

    def tile(self, node: Node) -> tuple[str, str]:
        name, share = self.names[node.majority], node.shares[node.majority]
        return f"{text(name, _CLASS_CHARACTERS)} {share:.0%}", style.class_tint(node.majority, share**2)

    def leaf_characters(self, top: Node) -> int:
        longest = min(max(map(len, self.tree.schema.class_names)), _CLASS_CHARACTERS)
        return (
            longest + 3 + (len("100% by weight") if self.tree.is_weighted else 2 * len(f"{top.n_rows:,}") + 1)
        )


class ByLevel(Looks):
    """Nodes that show a rate or a mean as a bar. Bars start at zero, unless all would then look alike."""

    times = "2× is twice that average"

    def __init__(self, tree: Tree, interest: int) -> None:
        super().__init__(tree)
        self.levels = levels = Levels(tree, interest)
        low, high = levels.values.min(), levels.values.max()
        start = 0 if 0 <= low <= 4 * levels.scale or not tree.schema.is_numeric else low - 0.1 * levels.scale
        self.lengths = (levels.values - start) / (high - start or 1)
        self.is_above = levels.values > levels.average
        self.hue = _AMOUNT if tree.schema.is_numeric else interest  # A class keeps its colour on every page.

    def bars(self, shown: list[Placed]) -> list[Trace]:
        ids = np.array([placed.node.id for placed in shown])
        lefts, rows = np.array([(placed.x - BAR / 2, placed.row) for placed in shown]).T
        average, subject = self.levels.worded(self.levels.average), self.levels.subject
        overall = f"the training average, {average} {subject}"
        if self.tree.schema.is_numeric:
            overall = f"the {subject}, {average}"
        place = {"type": "bar", "base": lefts, "y": rows, "showlegend": False, **_BAR}
        above, below = style.class_fill(self.hue), style.fill(MUTED)
        fills = [above if is_above else below for is_above in self.is_above[ids]]
        marker = style.fill([f["color"] for f in fills], [f["pattern"]["shape"] for f in fills])
        keys = [
            {"type": "bar", "x": [None], "y": [None], "marker": fill, "name": text(name, 90)}
            for fill, name in ((above, f"Above {overall}"), (below, "Not above"))
        ]
        track = {**place, "x": np.full(len(ids), BAR), "marker": style.fill(PILL)}
        return [track, {**place, "x": BAR * self.lengths[ids], "marker": marker}, *keys]

    def leaf(self, node: Node) -> tuple[str, str]:
        lift = self.levels.lift(node) if node.parent else ""
        return text(self.levels.text(node)), self._rows(node) + (f" · {lift}×" if lift else "")

    def inner(self, node: Node) -> str:
        return f"{self.levels.text(node)} {self._rows(node)}"

    def wash(self, node: Node) -> str:
        if not self.is_above[node.id]:
            return _PLAIN_WASH
        lead = (self.lengths[node.id] - self.lengths[0]) / (self.lengths.max() - self.lengths[0] or 1)
        return style.class_wash(self.hue, 0.14 + 0.3 * lead)

    def _rows(self, node: Node) -> str:
        if self.tree.schema.is_numeric:
            return f"in {counted(node.n_rows, 'row')}"
        return f"of {node.n_rows:,}" if node.parent else f"of {counted(node.n_rows, 'row')}"

    def details(self, node: Node) -> list[str]:
        return [counted(node.n_rows, "training row"), text(self.levels.sentence(node), 140)]

    def tile(self, node: Node) -> tuple[str, str]:
        apart = abs(self.lengths[node.id] - self.lengths[0]) / (
            np.abs(self.lengths - self.lengths[0]).max() or 1
        )
        side = self.hue if self.is_above[node.id] else _GREY
        return text(self.levels.text(node)), style.class_tint(side, apart)

    def leaf_characters(self, top: Node) -> int:
        widest = max(len(self.levels.worded(end)) for end in np.percentile(self.levels.values, [0, 100]))
        return max(widest, 4) + len(f" {self._rows(top)} · 0.99×")


def looks_of(tree: Tree, interest: int | None) -> Looks:
    return ByClass(tree) if interest is None and not tree.schema.is_numeric else ByLevel(tree, interest or 0)

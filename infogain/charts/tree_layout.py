"""Place a tree's nodes, left to right, so that nothing can overlap.

Leaves take the even rows, and each inner node takes an odd row between two of its subtrees. No other node,
edge or label then enters an inner node's row, which leaves its question all the room to its right.
"""

import textwrap
from dataclasses import dataclass

from infogain.data.phrases import ALL_BUT, Phrases
from infogain.explain.phrasing import phrases_of
from infogain.models.trees.nodes import Node
from infogain.models.trees.tree import Tree
from infogain.wording import shortened

MAX_LEAVES = 20
MAX_LEVELS = 9
MAX_WIDTH = 970  # What a screen of 1366 px leaves beside the sidebar.
_SPARE = 30
BAR = 48
GAP = 9
_LINE, _SHORT_LINE = 28, 11  # The most characters on a line of a label, and the fewest that it is cut to.


@dataclass
class Placed:
    """A node's place. `x` is the middle of its bar in pixels, and `label` the lines on the edge into it."""

    node: Node
    parent: "Placed | None"
    children: list["Placed"]
    row: int = 0
    x: float = 0
    label: tuple[str, ...] = ()

    @property
    def label_width(self) -> int:
        return max(map(len, self.label), default=0)


@dataclass(frozen=True)
class Layout:
    """The placed nodes, each before its children."""

    nodes: list[Placed]
    rows: int
    width: float
    font: int

    @property
    def character(self) -> float:
        return character_width(self.font)


def character_width(font: int) -> float:
    return 0.5 * font


def _opened(tree: Tree, top: Node, focus: Node | None, levels: int) -> dict[int, list[Node]]:
    """The children drawn under each node: the way to `focus` first, then in the order of growth."""
    way = focus.lineage()[top.depth :] if focus else []
    way = way if way and way[0] is top else []
    opened: dict[int, list[Node]] = {}
    visible, leaves = {top.id}, 1
    for node in [*way, *(step.node for step in tree.steps)]:
        children = list(tree.children(node))
        too_deep = node.depth - top.depth >= (MAX_LEVELS if node in way else levels)
        if not children or too_deep or node.id in opened or node.id not in visible:
            continue
        if leaves + len(children) - 1 > MAX_LEAVES:
            if node is not top and node not in way:
                continue
            largest = sorted(children, key=lambda child: (child not in way, -child.n_rows))
            children = sorted(largest[: max(MAX_LEAVES - leaves + 1, 4)], key=lambda child: child.id)
        opened[node.id] = children
        visible.update(child.id for child in children)
        leaves += len(children) - 1
    return opened


def _arranged(
    node: Node, parent: Placed | None, opened: dict[int, list[Node]], first_row: int
) -> list[Placed]:
    placed = Placed(node, parent, [], first_row)
    found, gaps = [placed], []
    for child in opened.get(node.id, []):
        below = _arranged(child, placed, opened, first_row)
        placed.children.append(below[0])
        found += below
        first_row = max(other.row for other in below) + 2
        gaps.append(first_row - 1)
    if gaps:
        middle = (placed.children[0].row + placed.children[-1].row) / 2
        placed.row = min(gaps[:-1], key=lambda gap: abs(gap - middle))
    return found


def _edge_text(node: Node, room: int, phrases: Phrases) -> str:
    """The words on the edge into a node, with as many of a subset's values as fit."""
    if node.via is None:
        return ""
    condition = node.via.condition(node.branch)
    fitting = (label for limit in (6, 4, 3, 2, 1) if len(label := phrases.label(condition, limit)) <= room)
    if fits := next(fitting, ""):
        return " ".join(fits.split())
    label = phrases.label(condition, 1)
    if len(condition.levels) < 2:
        return shortened(label, room)
    if label.startswith(ALL_BUT):
        return f"not {shortened(label.removeprefix(ALL_BUT), max(room - 4, 5))}"
    first, word, others = label.rpartition(" or ")
    return shortened(first, max(room - len(word + others), 5)) + word + others


def _wrapped(node: Node, width: int, phrases: Phrases) -> tuple[str, ...]:
    """At most three lines, broken at spaces and slashes where that is possible."""
    if node.via and node.via.field.kind != "category":  # A threshold is never cut short.
        return tuple(_edge_text(node, 60, phrases).replace(" or ", "\nor ").split("\n"))
    texts = (_edge_text(node, room, phrases).replace("/", "/\0 ") for room in range(3 * width, 0, -2))
    lines = next((lines for text in texts if len(lines := textwrap.wrap(text, width)) <= 3), ["…"])
    return tuple(line.replace("\0 ", "").replace("\0", "") for line in lines)


def lay_out(
    tree: Tree, top: Node, focus: Node | None, leaf_characters: int, width: int = MAX_WIDTH
) -> Layout:
    """A layout of as many levels as fit `width`. `leaf_characters` is the length of a leaf's text."""
    phrases = phrases_of(tree, 90)
    for levels in range(MAX_LEVELS, 2, -1):
        nodes = _arranged(top, None, _opened(tree, top, focus, levels), 0)
        layout = _spaced(nodes, leaf_characters, width - _SPARE, phrases)
        if layout.width <= width:
            break
    return layout


def _spaced(nodes: list[Placed], leaf_characters: int, aimed_width: int, phrases: Phrases) -> Layout:
    """Give nodes that have their rows their labels and their places across."""
    leaves = [placed for placed in nodes if not placed.children]
    font = 17 if len(leaves) <= 6 and max(p.node.depth for p in leaves) - nodes[0].node.depth <= 3 else 13
    character = character_width(font)
    beside_leaves = BAR / 2 + GAP + leaf_characters * character
    around_label = BAR / 2 + 2 * GAP + (24 if font > 13 else 10)

    def needed(leaf: Placed, characters: int) -> float:
        """Where a leaf must stand for its label to have so many characters."""
        label = _edge_text(leaf.node, characters, phrases)
        return leaf.parent.x + around_label + character * len(label) if leaf.parent else BAR / 2

    def leaf_column(characters: int) -> float:
        return max(needed(leaf, characters) for leaf in leaves)

    inner = [placed for placed in nodes if placed.parent and placed.children]
    for placed in inner:
        placed.label = _wrapped(placed.node, _LINE, phrases)
    narrowest: set[int] = set()
    while True:  # Narrow the widest label on the longest way, until every way fits.
        nodes[0].x = BAR / 2
        for placed in inner:
            placed.x = (placed.parent or placed).x + around_label + character * placed.label_width
        last = max(leaves, key=lambda leaf: needed(leaf, 2 * _SHORT_LINE))
        way = [p for p in inner if p.node in last.node.lineage() and p.node.id not in narrowest]
        if not way or needed(last, 2 * _SHORT_LINE) + beside_leaves <= aimed_width:
            break
        widest = max(way, key=lambda placed: placed.label_width)
        before = widest.label_width
        widest.label = _wrapped(widest.node, max(before - 1, _SHORT_LINE), phrases)
        if widest.label_width >= before:
            narrowest.add(widest.node.id)
    # The deepest question needs room too.
    deepest = max(placed.x for placed in nodes) + BAR + 60 * (len(nodes) > 1)
    column = max(min(leaf_column(70), aimed_width - beside_leaves), leaf_column(_SHORT_LINE), deepest)
    for leaf in leaves:
        leaf.x = column if leaf.parent else BAR / 2
        if leaf.parent:
            room = int((column - leaf.parent.x - around_label) / character + 0.01)
            leaf.label = (_edge_text(leaf.node, room, phrases),)
    return Layout(nodes, 2 * len(leaves) - 1, column + beside_leaves, font)

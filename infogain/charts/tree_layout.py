"""What the tree's three pictures share: which nodes are drawn, in which rows, and the words on a branch.

Leaves take the even rows, and each inner node takes an odd row between two of its subtrees.
"""

import re
from dataclasses import dataclass
from typing import Literal

from infogain.data.phrases import ALL_BUT, Phrases
from infogain.models.trees.nodes import Node
from infogain.models.trees.tree import Tree
from infogain.wording import shortened

MAX_LEAVES = 20
MAX_LEVELS = 9
MAX_WIDTH = 970  # What a screen of 1366 px leaves beside the sidebar.
BAR = 48
GAP = 9


@dataclass
class Placed:
    """A node's place. `x` is the middle of its bar in pixels, and `label` the lines that lead into it.

    A node that is drawn as a box runs from `left` to `right`.
    """

    node: Node
    parent: "Placed | None"
    children: list["Placed"]
    row: float = 0
    x: float = 0
    label: tuple[str, ...] = ()
    left: float = 0
    right: float = 0

    @property
    def leaves(self) -> int:
        """How many leaves are drawn under it."""
        return sum(child.leaves for child in self.children) or 1


@dataclass(frozen=True)
class Layout:
    """The placed nodes, each before its children."""

    form: Literal["links", "outline", "boxes"]
    nodes: list[Placed]
    rows: int
    row_height: float
    width: float
    font: int

    @property
    def character(self) -> float:
        return character_width(self.font)


def path_text(node: Node) -> str:
    """A node's address, in clicks and in links."""
    return ".".join(map(str, node.path)) or "root"


def character_width(font: int) -> float:
    return 0.5 * font


def arrange(
    tree: Tree, top: Node, focus: Node | None, levels: int = MAX_LEVELS, most: int = MAX_LEAVES
) -> list[Placed]:
    """The nodes to draw under `top`, in their rows. Past so many `levels`, or `most` leaves, they fold."""
    return _arranged(top, None, _opened(tree, top, focus, levels, most), 0)


def _opened(tree: Tree, top: Node, focus: Node | None, levels: int, most: int) -> dict[int, list[Node]]:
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
        if leaves + len(children) - 1 > most:
            if node is not top and node not in way:
                continue
            largest = sorted(children, key=lambda child: (child not in way, -child.n_rows))
            children = sorted(largest[: max(most - leaves + 1, 4)], key=lambda child: child.id)
        opened[node.id] = children
        visible.update(child.id for child in children)
        leaves += len(children) - 1
    return opened


def _arranged(
    node: Node, parent: Placed | None, opened: dict[int, list[Node]], first_row: float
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


def branch_text(node: Node, room: int, phrases: Phrases) -> str:
    """The words on the branch into a node, with as many of a subset's values as fit."""
    if node.via is None:
        return ""
    condition = node.via.condition(node.branch)
    if condition.kind != "category":  # A threshold is never cut short.
        return phrases.label(condition)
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


def pieces(words: str) -> list[str]:
    """The parts between which a line may break: after a space, or a hyphen, slash or underscore in a word."""
    return re.split(r"(?<= )(?!others?$)|(?<=[^\W\d][-/_])", " ".join(words.split()))


def wrap(words: str, width: int) -> list[str]:
    """Lines of at most `width` characters. A part that is longer is broken anywhere."""
    lines = [""]
    for piece in pieces(words):
        if lines[-1] and len(lines[-1] + piece.rstrip()) > width:
            lines.append("")
        lines[-1] += piece
        while len(lines[-1].rstrip()) > width:
            lines[-1:] = lines[-1][:width], lines[-1][width:]
    return [line.rstrip() for line in lines if line]


def branch_lines(node: Node, width: int, most: int, phrases: Phrases) -> list[str]:
    """The words on the branch into a node, on at most `most` lines of `width` characters."""
    texts = (branch_text(node, room, phrases) for room in range(most * width, 0, -2))
    fitting = (lines for words in texts if len(lines := wrap(words, width)) <= most)
    return next(fitting, [shortened(branch_text(node, width, phrases), width)])

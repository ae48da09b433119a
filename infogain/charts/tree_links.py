"""A tree as nodes joined by lines: the textbook's picture of a small tree, or an outline of a larger one.

In the textbook's picture no other node, line or label enters an inner node's row, which leaves its question
all the room to its right. An outline gives each node a line of its own, and so fits a slide or a phone.
"""

import html

from infogain.charts import style
from infogain.charts.node_looks import Looks
from infogain.charts.style import ACCENT, ACCENT_WASH, FAINT, MUTED, Trace, text
from infogain.charts.tree_layout import (
    BAR,
    GAP,
    Layout,
    Placed,
    branch_lines,
    branch_text,
    character_width,
    path_text,
)
from infogain.models.trees.nodes import Node
from infogain.models.trees.tree import Tree
from infogain.wording import as_question, counted, shortened

_MOST_LEAVES, _MOST_LEVELS, _FONT = 6, 3, 17
_LINE, _SHORT_LINE = 20, 11  # The most characters on a line of a label, and the fewest that it is cut to.
_OUTLINE_WIDTH, _OUTLINE_HEIGHT, _INDENT = 410, 340, 14
_PILL = {"bgcolor": style.PILL, "borderpad": 1, "xanchor": "left", "align": "left", "showarrow": False}


def lay_out(nodes: list[Placed], looks: Looks, width: float) -> Layout | None:
    """The textbook's layout of nodes that have their rows. None if they are too many, or pass `width`."""
    top, leaves = nodes[0], [placed for placed in nodes if not placed.children]
    if len(leaves) > _MOST_LEAVES or max(leaf.node.depth for leaf in leaves) - top.node.depth > _MOST_LEVELS:
        return None
    character, phrases = character_width(_FONT), looks.phrases
    beside_leaves = BAR / 2 + GAP + looks.leaf_characters(top.node) * character
    around_label = BAR / 2 + 2 * GAP + 24

    def leaf_column(characters: int) -> float:
        """Where the leaves must stand for their labels to have so many characters."""
        lengths = ((leaf.parent, len(branch_text(leaf.node, characters, phrases))) for leaf in leaves)
        return max(parent.x + around_label + character * n if parent else BAR / 2 for parent, n in lengths)

    top.x = BAR / 2
    for placed in nodes:
        if placed.parent and placed.children:
            placed.label = tuple(branch_lines(placed.node, _LINE, 2, phrases))
            placed.x = placed.parent.x + around_label + character * max(map(len, placed.label))
    deepest = max(placed.x for placed in nodes) + BAR + 60 * (len(nodes) > 1)  # Its question needs room too.
    column = max(min(leaf_column(70), width - beside_leaves), leaf_column(_SHORT_LINE), deepest)
    for leaf in leaves:
        if leaf.parent:
            room = int((column - leaf.parent.x - around_label) / character + 0.01)
            leaf.x, leaf.label = column, (branch_text(leaf.node, room, phrases),)
    fits = column + beside_leaves <= width + 0.01
    return Layout("links", nodes, 2 * len(leaves) - 1, 36, column + beside_leaves, _FONT) if fits else None


def outline(nodes: list[Placed], width: float) -> Layout:
    """A layout with each node on a line of its own, a little to the right of its parent."""
    for row, placed in enumerate(nodes):
        placed.row, placed.x = row, placed.parent.x + _INDENT if placed.parent else BAR / 2
    row_height = min(max(_OUTLINE_HEIGHT / len(nodes), 20), 30)
    return Layout("outline", nodes, len(nodes), row_height, min(width, _OUTLINE_WIDTH), style.FONT_SIZE)


def _question(placed: Placed, grown: Tree, looks: Looks, room: int) -> str:
    """What stands beside a node in the textbook's picture: its question, or its answer."""
    step = grown.step_at.get(placed.node.id)
    if step is None or not placed.children:
        return looks.ending(placed.node, grown)
    after = f"  {looks.inner(placed.node)}{'  (by hand)' if step.by_hand else ''}"
    return f"<b>{as_question(text(step.attribute, max(room - len(after), 8)))}</b>  {text(after, 200)}"


def _outline_line(placed: Placed, grown: Tree, looks: Looks, room: int) -> str:
    """What stands beside a node in an outline: the branch into it, and a leaf's answer."""
    node, step = placed.node, grown.step_at.get(placed.node.id)
    if step is None:
        answer = looks.leaf(node)[0]
        after, length = f" → <b>{answer}</b>", len(html.unescape(answer)) + 4
    else:
        hidden = len(step.children) - len(placed.children)
        after = f" ⊕ {counted(hidden, 'more branch', 'more branches')}" if placed.children else " ⊕"
        after = after if hidden else ""
        length = len(after) + 1
    if node.via is None:
        return f"All {counted(node.n_rows, 'row')}{after}"
    room -= length + 6 * (placed.parent is None)
    name = shortened(node.via.attribute, max(room // 2, room - 2 - len(branch_text(node, 99, looks.phrases))))
    label = branch_text(node, max(room - len(name) - 2, 8), looks.phrases)
    colon = "" if label[0] in "≤≥>" and node.via.field.kind != "category" else ":"
    above = "" if placed.parent else "… and "  # The outline starts below the root.
    return f"{above}{text(name)}{colon} {text(label, 200)}{after}"


def _link(placed: Placed, parent: Placed, form: str) -> str:
    """The path from a parent to its child, with one corner."""
    bend, end = 0.4 if placed.row > parent.row else -0.4, f"L{placed.x - BAR / 2},{placed.row}"
    if form == "outline":
        stem = parent.x - BAR / 2 + _INDENT / 3
        return f"M{stem},{parent.row + bend} L{stem},{placed.row} {end}"
    corner = f"L{parent.x},{placed.row - bend} Q{parent.x},{placed.row} {parent.x + GAP},{placed.row}"
    return f"M{parent.x},{parent.row + bend} {corner} {end}"


def draw(
    layout: Layout, shown: list[Placed], grown: Tree, looks: Looks, focus: Node | None, way: list[Node]
) -> tuple[list[Trace], list[Trace]]:
    """The lines and the words of the nodes that are `shown`. Links to those not yet grown are dotted."""
    shapes, words, font = [], [], {"size": layout.font}
    for placed in sorted(layout.nodes, key=lambda p: (p.node.id < len(grown.nodes), p.node in way)):
        node, parent = placed.node, placed.parent
        if parent is None:
            continue
        stroke: Trace = {"color": FAINT, "width": 1.5, "dash": "dot"}
        if node.id < len(grown.nodes):
            width = 1.5 if layout.form == "outline" else 1.2 + 8 * node.n_rows / shown[0].node.n_rows
            stroke = {"color": ACCENT if node in way else MUTED, "width": width + 2 * (node in way)}
        path = _link(placed, parent, layout.form)
        shapes.append({"type": "path", "path": path, "line": stroke, "layer": "below"})
        if placed.label and node.id < len(grown.nodes):
            ink = {"bgcolor": ACCENT, "font": {"color": "white", **font}} if node in way else {"font": font}
            label = "<br>".join(text(line, 200) for line in placed.label)
            words.append({**_PILL, **ink, "x": parent.x + GAP + 1, "y": placed.row, "text": label})
    for placed in shown:
        room = int((layout.width - placed.x - BAR / 2 - GAP) / layout.character) - 2
        said = (_outline_line if layout.form == "outline" else _question)(placed, grown, looks, room)
        caption: Trace = {"name": path_text(placed.node), "text": said, "font": font, "showarrow": False}
        if placed.node is focus:
            caption |= {"bgcolor": ACCENT_WASH, "bordercolor": ACCENT, "borderwidth": 1.5}
        words.append({**caption, "x": placed.x + BAR / 2, "xshift": 3, "y": placed.row, "xanchor": "left"})
    return shapes, words

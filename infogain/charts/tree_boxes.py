"""A tree as nested boxes. Each box is one condition, and is as tall as the leaves that share it.

A leaf's rule is therefore its row, read straight across from the root to the answer.
"""

import html
from collections.abc import Collection, Mapping

import numpy as np

from infogain.charts.node_looks import Looks
from infogain.charts.style import ACCENT, Trace, hover, text
from infogain.charts.tree_layout import (
    BAR,
    GAP,
    MAX_LEVELS,
    MAX_WIDTH,
    Layout,
    Placed,
    arrange,
    branch_lines,
    branch_text,
    character_width,
    path_text,
    pieces,
    wrap,
)
from infogain.models.trees.nodes import Node
from infogain.models.trees.tree import Tree
from infogain.wording import counted, shortened

_FONT, _ROW, _ROOMY_ROW, _ROOMY_LEAVES = 13, 19, 22, 10
_PADDING, _SEAM = 7, 3  # In pixels: inside a box, and between two.
_CHARACTER = character_width(_FONT)
_BY_HAND = " (by hand)"


def _name(node: Node) -> str:
    return " ".join(node.via.attribute.split()) if node.via else "All rows"


def _suffix(node: Node, tree: Tree) -> str:
    return _BY_HAND if node.parent and tree.step_at[node.parent.id].by_hand else ""


def _wishes(placed: Placed, tree: Tree, looks: Looks) -> np.ndarray:
    """Three widths for a box: the least that will do, one that breaks no name, and one with room to spare."""
    node, phrases = placed.node, looks.phrases
    name, suffix = len(_name(node)), len(_suffix(node, tree))
    short, long = (len(branch_text(node, room, phrases)) for room in (18, 44))
    if placed.children:  # It is tall, so its words can wrap.
        parts = pieces(f"{_name(node)} {branch_text(node, 18, phrases)} {looks.inner(node)}")
        least = min(max(len(part.rstrip()) for part in parts), 13)
        figures = len(looks.inner(node)) if node.parent else 0
        whole = max(min(name, 24), min(max(short, figures), 14))
        characters = max(least, 8), whole, max(min(name, 30), min(long, 26))
    else:
        first = len(phrases.label(node.via.condition(node.branch), 1)) if node.via else 0
        whole = max(min(name, 24) + suffix, min(first, 30))
        characters = max(min(name, 16) + suffix, short), whole, max(min(name, 40), long)
    return np.maximum.accumulate(characters) * _CHARACTER + 2 * _PADDING + _SEAM


def _column_edges(nodes: list[Placed], tree: Tree, looks: Looks, room: float) -> np.ndarray:
    """Where each level starts, and where the last ends. They pass `room` only if the least widths do."""
    levels = [placed.node.depth - nodes[0].node.depth for placed in nodes]
    widths = np.zeros((max(levels) + 1, 3))
    for placed, level in sorted(zip(nodes, levels, strict=True), key=lambda pair: not pair[0].children):
        # A leaf runs on through the later columns, so the last need only make up what those lack.
        at, before = (level, 0) if placed.children else (-1, widths[level:-1].sum(axis=0))
        widths[at] = np.maximum(widths[at], _wishes(placed, tree, looks) - before)
    widths = np.maximum.accumulate(widths, axis=1)
    return np.cumsum([0, *(np.interp(room, widths.sum(axis=0), wishes) for wishes in widths)])


def _lines(placed: Placed, tree: Tree, looks: Looks) -> tuple[str, ...]:
    """A box's escaped lines: its attribute, its condition, and its figures if it has children."""
    node, suffix = placed.node, _suffix(placed.node, tree)
    width = int((placed.right - placed.left - 2 * _PADDING - _SEAM) / _CHARACTER + 0.01)
    most = 2 * placed.leaves
    names = (wrap(shortened(_name(node), n) + suffix, width) for n in range(3 * width, 3, -1))
    name = next((lines for lines in names if len(lines) <= min(most // 2, 3)), ["…"])
    figures = wrap(looks.inner(node), width) if placed.children else []
    if placed.children and (undrawn := len(tree.children(node)) - len(placed.children)):
        figures += wrap(f"{counted(undrawn, 'smaller branch', 'smaller branches')} not drawn", width)
    label = branch_lines(node, width, min(max(most - len(name) - len(figures), most // 2), 4), looks.phrases)
    if len(name) + len(label) + len(figures) > most:
        figures = []
    return (
        *(f"<b>{text(line, 200)}</b>" for line in name),
        *(text(line, 200) for line in label),
        *(f'<span style="fill-opacity:0.7">{text(line)}</span>' for line in figures),
    )


def lay_out(tree: Tree, top: Node, focus: Node | None, looks: Looks) -> Layout:
    """A layout of as many levels as fit the page."""
    for levels in range(MAX_LEVELS, 2, -1):
        nodes = arrange(tree, top, focus, levels)
        longest = max(len(html.unescape("  ".join(looks.leaf(placed.node)))) for placed in nodes)
        answers = BAR + 2 * GAP + max(longest, 12) * _CHARACTER
        edges = _column_edges(nodes, tree, looks, MAX_WIDTH - answers - 1)
        if edges[-1] + answers <= MAX_WIDTH:
            break
    for placed in reversed(nodes):
        level = placed.node.depth - top.depth
        placed.left, placed.right = edges[level], edges[level + 1 if placed.children else -1]
        placed.x = edges[-1] + GAP + BAR / 2
        if placed.children:
            placed.row = placed.children[0].row - placed.children[0].leaves + placed.leaves
        placed.label = _lines(placed, tree, looks)
    leaves = nodes[0].leaves
    row_height = _ROOMY_ROW if leaves <= _ROOMY_LEAVES else _ROW
    return Layout("boxes", nodes, 2 * leaves - 1, row_height, float(edges[-1] + answers), _FONT)


def bar_places(shown: list[Placed]) -> dict[int, Placed]:
    """By id, the node whose bar each node has. Only leaves have bars, so the others borrow their first's."""
    places: dict[int, Placed] = {}
    for placed in reversed(shown):
        places[placed.node.id] = places.get(placed.children[0].node.id, placed) if placed.children else placed
    return dict(reversed(places.items()))


def draw(
    layout: Layout,
    shown: list[Placed],
    grown: Tree,
    looks: Looks,
    outlined: Collection[Node | None],
    tips: Mapping[Node, str],
) -> tuple[Trace, list[Trace]]:
    """The boxes and the words of the nodes that are `shown`. One not yet split runs on to its answer."""
    in_order, words, rights = sorted(shown, key=lambda placed: placed.node.id), [], []
    plain = {"font": {"size": layout.font}, "showarrow": False, "xanchor": "left", "align": "left"}
    plain |= {"borderpad": 0, "borderwidth": 0}
    for placed in in_order:
        is_split = bool(placed.children) and placed.node.id in grown.step_at
        lines = [line for line in placed.label if is_split or not line.startswith("<span")]
        words.append(
            {**plain, "x": placed.left, "xshift": _PADDING, "y": placed.row, "text": "<br>".join(lines)}
        )
        rights.append(placed.right if is_split else placed.x - GAP - BAR / 2)
        if not is_split:
            answer = {"x": placed.x + BAR / 2, "xshift": 6, "text": looks.ending(placed.node, grown)}
            words.append({**plain, **answer, "y": placed.row})
    stroke = {"color": ACCENT, "width": [2 * (placed.node in outlined) for placed in in_order]}
    boxes = {
        "type": "bar",
        "orientation": "h",
        "meta": "nested",  # The page lights up the boxes on the way to the one under the pointer.
        "base": [placed.left for placed in in_order],
        "x": [right - placed.left - _SEAM for placed, right in zip(in_order, rights, strict=True)],
        "y": [placed.row for placed in in_order],
        "width": [2 * placed.leaves - _SEAM / layout.row_height for placed in in_order],
        "marker": {"color": [looks.wash(p.node) for p in in_order], "line": stroke, "cornerradius": 4},
        "customdata": [path_text(placed.node) for placed in in_order],
        "showlegend": False,
        **hover(tips[placed.node] for placed in in_order),
    }
    return boxes, words

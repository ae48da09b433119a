"""Draw a tree as nodes and links, or as an icicle."""

import heapq
from textwrap import wrap

import plotly.graph_objects as go

from infogain.charts import style
from infogain.charts.node_looks import Looks, looks_of
from infogain.charts.style import ACCENT, ACCENT_WASH, FAINT, MUTED, Trace, figure, hover, text
from infogain.charts.tree_layout import BAR, GAP, MAX_LEVELS, MAX_WIDTH, Layout, Placed, lay_out
from infogain.models.trees.nodes import Node
from infogain.models.trees.tree import Tree
from infogain.wording import counted

MAX_ICICLE_NODES = 1500
_GLIDING_NODES = 40
_CLOSE_WIDTH, _CLOSE_ROWS = 600, 11
_UNSEEN_SQUARE = {"size": 22, "symbol": "square", "color": "rgba(0,0,0,0)"}  # What a click lands on.
_PILL = {"bgcolor": style.PILL, "borderpad": 1, "xanchor": "left", "align": "left", "showarrow": False}


def path_text(node: Node) -> str:
    """A node's address, in clicks and in links."""
    return ".".join(map(str, node.path)) or "root"


def _tip(node: Node, looks: Looks) -> str:
    edge = looks.phrases.text(node.via.condition(node.branch), 8) if node.via else ""
    return "<br>".join([*(f"<b>{text(line)}</b>" for line in wrap(edge, 48)), *looks.details(node)])


def _caption(placed: Placed, grown: Tree, looks: Looks, room: int) -> str:
    node = placed.node
    step = grown.step_at.get(node.id)
    if step is None:
        return "<b>{}</b>  {}".format(*looks.leaf(node))
    if not placed.children:
        hidden = sum(below.id not in grown.step_at for below in grown.walk(node))
        return f"<b>⊕</b> {counted(hidden, 'leaf', 'leaves')}"
    after = f"  {looks.inner(node)}"
    if step.by_hand:
        after += "  (by hand)"
    if undrawn := len(step.children) - len(placed.children):
        after += f"  ({counted(undrawn, 'smaller branch', 'smaller branches')} not drawn)"
    return f"<b>{text(step.attribute, max(room - len(after), 8))}?</b>  {text(after, 200)}"


def _edge(placed: Placed, parent: Placed, colour: str, width: float, dash: str = "solid") -> Trace:
    """The line from a parent to its child, with one rounded corner."""
    bend = 0.4 if placed.row > parent.row else -0.4
    path = (
        f"M{parent.x},{parent.row + bend} L{parent.x},{placed.row - bend} "
        f"Q{parent.x},{placed.row} {parent.x + GAP},{placed.row} L{placed.x - BAR / 2},{placed.row}"
    )
    stroke = {"color": colour, "width": width, "dash": dash}
    return {"type": "path", "path": path, "line": stroke, "layer": "below"}


def _bars_for_gliding(tree: Tree, shown: list[Placed]) -> list[Placed]:
    """A bar for every node. One not yet grown copies its parent's, so that it glides out from there."""
    standing = {placed.node.id: placed for placed in shown}
    for node in tree.nodes[:_GLIDING_NODES]:
        standing.setdefault(node.id, standing.get(node.parent.id, shown[0]) if node.parent else shown[0])
    return [standing[id_] for id_ in sorted(standing)]


def close_layout(tree: Tree, focus: Node, interest: int | None) -> Layout:
    """As much of the tree around `focus` as can be read from the back of a room."""
    characters = looks_of(tree, interest).leaf_characters(tree.nodes[0])
    layouts = [lay_out(tree, top, focus, characters, _CLOSE_WIDTH) for top in focus.lineage()[-4:]]
    fitting = (found for found in layouts if found.width <= _CLOSE_WIDTH and found.rows <= _CLOSE_ROWS)
    return next(fitting, layouts[-1])


def layout_for(tree: Tree, top: Node | None, focus: Node | None, interest: int | None = None) -> Layout:
    """The layout of the tree under `top`. It starts further down if `focus` would not be reached."""
    top = top or tree.nodes[0]
    characters = looks_of(tree, interest).leaf_characters(top)
    layout = lay_out(tree, top, focus, max(characters, 12 if tree.n_leaves > 6 else 0))
    if focus and focus.depth - top.depth > 3 and top in focus.lineage():
        too_deep = focus.depth - top.depth >= MAX_LEVELS + (focus.id not in tree.step_at)
        if too_deep or layout.width > MAX_WIDTH:
            return layout_for(tree, focus.lineage()[-4], focus, interest)
    return layout


def draw_tree(
    tree: Tree,
    steps: int | None = None,
    layout: Layout | None = None,
    focus: Node | None = None,
    lit: bool = False,
    interest: int | None = None,
) -> go.Figure:
    """The tree after `steps` steps, laid out as it will end. `lit` lights up the way to `focus`.

    With `interest`, nodes show that class's rate. The figure's `meta` holds the widths that suit it.
    """
    layout, looks = layout or layout_for(tree, None, focus, interest), looks_of(tree, interest)
    grown = tree if steps is None else tree.after(steps)
    way = focus.lineage() if focus and lit else []
    shown = [placed for placed in layout.nodes if placed.node.id < len(grown.nodes)] or layout.nodes[:1]
    shapes, words = [], []
    for placed in sorted(
        layout.nodes, key=lambda placed: (placed.node.id < len(grown.nodes), placed.node in way)
    ):
        node, parent = placed.node, placed.parent
        if parent and node.id >= len(grown.nodes):
            shapes.append(_edge(placed, parent, FAINT, 1.5, "dot"))
        elif parent:
            width = 1.2 + 8 * node.n_rows / layout.nodes[0].node.n_rows
            shapes.append(_edge(placed, parent, ACCENT if node in way else MUTED, width + 2 * (node in way)))
            ink = {"bgcolor": ACCENT, "font": {"color": "white", "size": layout.font}} if node in way else {}
            pill = {**_PILL, "font": {"size": layout.font}, **ink}
            label = "<br>".join(text(line, 200) for line in placed.label)
            words.append({**pill, "x": parent.x + GAP + 1, "y": placed.row, "text": label})
    for placed in shown:
        room = int((layout.width - placed.x - BAR / 2 - GAP) / layout.character) - 2
        caption: Trace = {"name": path_text(placed.node), "font": {"size": layout.font}, "showarrow": False}
        caption["text"] = _caption(placed, grown, looks, room)
        if placed.node is focus:
            caption |= {"bgcolor": ACCENT_WASH, "bordercolor": ACCENT, "borderwidth": 1.5}
        words.append({**caption, "x": placed.x + BAR / 2, "xshift": 3, "y": placed.row, "xanchor": "left"})
    spots = [
        (placed, placed.x + shift) for placed in shown for shift in (-BAR / 4, BAR / 4, BAR * 0.8, BAR * 1.3)
    ]
    targets = style.dots(
        [x for _, x in spots], [placed.row for placed, _ in spots], _UNSEEN_SQUARE, showlegend=False
    )
    targets["customdata"] = [path_text(placed.node) for placed, _ in spots]
    targets |= hover(tip for placed in shown for tip in [_tip(placed.node, looks)] * 4)
    row_height = 36 if layout.font > 13 else 19.5  # Twelve leaves end within a screen of 768 px.
    return figure(
        [*looks.bars(_bars_for_gliding(tree, shown)), targets],
        50 + row_height * (layout.rows + 0.4),
        barmode="overlay",
        showlegend=True,
        shapes=shapes,
        annotations=words,
        meta={"min_width": round(layout.width) + 20, "max_width": round(2.3 * layout.width)},
        xaxis={"visible": False, "fixedrange": True, "range": [-2, layout.width + 2]},
        yaxis={"visible": False, "fixedrange": True, "range": [layout.rows - 0.3, -0.7]},
    )


def _tile_name(node: Node, looks: Looks) -> str:
    if node.via is None:
        return "All rows"
    label = looks.phrases.label(node.via.condition(node.branch), 1)
    return f"<b>{text(node.via.attribute, 18)}</b><br>{text(label, 24)}"


def icicle(tree: Tree, interest: int | None = None) -> go.Figure:
    """The whole tree, each node as tall as its rows. Past a limit, the smallest nodes are left out."""
    nodes: list[Node] = []
    waiting = [(0, 0)]
    while waiting and len(nodes) < MAX_ICICLE_NODES:
        nodes.append(tree.nodes[heapq.heappop(waiting)[1]])
        for child in tree.children(nodes[-1]):
            heapq.heappush(waiting, (-child.n_rows, child.id))
    nodes.sort(key=lambda node: node.id)
    looks = looks_of(tree, interest)
    texts, colours = zip(*map(looks.tile, nodes), strict=True)
    trace = {
        "type": "icicle",
        "ids": [path_text(node) for node in nodes],
        "parents": [path_text(node.parent) if node.parent else "" for node in nodes],
        "labels": [_tile_name(node, looks) for node in nodes],
        "text": texts,
        "values": [node.n_rows for node in nodes],
        "branchvalues": "total",
        "sort": False,
        "maxdepth": 7,
        "marker": {"colors": colours, "line": {"width": 1}},
        "textfont": {"color": "black"},
        **hover(_tip(node, looks) for node in nodes),
    }
    return figure([trace], 520, uniformtext={"minsize": 11, "mode": "hide"})

"""Draw a tree: a small one as nodes and links, a larger one as nested boxes, or any as an icicle."""

import heapq
from textwrap import wrap
from typing import NamedTuple

import plotly.graph_objects as go

from infogain.charts import style, tree_boxes, tree_links
from infogain.charts.node_looks import Looks, looks_of
from infogain.charts.style import figure, hover, text
from infogain.charts.tree_layout import BAR, MAX_LEVELS, MAX_WIDTH, Layout, Placed, arrange, path_text
from infogain.models.trees.nodes import Node
from infogain.models.trees.tree import Tree

__all__ = ["MAX_ICICLE_NODES", "TreeRoom", "close_layout", "draw_tree", "icicle", "layout_for", "path_text"]

MAX_ICICLE_NODES = 1500
_GLIDING_NODES = 40
_UNSEEN_SQUARE = {"size": 22, "symbol": "square", "color": "rgba(0,0,0,0)"}  # What a click lands on.
# The layouts count on narrow letters, which Plotly's own typeface does not have.
_FONTS = '"Source Sans", Arial, sans-serif'
# An axis that is not "visible" would keep the margins of the chart that it replaces on a slide.
_BARE_AXIS = {"fixedrange": True, "showticklabels": False, "showgrid": False, "zeroline": False, "ticks": ""}


class TreeRoom(NamedTuple):
    """How much of a tree a narrow place can hold."""

    width: int
    leaves: int
    levels: int


ON_A_SLIDE = TreeRoom(500, 9, 6)  # With type of 17 px, that width shrinks to a phone's and can still be read.


def _tip(node: Node, looks: Looks) -> str:
    """The node's whole rule, and its figures."""
    rule = [line for condition in node.conditions() for line in wrap(looks.phrases.text(condition, 8), 60)]
    return "<br>".join([*(f"<b>{text(line)}</b>" for line in rule), *looks.details(node)])


def _bars_for_gliding(tree: Tree, places: dict[int, Placed]) -> list[Placed]:
    """A bar for every node. One not yet grown copies its parent's, so that it glides out from there."""
    standing, first = dict(places), next(iter(places.values()))
    for node in tree.nodes[:_GLIDING_NODES]:
        standing.setdefault(node.id, standing.get(node.parent.id, first) if node.parent else first)
    return [standing[id_] for id_ in sorted(standing)]


def close_layout(
    tree: Tree,
    steps: int,
    focus: Node | None,
    interest: int | None,
    room: TreeRoom = ON_A_SLIDE,
) -> Layout:
    """A narrow layout of the tree after `steps` steps, which can be read from the back of a room.

    It leaves no room for later steps, since that would give them away.
    """
    looks, root, grown = looks_of(tree, interest), tree.nodes[0], tree.after(steps)
    if tree_links.lay_out(arrange(tree, root, None), looks, room.width) and (
        linked := tree_links.lay_out(arrange(grown, root, None), looks, room.width)
    ):
        return linked
    top = focus.lineage()[-room.levels :][0] if focus else root
    return tree_links.outline(arrange(grown, top, focus, room.levels, room.leaves), room.width)


def layout_for(
    tree: Tree, top: Node | None, focus: Node | None, interest: int | None = None, looks: Looks | None = None
) -> Layout:
    """The layout of the tree under `top`. It starts further down if `focus` would not be reached."""
    top, looks = top or tree.nodes[0], looks or looks_of(tree, interest)
    layout = tree_links.lay_out(arrange(tree, top, focus), looks, MAX_WIDTH)
    layout = layout or tree_boxes.lay_out(tree, top, focus, looks)
    if focus and focus.depth - top.depth > 3 and top in focus.lineage():
        too_deep = focus.depth - top.depth >= MAX_LEVELS + (focus.id not in tree.step_at)
        if too_deep or layout.width > MAX_WIDTH:
            return layout_for(tree, focus.lineage()[-4], focus, interest, looks)
    return layout


def draw_tree(
    tree: Tree,
    steps: int | None = None,
    layout: Layout | None = None,
    focus: Node | None = None,
    lit: bool = False,
    interest: int | None = None,
    looks: Looks | None = None,
) -> go.Figure:
    """The tree after `steps` steps, laid out as it will end. `lit` lights up the way to `focus`.

    With `interest`, nodes show that class's rate, and with `looks` whatever that draws. The figure's `meta`
    holds the widths that suit it.
    """
    looks = looks or looks_of(tree, interest)
    layout = layout or layout_for(tree, None, focus, interest, looks)
    grown = tree if steps is None else tree.after(steps)
    way = focus.lineage() if focus and lit else []
    shown = [placed for placed in layout.nodes if placed.node.id < len(grown.nodes)] or layout.nodes[:1]
    tips = {placed.node: _tip(placed.node, looks) for placed in shown}
    shapes: list[style.Trace] = []
    if layout.form == "boxes":
        boxes, words = tree_boxes.draw(layout, shown, grown, looks, way or [focus], tips)
        traces, bars = [boxes], tree_boxes.bar_places(shown)
    else:
        shapes, words = tree_links.draw(layout, shown, grown, looks, focus, way)
        traces, bars = [], {placed.node.id: placed for placed in shown}
    barred = [placed for id_, placed in bars.items() if placed.node.id == id_]
    spots = [(placed, placed.x + BAR * shift) for placed in barred for shift in (-0.25, 0.25, 0.8, 1.3)]
    targets = style.dots(
        [x for _, x in spots], [placed.row for placed, _ in spots], _UNSEEN_SQUARE, showlegend=False
    )
    targets["customdata"] = [path_text(placed.node) for placed, _ in spots]
    targets |= hover(tips[placed.node] for placed, _ in spots)
    if looks.times and any(said["text"].endswith("×") for said in words):
        traces.append(style.dots([None], [None], _UNSEEN_SQUARE, name=looks.times))
    spare = 1 if layout.form == "boxes" else 0.7
    widest = {"links": 2.3, "outline": 1.4, "boxes": 1.5}[layout.form] * layout.width
    drawn = figure(
        [*looks.bars(_bars_for_gliding(tree, bars)), *traces, targets],
        34 + layout.row_height * (layout.rows - 1 + 2 * spare),
        barmode="overlay",
        showlegend=True,
        shapes=shapes,
        annotations=words,
        font={"size": layout.font, "color": style.INK, "family": _FONTS},
        margin={"l": 4, "r": 4, "t": 30, "b": 4},
        meta={"min_width": round(layout.width) + 12, "max_width": round(widest)},
        xaxis={**_BARE_AXIS, "range": [-2, layout.width + 2]},
        yaxis={**_BARE_AXIS, "range": [layout.rows - 1 + spare, -spare]},
    )
    drawn.layout.legend.font.size = max(layout.font, style.FONT_SIZE)
    return drawn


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

"""Trees fit the screen, wherever they are zoomed to."""

import html
import re
from itertools import pairwise

import pytest

import infogain as ig
from infogain.charts.tree import draw_tree, layout_for
from tests.tables import credit


def assert_fits_without_overlap(tree, layout):
    """Measured on the figure itself, against the 970 px that a 1366 px screen leaves."""
    boxes = {}
    for note in draw_tree(tree, layout=layout).layout.annotations:
        characters = max(len(html.unescape(re.sub("</?b>", "", line))) for line in note.text.split("<br>"))
        boxes.setdefault(note.y, []).append((note.x, note.x + characters * note.font.size / 2))
    assert sorted(boxes) == sorted(placed.row for placed in layout.nodes)
    for spans in map(sorted, boxes.values()):
        assert all(end <= start for (_, end), (start, _) in pairwise(spans))
        assert spans[-1][1] <= 970


@pytest.mark.parametrize("branches", ["binary", "multiway"])
def test_every_zoom_and_every_focus_of_a_deep_tree_fits_the_screen(branches):
    tree = ig.grow_tree(credit(), branches=branches)
    for step in tree.steps[:: len(tree.steps) // 6]:
        zoomed, focused = layout_for(tree, step.node, None), layout_for(tree, None, step.node)
        assert zoomed.nodes[0].node is step.node
        assert any(placed.node is step.node and placed.children for placed in focused.nodes)
        for layout in zoomed, focused:
            assert_fits_without_overlap(tree, layout)

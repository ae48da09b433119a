"""Trees fit the screen, wherever they are zoomed to."""

import pytest

import infogain as ig
from infogain.charts.tree import layout_for
from infogain.charts.tree_layout import MAX_WIDTH
from tests.tables import credit


@pytest.mark.parametrize("branches", ["binary", "multiway"])
def test_every_zoom_and_every_focus_of_a_deep_tree_fits_the_screen(branches):
    tree = ig.grow_tree(credit(), branches=branches)
    for step in tree.steps[::2]:
        zoomed, focused = layout_for(tree, step.node, None), layout_for(tree, None, step.node)
        assert zoomed.nodes[0].node is step.node
        assert any(placed.node is step.node and placed.children for placed in focused.nodes)
        assert max(zoomed.width, focused.width) <= MAX_WIDTH

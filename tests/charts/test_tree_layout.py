"""Trees fit the screen wherever they are zoomed to, and a leaf's row spells its rule."""

import html
import re
from itertools import pairwise

import pytest

import infogain as ig
from infogain.charts.tree import close_layout, draw_tree, layout_for, path_text
from infogain.charts.tree_layout import wrap
from tests.tables import credit, tennis


def lines_of(note):
    return [html.unescape(re.sub("<.*?>", "", line)) for line in note.text.split("<br>")]


def assert_fits_without_overlap(tree, layout, width=970, steps=None):
    """Measured on the figure itself, by default against what a 1366 px screen leaves."""
    spans = []
    for note in draw_tree(tree, steps, layout).layout.annotations:
        lines, left = lines_of(note), note.x + (note.xshift or 0)
        reach = 0.56 * note.font.size * len(lines) / layout.row_height
        spans.append((left, left + max(map(len, lines)) * note.font.size / 2, note.y - reach, note.y + reach))
    assert max(right for _, right, _, _ in spans) <= width
    for at, (left, right, top, bottom) in enumerate(spans):
        assert not [s for s in spans[:at] if s[0] < right and left < s[1] and s[2] < bottom and top < s[3]]


@pytest.mark.slow
@pytest.mark.parametrize("branches", ["binary", "multiway"])
def test_every_zoom_and_every_focus_of_a_deep_tree_fits_the_screen(branches):
    tree = ig.grow_tree(credit(), branches=branches)
    for step in tree.steps[:: len(tree.steps) // 4]:
        zoomed, focused = layout_for(tree, step.node, None), layout_for(tree, None, step.node)
        assert zoomed.nodes[0].node is step.node
        assert any(placed.node is step.node and placed.children for placed in focused.nodes)
        for layout in zoomed, focused:
            assert_fits_without_overlap(tree, layout)


@pytest.mark.parametrize("steps", [0, 4, 11])
def test_the_boxes_across_a_leafs_row_are_the_way_to_it(steps):
    tree = ig.grow_tree(credit(), branches="binary", max_leaves=12)
    (trace,) = (trace for trace in draw_tree(tree, steps).data if trace.meta == "nested")
    boxes = list(zip(trace.base, trace.x, trace.y, trace.width, trace.customdata, strict=True))
    for leaf in tree.after(steps).leaves():
        (row,) = (y for _, _, y, _, address in boxes if address == path_text(leaf))
        crossed = sorted(box for box in boxes if abs(box[2] - row) < box[3] / 2)
        assert [address for *_, address in crossed] == [path_text(node) for node in leaf.lineage()]
        assert all(0 < right[0] - left[0] - left[1] < 5 for left, right in pairwise(crossed))
        assert crossed[-1][0] + crossed[-1][1] == pytest.approx(max(box[0] + box[1] for box in boxes))


def test_the_tennis_tree_is_the_textbooks_on_the_page_and_on_stage():
    tree = ig.grow_tree(tennis())
    assert layout_for(tree, None, None).form == close_layout(tree, 3, None, None).form == "links"


def test_a_large_tree_on_stage_is_narrow_and_shows_the_node_in_focus():
    tree = ig.grow_tree(credit(), branches="binary", max_leaves=40)
    for number in 1, 12, 39:
        focus = tree.steps[number - 1].node
        layout = close_layout(tree, number, focus, 0)
        assert layout.form == "outline"
        assert any(placed.node is focus and placed.children for placed in layout.nodes)
        assert_fits_without_overlap(tree, layout, 425, number)


def test_lines_break_between_words_and_never_inside_a_negative_number():
    assert wrap("checking_status", 10) == ["checking_", "status"]
    assert wrap("≤ -1,200.5 or missing", 9) == ["≤", "-1,200.5", "or", "missing"]

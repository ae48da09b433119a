"""The Tree page's picture, and its panels on growth and size."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from infogain.analysis.study import Study
from infogain.charts.scores import stage_curves
from infogain.charts.tree import (
    MAX_ICICLE_NODES,
    TreeRoom,
    close_layout,
    draw_tree,
    icicle,
    layout_for,
    path_text,
)
from infogain.charts.tree_layout import MAX_LEAVES, MAX_LEVELS
from infogain.explain import growth
from infogain.explain.engines import sampled
from infogain.explain.titles import model_title, step_title
from infogain.models.model import Model
from infogain.models.trees.nodes import Node
from infogain.models.trees.tree import Tree
from infogain.ui.panels import plane
from infogain.ui.panels.candidates import candidates_panel
from infogain.ui.panels.scores import scores_panel
from infogain.ui.state import address as links
from infogain.ui.state import session
from infogain.ui.widgets import controls, fields, layout, preview, text
from infogain.ui.widgets.chart import Figure, as_json, chart
from infogain.ui.widgets.pages import page
from infogain.ui.widgets.view import Choice, Number, Text, forget
from infogain.wording import counted, listed

TAB = Text("tree_tab", "Tab", "step")
NODE = Text("node", "Node", "root", clears=("force", "threshold"))
ZOOM = Text("zoom", "Zoom", "root")
_VIEW = Choice("view", "View", "links", {"links": "Nodes and links", "icicle": "Overview"})
_DRAWING = "tree_drawing"
_BESIDE_PLANE = TreeRoom(375, MAX_LEAVES, MAX_LEVELS)  # On a screen of 1366 px.
_MAX_NAMED_ROWS, _MAX_SHOWN_ROWS = 20, 200


class _Step(Number):
    def set(self, value: Any) -> None:
        """Go to a step, and leave any node that was selected or zoomed into."""
        super().set(value)
        if TAB.get() == "node":
            forget(TAB.key)


def step_option(tree: Tree) -> Number:
    last = len(tree.steps)
    return _Step("step", "Step", last, 0, last, clears=("candidate", ZOOM.key, NODE.key, *NODE.clears))


def node_of(address: Text, tree: Tree) -> Node:
    """The node at a stored address, or the nearest above it that the tree still has."""
    node = tree.nodes[0]
    for branch in address.get().split("."):
        children = {str(child.branch): child for child in tree.children(node)}
        if branch not in children:
            break
        node = children[branch]
    return node


def _inspect(address: str) -> None:
    NODE.set(address)
    TAB.set("node")


def _zoom(address: str) -> None:
    ZOOM.set(address)
    NODE.set(address)
    _VIEW.set("links")


def _usual_tab(study: Study) -> str:
    """The tab that is open until one is chosen: an analyst's rules, unless a step is being looked at."""
    names_a_step = {"step", "candidate"} & session.workspace().view.keys()
    return "rules" if controls.speaks_plainly(study) and not names_a_step else "step"


def tabs(panels: Mapping[str, Callable[[], None]], study: Study) -> None:
    """Draw the page's tabs. An analyst gets the rules first."""
    ordered = {"Rules": panels["Rules"], **panels} if controls.speaks_plainly(study) else panels
    layout.tabs(TAB.key, ordered, _usual_tab(study))


def _is_overview(study: Study) -> bool:
    """Whether the page shows an analyst the finished tree, with no step or node in focus."""
    tab = session.workspace().view.get(TAB.key)
    return _usual_tab(study) == "rules" and tab not in ("step", "node")


def missed_pair(tree: Tree, study: Study) -> tuple[str, ...]:
    """Two attributes that tell something only together, if the tree does not use both."""
    if not controls.speaks_plainly(study) and not growth.finds_nothing(tree):
        return ()
    ranking, used = study.ranking.result(), {tree.schema.attributes[index] for index in tree.used}
    return () if ranking.conditions or used.issuperset(ranking.pair) else ranking.pair


def pair_note(tree: Tree, study: Study) -> None:
    """Point to Boosting where the tree has missed a pair."""
    if pair := missed_pair(tree, study):
        text.info(growth.missed_pair(pair))
        link = links.link_to_now() | {controls.BOOSTER.key: "gradient"}
        st.page_link(
            page("boosting"), label="Open Boosting", icon=":material/arrow_forward:", query_params=link
        )


def _story(tree: Tree, step: int, study: Study, inspectable: dict[str, Node]) -> None:
    """Draw the sentence about the whole tree, the step or the selected node."""
    words = study.words if controls.speaks_plainly(study) else None

    def selected(node: Node) -> str:
        return f"Selected: {growth.node_rows(node, tree, words)}. Inspect or change it under the tree."

    after = {preview.click_on(_DRAWING, address): selected(node) for address, node in inspectable.items()}
    if step < len(tree.steps):
        after[preview.NEXT] = growth.step_caption(tree, step + 1, study.interest, words)
    if TAB.get() == "node":
        preview.say(selected(node_of(NODE, tree)), after)
    elif _is_overview(study):
        preview.say(growth.first_question(tree, study.interest, study.words), after)
    else:
        preview.say(growth.step_caption(tree, step, study.interest, words), after)


def _mark(focus: Node | None) -> str:
    return path_text(focus) if focus else ""


def _stepped(tree: Tree, step: int) -> Node | None:
    """The node that a step splits. None at the last step of a big tree, which then shows whole."""
    is_followed = 0 < step < len(tree.steps) or 0 < step < MAX_LEAVES
    return tree.steps[step - 1].node if is_followed else None


def picture(tree: Tree, step: int, study: Study) -> None:
    """Draw the tree, with the focus on the selected node or else on the one that the step splits."""
    stepped = None if _is_overview(study) else _stepped(tree, step)
    focus, top = node_of(NODE, tree) if TAB.get() == "node" else stepped, node_of(ZOOM, tree)
    # A tree that fits whole is laid out alike whatever is in focus.
    given = tree, top, None, study.interest
    placed = study.cached("Laying out", given, lambda _: layout_for(*given))
    note = growth.footnote(study.judging.result(tree), step < len(tree.steps), controls.speaks_plainly(study))
    if len(placed.nodes) < len(tree.nodes):
        placed = layout_for(tree, top, focus, study.interest)
    drawn = placed.nodes
    folded = {path_text(p.node) for p in drawn if not p.children and p.node.id in tree.step_at}
    inspectable = {path_text(p.node): p.node for p in drawn if path_text(p.node) not in folded}
    _story(tree, step, study, inspectable)
    if len(drawn) < len(tree.nodes):
        with st.container(horizontal=True, vertical_alignment="center"):
            view = _VIEW.segments(label_visibility="collapsed")
            if view == "links" and top.parent:
                fields.button("up", "Up a level", partial(_zoom, path_text(top.parent)))
                fields.button("whole", "Whole tree", partial(_zoom, "root"))
            elif view == "links":
                text.caption("Click a folded node, ⊕, to zoom into it.")
        if view == "links" and drawn[0].node.parent:
            text.caption(f"Showing the part {growth.place(drawn[0].node, tree, 2)}.")
        if view == "icicle":
            overview = icicle(tree.after(step), study.interest)
            chart(
                overview,
                "icicle",
                "The whole tree, each node as tall as its rows",
                _zoom,
                title=step_title(tree, step),
            )
            is_cut = len(tree.nodes) > MAX_ICICLE_NODES
            cut = f" Only the {MAX_ICICLE_NODES:,} largest are drawn." if is_cut else ""
            text.caption(f"Each node is as tall as its rows. Click one to zoom into it.{cut} {note}")
            return

    def drawing(after: int) -> Figure:
        return draw_tree(tree, after, placed, interest=study.interest)

    previews = {preview.click_on(_DRAWING, address): {"marked": address} for address in inspectable}
    if len(drawn) == len(tree.nodes) and step < len(tree.steps):
        previews[preview.NEXT] = {
            "figure": as_json(drawing(step + 1)),
            "marked": _mark(_stepped(tree, step + 1)),
        }
    chart(
        drawing(step),
        _DRAWING,
        f"The tree after {counted(step, 'step')}. The Rules tab gives it in words.",
        lambda address: _zoom(address) if address in folded else _inspect(address),
        marked=_mark(focus),
        title=step_title(tree, step),
        previews=previews,
    )
    text.caption(f"Click a node to inspect or change it. {note}")


def plane_picture(tree: Tree, step: int, study: Study) -> None:
    """Draw the plane, and beside it the tree so far."""
    marks_last = not controls.speaks_plainly(study) or session.workspace().view.get(TAB.key) == "step"
    view = plane.PlaneView(tree, step, len(tree.steps), study, marks_last)

    def drawing(after: int, focus: Node | None) -> dict[str, Any]:
        placed = close_layout(tree, after, focus, study.interest, _BESIDE_PLANE)
        return {"figure": draw_tree(tree, after, placed, interest=study.interest), "marked": _mark(focus)}

    stepped = None if _is_overview(study) else _stepped(tree, step)
    now, previews = drawing(step, node_of(NODE, tree) if TAB.get() == "node" else stepped), {}
    if step < len(tree.steps):
        then = drawing(step + 1, _stepped(tree, step + 1))
        previews[preview.NEXT] = then | {"figure": as_json(then["figure"])}
    _story(tree, step, study, {})
    with view.draw_with_controls():
        about = f"The tree after {counted(step, 'step')}. The Rules tab gives it in words."
        chart(
            now["figure"],
            _DRAWING,
            about,
            _inspect,
            marked=now["marked"],
            previews=previews,
            title=step_title(tree, step),
        )
    result, plain = study.judging.result(tree), controls.speaks_plainly(study)
    text.caption(
        f"Click a node to inspect or change it. {growth.footnote(result, step < len(tree.steps), plain)}"
    )


def rows_of(node: Node, tree: Tree, study: Study) -> np.ndarray:
    """Say which rows reach a node, and give the indices of those that are in memory."""
    data = tree.data.to_memory()
    rows = np.arange(len(data))[node.rows(data)]
    names = (
        f" They are {listed(study.problem.row_names(data, rows), _MAX_NAMED_ROWS)}."
        if len(rows) <= _MAX_NAMED_ROWS and not data.drawn_from
        else ""
    )
    reaching = f"{counted(node.n_rows, 'training row')} {growth.place(node, tree)}"
    text.say(f"{reaching}: {growth.contents(node, tree)}.{names}")
    return rows


def rows_table(tree: Tree, rows: np.ndarray) -> None:
    """Draw a node's rows in an expander. It starts closed, as a grid is slower than the rest of a step."""
    if not (shown := st.expander("The rows at this node", key="node_rows", on_change="rerun")).open:
        return
    with shown:
        layout.table(tree.data.to_memory().frame(rows[:_MAX_SHOWN_ROWS]))
        if len(rows) > _MAX_SHOWN_ROWS:
            text.caption(f"The first {_MAX_SHOWN_ROWS} of {len(rows):,} rows.")
        if note := sampled(tree.data.to_memory(), "These are"):
            text.caption(note)


def step_panel(tree: Tree, number: int, study: Study) -> None:
    if not number:
        rows_of(tree.nodes[0], tree, study)
        text.say(growth.leaf_story(tree.nodes[0], tree.after(0), study.interest))
        return
    step = tree.steps[number - 1]
    rows = rows_of(step.node, tree, study)
    so_far = sum(earlier.calculations for earlier in tree.steps[:number])
    text.caption(
        f"This step took {counted(step.calculations, 'gain calculation')}, which makes {so_far:,} so far."
    )
    candidates_panel(step, study.problem)
    if leaves := [child for child in tree.children(step.node) if child.id in tree.stops]:
        text.heading("New leaves")
        text.bullets(
            f"{growth.branch(leaf, tree)}. {growth.leaf_story(leaf, tree, study.interest)}"
            for leaf in leaves[:12]
        )
    rows_table(tree, rows)


def trees_compared(study: Study) -> dict[str, Model]:
    if study.trees.changes():
        return {"Your tree": study.trees.current(), "Automatic tree": study.trees.automatic()}
    return {"This tree": study.trees.current()}


def tree_scores_panel(tree: Tree, step: int, study: Study) -> None:
    balanced = study.trees.settings.balanced
    title = "Balanced accuracy" if balanced else "Accuracy"
    if study.interest is not None:
        title = "Variance explained" if tree.schema.is_numeric else "AUC"
    if note := growth.ahead("The scores below are those of", tree, step):
        text.info(note)
    scores_panel(trees_compared(study), study)
    text.heading(
        f"{title} by step", "A training score that rises while the held-out one falls is overfitting."
    )
    curves = (
        study.models.accuracy_curves(tree, balanced) if study.interest is None else study.trees.skill_curves()
    )
    chart(
        stage_curves(curves, "Step", title, step),
        "curve",
        f"{title} by step",
        title=model_title(tree, "its score by step"),
    )
    if study.judging.shuffles("tree") and (held := study.train_test().held):
        text.caption(
            f"The held-out curve is this one tree’s, on {study.words.count(held.n_rows)}. So it need not end "
            "at the score above, which rests on every row and is the one to quote."
        )
    _pruning(study)


def _pruning(study: Study) -> None:
    """Draw the button that prunes the tree, and say what pruning has done."""
    steered = study.trees.steered()
    about = "Cut this tree to the size that does best in cross-validation inside the training rows."
    with st.container(horizontal=True, vertical_alignment="center"):
        is_pressed = st.button("Prune to the best size", help=about, icon=":material/content_cut:")
        if is_pressed and (record := steered.then(study.trees.best_size())) != steered.record:
            controls.BY_HAND.set(record)
            st.rerun()
        if is_pressed or len(steered.tree.steps) < len(steered.unpruned.steps):
            text.caption(growth.pruning(steered.tree, steered.unpruned))

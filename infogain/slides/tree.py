"""A tree's growth as a deck. Each step is a guess, the candidates' scores, and the split."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from infogain.analysis.study import Study
from infogain.charts.tree import close_layout, draw_tree
from infogain.explain import growth
from infogain.explain.growth_working import allowance_working
from infogain.explain.phrasing import phrases_of
from infogain.explain.working import Line, impurity_formula
from infogain.models.trees.nodes import Node
from infogain.models.trees.tree import Tree
from infogain.slides.deck import DIGITS, NO_VIEW, Cue, Deck, Slide, View, cost_of_guess, some_rows
from infogain.slides.plane import plane_in_view
from infogain.slides.splits import brief_working, less_chance, measure_of, scores_of, two_way
from infogain.wording import counted, listed, shortened


def _picture(tree: Tree, done: int, focus: Node | None, study: Study, view: View, cut: int = 0) -> go.Figure:
    """The tree so far, or while it grows, the plane that is in `view`, with the cut of step `cut` marked."""
    if focus and (plane := plane_in_view(tree, study, view)):
        return plane.picture(done, cut)
    layout = close_layout(tree, done, focus, study.interest)
    return draw_tree(tree, done, layout, focus, interest=study.interest)


def _start(tree: Tree, study: Study, view: View) -> Slide:
    root, measure = tree.nodes[0], tree.schema.objective(tree.settings.criterion).measure
    sentence = f"All {counted(root.n_rows, 'row')} start at the root: {growth.contents(root, tree)}."
    lines = [Line("Before any split", impurity_formula(root.weights, measure, DIGITS))]
    return Slide(sentence, _picture(tree, 0, root, study, view), lines)


def _guess(tree: Tree, number: int, study: Study, view: View) -> Slide:
    step, data = tree.steps[number - 1], tree.data.to_memory()
    names = sorted((score.name for score in scores_of(step)), key=data.index_of)
    rows = some_rows(study.problem, data, np.arange(len(data))[step.node.rows(data)], names, step.node.n_rows)
    sentence = f"Step {number}: which attribute best splits {growth.node_rows(step.node, tree)}?"
    return Slide(sentence, _picture(tree, number - 1, step.node, study, view), rows=rows, choices=names)


def _reveal(tree: Tree, number: int, picked: Sequence[str], study: Study, view: View) -> Slide:
    step = tree.steps[number - 1]
    best, *_ = scores = scores_of(step, picked)
    measure = measure_of(step) + two_way(tree)
    name, guessed = shortened(best.name, 70), next((score for score in scores if score.remark), None)
    sentence = f"{name} has the most {measure}: {best.text}."
    if step.forced:
        sentence = f"{name} was chosen by hand. Its {measure} is {best.text}."
    elif len(tied := [c.attribute for c in step.candidates if c.tied]) > 1:
        names = listed([shortened(n, 24) for n in tied], 3)
        sentence = f"{names} tie at {best.text}{two_way(tree)}. The first wins."
    lines = cost_of_guess(best, guessed) if guessed else []
    if guessed:
        sentence += f" {shortened(guessed.name, 70)} has less." if lines else " Well guessed."
    if (winner := step.winner).luck:
        lines.insert(0, less_chance(best.name, winner.score + winner.allowance, winner.score))
    return Slide(sentence, _picture(tree, number - 1, step.node, study, view, number), lines, scores=scores)


def _split(tree: Tree, number: int, study: Study, view: View) -> Slide:
    step = tree.steps[number - 1]
    winner = step.winner
    lines = [
        *brief_working(
            winner.weights, [phrases_of(tree).label(c, 2) for c in step.split.conditions], winner.criterion
        ),
        *(line._replace(label="Beyond chance") for line in allowance_working(winner, DIGITS)[2:]),
    ]
    sentence = f"Step {number}: {growth.step_story(step, tree, study.interest)}"
    return Slide(sentence, _picture(tree, number, step.node, study, view, number), lines)


def tree_deck(study: Study, view: View = NO_VIEW) -> Deck:
    tree = study.trees.current()

    def slide(cue: Cue, picked: Sequence[str]) -> Slide:
        number, beat = int(cue["step"]), cue["beat"]
        if beat == "end":
            return Slide(growth.answer(study.judging.result(tree)), _picture(tree, number, None, study, view))
        if beat == "guess":
            return _guess(tree, number, study, view)
        if beat == "reveal":
            return _reveal(tree, number, picked, study, view)
        return _split(tree, number, study, view) if number else _start(tree, study, view)

    last = len(tree.steps)
    steps = [(number, beat) for number in range(1, last + 1) for beat in ("guess", "reveal", "")]
    return Deck([{"step": str(n), "beat": beat} for n, beat in [(0, ""), *steps, (last, "end")]], slide)

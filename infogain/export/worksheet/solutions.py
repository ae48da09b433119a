"""The worksheet's later pages: each answer with its working, as the dashboard gives it."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from infogain.explain import adaboost, growth
from infogain.explain.mathml import working_html
from infogain.explain.phrasing import phrases_of
from infogain.explain.working import Line, impurity_formula, split_working, weight_sum
from infogain.export.worksheet.exercise import MAX_ROWS, ROUNDS, Exercise, ties_in, vote_ties
from infogain.export.worksheet.markup import outline, table, tag, together
from infogain.export.worksheet.questions import TITLES, boosting_columns, class_labels
from infogain.information import measures
from infogain.models.boosting.ensemble import Ensemble
from infogain.models.model import Cells
from infogain.models.trees.history import Step
from infogain.models.trees.tree import Tree
from infogain.splits import Candidate
from infogain.wording import counted, in_sentence, listed, quoted

_BITS_DIGITS, _WEIGHT_DIGITS = 3, 4


def _ties(sentences: Iterable[str]) -> str:
    return "".join(tag("p", sentence, "tie") for sentence in sentences)


def _title(candidate: Candidate, tree: Tree) -> str:
    """The candidate's attribute, with its threshold if it has one."""
    if candidate.split.field.kind == "category":
        return in_sentence(candidate.attribute, 200)
    return f"{candidate.attribute} ({phrases_of(tree).label(candidate.split.conditions[0])})"


def _working(candidate: Candidate, tree: Tree) -> list[Line]:
    """From the node's entropy, through each branch's, to their mean and the gain."""
    labels = [phrases_of(tree).label(condition) for condition in candidate.split.conditions]
    digits = _WEIGHT_DIGITS if tree.is_weighted else _BITS_DIGITS
    return split_working(candidate.weights, labels, "entropy", digits, MAX_ROWS)


def _by_column(step: Step) -> list[Candidate]:
    return sorted(step.candidates, key=lambda candidate: candidate.split.index)


def _contest(step: Step, tree: Tree) -> str:
    """The node's entropy, and for each attribute the mean entropy after its split, and its gain."""
    lines = _working(step.winner, tree)[:1]
    for candidate in _by_column(step):
        *_, mean, gain = _working(candidate, tree)
        lines += [Line(f"After {_title(candidate, tree)}", mean.latex), Line("Its gain", gain.latex)]
    return working_html(lines)


def _entropy(exercise: Exercise) -> str:
    data, root = exercise.data, exercise.tree.nodes[0]
    held = f"The rows are {growth.contents(root, exercise.tree)}."
    formula = Line(data.target, impurity_formula(root.weights, "entropy", _BITS_DIGITS))
    answer = f"The entropy is {measures.entropy(root.weights):.3f} bits."
    return together(tag("h2", TITLES[0]), tag("p", held), working_html([formula]), tag("p", answer, "answer"))


def _gains(tree: Tree) -> Iterator[str]:
    candidates = _by_column(tree.steps[0]) if tree.steps else []
    yield tag("h2", TITLES[1])
    for candidate in candidates:
        yield together(tag("h3", _title(candidate, tree)), working_html(_working(candidate, tree)[1:]))
    splitting = {candidate.attribute for candidate in candidates}
    for name in tree.schema.attributes:
        if name not in splitting:
            yield tag("p", f"{name} is the same in every row, so it gains 0.")
    if candidates:
        first = tree.steps[0]
        best = [candidate.attribute for candidate in candidates if candidate.tied] or [first.attribute]
        verb = "gains most" if len(best) == 1 else "tie"
        yield tag("p", f"{listed(best, len(best))} {verb}: {first.gain:z.3f} bits.", "answer")


def _tree(tree: Tree, names: np.ndarray) -> Iterator[str]:
    yield tag("h2", TITLES[2])
    if tree.steps:
        yield tag("p", f"By question 2, the root splits on {_title(tree.steps[0].winner, tree)}.", "lead")
    for node in list(tree.walk())[1:]:
        if step := tree.step_at.get(node.id):
            rows = listed(names[node.rows(tree.data)].tolist(), MAX_ROWS)
            where = growth.place(node, tree, MAX_ROWS).removeprefix("where")
            held = f"These are {rows}: {growth.contents(node, tree)}."
            chosen = tag("p", f"Split on {_title(step.winner, tree)}.", "answer")
            yield together(tag("h3", f"Where{where}"), tag("p", held), _contest(step, tree), chosen)
    yield _ties(ties_in(tree))
    size = f"The tree has {counted(tree.n_leaves, 'leaf', 'leaves')}."
    yield together(tag("p", size, "answer"), outline(tree))


def _stump(learner: Tree) -> str:
    """Each branch's weight by class, and the class that it says."""
    classes, phrases = learner.schema.class_names, phrases_of(learner)
    rows = (
        [phrases.rule(leaf.conditions()), *(f"{w:.4f}" for w in leaf.weights), classes[leaf.majority]]
        for leaf in learner.leaves()
    )
    return table(["Branch", *(f"Weight of {quoted(name)}" for name in classes), "It says"], rows)


def _round(model: Ensemble, number: int, names: np.ndarray) -> Iterator[str]:
    round_, heading = model.rounds[number - 1], tag("h3", f"Round {number}")
    learner, missed = round_.learner, np.flatnonzero(round_.misses())
    if learner.steps:
        step = learner.steps[0]
        heading += tag("p", "The gains are those of question 2.") if number == 1 else _contest(step, learner)
        heading += tag(
            "p", f"The stump splits on {_title(step.winner, learner)}, and gains {step.gain:z.3f}."
        )
    yield together(heading, _stump(learner)) + _ties(ties_in(learner))
    if not len(missed):
        yield tag("p", "It misses no row, so boosting stops, and this stump decides alone.", "answer")
        return
    error = weight_sum("The error ε", None, model.weights(number - 1)[missed], _WEIGHT_DIGITS)
    lines = [error, *adaboost.update_working(model, number, 1, _WEIGHT_DIGITS)]
    found = f"ε = {round_.error:.4f}, α = {round_.alpha:.4f} and Z = {round_.z:.4f}."
    misses = f"It misses {listed(names[missed].tolist(), MAX_ROWS)}."
    yield together(tag("p", misses), working_html(lines), tag("p", found, "answer"))


def _vote(model: Ensemble, names: np.ndarray) -> str:
    data, cells = model.data, Cells.of(model.data)

    def says(classes: np.ndarray) -> list[str]:
        return [data.class_names[k] + " ✗" * int(k != y) for k, y in zip(classes, data.y, strict=True)]

    def weights(rounds: int) -> list[str]:
        return [f"{weight:.4f}" for weight in model.weights(rounds)]

    columns = [names.tolist(), class_labels(data), weights(0)]
    for number, round_ in enumerate(model.rounds, 1):
        columns += [says(round_.learner.class_indices(cells)), weights(number)]
    columns.append(says(voted := model.class_indices(cells)))
    missed = listed(names[voted != data.y].tolist(), MAX_ROWS) or "no row"
    head = ["", data.target, *boosting_columns(len(model.rounds))]
    filled = table(head, zip(*columns, strict=True), "long")
    return together(
        tag("h3", "The vote"),
        filled,
        _ties(vote_ties(model)),
        tag("p", f"The vote misses {missed}.", "answer"),
    )


def _boosting(model: Ensemble, names: np.ndarray) -> Iterator[str]:
    yield tag("h2", TITLES[3])
    for number in range(1, len(model.rounds) + 1):
        yield from _round(model, number, names)
    if model.ending == "chance" and len(model.rounds) < ROUNDS:
        stop = f"The stump of round {len(model.rounds) + 1} does no better than chance, so boosting stops."
        yield tag("p", stop, "answer")
    if model.rounds:
        yield _vote(model, names)


def solutions(exercise: Exercise, names: Sequence[str]) -> Iterator[str]:
    """The solutions as HTML. `names` are the rows'."""
    yield tag("p", "Every figure is worked out in full and then rounded, so a last digit may differ by hand.")
    yield _entropy(exercise)
    yield from _gains(exercise.tree)
    yield from _tree(exercise.tree, np.array(names))
    yield from _boosting(exercise.ensemble, np.array(names))

"""Whether the pages grow the worksheet's tree, and the choices with which they would."""

from dataclasses import replace

from infogain.analysis.record import Analysis
from infogain.analysis.study import Study
from infogain.errors import InputError
from infogain.export.worksheet.exercise import Exercise, require_small
from infogain.models.trees.settings import TreeSettings
from infogain.models.trees.tree import Tree


def _figures(tree: Tree) -> list[tuple[int, str, list[tuple[str, float]]]]:
    """What a student would compare at each node: the split that is made, and every attribute's score."""
    return sorted(
        (step.node.depth, step.attribute, sorted((c.attribute, round(c.score, 6)) for c in step.candidates))
        for step in tree.steps
    )


def textbook_choices(study: Study) -> Analysis:
    """The study's choices, with the worksheet's rules for a tree and a stump, and with no rows held out."""
    analysis = replace(study.analysis, tree=TreeSettings()).changed("boosting.branches", "multiway")
    return analysis.changed("hold_out.percent", 0) if study.train_test().held else analysis


def tree_difference(study: Study) -> str:
    """How the pages' tree differs from the worksheet's. Empty if it does not, or if there is no worksheet."""
    try:
        require_small(study.in_classes().data)
        if study.data.schema.is_numeric:
            return "The worksheet cuts the target into bands, so its tree is not that of the Tree page."
        tree = study.trees.current()
    except InputError:
        return ""
    textbook = study.cached(
        "Growing the textbook’s tree", (), lambda _: Exercise(study.data.to_memory()).tree
    )
    if _figures(tree) == _figures(textbook):
        return ""
    said = "The worksheet’s tree and gains are not those of the Tree page"
    if study.trees.changes():
        return f"{said}, which has your changes by hand."
    if tree.settings.branches == "binary" and any(step.split.n_branches > 2 for step in textbook.steps):
        return f"{said}: it gives each label a branch, while the page splits in two."
    return f"{said}: it is the textbook’s (ID3), on all the rows."

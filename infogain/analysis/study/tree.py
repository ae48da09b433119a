"""A study's tree: grown by itself, then changed by hand."""

from dataclasses import replace

import numpy as np

from infogain.analysis.by_hand import Steered, replay
from infogain.analysis.record import Change
from infogain.analysis.signature import signature
from infogain.analysis.study.groundwork import Groundwork
from infogain.evaluation import stages
from infogain.models.trees.growth import grow_with
from infogain.models.trees.settings import TreeSettings
from infogain.models.trees.tree import Tree


class TreeJobs(Groundwork):
    @property
    def tree_settings(self) -> TreeSettings:
        """A tiny table has too few rows for any split to beat chance, so it is never grown cautiously."""
        return replace(self.analysis.tree, cautious=False) if self.is_tiny else self.analysis.tree

    @property
    def changes(self) -> tuple[Change, ...]:
        """The changes by hand that are in force."""
        return self.steered().applied

    def automatic_tree(self) -> Tree:
        (train, _), settings = self.parts(), self.tree_settings
        key = self.analysis.hold_out, settings
        return self.remember("Growing", key, lambda p: grow_with(train, settings, p))

    def steered(self) -> Steered:
        given = self.automatic_tree(), signature(self.problem, self.analysis), self.analysis.by_hand
        return (
            self.remember("Regrowing", given, lambda _: replay(*given))
            if given[2].changes
            else replay(*given)
        )

    def tree(self) -> Tree:
        return self.steered().tree

    def best_size(self) -> int:
        tree = self.automatic_tree()
        return self.remember("Trying each size", tree, lambda p: stages.best_size(tree, p))

    def skill_curves(self, tree: Tree) -> dict[str, np.ndarray]:
        """AUC, or R² for a number, after 0, 1, 2 … steps, on the training rows and any held-out ones."""
        parts, sizes = (
            dict(zip(("Training", "Held out"), self.parts(), strict=True)),
            np.arange(len(tree.steps) + 1),
        )
        return self.remember(
            "Ranking at each step",
            tree,
            lambda _: {name: stages.staged_skill(tree, rows, sizes) for name, rows in parts.items() if rows},
        )

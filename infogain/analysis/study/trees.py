"""A study's tree: grown by itself, then changed by hand."""

from dataclasses import dataclass, replace

import numpy as np

from infogain.analysis.by_hand import Steered, replay
from infogain.analysis.record import Change
from infogain.analysis.signature import signature
from infogain.analysis.study.setup import Setup
from infogain.evaluation import stages
from infogain.models.trees.growth import grow_with
from infogain.models.trees.settings import TreeSettings
from infogain.models.trees.tree import Tree


@dataclass(frozen=True)
class TreeJobs:
    setup: Setup

    @property
    def settings(self) -> TreeSettings:
        """The tree's settings. A tiny table is never grown cautiously, as no split of it beats chance."""
        chosen = self.setup.analysis.tree
        return replace(chosen, cautious=False) if self.setup.is_tiny else chosen

    def automatic(self) -> Tree:
        """The tree of the training rows, before any change by hand."""
        train, settings = self.setup.train_test().train, self.settings
        key = self.setup.analysis.hold_out, settings
        return self.setup.cached("Growing", key, lambda progress: grow_with(train, settings, progress))

    def steered(self) -> Steered:
        """The tree after the changes by hand, and which of those could be applied."""
        analysis = self.setup.analysis
        given = self.automatic(), signature(self.setup.problem, analysis), analysis.by_hand
        if not analysis.by_hand.changes:
            return replay(*given)
        return self.setup.cached("Regrowing", given, lambda _: replay(*given))

    def current(self) -> Tree:
        """The tree that the pages show."""
        return self.steered().tree

    def changes(self) -> tuple[Change, ...]:
        """The changes by hand that are in force."""
        return self.steered().applied

    def best_size(self) -> int:
        """The number of steps that does best in cross-validation, for the tree with its edits by hand."""
        tree = self.steered().unpruned
        return self.setup.cached("Trying each size", tree, lambda progress: stages.best_size(tree, progress))

    def skill_curves(self) -> dict[str, np.ndarray]:
        """AUC, or R² for a number, after 0, 1, 2 … steps, on the training rows and any held-out ones."""
        tree, (train, held) = self.current(), self.setup.train_test()
        parts, sizes = {"Training": train, "Held out": held}, np.arange(len(tree.steps) + 1)
        return self.setup.cached(
            "Ranking at each step",
            tree,
            lambda _: {name: stages.staged_skill(tree, rows, sizes) for name, rows in parts.items() if rows},
        )

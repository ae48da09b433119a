"""A study's tree: grown by itself, then changed by hand."""

from contextlib import suppress

from infogain.analysis.record import Change, HandEdits
from infogain.analysis.signature import signature
from infogain.analysis.study.groundwork import Groundwork
from infogain.errors import InputError
from infogain.evaluation import stages
from infogain.models.trees.growth import grow_with
from infogain.models.trees.settings import TreeSettings
from infogain.models.trees.steering import Edit, steer
from infogain.models.trees.tree import Stop, Tree
from infogain.progress import Progress


class TreeJobs(Groundwork):
    @property
    def tree_settings(self) -> TreeSettings:
        return self.analysis.tree

    @property
    def changes(self) -> tuple[Change, ...]:
        """Changes by hand apply only to the tree that they were made on, and return with it."""
        by_hand = self.analysis.by_hand
        return by_hand.changes if by_hand == self.hand_edits(by_hand.changes) else ()

    def hand_edits(self, changes: tuple[Change, ...]) -> HandEdits:
        """The record of `changes` made on this study's automatic tree."""
        return HandEdits(signature(self.problem, self.analysis), changes) if changes else HandEdits()

    def automatic_tree(self) -> Tree:
        (train, _), settings = self.parts(), self.tree_settings
        key = self.analysis.hold_out, settings
        return self.remember("Growing", key, lambda p: grow_with(train, settings, p))

    def tree(self) -> Tree:
        """The automatic tree with the changes made by hand. One that does not fit is passed over."""
        automatic, changes = self.automatic_tree(), self.changes

        def steered(_: Progress | None) -> Tree:
            tree = automatic
            for change in changes:
                with suppress(InputError):
                    if isinstance(change, Edit):
                        tree = steer(tree, change)
                    else:
                        tree = automatic.after(change, Stop.PRUNED)
            return tree

        return self.remember("Regrowing", (automatic, changes), steered) if changes else automatic

    def best_size(self) -> int:
        tree = self.automatic_tree()
        return self.remember("Trying each size", tree, lambda p: stages.best_size(tree, p))

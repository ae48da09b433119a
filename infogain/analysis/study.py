"""Everything worked out about one problem under one set of settings, each part on first demand."""

from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from infogain.analysis.cache import Cache, Result
from infogain.analysis.problem import Problem
from infogain.data.dataset import Dataset
from infogain.data.folds import hold_out
from infogain.data.segments import Filter, segment
from infogain.errors import InputError
from infogain.evaluation import scores as evaluation
from infogain.evaluation.scores import Scores
from infogain.models.boosting.adaboost import BoostSettings, boost_with
from infogain.models.boosting.ensemble import Ensemble
from infogain.models.model import Model
from infogain.models.trees.growth import grow_with
from infogain.models.trees.settings import TreeSettings
from infogain.models.trees.steering import Edit, steer
from infogain.models.trees.tree import Stop, Tree
from infogain.progress import Progress
from infogain.ranking.flags import ENOUGH_ROWS
from infogain.ranking.grouping import Grouping, Numeric, group
from infogain.ranking.order import rank
from infogain.ranking.pairs import Pairs, pair_gains

# A change by hand: an edit at a node, or the number of steps to which the automatic tree is pruned.
Change = Edit | int


def _unwatched(job: str) -> AbstractContextManager[Progress | None]:
    return nullcontext()


@dataclass(frozen=True, eq=False)
class Study:
    """`watch` is given the name of each job that has to be run, and may show its progress."""

    problem: Problem
    cache: Cache
    numeric: Numeric
    held_share: float
    tree_settings: TreeSettings
    changes: tuple[Change, ...]
    boost_settings: BoostSettings
    watch: Callable[[str], AbstractContextManager[Progress | None]] = _unwatched

    @property
    def data(self) -> Dataset:
        return self.problem.data

    def remember(self, job: str, key: Hashable, compute: Callable[[Progress | None], Result]) -> Result:
        def watched() -> Result:
            with self.watch(job) as progress:
                return compute(progress)

        return self.cache.get(job, (self.problem.key, key), watched)

    def segment(self, filters: tuple[Filter, ...]) -> Dataset:
        return self.remember("Filtering", filters, lambda _: segment(self.data, filters))

    def ranking(self, filters: tuple[Filter, ...] = ()) -> pd.DataFrame:
        data = self.segment(filters)
        return self.remember(
            "Ranking", (self.numeric, filters), lambda p: rank(data, self.numeric, progress=p)
        )

    def grouping(self, attribute: str, filters: tuple[Filter, ...] = ()) -> Grouping:
        data, key = self.segment(filters), (attribute, self.numeric, filters)
        return self.remember("Grouping", key, lambda _: group(data, data.index_of(attribute), self.numeric))

    def pairs(self, filters: tuple[Filter, ...] = ()) -> Pairs:
        data, ranking = self.segment(filters), self.ranking(filters)
        names = [
            r.attribute for r in ranking.itertuples() if not {"identifier", "constant"} & set(r.warnings)
        ]
        return self.remember("Pairing", (self.numeric, filters), lambda p: pair_gains(data, names, p))

    def parts(self) -> tuple[Dataset, Dataset | None]:
        """The training rows, and the held-out rows where there are any."""
        if not self.held_share or len(self.data) < ENOUGH_ROWS or self.data.class_counts.max() < 2:
            return self.data, None
        return self.remember("Holding out", self.held_share, lambda _: hold_out(self.data, self.held_share))

    def automatic_tree(self) -> Tree:
        (train, _), settings = self.parts(), self.tree_settings
        return self.remember("Growing", (self.held_share, settings), lambda p: grow_with(train, settings, p))

    def tree(self) -> Tree:
        """The automatic tree with the changes made by hand. One that no longer fits is passed over."""
        automatic = self.automatic_tree()

        def steered(_: Progress | None) -> Tree:
            tree = automatic
            for change in self.changes:
                with suppress(InputError):
                    tree = (
                        steer(tree, change)
                        if isinstance(change, Edit)
                        else automatic.after(change, Stop.PRUNED)
                    )
            return tree

        return self.remember("Regrowing", (automatic, self.changes), steered) if self.changes else automatic

    def best_size(self) -> int:
        tree = self.automatic_tree()
        return self.remember("Trying each size", tree, lambda p: evaluation.best_size(tree, p))

    def ensemble(self, attributes: tuple[str, ...] = ()) -> Ensemble:
        """Boosting on the training rows, and where `attributes` are given on those alone."""
        (train, _), settings = self.parts(), self.boost_settings
        return self.remember(
            "Boosting two columns" if attributes else "Boosting",
            (self.held_share, settings, attributes),
            lambda p: boost_with(train.keep(attributes) if attributes else train, settings, p),
        )

    def comparison(self) -> pd.DataFrame:
        settings = self.boost_settings
        return self.remember(
            "Cross-validating", settings, lambda p: evaluation.compare(self.data, settings, p)
        )

    def scores(self, model: Model) -> Scores:
        """On the held-out rows, or failing those on the training rows."""
        train, held = self.parts()
        return self.remember("Scoring", model, lambda _: evaluation.evaluate(model, held or train))

    def curves(self, model: Model, balanced: bool) -> dict[str, np.ndarray]:
        """Accuracy after 0, 1, 2 … steps or rounds, on the training rows and any held-out ones."""
        parts = {"Training": model.data, "Held out": self.parts()[1]}
        return self.remember(
            "Scoring each stage",
            (model, balanced),
            lambda _: {
                n: evaluation.staged_accuracy(model, rows, balanced) for n, rows in parts.items() if rows
            },
        )

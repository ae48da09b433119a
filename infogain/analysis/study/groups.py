"""How a study's list treats the groups of any column, on rows that the model did not see."""

from dataclasses import dataclass

import numpy as np

from infogain.analysis.grouped import ByGroupResult, groups_of
from infogain.analysis.sensitive import looks_like, sensitive_in
from infogain.analysis.study.decision import DecisionJobs
from infogain.analysis.study.models import ModelJobs
from infogain.analysis.study.setup import Setup
from infogain.analysis.study.uplift import UpliftJobs
from infogain.data.columns import Column
from infogain.data.dataset import Dataset
from infogain.data.folds import FOLDS, folds
from infogain.errors import InputError
from infogain.evaluation.crossed import LUCK_OF_THE_FIT
from infogain.evaluation.groups import ScoredRows, by_group
from infogain.models.model import Model
from infogain.progress import Progress, part_of_progress
from infogain.wording import quoted

_ALL_SEEN = (
    "Groups are compared on rows that the model did not see, and no rows are held out. "
    "Hold some out, if the table has enough."
)


def _uses(model: Model, name: str) -> bool:
    fields = (model.schema.fields[index] for index in model.used)
    return any(name in (field.name, field.source) for field in fields)


@dataclass(frozen=True)
class GroupJobs:
    setup: Setup

    @property
    def columns(self) -> list[str]:
        """What the rows can be grouped by: any column but the target, and whatever is derived from one."""
        data = self.setup.data
        return [
            name for name in dict.fromkeys([*data.schema.columns, *data.attributes]) if name != data.target
        ]

    @property
    def chosen(self) -> str | None:
        """The column that the analysis groups by, if the table has it."""
        name = self.setup.analysis.decision.group_by
        return name if name in self.columns else None

    def sensitive(self) -> dict[str, str]:
        """The columns behind the list that look like sex, age or ethnicity, and which of them."""
        return sensitive_in(self._models())

    def sensitive_in_kind(self, kind: str) -> dict[str, str]:
        """The same for the model of another kind, which is fitted only if the table has such a column."""
        has_any = any(map(looks_like, self.setup.data.schema.fields))
        return sensitive_in([ModelJobs(self.setup).fitted(kind)]) if has_any else {}

    def _models(self) -> list[Model]:
        """The model in use, and any other that settles a tie at the end of its list."""
        decision = DecisionJobs(self.setup)
        tie = decision.listing().tie
        tie_break = decision.policy().tie_break if tie and tie.ordered_by else None
        return [decision.model(), tie_break] if tie_break else [decision.model()]

    def result(self, name: str) -> ByGroupResult:
        """How the call list treats the groups of a column."""
        setup, decision = self.setup, DecisionJobs(self.setup)
        listing = decision.listing()
        if shuffles := listing.judged.shuffles:
            judged, rows = setup.data, self._out_of_fold(decision.kind, shuffles)
        else:
            judged = self._held()
            rows = self._scored(listing.model, judged.to_memory(), setup.event_index)
        on_list = rows.on_list(listing.share) if shuffles or listing.tie else rows.scores >= listing.cutoff
        found = self._result(name, judged, rows, on_list.astype(float), bool(shuffles))
        return found._replace(is_used=any(_uses(model, name) for model in self._models()))

    def shares(self, name: str) -> ByGroupResult:
        """Only each group's share on an experiment's list. That needs no outcomes, so it is of all rows."""
        listing = UpliftJobs(self.setup).listing()
        rows = self._scored(listing.tree, listing.tree.data.to_memory(), 0)
        found = self._result(name, self.setup.data, rows, listing.on_list(rows.scores), False)
        results = found.results.only("listed")
        return found._replace(results=results, gaps=results.gaps(), is_used=_uses(listing.tree, name))

    def _held(self) -> Dataset:
        if (held := self.setup.train_test().held) is None:
            raise InputError(_ALL_SEEN)
        return held

    def _result(
        self, name: str, judged: Dataset, rows: ScoredRows, on_list: np.ndarray, is_crossed: bool
    ) -> ByGroupResult:
        sample = judged.to_memory()
        labels, groups = groups_of(self._column(name, judged), sample.repeats)
        if len(labels) < 2:
            raise InputError(
                f"{quoted(name)} is the same in all of these rows, so it has no groups to compare."
            )
        units = None if sample.units is None else sample.units[rows.lines]
        results = by_group(rows, on_list, groups[rows.lines], units, LUCK_OF_THE_FIT if is_crossed else 1.0)
        about = judged.schema, self.setup.words, is_crossed, sample.drawn_from, bool((on_list % 1).any())
        return ByGroupResult(name, labels, results, results.gaps(), *about)

    def _column(self, name: str, judged: Dataset) -> Column:
        if name in judged.attributes:
            return judged.columns[judged.index_of(name)]
        notations = self.setup.problem.loaded.table.notations
        key = name, self.setup.analysis.hold_out, judged is self.setup.data
        return self.setup.cached(
            "Grouping", key, lambda _: judged.backend.unused_columns([name], (), notations)[0]
        )

    def _scored(self, model: Model, data: Dataset, index: int) -> ScoredRows:
        scores = model.estimates(model.cells_in(data))[:, index]
        y = data.y if data.schema.is_numeric else data.y == self.setup.event_index
        return ScoredRows(np.arange(len(data)), scores, y, data.weights, data.schema.centre)

    def _out_of_fold(self, kind: str, shuffles: int) -> ScoredRows:
        """Every row's score in each shuffle of the folds from which the list's own figures come."""
        setup, data, recipe = self.setup, self.setup.data, ModelJobs(self.setup).recipe(kind)

        def scored(progress: Progress | None) -> ScoredRows:
            parts, lines = [], []
            for done, (train, test) in enumerate(
                p for seed in range(shuffles) for p in folds(data, seed=seed)
            ):
                model = recipe.fit(train, part_of_progress(progress, done, FOLDS * shuffles))
                parts.append(self._scored(model, test, setup.event_index))
                lines.append(data.positions.searchsorted(test.positions))
            scores, y = (np.concatenate([getattr(part, name) for part in parts]) for name in ("scores", "y"))
            weights = (
                None
                if data.weights is None
                else np.hstack([part.weights for part in parts if part.weights is not None])
            )
            return ScoredRows(np.concatenate(lines), scores, y, weights, data.schema.centre, shuffles)

        return setup.cached("Scoring each group", (recipe, setup.event_index, shuffles), scored)

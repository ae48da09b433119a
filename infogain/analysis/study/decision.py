"""A study's decision: the model in use, whom to act on, and what that earns."""

from dataclasses import dataclass

import numpy as np

from infogain.analysis.listing import Listing
from infogain.analysis.policy import Policy
from infogain.analysis.study.models import ModelJobs
from infogain.analysis.study.setup import Setup
from infogain.analysis.study.trees import TreeJobs
from infogain.evaluation.outputs import rows_by_rule, rows_by_score
from infogain.evaluation.profit import Stakes
from infogain.evaluation.scores import evaluate
from infogain.evaluation.segments import Segments, segments, sums_by_rule
from infogain.models.model import Cells, Model

_EXAMPLE_VALUE = 100.0
_MOST_DRAWN = 1200


@dataclass(frozen=True)
class DecisionJobs:
    setup: Setup

    @property
    def kind(self) -> str:
        """The kind of model in use: the one chosen, unless it does not suit the target."""
        chosen = self.setup.analysis.decision.model
        return chosen if chosen in ModelJobs(self.setup).kinds else "tree"

    def model(self) -> Model:
        """The model that orders the list."""
        return ModelJobs(self.setup).fitted(self.kind)

    def listing(self) -> Listing:
        """The call list, down to where the analysis says. The scores behind it are worked out once."""
        setup, model, (train, held) = self.setup, self.model(), self.setup.train_test()

        def scored(_: object) -> Listing:
            everyone, judged = (
                rows_by_score(setup.data, model, setup.event_index),
                ModelJobs(setup).scores(model),
            )
            if held is None:
                return Listing(model, judged, None, everyone)
            return Listing(model, evaluate(model, train, event=setup.event), judged, everyone)

        listing, chosen = (
            setup.cached("Scoring every row", (model, setup.event), scored),
            setup.analysis.decision,
        )
        if chosen.by == "rows":
            return listing.to_rows(chosen.rows)
        if chosen.by == "cutoff" and chosen.cutoff is not None:
            return listing.at(chosen.cutoff)
        return listing.to_share(chosen.percent / 100)

    def policy(self) -> Policy:
        """The model in use and where its list stops, for use on other rows."""
        listing = self.listing()
        return Policy(listing.model, self.setup.event_index, listing.cutoff)

    def some_predictions(self) -> tuple[np.ndarray, np.ndarray]:
        """The predicted and the actual amounts of evenly spaced rows among those judged."""
        model, judged = self.model(), self.setup.train_test().judged.to_memory()

        def predicted(_: object) -> tuple[np.ndarray, np.ndarray]:
            some = judged.take(np.unique(np.linspace(0, len(judged) - 1, _MOST_DRAWN).astype(int)))
            return model.estimates(Cells.of(some))[:, 0], some.y

        return self.setup.cached("Predicting", model, predicted)

    @property
    def has_stakes(self) -> bool:
        """Whether the user has given both a value and a cost."""
        chosen = self.setup.analysis.decision
        return None not in (chosen.value, chosen.cost)

    def stakes(self) -> Stakes:
        """The user's value and cost, or else an example in which acting on every row earns about nothing."""
        chosen, train = self.setup.analysis.decision, self.setup.train_test().train
        average = train.objective.estimates(train.totals)[self.setup.event_index]
        if train.schema.is_numeric:
            value, cost = 1.0, abs(average)
        else:
            value, cost = _EXAMPLE_VALUE, min(_EXAMPLE_VALUE * average, 90)
        return Stakes(
            value if chosen.value is None else chosen.value,
            (float(f"{cost:.2g}") or 1.0) if chosen.cost is None else chosen.cost,
        )

    def best_cutoff(self) -> float:
        """The cut-off that earns most in cross-validation on the training rows."""
        stakes = self.stakes()
        stakes.check(is_rate=not self.setup.data.schema.is_numeric)
        return stakes.best_cutoff(ModelJobs(self.setup).out_of_fold(self.kind))

    def segments(self) -> Segments:
        """The tree's rules, best first, each checked on the held-out rows."""
        setup, tree, event = self.setup, TreeJobs(self.setup).current(), self.setup.event_index

        def checked(_: object) -> Segments:
            parts = setup.train_test()
            judged = sum(sums_by_rule(part, tree, event).rows for part in parts if part)
            return segments(tree, parts.held, event, rows_by_rule(setup.data, tree) - judged)

        return setup.cached("Checking the rules", (tree, event), checked)

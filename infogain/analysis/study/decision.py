"""A study's decision: the model in use, whom to act on, and what that earns."""

from dataclasses import dataclass

import numpy as np

from infogain.analysis.listing import Listing
from infogain.analysis.policy import Policy, Tie, budget_of
from infogain.analysis.study.models import ModelJobs
from infogain.analysis.study.setup import Setup
from infogain.analysis.study.trees import TreeJobs
from infogain.data.dataset import Dataset
from infogain.evaluation.outputs import Output, rows_by_rule, rows_by_score
from infogain.evaluation.profit import Stakes
from infogain.evaluation.scores import evaluate
from infogain.evaluation.segments import Segments, segments, sums_by_rule
from infogain.evaluation.sums import Sums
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

    def scored(self) -> Listing:
        """Every row by score, as a list that takes none yet."""
        setup, model, (train, held) = self.setup, self.model(), self.setup.train_test()

        def counted(_: object) -> Listing:
            everyone = rows_by_score(setup.data, model, setup.event_index)
            judged = ModelJobs(setup).scores(model)
            if held is None:
                return Listing(model, judged, None, everyone)
            return Listing(model, evaluate(model, train, event=setup.event), judged, everyone)

        return setup.cached("Scoring every row", (model, setup.event), counted)

    @property
    def budget(self) -> int | None:
        return budget_of(self.setup.analysis.decision, self.setup.data.schema)

    def listing(self) -> Listing:
        """The call list, down to where the analysis says."""
        scored, chosen = self.scored(), self.setup.analysis.decision
        if chosen.by == "cutoff" and chosen.cutoff is not None:
            return scored.at(chosen.cutoff)
        if chosen.by != "rows":
            return scored.to_share(chosen.percent / 100)
        nearest = scored.to_rows(chosen.rows)
        if self.budget is None or nearest.n_listed == min(self.budget, scored.n_rows):
            return nearest
        policy = self._with_budget(nearest.cutoff)
        return self.setup.cached("Filling the budget", (scored, policy), lambda _: self._filled(policy))

    def _filled(self, policy: Policy) -> Listing:
        """The list of exactly the budget's rows, where that ends inside a tie."""
        scored, data, budget = self.scored(), self.setup.data, policy.budget or 0
        running = scored.everyone.sums.rows.cumsum().round()
        at = int(running.searchsorted(budget))
        score, rows = float(scored.everyone.scores[at]), round(float(scored.everyone.sums.rows[at]))
        if data.engine:  # It takes the tied rows as they come, so each part gets its share of them.
            tie = Tie(rows, budget - int(running[at]) + rows)
            training, held = (
                part.ranked.at(score).scaled(tie.taken / rows) for part in (scored.training, scored.judged)
            )
            return scored.into_tie(score, tie, training, held)
        scores = data.memory.output_per_line(Output(policy.model, policy.event_index))
        chosen, found = policy.fill_budget(scores, policy.tie_scores(data.source))
        assert found

        def taken(part: Dataset, origin: float) -> Sums:
            y = part.y if part.schema.is_numeric else part.y == policy.event_index
            return Sums.of(
                (chosen & (scores == score))[part.positions].astype(int), 2, y, part.weights, origin
            )[1]

        parts = self.setup.train_test()
        training = taken(parts.train, scored.training.ranked.sums.origin)
        return scored.into_tie(score, found, training, taken(parts.judged, scored.judged.ranked.sums.origin))

    def _with_budget(self, cutoff: float) -> Policy:
        # Gradient boosting has the finest scores, and mostly the best.
        has_ties = self.budget is not None and self.kind != "gradient" and not self.setup.data.engine
        tie_break = ModelJobs(self.setup).gradient() if has_ties else None
        return Policy(self.model(), self.setup.event_index, cutoff, self.budget, tie_break)

    def policy(self) -> Policy:
        """The model in use and where its list stops, for use on other rows."""
        return self._with_budget(self.listing().cutoff)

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

    def recommended(self) -> Listing:
        """The list that is expected to earn most. The held-out rows have no say in it."""
        stakes = self.stakes()
        stakes.check(is_rate=not self.setup.data.schema.is_numeric)
        return self.scored().at(stakes.recommended_cutoff(ModelJobs(self.setup).out_of_fold(self.kind)))

    def segments(self) -> Segments:
        """The tree's rules, best first, each checked on the held-out rows."""
        setup, tree, event = self.setup, TreeJobs(self.setup).current(), self.setup.event_index

        def checked(_: object) -> Segments:
            parts = setup.train_test()
            judged = sum(sums_by_rule(part, tree, event).rows for part in parts if part)
            return segments(tree, parts.held, event, rows_by_rule(setup.data, tree) - judged)

        return setup.cached("Checking the rules", (tree, event), checked)

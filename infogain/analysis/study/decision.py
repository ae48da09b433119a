"""A study's decision: the model in use, whom to act on, and what that earns."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from infogain.analysis.listing import Listing
from infogain.analysis.policy import Policy, Tie, budget_of
from infogain.analysis.study.judging import JudgingJobs
from infogain.analysis.study.models import ModelJobs
from infogain.analysis.study.setup import Setup
from infogain.analysis.study.trees import TreeJobs
from infogain.errors import InputError
from infogain.evaluation.comparison import FEWEST_EVENTS, fold_table, lead, recommend
from infogain.evaluation.outputs import Output, rows_by_rule, rows_by_score
from infogain.evaluation.profit import Stakes
from infogain.evaluation.scores import evaluate
from infogain.evaluation.segments import Segments, segments, sums_by_rule
from infogain.evaluation.sums import Sums
from infogain.models.model import Model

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

    @property
    def is_by_hand(self) -> bool:
        """Whether the model in use is a tree that the user has changed."""
        return self.kind == "tree" and bool(TreeJobs(self.setup).changes())

    def model(self) -> Model:
        """The model that orders the list."""
        return ModelJobs(self.setup).fitted(self.kind)

    def better_kind(self) -> str | None:
        """Gradient boosting, if it clearly beats the model in use on Compare's folds.

        Trying it takes seconds, so that is done only once some page has fitted it.
        """
        setup, judging = self.setup, JudgingJobs(self.setup)
        if self.kind == "gradient" or setup.is_tiny or not ModelJobs(setup).is_fitted("gradient"):
            return None
        if not setup.data.schema.is_numeric and setup.data.class_counts[setup.event_index] < FEWEST_EVENTS:
            return None
        with suppress(InputError):  # Compare says why there are no folds.
            table = fold_table({kind: judging.fold_scores(kind) for kind in (self.kind, "gradient")})
            if lead(table, recommend(table).metric, "gradient", self.kind).is_clear:
                return "gradient"
        return None

    def scored(self) -> Listing:
        """Every candidate by score, as a list that takes none yet."""
        setup, model, judged = self.setup, self.model(), JudgingJobs(self.setup).estimate(self.kind)
        only_open = setup.analysis.decision.among == "open" and setup.data.rows_without_target > 0

        def counted(_: object) -> Listing:
            known = (
                evaluate(model, setup.data, event=setup.event).ranked if judged.shuffles else judged.ranked
            )
            candidates = rows_by_score(setup.data, model, setup.event_index, only_open)
            if not (is_open := only_open and len(candidates.scores) > 0) and only_open:  # All count as 0.
                candidates = rows_by_score(setup.data, model, setup.event_index)
            is_fair = setup.train_test().held is not None
            return Listing(model, judged, is_fair, known, candidates, is_open, setup.words)

        return setup.cached("Scoring every row", (model, judged, only_open, setup.words), counted)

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
        running = scored.candidates.sums.rows.cumsum().round()
        at = int(running.searchsorted(budget))
        score, rows = float(scored.candidates.scores[at]), round(float(scored.candidates.sums.rows[at]))
        tie = Tie(rows, budget - int(running[at]) + rows)
        if not data.engine:
            lines = np.flatnonzero(data.memory.rows_per_line(scored.is_open))
            scores = data.memory.output_per_line(Output(policy.model, policy.event_index))
            chosen = np.zeros(len(scores), dtype=bool)
            chosen[lines], found = policy.fill_budget(
                scores[lines], policy.tie_scores(data.source.take(lines))
            )
            tie = found or tie
        if data.engine or scored.is_open:  # No judged row is on the list, so the tied ones count pro rata.
            return scored.into_tie(score, tie, scored.known.at(score).scaled(tie.taken / rows))
        part = data if scored.judged.shuffles else self.setup.train_test().judged
        y = part.y if part.schema.is_numeric else part.y == policy.event_index
        is_taken = (chosen & (scores == score))[part.positions].astype(int)
        sums = Sums.of(is_taken, 2, y, part.weights, scored.known.sums.origin)
        design_effect = sums.whole().effective_rows / scored.known.whole.effective_rows
        return scored.into_tie(score, tie, sums[1].inflated(float(design_effect)))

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
            return model.estimates(model.cells_in(some))[:, 0], some.y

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
            chosen.effect / 100,
        )

    def recommended(self) -> Listing:
        """The list that is expected to earn most."""
        stakes = self.stakes()
        stakes.check(is_rate=not self.setup.data.schema.is_numeric)
        return self.scored().at(stakes.recommended_cutoff(JudgingJobs(self.setup).out_of_fold(self.kind)))

    def segments(self) -> Segments:
        """The tree's rules, best first, each checked on the held-out rows."""
        setup, tree, event = self.setup, TreeJobs(self.setup).current(), self.setup.event_index

        def checked(_: object) -> Segments:
            parts = setup.train_test()
            judged = sum(sums_by_rule(part, tree, event).rows for part in parts if part)
            return segments(tree, parts.held, event, rows_by_rule(setup.data, tree) - judged)

        return setup.cached("Checking the rules", (tree, event), checked)

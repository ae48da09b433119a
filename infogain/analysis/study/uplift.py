"""A study's experiment: what its action changes, and whom to give it to."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from infogain.analysis.policy import Policy, budget_of
from infogain.analysis.record import Compared
from infogain.analysis.study.change import ChangeJobs
from infogain.analysis.study.setup import Setup
from infogain.analysis.uplift import UpliftFinding, UpliftList
from infogain.errors import InputError
from infogain.evaluation.outputs import rows_by_score
from infogain.evaluation.profit import Stakes
from infogain.models.uplift.effects import Goal
from infogain.progress import Progress
from infogain.uplift.balance import gaps
from infogain.uplift.experiment import Experiment
from infogain.uplift.folds import depths_of, out_of_fold
from infogain.uplift.growth import grow_uplift
from infogain.uplift.names import are_yes_and_no, likely_goal, names_an_action
from infogain.wording import label_text, quoted

_EXAMPLE_VALUE = 100.0
# A hint costs little and a missed experiment much, so only a strong difference between groups rules it out.
_SURELY_NOT_RANDOM, _HALVING_ERRORS, _FEWEST_COMPARED, _MOST_TRIED = 0.001, 3, 3, 8


@dataclass(frozen=True)
class UpliftJobs:
    setup: Setup

    @property
    def is_on(self) -> bool:
        """Whether the user has said that the compared groups were assigned at random."""
        return self.setup.analysis.compared.at_random and self.setup.data.varies

    @property
    def goal(self) -> Goal | None:
        """What the action is meant to do: as the user said, or as the outcome's name tells. Else None."""
        setup, chosen = self.setup, self.setup.analysis.compared.goal
        if chosen != "auto":
            return chosen
        if setup.problem.cuts:
            return None
        return likely_goal(setup.data.target, None if setup.event is None else label_text(setup.event))

    def experiment(self) -> Experiment:
        groups = (change := ChangeJobs(self.setup)).groups()
        if groups.field.kind not in ("category", "number"):
            raise InputError(
                f"{quoted(groups.column)} tells a time, and periods are not assigned at random. Compare by "
                "the column that says who got the action, or turn off “Assigned at random”."
            )
        return Experiment(change.data(), groups, self.setup.event_index)

    def finding(self) -> UpliftFinding:
        """The action's effect, overall and by segment."""
        rows, goal, words = self.experiment(), self.goal, self.setup.words
        key = rows.groups, rows.event, goal or "raise"
        grown = self.setup.cached(
            "Growing the uplift tree", key, lambda progress: grow_uplift(rows, key[2], progress=progress)
        )

        def found(_: object) -> UpliftFinding:
            left_out, sample = rows.data.n_rows - grown.tree.effect.rows, rows.data.to_memory()
            sampled = len(sample) if sample.drawn_from else 0
            return UpliftFinding(*grown, tuple(gaps(rows)), words, goal is not None, left_out, sampled)

        return self.setup.cached("Summing up the experiment", (grown.tree, goal, words), found)

    def scored(self) -> UpliftList:
        """Every candidate by score, as a list that takes none yet. It needs a goal."""
        setup, found, rows = self.setup, self.finding(), self.experiment()
        if not found.has_goal:
            raise InputError(
                f"Say whether the action is meant to raise or to lower {quoted(setup.data.target)}. "
                "Until then, nothing tells whom it helps."
            )
        tree, only_open = (
            found.tree,
            setup.analysis.decision.among == "open" and setup.data.rows_without_target,
        )

        def counted(progress: Progress | None) -> UpliftList:
            candidates = rows_by_score(rows.data, tree, 0, bool(only_open))
            if not (is_open := bool(only_open and len(candidates.scores))) and only_open:  # All count as 0.
                candidates = rows_by_score(rows.data, tree, 0)
            judged = [tree.effect]  # One leaf has chosen nothing, so its own rows judge it fairly.
            if tree.steps:
                folds = setup.cached(
                    "Cross-validating", tree, lambda p: out_of_fold(rows, tree.action.goal, p)
                )
                bands = folds.between(*depths_of(tree, candidates.scores))
                judged = [band if band.is_measured else tree.effect for band in bands]
            counts = np.rint(candidates.sums.rows).astype(np.int64)
            return UpliftList(found, candidates.scores, counts, tuple(judged), is_open)

        return setup.cached("Scoring every row", (found, only_open), counted)

    @property
    def budget(self) -> int | None:
        return budget_of(self.setup.analysis.decision, self.setup.data.schema)

    def listing(self) -> UpliftList:
        """The call list, down to where the analysis says, or to the last row that the action helps."""
        scored, chosen = self.scored(), self.setup.analysis.decision
        if chosen.by == "cutoff" and chosen.cutoff is not None:
            return scored.at(chosen.cutoff)
        if chosen.by != "rows":
            return scored.near(scored.n_rows * chosen.percent / 100)
        return scored.near(chosen.rows) if self.budget is None else scored.to_rows(self.budget)

    def policy(self) -> Policy:
        """The uplift tree and where its list stops, for use on other rows."""
        listing = self.listing()
        return Policy(listing.tree, 0, listing.cutoff, self.budget)

    def stakes(self) -> Stakes:
        """The user's value and cost, or else an example in which the best segment pays twice over."""
        chosen, best = self.setup.analysis.decision, abs(float(self.scored().scores[0]))
        value = 1.0 if self.setup.data.schema.is_numeric else _EXAMPLE_VALUE
        cost = float(f"{value * best / 2:.1g}") or 1.0
        return Stakes(
            value if chosen.value is None else chosen.value, cost if chosen.cost is None else chosen.cost
        )

    def likely_action(self) -> str | None:
        """A column that looks as if it was assigned at random.

        Its groups must be alike in the other columns. Its name or labels must be those of an action; or else
        it must be a yes or no that halves the rows and changes the outcome.
        """
        setup, rows = self.setup, self.setup.data.n_rows

        def looked_for(_: object) -> str | None:
            named, halving = [], []
            for name in ChangeJobs(setup).columns:
                shares = dict((column := setup.problem.loaded.profiles[name]).commonest)
                if column.distinct < 4 and names_an_action(name, shares):
                    named.append(name)
                elif len(shares) == column.distinct == 2 and are_yes_and_no(shares):
                    halving += [name] * (max(shares.values()) - 0.5 < _HALVING_ERRORS * 0.5 / rows**0.5)
            tried = [*named, *halving][:_MOST_TRIED]
            return next((name for name in tried if self._could_be_random(name, name in named)), None)

        return (
            None
            if setup.is_tiny
            else setup.cached("Looking for an experiment", setup.event_index, looked_for)
        )

    def _could_be_random(self, column: str, is_named: bool) -> bool:
        change = ChangeJobs(self.setup.changed("compared", Compared(column=column)))
        with suppress(InputError):
            rows = Experiment(change.data(), change.groups(), self.setup.event_index)
            found = gaps(rows)
            if is_named:  # What only one group has, such as an opened mail, follows from the action.
                found = [
                    gap
                    for gap in found
                    if min(gap.treated, gap.control) > 0 and max(gap.treated, gap.control) < 1
                ]
            is_alike = all(gap.p_value > _SURELY_NOT_RANDOM for gap in found)
            return is_alike and (
                is_named or (len(found) >= _FEWEST_COMPARED and bool(rows.overall().direction))
            )
        return False

"""An experiment's segments, steps and balance as tables to show, and its call list to download."""

import math

import numpy as np
import pandas as pd

from infogain.analysis.study import Study
from infogain.analysis.uplift import UpliftFinding, UpliftList
from infogain.data.sums import TopRows
from infogain.evaluation.outputs import Output
from infogain.explain import uplift
from infogain.explain.engines import MOST_LISTED
from infogain.explain.phrasing import phrases_of
from infogain.explain.rounding import UNKNOWN
from infogain.explain.uplift_working import step_outcome
from infogain.export.tables import with_columns
from infogain.models.uplift.tree import UpliftTree

_LABELS_NAMED = 12


def segments_table(tree: UpliftTree, has_goal: bool = True) -> pd.DataFrame:
    """The leaves, from the one that the action helps most, with their treated and control figures."""
    figures, leaves = uplift.EffectText(tree), tree.segments()
    effects = [leaf.effect for leaf in leaves]
    return pd.DataFrame(
        {
            "Segment": [int(tree.rule_numbers()[leaf.id]) for leaf in leaves],
            "Rule": [uplift.rule(tree, leaf, _LABELS_NAMED) for leaf in leaves],
            "Rows": [effect.rows for effect in effects],
            "Treated": [figures.level(effect.treated) for effect in effects],
            "Control": [figures.level(effect.control) for effect in effects],
            "Effect (95% interval)": [
                f"{figures.change(e.extra)} ({figures.interval(e, False)})" for e in effects
            ],
            "Verdict": [uplift.verdict(tree, leaf, has_goal) for leaf in leaves],
        }
    )


def rules_table(tree: UpliftTree, has_goal: bool = True) -> pd.DataFrame:
    """Every rule with its exact figures, to download."""
    verdicts = [uplift.verdict(tree, rule.node, has_goal) for rule in tree.all_rules()]
    return tree.rules(unseen=True).assign(verdict=verdicts).reset_index()


def steps_table(found: UpliftFinding) -> pd.DataFrame:
    """Each split that was tried, with the gap between its branches' effects as found and as checked."""
    proposed, figures, phrases = found.proposed, uplift.EffectText(found.tree), phrases_of(found.proposed)
    rows = []
    for number, step in enumerate(proposed.steps, 1):
        lower, higher = sorted((proposed.nodes[id_] for id_ in step.children), key=lambda n: n.found.extra)
        gaps = higher.found.extra - lower.found.extra, higher.checked.extra - lower.checked.extra
        score, split = proposed.agreement(step), phrases.text(step.split.condition(higher.branch), 4)
        if step.node.parent:
            split += f", among rows where {uplift.rule(proposed, step.node)}"
        errors = f"{score:z.1f}".replace("-", "−") if math.isfinite(score) else UNKNOWN
        rows.append(
            (number, split, *map(figures.change, gaps), errors, step_outcome(step, proposed, found.tree))
        )
    titles = ["Step", "Split", "Gap found", "Gap in the check", "Standard errors", "Outcome"]
    return pd.DataFrame(rows, columns=titles)


def balance_table(found: UpliftFinding) -> pd.DataFrame:
    """For each other attribute, where the two groups differ most."""
    rows = [
        (uplift.gap(found, gap), f"{gap.treated:.1%}", f"{gap.control:.1%}", "no" if gap.is_clear else "yes")
        for gap in found.gaps
    ]
    return pd.DataFrame(
        rows, columns=["Where they differ most", "Of the treated", "Of the control", "Within luck"]
    )


def _listed(listing: UpliftList, found: TopRows) -> pd.DataFrame:
    """Rows with their `rank`, the `score` by which the action helps them, and their rule as `segment`."""
    tree, places = listing.tree, np.abs(listing.scores - found.scores[:, None]).argmin(axis=1)
    added: dict[str, object] = {"rank": 1 + listing.stops[places], "score": found.scores}
    return with_columns(found.frame, added | {"segment": tree.rule_of(tree.cells_of(found.frame))})


def call_list(study: Study, without_event: bool = False) -> pd.DataFrame:
    """The rows on the list, those helped most first. It may go without those that have had the event."""
    listing, data = study.uplift.listing(), study.uplift.experiment().data
    output, most = Output(listing.tree, 0), MOST_LISTED if data.engine else None
    rows = _listed(listing, data.backend.top_rows(output, listing.cutoff, None, most, listing.is_open))
    if without_event:
        rows = rows[data.schema.outcome.cells_of(rows[data.target]) != listing.tree.action.event]
    return rows.head(listing.n_listed)


def harmed_rows(study: Study) -> pd.DataFrame:
    """The candidates in the segments that the action harms, those harmed most first. There must be one."""
    listing, data = study.uplift.listing(), study.uplift.experiment().data
    tree, most = listing.tree, MOST_LISTED if data.engine else None
    found = (
        data.backend.top_rows(Output(tree, 0), -np.inf, (Output(tree), leaf.id), most, listing.is_open)
        for leaf in listing.finding.harmed
    )
    return pd.concat([_listed(listing, rows) for rows in found], ignore_index=bool(data.engine))

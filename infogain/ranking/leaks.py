"""Signs that a column was filled in after the outcome was known."""

from collections.abc import Sequence

import numpy as np

from infogain.data.sums import ValueSums
from infogain.ranking.grouping import Grouping
from infogain.ranking.target import TargetSummary

_COPY = 0.9
_NEARLY_ALL = 0.98
# Luck would match five blanks to five outcomes in this many rows about once in 15,000 tables.
_FEWEST_ROWS, _FEWEST_EACH = 20, 5


def _share(grouping: Grouping) -> float:
    """The share of the target's impurity that the column explains, both taken beyond chance."""
    most, chance = grouping.summary.impurity, grouping.chance.in_full
    return (grouping.gain - chance) / max(most - chance, 1e-9 * most) if grouping.adjusted_gain else 0.0


def own_sign(tally: ValueSums, grouping: Grouping) -> str:
    """Why the column looks like a leak, judged without the other columns; empty if it does not."""
    if reason := by_blanks(tally, grouping.summary):
        return reason
    if _share(grouping) >= _NEARLY_ALL:
        return "It gives the target away almost entirely."
    if grouping.summary.is_numeric:
        return _copies_amounts(tally, grouping) or _bands_amounts(tally, grouping)
    return _copies_classes(grouping)


def is_beyond_doubt(tally: ValueSums, grouping: Grouping, has_other_driver: bool) -> bool:
    """Whether a column that is flagged as a leak is too suspect to be a strong, honest driver.

    A measurement that alone settles the outcome, with no other driver beside it, may be a rule at work.
    """
    if by_blanks(tally, grouping.summary):
        return True
    if grouping.cuts:
        return has_other_driver and bool(own_sign(tally, grouping))
    return _share(grouping) >= 0.7 or bool(own_sign(tally, grouping))


def sign_in_few_rows(tally: ValueSums, summary: TargetSummary) -> str:
    """The one sign that can be trusted in a small table: the column's blanks match the classes."""
    if summary.is_numeric or summary.rows < _FEWEST_ROWS or not tally.has_blanks:
        return ""
    sums = tally.runs(np.array([0, len(tally.values)]))
    is_clear = sums.rows.min() >= _FEWEST_EACH and summary.share(summary.gain(sums.table)) >= 0.7
    return by_blanks(tally, summary) if is_clear else ""


def by_blanks(tally: ValueSums, summary: TargetSummary) -> str:
    """A reason, if whether the column is blank gives the target away."""
    if not tally.has_blanks:
        return ""
    sums = tally.runs(np.array([0, len(tally.values)]))
    share, filled = summary.share(summary.gain(sums.table)), sums.table[0]
    # Filled in only for one outcome, as a cancellation date is.
    one_outcome = not summary.is_numeric and filled.max() >= 0.99 * filled.sum() and sums.rows[0] >= 20
    if share >= 0.7 or (one_outcome and share >= 0.25):
        whole = "variance" if summary.is_numeric else "entropy"
        return f"Whether it is blank alone gives away {share:.0%} of the target's {whole}."
    return ""


def _copies_classes(grouping: Grouping) -> str:
    """A reason, if the column has a value for each class (and perhaps one for "unknown") that matches it."""
    table = grouping.table[:, grouping.summary.total > 0]
    classes = table.shape[1]
    if not grouping.by_value or len(table) > classes + 1 or len(set(table.argmax(axis=0))) < classes:
        return ""
    matched = table.max(axis=0)
    share = matched.sum() / table.sum()
    if share >= _COPY and (matched / table.sum(axis=0)).mean() >= 0.85:  # Always saying "no" copies nothing.
        return f"It matches the target in {share:.0%} of the rows."
    return ""


def _copies_amounts(tally: ValueSums, grouping: Grouping) -> str:
    """A reason, if the column equals the target or has its order. It reads values, as intervals blur."""
    summary = grouping.summary
    if tally.field.kind != "number" or _share(grouping) < 0.1:
        return ""
    table = tally.by_value().table[: len(tally.values)]
    weights, means = summary.objective.sizes(table), summary.objective.estimates(table)[:, 0]
    deviation = summary.impurity**0.5
    is_equal = np.abs(means - tally.values) + np.sqrt(summary.objective.impurity(table)) <= 1e-6 * deviation
    if (equal := weights[is_equal].sum() / summary.weight) >= _COPY:
        return f"It equals the target in {equal:.0%} of the rows."
    own_ranks, order = weights.cumsum() - weights / 2, np.argsort(means, kind="stable")
    ranks = np.empty(len(order))
    ranks[order] = weights[order].cumsum() - weights[order] / 2
    own_ranks -= weights.sum() / 2
    if len(order) < 3:
        return ""
    correlation = weights @ (own_ranks * ranks) / (weights @ own_ranks**2)
    explained = summary.share(summary.objective.gain(table)) * weights.sum() / summary.weight
    if correlation**2 * explained >= _NEARLY_ALL:
        return "It puts the rows in almost exactly the target's order."
    return ""


def _bands_amounts(tally: ValueSums, grouping: Grouping) -> str:
    """A reason, if the column's values cut the target into bands, as a price band does.

    Bands do not overlap, so the lower ones sum to the least that so many rows can. They also touch, which
    tells them from an honest driver whose groups lie far apart.
    """
    summary, table = grouping.summary, grouping.table
    if not grouping.by_value or tally.has_blanks or _share(grouping) < 0.5:
        return ""
    if len(table) < 3 and summary.rows < 200:
        return ""
    table = table[np.argsort(summary.objective.estimates(table)[:, 0])]
    shares, means = summary.objective.sizes(table) / summary.weight, summary.objective.estimates(table)[:, 0]
    gaps, spreads = np.diff(means), np.sqrt(summary.objective.impurity(table))
    every = np.append(0, summary.shares)
    # Both sums are taken about the overall mean, so that large amounts lose no digits.
    about_mean = np.append(0, summary.outcomes - np.dot(summary.outcomes, summary.shares))
    least = np.interp(shares.cumsum()[:-1], every.cumsum(), (every * about_mean).cumsum())
    overlap = (shares * (means - shares @ means)).cumsum()[:-1] - least
    are_apart = (overlap <= 0.004 * np.minimum(shares[:-1], shares[1:]) * gaps + 2e-5 * gaps).all()
    # Evenly filled bands have their means 1.73 times their two deviations apart.
    do_touch = np.mean(gaps <= 1.85 * (spreads[:-1] + spreads[1:])) >= 0.5
    return "Its values cut the target into bands that do not overlap." if are_apart and do_touch else ""


def standing_out(groupings: Sequence[Grouping], beat_chance: Sequence[bool]) -> list[str]:
    """For each column, the sign that it tells far more about the classes than the ordinary ones; or nothing.

    Amounts are not judged so: size often explains most of a price, and leaves the other columns little.
    Nor are three or more measurements that all tell as much, as they do of a price cut into bands.
    """
    shares = np.array([_share(grouping) for grouping in groupings])
    best_below = {bar: max(shares[shares < bar], default=1.0) for bar in (0.5, 0.7)}
    has_ordinary_driver = (np.array(beat_chance, dtype=bool) & (shares < 0.5)).any()
    measured = [share >= 0.7 and bool(g.cuts) for g, share in zip(groupings, shares, strict=True)]

    def sign(grouping: Grouping, share: float) -> str:
        bar = 0.5 if share < 0.7 and grouping.by_value and has_ordinary_driver else 0.7
        if grouping.summary.is_numeric or (grouping.cuts and sum(measured) >= 3):
            return ""
        if share < max(bar, 3 * best_below[bar]):
            return ""
        return f"It explains {share:.0%} of the target's entropy, far more than the ordinary columns."

    return [sign(grouping, share) for grouping, share in zip(groupings, shares, strict=True)]

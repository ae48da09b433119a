"""Join a column's fine bins into the few groups that keep most of its effect."""

import math

import numpy as np

# Another group must save all of these: nats of log-likelihood, a share of what the column is worth, and a
# mean squared error in log-odds of about half a point.
_LEAST_SAVING, _LEAST_SHARE, _LEAST_ERROR = 0.1, 0.002, 0.04**2


def one_way(values: np.ndarray, weights: np.ndarray, ordered: int, direction: int) -> np.ndarray:
    """The nearest values whose first `ordered` only rise (`direction` 1) or only fall (-1)."""
    if not (direction and ordered):
        return values
    means = _run_means(direction * values[:ordered], weights[:ordered])
    least_after = np.minimum.accumulate(means[:, ::-1], axis=1)[:, ::-1]
    rising = np.where(np.tri(ordered, dtype=bool).T, least_after, -np.inf).max(axis=0)
    return np.append(direction * rising, values[ordered:])


def _run_sums(values: np.ndarray) -> np.ndarray:
    """At [first, last], the sum of that run of values. It is 0 where `last` comes before `first`."""
    return np.triu(np.broadcast_to(values, (len(values), len(values)))).cumsum(axis=1)


def _run_means(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return _run_sums(values * weights) / np.maximum(_run_sums(weights), 1e-300)


def _runs(values: np.ndarray, weights: np.ndarray, sizes: np.ndarray, most: int, price: float) -> np.ndarray:
    """Each value's run, for the runs of least squared error. Each costs `price`, and needs a size of 1."""
    count = len(values)
    worth = np.where(_run_sums(sizes) >= 1, _run_sums(weights) * _run_means(values, weights) ** 2, -np.inf)
    bests, starts = [worth[0]], [np.zeros(count, dtype=int)]
    for _ in range(min(most, count) - 1):
        options = np.append(-np.inf, bests[-1][:-1])[:, None] + worth - price
        bests.append(options.max(axis=0))
        starts.append(options.round(9).argmax(axis=0))
    run_of, end = np.zeros(count, dtype=int), count
    for run in range(int(np.argmax([best[-1] for best in bests])), 0, -1):
        start = starts[run][end - 1]
        run_of[start:end], end = run, start
    return run_of


def grouped(
    effect: np.ndarray, precisions: np.ndarray, sizes: np.ndarray, ordered: int, most: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each bin's group, and each group's effect, for at most `most` groups.

    The first `ordered` bins form runs. `sizes` are the bins' rows, over the fewest that a group may have.
    """
    level = np.average(effect, weights=precisions)
    apart = effect - level
    price = max(
        2 * _LEAST_SAVING, _LEAST_SHARE * float(precisions @ apart**2), _LEAST_ERROR * precisions.sum()
    )
    if not ordered:
        order, group_of = np.argsort(apart.round(9), kind="stable"), np.empty(len(effect), dtype=int)
        group_of[order] = _runs(apart[order], precisions[order], sizes[order], most, price)
        return group_of, _means(group_of, effect, precisions)

    best, least = (np.zeros(len(effect), dtype=int), np.array([level])), math.inf
    loose = sorted(range(ordered, len(effect)), key=lambda at: -precisions[at] * apart[at] ** 2)
    loose = [at for at in loose if sizes[at] >= 1]
    for count in range(min(len(loose), most - 1) + 1):  # So many loose bins are groups of their own.
        own = sorted(loose[:count])
        runs = _runs(apart[:ordered], precisions[:ordered], sizes[:ordered], most - count, price)
        # The others join a group without moving it, so that an effect that only rises still does.
        means = np.append(_means(runs, effect[:ordered], precisions[:ordered]), effect[own])
        group_of = np.append(runs, np.abs(effect[ordered:, None] - means).argmin(axis=1))
        group_of[own] = np.arange(len(means) - count, len(means))
        if (cost := precisions @ (effect - means[group_of]) ** 2 + price * len(means)) < least:
            best, least = (group_of, means), cost
    return best


def _means(group_of: np.ndarray, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return np.bincount(group_of, values * weights) / np.bincount(group_of, weights)

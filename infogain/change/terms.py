"""Take a difference apart exactly: Kitagawa's decomposition, applied to one column within another."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from infogain.change.counting import Tally


class Addend(NamedTuple):
    """One product in the sum. `path` has its group in each column so far, and `weight` its stratum's share.

    | `form` | Its value, times `weight` | `levels` |
    |---|---|---|
    | "mix" | The change of `shares`, times the mean of `levels` | Before and after |
    | "rate" | The change of `levels` | Before and after |
    | "new" | The later share, times the second of `levels` less the first | The other groups', then its own |
    | "gone" | The earlier share, times the same | Its own, then the other groups' |

    The changes of shares add up to 0, so a mix term's `amount` counts the level from the stratum's. That
    leaves their sum the same, and shows which groups account for it. Only a rate term has a `variance`.
    """

    form: Literal["mix", "rate", "new", "gone"]
    path: tuple[int, ...]
    weight: float
    shares: tuple[float, float]
    levels: tuple[float, float]
    amount: float
    variance: float = 0.0


def terms_of(cells: np.ndarray, tally: Tally, origin: float) -> list[Addend]:
    """The terms, which add up to after less before. `cells` has the side, and then each column's group."""
    return list(_terms(cells.astype(int), tally, origin, (), 1.0))


def by_side(cells: np.ndarray, tally: Tally, places: np.ndarray, size: int) -> Tally:
    """The sums by side (axis 0) and by place."""
    sums = np.zeros((2, size, tally.sums.shape[-1]))
    np.add.at(sums, (cells[:, 0].astype(int), places.astype(int)), tally.sums)
    return Tally(sums)


def _pair(values: np.ndarray) -> tuple[float, float]:
    return float(values[0]), float(values[1])


def _terms(
    cells: np.ndarray, tally: Tally, origin: float, path: tuple[int, ...], weight: float
) -> Iterator[Addend]:
    if len(path) + 1 == cells.shape[1]:
        both = by_side(cells, tally, np.zeros(len(cells)), 1)[:, 0]
        amount, variance = weight * float(np.diff(both.mean)[0]), weight**2 * float(both.move_variance)
        yield Addend("rate", path, weight, (1.0, 1.0), _pair(both.mean + origin), amount, variance)
        return
    groups, places = np.unique(cells[:, len(path) + 1], return_inverse=True)
    found = by_side(cells, tally, places, len(groups))
    means, stays = found.mean, found.weight.min(axis=0) > 0
    if not stays.any():  # Nothing is alike on both sides, so the move stays whole, in no group.
        cells = cells.copy()
        cells[:, len(path) + 1] = -1
        yield from _terms(cells, tally, origin, path, weight)
        return
    others = found[:, stays].total(1)
    shares, of_all = found.weight / others.weight, found.weight / found.total(1).weight
    centre = shares[:, stays].mean(axis=0) @ means[:, stays].mean(axis=0)
    for at, group in enumerate(groups.tolist()):
        own = (*path, group)
        if stays[at]:
            amount = weight * (shares[1, at] - shares[0, at]) * (means[:, at].mean() - centre)
            yield Addend(
                "mix", own, weight, _pair(shares[:, at]), _pair(means[:, at] + origin), float(amount)
            )
            inside = places == at
            yield from _terms(cells[inside], tally[inside], origin, own, weight * float(shares[:, at].mean()))
            continue
        # A group on one side alone counts by how it stands out there, as Melitz and Polanec treat firms.
        side = int(found.weight[1, at] > 0)
        levels = np.array([others.mean[side, 0], means[side, at]])[:: 1 if side else -1]
        amount = weight * of_all[side, at] * (levels[1] - levels[0])
        yield Addend(
            "new" if side else "gone",
            own,
            weight,
            _pair(of_all[:, at]),
            _pair(levels + origin),
            float(amount),
        )

"""Pick the few drivers that stand on their own, and fold the columns that repeat them under each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from infogain.data.dataset import Dataset, require_dataset
from infogain.data.fields import searched
from infogain.information.objectives import Classes
from infogain.progress import Progress, checkpoint, part_of_progress, require_progress
from infogain.ranking.conditional import Addition, addition
from infogain.ranking.order import Ranked, ranked
from infogain.ranking.partitions import Partitions
from infogain.ranking.precision import precision
from infogain.ranking.shortlist import shortlist
from infogain.ranking.significance import FALSE_ALARMS, chi_squared_tail
from infogain.ranking.strata import Strata, stratify
from infogain.ranking.target import target_summary

_MOSTLY = 0.5  # A column overlaps a driver that takes away more than this share of its gain.
_OF_ITS_OWN = 0.03  # One that keeps a smaller share is a copy, however many rows show the difference.
_SURELY_RELATED = 1e-3
_BY_LUCK = (
    FALSE_ALARMS / 2
)  # Luck has two chances: at the first pick, and at the one after the last true driver.
_MANY_ROWS, _MANY_COLUMNS = 50_000, 200


class Driver(NamedTuple):
    """What an attribute `adds` to those before it, beyond chance and with its 95% interval."""

    attribute: str
    adds: float
    low: float
    high: float
    overlaps: tuple[str, ...] = ()


def drivers(data: Dataset, *, progress: Progress | None = None) -> pd.DataFrame:
    """Find the few attributes that each tell something about the target which the others do not.

    It picks the best attribute, then the one that adds most to it, and so on until none adds more than luck
    would. Whole dates, and what `rank` flags as an identifier or a possible leak, are never picked. In an
    engine, all but the first are picked on a sample.

    Parameters
    ----------
    data : Dataset
        The rows, their target and their attributes.
    progress : callable, optional
        Called with the share done, from 0 to 1.

    Returns
    -------
    DataFrame
        A row per driver, in the order picked. `adds` is what its `attribute` gains beyond chance, allowing
        for those above it: bits, or for a numeric target the variance removed. `overlaps` is a tuple of the
        attributes that tell something alone, but mostly the same as this one.

    Examples
    --------
    >>> import infogain as ig
    >>> data = ig.Dataset.from_table(ig.read_table("data/diamonds.csv.gz"), "price", target_type="number")
    >>> ig.drivers(data)["attribute"].tolist()[1:3]
    ['clarity', 'color']
    """
    require_dataset(data)
    require_progress(progress)
    ranking = ranked(data, progress=part_of_progress(progress, 0, 2))
    found = pick_drivers(data, ranking, part_of_progress(progress, 1, 2))
    return pd.DataFrame(found, columns=Driver._fields)[["attribute", "adds", "overlaps"]].astype(
        {"adds": float}
    )


def usable(ranking: Ranked) -> pd.DataFrame:
    """The rows of a ranking that could be drivers: all but whole dates and what is flagged as unsound."""
    frame, fields = ranking.frame, [grouping.field for grouping in ranking.groupings.values()]
    names = {fields[place].name for place in searched(fields)}
    is_sound = [
        name in names and not set(flags) - {"chance"} and ranking.groupings[name].field.kind != "date"
        for name, flags in zip(frame["attribute"], frame["warnings"], strict=True)
    ]
    return frame[np.array(is_sound, dtype=bool)]


def pick_drivers(data: Dataset, ranking: Ranked, progress: Progress | None = None) -> list[Driver]:
    """What `drivers` gives, from the ranking of each attribute alone."""
    search = _Selection(data.to_memory(), ranking, progress)
    picked = search.forward()
    while needless := search.needless(picked):
        search.barred.add(needless)
        picked = search.forward()
    leaders = {name: search.leader(name, picked) for name in search.clear if name not in picked}
    for later, earlier in ranking.duplicates.items():
        leaders[later] = earlier if earlier in picked else leaders.get(earlier)
    names = ranking.frame["attribute"].tolist()
    if progress:
        progress(1.0)
    return [
        search.driver(name, picked[:at])._replace(overlaps=tuple(n for n in names if leaders.get(n) == name))
        for at, name in enumerate(picked)
    ]


class _Selection:
    """Forward selection, which remembers what each attribute added to each list of others."""

    def __init__(self, data: Dataset, ranking: Ranked, progress: Progress | None) -> None:
        frame = usable(ranking)
        self.partitions, self.summary, self.progress = Partitions(data), target_summary(data), progress
        self.groupings = ranking.groupings
        self.alone = dict(zip(frame["attribute"], frame["adjusted_gain"].clip(lower=0), strict=True))
        is_clear = (frame["p_value"] <= FALSE_ALARMS) & (frame["adjusted_gain"] > 0)
        self.clear: list[str] = frame["attribute"][is_clear].tolist()
        self._may_lead = frame["attribute"][is_clear & (frame["p_value"] <= _BY_LUCK)].tolist()
        self.barred: set[str] = set()
        self._latest, self._is_large = dict(self.alone), len(data) > _MANY_ROWS
        self._strata = self._whole = stratify(self.partitions, [])
        self._added: dict[tuple[str, ...], Addition] = {}

    def _strata_of(self, given: Sequence[str]) -> Strata:
        names, last = tuple(given), self._strata
        if names and last.names != names:
            self._strata = stratify(self.partitions, names, last if last.names == names[:-1] else None)
        return self._strata if names else self._whole

    def added(self, name: str, given: Sequence[str]) -> Addition:
        if (key := (*given, name)) not in self._added:
            checkpoint()
            self._added[key] = addition(
                self._strata_of(given), self.partitions.compared(name), self.summary, self.alone[name]
            )
            if self.progress:  # How many rounds are to come is unknown, so each takes a share of the rest.
                self.progress(1 - 0.7 ** (len(self._added) / len(self.alone)))
        return self._added[key]

    def forward(self) -> list[str]:
        picked = [name for name in self._may_lead if name not in self.barred][:1]
        while picked and (best := self._next(picked)):
            picked.append(best)
        return picked

    def _next(self, picked: list[str]) -> str | None:
        """The attribute that adds most to those picked, if any clearly adds."""
        rest = sorted((n for n in self.alone if n not in picked), key=lambda name: -self._latest[name])
        best, most = None, 0.0
        hopeful = {
            *self.clear,
            *(shortlist(self._strata_of(picked), rest) if len(rest) > _MANY_COLUMNS else rest),
        }
        for name in filter(hopeful.__contains__, rest):
            # What a column adds seldom grows, so on many rows the stragglers are left until they could win.
            if best and most >= self._latest[name] and len(picked) > 1 and self._is_large:
                break
            adds = self._latest[name] = self.added(name, picked).adds
            if adds > most and self._is_real(name, picked, len(rest)) and name not in self.barred:
                best, most = name, adds
        return best

    def _is_real(self, name: str, given: list[str], tried: int) -> bool:
        found = self.added(name, given)
        return found.p_value * tried <= _BY_LUCK and found.adds > _OF_ITS_OWN * self.alone[name]

    def needless(self, picked: list[str]) -> str | None:
        """A driver that only stood in for a later one, and adds nothing once that is known too."""
        for at, later in enumerate(picked):
            if later in self.clear and (earlier := self.leader(later, picked[:at])):
                others = [name for name in picked if name != earlier]
                if not self._is_real(earlier, others, 1):
                    return earlier
        return None

    def leader(self, name: str, picked: list[str]) -> str | None:
        """The most closely related driver that takes away most of what an attribute tells alone, if any."""
        if self._latest[name] > self.alone[name] * (1 - _MOSTLY / 2):
            return None
        likeness = {driver: self._likeness(name, driver) for driver in picked}
        related = sorted(filter(likeness.get, picked), key=lambda driver: -likeness[driver])[:2]
        for driver in related:
            if self.added(name, [driver]).adds <= (1 - _MOSTLY) * self.added(name, []).adds:
                return driver
        return None

    def _likeness(self, *names: str) -> float:
        """The chi-squared statistic of two columns beyond its freedom; 0 unless they are clearly related."""
        a, b = (self.partitions.compared(name, 12) for name in names)
        data, objective = self.partitions.data, Classes(b.size)
        table = objective.tally(np.asarray(b.of_rows), data.repeats, np.asarray(a.of_rows), a.size)
        freedom = (int(table.any(axis=0).sum()) - 1) * (int(table.any(axis=1).sum()) - 1)
        statistic = objective.chi_squared(table, data.n_units)
        return (
            statistic - freedom
            if freedom and chi_squared_tail(freedom, statistic) <= _SURELY_RELATED
            else 0.0
        )

    def driver(self, name: str, before: list[str]) -> Driver:
        if before:
            found = self.added(name, before)
            return Driver(name, found.adds, *found.interval)
        _, low, high = precision(grouping := self.groupings[name])
        whole = grouping.summary.impurity
        return Driver(name, grouping.adjusted_gain, low * whole, high * whole)

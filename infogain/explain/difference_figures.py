"""Round the figures of a comparison so that those on show add up."""

import math
from collections.abc import Sequence

from infogain.analysis.comparing import ChangeResult
from infogain.change.parts import Part
from infogain.explain.rounding import UNKNOWN, amount

_ROUNDING, _NO_SPREAD = 1e-12, 1e-4  # The shares of a figure that rounding can leave in a move and in luck.
_FURTHER_DECIMALS = 2


def apportioned(values: Sequence[float], total: int) -> list[int]:
    """The values rounded to add up to `total`. If need be, the closest calls go the other way."""
    whole = [round(value) for value in values]
    step = 1 if total > sum(whole) else -1
    closest = sorted(range(len(values)), key=lambda at: step * (whole[at] - values[at]))
    for at in closest[: abs(total - sum(whole))]:
        whole[at] += step
    return whole


class ChangeFigures:
    """Writes a comparison's figures, with the decimals that its largest move needs.

    The parts are rounded so that they add up to the rounded difference, and each kind's to that kind's. The
    two figures compared get a further decimal if they would otherwise seem to differ by another amount.
    """

    def __init__(self, result: ChangeResult) -> None:
        found = result.difference
        self._field = field = found.schema.outcome if found.schema.is_numeric else None
        move, self._bars = found.after - found.before, found.bars
        self._largest = max(abs(move), *(abs(part.amount) for part in found.bars))
        size = max(self._largest, found.by_luck / 2)
        is_flat = found.by_luck <= _NO_SPREAD * abs(found.before)
        if is_flat and self._largest <= _ROUNDING * abs(found.before):
            size = abs(found.before) or 1
        if field:  # Three digits, and money with both of its decimals or neither.
            self._decimals = max(2 - math.floor(math.log10(size)), 0)
            self._decimals += bool(self._decimals == 1 and field.notation and field.notation.currencies)
        else:  # Points have one decimal, or more if they are under a third.
            self._decimals = max(-math.floor(math.log10(3 * size)) - 1, 1)
        self._step = step = 10.0 ** -(self._decimals + (0 if field else 2))
        self._rows = sum(found.weights) / 2 if found.figure == "total" else 1

        def agrees(further: int) -> bool:
            before, after = (round(end / step, further) for end in (found.before, found.after))
            return abs(after - before - round(move / step)) < 0.5 - 1e-6

        self._further = next(filter(agrees, range(_FURTHER_DECIMALS)), _FURTHER_DECIMALS)
        kinds = [
            [at for at, p in enumerate(found.bars) if p.kind == kind] for kind in ("rows", "mix", "rate")
        ]
        steps = [[found.bars[at].amount / step for at in kind] for kind in kinds if kind]
        sums = apportioned([sum(own) for own in steps], round(move / step))
        shown = (whole for own, total in zip(steps, sums, strict=True) for whole in apportioned(own, total))
        self._shown = dict(zip((at for kind in kinds for at in kind), shown, strict=True))

    def shown(self, part: Part) -> float:
        """A part's amount, as it is rounded everywhere on the page."""
        return self._step * self._shown[next(at for at, bar in enumerate(self._bars) if bar is part)]

    def _written(self, value: float, decimals: int) -> str:
        if self._field:
            return amount(value, self._field, 10.0 ** (2 - decimals))
        return UNKNOWN if math.isnan(value) else f"{value:z.{decimals}%}"

    def level(self, value: float) -> str:
        """The figure compared: a rate, a mean or a total."""
        return self._written(value, self._decimals + self._further)

    def mean(self, value: float) -> str:
        """A group's rate or mean, even where totals are compared."""
        if self._rows != 1:
            return amount(value, self._field, self._largest / self._rows)
        return self._written(value, self._decimals)

    def is_nothing(self, move: float) -> bool:
        return not round(move / self._step)

    def size(self, move: float, with_unit: bool = False) -> str:
        """A move without its sign. That of a rate is in points."""
        rounded = abs(round(move / self._step)) * self._step
        if self._field:
            return self._written(rounded, self._decimals)
        return f"{100 * rounded:.{self._decimals}f}{' points' * with_unit}"

    def signed(self, move: float, with_unit: bool = False) -> str:
        return ("" if self.is_nothing(move) else "+" if move > 0 else "−") + self.size(move, with_unit)

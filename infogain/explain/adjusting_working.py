"""The formulas behind what an attribute adds: H(Y given Z) − H(Y given X, Z), with the table's counts."""

from infogain.analysis.adjusted import AddedWorking, StrataSums
from infogain.explain.working import DIGITS, Line, difference, fixed, fraction, impurity_formula, series
from infogain.information.objectives import Amounts, Objective
from infogain.wording import counted, shortened


def _mean(sums: StrataSums, objective: Objective, given: str, digits: int) -> tuple[str, float]:
    """The formula of the weighted mean impurity of some strata or cells, and its value."""
    sizes, impurities = objective.sizes(sums.table), objective.impurity(sums.table)
    mean = float(sizes @ impurities / sizes.sum())
    terms = [
        rf"{fraction(sizes[at], sizes.sum(), digits)} \times {fixed(impurities[at], digits)}"
        for at in sums.labels
    ]
    shown = series(
        [*terms, *[""] * (len(terms) < len(sizes))], most=min(len(terms), 6 if digits < DIGITS else 12)
    )
    symbol = r"\text{Var}" if isinstance(objective, Amounts) else "H"
    return rf"{symbol}(Y \mid {given}) = {shown} = {fixed(mean, digits)}", mean


def _each(sums: StrataSums, objective: Objective) -> list[Line]:
    lines = [
        Line(shortened(label, 70), impurity_formula(sums.table[at], objective.measure))
        for at, label in sums.labels.items()
    ]
    rest = len(sums.table) - len(lines)
    return [*lines, Line(counted(rest, "smaller group"), r"\cdots")] if rest else lines


def added_working(
    found: AddedWorking, objective: Objective, attribute: str, given: str, digits: int = DIGITS
) -> list[Line]:
    """With fewer `digits` than usual, as on a slide, only the two means and their difference are given."""
    before, first = _mean(found.strata, objective, "Z", digits)
    after, second = _mean(found.cells, objective, "X, Z", digits)
    strata = f"bands of what a fit of {given} expects" if found.is_fitted else given
    within = Line(f"Given Z ({strata})", before)
    both = Line(f"Given X ({shortened(attribute, 40)}) too", after)
    gain = Line("What it adds", difference(first, second, digits, found.gain))
    if digits < DIGITS:
        return [within, both, gain]
    chance = found.gain - found.adds
    beyond = Line("Less the part that luck accounts for", difference(found.gain, chance, exact=found.adds))
    return [*_each(found.strata, objective), within, *_each(found.cells, objective), both, gain, beyond]

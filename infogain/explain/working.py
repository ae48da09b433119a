"""Formulas with the numbers filled in. Users' text goes only in a line's label, never in its LaTeX."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

import numpy as np

from infogain.explain.rounding import denoised
from infogain.information import measures
from infogain.information.objectives import Amounts, Classes, Measure
from infogain.wording import counted, shortened

DIGITS = 5
BOOST_DIGITS = 6
_MAX_TERMS = 8
_MOST_DIGITS = 8  # Decimals stop there, while a whole number keeps all of its digits.
_SYMBOLS = {"entropy": "H", "gain_ratio": "H", "gini": r"\text{Gini}", "error": r"\text{Error}"}


class Line(NamedTuple):
    label: str
    latex: str


def _decimals(value: float, digits: int) -> int:
    if 0 < abs(value) < 1:
        significant = 3 if digits >= DIGITS else 2
        return max(digits, significant - 1 - math.floor(math.log10(abs(value))))
    return min(digits, max(_MOST_DIGITS - len(f"{abs(value):.0f}"), 0))


def fixed(value: float, digits: int = DIGITS) -> str:
    """A number in LaTeX, to `digits` decimals and without trailing zeros.

    A small one takes more, to keep its leading digits. A very small or large one takes a power of ten.
    """
    if value and not min(10.0 ** (1 - digits), 1e-3) <= abs(value) < 1e15:
        mantissa, exponent = f"{value:.3e}".split("e")
        return rf"{{{mantissa.rstrip('0').rstrip('.')}\cdot 10^{{{int(exponent)}}}}}"
    decimals = _decimals(value, digits)
    text = f"{value + 0.0:,.{decimals}f}"
    return (text.rstrip("0").rstrip(".") if decimals else text).replace(",", "{,}")


def equals(terms: Iterable[float], digits: int = DIGITS) -> str:
    """The sign to put after `terms`: "=" if `fixed` writes them all in full, and "≈" if it rounds any."""
    is_full = all(math.isclose(round(term, _decimals(term, digits)), term, rel_tol=1e-11) for term in terms)
    return "=" if is_full else r"\approx"


def fraction(part: float, whole: float, digits: int = DIGITS) -> str:
    """A share in LaTeX: as a fraction, or as a decimal where the whole is 1."""
    if math.isclose(whole, 1, rel_tol=1e-9):
        simple = Fraction(float(part)).limit_denominator(30)
        if math.isclose(simple, part) and 10**digits % simple.denominator:  # 1/3, not 0.33333
            return rf"\frac{{{simple.numerator}}}{{{simple.denominator}}}"
        return fixed(part, digits)
    return rf"\frac{{{fixed(part, digits)}}}{{{fixed(whole, digits)}}}"


def series(terms: Iterable[str], sign: str = "+", most: int = _MAX_TERMS) -> str:
    """Terms joined by `sign`, with dots in place of those past `most`."""
    shown = list(islice(terms, most + 1))
    if len(shown) > most:
        shown[-1] = r"\cdots"
    return f" {sign} ".join(shown)


def impurity_formula(counts: np.ndarray, criterion: Measure, digits: int = DIGITS, nats: bool = False) -> str:
    if criterion == "variance":
        return variance_formula(counts, digits)
    total, value = float(counts.sum()), float(measures.impurity(counts, criterion))
    shares = (fraction(count, total, digits) for count in counts if count > 0)
    if criterion == "gini":
        sum_ = "1 - " + series((rf"\left({share}\right)^2" for share in shares), "-")
    elif criterion == "error":
        sum_ = f"1 - {fraction(counts.max(), total, digits)}"
    else:
        log = r"\ln" if nats else r"\log_2"
        sum_ = "-" + series((f"{share}{log} {share}" for share in shares), "-")
    sign = equals(counts.tolist(), digits)
    return f"{_SYMBOLS[criterion]} {sign} {sum_} {sign} {fixed(value * (math.log(2) if nats else 1), digits)}"


def variance_formula(vector: np.ndarray, digits: int = DIGITS) -> str:
    """A group's variance: its rows' squared distances from their mean, over their number."""
    squares, variance = float(Amounts().mass(vector)), float(Amounts().impurity(vector))
    quotient = rf"\frac{{{fixed(squares, digits)}}}{{{fixed(vector[0], digits)}}}"
    sign = equals([squares, float(vector[0])], digits)
    return rf"\text{{Var}} {sign} {quotient} {sign} {fixed(variance, digits)}"


def split_working(
    table: np.ndarray,
    labels: Sequence[str],
    criterion: Measure = "entropy",
    digits: int = DIGITS,
    most_groups: int = _MAX_TERMS,
) -> list[Line]:
    """The formulas from the parent's impurity to the gain. `table` has a row of sums for each branch."""
    objective = Amounts() if criterion == "variance" else Classes(table.shape[1], criterion)
    sizes, children = objective.sizes(table), objective.impurity(table)
    parent = float(objective.impurity(table.sum(axis=0)))
    gain, children = float(denoised(objective.gain(table), parent)), denoised(children, parent)
    mean = float(sizes @ children / sizes.sum())
    filled = np.flatnonzero(sizes)
    if len(filled) > most_groups:
        filled = filled[np.argsort(-sizes[filled], kind="stable")]
    lines = [Line("Before the split", impurity_formula(table.sum(axis=0), criterion, digits))]
    for at in filled[:most_groups]:
        lines.append(Line(shortened(labels[at], 70), impurity_formula(table[at], criterion, digits)))
    if len(filled) > most_groups:
        lines.append(Line(counted(len(filled) - most_groups, "smaller group"), r"\cdots"))
    terms = (
        rf"{fraction(sizes[at], sizes.sum(), digits)} \times {fixed(children[at], digits)}" for at in filled
    )
    summed, sign = series(terms, most=most_groups), equals([*sizes.tolist(), *children.tolist()], digits)
    lines.append(Line("After: the weighted mean", f"{summed} {sign} {fixed(mean, digits)}"))
    lines.append(Line("Gain", difference(parent, mean, digits, gain)))
    if criterion == "gain_ratio" and (spread := measures.split_information(table)):
        ratio = rf"\frac{{{fixed(gain, digits)}}}{{{fixed(spread, digits)}}}"
        lines.append(Line("Entropy of the group sizes", impurity_formula(sizes, "entropy", digits)))
        sign = equals([gain, float(spread)], digits)
        lines.append(Line("Gain ratio", f"{ratio} {sign} {bold(measures.gain_ratio(table), digits)}"))
    return lines


def bold(value: float, digits: int = DIGITS) -> str:
    return rf"\mathbf{{{fixed(value, digits)}}}"


def difference(whole: float, part: float, digits: int = DIGITS, exact: float | None = None) -> str:
    """A subtraction in LaTeX, with ≈ where the rounded figures do not quite give the result."""
    result = whole - part if exact is None else exact
    shown = [round(value, _decimals(value, digits)) for value in (whole, part)]
    is_exact = fixed(shown[0] - shown[1], digits) == fixed(result, digits)
    sign = "=" if is_exact else r"\approx"
    return f"{fixed(whole, digits)} - {fixed(part, digits)} {sign} {bold(result, digits)}"


def weight_sum(
    label: str, names: Sequence[str] | None, weights: np.ndarray, digits: int = BOOST_DIGITS
) -> Line:
    """A total weight, as the sum of its rows'. `names` need cover only the first few."""
    if names:
        label += ": " + ", ".join(names[:_MAX_TERMS]) + (", …" if len(weights) > _MAX_TERMS else "")
    terms = series(fixed(weight, digits) for weight in weights) or "0"
    return Line(
        label, f"{terms} {equals(weights[:_MAX_TERMS].tolist(), digits)} {fixed(weights.sum(), digits)}"
    )


def share_of_weight(label: str, part: float, whole: float) -> Line:
    sign = equals([part, whole], BOOST_DIGITS)
    return Line(label, f"{fraction(part, whole, BOOST_DIGITS)} {sign} {fixed(part / whole)}")

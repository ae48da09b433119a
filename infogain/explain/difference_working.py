"""The counts and the formulas behind one part of a difference."""

import math

import pandas as pd

from infogain.analysis.comparing import ChangeResult
from infogain.change.parts import Part
from infogain.change.terms import Addend
from infogain.explain.difference import ChangeFigures, side_names
from infogain.explain.working import DIGITS, Line, equals, fixed
from infogain.wording import counted, distinct_labels

_MOST_TERMS = 12
KIND_TITLES = {"rows": "Rows", "mix": "Mix", "rate": "Rate", "luck": "Luck"}


def kind_title(result: ChangeResult, part: Part) -> str:
    is_mean = part.kind == "rate" and result.difference.schema.is_numeric
    return KIND_TITLES["luck"] if part.role == "luck" else "Average" if is_mean else KIND_TITLES[part.kind]


def counts_table(result: ChangeResult, part: Part) -> pd.DataFrame:
    """Each group's rows, share and rate or mean on both sides, as text."""
    figures, (before, after) = ChangeFigures(result), distinct_labels(side_names(result), 24)
    noun = "Average" if result.difference.schema.is_numeric else "Rate"
    lines = [
        (
            g.label,
            *g.rows,
            " → ".join(f"{share:.1%}" for share in g.shares),
            " → ".join(map(figures.mean, g.levels)),
        )
        for g in part.counts
    ]
    return pd.DataFrame(lines, columns=["Group", f"Rows, {before}", f"Rows, {after}", "Share", noun])


def parts_table(result: ChangeResult, as_text: bool = False) -> pd.DataFrame:
    """The parts in the waterfall's order. As numbers, they add up to the difference exactly."""
    figures, bars = ChangeFigures(result), result.difference.bars
    amounts = [figures.signed(part.amount, with_unit=True) if as_text else part.amount for part in bars]
    kinds = [kind_title(result, part) for part in bars]
    return pd.DataFrame({"Part": [part.label for part in bars], "Kind": kinds, "Amount": amounts})


def _less(later: float, earlier: float, digits: int) -> str:
    return f"({fixed(later, digits)} {'+' if earlier < 0 else '-'} {fixed(abs(earlier), digits)})"


def _mean(pair: tuple[float, float], digits: int) -> str:
    return (
        rf"\frac{{{fixed(pair[0], digits)} {'-' if pair[1] < 0 else '+'} {fixed(abs(pair[1]), digits)}}}{{2}}"
    )


def _product(term: Addend, digits: int) -> tuple[str, float]:
    """A term's formula and its value."""
    (earlier, later), moved = term.levels, _less(term.levels[1], term.levels[0], digits)
    if term.form == "mix":
        factors = [_less(term.shares[1], term.shares[0], digits), _mean(term.levels, digits)]
        value = term.weight * (term.shares[1] - term.shares[0]) * (earlier + later) / 2
    else:
        factors, value = [fixed(max(term.shares), digits)] * (term.form != "rate") + [moved], term.amount
    formula = r" \times ".join([fixed(term.weight, digits)] * (term.weight != 1) + factors)
    sign = equals([term.weight, *term.shares, *term.levels, value], digits)
    return f"{formula} {sign} {fixed(value, digits)}", value


def part_working(result: ChangeResult, part: Part, digits: int = DIGITS) -> list[Line]:
    found = result.difference
    if part.kind == "rows":
        formula = rf"{_less(*found.weights[::-1], digits)} \times {_mean(found.whole.levels, digits)}"
        sign = equals([*found.weights, *found.whole.levels, part.amount], digits)
        return [
            Line(
                "The change in rows, times the mean of the two averages",
                f"{formula} {sign} {fixed(part.amount, digits)}",
            )
        ]
    noun = "average" if found.schema.is_numeric else "rate"
    apart = f"share × gap from the others’ {noun}"
    readings = {"mix": f"change of share × mean {noun}", "rate": f"mean share × change of {noun}"}
    products, lines = [_product(term, digits) for _, term in part.terms], []
    shown = sorted(sorted(range(len(products)), key=lambda at: -abs(part.terms[at][1].amount))[:_MOST_TERMS])
    explained = set()
    for at in shown:
        label, term = part.terms[at]
        reading = "" if term.form in explained else f" ({readings.get(term.form, apart)})"
        lines.append(Line(label + reading, products[at][0]))
        explained.add(term.form)
    if rest := [value for at, (_, value) in enumerate(products) if at not in shown]:
        lines.append(Line(counted(len(rest), "smaller term"), fixed(math.fsum(rest), digits)))
    of_mean = math.fsum(term.amount for _, term in part.terms)
    if len(lines) > 1:
        lines.append(Line("Added up", fixed(of_mean, digits)))
    if found.figure == "total":
        formula = rf"{fixed(of_mean, digits)} \times {_mean(found.weights, digits)}"
        sign = equals([of_mean, *found.weights, part.amount], digits)
        lines.append(Line("Times the mean number of rows", f"{formula} {sign} {fixed(part.amount, digits)}"))
    return lines

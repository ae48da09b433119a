"""The counts and the formulas behind one part of a difference."""

import math
import re

import pandas as pd

from infogain.analysis.comparing import ChangeResult
from infogain.change.parts import GroupCounts, Part
from infogain.change.terms import Addend
from infogain.explain.difference import side_names
from infogain.explain.difference_figures import ChangeFigures
from infogain.explain.working import DIGITS, Line, equals, fixed
from infogain.wording import counted, distinct_labels, listed, shortened

_MOST_TERMS = 12
KIND_TITLES = {"rows": "Rows", "mix": "Mix", "rate": "Rate", "luck": "Luck"}


def kind_title(result: ChangeResult, part: Part) -> str:
    is_mean = part.kind == "rate" and result.difference.schema.is_numeric
    return KIND_TITLES["luck"] if part.role == "luck" else "Average" if is_mean else KIND_TITLES[part.kind]


def _has_cases(result: ChangeResult) -> bool:
    """Whether a rate is plainly so many rows out of so many. Under weights it is not."""
    return not result.difference.schema.is_numeric and result.difference.schema.weight is None


def _rows(result: ChangeResult, group: GroupCounts, side: int) -> str:
    """Such as "97 of 783": the rows with the outcome, and all the rows. Or else the rows alone."""
    rows = group.rows[side]
    return f"{round(rows * group.levels[side]):,} of {rows:,}" if rows and _has_cases(result) else f"{rows:,}"


def _what_happened(result: ChangeResult, part: Part) -> str:
    """The plain counts behind a named part."""
    found, figures, plural = result.difference, ChangeFigures(result), result.words.plural
    noun, went = (
        "average" if found.schema.is_numeric else "rate",
        "went" if result.pairing.is_in_time else "goes",
    )
    if part.role == "rows":
        return f"The number of {plural} {went} from {found.whole.rows[0]:,} to {found.whole.rows[1]:,}."
    if (own := part.own) is None:
        within = " within the groups below" * bool(part.given)
        return f"The {noun} {went} {'up' if part.amount > 0 else 'down'}{within}."
    levels = [
        figures.mean(level) + f" ({_rows(result, own, side)})" * _has_cases(result)
        for side, level in enumerate(own.levels)
    ]
    if part.kind == "rate":
        where = f"Where {own.label}" if part.role == "segment" else f"Among the other {plural}"
        return f"{where}, the {noun} {went} from {levels[0]} to {levels[1]}."
    side = int(own.rows[1] > 0)
    shares = (
        f"The share of {plural} where {own.label} {went} from {own.shares[0]:.1%} to {own.shares[1]:.1%}."
    )
    overall = figures.mean(found.whole.levels[side])
    return (
        f"{shares} Their {noun} for {side_names(result)[side]} is {levels[side]}, against {overall} overall."
    )


def about(result: ChangeResult, part: Part) -> str:
    """One bar in words: what happened to its rows, and then how much of the difference that makes."""
    figures = ChangeFigures(result)
    size = figures.signed(figures.shown(part), with_unit=True)
    if part.role == "luck":
        return f"Luck alone could give {size}, so this is put down to no column."
    given = f", allowing for {listed([shortened(name, 40) for name in part.given])}" * bool(part.given)
    once = " A row that also lies in a segment found earlier is counted only there." * (len(part.rules) > 1)
    return f"{_what_happened(result, part)} That makes {size} of the difference{given}.{once}"


def counts_table(result: ChangeResult, part: Part) -> pd.DataFrame:
    """Each group's rows, share and rate or mean on both sides, as text."""
    figures, (before, after) = ChangeFigures(result), distinct_labels(side_names(result), 24)
    counts = "Cases" if _has_cases(result) else "Rows"
    noun = "Average" if result.difference.schema.is_numeric else "Rate"
    lines = [
        (
            g.label,
            *(_rows(result, g, side) for side in (0, 1)),
            " → ".join(f"{share:.1%}" for share in g.shares),
            " → ".join(map(figures.mean, g.levels)),
        )
        for g in part.counts
    ]
    return pd.DataFrame(lines, columns=["Group", f"{counts}, {before}", f"{counts}, {after}", "Share", noun])


def parts_table(result: ChangeResult, as_text: bool = False) -> pd.DataFrame:
    """The parts in the waterfall's order. As numbers, they add up to the difference exactly."""
    figures, bars = ChangeFigures(result), result.difference.bars
    amounts = [
        figures.signed(figures.shown(part), with_unit=True) if as_text else part.amount for part in bars
    ]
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


def working_table(result: ChangeResult, part: Part) -> pd.DataFrame:
    """The working as plain text, for where formulas cannot be drawn."""

    def plain(latex: str) -> str:
        text = re.sub(r"\{([-\d.]+)\\cdot 10\^\{(-?\d+)\}\}", r"\1e\2", latex.replace("{,}", ","))
        text = re.sub(r"\\frac\{(.*?)\}\{2\}", r"(\1) / 2", text)
        return text.replace(r"\times", "×").replace(r"\approx", "≈").replace("-", "−")

    lines = [(line.label, plain(line.latex)) for line in part_working(result, part)]
    return pd.DataFrame(lines, columns=["Term", "Working"])

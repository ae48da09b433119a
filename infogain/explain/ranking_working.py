"""The formulas behind an attribute's place in the ranking, and behind a pair's figure."""

import math

from infogain.explain.working import Line, bold, difference, fixed, split_working
from infogain.information import measures
from infogain.ranking.grouping import Grouping
from infogain.ranking.pairs import Pairs
from infogain.wording import listed


def _chance_working(grouping: Grouping) -> list[Line]:
    chance = grouping.chance
    lines = [Line("Chance: these groups’ mean gain on a shuffled target", fixed(chance.shuffled))]
    if chance.search:
        added = rf"{fixed(chance.shuffled)} + {fixed(chance.search)} \approx {fixed(chance.in_full)}"
        picked = f"of {tries:,} words" if (tries := grouping.field.tries) > 1 else "places to cut"
        lines.append(Line(f"Plus what picking the best {picked} adds by luck", added))
    if chance.margin:
        terms = rf"{fixed(chance.part)} \times {fixed(chance.in_full)} + {fixed(chance.margin)}"
        label = "Luck acts only on what is left unexplained: a part of that, plus a margin"
        lines.append(Line(label, rf"{terms} \approx {fixed(chance.charged)}"))
    rest = difference(grouping.gain, chance.charged, exact=grouping.adjusted_gain)
    return [*lines, Line("Beyond chance", rest)]


def ranking_working(grouping: Grouping) -> list[Line]:
    """The formulas from an attribute's groups to each of its measures."""
    table, gain, summary = grouping.table, grouping.gain, grouping.summary
    lines = [
        *split_working(table, grouping.labels(), "variance" if summary.is_numeric else "gain_ratio"),
        *_chance_working(grouping),
    ]
    if summary.is_numeric:
        shares = {"Variance explained": gain, "Variance explained beyond chance": grouping.adjusted_gain}
    else:
        before, after = measures.gini(summary.total), measures.mean_impurity(table, "gini")
        lines.append(Line("Gini gain", difference(float(before), after, exact=measures.gain(table, "gini"))))
        shares = {"Share of the target’s entropy": gain}
    if whole := summary.impurity:
        for label, part in shares.items():
            quotient = rf"\frac{{{fixed(part)}}}{{{fixed(whole)}}}"
            lines.append(Line(label, rf"{quotient} \approx {bold(part / whole)}"))
    return lines


def pair_line(pairs: Pairs, pair: tuple[int, int]) -> Line:
    """What a pair tells together, less what each tells alone. An overlap is capped at the weaker gain."""
    together, extra = pairs.together[pair] / pairs.unit, pairs.extra[pair] / pairs.unit
    alone = pairs.alone[list(pair)] / pairs.unit
    rest = together - alone.sum()
    terms = " - ".join(f"({fixed(gain)})" if gain < 0 else fixed(gain) for gain in (together, *alone))
    capped = "" if math.isclose(rest, extra, abs_tol=1e-9) else rf" \to {fixed(extra)}"
    names = listed([pairs.attributes[place] for place in pair])
    return Line(f"{names}: together, less each alone", rf"{terms} \approx {bold(rest)}{capped}")

"""The formulas behind an attribute's place in the ranking, and behind a pair's figure."""

import math
from collections.abc import Sequence

import numpy as np

from infogain.explain.working import Line, bold, fixed, split_working
from infogain.information import measures


def ranking_working(table: np.ndarray, labels: Sequence[str], chance: float) -> list[Line]:
    gain, totals = measures.gain(table, "entropy"), table.sum(axis=0)
    entropy, gini = (float(measures.impurity(totals, criterion)) for criterion in ("entropy", "gini"))
    beyond = gain - chance if abs(gain - chance) > measures.TIE else 0.0
    after = measures.mean_impurity(table, "gini")
    lines = [
        *split_working(table, labels, "gain_ratio"),
        Line(
            "Beyond chance: less the gain on a shuffled target",
            f"{fixed(gain)} - {fixed(chance)} = {bold(beyond)}",
        ),
        Line("Gini gain", f"{fixed(gini)} - {fixed(after)} = {bold(measures.gain(table, 'gini'))}"),
    ]
    if entropy:
        share = rf"\frac{{{fixed(gain)}}}{{{fixed(entropy)}}} = {bold(gain / entropy)}"
        lines.append(Line("Share of the target’s entropy", share))
    return lines


def pair_line(label: str, together: float, alone: np.ndarray, extra: float) -> Line:
    """`extra` is never below minus the weaker column's gain."""
    difference = together - alone.sum()
    terms = " - ".join(f"({fixed(gain)})" if gain < 0 else fixed(gain) for gain in (together, *alone))
    capped = rf" \to {fixed(extra)}" * (not math.isclose(difference, extra, abs_tol=1e-9))
    return Line(label, f"{terms} = {bold(difference)}{capped}")

"""The sentences and formulas of the entropy calculators."""

import numpy as np

from infogain.explain.working import Line, fixed, fraction, impurity_formula, series
from infogain.information import coding, measures
from infogain.information.measures import Criterion


def distribution_working(counts: np.ndarray, nats: bool) -> list[Line]:
    return [
        Line(f"Entropy, in {'nats' if nats else 'bits'}", impurity_formula(counts, "entropy", nats=nats)),
        Line("Gini: how often two draws differ", impurity_formula(counts, "gini")),
        Line("Error: how often the majority is wrong", impurity_formula(counts, "error")),
    ]


def code_working(counts: np.ndarray) -> list[Line]:
    total, lengths = counts.sum(), coding.huffman_lengths(counts / counts.sum())
    terms = (rf"{fraction(count, total)} \times {bits}" for count, bits in zip(counts, lengths, strict=True))
    return [
        Line("Fixed length", rf"\lceil \log_2 {len(counts)} \rceil = {coding.fixed_length(len(counts))}"),
        Line("Huffman: share times length", f"{series(terms)} = {fixed(counts @ lengths / total)}"),
        Line("The floor", impurity_formula(counts, "entropy")),
    ]


def gain_sentence(subject: str, table: np.ndarray, about: str = "", criterion: Criterion = "entropy") -> str:
    before, after = measures.impurity(table.sum(axis=0), criterion), measures.mean_impurity(table, criterion)
    unit, noun = ("", "Gini") if criterion == "gini" else (" bits", "entropy")
    gain = f"{measures.gain(table, criterion):z.3f}{unit}"
    return f"{subject} gains {gain}: the {noun}{about} falls from {before:z.3f} to {after:z.3f}."

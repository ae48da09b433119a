"""The entropy calculators as decks."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from infogain.charts import entropy as charts
from infogain.charts.groups import class_shares
from infogain.explain.entropy_working import code_working, gain_sentence
from infogain.explain.working import Line, fixed, fraction, impurity_formula, split_working
from infogain.information import coding, measures
from infogain.information.distributions import Distribution
from infogain.information.measures import Criterion
from infogain.slides.deck import DIGITS, MAX_CHOICES, Deck, Slide, SlideRows, beats
from infogain.wording import amount_text, counted, listed, quoted, shortened


def _named(label: str) -> str:
    """A class's name, in quotes unless it is plain words."""
    return shortened(label, 30) if label.replace(" ", "").isalpha() else quoted(shortened(label, 30))


def _mix(names: Sequence[str], counts: np.ndarray) -> str:
    """A distribution in words, such as "16 men and 14 women" or "50% A and 50% B"."""
    are_shares = counts.max() < 1
    amounts = (
        f"{count / counts.sum():.1%}".replace(".0", "") if are_shares else amount_text(count)
        for count in counts
    )
    return listed([f"{amount} {_named(name)}" for amount, name in zip(amounts, names, strict=True)], 4)


def distribution_deck(found: Distribution, column: str = "") -> Deck:
    names, counts, asked = found.names, found.counts, f"its {column}" if column else "which"

    def question() -> Slide:
        shares = [
            Line(shortened(name, 30), f"p = {fraction(count, counts.sum(), DIGITS)}")
            for name, count in zip(names[:MAX_CHOICES], counts, strict=False)
        ]
        sentence = f"Draw one from {_mix(names, counts)}. How many bits does it take to say {asked}?"
        return Slide(sentence, charts.class_balance(names, counts, tall=True), shares)

    def answer() -> Slide:
        entropy, most = measures.entropy(counts), np.log2(len(counts))
        scale = f"An even mix would have {amount_text(most)}, and a pure one 0."
        if not entropy or most - entropy < 0.0005:
            scale = f"No mix of {len(counts)} classes has more." if entropy else "It is pure."
        lines = [
            Line("Entropy", impurity_formula(counts, "entropy", DIGITS)),
            Line("Gini, for comparison", impurity_formula(counts, "gini", DIGITS)),
        ]
        parts = charts.entropy_parts(names, counts, nats=False)
        return Slide(f"The entropy is {entropy:.3f} bits. {scale}", parts, lines)

    return beats({"question": question, "entropy": answer})


def coding_deck(given: Distribution) -> Deck:
    found = given.present()
    symbols, blocks = len(found.names), coding.block_codes(found.shares)
    codes = {"Fixed": coding.fixed_code(symbols), "Huffman": coding.huffman_code(found.shares)}
    lines = code_working(found.counts)
    table = pd.DataFrame({"Symbol": found.names, "Share": [f"{p:.3f}" for p in found.shares], **codes})
    note = f"{MAX_CHOICES} of {symbols:,} symbols" if symbols > MAX_CHOICES else ""

    def with_codes(sentence: str, columns: int, line: Line) -> Slide:
        balance = charts.class_balance(found.names, found.counts, tall=True)
        return Slide(sentence, balance, [line], SlideRows(table.iloc[:MAX_CHOICES, :columns], note))

    def floor() -> Slide:
        entropy = measures.entropy(found.counts)
        sentence = f"No code can average under {entropy:.3f} bits a symbol. That floor is the entropy."
        return Slide(sentence, charts.block_coding(blocks, entropy), lines[2:])

    even = f"To send one of {counted(symbols, 'symbol')}, a fixed-length code takes {blocks[0].fixed:g} bits."
    shorter = (
        f"Huffman gives common symbols shorter words, and averages {fixed(blocks[0].huffman, DIGITS)} bits."
    )
    return beats(
        {
            "fixed": lambda: with_codes(f"{even} Can it be done in fewer?", 3, lines[0]),
            "huffman": lambda: with_codes(shorter, 4, lines[1]),
            "floor": floor,
        }
    )


def _largest(table: np.ndarray, groups: Sequence[str]) -> tuple[np.ndarray, list[str]]:
    """The table and its labels, with the smallest groups pooled so that they fit a slide."""
    if len(table) <= MAX_CHOICES:
        return table, list(groups)
    kept, rest = np.split(np.argsort(-table.sum(axis=1), kind="stable"), [MAX_CHOICES - 1])
    pooled = np.vstack([table[np.sort(kept)], table[rest].sum(axis=0)])
    return pooled, [*(groups[at] for at in np.sort(kept)), counted(len(rest), "other")]


def split_deck(
    table: np.ndarray,
    groups: Sequence[str],
    classes: Sequence[str],
    by: str = "",
    criterion: Criterion = "entropy",
) -> Deck:
    """The slides of one split. `table` has a row of class counts for each value of the column `by`."""
    lines, whole = split_working(table, groups, criterion, DIGITS), table.sum(axis=0)
    noun, name = "Gini" if criterion == "gini" else "entropy", shortened(by, 40)

    def before() -> Slide:
        sentence = f"{_mix(classes, whole)} have {noun} {measures.impurity(whole, criterion):.3f}."
        asked = f"What does knowing {name} save?" if by else "What does a split save?"
        return Slide(f"{sentence} {asked}", charts.class_balance(classes, whole, tall=True), lines[:1])

    def children() -> Slide:
        parts = counted(int(np.count_nonzero(table.sum(axis=1))), "group")
        shares = class_shares(*_largest(table, groups), classes)
        sentence = f"{name or 'The split'} parts them into {parts}, each with its own {noun}."
        return Slide(sentence, shares, lines[1:-2])

    def gain() -> Slide:
        sentence = gain_sentence(f"Knowing {name}" if by else "The split", table, criterion=criterion)
        return Slide(sentence, charts.saved_impurity(table, groups, by or "Groups", criterion), lines[-2:])

    return beats({"before": before, "groups": children, "gain": gain})

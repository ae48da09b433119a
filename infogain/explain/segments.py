"""A tree's segments, in plain sentences."""

import numpy as np

from infogain.analysis.listing import Listing
from infogain.data.dataset import Dataset
from infogain.data.phrases import Phrases
from infogain.evaluation.segments import FAILS, Segments
from infogain.evaluation.sums import Sums
from infogain.explain.decision import spread
from infogain.explain.rounding import level
from infogain.models.trees.tree import Rule
from infogain.wording import counted, listed

CHECKS = (
    "A segment holds when its whole interval lies on its own side of the average. It does not hold when the "
    "held-out rows clearly fall short of the training rows, by over half the way back to the average."
)


def leading(found: Segments) -> list[int]:
    """The places of the segments worth acting on, best first: above the average on held-out rows too."""
    held = found.held
    return [at for at in found.leading() if held is None or held.mean[at] > held.whole().mean]


def best(found: Segments, listing: Listing) -> str:
    """The rate or mean of the leading segment, beside the average."""
    if len(found.rules) == 1:
        return "The tree makes no split, so all the rows are one segment."
    if not (places := leading(found)):
        return "No segment stands above the average with enough held-out rows to back it."
    schema, words, at = listing.model.schema, listing.words, places[0]
    sums, kind = (found.held, "held-out") if found.held else (found.training, "training")

    def figure(part: Sums) -> str:
        return level(float(part.mean), schema, spread(listing.judged))

    own, noun = figure(sums[at]), "mean" if schema.is_numeric else "rate"
    has = f"{words.outcome} averages {own}" if schema.is_numeric else f"{own} {words.outcome}"
    among = ", of those that held-out rows back" if at else ""
    said = (
        f"Segment {found.numbers[at]} has the highest {noun} on the training rows{among}. Of its "
        f"{words.count(sums.rows[at], kind)}, {has}, against {figure(sums.whole())} overall."
    )
    top = max(places, key=lambda place: sums.mean[place])
    if figure(sums[top]) == own:
        return said
    rows = words.count(sums.rows[top], kind)
    return f"{said} Segment {found.numbers[top]} is higher there: {figure(sums[top])}, on {rows}."


def picked(found: Segments) -> str:
    """How the few segments of a first page were chosen, and which rows their figures are from."""
    return (
        "These stood highest in the training rows. Their figures are from held-out ones alone."
        if found.held
        else ""
    )


def failing(found: Segments) -> str:
    if not (numbers := found.numbers[np.array(found.verdicts()) == FAILS].tolist()):
        return ""
    noun, verb = ("Segment", "does") if len(numbers) == 1 else ("Segments", "do")
    return f"{noun} {listed(numbers)} {verb} not hold on the held-out rows."


def basis(found: Segments, listing: Listing) -> str:
    """Where the segments come from, and which rows check them."""
    said = "Segments are the tree’s own rules"
    if not found.held:
        return f"{said}. No rows are held out to check them, so their figures flatter them."
    rows = listing.words.count(float(found.held.whole().rows), "held-out")
    return f"{said}, checked on {rows} that it never saw."


def short_rule(rule: Rule, data: Dataset, width: int) -> str:
    """A rule's first conditions, as many whole ones as fit in about `width` characters, and how many more."""
    phrases, shown = Phrases(data), rule.conditions
    while len(shown) > 1 and len(phrases.rule(shown, 4)) > width:
        shown = shown[:-1]
    said, more = phrases.rule(shown, 4), len(rule.conditions) - len(shown)
    return f"{said}, and {counted(more, 'more condition')}" if more else said

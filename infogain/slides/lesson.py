"""The guided lesson: the other decks end to end, on the samples as they come."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from infogain.analysis.cache import Cache
from infogain.analysis.samples import SAMPLES
from infogain.analysis.sources import sample_source
from infogain.analysis.study import Study
from infogain.information.distributions import from_counts
from infogain.slides.boosting import adaboost_deck
from infogain.slides.deck import Cue, Deck, Slide
from infogain.slides.entropy import coding_deck, distribution_deck, split_deck
from infogain.slides.tree import tree_deck

_PEOPLE = ("men", "women")


class Chapter(NamedTuple):
    """`page` and `link` show the same thing off the stage."""

    title: str
    page: str
    link: Mapping[str, str]
    deck: Callable[[Cache], Deck]


def _study(sample: str, cache: Cache) -> Study:
    return Study(sample_source(sample), SAMPLES[sample].analysis, cache)


def _gladiator(cache: Cache) -> Deck:
    major = _study("gladiator", cache).grouping("Major")
    return split_deck(major.table, major.labels(), ("who dislike Gladiator", "who like it"), "Major")


def _two_rounds(cache: Cache) -> Deck:
    deck = adaboost_deck(_study("tennis", cache))
    return deck._replace(cues=[cue for cue in deck.cues if cue["round"] in ("1", "2")])


CHAPTERS = {
    "bits": Chapter(
        "Bits and codes",
        "entropy",
        {"sample": "tennis", "tool": "coding", "example": "halving"},
        lambda _: coding_deck(from_counts("1/2, 1/4, 1/8, 1/8")),
    ),
    "entropy": Chapter(
        "Entropy",
        "entropy",
        {"sample": "tennis", "tool": "distribution", "example": "mixed"},
        lambda _: distribution_deck(from_counts("16, 14", _PEOPLE)),
    ),
    "split": Chapter(
        "A split",
        "entropy",
        {"sample": "tennis", "tool": "split"},
        lambda _: split_deck(np.array([[4, 13], [12, 1]]), ("Left", "Right"), _PEOPLE),
    ),
    "gladiator": Chapter("Gladiator", "entropy", {"sample": "gladiator", "tool": "columns"}, _gladiator),
    "tree": Chapter(
        "The tennis tree", "tree", {"sample": "tennis"}, lambda c: tree_deck(_study("tennis", c))
    ),
    "boosting": Chapter("Boosting", "boosting", {"sample": "tennis"}, _two_rounds),
}


class Stop(NamedTuple):
    chapter: Chapter
    deck: Deck
    cue: Cue


def stops(cache: Cache) -> dict[str, Stop]:
    """By the names that links use. A chapter's first stop has the chapter's own name."""
    found = {}
    for name, chapter in CHAPTERS.items():
        deck = chapter.deck(cache)
        for place, cue in enumerate(deck.cues):
            found["-".join([name, *filter(None, cue.values())]) if place else name] = Stop(chapter, deck, cue)
    return found


def lesson_deck(named: Mapping[str, Stop]) -> Deck:
    def slide(cue: Cue, picked: Sequence[str]) -> Slide:
        stop = named[cue["lesson"]]
        return stop.deck.slide(stop.cue, picked)

    return Deck([{"lesson": name} for name in named], slide)

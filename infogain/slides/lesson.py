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
from infogain.slides.plane import snapshots
from infogain.slides.tree import tree_deck

_PEOPLE = ("men", "women")


class Chapter(NamedTuple):
    """One part of the lesson. `page` and `link` show the same thing outside presenter mode."""

    title: str
    page: str
    link: Mapping[str, str]
    deck: Callable[[Cache], Deck]


def _study(sample: str, cache: Cache) -> Study:
    return Study(sample_source(sample), SAMPLES[sample].analysis, cache)


def _gladiator(cache: Cache) -> Deck:
    major = _study("gladiator", cache).ranking.result().groupings["Major"]
    return split_deck(major.table, major.labels(), ("who dislike Gladiator", "who like it"), "Major")


def _two_rounds(cache: Cache) -> Deck:
    deck = adaboost_deck(_study("tennis", cache))
    return deck._replace(cues=[cue for cue in deck.cues if cue["round"] in ("1", "2")])


def _circle_tree(cache: Cache) -> Deck:
    study = _study("circle", cache)
    remarks = {
        1: "These made-up points lie in or out of a circle. A tree cuts the plane in two.",
        2: "Each later step cuts only one region.",
        3: "The next cut closes a third side.",
        4: "Four cuts make a box.",
        11: "Further cuts chip at the box.",
    }
    return snapshots(study, study.trees.current, "step", remarks)


def _circle_boosting(cache: Cache) -> Deck:
    study = _study("circle", cache)
    remarks = {
        1: "AdaBoost starts afresh on the same points, with one stump.",
        2: "Every stump cuts the whole plane.",
        5: "The votes add up, and the points that were missed swell.",
        20: "The weight gathers along the edge of the circle.",
        100: "Many straight cuts follow the curve.",
    }
    return snapshots(study, study.models.adaboost, "round", remarks)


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
    "points": Chapter(
        "Ten points", "boosting", {"sample": "points"}, lambda c: adaboost_deck(_study("points", c))
    ),
    "circle": Chapter("A circle", "tree", {"sample": "circle"}, _circle_tree),
    "curve": Chapter("Boosting a circle", "boosting", {"sample": "circle"}, _circle_boosting),
}


class LessonSlide(NamedTuple):
    chapter: Chapter
    deck: Deck
    cue: Cue


def stops(cache: Cache) -> dict[str, LessonSlide]:
    """Every slide of the lesson, by its name in a link. A chapter's first has the chapter's name."""
    found = {}
    for name, chapter in CHAPTERS.items():
        deck = chapter.deck(cache)
        for place, cue in enumerate(deck.cues):
            key = "-".join([name, *filter(None, cue.values())]) if place else name
            found[key] = LessonSlide(chapter, deck, cue)
    return found


def lesson_deck(named: Mapping[str, LessonSlide]) -> Deck:
    def slide(cue: Cue, picked: Sequence[str]) -> Slide:
        stop = named[cue["lesson"]]
        return stop.deck.slide(stop.cue, picked)

    return Deck([{"lesson": name} for name in named], slide)

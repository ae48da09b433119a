"""The decks that are made from a table, each under the name of its page."""

from collections.abc import Callable, Sequence

from infogain.analysis.cache import Cache
from infogain.analysis.study import Study
from infogain.errors import InputError
from infogain.explain import findings
from infogain.slides.boosting import boosting_deck
from infogain.slides.change import change_deck
from infogain.slides.deck import NO_VIEW, Deck, View
from infogain.slides.lesson import CHAPTERS
from infogain.slides.ranking import ranking_deck
from infogain.slides.tree import tree_deck

LESSON_TITLE = "Entropy, trees and boosting"
# An entry here gives a page its Present button, a place in the Download menu, and a name for `--deck`.
TABLE_DECKS: dict[str, Callable[[Study, View], Deck]] = {
    "ranking": lambda study, _: ranking_deck(study),
    "tree": tree_deck,
    "boosting": boosting_deck,
    "change": lambda study, _: change_deck(study),
}


def table_deck(name: str, study: Study, view: View = NO_VIEW) -> Deck:
    """The deck of the page called `name`, on the study's table, with the picture that is in `view`."""
    if nothing_to_predict := findings.one_class(study.data):
        raise InputError(nothing_to_predict)
    return TABLE_DECKS[name](study, view)


def table_decks(
    study: Study,
    names: Sequence[str] = (),
    note: Callable[[str], None] = lambda _: None,
    view: View = NO_VIEW,
) -> dict[str, Deck]:
    """By title, the decks called `names`, or else all that the table allows. `note` is told of the others."""
    decks = {}
    for name in names or TABLE_DECKS:
        try:
            decks[name.title()] = table_deck(name, study, view)
        except InputError as problem:
            if names or not decks:  # Without the first, the ranking, there is nothing to show.
                raise
            note(f"{name.title()} has no slides. {problem}")
    return decks


def lesson_decks(cache: Cache) -> dict[str, Deck]:
    """The lesson's chapters, by title."""
    return {chapter.title: chapter.deck(cache) for chapter in CHAPTERS.values()}

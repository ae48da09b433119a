"""The decks that are made from a table, each under the name of its page."""

from collections.abc import Callable

from infogain.analysis.study import Study
from infogain.errors import InputError
from infogain.explain import findings
from infogain.slides.boosting import boosting_deck
from infogain.slides.deck import Deck
from infogain.slides.ranking import ranking_deck
from infogain.slides.tree import tree_deck

# An entry here gives a page its Present button, a place in the Download menu, and a name for `--deck`.
TABLE_DECKS: dict[str, Callable[[Study], Deck]] = {
    "ranking": ranking_deck,
    "tree": tree_deck,
    "boosting": boosting_deck,
}


def table_deck(name: str, study: Study) -> Deck:
    """The deck of the page called `name`, on the study's table."""
    if nothing_to_predict := findings.one_class(study.data):
        raise InputError(nothing_to_predict)
    return TABLE_DECKS[name](study)

"""Which deck stands for each page in presenter mode."""

from collections.abc import Callable

import streamlit as st

from infogain.analysis.study import Study
from infogain.errors import InputError
from infogain.explain import findings
from infogain.slides.boosting import boosting_deck
from infogain.slides.deck import Deck
from infogain.slides.entropy import coding_deck, distribution_deck, split_deck
from infogain.slides.ranking import ranking_deck
from infogain.slides.tree import tree_deck
from infogain.ui.panels import entropy as tools
from infogain.ui.panels.distribution import distribution_input
from infogain.ui.state import current


def _entropy() -> Deck:
    """The deck of the chosen calculator, with its inputs so that the audience's numbers can be tried."""
    with st.popover("Change the numbers"):
        tool = tools.TOOL.segments()
        if tool == "split":
            table, children, classes, criterion = tools.split_input(st.container(), st.container())
            return split_deck(table, children, classes, criterion=criterion)
        if tool == "columns":
            study, name = tools.column_input()
            grouping = study.ranking.result().groupings[name]
            return split_deck(grouping.table, grouping.labels(), study.data.class_names, name)
        found, subject, _ = distribution_input()
    if tool == "coding":
        return coding_deck(found)
    return distribution_deck(found, "" if subject.startswith("This ") else subject)


def _of_study(deck: Callable[[Study], Deck]) -> Callable[[], Deck]:
    def made() -> Deck:
        study = current.study()
        if nothing_to_predict := findings.one_class(study.data):
            raise InputError(nothing_to_predict)
        return deck(study)

    return made


DECKS = {
    "Entropy": _entropy,
    "Ranking": _of_study(ranking_deck),
    "Tree": _of_study(tree_deck),
    "Boosting": _of_study(boosting_deck),
}

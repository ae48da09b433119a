"""Which deck stands for each page in presenter mode."""

from collections.abc import Callable

import streamlit as st

from infogain.slides.catalogue import TABLE_DECKS, table_deck
from infogain.slides.deck import Deck
from infogain.slides.entropy import coding_deck, distribution_deck, split_deck
from infogain.ui.panels import entropy as tools
from infogain.ui.panels.distribution import distribution_input
from infogain.ui.state import current
from infogain.ui.widgets.pages import PAGES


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


def _of_table(name: str) -> Callable[[], Deck]:
    return lambda: table_deck(name, current.study())


# By the page's title. An upload opens on Data, whose deck starts with a question about the whole table.
DECKS = {"Data": _of_table("ranking"), "Entropy": _entropy} | {
    PAGES[name][0]: _of_table(name) for name in TABLE_DECKS
}

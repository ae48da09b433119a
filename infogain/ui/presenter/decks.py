"""Which deck stands for each page in presenter mode."""

from collections.abc import Callable

import streamlit as st

from infogain.slides.boosting import EVERY_ROUND, boosting_deck
from infogain.slides.catalogue import TABLE_DECKS, table_deck
from infogain.slides.deck import Deck, place_of
from infogain.slides.entropy import coding_deck, distribution_deck, split_deck
from infogain.ui.panels import entropy as tools
from infogain.ui.panels.distribution import distribution_input
from infogain.ui.state import current, session
from infogain.ui.widgets import fields
from infogain.ui.widgets.pages import PAGES
from infogain.ui.widgets.view import Text, forget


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
    return lambda: table_deck(name, current.study(), session.workspace().view)


def _boosting() -> Deck:
    """Boosting's deck. A long one skips its later rounds, until a switch or a link asks for them."""
    study, view, every = current.study(), session.workspace().view, Text(EVERY_ROUND, "Every round", "")
    whole = table_deck("boosting", study, {**view, EVERY_ROUND: "1"})
    short = boosting_deck(study, {**view, EVERY_ROUND: ""})
    if len(short.cues) == len(whole.cues):
        return whole
    cue = whole.cues[place_of(whole.cues, view)]
    if cue not in short.cues:
        every.set("1")

    def switch(is_on: bool) -> None:
        every.set("1") if is_on else forget(EVERY_ROUND)
        if cue not in short.cues:
            forget(*cue)

    fields.toggle(every.key, every.label, bool(every.get()), switch)
    return whole if every.get() else short


# By the page's title. An upload opens on Data, whose deck starts with a question about the whole table.
DECKS = {
    **{PAGES[name][0]: _of_table(name) for name in TABLE_DECKS},
    "Data": _of_table("ranking"),
    "Entropy": _entropy,
    "Boosting": _boosting,
}

"""The points card on a page: its groups and chances, its downloads, and one row's points."""

from functools import partial

import streamlit as st

from infogain.analysis.policy import Policy
from infogain.analysis.study import Study
from infogain.explain import scorecard
from infogain.export.card_page import card_html, card_page
from infogain.export.card_workbook import card_workbook
from infogain.export.spreadsheet import XLSX_MIME
from infogain.models.gradient.monotone import can_be_held
from infogain.models.model import Cells
from infogain.models.scorecard.model import Scorecard
from infogain.ui.panels.effects import direction_control, held_note
from infogain.ui.state import address
from infogain.ui.widgets import controls, layout, pages, text
from infogain.ui.widgets.downloads import download_file
from infogain.wording import shortened


def card_panel(policy: Policy, study: Study | None) -> None:
    """Draw the card that is the policy's model. `study` is None for a saved one, which has no settings."""
    card = policy.model
    assert isinstance(card, Scorecard)
    note = scorecard.where_list_ends(card, policy, study.decision.listing() if study else None)
    text.heading(f"{scorecard.how_to_use(card)} {note}")
    with layout.toolbar():
        if study:
            controls.settings_popover("card")
            _directions(card)
        if not card.columns:
            return
        origin = (
            scorecard.origin(study.judging.result(card), study.problem.loaded.source.file) if study else ""
        )
        page = partial(card_page, card, note, origin)
        download_file("Page to print", page, "points-card.html", "text/html")
        tip = "A workbook whose formulas score a row that you type in."
        download_file(
            "Excel sheet", partial(card_workbook, card, note), "points-card.xlsx", XLSX_MIME, help=tip
        )
        layout.download("Points as CSV", card.points, "points-card.csv")
    if study:
        held_note(study, card, card.event_place)
    st.html(card_html(card))


def pointer(study: Study) -> None:
    """Point to the card, where the table can have one and it is not on show."""
    if "card" in study.models.kinds and not study.is_tiny:
        link = address.link_to_now() | {"model": "card", "decide_tab": "card"}
        st.page_link(
            pages.page("decide"), label=scorecard.POINTER, icon=":material/scoreboard:", query_params=link
        )


def _directions(card: Scorecard) -> None:
    """Offer to let each ordered column's points only rise or only fall."""
    if not (ordered := [term for term in card.terms if can_be_held(term.groups[0][0].field)]):
        return
    with st.popover("Directions", icon=":material/trending_up:"):
        text.caption("How a column’s points may go as its value rises. Gradient boosting follows this too.")
        for term in ordered:
            text.say(shortened(term.name, 50))
            direction_control(card, term, card.event_place, "card")


def row_points(card: Scorecard, cells: Cells) -> None:
    text.table(scorecard.row_points(card, cells))

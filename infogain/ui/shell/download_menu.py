"""The Download menu: the report, the slides, the worksheet and the saved file."""

from contextlib import suppress

import streamlit as st

from infogain.analysis.samples import SAMPLES
from infogain.analysis.saved.file import saved_bytes
from infogain.errors import InputError
from infogain.export.report import report
from infogain.export.worksheet import worksheet
from infogain.export.worksheet.exercise import LIMITS, MAX_ROWS
from infogain.export.worksheet.textbook import textbook_choices, tree_difference
from infogain.export.worksheet.variants import MAX_SEED
from infogain.slides.catalogue import LESSON_TITLE, TABLE_DECKS, lesson_decks, table_decks
from infogain.slides.file import DISCLOSURE, MAX_SLIDES, slides_file
from infogain.ui.panels import entropy
from infogain.ui.panels.saved import model_file_name, saving_cautions
from infogain.ui.state import current, memory, session
from infogain.ui.widgets import fields, text
from infogain.ui.widgets.downloads import download_file, download_large_file
from infogain.ui.widgets.view import Choice, Number, Text, forget

_HTML = "text/html"
_SEED = Number("worksheet_seed", "Seed", None, 0, MAX_SEED)
_QUESTIONS_ONLY = Text("questions_only", "Questions only, for students", "")
_BUTTON_WIDTH, _FIELD_WIDTH = 210, 170


def _title() -> str:
    return session.workspace().title.removeprefix("File: ")


def _report(is_off: bool) -> None:
    def make() -> str:
        return report(current.unwatched_study(), _title())

    download_file(
        "Download report", make, "infogain-report.html", _HTML, width=_BUTTON_WIDTH, disabled=is_off
    )
    text.caption("One page for whoever decides, and an appendix for whoever checks.")


def _slides_of(name: str) -> str:
    if name == "lesson":  # It is the same for every visitor, so it is made once.
        shared = memory.store()
        return shared.get("Lesson slides", (), lambda: slides_file(LESSON_TITLE, lesson_decks(shared)))
    if name == "entropy":
        return slides_file("Entropy", {"Entropy": entropy.deck_on_page()})
    names = [] if name == "all" else [name]
    return slides_file(_title(), table_decks(current.unwatched_study(), names, view=session.workspace().view))


def _slides(is_off: bool) -> None:
    page = (session.visit().page or "").lower()
    titles = {"all": "All on this table"} | {name: name.title() for name in TABLE_DECKS}
    titles |= {"entropy": "This calculator"} if page == "entropy" else {}
    deck = Choice(
        "slides", "Which slides", page if page in titles else "all", titles | {"lesson": "The lesson"}
    )
    name = deck.get()
    # A calculator's deck is known only once the page has read its inputs.
    download = download_large_file if name == "entropy" else download_file
    with st.container(horizontal=True, gap="xsmall"):
        looks = {"width": _BUTTON_WIDTH, "disabled": is_off and name != "lesson"}
        download(
            "Download slides",
            lambda: _slides_of(name).encode(),
            f"infogain-{name}-slides.html",
            _HTML,
            **looks,
        )
        deck.select(label_visibility="collapsed", width=_FIELD_WIDTH)
    about = f"One file that plays offline, guesses included, with up to {MAX_SLIDES} slides of each deck."
    holds_own_rows = session.visit().table not in SAMPLES and name not in ("lesson", "entropy")
    text.caption(about)
    if holds_own_rows:
        text.say(DISCLOSURE)


def _offer_textbook() -> None:
    """Say if the worksheet's tree is not the pages', and offer to make it theirs."""
    study = current.unwatched_study()
    if not (said := tree_difference(study)):
        return
    text.say(said)
    if not study.data.schema.is_numeric and (choices := textbook_choices(study)) != study.analysis:

        def switch() -> None:
            forget("node", "zoom", "step", "candidate")
            session.propose(choices)

        about = "Grows the tree by ID3 on all the rows, and gives AdaBoost’s stumps a branch for each label."
        fields.button("textbook", "Use the worksheet’s tree", switch, help=about)


def _worksheet(is_off: bool) -> None:
    seed, is_bare = _SEED.get(), bool(_QUESTIONS_ONLY.get())

    def make() -> str:
        return worksheet(current.unwatched_study(), _title(), seed, solved=not is_bare)

    def choose(entered: int | None) -> None:
        forget(_SEED.key) if entered is None else _SEED.set(entered)

    def leave_out_solutions(is_on: bool) -> None:
        _QUESTIONS_ONLY.set("1") if is_on else forget(_QUESTIONS_ONLY.key)

    file = f"infogain-{'questions' if is_bare else 'worksheet'}{'' if seed is None else f'-{seed}'}.html"
    with st.container(horizontal=True, gap="xsmall"):
        download_file("Download worksheet", make, file, _HTML, width=_BUTTON_WIDTH, disabled=is_off)
        looks = {"label_visibility": "collapsed", "width": _FIELD_WIDTH}
        fields.number(_SEED.key, _SEED.label, 0, MAX_SEED, seed, choose, unset="No seed", **looks)
    text.caption(
        f"Questions and solutions to print, for up to {LIMITS}. A seed draws a new table with no ties."
    )
    fields.toggle(_QUESTIONS_ONLY.key, _QUESTIONS_ONLY.label, is_bare, leave_out_solutions)
    if not is_off and seed is None and len(current.loaded().table.frame) <= MAX_ROWS:
        with suppress(InputError):  # The page says what is wrong with the table, and lets the user mend it.
            _offer_textbook()


def _saved_file(is_off: bool) -> None:
    def make() -> bytes:
        study = current.unwatched_study()
        content = saved_bytes(study)
        for caution in saving_cautions(study):  # They need the model, so they wait until it is asked for.
            with cautions:
                text.warning(caution)
        return content

    button, cautions = st.container(gap="xxsmall"), st.container()
    with button:
        file, looks = (
            model_file_name(session.workspace().source),
            {"width": _BUTTON_WIDTH, "disabled": is_off},
        )
        download_file("Save model and choices", make, file, "application/json", **looks)
        text.caption("The model on Decide and your choices, to upload later. It holds labels, but no rows.")


def download_menu() -> None:
    with st.popover("Download", icon=":material/download:", width="stretch"), st.container(width=540):
        for entry in _report, _slides, _worksheet, _saved_file:
            with st.container(gap="xxsmall"):
                entry(current.must_ask())

"""Presenter mode: one slide on the whole screen, moved by a clicker."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

import streamlit as st

from infogain.errors import InputError
from infogain.slides import lesson
from infogain.slides.deck import Cue, Deck, Slide, only, place_of
from infogain.ui.browser.scripts import STAGE, add_stylesheet
from infogain.ui.presenter.side import side_html
from infogain.ui.state import memory, session
from infogain.ui.widgets import fields, text
from infogain.ui.widgets.chart import chart
from infogain.ui.widgets.view import Text, forget

_PRESENT, _LESSON, _GUESS = Text("present", "", ""), Text("lesson", "", ""), Text("guess", "", "[]")
_LEFT = "left"
_ENLARGEMENT = 1.45


def is_on(page_has_deck: bool) -> bool:
    return bool(_LESSON.get()) or (page_has_deck and _PRESENT.get() == "1")


def present_button() -> None:
    with st.container(key="present"):
        about = "One step at a time on the whole screen. The arrow keys or a clicker step, and Esc leaves."
        fields.button(
            "present", "Present", partial(_PRESENT.set, "1"), icon=":material/co_present:", help=about
        )


def _picked() -> list[str]:
    with suppress(ValueError, TypeError):
        return [str(key) for key in json.loads(_GUESS.get())]
    return []


def _pick(key: str, only_one: bool) -> None:
    picked = set(_picked())
    chosen = {key} - picked if only_one else picked ^ {key}
    _GUESS.set(json.dumps(sorted(chosen), ensure_ascii=False, separators=(",", ":")))


def _question_of(cues: Sequence[Cue], place: int) -> int | None:
    """The place of the latest slide, up to `place`, that asks the room to guess."""
    asked = (at for at in range(place, -1, -1) if any(value.endswith("guess") for value in cues[at].values()))
    return next(asked, None)


def _go(cues: Sequence[Cue], place: int) -> None:
    """Move to a slide. The guess is cleared on reaching a question, or on leaving that question's slides."""
    place, view = min(max(place, 0), len(cues) - 1), session.workspace().view
    question = _question_of(cues, place)
    if question == place or question != _question_of(cues, place_of(cues, view)):
        forget(_GUESS.key)
    forget(*cues[place])
    view |= {key: value for key, value in cues[place].items() if value}


def _leave() -> None:
    forget(_PRESENT.key, _GUESS.key)
    if _LESSON.get():
        _PRESENT.set(_LEFT)


def place_after_lesson() -> tuple[str, dict[str, str]] | None:
    """If the lesson was just left, the page and the link that show its last slide as an ordinary page."""
    if _PRESENT.get() != _LEFT:
        return None
    stop = lesson.stops(memory.store()).get(_LESSON.get())
    forget(_PRESENT.key, _LESSON.key)
    if stop is None:
        return None
    return stop.chapter.page, {**stop.chapter.link, **{k: v for k, v in stop.cue.items() if k != "beat"}}


def _side(deck: Deck, place: int, slide: Slide, picked: Sequence[str]) -> None:
    """Draw the choices, rows and scores beside the picture. The same component hears the keys."""
    cues, only_one = deck.cues, bool(slide.choices)

    def act() -> None:
        action, value = st.session_state["stage_side"]["act"]
        if action == "go":
            _go(cues, int(value))
        elif action == "pick":
            _pick(str(value), only_one)
        else:
            _leave()

    given = {
        "html": side_html(slide, picked),
        "takesRoom": bool(slide.rows or slide.scores or slide.lines),
        "place": place,
        "last": len(deck.cues) - 1,
    }
    STAGE.show("stage_side", given, on_act_change=act)
    if STAGE.has_failed:
        st.html(f"<div>{given['html']}</div>")
        text.caption("The keys and guesses are off in this browser. Use Back and Next.")


def show(make_deck: Callable[[], Deck] | None) -> None:
    """Draw the current slide. `make_deck` may draw inputs, which go next to the buttons."""
    add_stylesheet("stage")
    with st.container(key="stage"):
        sentence, picture = st.container(key="sentence"), st.container(key="picture")
        side, footer = st.container(key="side"), st.container(key="footer", horizontal=True, gap="xsmall")
    buttons, chapter = footer.container(horizontal=True, width="content", gap="xsmall"), ""
    try:
        if make_deck is None or _LESSON.get():
            stops = lesson.stops(memory.store())
            deck = lesson.lesson_deck(stops)
            chapter = f"{stops.get(_LESSON.get(), stops['bits']).chapter.title} · "
        else:
            with footer.container(width="content"):
                deck = make_deck()
        place, picked = place_of(deck.cues, session.workspace().view), _picked()
        slide = deck.slide(deck.cues[place], picked)
    except InputError as problem:
        deck, place, picked = only(slide := Slide(str(problem))), 0, []
    with sentence:
        text.headline(slide.sentence)
    if slide.figure:
        with picture:
            chart(slide.figure, "slide", slide.sentence, enlarge=_ENLARGEMENT)
    with side:
        _side(deck, place, slide, picked)
        if slide.lines:
            text.working(slide.lines)
    with buttons:
        go = partial(_go, deck.cues)
        fields.button("back", "Back", partial(go, place - 1), disabled=not place)
        fields.button("next", "Next", partial(go, place + 1), disabled=place + 1 == len(deck.cues))
        fields.button("leave", "Leave", _leave)
    with footer:
        text.caption(f"{chapter}{place + 1:,} of {len(deck.cues):,}")

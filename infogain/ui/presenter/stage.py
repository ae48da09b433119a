"""Presenter mode: one slide on the whole screen, moved by a clicker."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import streamlit as st

from infogain.errors import InputError
from infogain.slides import lesson
from infogain.slides.deck import MAX_CHOICES, Cue, Deck, Slide, only, place_of, question_of
from infogain.slides.side import side_html
from infogain.ui.browser.scripts import STAGE, add_stylesheet
from infogain.ui.state import address, current, memory, session
from infogain.ui.widgets import fields, text
from infogain.ui.widgets.chart import chart
from infogain.ui.widgets.pages import PAGES, page
from infogain.ui.widgets.setting import Setting
from infogain.ui.widgets.view import Text, forget

_PRESENT, _LESSON, _GUESS = Text("present", "", ""), Text("lesson", "", ""), Text("guess", "", "[]")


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


def _pick(keys: Sequence[str]) -> None:
    if keys:
        _GUESS.set(json.dumps(sorted(map(str, keys)), ensure_ascii=False, separators=(",", ":")))
    else:
        forget(_GUESS.key)


def _pick_target(keys: Sequence[str]) -> None:
    if keys:
        Setting("target").set(str(keys[0]))


def _go(cues: Sequence[Cue], place: int) -> None:
    """Move to a slide. The guess is cleared on reaching a question, or on leaving that question's slides."""
    place, view = min(max(place, 0), len(cues) - 1), session.workspace().view
    question = question_of(cues, place)
    if question == place or question != question_of(cues, place_of(cues, view)):
        forget(_GUESS.key)
    forget(*cues[place])
    view |= {key: value for key, value in cues[place].items() if value}


def _leave_button(stop: lesson.LessonSlide | None) -> None:
    """Draw Leave. From a stop of the lesson, it leads to the same step on an ordinary page."""
    if stop is None:
        fields.button("leave", "Leave", partial(forget, _PRESENT.key, _GUESS.key, _LESSON.key))
        return
    link = {**stop.chapter.link, **{key: value for key, value in stop.cue.items() if key != "beat"}}
    if PAGES[stop.chapter.page][0] == session.visit().page:
        fields.button("leave", "Leave", partial(address.follow_link, link))
    else:  # st.switch_page would put the new query on the old page into the browser's history first.
        st.page_link(page(stop.chapter.page), label="Leave", query_params=link)


def _side(cues: Sequence[Cue], place: int, slide: Slide, pick: Callable[[Sequence[str]], None]) -> None:
    """Draw what stands beside the picture. The same component hears the keys."""

    @session.for_this_table
    def act() -> None:
        action, seen, picked, *to = st.session_state["stage_side"]["act"]
        if seen == place:  # Or else the guess belongs to a slide that was left already.
            pick(picked)
        if action == "go":
            _go(cues, int(to[0]))

    html = side_html(slide)
    given = {"html": html, "hasPicture": bool(slide.figure), "picked": _picked()}
    STAGE.show("stage_side", {**given, "place": place, "last": len(cues) - 1}, on_act_change=act)
    if STAGE.has_failed:
        beside = " beside-picture" if slide.figure else ""
        note = "<p>The keys and guesses are off in this browser. Use Back and Next.</p>"
        plain = side_html(replace(slide, lines=()))  # st.html takes MathML out.
        st.html(f'<div class="slide-side{beside}">{plain}{note}</div>')
        text.working(slide.lines)


def show(make_deck: Callable[[], Deck] | None, table_controls: Callable[[], None]) -> None:
    """Draw the current slide. `make_deck` may draw inputs, which go next to the buttons.

    `table_controls` let the presenter open another table without a page showing its answers first.
    """
    add_stylesheet("slide")
    add_stylesheet("stage")
    with st.container(key="stage"):
        sentence, picture = st.container(key="sentence"), st.container(key="picture")
        side, footer = st.container(key="side"), st.container(key="footer", horizontal=True, gap="xsmall")
    buttons, stop = footer.container(horizontal=True, width="content", gap="xsmall"), None
    chapter, pick = "", _pick
    try:
        if make_deck is None or _LESSON.get():
            stops = lesson.stops(memory.store())
            deck, stop = lesson.lesson_deck(stops), stops.get(_LESSON.get())
            chapter = f"{(stop or stops['bits']).chapter.title} · "
        else:
            with footer.popover("Table"), st.container(width=300):
                table_controls()
            if current.must_ask():
                likely = current.loaded().likely_targets[:MAX_CHOICES]
                deck, pick = only(Slide("What do you want to explain?", choices=likely)), _pick_target
            else:
                with footer.container(width="content"):
                    deck = make_deck()
        place = place_of(deck.cues, session.workspace().view)
        slide = deck.slide(deck.cues[place], _picked())
    except InputError as problem:
        deck, place = only(slide := Slide(str(problem))), 0
    with sentence:
        text.headline(slide.sentence)
    if slide.figure:
        with picture:
            chart(slide.figure, "slide", slide.sentence, enlarge=True)
    with buttons:  # Before the side, whose script may press Leave as soon as it has the slide.
        go = partial(_go, deck.cues)
        fields.button("back", "Back", partial(go, place - 1), disabled=not place)
        fields.button("next", "Next", partial(go, place + 1), disabled=place + 1 == len(deck.cues))
        with st.container(key="leave", width="content"):
            _leave_button(stop)
    with side:
        _side(deck.cues, place, slide, pick)
    with footer:
        text.caption(f"{chapter}{place + 1:,} of {len(deck.cues):,}")

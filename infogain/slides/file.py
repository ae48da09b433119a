"""Decks as one HTML file that plays offline. It holds every slide, and what each becomes after any guess."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from html import escape
from itertools import product
from typing import Any

from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from infogain.progress import Progress, checked
from infogain.slides import BROWSER_FOLDER
from infogain.slides.deck import MAX_ROWS, Cue, Deck, Slide, question_of
from infogain.slides.side import side_html

MAX_SLIDES = 100  # Of each deck. A thousand rounds of boosting would take minutes, and tens of megabytes.
DISCLOSURE = (
    f"The slides hold rows of your table: up to {MAX_ROWS} on each slide that asks for a guess, "
    "and every row that a chart draws. Share them as you would share the table."
)
_NO_REQUESTS = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:"
)

Screen = dict[str, Any]  # A slide as browser/file.js reads it.


def kept_places(deck: Deck) -> list[int]:
    """The slides that a file holds: all, or else the first ones, up to a question, and the last."""
    if len(deck.cues) <= MAX_SLIDES:
        return list(range(len(deck.cues)))
    return [*range(question_of(deck.cues, MAX_SLIDES - 1) or MAX_SLIDES - 1), len(deck.cues) - 1]


def cuts(decks: Mapping[str, Deck]) -> list[str]:
    """A sentence for each deck that is too long to be kept whole."""
    return [
        f"{title} has {len(deck.cues):,} slides. The file holds the first {len(kept) - 1} and the last."
        for title, deck in decks.items()
        if len(kept := kept_places(deck)) < len(deck.cues)
    ]


def _marks(slide: Slide) -> Iterator[tuple[str, Screen]]:
    """The sentence after each guess at rows, by the numbers of right and of wrong picks."""
    right, wrong = ([key for key, is_it in slide.answers.items() if is_it == mark] for mark in (True, False))
    for found, missed in product(range(len(right) + 1), range(len(wrong) + 1)):
        marked = slide.marked(slide.answers, [*right[:found], *wrong[:missed]])
        yield f"{found},{missed}", {"sentence": marked.sentence}


class _Recorder:
    """Turns slides into screens. A figure that several of them show is kept once."""

    def __init__(self) -> None:
        self.screens: list[Screen] = []
        self.figures: dict[str, int] = {}

    def _screen(self, slide: Slide) -> Screen:
        number = None
        if slide.figure:
            drawing = slide.figure.to_plotly_json()
            drawing["layout"].pop("template", None)
            number = self.figures.setdefault(to_json_plotly(drawing), len(self.figures))
        return {"sentence": slide.sentence, "html": side_html(slide), "figure": number}

    def _replies(self, deck: Deck, cue: Cue, plain: Screen, choices: Sequence[str]) -> Iterator[Any]:
        """What each choice changes on a slide. One that takes no notice of the first ignores them all."""
        for choice in choices:
            screen = self._screen(deck.slide(cue, [choice]))
            if screen == plain and choice == choices[0]:
                return
            yield choice, {part: shown for part, shown in screen.items() if shown != plain[part]}

    def add(self, deck: Deck) -> Iterator[Screen]:
        """Record the deck's slides, and give each screen as it is made."""
        question, choices, before = None, list[str](), -1
        for place in kept_places(deck):
            cue = deck.cues[place]
            slide = deck.slide(cue, [])
            screen = self._screen(slide)
            if question_of(deck.cues, place) == place:
                question, choices = len(self.screens), list(slide.choices)
            elif place > before + 1:
                question, choices = None, []
                skipped = f"{slide.sentence} (This file skips {place - before - 1:,} slides before this one.)"
                screen = self._screen(replace(slide, sentence=skipped))
            elif slide.answers:
                screen |= {"answers": dict(slide.answers), "after": list(_marks(slide))}
            else:
                screen["after"] = list(self._replies(deck, cue, screen, choices))
            self.screens.append(screen | {"question": question})
            before = place
            yield screen


def _text_of(*names: str) -> str:
    return "".join((BROWSER_FOLDER / name).read_text("utf-8") for name in names)


def slides_file(title: str, decks: Mapping[str, Deck], progress: Progress | None = None) -> str:
    """The `decks`, one after another under their titles, as HTML that makes no request."""
    recorder, tell, options = _Recorder(), checked(progress), []
    total = sum(len(kept_places(deck)) for deck in decks.values())
    for name, deck in decks.items():
        options.append(f'<option value="{len(recorder.screens)}">{escape(name)}</option>')
        for _ in recorder.add(deck):
            tell(len(recorder.screens) / total)
    screens = [screen | {"label": f"{at} of {total}"} for at, screen in enumerate(recorder.screens, 1)]
    # With no "<" in it, no label can end the script.
    record = json.dumps({"slides": screens, "figures": list(recorder.figures)}).replace("<", r"\u003c")
    return (
        "<!doctype html><html lang=en><meta charset=utf-8>"
        '<meta name=viewport content="width=device-width, initial-scale=1">'
        f'<meta http-equiv=Content-Security-Policy content="{_NO_REQUESTS}"><link rel=icon href="data:,">'
        f"<title>{escape(title)}</title><style>{_text_of('slide.css', 'file.css')}</style>"
        "<body aria-busy=true><noscript>These slides need JavaScript. Open the file in a browser.</noscript>"
        "<main id=stage><header id=sentence><h1 aria-live=polite></h1></header>"
        "<div id=picture><div class=chart role=figure><div></div></div></div><div id=side><div></div></div>"
        "<nav id=footer><button id=back>Back</button><button id=next>Next</button>"
        f"<select id=chapters aria-label=Chapter{' hidden' * (len(decks) < 2)}>{''.join(options)}</select>"
        f"<p id=place></p></nav></main><script id=deck type=application/json>{record}</script>"
        f"<script>{get_plotlyjs()}</script><script>{{{_text_of('slide.js', 'file.js')}}}</script></html>"
    )

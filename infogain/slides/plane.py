"""The plane on a slide, and a deck that shows it at a few chosen steps."""

from collections.abc import Callable, Sequence

import plotly.graph_objects as go

from infogain.analysis.plane import Stepped, plane_of
from infogain.analysis.study import Study
from infogain.charts.plane import plane_chart
from infogain.explain.plane import wrong_points
from infogain.slides.deck import Cue, Deck, Slide
from infogain.wording import counted

_HEIGHT = 400


def plane_picture(model: Stepped, steps: int, study: Study, cut: int | None = None) -> go.Figure:
    """The plane after so many steps, with the cut of step number `cut` marked: by default the last."""
    return plane_chart(plane_of(model, steps, study.problem, cut=cut), _HEIGHT)


def snapshots(study: Study, model: Callable[[], Stepped], key: str, remarks: dict[int, str]) -> Deck:
    """A slide of the plane after each step in `remarks`, which says what to notice there.

    `key` is the link's name for a step: "step" for a tree, or "round". After a jump, no one cut is marked.
    """

    def slide(cue: Cue, picked: Sequence[str]) -> Slide:
        number = int(cue[key])
        plane = plane_of(model(), number, study.problem, cut=number if number - 1 in {0, *remarks} else 0)
        sentence = f"{remarks[number]} After {counted(number, key)} it {wrong_points(plane)}."
        return Slide(sentence, plane_chart(plane, _HEIGHT))

    return Deck([{key: str(number)} for number in remarks], slide)

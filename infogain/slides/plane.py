"""The plane on a slide, and a deck that shows it at a few chosen steps."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import plotly.graph_objects as go

from infogain.analysis.plane import Stepped, chosen_pair, is_on_plane, plane_of
from infogain.analysis.study import Study
from infogain.charts.plane import plane_chart
from infogain.explain.plane import shading, wrong_points
from infogain.models.trees.tree import Tree
from infogain.slides.deck import Cue, Deck, Slide, View
from infogain.wording import counted

_HEIGHT = 400


class SlidePlane(NamedTuple):
    """A model's plane on a `pair` of attributes."""

    model: Stepped
    pair: list[str]
    study: Study

    def picture(self, steps: int, cut: int, learner: Tree | None = None) -> go.Figure:
        """The plane after so many steps, with the cut of step number `cut` marked, as in `plane_of`."""
        plane = plane_of(self.model, steps, self.study.problem, self.pair, cut, learner)
        return plane_chart(plane, _HEIGHT, shading(plane, names_held=True, is_before_cut=cut > steps))


def plane_in_view(model: Stepped, study: Study, view: View) -> SlidePlane | None:
    """The plane that a page with this `view` shows, or None if it shows its other picture."""
    return SlidePlane(model, chosen_pair(model, view), study) if is_on_plane(model.schema, view) else None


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

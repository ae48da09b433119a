"""The plane on the Tree and Boosting pages: the switch to it, its chart and its controls."""

from functools import partial
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from infogain.analysis.plane import Plane, Stepped, chosen_pair, is_flat, is_on_plane, plane_of
from infogain.analysis.study import Study
from infogain.charts.plane import plane_chart
from infogain.explain import plane as words
from infogain.explain.titles import step_title
from infogain.ui.state import session
from infogain.ui.widgets import controls, fields, preview, text
from infogain.ui.widgets.chart import Figure, as_json, chart
from infogain.ui.widgets.view import Choice, Text

_PICTURE = "picture"


def is_chosen(study: Study, other: str) -> bool:
    """Draw the switch between the page's `other` picture and the plane. True where it is on the plane."""
    if len(study.data.attributes) < 2:
        return False
    shown = "plane" if is_on_plane(study.data.schema, session.workspace().view) else "model"
    about = "Plane: the rows on two columns."
    choice = Choice(_PICTURE, "Picture", shown, {"model": other, "plane": "Plane"}, help=about)
    return choice.segments() == "plane"


def widths(model: Stepped) -> tuple[int, int]:
    """The shares of the page that go to the plane and to what stands beside it."""
    return (1, 1) if is_flat(model.schema) else (3, 2)


def _keep(pair: list[str], others: list[str]) -> None:
    for key, value in zip((_PICTURE, "across", "up"), ("plane", *pair), strict=True):
        Text(key, "", "").set(value)
    controls.leave_out(others)


def _figure(plane: Plane) -> Figure:
    return plane_chart(plane, shading=words.shading(plane))


class PlaneView(NamedTuple):
    """A model's plane after `step` of its `last` steps or rounds. The last cut is marked if `marks_last`."""

    model: Stepped
    step: int
    last: int
    study: Study
    marks_last: bool = True

    def _cut(self, step: int) -> int:
        return step if self.marks_last or step < self.last else 0

    def _choices(self) -> tuple[Choice, Choice]:
        names, (across, up) = self.model.schema.attributes, chosen_pair(self.model, session.workspace().view)
        others = [name for name in names if name != across]
        return Choice("across", "Across", across, names), Choice("up", "Up", up, others)

    def _after(self, step: int) -> Plane:
        model, problem, pair = self.model, self.study.problem, [choice.get() for choice in self._choices()]
        cut = self._cut(step)
        key = model, step, cut, *pair
        return self.study.cached(
            "Mapping the plane", key, lambda _: plane_of(model, step, problem, pair, cut)
        )

    def draw(self) -> None:
        plane, previews = self._after(self.step), {}
        if self.step < self.last:
            previews[preview.NEXT] = {"figure": as_json(_figure(self._after(self.step + 1)))}
        about = f"The rows by {plane.across.field.name} and {plane.up.field.name}, over the model’s regions"
        note = f"{words.how_to_read(plane)} {words.other_columns(plane)}"
        title = step_title(self.model, self.step, "the plane")
        chart(_figure(plane), "plane", about, previews=previews, title=title, note=note)
        hidden = (
            "The newest cut does not cross this plane. "
            if self._cut(self.step) and not plane.shows_cut
            else ""
        )
        text.caption(hidden + words.how_to_read(plane))

    def draw_with_controls(self) -> DeltaGenerator:
        """Draw the plane, with its controls on the right. Gives that column, for a chart to go under them."""
        left, right = st.columns(widths(self.model))
        with left:
            self.draw()
        with right:
            self.controls()
        return right

    def controls(self) -> None:
        """Draw the choice of columns. If the model asks about others, say so and offer to leave those out."""
        known = self.model.schema.fields
        if len(known) == 2:
            return
        with st.container(horizontal=True, wrap=False):
            pair = [choice.select() for choice in self._choices()]
        if all(known[index].name in pair for index in self.model.used):
            return
        if said := words.other_columns(self._after(self.step)):
            text.info(said)
        else:
            text.caption("So far the model asks only about these two columns. Later it asks about others.")
        kept = {field.source for field in known if field.name in pair}
        if others := list(dict.fromkeys(field.source for field in known if field.source not in kept)):
            about = "Leaves the other columns out, on every page. Columns, on the Data page, puts them back."
            fields.button("keep_two", "Keep just these two", partial(_keep, pair, others), help=about)

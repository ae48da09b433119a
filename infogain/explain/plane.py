"""The plane in sentences: how to read it, and what it leaves out."""

import math

import numpy as np

from infogain.analysis.plane import Plane
from infogain.analysis.plane_axis import MOST_LABELS
from infogain.data.fields import Field
from infogain.data.phrases import bound_text
from infogain.wording import counted, listed, quoted, shortened

_NAMED = 3


def _held_at(field: Field, cell: float) -> str:
    name = shortened(field.name, 30)
    if field.kind == "category":
        label = field.level(int(cell))
        return f"{name} is {'missing' if label is None else quoted(label)}"
    return f"{name} is {'missing' if math.isnan(cell) else bound_text(field, cell)}"


def _held(plane: Plane) -> str:
    held = [_held_at(plane.schema.fields[index], cell) for index, cell in plane.held.items()]
    if len(held) > _NAMED:
        held[_NAMED - 1 :] = [f"the other {len(held) - _NAMED + 1:,} are typical too"]
    return listed(held)


def shading(plane: Plane, names_held: bool = False, is_before_cut: bool = False) -> str:
    """A key to the regions: whose they are, if in doubt, and if it `names_held`, for which rows."""
    where = f"where {_held(plane)}" if plane.held and names_held else ""
    if plane.kind == "boosting":
        whose = f"the vote after round {plane.voters:,}" if plane.voters else "this round’s learner alone"
    elif is_before_cut:
        whose = "the tree before this cut"
    else:
        return where and f"Shading: only for rows {where}"
    return f"Shading: {whose}{where and ', '}{where}"


def other_columns(plane: Plane) -> str:
    """That the model asks about more than the plane shows, and at which values. Empty if it does not."""
    if not plane.held:
        return ""
    return (
        f"The model also asks about {counted(len(plane.held), 'other column')}. The regions hold only for a "
        f"typical row, where {_held(plane)}."
    )


def drawn_rows(plane: Plane) -> str:
    """Which rows the points are. Empty if they are all of the training rows."""
    drawn, said = len(plane.points.rows), []
    is_counted = plane.schema.count and not plane.drawn_from  # Each line then stands for many rows.
    if plane.drawn_from or drawn < plane.lines - plane.unplaced:
        whole = counted(plane.drawn_from or plane.lines, "training line" if is_counted else "training row")
        said.append(f"The points are a random {drawn:,} of the {whole}.")
    if plane.unplaced:
        which = f"a label outside the {MOST_LABELS} commonest, or an infinite value"
        said.append(f"Rows with {which}, are left out: {plane.unplaced:,} of {plane.lines:,}.")
    return " ".join(said)


def how_to_read(plane: Plane) -> str:
    """What the colours and the sizes mean."""
    said = ["A region has the colour of the class that the model says, deeper where it is surer."]
    if plane.schema.is_numeric:
        said = ["A region has the colour of the amount predicted, and a point that of its own amount."]
    if plane.kind == "gradient":
        said.append("Larger points have larger residuals, so they pull harder on the next round.")
    elif plane.kind == "boosting" or (len(plane.points.sizes) and np.ptp(plane.points.sizes) > 1e-9):
        said.append("Larger points weigh more.")
    if plane.points.missed.any():
        said.append("Those with a red rim were missed by this round’s learner.")
    if not (plane.across.is_exact and plane.up.is_exact):
        said.append("The model cuts more finely than the squares that are drawn.")
    return " ".join(filter(None, [*said, drawn_rows(plane)]))


def wrong_points(plane: Plane) -> str:
    """How many of the points the model gets wrong, such as "gets 2 of the 10 points wrong"."""
    points = plane.points
    wrong, whole = np.count_nonzero(points.says != points.targets), counted(len(points.rows), "point")
    return f"gets {wrong:,} of the {whole} wrong" if wrong else f"gets all {whole} right"

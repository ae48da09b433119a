"""Draw the plane: a model's regions over two attributes, under its training rows."""

import math
import textwrap

import numpy as np
import plotly.graph_objects as go

from infogain.analysis.plane import Plane
from infogain.analysis.plane_axis import PlaneAxis
from infogain.charts import style
from infogain.charts.style import ACCENT, ALERT, MUTED, Trace, axis, figure, hover, text
from infogain.data.phrases import bound_text
from infogain.explain.rounding import amount, percent
from infogain.wording import MISSING, distinct_labels, label_text

HEIGHT = 430
_NAMED_POINTS, _REGIONS_WITH_TIPS = 16, 600
_AMOUNTS = ["#3B6FD4", "#35B0A5", "#E3C334", "#E0572F"]  # Neither end is lost on a light or a dark page.
_PALEST, _DEEPEST = 0.28, 0.5  # A region's opacity. Even a narrow win must show its class.
_KEY_CHARACTERS = 48
_CLEAR = "rgba(0,0,0,0)"


def _round_values(side: PlaneAxis) -> np.ndarray:
    """A few round values between the ends of an ordered axis."""
    field, low, high = side.field, side.low, side.high
    if field.kind != "number" and max(abs(low), abs(high)) < 2**62:
        for unit in ("Y", "M", "D", "h", "m", "s")[0 if field.kind == "date" else 2 :]:
            first, last = (np.datetime64(int(end), "us").astype(f"M8[{unit}]") for end in (low - 1, high))
            if (count := int((last - first).astype(int))) > 1:
                return np.arange(first + 1, last + 1, math.ceil(count / 3)).astype("M8[us]").astype(float)
    elif (fifth := high / 5 - low / 5) > max(1e-300, 1e-12 * abs(high)):
        exponent = math.floor(math.log10(fifth))
        size = next(size for size in (1, 2, 5, 10) if size * 10.0**exponent >= 0.85 * fifth)
        size, exponent = (1, 0) if field.whole and exponent < 0 else (size, exponent)
        step = size * 10.0**exponent
        counts = range(math.ceil(low / step), math.floor(high / step) + 1)
        return np.array([float(f"{count * size}e{exponent}") for count in counts])
    return np.unique([low, high])


def _axis(side: PlaneAxis, remark: str = "") -> Trace:
    field, ends = side.field, [side.edges[0], side.edges[-1]]
    if field.kind == "category":
        places, labels = side.middles, distinct_labels([label_text(field.level(c)) for c in side.cells], 16)
    else:
        values = _round_values(side)
        places, labels = side.place(values), [bound_text(field, value) for value in values.tolist()]
    if side.has_blank_strip:
        is_clear = places < 0.95 * side.edges[-2] - 0.05
        places = np.append(places[is_clear], side.middles[-1])
        labels = [*(label for label, stays in zip(labels, is_clear, strict=True) if stays), MISSING]
    ticks = {"tickvals": places.tolist(), "ticktext": [text(label, 24) for label in labels]}
    return axis(text(field.name, 30) + remark, range=ends, showgrid=False, ticks="", **ticks)


def _borders(plane: Plane, parts: np.ndarray) -> tuple[list[float | None], list[float | None]]:
    """The x and y of lines between neighbouring cells whose `parts` differ. A part below 0 has no border."""
    edges: tuple[np.ndarray, np.ndarray] = plane.across.edges, plane.up.edges
    lines: tuple[list[float | None], list[float | None]] = [], []
    for own, grid in (0, parts.T), (1, parts):
        differs = (grid[1:] != grid[:-1]) & (grid[1:] >= 0) & (grid[:-1] >= 0)
        at, ends = np.nonzero(np.diff(differs, axis=1, prepend=False, append=False))
        for edge, start, stop in zip(at[::2] + 1, ends[::2], ends[1::2], strict=True):
            lines[own].extend([edges[own][edge], edges[own][edge], None])
            lines[1 - own].extend([edges[1 - own][start], edges[1 - own][stop], None])
    return lines


def _worded(plane: Plane, values: np.ndarray) -> list[str]:
    """Class indices or amounts as escaped text."""
    if plane.schema.is_numeric:
        return [text(amount(value, plane.schema.outcome)) for value in values.tolist()]
    names = [text(name, 40) for name in plane.schema.class_names]
    return [names[index] for index in values.tolist()]


def _amount_scale(plane: Plane) -> tuple[float, float]:
    """The ends of the colours. A few extreme amounts would leave all the rest one colour."""
    targets = plane.points.targets if len(plane.points.rows) else plane.says
    low, high = np.quantile(targets, [0.02, 0.98], method="nearest")
    return (low, high) if low < high else (targets.min(), targets.max())


def _regions(plane: Plane) -> Trace:
    given: Trace = {"x": plane.across.edges, "y": plane.up.edges, "showscale": False, "hoverinfo": "skip"}
    if plane.says.size <= _REGIONS_WITH_TIPS:
        tips = [f"Here it says {said}" for said in _worded(plane, plane.says.ravel())]
        if not plane.schema.is_numeric:
            tips = [f"{tip} ({text(percent(p))})" for tip, p in zip(tips, plane.chances.flat, strict=True)]
        given |= {"hoverinfo": "text", "hovertext": np.reshape(tips, plane.says.shape).tolist()}
    if plane.schema.is_numeric:
        return style.heat(plane.says, *_amount_scale(plane), _AMOUNTS, opacity=0.5, **given)
    # Each class has one stretch of the scale, which deepens from an even chance to a certainty.
    count = len(plane.schema.classes)
    sureness = ((count * plane.chances - 1) / max(count - 1, 1)).clip(0, 1)
    ends = [(k, end, opacity) for k in range(count) for end, opacity in enumerate((_PALEST, _DEEPEST))]
    colours = [[(k + end) / count, style.class_wash(k, opacity)] for k, end, opacity in ends]
    return style.heat((plane.says + 0.02 + 0.96 * sureness).astype("f4"), 0, count, colours, **given)


def _points(plane: Plane) -> list[Trace]:
    points, schema, count = plane.points, plane.schema, len(plane.points.rows)
    usual = 20 if count <= _NAMED_POINTS else 13 if count <= 60 else 8.5 if count <= 400 else 6.5
    sizes = np.clip(usual * np.sqrt(points.sizes), 0.3 * usual + 2, 12 + 1.4 * usual).round(1)
    weights = [""] * count if points.weights is None else [f"<br>weight {w:.3g}" for w in points.weights]
    told = zip(
        points.names, _worded(plane, points.targets), _worded(plane, points.says), weights, strict=True
    )
    tips = np.array([f"<b>{text(name)}</b>: {own}<br>It says {said}{w}" for name, own, said, w in told])

    top = plane.up.edges[-1] - 0.1 * np.ptp(plane.up.edges)  # Above this, a name goes under its point.

    def dots(chosen: np.ndarray, marker: Trace, **trace: object) -> Trace:
        x, y, missed = points.x[chosen].astype("f4"), points.y[chosen].astype("f4"), points.missed[chosen]
        rim: Trace = {"color": "white", "width": 0.7 * (count <= 60)}
        if missed.any():
            rim = {"color": ALERT, "width": missed * (0.6 + usual / 8)}
        if count <= _NAMED_POINTS:
            names = [text(points.names[at], 8) for at in np.flatnonzero(chosen)]
            trace |= {
                "mode": "markers+text",
                "text": names,
                "textposition": np.where(y > top, "bottom center", "top center"),
            }
        marker |= {"size": sizes[chosen], "line": rim, "opacity": 0.95 if count <= 60 else 0.85}
        return style.dots(x, y, marker, cliponaxis=False, **hover(tips[chosen].tolist()), **trace)

    if schema.is_numeric:
        low, high = _amount_scale(plane)
        bar = {"title": {"text": text(schema.target, 14)}, "thickness": 12, "outlinewidth": 0}
        bar |= {"tickfont": {"size": style.FONT_SIZE}, **style.amount_ticks([low, high], schema.outcome)}
        marker = {"color": points.targets, "colorscale": _AMOUNTS, "cmin": low, "cmax": high, "colorbar": bar}
        return [dots(np.ones(count, dtype=bool), marker, showlegend=False)]
    names, traces = distinct_labels(schema.class_names, 20), []
    # The commonest class goes underneath.
    for k in sorted(np.unique(points.targets).tolist(), key=lambda k: -np.sum(points.targets == k)):
        looks: Trace = {"color": style.class_colour(k), "symbol": style.class_symbol(k)}
        traces.append(dots(points.targets == k, looks, showlegend=False))
        if len(names) <= style.MAX_LEGEND:
            key = {"color": looks["color"], "symbol": looks["symbol"], "size": 11}
            traces.append(style.dots([None], [None], key, name=text(names[k]), legendrank=k))
    return traces


def _is_square(plane: Plane) -> bool:
    """Whether both axes span about the same numbers, so that a circle should be drawn round."""
    sides = plane.across, plane.up
    low, high = sorted(side.high / 2 - side.low / 2 for side in sides)
    return all(side.field.kind == "number" for side in sides) and low > 0.9 * high


def plane_chart(plane: Plane, height: int = HEIGHT, shading: str = "") -> go.Figure:
    """The regions, their borders, the newest cut, and the rows as points that grow with their weight.

    `shading` heads the legend, and says what the regions stand for.
    """
    borders = style.line(*_borders(plane, plane.regions), "", MUTED, hoverinfo="skip", showlegend=False)
    cut = style.line(*_borders(plane, plane.branches), "New cut", ACCENT, hoverinfo="skip")
    borders["line"]["width"], cut["line"]["width"], cut["showlegend"] = 1.5, 4, plane.shows_cut
    traces = [_regions(plane), borders, cut, *_points(plane)]
    if plane.points.missed.any():
        ring = {"color": _CLEAR, "size": 11, "line": {"color": ALERT, "width": 2}}
        traces.append(style.dots([None], [None], ring, name="Missed by this learner"))
    sides = {"x": plane.across, "y": plane.up}
    drawn, whole = len(plane.points.rows), plane.drawn_from or plane.lines
    square = (
        {"scaleanchor": "x", "constrain": "domain", "constraintoward": "top"} if _is_square(plane) else {}
    )
    across = _axis(plane.across, f"  ({drawn:,} of {whole:,} drawn)" if drawn < whole else "")
    chart = figure(
        traces,
        height,
        showlegend=True,
        shapes=[style.rule(name, side.edges[-2]) for name, side in sides.items() if side.has_blank_strip],
        meta={"slide_width": 420, "max_width": height + 20 if square else 760},
        xaxis=across | ({"constrain": "domain", "constraintoward": "left"} if square else {}),
        yaxis=_axis(plane.up) | square,
    )
    if shading:
        lines = "<br>".join(map(text, textwrap.wrap(shading, _KEY_CHARACTERS)))
        chart.layout.legend.title = {"text": lines, "side": "top", "font": {"size": style.FONT_SIZE}}
    return chart

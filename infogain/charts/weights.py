"""Charts of boosting's row weights."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from infogain.analysis.problem import Problem
from infogain.charts import style
from infogain.charts.ranking import on_axis
from infogain.charts.style import ACCENT, ALERT, MUTED, axis, figure, hover, text
from infogain.data.dataset import Dataset
from infogain.models.boosting.diagnostics import Hardness, Regions
from infogain.models.boosting.ensemble import Ensemble

MAX_ROW_BARS = 50
_BEFORE = {"name": "Before", "marker": style.fill(MUTED)}
_RIGHT = {"name": "After: right, so lighter", "marker": style.fill(ACCENT)}
_MISSED = {"name": "After: missed, so heavier", "marker": style.fill(ALERT, "x")}


def round_weights(model: Ensemble, number: int, problem: Problem, is_done: bool = True) -> go.Figure:
    """The weights before and after a round. Unless it `is_done`, the misses are not shown."""
    before, data = model.weights(number - 1), model.data
    after, misses = (model.weights(number), model.rounds[number - 1].misses()) if is_done else (before, None)
    if len(data) > MAX_ROW_BARS:
        return _weight_histogram(before, after, misses)
    return _weight_bars(problem.row_names(data, np.arange(len(data))), before, after, misses)


def _keys(misses: np.ndarray | None) -> list[style.Trace]:
    """Empty traces for the legend, so that each bar keeps its place in one trace and can glide."""
    looks = [] if misses is None else [_BEFORE, _RIGHT, _MISSED]
    return [{"type": "bar", "x": [None], "y": [None], **look} for look in looks]


def _weight_bars(
    names: Sequence[str], before: np.ndarray, after: np.ndarray, misses: np.ndarray | None
) -> go.Figure:
    is_missed = np.zeros(len(names), dtype=bool) if misses is None else misses
    tips = hover(f"{text(n)}<br>{b:.6f} → {a:.6f}" for n, b, a in zip(names, before, after, strict=True))
    bar = {"type": "bar", "x": np.arange(len(names)), "showlegend": False, **tips}
    marker = style.fill(np.where(is_missed, ALERT, ACCENT).tolist(), np.where(is_missed, "x", "").tolist())
    values = {"text": [f"{weight:.3f}" for weight in after]} if len(names) <= 20 else {}
    earlier = {**bar, "y": before, "offset": -0.45, "width": 0.16, "marker": _BEFORE["marker"]}
    later = {**bar, "y": after, "offset": -0.27, "width": 0.7, "marker": marker, "textposition": "outside"}
    if misses is None:
        earlier, later = earlier | {"opacity": 0}, later | {"offset": -0.4, "width": 0.8}
    labels = [f"{name} ✗" if miss else name for name, miss in zip(names, is_missed, strict=True)]
    return figure(
        [earlier, {**later, **values}, *_keys(misses)],
        320,
        barmode="overlay",
        meta={"slide_width": 42 * len(names)} if values else None,
        uniformtext={"minsize": 11, "mode": "hide"},
        xaxis=style.label_axis(labels, 14),
        yaxis=axis("Weight", range=[0, max(before.max(), after.max()) * 1.15]),
    )


def _weight_histogram(before: np.ndarray, after: np.ndarray, misses: np.ndarray | None) -> go.Figure:
    """Weights as multiples of the average one, on a doubling scale. The lightest share the first bar."""
    old, new = (np.maximum(np.log2(weights * len(weights)), -12) for weights in (before, after))
    low, high = min(old.min(), new.min(), -1), max(old.max(), new.max(), 1)
    edges = np.linspace(low - 0.1, high + 0.1, 26)
    middles, width = edges[:-1] / 2 + edges[1:] / 2, edges[1] - edges[0]

    def counts(values: np.ndarray) -> np.ndarray:
        return np.histogram(values, edges)[0]

    bar = {"type": "bar", "x": middles, "hovertemplate": "%{y:,} rows<extra></extra>"}
    after_bar = {**bar, "offset": -0.12 * width, "width": 0.58 * width}
    traces = [{**bar, "y": counts(old), "offset": -0.46 * width, "width": 0.32 * width, **_BEFORE}]
    if misses is not None:
        traces.append({**after_bar, "y": counts(new[~misses]), **_RIGHT})
        traces.append({**after_bar, "y": counts(new[misses]), "base": counts(new[~misses]), **_MISSED})
    powers = range(int(np.ceil(low)), int(high) + 1, 1 + int(high - low) // 9)
    ticks = [f"{2**power:,}×" if power >= 0 else f"1/{2**-power:,}" for power in powers]
    return figure(
        traces,
        320,
        barmode="overlay",
        xaxis=axis("Weight, as a multiple of the average", tickvals=list(powers), ticktext=ticks),
        yaxis=axis("Rows"),
    )


def weight_map(found: Hardness, names: Sequence[str]) -> go.Figure:
    heat = style.heat(found.weights, 0, None, style.SHADES, x=found.rounds, ygap=1)
    heat["colorbar"] = {"title": {"text": "Weight"}, "thickness": 12}
    heat["hovertemplate"] = "After round %{x}: %{z:.6f}<extra></extra>"
    last = int(found.rounds[-1])
    sampled = f" ({len(found.rounds)} of {last + 1:,} drawn)" if len(found.rounds) <= last else ""
    rows = {**style.rows_axis(names, 20), "tickfont": {"size": 12, "color": style.INK}}
    across = style.whole_axis(f"Rounds done{sampled}", last)
    return figure([heat], 100 + 18 * max(len(names), 10), xaxis=across, yaxis=rows)


def region_map(found: Regions, data: Dataset, names: Sequence[str]) -> go.Figure:
    """The class predicted over two columns, under the rows as points called `names`."""
    (across, up), count = data.columns, len(data.classes)
    colours = [[(k + edge) / count, style.class_colour(k)] for k in range(count) for edge in (0, 1)]
    background = style.heat(found.classes, -0.5, count - 0.5, colours, opacity=0.22, showscale=False)
    background |= {"x": on_axis(found.x, across), "y": on_axis(found.y, up), "hoverinfo": "skip"}
    sizes, y = np.clip(7 * np.sqrt(found.weights * len(data)), 4.5, 36), data.y[found.rows]
    points = []
    for k in np.unique(y).tolist():
        own = np.flatnonzero(y == k)
        places = [on_axis(column.cells[found.rows[own]], column) for column in (across, up)]
        mark = {"size": sizes[own], "color": style.class_colour(k), "symbol": style.class_symbol(k)}
        legend = {"name": text(data.class_names[k], 28), "showlegend": count <= style.MAX_LEGEND}
        tips = hover(f"{text(names[at])}<br>weight {found.weights[at]:.6f}" for at in own.tolist())
        points.append(style.dots(places[0], places[1], mark, **legend, **tips))
    drawn = figure([background, *points], 460, xaxis=axis(text(across.name)), yaxis=axis(text(up.name, 40)))
    return drawn.update_layout(legend_itemsizing="constant")

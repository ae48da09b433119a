"""Charts of boosting's row weights."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from infogain.analysis.problem import Problem
from infogain.charts import style
from infogain.charts.style import ACCENT, ALERT, MUTED, axis, figure, hover, text
from infogain.models.boosting.diagnostics import Hardness
from infogain.models.boosting.ensemble import Ensemble

HEIGHT = 340
MAX_ROW_BARS = 50
_ROWS_ON_A_SLIDE = 15
_SLIDE_WIDTH = 420
_BEFORE = {"name": "Before", "marker": style.fill(MUTED)}
_RIGHT = {"name": "Right: lighter", "marker": style.fill(ACCENT)}
_MISSED = {"name": "Missed: heavier", "marker": style.fill(ALERT, "x")}


def round_weights(
    model: Ensemble, number: int, problem: Problem, is_done: bool = True, on_slide: bool = False
) -> go.Figure:
    """The weights before and after a round. Unless it `is_done`, the misses are not shown.

    `on_slide` the bars lie down, which leaves room for large type beside each.
    """
    before, data = model.weights(number - 1), model.data
    after, misses = (model.weights(number), model.rounds[number - 1].misses()) if is_done else (before, None)
    if len(data) > (_ROWS_ON_A_SLIDE if on_slide else MAX_ROW_BARS):
        return _weight_histogram(before, after, misses)
    return _weight_bars(problem.row_names(data, np.arange(len(data))), before, after, misses, on_slide)


def _keys(misses: np.ndarray | None) -> list[style.Trace]:
    """Empty traces for the legend, so that each bar keeps its place in one trace and can glide."""
    looks = [] if misses is None else [_BEFORE, _RIGHT, _MISSED]
    return [{"type": "bar", "x": [None], "y": [None], **look} for look in looks]


def _weight_bars(
    names: Sequence[str], before: np.ndarray, after: np.ndarray, misses: np.ndarray | None, lying: bool
) -> go.Figure:
    is_missed = np.zeros(len(names), dtype=bool) if misses is None else misses
    tips = hover(f"{text(n)}<br>{b:.6f} → {a:.6f}" for n, b, a in zip(names, before, after, strict=True))
    place, length, orientation = ("y", "x", "h") if lying else ("x", "y", "v")
    bar = {
        "type": "bar",
        "orientation": orientation,
        place: np.arange(len(names)),
        "showlegend": False,
        **tips,
    }
    marker = style.fill(np.where(is_missed, ALERT, ACCENT).tolist(), np.where(is_missed, "x", "").tolist())
    earlier = {**bar, length: before, "offset": -0.45, "width": 0.16, "marker": _BEFORE["marker"]}
    later = {**bar, length: after, "offset": -0.27, "width": 0.7, "marker": marker}
    if len(names) <= 16:
        later |= {"text": [f"{w:.3f}" for w in after], "textposition": "outside", "constraintext": "none"}
        later["textfont"] = {"size": style.FONT_SIZE if lying else 13}
    if misses is None:
        earlier, later = earlier | {"opacity": 0}, later | {"offset": -0.4, "width": 0.8}
    labels = [f"{name} ✗" if miss else name for name, miss in zip(names, is_missed, strict=True)]
    weights = axis("Weight", range=[0, max(before.max(), after.max()) * (1.2 if lying else 1.12)])
    return figure(
        [earlier, later, *_keys(misses)],
        90 + 21 * len(names) if lying else HEIGHT,
        barmode="overlay",
        meta={"slide_width": _SLIDE_WIDTH},
        xaxis=weights | {"showticklabels": False} if lying else style.label_axis(labels, 14),
        yaxis=style.rows_axis(labels, 14) if lying else weights,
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
    powers = range(int(np.ceil(low)), int(high) + 1, 1 + int(high - low) // 6)
    ticks = [f"{2**power:,}×" if power >= 0 else f"1/{2**-power:,}" for power in powers]
    return figure(
        traces,
        HEIGHT,
        meta={"slide_width": _SLIDE_WIDTH},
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

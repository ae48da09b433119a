"""Charts of how well a model does."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from infogain.charts import style
from infogain.charts.style import ACCENT, ALERT, MUTED, axis, figure, line, text
from infogain.evaluation.sums import ratio
from infogain.wording import amount_text

_MAX_POINTS = 1200
_MAX_CLASSES = 12
_MAX_ATTRIBUTES = 15
_STROKES = {"Training": (MUTED, "dash"), "Held out": (ACCENT, "solid")}


def stage_curves(curves: Mapping[str, np.ndarray], stage: str, title: str, current: int | None) -> go.Figure:
    """A line for each curve, which has a value after 0, 1, 2 … steps or rounds."""
    last = len(next(iter(curves.values()))) - 1
    stages = np.unique(np.linspace(0, last, _MAX_POINTS).round().astype(int))
    looks = {"mode": "lines+markers" if last <= 30 else "lines", "hovertemplate": "%{y:.1%}"}
    traces = [
        line(stages, values[stages], name, *_STROKES.get(name, (ALERT, "dot")), **looks)
        for name, values in curves.items()
    ]
    sampled = f" ({len(stages):,} of {last + 1:,} drawn)" if len(stages) <= last else ""
    return figure(
        traces,
        320,
        showlegend=True,
        hovermode="x unified",
        shapes=[] if current is None else [style.rule("x", current)],
        xaxis=style.whole_axis(stage + sampled, last),
        yaxis=axis(title, tickformat=".1~%"),
    )


def confusion_map(confusion: np.ndarray, names: Sequence[str]) -> go.Figure:
    """The confusion matrix, shaded by shares of each true class so that a rare one shows plainly."""
    shown = np.sort(np.argsort(-confusion.sum(axis=1), kind="stable")[:_MAX_CLASSES])
    counts, labels = confusion[np.ix_(shown, shown)], [names[k] for k in shown]
    shares = np.nan_to_num(ratio(counts, confusion[shown].sum(axis=1, keepdims=True)))
    heat = style.heat(shares, 0, 1.5, style.SHADES, hoverinfo="skip", showscale=False, xgap=3, ygap=3)
    numbers = [
        {"x": x, "y": y, "text": amount_text(count), "showarrow": False}
        for (y, x), count in np.ndenumerate(counts)
    ]
    title = f"True class ({_MAX_CLASSES} largest)" if len(names) > _MAX_CLASSES else "True class"
    return figure(
        [heat],
        170 + 30 * len(labels),
        annotations=numbers,
        xaxis=style.label_axis(labels, 14, "Predicted", side="top"),
        yaxis=style.rows_axis(labels, 14, title),
    )


def importance_bars(importance: pd.Series) -> go.Figure:
    top = importance.iloc[:_MAX_ATTRIBUTES]
    labels = {"text": [f"{share:.0%}" for share in top], "textposition": "outside"}
    bar = style.row_bars(top.to_numpy(), style.fill(ACCENT), hoverinfo="skip", **labels)
    title = "Share of the model’s work" + (f" (top {len(top)})" if len(top) < len(importance) else "")
    return figure(
        [bar],
        90 + 28 * len(top),
        xaxis=axis(title, range=[0, top.max() * 1.2 or 1], tickformat=".0%"),
        yaxis=style.rows_axis(list(top.index), 26),
    )


def fold_scores(comparison: pd.DataFrame, metric: str) -> go.Figure:
    """A dot for each fold, and a diamond for their mean."""
    models = list(comparison["model"].unique())
    means = comparison.groupby("model")[metric].mean()[models]
    places, tip = comparison["model"].map(models.index).to_numpy(), "%{x:,.4~r}<extra></extra>"
    dot, diamond = {"color": MUTED, "size": 9}, {"color": ACCENT, "size": 16, "symbol": "diamond"}
    traces = [
        style.dots(comparison[metric].to_numpy(), places, dot, name="One fold", hovertemplate=tip),
        style.dots(means.to_numpy(), np.arange(len(models)), diamond, name="Mean", hovertemplate=tip),
    ]
    across = axis(text(metric[0].upper() + metric[1:]), **style.small_ticks(means.fillna(0).to_numpy()))
    return figure(traces, 260, xaxis=across, yaxis=style.rows_axis(models))

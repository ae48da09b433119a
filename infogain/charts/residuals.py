"""Charts of gradient boosting's rounds: the residuals, the effect that a round changes, and the loss."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from infogain.charts import style
from infogain.charts.effects import HEIGHT, effect_chart
from infogain.charts.style import ACCENT, ALERT, MUTED, axis, figure, hover, line, text
from infogain.data.fields import Field
from infogain.explain.effect_scale import effect_text, unit_of
from infogain.explain.gradient import loss_name
from infogain.models.gradient.model import AdditiveModel

_MAX_POINTS = 600
_LOOKS = [
    {"name": "Before", "marker": style.fill(MUTED)},
    {"name": "After", "marker": style.fill(ACCENT, "/")},
]


def round_effect(model: AdditiveModel, number: int, event: int, name: str = "") -> go.Figure:
    """The term called `name`, or else the one that round `number` changes, as it stands after that round."""
    history = model.require_history()
    changed = history.stump(number).name
    final = next(term for term in model.terms if term.name == (name or changed))
    if number == len(history.rounds):
        return effect_chart(model, final, event)
    others = {"In the end": final}
    if final.name == changed:
        others["Before this round"] = history.term(final.indices, number - 1)
    return effect_chart(model, history.term(final.indices, number), event, others)


def residual_bars(names: Sequence[str], before: np.ndarray, after: np.ndarray) -> go.Figure:
    """Each named row's residual before and after a round."""
    pairs = zip(names, before, after, strict=True)
    tips = hover(f"{text(name)}<br>{effect_text(old)} → {effect_text(new)}" for name, old, new in pairs)
    bars = [
        {"type": "bar", "x": np.arange(len(names)), "y": values, **look, **tips}
        for values, look in zip((before, after), _LOOKS, strict=True)
    ]
    return figure(
        bars,
        HEIGHT,
        barmode="group",
        shapes=[style.rule("y", 0, dash="solid")],
        xaxis=style.label_axis(names, 14),
        yaxis=axis("Residual", **style.small_ticks(before)),
    )


def residual_histogram(
    before: np.ndarray, after: np.ndarray | None, repeats: np.ndarray | None, unit: Field | None = None
) -> go.Figure:
    """A histogram of the residuals before and after a round. The outer bars take the farthest rows."""
    low, high = np.quantile(before, [0.002, 0.998])
    edges = np.histogram_bin_edges([low, high], 30)
    bar = {"type": "bar", "x": edges[:-1] / 2 + edges[1:] / 2, "hovertemplate": "%{y:,} rows<extra></extra>"}
    bars = [
        {**bar, "y": np.histogram(values.clip(low, high), edges, weights=repeats)[0], **look}
        for values, look in zip((before, after), _LOOKS, strict=True)
        if values is not None
    ]
    shapes, across = [style.rule("x", 0)], axis("Residual", **style.amount_ticks(edges, unit))
    return figure(bars, 260, barmode="group", shapes=shapes, xaxis=across, yaxis=axis("Rows"))


def loss_curves(model: AdditiveModel, losses: Mapping[str, np.ndarray], current: int | None) -> go.Figure:
    history = model.require_history()
    last, singles = len(history.rounds), history.stages[0][1]
    done = np.unique(np.linspace(0, last, _MAX_POINTS).round().astype(int))
    traces = [
        line(done, values[done], name, *stroke, hovertemplate="%{y:,.4~r}")
        for (name, values), stroke in zip(losses.items(), [(MUTED, "dash"), (ACCENT, "solid")], strict=False)
    ]
    shapes = [] if current is None else [style.rule("x", current, ALERT)]
    title = loss_name(model).capitalize()
    if singles < last:
        span = {"type": "rect", "x0": singles, "x1": last, "y0": 0, "y1": 1, "yref": "paper"}
        label = {"text": "pairs", "textposition": "top center"}
        span |= {"layer": "below", "label": label}
        shapes.append({**span, "fillcolor": style.FAINT, "line": {"width": 0}})
    return figure(
        traces,
        320,
        showlegend=True,
        hovermode="x unified",
        shapes=shapes,
        xaxis=style.whole_axis("Rounds done", last),
        yaxis=axis(title, **style.amount_ticks(losses["Training"], unit_of(model.schema))),
    )

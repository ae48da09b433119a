"""A gradient-boosted model's terms: curves, bars and heat maps, and how strong each is."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from infogain.charts import style
from infogain.charts.style import ACCENT, ALERT, FAINT, MUTED, Trace, axis, figure, hover, line, text
from infogain.charts.waterfall import round_step, waterfall
from infogain.data.conditions import Condition
from infogain.data.fields import Field
from infogain.data.kinds import DAY
from infogain.data.phrases import Phrases, bound_text
from infogain.explain.effect_scale import EffectScale, effect_text
from infogain.explain.phrasing import phrases_of
from infogain.explain.rounding import amount, percent
from infogain.models.gradient.model import AdditiveModel
from infogain.models.gradient.terms import Groups, Term
from infogain.models.model import Cells
from infogain.wording import counted, distinct_labels

HEIGHT = 330
_MOST_BARS, _MOST_TERMS, _FEWEST_ON_A_CURVE = 16, 12, 6
_STRIP_BARS = 30
_MOST_NUMBERED_CELLS = 36
_IN_OVERVIEW = 6
_LOWERS_TO_RAISES = [[0, ACCENT], [0.5, "rgba(152,161,178,0.12)"], [1, ALERT]]
_OTHER_STROKES = [(MUTED, "dot"), (ALERT, "dash")]


def effect_chart(
    model: AdditiveModel, term: Term, event: int, others: Mapping[str, Term] | None = None
) -> go.Figure:
    """One term's effects as a curve, bars or a heat map, on the scale that all the model's terms share.

    `others` are earlier rounds, drawn behind it.
    """
    scale, phrases = EffectScale(model, event), phrases_of(model)
    effects = scale.places(term)
    if len(term.groups) == 2:
        return _heat_map(term, effects, scale, phrases)
    behind = {name: scale.places(other) for name, other in (others or {}).items()}
    (groups,) = term.groups
    is_curve = groups[0].kind != "category" and len(groups) >= _FEWEST_ON_A_CURVE
    return (_curve if is_curve else _bars)(term, effects, behind, scale, phrases)


def _tips(term: Term, effects: np.ndarray, scale: EffectScale, phrases: Phrases) -> np.ndarray:
    """Each cell's conditions, effect and rows. Where the effect is translated, its score comes last."""
    tips, scores = [], scale.model.towards(scale.event, term.effects)
    for cell, place, score, rows in zip(
        term.conditions(), effects.flat, scores.flat, term.rows.flat, strict=True
    ):
        said = scale.text(place)
        lines = [*(phrases.text(c, 3) for c in cell), f"{said[0].upper()}{said[1:]}, {counted(rows, 'row')}"]
        if scale.in_chances or scale.in_percent:
            lines.append(f"Adds {scale.signed(score)} to the score")
        tips.append("<br>".join(text(line, 300) for line in lines))
    return np.array(tips, dtype=object).reshape(effects.shape)


def _ends(scale: EffectScale, *drawn: np.ndarray) -> tuple[float, float]:
    """The ends of the shared scale. They move only for an earlier round that went beyond them."""
    values = np.concatenate([[scale.low, scale.high], *drawn])
    return (float(values.min()), float(values.max())) if np.ptp(values) else (-1.0, 1.0)


def _effect_ticks(scale: EffectScale, low: float, high: float) -> Trace:
    if not (scale.in_chances or scale.in_percent):
        return style.amount_ticks([low, high], scale.unit)
    step = (high - low) / 5
    if scale.in_percent:
        places = sorted({*_round_changes(low, step), *_round_changes(high, step)})
    else:
        places = (step * np.arange(math.ceil(low / step), math.floor(high / step) + 1)).tolist()
    return {"tickvals": places, "ticktext": [text(scale.mark(at)) for at in places]}


def _round_changes(end: float, step: float) -> list[float]:
    """The logs of some round percentage changes from 0 to `end`, which lie about a `step` apart or more."""
    sizes = [size * 10.0**power for power in range(-3, 7) for size in (1, 2, 5)]
    changes = sizes if end > 0 else [-size for size in (*sizes, 0.75, 0.9, 0.99, 0.999) if size < 1]
    places = [0.0]
    for place in map(math.log1p, changes):
        if abs(places[-1]) + 0.6 * step <= abs(place) <= abs(end):
            places.append(place)
    return places


def _signed_fill(values: np.ndarray) -> Trace:
    return {"color": np.where(values > 0, ALERT, ACCENT), "line": {"width": 0}}


def _bars(
    term: Term, effects: np.ndarray, behind: Mapping[str, np.ndarray], scale: EffectScale, phrases: Phrases
) -> go.Figure:
    (groups,), tips = term.groups, _tips(term, effects, scale, phrases)
    shown = np.sort(np.argsort(-term.rows, kind="stable")[:_MOST_BARS])
    if not groups[0].field.keeps_order:
        shown = shown[np.argsort(-next(iter(behind.values()), effects)[shown], kind="stable")]
    traces = [
        style.row_bars(effects[shown], _signed_fill(effects[shown]), showlegend=False, **hover(tips[shown]))
    ]
    for (name, values), symbol in zip(behind.items(), ("diamond-open", "line-ns-open"), strict=False):
        mark = {"symbol": symbol, "size": 11, "color": MUTED, "line": {"width": 2}}
        traces.append(style.dots(values[shown], np.arange(len(shown)), mark, name=name, hoverinfo="skip"))
    labels = _short([groups[at] for at in shown], 22, phrases)
    names = [f"{label} ({term.rows[at]:,})" for label, at in zip(labels, shown, strict=True)]
    low, high = _ends(scale, effects, *behind.values())
    room = (high - low) / 20
    which = f"top {len(shown)} of {len(groups):,}" if len(shown) < len(groups) else "training rows"
    return figure(
        traces,
        HEIGHT,
        showlegend=bool(behind),
        shapes=[style.rule("x", 0, dash="solid")],
        xaxis=axis(text(scale.title), range=[low - room, high + room], **_effect_ticks(scale, low, high)),
        yaxis=_rows_axis(names, 36, f"{text(term.name, 20)} ({which})", 4),
    )


def _rows_axis(labels: Sequence[str], width: int, title: str, room_for: int) -> Trace:
    """An axis of labels with room for at least `room_for`, so that a few bars stay thin."""
    rows = style.label_axis(labels, width, title, range=[max(len(labels), room_for) - 0.5, -0.5])
    rows["title"]["standoff"] = 18
    return rows


def _short(groups: Sequence[Condition], width: int, phrases: Phrases) -> list[str]:
    is_scale = groups[0].field.is_scale
    labels = [phrases.label(g, 1) if len(g.codes) < 3 or is_scale else "(other values)" for g in groups]
    return distinct_labels(labels, width)


def _strip(cuts: np.ndarray, field: Field) -> tuple[np.ndarray, np.ndarray]:
    """The edges of a curve's steps, and of the bars under it. No bar holds part of a whole number.

    The open steps at the ends are drawn as wide as a usual one, or their rows would pile up in one bar.
    """
    width = (cuts[-1] - cuts[0]) / _STRIP_BARS
    if field.whole and field.kind == "number":
        cuts, width = np.floor(cuts) + 0.5, float(math.ceil(width))
    margin = width * max(round(float(np.median(np.diff(cuts))) / width), 1)
    bars = math.ceil(round((cuts[-1] - cuts[0] + 2 * margin) / width, 6))
    marks = cuts[0] - margin + width * np.arange(bars + 1)
    return np.concatenate([marks[:1], cuts, marks[-1:]]), marks


def _curve(
    term: Term, effects: np.ndarray, behind: Mapping[str, np.ndarray], scale: EffectScale, phrases: Phrases
) -> go.Figure:
    (groups,), tips = term.groups, _tips(term, effects, scale, phrases)
    cuts = np.array([group.high for group in groups if not group.only_blank][:-1]).clip(-1e300, 1e300)
    edges, marks = _strip(cuts, groups[0].field)
    width, count = marks[1] - marks[0], len(cuts) + 1

    def steps(values: np.ndarray, name: str, colour: str, dash: str, **trace: object) -> Trace:
        return line(edges.repeat(2)[1:-1], values[:count].repeat(2), name, colour, dash, **trace)

    low, high = _ends(scale, effects, *behind.values())
    spread = high - low
    floor = low - 0.28 * spread
    rows = np.diff(np.interp(marks, edges, np.append(0, term.rows[:count].cumsum())))
    places, ticks = marks[:-1] + width / 2, _ticks(groups[0].field, edges[0], edges[-1])
    traces = [
        steps(values, name, *stroke, hoverinfo="skip")
        for (name, values), stroke in zip(behind.items(), _OTHER_STROKES, strict=False)
    ]
    traces.append(steps(effects, "Effect", ACCENT, "solid", **hover(tips[:count].repeat(2))))
    if groups[-1].only_blank:
        aside = edges[-1] + max((edges[-1] - edges[0]) / 6, width)
        places, rows = np.append(places, aside), np.append(rows, term.rows[-1])
        ticks[aside] = "<br>".join(textwrap.wrap(groups[-1].label(), 9))  # Plotly hides a long last label.
        mark = {"color": ACCENT, "size": 11}
        traces.append(style.dots([aside], effects[-1:], mark, showlegend=False, **hover(tips[-1:])))
    strip = {"type": "bar", "x": places, "y": 0.22 * spread * rows / rows.max(), "base": floor}
    strip["name"] = "Rows, spread over each step"
    traces.append({**strip, "width": 0.9 * width, "marker": style.fill(FAINT), "hoverinfo": "skip"})
    return figure(
        traces,
        HEIGHT,
        showlegend=True,
        hovermode="x",
        shapes=[{**style.rule("y", 0, FAINT, "solid"), "layer": "below"}],
        xaxis=axis(text(term.name, 40), tickvals=list(ticks), ticktext=list(ticks.values())),
        yaxis=axis(
            text(scale.title, 36), range=[floor, high + spread / 12], **_effect_ticks(scale, low, high)
        ),
    )


def _ticks(field: Field, low: float, high: float) -> dict[float, str]:
    """A few round values, as the field writes them."""
    span = high - low
    if field.kind == "number":
        step = max(round_step(span), 1) if field.whole else round_step(span)
    else:
        unit = next((unit for unit in (DAY, 3_600e6, 60e6, 1e6) if span >= 2 * unit), 1.0)
        step = math.ceil(span / 3 / unit) * unit
    values = (np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step).tolist()
    if field.kind != "number" or field.origin:
        return {value: field.text(value) for value in values}
    return {value: text(amount(value, field, step)) for value in values}


def _heat_axis(groups: Groups, most: int, phrases: Phrases) -> Trace:
    """A heat map's axis, which marks ranges at their bounds and labels at their cells."""
    name = text(groups[0].attribute, 28)
    if groups[0].kind == "category" or len(groups) <= 3:
        return style.label_axis(_short(groups, 16, phrases), 16, name)
    field, cuts = groups[0].field, [group.high for group in groups if not group.only_blank][:-1]
    every = math.ceil(len(cuts) / most)
    marks = {place + 0.5: text(bound_text(field, cuts[place])) for place in range(0, len(cuts), every)}
    if groups[-1].only_blank:
        marks = {at: mark for at, mark in marks.items() if at < len(groups) - 1 - every / 2}
        marks[len(groups) - 1] = groups[-1].label()
    return axis(name, showgrid=False, tickvals=list(marks), ticktext=list(marks.values()))


def _heat_map(term: Term, effects: np.ndarray, scale: EffectScale, phrases: Phrases) -> go.Figure:
    """A pair's effects as a heat map. Labels go down the side, and a cell with no rows is left empty."""
    tips, (down, across) = _tips(term, effects, scale, phrases), term.groups
    seen = np.where(term.rows > 0, effects, np.nan)
    if across[0].kind == "category" and (down[0].kind != "category" or len(across) > len(down)):
        tips, seen, down, across = tips.T, seen.T, across, down
    reach = max(float(np.nanmax(np.abs(seen))), scale.reach)
    heat = style.heat(seen, -reach, reach, _LOWERS_TO_RAISES)
    heat["colorbar"] = {
        "title": {"text": text(scale.title, 40), "side": "right", "font": {"size": style.FONT_SIZE}},
        "thickness": 10,
        "outlinewidth": 0,
        **_effect_ticks(scale, -reach, reach),
    }
    if seen.size <= _MOST_NUMBERED_CELLS:
        is_plain = not (scale.in_chances or scale.in_percent)
        write = partial(effect_text, scale=reach, field=scale.unit) if is_plain else scale.mark
        numbers = [["" if np.isnan(cell) else text(write(cell)) for cell in row] for row in seen]
        heat |= {"text": numbers, "texttemplate": "%{text}", "textfont": {"color": style.INK}}
    return figure(
        [{**heat, "xgap": 1, "ygap": 1, "hovertext": tips, "hoverinfo": "text", "hoverongaps": False}],
        HEIGHT,
        xaxis=_heat_axis(across, 6, phrases),
        yaxis=_heat_axis(down, 8, phrases),
    )


def strength_bars(model: AdditiveModel, event: int, terms: Sequence[Term], shown: str) -> go.Figure:
    """A bar for the strength of each of `terms`, which a click names. The model's own terms fix the axis."""
    scale, weak = EffectScale(model, event), {term.name for term in model.terms if term.is_negligible}
    sizes = {term.name: scale.strength(term) for term in terms}
    top = [term.name for term in scale.ranked(terms) if sizes[term.name]][:_MOST_TERMS]
    if shown not in top:
        top[_MOST_TERMS - 1 :] = [shown]
    longest = max(*sizes.values(), *map(scale.strength, model.terms))
    ticks: Trace
    if scale.in_chances:
        title, ticks, times = "Average effect (% points)", {}, 100
    else:
        ticks = {"tickformat": ".6~%"} if scale.in_percent else style.amount_ticks(longest, scale.unit)
        title, times = "Average effect", 1
    colours = {"color": [ACCENT if name == shown else FAINT if name in weak else MUTED for name in top]}
    bar = style.row_bars([times * sizes[name] for name in top], colours, customdata=top)
    tips = {term.name: text(_strength_text(scale, term)) for term in terms if term.name in top}
    bar |= hover(f"{text(name)}: {tips[name]}" for name in top)
    notes = ["negligible" if name in weak else "" for name in top]
    bar |= {"text": notes, "textposition": "outside", "textfont": {"color": MUTED}, "cliponaxis": False}
    which = f"<br>(top {len(top)} of {len(terms)})" if len(top) == _MOST_TERMS < len(terms) else ""
    labels = [f"▸ {name}" if name == shown else name for name in top]
    return figure(
        [bar],
        HEIGHT,
        xaxis=axis(title + which, range=[0, 1.05 * times * longest or 1], **ticks),
        yaxis=_rows_axis(labels, 26, "", min(len(terms), _MOST_TERMS)),
    )


def _strength_text(scale: EffectScale, term: Term) -> str:
    size, in_score = scale.strength(term), f"or {amount(term.strength)} in the score"
    if scale.in_chances:
        return f"{100 * size:.1f} points, {in_score}"
    return f"{percent(size)}, {in_score}" if scale.in_percent else amount(size, scale.unit)


def effects_overview(model: AdditiveModel, event: int) -> go.Figure:
    """The strongest terms in one figure. It needs no training rows."""
    terms = EffectScale(model, event).ranked()[:_IN_OVERVIEW]
    charts = [effect_chart(model, term, event) for term in terms if not term.is_negligible]
    if not charts:
        return waterfall(model, Cells(1, {}), event)
    # One under another, since only the figure's own margin grows to fit long labels.
    grid = make_subplots(len(charts), vertical_spacing=0.25 / len(charts))
    for row, chart in enumerate(charts, 1):
        cell = {"row": row, "col": 1}
        for trace in chart.data:
            grid.add_trace(trace, **cell)
        grid.update_xaxes(chart.layout.xaxis, **cell).update_yaxes(chart.layout.yaxis, **cell)
        beside = {"y": sum(grid.get_subplot(**cell).yaxis.domain) / 2, "len": 0.75 / len(charts)}
        grid.update_traces({"colorbar": beside}, {"type": "heatmap"}, **cell)
    return grid.update_layout(figure([], HEIGHT * len(charts), showlegend=False).layout)

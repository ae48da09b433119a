"""A gradient-boosted model's terms: curves, bars and heat maps, and one row's way from baseline to score."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from textwrap import wrap

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from infogain.charts import style
from infogain.charts.style import ACCENT, ALERT, FAINT, MUTED, Trace, axis, figure, hover, line, text
from infogain.data.conditions import Condition
from infogain.data.fields import Field
from infogain.data.kinds import DAY
from infogain.data.phrases import Phrases, bound_text
from infogain.explain.effects import EffectScale, Push, effect_text, effect_title, score_text, unit_of
from infogain.explain.phrasing import phrases_of
from infogain.explain.rounding import amount
from infogain.models.gradient.model import AdditiveModel
from infogain.models.gradient.terms import Groups, Term
from infogain.wording import MISSING, counted, distinct_labels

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
    effects, scale, phrases = model.towards(event, term.effects), EffectScale(model, event), phrases_of(model)
    if len(term.groups) == 2:
        return _heat_map(term, effects, scale, phrases)
    behind = {name: model.towards(event, other.effects) for name, other in (others or {}).items()}
    (groups,) = term.groups
    is_curve = groups[0].kind != "category" and len(groups) >= _FEWEST_ON_A_CURVE
    return (_curve if is_curve else _bars)(term, effects, behind, scale, phrases)


def _tips(term: Term, effects: np.ndarray, scale: EffectScale, phrases: Phrases) -> np.ndarray:
    tips = [
        "<br>".join(
            text(line, 300)
            for line in [*(phrases.text(c, 3) for c in cell), f"{scale.text(effect)}, {counted(rows, 'row')}"]
        )
        for cell, effect, rows in zip(term.conditions(), effects.flat, term.rows.flat, strict=True)
    ]
    return np.array(tips, dtype=object).reshape(effects.shape)


def _ends(scale: EffectScale, *drawn: np.ndarray) -> tuple[float, float]:
    """The ends of the shared scale. They move only for an earlier round that went beyond them."""
    values = np.concatenate([[scale.low, scale.high], *drawn])
    return (float(values.min()), float(values.max())) if np.ptp(values) else (-1.0, 1.0)


def _effect_ticks(scale: EffectScale, low: float, high: float) -> Trace:
    if not scale.in_chances:
        return style.amount_ticks([low, high], unit_of(scale.schema))
    step = (high - low) / 5
    places = step * np.arange(math.ceil(low / step), math.floor(high / step) + 1)
    return {"tickvals": places.tolist(), "ticktext": [text(scale.chance(at)) for at in places]}


def _signed_fill(values: np.ndarray) -> Trace:
    return {"color": np.where(values > 0, ALERT, ACCENT), "line": {"width": 0}}


def _bars(
    term: Term, effects: np.ndarray, behind: Mapping[str, np.ndarray], scale: EffectScale, phrases: Phrases
) -> go.Figure:
    (groups,), tips = term.groups, _tips(term, effects, scale, phrases)
    shown = np.sort(np.argsort(-term.rows, kind="stable")[:_MOST_BARS])
    if groups[0].kind == "category" and not groups[0].field.part:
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
    which = f"top {len(shown)} of {len(groups):,}" if len(shown) < len(groups) else "rows"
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
    labels = [phrases.label(group, 1) if len(group.codes) < 3 else "(other values)" for group in groups]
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
        ticks[aside] = MISSING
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
        power = 10.0 ** math.floor(math.log10(span / 5))
        step = next(power * size for size in (1, 2, 5, 10) if span / (power * size) <= 6)
        step = max(step, 1) if field.whole else step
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
        marks[len(groups) - 1] = MISSING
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
        signed = partial(effect_text, scale=reach, field=unit_of(scale.schema))
        write = scale.chance if scale.in_chances else signed
        numbers = [["" if np.isnan(cell) else text(write(cell)) for cell in row] for row in seen]
        heat |= {"text": numbers, "texttemplate": "%{text}", "textfont": {"color": style.INK}}
    return figure(
        [{**heat, "xgap": 1, "ygap": 1, "hovertext": tips, "hoverinfo": "text", "hoverongaps": False}],
        HEIGHT,
        xaxis=_heat_axis(across, 6, phrases),
        yaxis=_heat_axis(down, 8, phrases),
    )


def strength_bars(terms: Sequence[Term], shown: str, longest: float, unit: Field | None = None) -> go.Figure:
    """A bar for each term's strength, which a click names. `longest` fixes the axis across rounds."""
    top = [term for term in terms[:_MOST_TERMS] if term.strength]
    if shown not in [term.name for term in top]:
        top[_MOST_TERMS - 1 :] = [term for term in terms if term.name == shown]
    colours = {"color": [ACCENT if term.name == shown else MUTED for term in top]}
    bar = style.row_bars([term.strength for term in top], colours, customdata=[term.name for term in top])
    bar |= hover(f"{text(term.name)}: {text(amount(term.strength, unit))}" for term in top)
    which = f" (top {len(top)} of {len(terms)})" if len(top) == _MOST_TERMS < len(terms) else ""
    return figure(
        [bar],
        HEIGHT,
        xaxis=axis(
            f"Average effect{which}",
            range=[0, 1.05 * max(longest, terms[0].strength) or 1],
            **style.amount_ticks(longest, unit),
        ),
        yaxis=_rows_axis(
            [f"▸ {t.name}" if t.name == shown else t.name for t in top], 26, "", min(len(terms), _MOST_TERMS)
        ),
    )


def waterfall(model: AdditiveModel, event: int, pushes: Sequence[Push]) -> go.Figure:
    """One row's score as a waterfall: the baseline, and then each push in turn."""
    start, sizes = float(model.towards(event, model.baseline)), np.array([push.size for push in pushes])
    reached = start + np.append(0, sizes.cumsum())
    labels, last = ["Baseline", *(push.label for push in pushes), "This row"], len(pushes) + 1
    scale = float(np.abs(sizes).max(initial=0)) if model.schema.is_numeric else 1.0
    bars = style.row_bars(
        sizes, _signed_fill(sizes), base=reached[:-1], y=np.arange(1, last), cliponaxis=False
    )
    unit = unit_of(model.schema)
    bars |= {"text": [text(effect_text(size, scale, unit)) for size in sizes], "textposition": "outside"}
    bars |= hover(text(push.label, 120) for push in pushes)
    ends = {
        "type": "scatter",
        "mode": "markers+text",
        "x": reached[[0, -1]],
        "y": [0, last],
        "text": [text(score_text(model.schema, score, scale)) for score in reached[[0, -1]]],
        "textposition": ["top center", "bottom center"],
        "marker": {"color": MUTED, "size": 14, "symbol": "diamond"},
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    downs = [y for place in range(last) for y in (place, place + 1, None)]
    joins = line(reached.repeat(3), downs, "", MUTED, hoverinfo="skip")
    wrapped = ["<br>".join(map(text, wrap(label, 24))) for label in distinct_labels(labels, 42)]
    room = 0.45 * (float(np.ptp(reached)) or 1.0)
    title = effect_title(model.schema, event).removeprefix("Effect on ")
    return figure(
        [{**joins, "line": {"color": MUTED, "width": 1}}, bars, ends],
        130 + 36 * len(labels),
        showlegend=False,
        xaxis=axis(
            text(title),
            range=[reached.min() - room, reached.max() + room],
            **style.amount_ticks(reached, unit),
        ),
        yaxis=axis(showgrid=False, tickvals=list(range(last + 1)), ticktext=wrapped, range=[last + 1, -1]),
    )


def effects_overview(model: AdditiveModel, event: int) -> go.Figure:
    """The strongest terms in one figure. It needs no training rows."""
    charts = [effect_chart(model, term, event) for term in model.terms[:_IN_OVERVIEW]]
    if not charts:
        return waterfall(model, event, [])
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

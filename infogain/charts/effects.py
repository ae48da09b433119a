"""A gradient-boosted model's terms: curves, bars and heat maps, and one row's way from baseline to score."""

import math
from collections.abc import Mapping, Sequence
from textwrap import wrap

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from infogain.charts import style
from infogain.charts.style import ACCENT, ALERT, FAINT, MUTED, Trace, axis, figure, hover, line, text
from infogain.data.conditions import Condition
from infogain.data.fields import Field
from infogain.data.kinds import DAY
from infogain.explain.effects import Push, effect_text, effect_title, score_text
from infogain.models.gradient.model import AdditiveModel
from infogain.models.gradient.terms import Groups, Term
from infogain.wording import MISSING, amount_text, counted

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
    """One term's effects as a curve, bars or a heat map. `others` are earlier rounds, drawn behind it."""
    effects, title = model.towards(event, term.effects), effect_title(model.schema, event)
    if len(term.groups) == 2:
        return _heat_map(term, effects, title)
    behind = {name: model.towards(event, other.effects) for name, other in (others or {}).items()}
    (groups,) = term.groups
    is_curve = groups[0].kind != "category" and len(groups) >= _FEWEST_ON_A_CURVE
    return (_curve if is_curve else _bars)(term, effects, behind, title)


def _tips(term: Term, effects: np.ndarray) -> np.ndarray:
    tips = [
        "<br>".join([*(text(c.text(3), 70) for c in cell), f"{effect_text(effect)}, {counted(rows, 'row')}"])
        for cell, effect, rows in zip(term.conditions(), effects.flat, term.rows.flat, strict=True)
    ]
    return np.array(tips, dtype=object).reshape(effects.shape)


def _signed_fill(values: np.ndarray) -> Trace:
    return {"color": np.where(values > 0, ALERT, ACCENT), "line": {"width": 0}}


def _bars(term: Term, effects: np.ndarray, behind: Mapping[str, np.ndarray], title: str) -> go.Figure:
    (groups,), tips = term.groups, _tips(term, effects)
    shown = np.sort(np.argsort(-term.rows, kind="stable")[:_MOST_BARS])
    if groups[0].kind == "category" and not groups[0].field.part:
        shown = shown[np.argsort(-next(iter(behind.values()), effects)[shown], kind="stable")]
    traces = [
        style.row_bars(effects[shown], _signed_fill(effects[shown]), showlegend=False, **hover(tips[shown]))
    ]
    for (name, values), symbol in zip(behind.items(), ("diamond-open", "line-ns-open"), strict=False):
        mark = {"symbol": symbol, "size": 11, "color": MUTED, "line": {"width": 2}}
        traces.append(style.dots(values[shown], np.arange(len(shown)), mark, name=name, hoverinfo="skip"))
    names = [f"{_short(groups[at], 22)} ({term.rows[at]:,})" for at in shown]
    which = f"top {len(shown)} of {len(groups):,}" if len(shown) < len(groups) else "rows"
    return figure(
        traces,
        HEIGHT,
        showlegend=bool(behind),
        shapes=[style.rule("x", 0, dash="solid")],
        xaxis=axis(text(title), **style.small_ticks(effects)),
        yaxis=_rows_axis(names, 36, f"{text(term.name, 20)} ({which})", 4),
    )


def _rows_axis(labels: Sequence[str], width: int, title: str, room_for: int) -> Trace:
    """An axis of labels with room for at least `room_for`, so that a few bars stay thin."""
    rows = style.label_axis(labels, width, title, range=[max(len(labels), room_for) - 0.5, -0.5])
    rows["title"]["standoff"] = 18
    return rows


def _short(group: Condition, width: int) -> str:
    label = group.label(1) if len(group.codes) < 3 else "(other values)"
    return label if len(label) <= width else f"{label[: width - 1]}…"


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


def _curve(term: Term, effects: np.ndarray, behind: Mapping[str, np.ndarray], title: str) -> go.Figure:
    (groups,), tips = term.groups, _tips(term, effects)
    cuts = np.array([group.high for group in groups if not group.only_blank][:-1]).clip(-1e300, 1e300)
    edges, marks = _strip(cuts, groups[0].field)
    width, count = marks[1] - marks[0], len(cuts) + 1

    def steps(values: np.ndarray, name: str, colour: str, dash: str, **trace: object) -> Trace:
        return line(edges.repeat(2)[1:-1], values[:count].repeat(2), name, colour, dash, **trace)

    drawn = np.concatenate([effects, *behind.values(), [0]])
    spread = float(np.ptp(drawn)) or 1.0
    floor = drawn.min() - 0.28 * spread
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
        yaxis=axis(text(title, 36), range=[floor, drawn.max() + spread / 12], **style.small_ticks(drawn)),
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
    is_plain = field.kind == "number" and not field.origin
    return {value: amount_text(value, step) if is_plain else field.text(value) for value in values}


def _heat_axis(groups: Groups, most: int) -> Trace:
    """A heat map's axis, which marks ranges at their bounds and labels at their cells."""
    name = text(groups[0].attribute, 28)
    if groups[0].kind == "category" or len(groups) <= 3:
        return style.label_axis([_short(group, 16) for group in groups], 16, name)
    field, cuts = groups[0].field, [group.high for group in groups if not group.only_blank][:-1]
    every = math.ceil(len(cuts) / most)
    marks = {place + 0.5: field.text(cuts[place]) for place in range(0, len(cuts), every)}
    if groups[-1].only_blank:
        marks = {at: mark for at, mark in marks.items() if at < len(groups) - 1 - every / 2}
        marks[len(groups) - 1] = MISSING
    return axis(name, showgrid=False, tickvals=list(marks), ticktext=list(marks.values()))


def _heat_map(term: Term, effects: np.ndarray, title: str) -> go.Figure:
    """A pair's effects as a heat map. Labels go down the side, and a cell with no rows is left empty."""
    tips, (down, across), seen = _tips(term, effects), term.groups, np.where(term.rows > 0, effects, np.nan)
    if across[0].kind == "category" and (down[0].kind != "category" or len(across) > len(down)):
        tips, seen, down, across = tips.T, seen.T, across, down
    reach = float(np.nanmax(np.abs(seen))) or 1.0
    heat = style.heat(seen, -reach, reach, _LOWERS_TO_RAISES)
    heat["colorbar"] = {
        "title": {"text": text(title, 40), "side": "right", "font": {"size": style.FONT_SIZE}},
        "thickness": 10,
        "outlinewidth": 0,
        **style.small_ticks(reach),
    }
    if seen.size <= _MOST_NUMBERED_CELLS:
        numbers = [["" if np.isnan(cell) else effect_text(cell, reach) for cell in row] for row in seen]
        heat |= {"text": numbers, "texttemplate": "%{text}", "textfont": {"color": style.INK}}
    return figure(
        [{**heat, "xgap": 1, "ygap": 1, "hovertext": tips, "hoverinfo": "text", "hoverongaps": False}],
        HEIGHT,
        xaxis=_heat_axis(across, 6),
        yaxis=_heat_axis(down, 8),
    )


def strength_bars(terms: Sequence[Term], shown: str, longest: float) -> go.Figure:
    """A bar for each term's strength, which a click names. `longest` fixes the axis across rounds."""
    top = [term for term in terms[:_MOST_TERMS] if term.strength]
    if shown not in [term.name for term in top]:
        top[_MOST_TERMS - 1 :] = [term for term in terms if term.name == shown]
    colours = {"color": [ACCENT if term.name == shown else MUTED for term in top]}
    bar = style.row_bars([term.strength for term in top], colours, customdata=[term.name for term in top])
    bar |= hover(f"{text(term.name)}: {amount_text(term.strength)}" for term in top)
    which = f" (top {len(top)} of {len(terms)})" if len(top) == _MOST_TERMS < len(terms) else ""
    return figure(
        [bar],
        HEIGHT,
        xaxis=axis(
            f"Average effect{which}",
            range=[0, 1.05 * max(longest, terms[0].strength) or 1],
            **style.small_ticks(longest),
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
    bars |= {"text": [effect_text(size, scale) for size in sizes], "textposition": "outside"}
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
    wrapped = ["<br>".join(map(text, wrap(label, 24, max_lines=2, placeholder="…"))) for label in labels]
    room = 0.45 * (float(np.ptp(reached)) or 1.0)
    title = effect_title(model.schema, event).removeprefix("Effect on ")
    return figure(
        [{**joins, "line": {"color": MUTED, "width": 1}}, bars, ends],
        130 + 36 * len(labels),
        showlegend=False,
        xaxis=axis(
            text(title), range=[reached.min() - room, reached.max() + room], **style.small_ticks(reached)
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

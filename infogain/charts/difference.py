"""The waterfall from one group's figure to the other's, and the figure over time."""

import textwrap
from itertools import pairwise

import numpy as np
import plotly.graph_objects as go

from infogain.analysis.comparing import ChangeResult
from infogain.change.groups import months_condition, period_name, short_period_name
from infogain.change.periods import MONTHS
from infogain.charts import style
from infogain.charts.style import ACCENT, MUTED, axis, figure, hover, text
from infogain.explain.difference import side_names
from infogain.explain.difference_figures import ChangeFigures
from infogain.explain.difference_working import kind_title

_COLOURS = {"rows": "#44AA99", "mix": "#E69F00", "rate": ACCENT}
_PATTERNS = {"rows": ".", "mix": "/", "rate": ""}
_LEVELS = "#2B8CCB"
_LINE_WIDTH, _BESIDE_A_LINE = 54, 38  # The characters in a line of a label.
_THICK = 0.65
_UNSEEN = '<span style="fill-opacity:0">{}</span>'
_SMALLEST_MOVE = 0.15  # Where the moves span less of the axis from 0, it starts near them instead.
_MOST_PERIODS = 36


def _ticks(result: ChangeResult, values: np.ndarray) -> style.Trace:
    schema = result.difference.schema
    return style.amount_ticks(values, schema.outcome) if schema.is_numeric else {"tickformat": "~%"}


def waterfall(result: ChangeResult, shown: int | None = None) -> go.Figure:
    """A row for before, for each part and for after. A part's `customdata` is its number, from 1.

    With `shown`, only so many of the parts are drawn.
    """
    found, figures, names = result.difference, ChangeFigures(result), side_names(result)
    bars, last = found.bars[:shown], len(found.bars) + 1
    steps = found.before + np.cumsum([0, *(part.amount for part in found.bars)])
    reach = max(np.ptp(steps), 2 * found.by_luck) or abs(found.before) or 1
    low, high = min(steps.min(), 0), max(steps.max(), 0)
    is_from_zero = reach >= _SMALLEST_MOVE * (high - low)
    if not is_from_zero:
        low, high = steps.min() - reach / 4, steps.max() + reach / 4
    high = high if high > low else low + reach
    ends, places = [found.before, found.after], [0, last]
    tips = hover(text(f"{name}: {figures.level(end)}", 90) for name, end in zip(names, ends, strict=True))
    # Each whole row is an unseen bar, so that the shortest part can be clicked too.
    numbers, unseen = ["", *map(str, range(1, last)), ""], style.fill("rgba(0,0,0,0)")
    whole_rows = {"base": low, "customdata": numbers, "showlegend": False, "hoverinfo": "none"}
    traces = [style.row_bars([high - low] * len(numbers), unseen, **whole_rows)]
    if is_from_zero:
        traces.append(
            style.row_bars(ends, style.fill(_LEVELS), y=places, width=_THICK, showlegend=False, **tips)
        )
    else:  # Bars that did not start at 0 would misstate the two figures' ratio.
        traces.append(style.dots(ends, places, {"color": _LEVELS, "size": 14}, showlegend=False, **tips))
    titles = [kind_title(result, part) for part in bars]
    for at, part in enumerate(bars):
        fill = (
            style.fill(MUTED)
            if part.role == "luck"
            else style.fill(_COLOURS[part.kind], _PATTERNS[part.kind])
        )
        said = f"{text(part.label, 120)}: {text(figures.signed(figures.shown(part), with_unit=True))}"
        shared = {"y": [at + 1], "customdata": [str(at + 1)], **hover([said])}
        legend = {"name": titles[at], "showlegend": titles[at] not in titles[:at]}
        traces.append(style.row_bars([part.amount], fill, base=steps[at], width=_THICK, **legend, **shared))
    moves = [figures.signed(figures.shown(part)) for part in found.bars]
    labels = [figures.level(found.before), *moves, figures.level(found.after)]
    outer = np.maximum(ends, 0) if is_from_zero else ends
    after_bars = [outer[0], *np.maximum(steps[:-1], steps[1:]), outer[1]]
    words, margin = style.end_labels(after_bars, labels, high, low)
    words["text"] = ["\N{NO-BREAK SPACE}" * 3 + text(label) for label in labels]
    width = _BESIDE_A_LINE if result.pairing.timeline else _LINE_WIDTH
    rows = [textwrap.wrap(label, width) for label in (names[0], *(p.label for p in found.bars), names[1])]
    side = style.rows_axis([""] * len(rows))
    side["ticktext"] = ["<br>".join(map(text, lines)) for lines in rows]
    for at in range(len(bars) + 1, last):  # Unseen labels keep their room, so the plot stays in its place.
        words["text"][at], side["ticktext"][at] = "", _UNSEEN.format(side["ticktext"][at])
    for at in places:
        side["ticktext"][at] = f"<b>{side['ticktext'][at]}</b>"
    joints = [
        {
            "type": "line",
            "x0": x,
            "x1": x,
            "y0": at,
            "y1": at + 1,
            "layer": "below",
            "line": {"color": MUTED, "width": 1},
        }
        for at, x in enumerate(steps[: len(bars) + 1].tolist())
    ]
    return figure(
        [*traces, words],
        70
        + len(rows)
        * max(46 if len(rows) < 6 else 36, 9 * max(len(a) + len(b) for a, b in pairwise(rows)) + 6),
        margin={"l": 8, "r": margin + 8, "t": 30, "b": 8},
        barmode="overlay",
        bargap=0,
        showlegend=True,
        shapes=joints,
        xaxis=axis(range=[low, high], nticks=6, tickangle=0, **_ticks(result, steps)),
        yaxis=side,
    )


def over_time(result: ChangeResult, height: float = 280) -> go.Figure | None:
    """The figure in each period, with the two compared marked. None without a date of several periods."""
    timeline, found, figures = result.pairing.timeline, result.difference, ChangeFigures(result)
    if timeline is None or len(timeline.periods) < 2:
        return None
    size, periods = MONTHS[timeline.length], timeline.periods
    spans = [months_condition(found.groups.field, period.place * size, size) for period in periods]
    is_compared = [any(not span.both(side).only_blank for side in found.groups.conditions) for span in spans]
    first = min([max(len(periods) - _MOST_PERIODS, 0), *np.flatnonzero(is_compared)])
    periods, is_compared = periods[first:], is_compared[first:]
    x = list(range(len(periods)))
    y = np.array([period.level * (period.weight if found.figure == "total" else 1) for period in periods])
    said = [f"{period_name(p.code)}{' (not whole)' * (not p.is_whole)}" for p in periods]
    tips = hover(
        text(f"{name}: {figures.level(level)} in {result.words.count(period.rows)}", 120)
        for name, period, level in zip(said, periods, y.tolist(), strict=True)
    )
    marker = {
        "color": [_LEVELS if own else MUTED for own in is_compared],
        "size": [13 if own else 8 for own in is_compared],
        "symbol": ["circle" if period.is_whole else "circle-open" for period in periods],
        "opacity": 1,
        "line": {"width": [0 if period.is_whole else 2 for period in periods]},
    }
    whole = np.where([period.is_whole for period in periods], y, np.nan)
    traces = [
        style.line(x, whole, "", MUTED, hoverinfo="skip"),
        style.dots(x, y, marker, customdata=[period.code for period in periods], cliponaxis=False, **tips),
    ]
    marked = x[:: -max(-(-len(x) // 3), 1)]
    ticks = {
        "tickvals": marked,
        "ticktext": [short_period_name(periods[at].code) for at in marked],
        "tickangle": 0,
        "showgrid": False,
    }
    return figure(
        traces,
        height,
        showlegend=False,
        margin={"l": 8, "r": 30, "t": 30, "b": 8},
        xaxis=axis(f"By {timeline.length}", **ticks),
        yaxis=axis(nticks=5, **_ticks(result, y)),
    )

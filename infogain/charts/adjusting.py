"""Charts of what each attribute adds to others, and of levels before and after allowing for them."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from infogain.analysis.adjusted import AddedResult, AdjustedResult
from infogain.analysis.results import RankingResult
from infogain.charts import style
from infogain.charts.groups import by_group, mean_ticks
from infogain.charts.ranking import SHORT_FLAGS, figure_text, interval_lines
from infogain.charts.style import ACCENT, ALERT, MUTED, axis, figure, hover, text
from infogain.explain.rounding import level
from infogain.ranking.breakdown import Breakdown
from infogain.ranking.reversals import Reversal
from infogain.ranking.selection import Driver
from infogain.ranking.standardising import GroupLevels
from infogain.wording import counted, shortened

_MOST_STRATA, _SHORT_NAME = 8, 8
_SMALL = '<br><span style="font-size:12px">{}</span>'


def _bar_label(bar: Driver, result: AddedResult, share: float) -> str:
    flag = result.flags.get(bar.attribute)
    if flag == "chance":
        return SHORT_FLAGS[flag]
    label = figure_text(bar.adds if _in_bits(result) else share, not _in_bits(result))
    return f"{label}  ⚠ {SHORT_FLAGS[flag]}" if flag else label


def _in_bits(result: AddedResult) -> bool:
    return result.ranking.is_tiny and not result.ranking.data.schema.is_numeric


def _also(names: Sequence[str]) -> str:
    """As many of the names as fit under a bar."""
    shown = [shortened(name, 20) for name in names[:3]]
    while len(shown) > 1 and len(", ".join(shown)) > 30:
        shown.pop()
    more = f" +{len(names) - len(shown)}" if len(names) > len(shown) else ""
    return text(f"also covers: {', '.join(shown)}{more}")


def added_chart(result: AddedResult, n: int = 15, skip: int = 0) -> go.Figure:
    """A bar for what each of `n` attributes adds, with its interval and the columns folded under it."""
    bars, data = result.bars[skip : skip + n], result.ranking.data
    whole, names = float(data.objective.impurity(data.totals)) or 1, [bar.attribute for bar in bars]
    adds, low, high = np.maximum(np.reshape([bar[1:4] for bar in bars], (-1, 3)).T / whole, 0)
    flags = [result.flags.get(name) for name in names]
    has_interval = (adds > 0) & np.array([flag is None for flag in flags]) & (not result.ranking.is_tiny)
    ends = np.where(has_interval, np.maximum(high, adds), adds)
    widest, labels = ends.max(initial=0) or 1, list(map(_bar_label, bars, [result] * len(bars), adds))
    tips = hover(
        "<br>".join(
            [f"<b>{text(bar.attribute)}</b>: {text(label)}", *(f"also: {text(o)}" for o in bar.overlaps[:12])]
        )
        for bar, label in zip(bars, labels, strict=True)
    )
    colours = [{None: ACCENT, "chance": MUTED}.get(flag, ALERT) for flag in flags]
    shared = {"customdata": names, "showlegend": False, **tips}
    # The rest of each row is an unseen bar, so that the shortest can be clicked too.
    unseen = {"color": "rgba(0,0,0,0)", "line": {"width": 0}}
    traces = [
        style.row_bars(adds, style.fill(colours), **shared),
        style.row_bars(widest - adds, unseen, **shared),
        *interval_lines(low, high, has_interval),
    ]
    words, margin = style.end_labels(ends, labels, widest)
    side, is_folded = style.rows_axis(names, 36), any(bar.overlaps for bar in bars)
    side["ticktext"] = [
        label + (_SMALL.format(_also(bar.overlaps)) if bar.overlaps else "")
        for label, bar in zip(side["ticktext"], bars, strict=True)
    ]
    title = "The bits that each adds" if _in_bits(result) else "How much more of the outcome each explains"
    return figure(
        [*traces, words],
        76
        + len(bars)
        * (
            52
            if len(bars) <= 5
            else 43
            if len(bars) <= 7
            else 36
            if len(bars) <= 9
            else 31
            if is_folded
            else 24
        ),
        margin={"l": 8, "r": margin, "t": 30, "b": 8},
        xaxis=axis(title, range=[0, widest], showticklabels=False),
        yaxis=side,
    )


def _across(ranking: RankingResult, values: np.ndarray) -> tuple[style.Trace, float, float]:
    """An axis of rates or means that takes in all the `values`, and its two ends."""
    schema, low, high = ranking.data.schema, float(np.nanmin(values)), float(np.nanmax(values))
    room = (high - low) / 20 or abs(high) / 20 or 0.05
    low, high = low - room, high + room
    if schema.is_numeric:
        return (
            axis(
                f"Mean {text(schema.target, 24)}",
                range=[low, high],
                **mean_ticks(values[~np.isnan(values)], schema),
            ),
            low,
            high,
        )
    title = f"Rate of {text(schema.class_names[ranking.event_index], 28)}"
    return axis(title, range=[-room, high], tickformat="~%", nticks=5, tickangle=0), -room, high


def _dots(
    name: str, x: np.ndarray, y: np.ndarray, marker: style.Trace, ends: np.ndarray, tips: list[str]
) -> style.Trace:
    """Dots, with lines to the low and high `ends` (axis 0) where those are known."""
    below, above = np.nan_to_num(np.abs(ends - x))
    reach = {"array": above, "arrayminus": below, "color": marker["color"], "width": 0, "thickness": 2}
    return style.dots(x, y, {"size": 11, **marker}, name=name, error_x=reach, cliponaxis=False, **hover(tips))


def adjusted_chart(result: AdjustedResult) -> go.Figure:
    """Each group's raw and adjusted level, side by side, with their 95% intervals."""
    ranking, found = result
    places, spread = np.arange(len(found.labels)), float(np.ptp(found.raw.value))

    def said(value: float) -> str:
        return level(value, ranking.data.schema, spread)

    def dots(name: str, levels: GroupLevels, shift: float, marker: style.Trace) -> style.Trace:
        tips = [
            text(f"{name}: {said(value)} ({said(low)} to {said(high)})", 90)
            for value, low, high in zip(levels.value, levels.low, levels.high, strict=True)
        ]
        return _dots(name, levels.value, places + shift, marker, np.array([levels.low, levels.high]), tips)

    ends = np.array([found.raw.low, found.raw.high, found.adjusted.low, found.adjusted.high])
    across, low, high = _across(ranking, ends.ravel())
    labels = [f"{said(a)} → {said(b)}" for a, b in zip(found.raw.value, found.adjusted.value, strict=True)]
    words, margin = style.end_labels(np.nanmax(ends, axis=0), labels, high, low)
    words["text"] = [f"\N{NO-BREAK SPACE}{text(label)}" for label in labels]
    traces = [
        dots("Raw", found.raw, -0.16, {"color": MUTED, "symbol": "diamond"}),
        dots("Adjusted", found.adjusted, 0.16, {"color": ACCENT}),
        words,
    ]
    return by_group(traces, found.labels, found.rows, across, margin)


def has_few_strata(found: Breakdown) -> bool:
    return 0 < len(found.strata) <= _MOST_STRATA


def reversal_chart(ranking: RankingResult, reversal: Reversal, steps: int = 3) -> go.Figure:
    """Two groups' levels overall, in each stratum if those are few, and with the same mix of the strata.

    With fewer `steps`, the later of these three are left blank.
    """
    found, groups = reversal.breakdown, [reversal.high, reversal.low]
    strata = found.strata if has_few_strata(found) else ()
    # The sentence above the chart names the column, so a long name need not take the plot's room.
    given = found.given[0] if len(found.given[0]) <= _SHORT_NAME else ""
    rows = ["Overall", *(f"{given} {label}".strip() for label in strata), "Same mix"]
    values = np.vstack([found.raw.value, found.within[: len(strata)], found.adjusted.value])[:, groups]
    sizes = np.vstack([found.rows, found.within_rows[: len(strata)], found.rows])[:, groups]
    ends = np.full((2, *values.shape), np.nan)
    for at, levels in (0, found.raw), (-1, found.adjusted):
        ends[:, at] = levels.low[groups], levels.high[groups]
    across, low, high = _across(ranking, np.append(values, ends))
    values[{1: 1, 2: len(rows) - 1}.get(steps, len(rows)) :] = np.nan
    spread = float(np.ptp(found.raw.value[groups]))
    said = [[level(value, ranking.data.schema, spread) for value in pair] for pair in values]
    traces = [
        _dots(
            text(found.labels[group], 24),
            values[:, at],
            np.arange(len(rows)) + 0.28 * at - 0.14,
            {"color": style.class_colour(at), "symbol": style.class_symbol(at)},
            ends[..., at],
            [
                text(f"{pair[at]} in {counted(size, 'row')}")
                for pair, size in zip(said, sizes[:, at], strict=True)
            ],
        )
        for at, group in enumerate(groups)
    ]
    labels = [
        "" if np.isnan(own).all() else " vs ".join(pair) for pair, own in zip(said, values, strict=True)
    ]
    words, margin = style.end_labels(np.full(len(rows), high), labels, high, low)
    words["text"] = ["\N{NO-BREAK SPACE}" * 3 + text(label) for label in labels]
    side = style.rows_axis(rows, 18)
    for at in 0, -1:
        side["ticktext"][at] = f"<b>{side['ticktext'][at]}</b>"
    margins = {"l": 8, "r": margin + 8, "t": 30, "b": 8}
    height = 86 + len(rows) * (28 if strata else 46)
    return figure([*traces, words], height, margin=margins, showlegend=True, xaxis=across, yaxis=side)

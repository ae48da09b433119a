"""Charts of the ranking, and of what pairs of attributes tell together."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from infogain.analysis.results import RankingResult
from infogain.charts import style
from infogain.charts.style import ACCENT, ALERT, MUTED, axis, figure, hover, text
from infogain.data.columns import Column
from infogain.explain import drivers
from infogain.ranking.flags import FLAG_TITLES, Flag
from infogain.ranking.pairs import Pairs
from infogain.ranking.precision import precision

SHORT_FLAGS: dict[Flag, str] = FLAG_TITLES | {"leak": "leak?", "chance": "no clear sign"}
_RED_TO_PURPLE = [[0, "rgba(224,71,91,0.75)"], [0.5, "rgba(152,161,178,0.1)"], [1, "rgba(117,101,232,0.75)"]]


def figure_text(value: float, is_share: bool) -> str:
    if is_share:
        return "<0.1%" if 0 < value < 0.0005 else f"{max(value, 0):z.1%}"
    return f"{value:.4f}" if 0 < value < 0.01 else f"{max(value, 0):z.3f}"


def _bar_label(row: Any, result: RankingResult) -> str:
    grouping, value = result.groupings[row.attribute], getattr(row, result.measure)
    if is_share := drivers.in_shares(result):
        value = row.share if result.measure == "share" else grouping.summary.share(grouping.adjusted_gain)
    label, whole = figure_text(value, is_share), figure_text(row.gain, is_share)
    if result.measure == "adjusted_gain" and result.is_tiny and label != whole:
        label += f" of {whole}"
    if row.warnings == ("chance",):
        note = "a trend, or luck" if grouping.by_quartile else SHORT_FLAGS["chance"]
        return f"{label} · {note}" if value > 0 else note
    if row.warnings:
        return f"{label}  ⚠ {SHORT_FLAGS[row.warnings[0]]}"
    notes = {
        "a date": row.attribute in result.dates,
        "level": bool(result.level) and row.attribute in (result.leader.attribute, *result.level),
        "steady trend": grouping.by_quartile,
    }
    return " · ".join([label, *(note for note, applies in notes.items() if applies)])


def _tip(row: Any, result: RankingResult) -> str:
    digits, noun = (".2%", "variance explained") if result.data.schema.is_numeric else (".5f", "gain")
    lines = [f"<b>{text(row.attribute)}</b>"]
    if drivers.has_contrast(result, row):
        lines += map(text, textwrap.wrap(drivers.contrast(result, row.attribute), 44))
    lines.append(f"{noun} {row.gain:z{digits}}, by chance {row.chance:z{digits}}")
    return "<br>".join([*lines, *(f"⚠ {FLAG_TITLES[flag]}" for flag in row.warnings)])


def _lengths(ranking: pd.DataFrame, result: RankingResult) -> tuple[np.ndarray, np.ndarray]:
    """The part of each bar that is beyond chance, and the part drawn for luck."""
    gain, chance = ranking["gain"].to_numpy(), ranking["chance"].to_numpy()
    whole = gain if result.measure == "adjusted_gain" else ranking[result.measure].to_numpy()
    luck = whole * np.divide(np.minimum(chance, gain), gain, out=np.zeros(len(gain)), where=gain > 0)
    real = whole - luck
    if result.measure != "adjusted_gain":
        return real, luck
    # Luck is no part of this measure. A tiny table shows it for the lesson, but never as the longest bar.
    is_real = ranking["adjusted_gain"].to_numpy() > 0
    longest = whole[is_real].max() if is_real.any() else np.inf
    return real, np.where(result.is_tiny & (whole <= longest), luck, 0)


def _intervals(ranking: pd.DataFrame, result: RankingResult) -> np.ndarray:
    """The low and the high ends of the intervals of the gains beyond chance, on the bars' scale."""
    groupings = [result.groupings[name] for name in ranking["attribute"]]
    in_bits = not result.data.schema.is_numeric and result.measure != "share"
    ends = [np.array(precision(g)[1:]) * (g.summary.impurity if in_bits else 1) for g in groupings]
    return np.reshape(ends, (-1, 2)).T


def _axis_title(result: RankingResult) -> str:
    schema, measure = result.data.schema, result.measure
    if measure == "adjusted_gain" and not result.is_tiny:
        whole = "variation in" if schema.is_numeric else "uncertainty about"
        return f"Share of the {whole} {text(schema.target, 24)} explained"
    title = drivers.measure_titles(schema)[measure]
    return f"{title}, in bits" if not schema.is_numeric and measure in ("adjusted_gain", "gain") else title


def interval_lines(low: np.ndarray, high: np.ndarray, is_shown: np.ndarray) -> list[style.Trace]:
    """A trace with a line across each bar whose interval `is_shown`; no trace if there is no such bar."""
    if not is_shown.any():
        return []
    gaps, places = np.full(len(low), np.nan), np.arange(len(low))
    x, y = (np.column_stack(parts)[is_shown].ravel() for parts in ((low, high, gaps), [places] * 3))
    return [style.line(x, y, "95% interval", style.INTERVAL, hoverinfo="skip")]


def ranking_chart(result: RankingResult, n: int = 15, skip: int = 0) -> go.Figure:
    """A bar for each of `n` attributes, with its interval. Any part that chance would give is shaded."""
    ranking = drivers.shown_ranking(result).iloc[skip : skip + n]
    rows, names = list(ranking.itertuples()), list(ranking["attribute"])
    (real, luck), places = _lengths(ranking, result), np.arange(len(rows))
    is_suspect = np.array([bool(set(row.warnings) - {"chance"}) for row in rows], dtype=bool)
    is_unclear = np.array([row.warnings == ("chance",) for row in rows], dtype=bool)
    low, high = _intervals(ranking, result) if result.has_intervals else (real, real)
    has_interval = result.has_intervals & (real > 0)
    whole = real + luck
    ends = np.maximum(whole, np.where(has_interval, high, 0))
    widest, tips = ends.max(initial=0) or 1, hover(_tip(row, result) for row in rows)

    def bars(name: str, lengths: np.ndarray, marker: style.Trace, **trace: Any) -> style.Trace:
        given = {"x": lengths, "y": places, "customdata": names, "name": name, "marker": marker}
        return {"type": "bar", "orientation": "h", **given, **tips, **trace}

    title = "Beyond chance" if luck.any() or result.is_tiny else "A clear sign"
    traces = [bars(title, np.where(is_suspect | is_unclear, 0, real), style.fill(ACCENT))]
    others = {
        "Flagged": (real * is_suspect, style.fill(ALERT, "x")),
        "No clear sign": (real * is_unclear, style.fill(MUTED)),
        "By chance": (luck, style.fill(MUTED, "/")),
    }
    traces += [bars(name, lengths, fill) for name, (lengths, fill) in others.items() if lengths.any()]
    # The rest of each row is an unseen bar, so that the shortest can be clicked too.
    unseen = {"color": "rgba(0,0,0,0)", "line": {"width": 0}}
    traces.append(bars("", widest - whole, unseen, showlegend=False))
    traces += interval_lines(low, high, has_interval)
    words, margin = style.end_labels(ends, [_bar_label(row, result) for row in rows], widest)
    return figure(
        [*traces, words],
        66 + len(names) * (52 if len(names) <= 5 else 34 if len(names) <= 9 else 24),
        margin={"l": 8, "r": margin, "t": 30, "b": 8},
        xaxis=axis(_axis_title(result), range=[0, widest], showticklabels=False),
        yaxis=style.rows_axis(names, 22),
    )


def pair_map(pairs: Pairs) -> go.Figure:
    """A heat map of what each pair adds. A cell has its figure where luck is unlikely to explain it."""
    names, size, is_numeric = pairs.attributes, len(pairs.attributes), pairs.summary.is_numeric
    alone, together, extra = (gains / pairs.unit for gains in (pairs.alone, pairs.together, pairs.extra))
    digits = "z.1%" if is_numeric else "z.3f"
    lower = np.where(np.tri(size, k=-1, dtype=bool), extra, np.nan)[1:, :-1]
    reach = max(float(np.nanmax(np.abs(lower))), 0.01)
    heat = {
        "type": "heatmap",
        "z": lower,
        "zmin": -reach,
        "zmax": reach,
        "colorscale": _RED_TO_PURPLE,
        "colorbar": {
            "title": {"text": "Extra variance" if is_numeric else "Extra bits"},
            "thickness": 12,
            "tickformat": "~%" if is_numeric else "",
        },
        "xgap": 2,
        "ygap": 2,
        "hoverongaps": False,
        "hoverinfo": "text",
        "hovertext": [
            [
                f"{text(names[a])}: {alone[a]:{digits}}<br>{text(names[b])}: {alone[b]:{digits}}<br>"
                f"together: {together[a, b]:{digits}}<br>extra: {extra[a, b]:+{digits}}"
                for b in range(size - 1)
            ]
            for a in range(1, size)
        ],
    }
    numbers = [
        {"x": b, "y": a - 1, "text": f"{extra[a, b]:+{digits}}", "showarrow": False, "font": {"size": 12}}
        for a, b in zip(*np.nonzero(np.tril(pairs.clear & (np.abs(extra) >= 0.001))), strict=True)
    ]
    return figure(
        [heat],
        170 + 32 * size,
        annotations=numbers,
        meta={"min_width": 200 + 46 * size},
        xaxis=style.label_axis(names[:-1], 20),
        yaxis=style.rows_axis(names[1:], 20),
    )


def on_axis(cells: np.ndarray, column: Column) -> np.ndarray:
    return np.asarray(cells).astype("int64").astype("datetime64[us]") if column.kind == "date" else cells

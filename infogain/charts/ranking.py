"""Charts of the ranking, and of why an attribute has its place."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from infogain.charts import style
from infogain.charts.style import ACCENT, ALERT, MUTED, axis, figure, hover, text
from infogain.data.columns import Column
from infogain.data.dataset import Dataset
from infogain.ranking.flags import FLAG_TITLES
from infogain.ranking.grouping import Grouping
from infogain.ranking.pairs import Pairs
from infogain.splits import ALL

MAX_GROUPS = 20
_MAX_CURVE_POINTS = 1500
_HISTOGRAM_BINS = 30


def _bar_label(row: dict[str, Any], measure: str) -> str:
    label, whole = f"{max(row[measure], 0):.3f}", f"{row['gain']:.3f}"
    if measure == "adjusted_gain" and label != whole:
        label += f" of {whole}"
    return label + "".join(f"  ⚠ {FLAG_TITLES[flag]}" for flag in row["warnings"])


def ranking_bars(ranking: pd.DataFrame, measure: str, title: str, chosen: str | None = None) -> go.Figure:
    """The chance part of each bar is drawn in the measure's own proportion."""
    places = np.arange(len(ranking))
    gain, names = ranking["gain"].to_numpy(), list(ranking["attribute"])
    whole = gain if measure == "adjusted_gain" else ranking[measure].to_numpy()
    luck = whole * np.divide(
        np.minimum(ranking["chance"], gain), gain, out=np.zeros(len(gain)), where=gain > 0
    )
    tips = [
        f"{text(row.attribute)}<br>gain {row.gain:.5f}<br>by chance {row.chance:.5f}"
        for row in ranking.itertuples()
    ]
    grave = [bool(set(flags) - {"chance"}) for flags in ranking["warnings"]]
    labels = [_bar_label(row, measure) for row in ranking.to_dict("records")]
    bar = {"type": "bar", "orientation": "h", "y": places, "customdata": names, **hover(tips)}
    traces = [
        {**bar, "x": np.where(grave, 0, whole - luck), "name": "Beyond chance", "marker": style.fill(ACCENT)},
        *[{**bar, "x": np.where(grave, whole - luck, 0), "name": "Flagged", "marker": style.fill(ALERT, "x")}]
        * any(grave),
        {**bar, "x": luck, "name": "Expected by chance", "marker": style.fill(MUTED, "/")},
    ]
    widest = whole.max() or 1
    notes = [
        {"x": x, "y": y, "text": label, "xanchor": "left", "xshift": 4, "showarrow": False}
        for x, y, label in zip(whole, places, labels, strict=True)
    ]
    room = max(x / max(1 - 0.012 * len(label), 0.35) for x, label in zip(whole, labels, strict=True))
    rows = style.rows_axis(names, 28)
    rows["ticktext"] = [
        f"<b>{t}</b>" if n == chosen else t for n, t in zip(names, rows["ticktext"], strict=True)
    ]
    return figure(
        traces,
        90 + len(names) * (52 if len(names) <= 5 else 34 if len(names) <= 9 else 26),
        annotations=notes,
        margin={"l": 8, "r": 64, "t": 34, "b": 8},
        meta={"min_width": 700} if any(ranking["warnings"]) else None,
        xaxis=axis(title, range=[0, max(room, widest * 1.1)]),
        yaxis=rows,
    )


def class_shares(table: np.ndarray, labels: Sequence[str], classes: Sequence[str]) -> go.Figure:
    """A bar per group, under one for all the rows. Past MAX_GROUPS, the smallest groups share a bar."""
    sizes = table.sum(axis=1)
    shown = np.sort(np.argsort(-sizes, kind="stable")[:MAX_GROUPS])
    rows, names = [table.sum(axis=0), *table[shown]], ["All rows", *(labels[at] for at in shown)]
    if len(table) > MAX_GROUPS:
        rows.append(rows[0] - table[shown].sum(axis=0))
        names.append(f"{len(table) - MAX_GROUPS:,} others")
    counts = np.array(rows)
    totals = counts.sum(axis=1)
    shares = counts / np.where(totals > 0, totals, 1)[:, None]
    bars = [
        style.class_bar(
            k,
            classes,
            orientation="h",
            x=shares[:, k],
            y=np.arange(len(names)),
            **hover(
                f"{text(name)}<br>{text(classes[k])}: {count:,.10g} ({share:.0%})"
                f"<br>lift {share / shares[0, k]:.2f}"
                for name, count, share in zip(names, counts[:, k], shares[:, k], strict=True)
            ),
        )
        for k in np.flatnonzero(counts[0]).tolist()
    ]
    sizes_at_right = [
        {"x": 1, "y": y, "text": f"{total:,.10g}", "xanchor": "left", "xshift": 4, "showarrow": False}
        for y, total in enumerate(totals)
    ]
    return figure(
        bars,
        90 + 30 * len(names),
        margin={"l": 8, "r": 70, "t": 34, "b": 8},
        annotations=sizes_at_right,
        xaxis=axis("Share of each class, and size", range=[0, 1], tickformat=".0%"),
        yaxis=style.rows_axis(names, 30),
    )


def on_axis(cells: np.ndarray, column: Column) -> np.ndarray:
    return (
        np.asarray(cells).astype("int64").astype("datetime64[us]")
        if column.kind == "date"
        else np.asarray(cells)
    )


def threshold_curve(
    data: Dataset, grouping: Grouping, thresholds: np.ndarray, gains: np.ndarray
) -> go.Figure:
    """The gain at every threshold, over the class histograms. A long curve keeps each stretch's peak."""
    column, name = data.columns[data.index_of(grouping.field.name)], "Gain at this threshold"
    if len(gains) > _MAX_CURVE_POINTS:
        stretches = np.array_split(np.arange(len(gains)), _MAX_CURVE_POINTS)
        peaks = [stretch[gains[stretch].argmax()] for stretch in stretches]
        name = f"Gain (the peaks of {len(gains):,} thresholds)"
        thresholds, gains = thresholds[peaks], gains[peaks]
    low, high = np.nanmin(column.cells), np.nanmax(column.cells)
    steps = np.linspace(0, 1, _HISTOGRAM_BINS + 1)
    edges = low * (1 - steps) + high * steps
    bins = np.where(np.isnan(column.cells), _HISTOGRAM_BINS, np.searchsorted(edges[1:-1], column.cells))
    counts = data.tally(bins, _HISTOGRAM_BINS + 1, ALL)[:-1]
    middles = on_axis(edges[:-1] / 2 + edges[1:] / 2, column)
    bars = [
        style.class_bar(k, data.class_names, x=middles, y=counts[:, k], hoverinfo="y")
        for k in np.flatnonzero(data.class_counts).tolist()
    ]
    curve = style.line(on_axis(thresholds, column), gains, name, ACCENT, yaxis="y2", hoverinfo="x+y")
    curve["mode"] = "lines+markers" if len(gains) < 40 else "lines"
    return figure(
        [*bars, curve],
        400,
        bargap=0.05,
        shapes=[
            style.rule("x", cut, ALERT) for cut in on_axis(np.array(grouping.cuts[:50]), column).tolist()
        ],
        xaxis=axis(f"{text(column.name)} (dotted: the cuts used)"),
        yaxis=axis("Rows", domain=[0, 0.5]),
        yaxis2=axis("Gain, in bits", domain=[0.57, 1], rangemode="tozero"),
    )


def pair_map(pairs: Pairs) -> go.Figure:
    """The lower triangle. A number stands in each cell that luck is unlikely to explain."""
    names, size = pairs.attributes, len(pairs.attributes)
    extra = np.where(np.tri(size, k=-1, dtype=bool), pairs.extra, np.nan)[1:, :-1]
    reach = max(float(np.nanmax(np.abs(extra))), 0.01)
    cells = [[(a, b) for b in range(size - 1)] for a in range(1, size)]
    heat = {
        "type": "heatmap",
        "z": extra,
        "zmin": -reach,
        "zmax": reach,
        "colorscale": [
            [0, "rgba(224,71,91,0.75)"],
            [0.5, "rgba(152,161,178,0.1)"],
            [1, "rgba(117,101,232,0.75)"],
        ],
        "colorbar": {"title": {"text": "Extra bits"}, "thickness": 12},
        "xgap": 2,
        "ygap": 2,
        "hoverongaps": False,
        "hoverinfo": "text",
        "hovertext": [
            [
                f"{text(names[a])}: {pairs.alone[a]:.3f}<br>{text(names[b])}: {pairs.alone[b]:.3f}<br>"
                f"together: {pairs.together[a, b]:.3f}<br>extra: {pairs.extra[a, b]:+.3f}"
                for a, b in row
            ]
            for row in cells
        ],
    }
    numbers = [
        {"x": b, "y": a - 1, "text": f"{pairs.extra[a, b]:+.3f}", "showarrow": False, "font": {"size": 12}}
        for a, b in zip(*np.nonzero(np.tril(pairs.clear & (np.abs(pairs.extra) >= 0.001))), strict=True)
    ]
    return figure(
        [heat],
        170 + 32 * size,
        annotations=numbers,
        meta={"min_width": 200 + 46 * size},
        xaxis=style.label_axis(names[:-1], 20),
        yaxis=style.rows_axis(names[1:], 20),
    )

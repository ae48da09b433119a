"""Charts of why an attribute has its place: how the target differs between its groups."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from infogain.analysis.results import RankingResult
from infogain.charts import style
from infogain.charts.ranking import on_axis
from infogain.charts.style import ACCENT, ALERT, MUTED, axis, figure, hover, text
from infogain.data.columns import Column
from infogain.data.dataset import Dataset
from infogain.data.kinds import LARGEST
from infogain.data.phrases import has_unit
from infogain.data.schema import Schema
from infogain.data.sums import Z_95
from infogain.explain.drivers import lift_text
from infogain.explain.rounding import amount, amounts, percent
from infogain.information import measures
from infogain.ranking.outlines import MAX_GROUPS, Outline
from infogain.wording import counted

_MAX_CURVE_POINTS = 1500
_HISTOGRAM_BINS = 30


def why_chart(result: RankingResult, attribute: str, most: int = MAX_GROUPS) -> go.Figure:
    """Each group's mean, its rate of the class of interest, or its share of every class."""
    outline, schema = result.drawn(attribute, most), result.data.schema
    if result.interest is None:
        return class_shares(outline.sums.table, outline.labels, schema.class_names, outline.sums.rows)
    return _means(outline, schema) if schema.is_numeric else _rates(outline, schema, result.interest)


def by_group(
    traces: list[style.Trace], labels: Sequence[str], rows: np.ndarray, across: style.Trace, margin: int = 24
) -> go.Figure:
    """A figure with a row for each group, whose label also gives its size."""
    side = style.rows_axis(labels, 26)
    side["ticktext"] = [
        f'{label}<br><span style="font-size:12px">{count:,.10g} row{"" if count == 1 else "s"}</span>'
        for label, count in zip(side["ticktext"], rows, strict=True)
    ]
    margins = {"l": 8, "r": margin, "t": 30, "b": 8}
    return figure(traces, 86 + 41 * len(labels), margin=margins, showlegend=True, xaxis=across, yaxis=side)


def _rates(outline: Outline, schema: Schema, event: int) -> go.Figure:
    rates, name = outline.levels, schema.class_names[event]
    lifts, widest = measures.lift(rates, outline.overall), max(float(rates.max()), outline.overall) or 1
    labels = [
        percent(r) if np.isnan(lift) else f"{percent(r)} · {lift_text(lift)}×"
        for r, lift in zip(rates, lifts, strict=True)
    ]
    tips = hover(
        f"{text(label)}<br>{text(name)}: {counts[event]:,.10g} of {counts.sum():,.10g} ({rate:.1%})"
        for label, counts, rate in zip(outline.labels, outline.sums.table, rates, strict=True)
    )
    bars = style.class_bar(
        event, schema.class_names, orientation="h", x=rates, y=np.arange(len(rates)), **tips
    )
    words, margin = style.end_labels(np.maximum(rates, outline.overall), labels, widest)
    across = axis(f"Rate of {text(name, 36)}, and lift", range=[0, widest], tickformat="~%")
    traces = [bars | {"showlegend": False}, _overall(outline, percent(outline.overall)), words]
    return by_group(traces, outline.labels, outline.sums.rows, across, margin)


def _overall(outline: Outline, level: str) -> style.Trace:
    ends = [-0.5, len(outline.labels) - 0.5]
    return style.line([outline.overall] * 2, ends, text(f"All rows: {level}"), MUTED, "dot", hoverinfo="skip")


def _means(outline: Outline, schema: Schema) -> go.Figure:
    """Each group's mean as a dot with its interval. Bars would mislead, as means may lie far from zero."""
    means, rows = outline.levels, outline.sums.interval_rows(outline.summary.objective)
    variances = outline.summary.objective.impurity(outline.sums.table)
    reach = Z_95 * np.sqrt(np.where(rows >= 2, variances / np.maximum(rows - 1, 1), 0))
    spread = float(np.ptp(means)) or abs(outline.overall) or 1
    low = max((means - reach).min(), means.min() - spread) - spread / 20
    high = min((means + reach).max(), means.max() + spread) + spread / 20
    labels = [text(mean) for mean in amounts(means, schema.outcome)]
    tips = hover(
        f"{text(name)}<br>mean {mean} ± {text(amount(half, schema.outcome))}<br>{counted(count, 'row')}"
        for name, mean, half, count in zip(outline.labels, labels, reach, outline.sums.rows, strict=True)
    )
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": means,
        "y": np.arange(len(means)),
        "name": "Mean, 95% interval",
        "marker": {"color": ACCENT, "size": 11},
        "error_x": {"array": reach, "color": ACCENT, "width": 0, "thickness": 2},
        **tips,
    }
    ends = np.clip(means + reach, outline.overall, high)  # Past the line of all the rows, not across it.
    words, margin = style.end_labels(ends, [f"\N{NO-BREAK SPACE}{label}" for label in labels], high, low)
    traces = [dots, _overall(outline, amount(outline.overall, schema.outcome, spread)), words]
    across = axis(f"Mean {text(schema.target, 24)}", range=[low, high], **mean_ticks(means, schema))
    return by_group(traces, outline.labels, outline.sums.rows, across, margin)


def mean_ticks(means: np.ndarray, schema: Schema) -> style.Trace:
    """The settings that write an axis of means as the file writes the target."""
    notation = schema.outcome.notation if schema.outcome else None
    if notation and notation.percent:
        return {"tickformat": "~%"}
    ticks = style.small_ticks(means)
    if notation and len(notation.currencies) == 1:
        (currency,) = notation.currencies
        return ticks | ({"ticksuffix": f" {currency}"} if currency.isalpha() else {"tickprefix": currency})
    return ticks


def class_shares(
    table: np.ndarray, labels: Sequence[str], classes: Sequence[str], rows: np.ndarray | None = None
) -> go.Figure:
    """A bar per group, under one for all the rows. `rows` are needed where the table holds weights."""
    counts, names = np.vstack([table.sum(axis=0), table]), ["All rows", *labels]
    shares, rows = measures.shares(counts), table.sum(axis=1) if rows is None else rows
    bars, places = [], np.arange(len(names))
    for k in np.flatnonzero(counts[0]).tolist():
        groups = zip(
            names, counts[:, k], shares[:, k], measures.lift(shares[:, k], shares[0, k]), strict=True
        )
        tips = hover(
            f"{text(name)}<br>{text(classes[k])}: {count:,.10g} ({share:.0%})<br>lift {lift_text(lift)}"
            for name, count, share, lift in groups
        )
        bars.append(style.class_bar(k, classes, orientation="h", x=shares[:, k], y=places, **tips))
    shown = axis("Share of each class", range=[0, 1], tickformat=".0%")
    return by_group(bars, names, np.append(rows.sum(), rows), shown)


def threshold_curve(
    data: Dataset, column: Column, cuts: Sequence[float], thresholds: np.ndarray, gains: np.ndarray
) -> go.Figure:
    """The gain at every threshold, over the column's histogram. A long curve keeps each stretch's peak."""
    name, is_numeric = "Gain at this threshold", data.schema.is_numeric
    finite = np.abs(column.cells) < LARGEST
    low, high = (column.cells[finite].min(), column.cells[finite].max()) if finite.any() else (0, 0)
    thresholds = np.clip(thresholds, low, high)
    if len(gains) > _MAX_CURVE_POINTS:
        stretches = np.array_split(np.arange(len(gains)), _MAX_CURVE_POINTS)
        peaks = [stretch[gains[stretch].argmax()] for stretch in stretches]
        name = f"Gain (the peaks of {len(gains):,} thresholds)"
        thresholds, gains = thresholds[peaks], gains[peaks]
    steps = np.linspace(0, 1, _HISTOGRAM_BINS + 1)
    edges = low * (1 - steps) + high * steps
    bins = np.where(np.isnan(column.cells), _HISTOGRAM_BINS, np.searchsorted(edges[1:-1], column.cells))
    counts = data.tally_rows(bins, _HISTOGRAM_BINS + 1)[:-1]
    histogram = {"x": on_axis(edges[:-1] / 2 + edges[1:] / 2, column), "hoverinfo": "y"}
    if is_numeric:
        bars = [{"type": "bar", "y": counts[:, 0], "name": "Rows", "marker": style.fill(MUTED), **histogram}]
    else:
        present = np.flatnonzero(data.class_counts).tolist()
        bars = [style.class_bar(k, data.class_names, y=counts[:, k], **histogram) for k in present]
    curve = style.line(on_axis(thresholds, column), gains, name, ACCENT, yaxis="y2", hoverinfo="x+y")
    curve["mode"] = "lines+markers" if len(gains) < 40 else "lines"
    ticks = style.amount_ticks(edges, column.field) if has_unit(column.field) else {}
    if column.kind in ("time", "duration") or column.field.origin:
        marks = np.unique(np.quantile(column.cells[finite], np.linspace(0, 1, 4), method="lower"))
        ticks = {"tickvals": marks, "ticktext": [column.field.text(mark) for mark in marks]}
    marked = on_axis(np.clip(cuts[:50], low, high), column).tolist()
    return figure(
        [*bars, curve],
        400,
        bargap=0.05,
        shapes=[style.rule("x", cut, ALERT) | {"opacity": 0.6, "layer": "below"} for cut in marked],
        xaxis=axis(text(column.name, 24) + (" (dotted: the cuts used)" if cuts else ""), **ticks),
        yaxis=axis("Rows", domain=[0, 0.5]),
        yaxis2=axis(
            "Variance explained" if is_numeric else "Gain, in bits",
            domain=[0.57, 1],
            rangemode="tozero",
            tickformat="~%" if is_numeric else "",
        ),
    )

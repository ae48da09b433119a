"""Charts of distributions, codes and conditional entropy."""

import math
import textwrap
from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from infogain.charts import style
from infogain.charts.style import ACCENT, ALERT, MUTED, axis, figure, hover, line, text
from infogain.data.dataset import Dataset
from infogain.explain.rounding import amount
from infogain.information import measures
from infogain.information.coding import BlockCode
from infogain.wording import counted, shortened

MAX_BARS = 24
_MAX_GROUPS = 200


def _count_and_share(count: float, total: float) -> str:
    """A count with its share, or a probability alone."""
    return f"{count:,.10g}" + ("" if count < 1 and np.isclose(total, 1) else f" ({count / total:.0%})")


def _largest(counts: np.ndarray) -> list[int]:
    return np.sort(np.argsort(-counts, kind="stable")[:MAX_BARS]).tolist()


def _class_bar(k: int, names: Sequence[str], place: int, length: float, label: str) -> style.Trace:
    looks = {"orientation": "h", "textposition": "outside", "hoverinfo": "skip"}
    return style.class_bar(k, names, x=[length], y=[place], text=[label], **looks)


def class_balance(names: Sequence[str], counts: np.ndarray, tall: bool = False) -> go.Figure:
    """A bar for each class's count."""
    shown, total = _largest(counts), counts.sum()
    title = f"Rows in the {MAX_BARS} largest classes" if len(names) > MAX_BARS else ""
    side = style.rows_axis([names[k] for k in shown], 24)
    if not tall:  # A card is narrow, and the counts need room too.
        lines = (textwrap.wrap(shortened(names[k], 26), 14, max_lines=2, placeholder="…") for k in shown)
        side["ticktext"] = ["<br>".join(map(style.text, own)) for own in lines]
    return figure(
        [
            _class_bar(k, names, at, counts[k], _count_and_share(counts[k], total))
            for at, k in enumerate(shown)
        ],
        20 + (48 if tall else 38 if "<br>" in "".join(side["ticktext"]) else 30) * (len(shown) + bool(title)),
        showlegend=False,
        margin={"l": 8, "r": 8, "t": 4, "b": 4},
        xaxis=axis(
            title,
            range=[0, counts.max() * (2 if tall else 2.5 if total < 1000 else 5)],
            showticklabels=False,
            showgrid=False,
        ),
        yaxis=side,
    )


def amount_spread(data: Dataset) -> go.Figure:
    """A numeric target's histogram. The far ends share the outer bars, so that a long tail hides nothing."""
    some = data.to_memory()
    low, high = np.quantile(some.y, [0.005, 0.995], method="nearest")
    edges = np.linspace(low, high, MAX_BARS + 1)
    rows = np.bincount(np.searchsorted(edges[1:-1], some.y), some.repeats, MAX_BARS)
    rows = (rows * (data.n_rows / some.n_rows)).round().astype(np.int64)
    bars = {"type": "bar", "x": edges[:-1] / 2 + edges[1:] / 2, "y": rows, "marker": style.fill(ACCENT)}
    mean = float(data.objective.estimates(data.totals)[0])
    bars["hovertemplate"] = ("About " if some.drawn_from else "") + "%{y:,} rows near %{x}<extra></extra>"
    return figure(
        [bars],
        140,
        bargap=0.05,
        margin={"l": 8, "r": 8, "t": 4, "b": 4},
        shapes=[style.rule("x", mean, ALERT)],
        xaxis=axis(text(f"Dotted: the mean, {amount(mean, data.schema.outcome, high - low)}"), tickangle=0),
        yaxis=axis(visible=False),
    )


def entropy_parts(names: Sequence[str], counts: np.ndarray, nats: bool) -> go.Figure:
    """Each class's probability, beside what it adds to the entropy."""
    shares = counts / counts.sum()
    parts = 0.0 - measures.xlog2x(shares) * (math.log(2) if nats else 1)
    shown = _largest(counts)
    bars = [
        _class_bar(k, names, place, values[k], f"{values[k]:.3f}") | {"xaxis": side}
        for side, values in (("x", shares), ("x2", parts))
        for place, k in enumerate(shown)
    ]
    bare = {"showticklabels": False, "showgrid": False, "side": "top"}
    title = f"Probability ({MAX_BARS} largest)" if len(names) > MAX_BARS else "Probability"
    return figure(
        bars,
        max(70 + 30 * len(shown), min(70 + 70 * len(shown), 300)),
        showlegend=False,
        xaxis=axis(title, domain=[0, 0.48], range=[0, shares.max() * 1.5], **bare),
        xaxis2=axis(
            f"{'Nats' if nats else 'Bits'} added", domain=[0.52, 1], range=[0, parts.max() * 1.5 or 1], **bare
        ),
        yaxis=style.rows_axis([names[k] for k in shown], 20),
    )


def impurity_curves(first_class: str, share: float, nats: bool) -> go.Figure:
    """Entropy, Gini and error against the first class's share, with `share` marked."""
    shares = np.append(np.linspace(0, 1, 201), share)
    traces = []
    curves: tuple[tuple[measures.Criterion, str, str, str], ...] = (
        ("entropy", "Entropy", ACCENT, "solid"),
        ("gini", "Gini", ALERT, "dash"),
        ("error", "Error", MUTED, "dot"),
    )
    for criterion, name, colour, dash in curves:
        values = measures.impurity(np.column_stack([shares, 1 - shares]), criterion)
        values *= math.log(2) if nats and criterion == "entropy" else 1
        legend = f"{name} {values[-1]:.3f}"
        traces.append(line(shares[:-1], values[:-1], legend, colour, dash, hoverinfo="x+y"))
        point = {"x": [share], "y": values[-1:], "marker": {"color": colour, "size": 13}}
        traces.append({"type": "scatter", "mode": "markers", "showlegend": False, "hoverinfo": "y", **point})
    return figure(
        traces,
        300,
        shapes=[style.rule("x", share)],
        xaxis=axis(f"Probability of {text(first_class, 30)}", range=[-0.02, 1.02]),
        yaxis=axis("Impurity", range=[-0.04, 1.06]),
    )


def block_coding(codes: Sequence[BlockCode], floor: float) -> go.Figure:
    """Bits per symbol as blocks grow, above the entropy as their `floor`."""
    lengths = [code.length for code in codes]
    dots = {"mode": "lines+markers", "hovertemplate": "%{y:.5f} bits per symbol<extra></extra>"}
    squares = {"symbol": "square", "size": 9}
    traces = [
        line(lengths, [c.fixed for c in codes], "Fixed length", MUTED, "dash", marker=squares, **dots),
        line(lengths, [c.huffman for c in codes], "Huffman", ACCENT, marker={"size": 10}, **dots),
        line([0.7, lengths[-1] + 0.3], [floor] * 2, f"Entropy {floor:.3f}", ALERT, "dot", hoverinfo="skip"),
    ]
    return figure(traces, 320, xaxis=axis("Symbols coded at a time", dtick=1), yaxis=axis("Bits per symbol"))


def saved_impurity(
    table: np.ndarray, labels: Sequence[str], attribute: str, criterion: measures.Criterion = "entropy"
) -> go.Figure:
    """Bars of width P(X=v) and height H(Y|X=v), whose area is H(Y|X), under a line at H(Y). Gini is alike."""
    sizes, noun = table.sum(axis=1), "Gini" if criterion == "gini" else "Entropy"
    order = np.flatnonzero(sizes)
    if len(order) > _MAX_GROUPS:
        order = order[np.argsort(-sizes[order], kind="stable")]
    widths, heights = sizes[order] / sizes.sum(), measures.impurity(table[order], criterion)
    names = [labels[at] for at in order[:_MAX_GROUPS]]
    if len(order) > _MAX_GROUPS:  # The small groups share one bar of the same area.
        rest = widths[_MAX_GROUPS:]
        names.append(counted(len(rest), "other"))
        heights = np.append(heights[:_MAX_GROUPS], rest @ heights[_MAX_GROUPS:] / rest.sum())
        widths = np.append(widths[:_MAX_GROUPS], rest.sum())
    middles = widths.cumsum() - widths / 2
    before = float(measures.impurity(table.sum(axis=0), criterion))
    after, gain = measures.mean_impurity(table, criterion), measures.gain(table, criterion)
    groups = zip(names, widths, heights, strict=True)
    tips = [f"{text(name)}<br>share {width:.3f}<br>{noun} {height:.3f}" for name, width, height in groups]
    traces = [
        line([0, 1], [before] * 2, f"Before: {before:.3f}", ALERT, hoverinfo="skip", zorder=2),
        line([0, 1], [after] * 2, f"After: {after:.3f}", MUTED, "dash", hoverinfo="skip", zorder=2),
        {
            "type": "bar",
            "x": middles,
            "y": heights,
            "width": widths - np.minimum(0.004, widths / 3),
            "marker": style.fill(ACCENT),
            "name": f"{noun} left",
            "text": [f"{h:.3f}" if w > 0.06 else "" for w, h in zip(widths, heights, strict=True)],
            "textposition": "auto",
            "insidetextanchor": "start",
            "insidetextfont": {"color": "white"},
            "textangle": 0,
            **hover(tips),
        },
    ]
    wide = np.flatnonzero(widths > 0.05)
    ticks = [f"{text(names[at], max(int(widths[at] * 110), 5))}<br>{widths[at]:.0%}" for at in wide]
    band = {"type": "rect", "x0": 0, "x1": 1, "y0": after, "y1": before, "layer": "below"}
    label = {"x": 1, "y": (before + after) / 2, "text": f"<b>Gain<br>{gain:.3f}</b>"}
    across, up = (
        f"{text(attribute, 40)}: share of rows",
        "Gini" if criterion == "gini" else "Entropy, in bits",
    )
    return figure(
        traces,
        340,
        margin={"l": 8, "r": 60, "t": 34, "b": 8},
        shapes=[{**band, "line": {"width": 0}, "fillcolor": "rgba(224,71,91,0.14)"}],
        meta={"min_width": 760} if len(wide) > 4 else None,
        annotations=[{**label, "xanchor": "left", "showarrow": False, "xshift": 4}],
        xaxis=axis(across, range=[0, 1], tickvals=middles[wide], ticktext=ticks),
        yaxis=axis(up, range=[0, max(heights.max(), before, 0.1) * 1.12]),
    )

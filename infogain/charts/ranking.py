"""Charts of the ranking, and of what pairs of attributes tell together."""

import textwrap
from typing import Any

import numpy as np
import plotly.graph_objects as go

from infogain.analysis.results import RankingResult
from infogain.charts import style
from infogain.charts.style import ACCENT, ALERT, MUTED, axis, figure, hover, text
from infogain.data.columns import Column
from infogain.explain import drivers
from infogain.ranking.flags import FLAG_TITLES, Flag
from infogain.ranking.pairs import Pairs

_SHORT_FLAGS: dict[Flag, str] = FLAG_TITLES | {"leak": "leak?", "chance": "chance"}
_RED_TO_PURPLE = [[0, "rgba(224,71,91,0.75)"], [0.5, "rgba(152,161,178,0.1)"], [1, "rgba(117,101,232,0.75)"]]


def _figure_text(value: float, is_share: bool) -> str:
    if is_share:
        return f"{max(value, 0):.1%}"
    return f"{value:.4f}" if 0 < value < 0.01 else f"{max(value, 0):.3f}"


def _bar_label(row: Any, result: RankingResult) -> str:
    is_share = result.data.schema.is_numeric or result.measure == "share"
    label, whole = (_figure_text(getattr(row, name), is_share) for name in (result.measure, "gain"))
    if result.measure == "adjusted_gain" and result.is_tiny and label != whole:
        label += f" of {whole}"
    return f"{label}  ⚠ {_SHORT_FLAGS[row.warnings[0]]}" if row.warnings else label


def _tip(row: Any, result: RankingResult) -> str:
    digits, noun = (".2%", "variance explained") if result.data.schema.is_numeric else (".5f", "gain")
    lines = [f"<b>{text(row.attribute)}</b>", f"{noun} {row.gain:{digits}}, by chance {row.chance:{digits}}"]
    if drivers.has_contrast(row.warnings):
        lines += map(text, textwrap.wrap(drivers.contrast(result, row.attribute), 44))
    return "<br>".join([*lines, *(f"⚠ {FLAG_TITLES[flag]}" for flag in row.warnings)])


def ranking_chart(result: RankingResult, n: int = 15, skip: int = 0) -> go.Figure:
    """A bar for each of `n` attributes, with the part that chance would give shaded."""
    ranking, measure = drivers.shown_ranking(result).iloc[skip : skip + n], result.measure
    rows, names = list(ranking.itertuples()), list(ranking["attribute"])
    gain, chance = ranking["gain"].to_numpy(), ranking["chance"].to_numpy()
    whole = gain if measure == "adjusted_gain" else ranking[measure].to_numpy()
    luck = whole * np.divide(np.minimum(chance, gain), gain, out=np.zeros(len(gain)), where=gain > 0)
    is_suspect = [bool(set(row.warnings) - {"chance"}) for row in rows]
    widest, labels = whole.max(initial=0) or 1, [_bar_label(row, result) for row in rows]
    tips = hover(_tip(row, result) for row in rows)

    def bars(name: str, lengths: np.ndarray, marker: style.Trace, **trace: Any) -> style.Trace:
        given = {"x": lengths, "y": np.arange(len(rows)), "customdata": names, "name": name, "marker": marker}
        return {"type": "bar", "orientation": "h", **given, **tips, **trace}

    traces = [bars("Beyond chance", np.where(is_suspect, 0, whole - luck), style.fill(ACCENT))]
    if any(is_suspect):
        traces.append(bars("Flagged", np.where(is_suspect, whole - luck, 0), style.fill(ALERT, "x")))
    traces.append(bars("By chance", luck, style.fill(MUTED, "/")))
    # The rest of each row is an unseen bar, so that the shortest can be clicked too.
    unseen = {"color": "rgba(0,0,0,0)", "line": {"width": 0}}
    traces.append(bars("", widest - whole, unseen, showlegend=False))
    words, margin = style.end_labels(whole, labels, widest)
    title = drivers.measure_titles(result.data.schema)[measure]
    in_bits = not result.data.schema.is_numeric and measure in ("adjusted_gain", "gain")
    return figure(
        [*traces, words],
        66 + len(names) * (52 if len(names) <= 5 else 34 if len(names) <= 9 else 24),
        margin={"l": 8, "r": margin, "t": 30, "b": 8},
        xaxis=axis(f"{title}, in bits" if in_bits else title, range=[0, widest], showticklabels=False),
        yaxis=style.rows_axis(names, 22),
    )


def pair_map(pairs: Pairs) -> go.Figure:
    """A heat map of what each pair adds. A cell has its figure where luck is unlikely to explain it."""
    names, size, is_numeric = pairs.attributes, len(pairs.attributes), pairs.summary.is_numeric
    alone, together, extra = (gains / pairs.unit for gains in (pairs.alone, pairs.together, pairs.extra))
    digits = ".1%" if is_numeric else ".3f"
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

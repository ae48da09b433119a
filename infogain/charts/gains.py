"""Charts of a list in order of score: what its top holds, what it earns, and whether its scores are true."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from infogain.analysis.listing import Listing
from infogain.charts import style
from infogain.charts.style import ACCENT, ACCENT_WASH, ALERT, MUTED, Trace, axis, figure, line, text
from infogain.evaluation.gains import RankedRows
from infogain.evaluation.profit import Stakes
from infogain.evaluation.scores import Scores
from infogain.evaluation.segments import FAILS, Segments
from infogain.evaluation.sums import Sums
from infogain.explain.decision import has_shares, spread
from infogain.explain.profit import money
from infogain.explain.rounding import amount, level, percent
from infogain.wording import label_text

_MAX_STOPS, _MAX_MARKED_STOPS = 200, 40
_MAX_SEGMENTS, _PROFIT_POINTS = 24, 60
_DIAGONAL = "Exactly right"
_ROWS_IN_A_BAND = 30
_DASHES = ("solid", "dash", "dashdot", "longdash")
_ROOM_FOR_NAMES = 300  # A lower chart would clip an upright title that names the outcome.


def _shares(ranked: RankedRows, *also: float) -> np.ndarray:
    stops = ranked.depths if len(ranked.scores) <= _MAX_STOPS else np.empty(0)
    return np.unique(np.concatenate([np.linspace(0, 1, 101), stops, also]))


def _depth_axis(listing: Listing | None) -> Trace:
    rows = "Rows" if listing is None else text(listing.words.plural[:1].upper() + listing.words.plural[1:])
    return axis(f"{rows} acted on, highest scores first", tickformat=".0%", range=[-0.01, 1.02])


def band(x: np.ndarray, low: np.ndarray, high: np.ndarray) -> Trace:
    outline = {"x": np.append(x, x[::-1]), "y": np.append(high, low[::-1]), "line": {"width": 0}}
    looks = {"fill": "toself", "fillcolor": ACCENT_WASH, "hoverinfo": "skip", "legendrank": 1001}
    return {"type": "scatter", "mode": "lines", "name": "95% interval", **outline, **looks}


def point(x: float, y: float, name: str, colour: str = ALERT, symbol: str = "diamond") -> Trace:
    marker = {"color": colour, "size": 14, "symbol": symbol, "line": {"width": 2, "color": colour}}
    looks = {"marker": marker, "cliponaxis": False, "hoverinfo": "skip", "legendrank": 1002}
    return {"type": "scatter", "mode": "markers", "x": [x], "y": [y], "name": name, **looks}


def _curve(ranked: RankedRows, shares: np.ndarray, values: np.ndarray, words: list[str]) -> Trace:
    """A line along the list, with a dot at each place where it can stop if there are few."""
    hover = style.hover(
        f"Top {percent(share)}: {text(said)}" for share, said in zip(shares, words, strict=True)
    )
    if len(ranked.scores) > _MAX_MARKED_STOPS:
        return line(shares, values, "By score", ACCENT, **hover)
    dots = {"size": np.where(np.isin(shares, ranked.depths), 7, 0), "opacity": 1, "line": {"width": 0}}
    return line(shares, values, "By score", ACCENT, mode="lines+markers", marker=dots, **hover)


def gains_curve(listing: Listing, height: int = 330) -> go.Figure:
    """The gains curve of a call list, with its cut-off marked."""
    return gains_of(listing.judged, listing, height)


def gains_of(scores: Scores, listing: Listing | None = None, height: int = 330) -> go.Figure:
    """How much the top rows by score hold. Where amounts can be negative, it draws their mean."""
    ranked, stops = (listing.curve, [listing.share]) if listing else (scores.ranked, [])
    shares, outcome = _shares(ranked, *stops), listing.model.schema.outcome if listing else None
    if has_shares(scores):
        values, (low, high) = ranked.captured(shares), ranked.captured_interval(shares)
        low, high, by_chance = np.maximum(low, 0), np.minimum(high, 1), [0.0, 1.0]
        words = [f"holds {percent(value)}" for value in values]
        event = label_text(scores.event)
        title = f"“{text(event)}” rows caught" if len(event) <= 18 else "Outcomes caught"
        if scores.is_numeric:
            title = f"Share of total {text(scores.target, 18)}"
        if height < _ROOM_FOR_NAMES:
            title = "Share of total" if scores.is_numeric else "Share caught"
        up = axis(title, tickformat=".0%", range=[-0.02, 1.04])
    else:
        shares = shares[shares > 0]
        tops = ranked.top(shares)
        values, (low, high), by_chance = tops.mean, tops.interval(), [float(ranked.whole.mean)] * 2
        words = [
            f"mean {amount(value, outcome, spread(scores)) if scores.is_numeric else percent(value)}"
            for value in values.tolist()
        ]
        up = axis(
            f"Their mean {text(scores.target, 20)}" if height >= _ROOM_FOR_NAMES else "Their mean",
            **style.amount_ticks(values, outcome),
        )
    traces = [
        _curve(ranked, shares, values, words),
        line([0, 1], by_chance, "At random", MUTED, "dash", hoverinfo="skip"),
        *(point(stop, float(np.interp(stop, shares, values)), "Your list") for stop in stops),
    ]
    if listing is None or listing.is_fair:
        known = ~np.isnan(low)
        traces.insert(0, band(shares[known], low[known], high[known]))
    return figure(
        traces, height, shapes=[style.rule("x", stop) for stop in stops], xaxis=_depth_axis(listing), yaxis=up
    )


def profit_curve(listing: Listing, best: Listing, stakes: Stakes) -> go.Figure:
    """Expected profit by the length of the list, with the chosen and the recommended one."""
    scores = best.candidates.scores
    stops = scores[np.unique(np.linspace(0, len(scores) - 1, _PROFIT_POINTS).astype(int))]
    lists = sorted([best.at(np.inf), *map(best.at, stops), listing, best], key=lambda part: part.n_listed)
    rows, profits = [part.n_listed for part in lists], [part.profit(stakes) for part in lists]
    tips = style.hover(
        f"{count:,} earn {text(money(profit, listing))}" for count, profit in zip(rows, profits, strict=True)
    )
    traces = [
        line(rows, profits, "By score", ACCENT, **tips),
        point(best.n_listed, best.profit(stakes), "Recommended", "#009E73", "circle-open"),
        point(listing.n_listed, listing.profit(stakes), "Your list"),
    ]
    traces[1]["marker"]["size"] = 22
    across = _depth_axis(listing) | {"tickformat": ",d", "range": [-0.01 * best.n_rows, 1.02 * best.n_rows]}
    return figure(traces, 320, shapes=[style.rule("y", 0)], xaxis=across, yaxis=axis("Expected profit"))


def _whiskers(sums: Sums, colour: str) -> Trace:
    low, high = sums.interval()
    ends = {"array": high - sums.mean, "arrayminus": sums.mean - low}
    return {**ends, "color": colour, "thickness": 1.5, "width": 4}


def calibration(by_model: Mapping[str, RankedRows], listing: Listing) -> go.Figure:
    """For each model, the mean score of each band of rows against what happened to them."""
    scores, schema, traces, ends = listing.judged, listing.model.schema, [], []
    for place, (name, ranked) in enumerate(by_model.items()):
        count = int(np.clip(ranked.whole.rows // _ROWS_IN_A_BAND, 2, 10))
        (said, bands), colour = (
            ranked.bands(count),
            style.class_colour(place) if len(by_model) > 1 else ACCENT,
        )
        words = (
            f"{name}: {rows:,.0f} rows<br>predicted {text(level(x, schema, spread(scores)))}, "
            f"actual {text(level(y, schema, spread(scores)))}"
            for x, y, rows in zip(said, bands.mean, bands.rows, strict=True)
        )
        looks = {"mode": "lines+markers", "marker": {"size": 9, "symbol": style.class_symbol(place)}}
        if len(by_model) == 1:
            looks["error_y"] = _whiskers(bands, colour)
        traces.append(line(said, bands.mean, name, colour, _DASHES[place % 4], **looks, **style.hover(words)))
        ends += [*said, *bands.mean]
    diagonal = [min(ends), max(ends)]
    traces.append(line(diagonal, diagonal, _DIAGONAL, MUTED, "dot", hoverinfo="skip"))
    noun, ticks = (
        (text(scores.target, 24), style.amount_ticks(ends, schema.outcome))
        if scores.is_numeric
        else ("rate", {"tickformat": ".1~%"})
    )
    return figure(
        traces, 340, xaxis=axis(f"Predicted {noun}", **ticks), yaxis=axis(f"Actual {noun}", **ticks)
    )


def predicted_against_actual(listing: Listing, predicted: np.ndarray, actual: np.ndarray) -> go.Figure:
    """Some rows as points, under a line through the means of bands of all the judged rows."""
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": predicted,
        "y": actual,
        "name": "A row" if len(actual) == listing.judged.n_rows else f"A row ({len(actual):,} drawn)",
        "marker": {"color": MUTED, "size": 5, "opacity": 0.4},
        "hoverinfo": "skip",
    }
    bands = calibration({"Mean of a band": listing.judged.ranked}, listing)
    ends = [predicted.min(), predicted.max()]
    bands.update_traces({"x": ends, "y": ends}, {"name": _DIAGONAL})
    return go.Figure([dots, *bands.data], bands.layout)


def segment_rates(found: Segments, listing: Listing) -> go.Figure:
    """The leading segments' training rates, and their held-out ones with intervals."""
    scores, shown = listing.judged, slice(_MAX_SEGMENTS)
    places, training = np.arange(len(found.numbers[shown])), found.training[shown]
    ticks = (
        style.amount_ticks(training.mean, listing.model.schema.outcome)
        if scores.is_numeric
        else {"tickformat": ".1~%"}
    )
    dots = {"type": "scatter", "mode": "markers", "hovertemplate": "%{y}<extra></extra>"}
    ring = {"color": MUTED, "size": 13, "symbol": "circle-open", "line": {"width": 2}}
    traces = [{**dots, "x": places, "y": training.mean, "name": "Training rows", "marker": ring}]
    if found.held:
        fails = np.array(found.verdicts()[shown]) == FAILS
        for name, chosen, colour, symbol in (
            ("Held-out rows", ~fails, ACCENT, "circle"),
            (FAILS, fails, ALERT, "x"),
        ):
            if chosen.any():
                held, marker = found.held[shown][chosen], {"color": colour, "size": 9, "symbol": symbol}
                own = {"x": places[chosen], "y": held.mean, "error_y": _whiskers(held, colour)}
                traces.append({**dots, **own, "name": name, "marker": marker})
    title = "Segment" if len(places) == len(found.numbers) else f"Segment (the first {len(places)})"
    return figure(
        traces,
        280,
        showlegend=True,
        shapes=[style.rule("y", float(found.training.whole().mean))],
        xaxis=style.label_axis([str(number) for number in found.numbers[shown]], title=title),
        yaxis=axis(f"Mean {text(scores.target, 20)}" if scores.is_numeric else "Rate", **ticks),
    )

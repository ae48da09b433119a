"""Charts of boosting's rounds and votes."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from infogain.charts import style
from infogain.charts.style import ACCENT, ALERT, MUTED, axis, figure, hover, line, text
from infogain.models.boosting.ensemble import Ensemble
from infogain.models.boosting.rounds import Round, alpha_of

_NAMED_ATTRIBUTES = 7
_ALL_AT_ONCE, _ROUNDS_AT_ONCE, _NUMBERED_ROUNDS = 40, 25, 7  # More bars would be too thin to click.
_EARLIER = "rgba(117,101,232,0.5)"


def alpha_bars(model: Ensemble, current: int, height: int) -> go.Figure:
    """A bar for each round's alpha. The `current` round stands out, and those still to come are grey."""
    size = _ALL_AT_ONCE if len(model.rounds) <= _ALL_AT_ONCE else _ROUNDS_AT_ONCE
    first = max(min((current - 1) // size * size, len(model.rounds) - size), 0)
    rounds = dict(enumerate(model.rounds[first : first + size], first + 1))
    numbers, alphas = list(rounds), [round_.alpha for round_ in rounds.values()]
    asks = {n: f": {text(r.attribute)}" if n <= current and r.attribute else "" for n, r in rounds.items()}
    colours = [
        ACCENT if n == current else _EARLIER if n < current else "rgba(152,161,178,0.5)" for n in rounds
    ]
    bars = {"type": "bar", "x": numbers, "y": alphas, "customdata": numbers, "marker": {"color": colours}}
    bars |= hover(f"Round {n}{asks[n]}<br>alpha {r.alpha:.3f}" for n, r in rounds.items())
    if len(rounds) <= _NUMBERED_ROUNDS:
        bars |= {"text": [f"{a:.3f}" for a in alphas], "textposition": "outside", "constraintext": "none"}
    reach = 0.5
    band = {"type": "rect", "x0": current - reach, "x1": current + reach, "y0": 0, "y1": 1, "yref": "paper"}
    band |= {"fillcolor": style.ACCENT_WASH, "line": {"width": 0}, "layer": "below"}
    share = (current - numbers[0] + 0.5) / len(rounds)
    flag = {"x": current, "y": 1, "yref": "paper", "yanchor": "bottom", "showarrow": False}
    flag |= {"text": f"<b>Round {current}</b>", "xanchor": "right" if share > 0.92 else "center"}
    part = (
        f" ({numbers[0]} to {numbers[-1]} of {len(model.rounds):,})"
        if len(rounds) < len(model.rounds)
        else ""
    )
    return figure(
        [bars],
        height,
        bargap=0.2,
        hovermode="x",  # A click anywhere above a short bar finds it.
        shapes=[band],
        annotations=[flag],
        meta={"slide_width": 420},
        xaxis=style.whole_axis(f"Round{part}", len(rounds), range=[numbers[0] - reach, numbers[-1] + reach]),
        yaxis=axis("Alpha: its vote", range=[0, (1 + 28 / (height - 110)) * max(alphas)]),
    )


def alpha_and_error(model: Ensemble, current: int | None) -> go.Figure:
    """A bar per round, in the colour of the attribute that its learner asks first."""
    rounds = model.rounds
    named = [name for name, _ in Counter(r.attribute for r in rounds).most_common(_NAMED_ATTRIBUTES)]
    slots = np.array([named.index(r.attribute) if r.attribute in named else -1 for r in rounds])
    traces = []
    for slot in [*range(len(named)), *np.unique(slots[slots < 0]).tolist()]:
        numbers = (np.flatnonzero(slots == slot) + 1).tolist()
        own = [rounds[number - 1] for number in numbers]
        tips = [
            f"Round {number}: {text(r.attribute)}<br>error {r.error:.6f}<br>alpha {r.alpha:.6f}"
            for number, r in zip(numbers, own, strict=True)
        ]
        name = text(named[slot] or "no split", 24) if slot >= 0 else "others"
        bar = {"type": "bar", "x": numbers, "customdata": numbers, "width": 0.85, "name": name, **hover(tips)}
        bar["marker"] = style.attribute_fill(slot)
        traces.append({**bar, "y": [r.alpha for r in own], "yaxis": "y2"})
        traces.append({**bar, "y": [r.error for r in own], "showlegend": False})
    return figure(
        traces,
        380,
        showlegend=True,
        shapes=[] if current is None else [{**style.rule("x", current, ALERT), "layer": "below"}],
        xaxis=style.whole_axis("Round", len(rounds)),
        yaxis=axis("Error", domain=[0, 0.42]),
        yaxis2=axis("Alpha", domain=[0.5, 1]),
    )


def alpha_curve(round_: Round, classes: int, learning_rate: float) -> go.Figure:
    errors = np.linspace(min(0.01, round_.error), 1 - 1 / classes, 120)
    alphas = [alpha_of(error, classes, learning_rate) for error in errors]
    name = f"This round: error {round_.error:.3f}, alpha {round_.alpha:.3f}"
    mark = {"color": ALERT, "size": 14, "symbol": "diamond"}
    point = style.dots([round_.error], [round_.alpha], mark, name=name, hoverinfo="skip")
    curve = line(errors, alphas, "", ACCENT, showlegend=False, hoverinfo="x+y")
    return figure([curve, point], 280, showlegend=True, xaxis=axis("Error"), yaxis=axis("Alpha"))


def margin_curves(margins: Mapping[int, np.ndarray]) -> go.Figure:
    """The share of rows at or below each margin, a curve for each number of rounds."""
    levels = np.linspace(-1, 1, 201)
    strokes = [(ALERT, "dot"), (MUTED, "dash"), (ACCENT, "solid")][-len(margins) :]
    traces = []
    for (done, values), stroke in zip(margins.items(), strokes, strict=True):
        below = np.searchsorted(np.sort(values), levels + 1e-9) / len(values)
        traces.append(line(levels, below, f"After round {done}", *stroke, hovertemplate="%{y:.1%}"))
    return figure(
        traces,
        320,
        showlegend=True,
        hovermode="x unified",
        shapes=[style.rule("x", 0)],
        xaxis=axis("Margin: below 0 is wrong"),
        yaxis=axis("Training rows at or below", tickformat=".0%"),
    )


def vote_steps(model: Ensemble, voted: np.ndarray, winner: int) -> go.Figure:
    """One row's vote as a running sum of alphas: up for `winner`, and down for its closest rival."""
    alphas, names = np.array([round_.alpha for round_ in model.rounds]), model.schema.class_names
    totals = np.bincount(voted, alphas, len(names))
    totals[winner] = -1
    rival = int(totals.argmax())
    signed = alphas * (voted == winner) - alphas * (voted == rival)
    running, bars = signed.cumsum(), []
    for k in dict.fromkeys([winner, rival]):
        at = np.flatnonzero(voted == k)
        tips = (
            f"Round {t + 1}: {text(model.rounds[t].attribute)}<br>{signed[t]:+.6f}, making {running[t]:+.6f}"
            for t in at
        )
        places = {"x": at + 1, "y": signed[at], "base": (running - signed)[at]}
        bars.append(style.class_bar(k, names, **places, width=0.85, **hover(tips)))
    return figure(
        bars,
        320,
        barmode="overlay",
        showlegend=True,
        shapes=[style.rule("y", 0, dash="solid")],
        xaxis=style.whole_axis("Round", len(alphas)),
        yaxis=axis(f"Lead of {text(names[winner], 16)} over {text(names[rival], 16)}"),
    )

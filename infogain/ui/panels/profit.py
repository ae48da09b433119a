"""What the list earns, and the cut-off that is expected to earn most."""

from functools import partial

import numpy as np
import streamlit as st

from infogain.analysis.listing import Listing
from infogain.analysis.study import Study
from infogain.charts.gains import profit_curve
from infogain.errors import InputError
from infogain.evaluation.profit import Stakes
from infogain.explain import decision
from infogain.explain.score_working import break_even_line, margin_line, profit_line
from infogain.ui.panels.decide import stop_at
from infogain.ui.state import current
from infogain.ui.widgets import fields, layout, text
from infogain.ui.widgets.chart import chart
from infogain.ui.widgets.decimals import decimal
from infogain.ui.widgets.setting import Setting
from infogain.wording import quoted

_VALUE, _COST = Setting("value"), Setting("cost")


def _stakes_controls(stakes: Stakes, listing: Listing) -> None:
    """Draw the value and the cost. Entering one also fixes the other, so that it cannot move by itself."""

    def give(value: float, cost: float) -> None:
        _VALUE.set(value)
        _COST.set(cost)

    if (scores := listing.judged).is_numeric:
        label, gained = "Value of one unit", f"for each unit of {quoted(scores.target)} on the list"
    else:
        label, gained = _VALUE.label, f"on average by acting on a row where {decision.outcome(scores)}"
    field = partial(decimal, mark=current.decimal_mark(), width=190)
    about = text.literal(f"What you gain {gained}.")
    field(_VALUE.key, label, stakes.value, lambda value: give(value, stakes.cost), help=about)
    about = "What you pay for every row on the list."
    field(_COST.key, _COST.label, stakes.cost, lambda cost: give(stakes.value, cost), help=about)


def profit_panel(listing: Listing, study: Study) -> None:
    stakes = study.decision.stakes()
    with (toolbar := layout.toolbar()):
        _stakes_controls(stakes, listing)
    if not study.decision.has_stakes:
        text.caption("These are examples. Give your own.")
    try:
        best = study.decision.recommended()
    except InputError as problem:
        text.error(problem)
        return
    with toolbar:
        is_idle = best.cutoff in (np.inf, listing.cutoff)
        fields.button(
            "best cut-off", "Use the recommended cut-off", partial(stop_at, best.cutoff), disabled=is_idle
        )
    with st.container():
        text.heading(decision.recommendation(best))
        text.say(decision.profit(best, stakes, listing))
    chart(profit_curve(listing, best, stakes), "profit", "Profit by how far down the list you go")
    text.caption(decision.how_chosen(best, stakes))
    text.bullets(decision.confusion(best))
    lines = [break_even_line(stakes), profit_line("Profit at the recommended cut-off", stakes, best.top)]
    text.working([*lines, margin_line(stakes, best), profit_line("Profit of your list", stakes, listing.top)])

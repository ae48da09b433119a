"""What the list earns, and the cut-off that is expected to earn most."""

from functools import partial

import numpy as np

from infogain.analysis.listing import Listing
from infogain.analysis.study import Study
from infogain.charts.gains import profit_curve
from infogain.errors import InputError
from infogain.evaluation.profit import Stakes
from infogain.explain import decision, profit
from infogain.ui.panels.decide import formulas, stop_at
from infogain.ui.state import current
from infogain.ui.widgets import fields, layout, text
from infogain.ui.widgets.chart import chart
from infogain.ui.widgets.decimals import decimal
from infogain.ui.widgets.setting import Setting

_VALUE, _COST, _EFFECT = Setting("value"), Setting("cost"), Setting("effect")


def stakes_controls(stakes: Stakes, label: str, gained: str) -> None:
    """Draw the value and the cost. Entering one also fixes the other, so that it cannot move by itself."""

    def give(value: float, cost: float) -> None:
        _VALUE.set(value)
        _COST.set(cost)

    field = partial(decimal, mark=current.decimal_mark(), width=170)
    about = text.literal(f"What you gain {gained}.")
    field(_VALUE.key, label, stakes.value, lambda value: give(value, stakes.cost), help=about)
    about = "What you pay for every row on the list."
    field(_COST.key, _COST.label, stakes.cost, lambda cost: give(stakes.value, cost), help=about)


def profit_panel(listing: Listing, study: Study) -> None:
    if decision.cannot_judge(listing):
        text.say(profit.UNTOLD)
        return
    stakes = study.decision.stakes()
    words = listing.words
    if listing.judged.is_numeric:
        label, gained = "Value of one unit", f"for each unit of {words.outcome} that acting brings"
    else:
        label, gained = _VALUE.label, f"when acting works on one of the {words.plural} that {words.outcome}"
    with (toolbar := layout.toolbar()):
        stakes_controls(stakes, label, gained)
        _EFFECT.number(step=5, width=190)
    if not study.decision.has_stakes:
        text.info("These amounts are examples. Give your own, and the share of outcomes that acting changes.")
    elif stakes.effect == 1:
        text.warning(profit.EVERY_ACTION_WORKS)
    try:
        best = study.decision.recommended()
    except InputError as problem:
        text.error(problem)
        return
    with toolbar:
        is_idle, stop = best.cutoff in (np.inf, listing.cutoff), partial(stop_at, best.cutoff)
        fields.button("recommended cut-off", "Use the recommended cut-off", stop, disabled=is_idle)
    text.heading(profit.earns(listing, stakes))
    text.say(profit.recommendation(best, listing, stakes))
    chart(profit_curve(listing, best, stakes), "profit", "Profit by how many rows are acted on")
    (text.caption if listing.is_fair else text.say)(profit.how_chosen(best, stakes))
    formulas(profit.working(listing, best, stakes), study)

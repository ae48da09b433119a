"""The Decide page for an experiment: a list of the rows that the action helps, priced by what it changes."""

from dataclasses import replace
from functools import partial

import streamlit as st

from infogain.analysis.record import Compared
from infogain.analysis.sensitive import sensitive_in
from infogain.analysis.study import Study
from infogain.analysis.uplift import UpliftList
from infogain.charts.uplift import gained_curve, uplift_profit_curve
from infogain.errors import InputError
from infogain.explain import uplift, uplift_list
from infogain.explain.engines import cut_short
from infogain.explain.groups import sensitive_columns
from infogain.explain.uplift_working import list_working
from infogain.export.uplift import call_list, harmed_rows
from infogain.ui.panels import by_group, decide
from infogain.ui.panels.profit import stakes_controls
from infogain.ui.panels.uplift import goal_control, imbalance_warning, page_link
from infogain.ui.panels.uplift_tree import segments_panel
from infogain.ui.state import session
from infogain.ui.widgets import fields, layout, text
from infogain.ui.widgets.chart import chart
from infogain.ui.widgets.setting import Setting

_AT_RANDOM = Setting("at_random")


def _take_as_experiment(column: str) -> None:
    if (analysis := session.analysis()).compared.column != column:
        session.propose(replace(analysis, compared=Compared(column=column)))
    _AT_RANDOM.set(True)


def hint(study: Study) -> None:
    """Offer to rank by what the action changes, where the table looks like an experiment."""
    if column := study.uplift.likely_action():
        decide.offer(
            text.warning,
            uplift_list.hint(column),
            "It was random",
            column,
            partial(_take_as_experiment, column),
        )


def _profit_panel(listing: UpliftList, study: Study) -> None:
    stakes, is_rate = study.uplift.stakes(), listing.tree.event is not None
    words, is_raised = study.words, listing.tree.action.goal == "raise"
    if is_rate:
        label = "Value of one more" if is_raised else "Value of preventing one"
        gained = f"for one {'more' if is_raised else 'fewer'} of the {words.plural} that {words.outcome}"
    else:
        label, gained = (
            "Value of one unit",
            f"for one unit {'more' if is_raised else 'less'} of {words.outcome}",
        )
    with (toolbar := layout.toolbar()):
        stakes_controls(stakes, label, gained)
    if not study.decision.has_stakes:
        text.info("These amounts are examples. Give your own.")
    try:
        stakes.check(is_rate)
    except InputError as problem:
        text.error(problem)
        return
    best = listing.recommended(stakes)
    with toolbar:
        is_idle, stop = best.n_listed in (0, listing.n_listed), partial(decide.stop_at, best.cutoff)
        fields.button("recommended cut-off", "Use the recommended cut-off", stop, disabled=is_idle)
    text.heading(uplift_list.earns(listing, stakes))
    text.say(uplift_list.recommendation(listing, stakes))
    chart(uplift_profit_curve(listing, stakes), "profit", "Profit by how many rows are acted on")
    decide.formulas(list_working(listing, stakes), study)


def _segments_panel(listing: UpliftList) -> None:
    text.say(uplift.segments(listing.finding))
    segments_panel(listing.tree)
    if listing.tree.steps:
        text.caption(
            "These are the tree’s own rows. The answer above comes from rows that it never saw, so the two "
            "can differ, and that one is the one to quote."
        )


def _other_lists(listing: UpliftList, study: Study) -> None:
    with layout.toolbar():
        if listing.tree.event is not None and uplift_list.own_rows(listing):
            label = text.literal(f"Call list without those that {study.words.outcome}")
            layout.download_rows(label, partial(call_list, study, True), "call-list.csv", study)
        if listing.finding.harmed:
            label = "Do-not-call list: those that it harms"
            layout.download_rows(label, partial(harmed_rows, study), "do-not-call.csv", study)


def show(study: Study) -> None:
    answer = st.container()
    with (toolbar := layout.toolbar()):
        _AT_RANDOM.toggle()
        goal_control(study)
    try:
        listing = study.uplift.listing()
    except InputError as problem:
        with answer:
            (text.error if study.uplift.goal else text.info)(str(problem))
        page_link("change", "Open Change to choose the groups")
        return
    with toolbar:
        decide.depth_control(listing)
        decide.among_control(study)
        decide.call_list_button(study)
    with answer:
        text.headline(uplift_list.answer(listing))
        if sure := uplift_list.how_sure(listing):
            text.say(sure)
        imbalance_warning(listing.finding)
        if traits := sensitive_in([listing.tree]):
            text.info(sensitive_columns(traits))
    chart(gained_curve(listing), "gains", "The outcomes gained, by how many rows are acted on")
    said = uplift_list.call_list(listing, study.analysis.decision), cut_short(listing.n_listed, study.data)
    text.say(" ".join(filter(None, [*said, uplift_list.own_rows(listing)])))
    _other_lists(listing, study)
    text.caption(
        f"A row’s score is {uplift.prediction_meaning(listing.tree)}. The Change page shows the tree."
    )
    panels = {
        "Profit": lambda: _profit_panel(listing, study),
        "Segments": lambda: _segments_panel(listing),
        "By group": lambda: by_group.shares_panel(study),
        "Use": lambda: decide.use_panel(study),
    }
    layout.tabs("decide_tab", panels)

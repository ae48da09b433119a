"""The list to act on: which model orders it, where it stops, what it holds, and whether it lasts."""

import math
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from infogain.analysis.listing import Listing
from infogain.analysis.policy import Policy
from infogain.analysis.study import Study
from infogain.analysis.uplift import UpliftList
from infogain.charts.gains import predicted_against_actual
from infogain.explain import cautions, decision
from infogain.explain.engines import cut_short
from infogain.explain.score_working import list_working
from infogain.explain.working import Line
from infogain.export import lists
from infogain.export.snippets import decision_snippet, uplift_snippet
from infogain.models.kinds import MODEL_KINDS
from infogain.models.scorecard.fitting import objection
from infogain.models.scorecard.model import Scorecard
from infogain.ui.panels import question, uplift_tree
from infogain.ui.panels.by_group import by_group_panel
from infogain.ui.panels.saved import save_panel
from infogain.ui.panels.scores import scores_panel
from infogain.ui.panels.use_file import file_panel
from infogain.ui.panels.use_row import row_panel
from infogain.ui.panels.use_sql import sql_panel
from infogain.ui.state import current, session
from infogain.ui.widgets import controls, fields, layout, text
from infogain.ui.widgets.chart import chart
from infogain.ui.widgets.decimals import decimal
from infogain.ui.widgets.setting import Setting
from infogain.ui.widgets.view import Choice
from infogain.wording import quoted

MODEL = Setting("model")
_BY = Setting("list_by")
_PERCENT = Setting("top")
_ROWS = Setting("top_rows")
_CUTOFF = Setting("cutoff")
_COUNTS_OF = Choice(
    "counts_of",
    "Counts of",
    "list",
    {"list": "Your list", "tenths": "Each tenth", "groups": "By group", "model": "The whole model"},
)
_USE_ON = Choice(
    "use_on",
    "Use it on",
    "row",
    {"row": "One row", "file": "A file", "sql": "A database", "python": "Python", "save": "Save it"},
)


def model_control(study: Study) -> None:
    titles = {kind: MODEL_KINDS[kind].title for kind in study.models.kinds}
    about = text.literal(f"{MODEL.help} {objection(study.data.schema)}")
    fields.select(MODEL.key, MODEL.label, titles, study.decision.kind, MODEL.set, help=about, width=190)


def stop_at(cutoff: float) -> None:
    _CUTOFF.set(cutoff)
    _BY.set("cutoff")


def depth_control(listing: Listing | UpliftList) -> None:
    share, n_listed, cutoff = listing.share, listing.n_listed, listing.cutoff

    def switch_to(way: str) -> None:
        """Switch between a share, rows and a cut-off, and keep the list where it is, unless it is empty."""
        if way == "share" and n_listed:
            _PERCENT.set(max(round(100 * share), 1))
        elif way == "rows" and n_listed:
            _ROWS.set(n_listed)
        elif way == "cutoff":
            _CUTOFF.set(cutoff if math.isfinite(cutoff) else None)
        _BY.set(way)

    fields.segments(_BY.key, _BY.label, _BY.titles, _BY.get(), switch_to)
    if _BY.get() == "share":
        fields.slider(_PERCENT.key, _PERCENT.label, 1, 100, _PERCENT.get(), _PERCENT.set, format="%d%%")
    elif _BY.get() == "rows":
        _ROWS.number(step=decision.round_step(listing.n_rows, least=1), width=200)
    elif isinstance(listing, Listing) and isinstance(listing.model, Scorecard) and listing.model.columns:
        _total_control(listing, listing.model)
    else:
        typed = _CUTOFF.get()
        shown = typed if typed is not None else cutoff if math.isfinite(cutoff) else 0.0
        is_chance = isinstance(listing, Listing) and not listing.judged.is_numeric
        label = "Lowest chance to act on, 0 to 1" if is_chance else _CUTOFF.label
        low, high = (0, 1) if is_chance else (-math.inf, math.inf)
        decimal(
            _CUTOFF.key, label, shown, _CUTOFF.set, mark=current.decimal_mark(), low=low, high=high, width=210
        )


def _total_control(listing: Listing, card: Scorecard) -> None:
    """A card's cut-off is typed in points. It is kept as a chance, which lies between two totals."""
    event = listing.judged.event_index
    label, outside = ("Lowest", -0.5) if event == card.event_place else ("Highest", 0.5)

    def end_at(total: int | None) -> None:
        if total is not None:
            _CUTOFF.set(float(card.estimates_at(np.array([total + outside]))[0, event]))

    total = ends[0] if (ends := decision.last_total(listing)) else None
    label = f"{label} total of points to act on"
    fields.number("cutoff total", label, 0, card.highest_total, total, end_at, width=210)


def among_control(study: Study) -> None:
    if study.data.rows_without_target:
        Setting("list_of").select(width=170)


def call_list_button(study: Study) -> None:
    layout.download_rows("Download call list", partial(lists.call_list, study), "call-list.csv", study)


def notes(listing: Listing, study: Study) -> None:
    """Say which rows are on the list, and which the answer was measured on."""
    ties = decision.ties(listing, study.analysis.decision)
    said = [decision.call_list(listing), ties, cut_short(listing.n_listed, study.data)]
    text.say(" ".join(filter(None, said)))
    is_usual = listing.is_fair and not study.decision.is_by_hand
    basis = f"{decision.basis(listing, study.decision.is_by_hand)} {decision.units(study.data)}"
    (text.caption if is_usual else text.say)(basis)


def formulas(lines: Iterable[Line], study: Study) -> None:
    """Show the working: in view for a lesson, and a click away otherwise."""
    with st.expander("The working") if controls.speaks_plainly(study) else st.container():
        text.working(lines)


def offer(say: Callable[[str], None], sentence: str, label: str, date: str, act: Callable[[], None]) -> None:
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", key=f"offer {label}"):
        say(sentence)
        fields.button(f"{label} {date}", label, act, width=165)


def which_model(study: Study) -> str:
    return f"The ranking is by {MODEL_KINDS[study.decision.kind].noun}."


def offer_better_model(study: Study) -> None:
    if better := study.decision.better_kind():
        names = (MODEL_KINDS[kind].noun for kind in (better, study.decision.kind))
        said = "{} predicts clearly better than {}, which this page is using.".format(*names)
        said += " Compare shows whether a simpler model does as well."
        offer(text.info, said[0].upper() + said[1:], "Use it here", better, partial(MODEL.set, better))


def time_check(study: Study, warnings: DeltaGenerator) -> None:
    """Offer to hold out the latest rows, if there is a date. It is a warning if they differ."""
    shift, found, date = study.dates.level_shift(), study.dates.drift(), study.dates.column
    said = cautions.shifted_level(shift, study.train_test(), study.words) if shift else ""
    if found is None or date is None:
        if said:
            with warnings:
                text.warning(said)
        return
    percent, is_latest = study.dates.latest_percent, study.train_test().holds_out_latest(date)
    later = cautions.later_rows(found, study.train_test()) if found.is_clear else ""

    def hold_out_latest() -> None:
        question.hold_out_by("latest", date)
        session.propose(session.analysis().changed("hold_out.percent", percent))

    def use_parts() -> None:
        question.DATE_PARTS.set(tuple(dict.fromkeys([*question.DATE_PARTS.get(), *dates])))

    def leave_out() -> None:
        controls.leave_out([date])

    if is_latest:
        if later:
            text.say(later)
        with warnings:
            if said:
                text.warning(said)
            if dates := study.dates.used_whole():
                said = f"{cautions.raw_date(dates[0])} Parts such as its weekday come round again."
                offer(text.info, said, "Use the date’s parts", dates[0], use_parts)
            elif shift and date in study.dates.used():
                offer(text.info, cautions.favours_a_period(date), "Leave out", date, leave_out)
    elif said or later:
        with warnings:
            offer(text.warning, f"{said} {later}".strip(), "Hold out the latest", date, hold_out_latest)
    else:
        said = f"If the list is for rows yet to come, check it on the latest by {quoted(date)}."
        offer(text.caption, said, "Hold out the latest", date, hold_out_latest)


def _list_panel(listing: Listing, study: Study) -> None:
    if listing.judged.is_numeric:
        text.say(decision.error(listing))
        figure = predicted_against_actual(listing, *study.decision.some_predictions())
        chart(figure, "predicted", "Predicted amounts against actual ones")
    else:
        text.bullets(decision.confusion(listing))
    formulas(list_working(listing), study)


def counts_panel(listing: Listing, study: Study) -> None:
    shown = _COUNTS_OF.segments(label_visibility="collapsed")
    if shown == "list":
        _list_panel(listing, study)
    elif shown == "groups":
        by_group_panel(study)
    elif shown == "tenths":
        text.caption(decision.tenths(listing))
        text.table(lists.tenths_table(listing))
    else:
        scores_panel({MODEL_KINDS[study.decision.kind].title: listing.model}, study, study.decision.kind)


def use_panel(study: Study) -> None:
    panels: dict[str, Callable[[Policy, Study], None]] = {
        "row": uplift_tree.row_panel if study.uplift.is_on else row_panel,
        "file": file_panel,
        "sql": sql_panel,
    }
    way = _USE_ON.segments(label_visibility="collapsed")
    if way in panels:
        panels[way](study.policy(), study)
    elif way == "save":
        save_panel(study)
    else:
        layout.python((uplift_snippet if study.uplift.is_on else decision_snippet)(study))

"""The sidebar's controls for the question asked: the target, how rows count, and which are held out."""

from functools import partial

import streamlit as st

from infogain.analysis.links import LINKED
from infogain.analysis.loading import Loaded
from infogain.analysis.problem import takes_as_number
from infogain.analysis.record import Analysis
from infogain.analysis.roles import dates_with_parts
from infogain.analysis.screening import unit_plural
from infogain.analysis.study import Study
from infogain.data.notation import Notation
from infogain.data.phrases import as_typed
from infogain.errors import InputError
from infogain.ui.panels.outcome import outcome_control
from infogain.ui.state import current, session
from infogain.ui.widgets import fields, text
from infogain.ui.widgets.setting import Setting
from infogain.wording import quoted

_TARGET = Setting("target")
_TAKEN_AS = Setting("target_as")
_BANDS = Setting("bands")
_CUT = Setting("cut")

_PERCENT = Setting("holdout")
HOLD_BY = Setting("hold_by")
HOLD_COLUMN = Setting("hold_column")
_WEIGHT = Setting("weight")
_COUNTS = Setting("counts_rows")
DATE_PARTS = Setting("date_parts")
UNIT = Setting("unit_column")
_CROSS_VALIDATE = Setting("cross_validate")


def is_guess(target: str) -> bool:
    """Whether the target was neither chosen, nor plainly the outcome."""
    chosen = session.analysis().target
    return not chosen.ask and target not in (chosen.column, session.workspace().defaults.target.column)


def _question(chosen: Analysis) -> tuple[str | None, str | None, bool]:
    """The sheet, the target, and whether it is taken as a number."""
    profile = current.loaded().profiles.get(chosen.target.column or "")
    return (
        chosen.reading.sheet,
        chosen.target.column,
        bool(profile and takes_as_number(profile, chosen.target)),
    )


def _with_target() -> Analysis:
    return session.analysis().changed("target.column", current.target())


def _ask_another(setting: Setting, value: str) -> None:
    """Change the target, or how it is taken. One that was asked about before comes back as it was left."""
    space, left = session.workspace(), _with_target()
    others = [one for one in space.other_targets if _question(one) != _question(left)]
    space.other_targets = [*others, left]
    setting.set(value)
    parts = 2 if setting is _TARGET else 3
    asked = _question(_with_target())[:parts]
    if earlier := [one for one in space.other_targets if _question(one)[:parts] == asked]:
        for path in (LINKED[key].path for key in (*setting.clears, "bands")):
            session.propose(session.analysis().changed(path, earlier[-1].at(path)))


def _target_controls(loaded: Loaded, target: str) -> None:
    choose, take_as = partial(_ask_another, _TARGET), partial(_ask_another, _TAKEN_AS)
    fields.select(_TARGET.key, _TARGET.label, list(loaded.profiles), target, choose, help=_TARGET.help)
    if is_guess(target):
        text.caption("This is a guess. Change it if it is wrong.")
    profile = loaded.profiles[target]
    is_number = takes_as_number(profile, session.analysis().target)
    if profile.kind == "number" and profile.distinct > 2:
        titles = {"number": "A number", "classes": "Bands" if profile.continuous else "Classes"}
        shown = "number" if is_number else "classes"
        fields.segments(_TAKEN_AS.key, _TAKEN_AS.label, titles, shown, take_as, label_visibility="collapsed")
    if profile.continuous and not is_number:
        with st.container(horizontal=True, wrap=False):
            _BANDS.number()
            cut_at = partial(_cut_at, loaded.table.notations.get(target))
            fields.text(_CUT.key, _CUT.label, _CUT.get(), cut_at, help=_CUT.help, placeholder="a value")


def _cut_at(notation: Notation | None, typed: str) -> None:
    _CUT.set(as_typed(notation, typed))


def _event_control() -> None:
    try:
        study = current.unwatched_study()
    except InputError:  # The page says what is wrong.
        return
    outcome_control(study)


def _or_none(names: list[str], none: str) -> dict[str | None, str]:
    """The names as choices, after one for None that is titled `none`."""
    return {None: none} | {name: name if name != none else f"{name} " for name in names}


def _optional_control(setting: Setting, label: str, names: list[str], none: str) -> None:
    """Draw a picker that may be left at `none`. A choice not among `names` stays listed, to be undone."""
    chosen = setting.get() or None
    choices = _or_none([*names, chosen] if chosen else names, none)
    fields.select(setting.key, label, choices, chosen, setting.set, help=setting.help)


def hold_out_by(way: str, column: str | None) -> None:
    HOLD_BY.set(way)
    HOLD_COLUMN.set(column)


def _cyclic_dates(loaded: Loaded, target: str) -> list[str]:
    dates = session.cache().get("date parts", loaded.key, partial(dates_with_parts, loaded.table.frame))
    return [name for name in dates if name != target]


def _row_controls(loaded: Loaded, target: str) -> None:
    others = [profile for name, profile in loaded.profiles.items() if name != target]
    dates = [profile.name for profile in others if profile.kind == "date"]
    numbers = [profile.name for profile in others if profile.kind == "number"]
    _PERCENT.number(step=5)

    def choose_way(way: str) -> None:
        hold_out_by(way, dates[0] if way == "latest" and dates else None)

    fields.segments(HOLD_BY.key, HOLD_BY.label, HOLD_BY.titles, HOLD_BY.get(), choose_way, help=HOLD_BY.help)
    if HOLD_BY.get() != "random":
        by_time = HOLD_BY.get() == "latest"
        names = dates + numbers if by_time else [profile.name for profile in others]
        _optional_control(HOLD_COLUMN, "Ordered by" if by_time else "Grouped by", names, "Choose a column")
        if not HOLD_COLUMN.get():
            text.caption("Until a column is chosen, rows are held out at random.")
    else:
        _CROSS_VALIDATE.toggle()
    if not loaded.source.engine:
        repeating = [profile.name for profile in others if 1 < profile.distinct < loaded.n_rows]
        _optional_control(UNIT, UNIT.label, repeating, "None: each row stands alone")
    _optional_control(_WEIGHT, _WEIGHT.label, numbers, "None: every row counts once")
    if _WEIGHT.get():
        _COUNTS.toggle()
    if cyclic := _cyclic_dates(loaded, target):
        chosen = [name for name in DATE_PARTS.get() if name in cyclic]
        fields.multiselect(
            DATE_PARTS.key,
            DATE_PARTS.label,
            cyclic,
            chosen,
            lambda names: DATE_PARTS.set(tuple(names)),
            help=DATE_PARTS.help,
            placeholder="None: dates stay whole",
        )


def _in_force() -> str:
    """A caption for the hold-out and weights, which change every answer but hide in a popover."""
    chosen, said = session.analysis(), []
    if chosen.hold_out.by != "random" and chosen.hold_out.column and chosen.hold_out.percent:
        which = "the latest by" if chosen.hold_out.by == "latest" else "whole groups of"
        said.append(f"Holding out {which} {quoted(chosen.hold_out.column)}.")
    if chosen.unit and chosen.unit in current.loaded().profiles.keys() - {current.target()}:
        said.append(f"Counting {unit_plural(chosen.unit) or 'units'}, by {quoted(chosen.unit)}.")
    if chosen.weights.column:
        verb = "Counted" if chosen.weights.counts_rows else "Weighted"
        said.append(f"{verb} by {quoted(chosen.weights.column)}.")
    return " ".join(said)


def date_suggestions(study: Study) -> None:
    """Offer to hold out by a date and to use its parts, until that is done."""
    if study.is_tiny or (date := study.dates.column) is None:
        return
    offers = {}
    if not study.fold_by and study.analysis.hold_out.percent:
        offers["Hold out the latest rows"] = partial(hold_out_by, "latest", date)
    is_whole = date not in DATE_PARTS.get() and date not in study.problem.unused
    if is_whole and date in _cyclic_dates(study.problem.loaded, study.data.target):
        offers["Use its hour, weekday or month"] = partial(DATE_PARTS.set, (*DATE_PARTS.get(), date))
    if offers:
        with st.container(horizontal=True, vertical_alignment="center"):
            said = f"{quoted(date)} is a date. If the model is for rows yet to come:"
            st.markdown(text.literal(said), width="content")
            for label, act in offers.items():
                fields.button(f"{label} {date}", label, act)


def question_controls() -> None:
    loaded, target = current.loaded(), current.target()
    if current.must_ask():
        names, about = list(loaded.profiles), _TARGET.help
        fields.select(
            _TARGET.key, _TARGET.label, names, None, _TARGET.set, help=about, placeholder="Not chosen"
        )
        return
    with st.container():  # So that the popover keeps its place, and stays open, as these come and go.
        _target_controls(loaded, target)
        _event_control()
    with st.popover("Hold-out and weights", icon=":material/call_split:", width="stretch"):
        _row_controls(loaded, target)
    if said := _in_force():
        text.caption(said)

"""The Ranking page's warnings, with the buttons that leave a column out or put it back."""

from functools import partial
from typing import NamedTuple

import streamlit as st

from infogain.analysis.loading import COUNTS, LEFT_OUT, UNITS, WEIGHTS
from infogain.analysis.results import RankingResult
from infogain.analysis.roles import dates_with_parts
from infogain.analysis.study import Study
from infogain.explain import drivers
from infogain.ranking.flags import FLAG_TITLES
from infogain.ui.widgets import controls, fields, text
from infogain.ui.widgets.setting import Setting
from infogain.wording import listed, quoted, shortened

_MAX_WARNINGS = 15
_DATE_PARTS = Setting("date_parts")


class _Row(NamedTuple):
    name: str
    title: str
    reason: str = ""


def _column_rows(rows: list[_Row], study: Study, use: bool) -> None:
    action = "Put back" if use else "Leave out"
    for name, title, reason in rows[:_MAX_WARNINGS]:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            if (column := _source(name, study)) != name and not use:
                reason += f" Leaving it out leaves out every part of {quoted(column)}."
            fields.button(
                f"{action} {name} {title}", action, partial(controls.USE.put, column, use), width=110
            )
            st.markdown(f"**{text.literal(f'{quoted(name)}: {title}.')}** {text.literal(reason)}")
    if len(rows) > _MAX_WARNINGS:
        text.caption(f"Also {listed([quoted(row.name) for row in rows[_MAX_WARNINGS:]], 10)}.")


def _source(name: str, study: Study) -> str:
    data = study.data
    return data.schema.fields[data.index_of(name)].source if name in data.attributes else name


def set_aside(study: Study) -> list[_Row]:
    """The columns that were out of use from the start, as warnings."""
    profiles, leaked = study.problem.loaded.profiles, dict(study.problem.screened.leaks)

    def title(name: str) -> str:
        if name in leaked:
            return FLAG_TITLES["leak"]
        return FLAG_TITLES["identifier"] if profiles[name].names_rows else "set aside"

    return [
        _Row(name, title(name), reason)
        for name, reason in study.problem.unused.items()
        if reason not in (LEFT_OUT, WEIGHTS, COUNTS, UNITS)
    ]


def _flags(study: Study) -> tuple[list[drivers.Flagged], list[drivers.Flagged]]:
    """The flags that hold for the table, on which Leave out acts, and those of the segment alone."""
    flags = drivers.warnings(study.ranking.in_segment().table())
    everywhere = {f[:2] for f in drivers.warnings(study.ranking.table())}
    local = [f for f in flags if f.flag != "leak" and f[:2] not in everywhere]
    return [f for f in flags if f not in local], local


def leave_out_button(name: str, study: Study) -> None:
    """Draw Leave out for an attribute, if it is flagged."""
    if any(f.attribute == name for f in _flags(study)[0]):
        column = _source(name, study)
        label = "Leave out" if column == name else "Leave out its column"
        fields.button(f"Leave out {name}", label, partial(controls.USE.put, column, False))


def passed_over(result: RankingResult, study: Study) -> None:
    """Say why a leak or a date is not the headline, and offer a date's parts."""
    if not (said := drivers.passed_over(result)):
        return
    frame, chosen = study.problem.loaded.table.frame, _DATE_PARTS.get()
    whole = [name for name in result.dates if name not in chosen]
    cyclic = study.cached("Looking for cycles", tuple(whole), lambda _: dates_with_parts(frame[whole]))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(text.literal(said), width="content")
        for name in cyclic[:2]:
            label = text.literal(f"Use the hour, weekday or month of {shortened(name, 24)}")
            fields.button(f"parts of {name}", label, partial(_DATE_PARTS.set, (*chosen, name)))


def _leave_out_rows(rows: list[_Row], study: Study, together: list[str], label: str) -> None:
    """Draw the rows, and one button for those named in `together` if they are several."""
    _column_rows(rows, study, use=False)
    if len(names := [name for name in dict.fromkeys(together) if _source(name, study) == name]) > 2:
        fields.button(f"leave out {names}", label, partial(controls.leave_out, names))


def _weak_columns(weak: list[drivers.Flagged], study: Study) -> None:
    """List the columns that show nothing alone. Each half of an XOR is one, and is worth keeping."""
    partners = study.ranking.in_segment().pairs().partners
    paired = [
        _Row(name, "worth keeping", f"It shows no clear sign alone, but does with {quoted(partners[name])}.")
        for name, *_ in weak
        if name in partners
    ]
    alone = [_Row(f.attribute, f.title) for f in weak if f.attribute not in partners]
    text.say("A column with no clear sign may yet tell something, with more rows or beside others.")
    _leave_out_rows(paired + alone, study, [row.name for row in alone], "Leave out all with no clear sign")


def warnings_panel(study: Study) -> None:
    (flags, local), result = _flags(study), study.ranking.in_segment().result()
    rows = [_Row(f.attribute, f.title, f.reason) for f in flags if f.flag != "chance"]
    if too_few := drivers.unchecked(result):
        text.say(f"{too_few} Make sure that each column is known before the outcome.")
    elif not drivers.suspects(result.table):
        text.say("No attribute in use looks like a leak, an identifier or a duplicate.")
    _leave_out_rows(rows, study, [row.name for row in rows], "Leave out all of these")
    left_out = [_Row(name, "left out") for name, why in study.problem.unused.items() if why == LEFT_OUT]
    _column_rows(set_aside(study) + left_out, study, use=True)
    if local:
        named = listed([f"{quoted(f.attribute)} ({f.title})" for f in local], 30)
        text.say(f"Only within this segment: {named}.")
    if weak := [f for f in flags if f.flag == "chance"]:
        _weak_columns(weak, study)

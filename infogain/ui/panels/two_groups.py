"""The controls that choose the two groups of rows on the Change page."""

from dataclasses import replace
from functools import partial
from typing import Any

from infogain.analysis.study import Study
from infogain.change.groups import THROUGH, range_as_typed, short_period_name
from infogain.data.fields import Field
from infogain.ui.state import session
from infogain.ui.widgets import fields, text
from infogain.ui.widgets.setting import Setting
from infogain.wording import quoted

_COLUMN, _PERIOD, _AT_RANDOM = Setting("compare_by"), Setting("period"), Setting("at_random")
_SIDES = Setting("before"), Setting("after")
_LENGTHS = {"month": "Month", "quarter": "Quarter", "year": "Year", "typed": "Typed ranges"}
_RANGE_HELP = f"A value, or a range such as `10{THROUGH}20` or `10{THROUGH}`. Both ends are included."
_DATE_HELP = f"A period such as `2024-03` or `2024-Q1`, or a range such as `2024-03-01{THROUGH}2024-03-15`."


def choose(column: str, setting: Setting, value: Any) -> None:
    """Change an option, and put the column on screen into the record, so that a link need not guess it."""
    _record(column=column)
    setting.set(value)


def _record(**choices: Any) -> None:
    analysis = session.analysis()
    session.propose(replace(analysis, compared=replace(analysis.compared, **choices)))


def choose_pair(column: str, before: str, after: str) -> None:
    choose(column, _SIDES[0], before)
    _SIDES[1].set(after)


def _choose_side(column: str, pair: tuple[str, str], side: int, value: str) -> None:
    """Choosing the other side's value swaps the two."""
    other = pair[side] if value == pair[1 - side] else pair[1 - side]
    choose_pair(column, *((other, value) if side else (value, other)))


def _type_side(field: Field, pair: tuple[str, str], side: int, typed: str) -> None:
    _choose_side(field.name, pair, side, range_as_typed(field, typed))


def _choose_period(column: str, pair: tuple[str, str], length: str) -> None:
    choose(column, _PERIOD, length)
    before, after = pair if length == "typed" else ("", "")
    _record(before=before, after=after)


def _choose_column(column: str) -> None:
    _COLUMN.set(column)
    _record(before="", after="", at_random=False)  # A sample's defaults are for its own column.


def _choose_at_random(column: str, control: str | None, is_on: bool) -> None:
    """A value that merely stood first in a comparison has not thereby been named the control."""
    choose(column, _AT_RANDOM, is_on)
    if is_on and session.analysis().compared.before != control:
        _record(before="", after="")


def ask_for_control(study: Study) -> None:
    text.headline(f"Which value of {quoted(study.change.column)} is the control?")
    text.say(
        "Choose the group that did not get the action. The labels do not tell, "
        "and a wrong guess would turn help into harm."
    )


def controls(study: Study) -> None:
    jobs, at_random = study.change, study.analysis.compared.at_random
    column = jobs.column
    fields.select(_COLUMN.key, _COLUMN.label, jobs.columns, column, _choose_column, width=140)
    paired = jobs.pairing()
    pair, is_date = (paired.before, paired.after), paired.field.kind == "date"
    if paired.timeline:
        length = paired.timeline.length if paired.values else "typed"
        fields.select(
            _PERIOD.key, _PERIOD.label, _LENGTHS, length, partial(_choose_period, column, pair), width=105
        )
    labels = (
        ("Control", "Treated") if at_random else ("Before", "After") if paired.is_in_time else ("From", "To")
    )
    for side, (setting, label) in enumerate(zip(_SIDES, labels, strict=True)):
        report = partial(_choose_side, column, pair, side)
        if jobs.lacks_control:
            fields.select(setting.key, label, paired.values or pair, None, report, width=200)
            break
        if paired.values:
            values = dict.fromkeys([*paired.values[:: -1 if is_date else 1], pair[side]])
            titles = {value: short_period_name(value) if is_date else value for value in values}
            fields.select(setting.key, label, titles, pair[side], report, width=140)
        else:
            report = partial(_type_side, paired.field, pair, side)
            fields.text(
                setting.key, label, pair[side], report, help=_DATE_HELP if is_date else _RANGE_HELP, width=205
            )
    if at_random or not is_date:
        report = partial(_choose_at_random, column, paired.control)
        fields.toggle(_AT_RANDOM.key, _AT_RANDOM.label, at_random, report, help=_AT_RANDOM.help)

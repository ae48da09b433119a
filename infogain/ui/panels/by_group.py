"""By group: how the list treats the groups of any column."""

from collections.abc import Callable
from functools import partial

from infogain.analysis.grouped import ByGroupResult
from infogain.analysis.study import Study
from infogain.charts.groups_on_list import by_group_chart
from infogain.errors import InputError
from infogain.explain import groups
from infogain.ui.widgets import controls, fields, layout, text
from infogain.ui.widgets.chart import chart
from infogain.ui.widgets.setting import Setting
from infogain.ui.widgets.view import Text
from infogain.wording import shortened

_COLUMN = Setting("by_group")


def sensitive_notice(study: Study) -> None:
    """Say if the list rests on a column that looks like sex, age or ethnicity, and offer its groups."""
    if not (traits := study.groups.sensitive()):
        return

    def show() -> None:
        _COLUMN.set(study.groups.chosen if study.groups.chosen in traits else next(iter(traits)))
        Text("decide_tab", "", "").set("counts")
        Text("counts_of", "", "").set("groups")

    text.info(groups.sensitive_columns(traits))
    with layout.toolbar():
        fields.button("see by group", "See it by group", show)
        for name in traits:
            label = f"Leave out {text.literal(shortened(name, 30))}"
            fields.button(f"leave out sensitive {name}", label, partial(controls.leave_out, [name]))


def by_group_panel(study: Study) -> None:
    _panel(study, study.groups.result, groups.meanings)


def shares_panel(study: Study) -> None:
    """Draw only each group's share on the list, for a model of an action's effect."""
    _panel(study, study.groups.shares, lambda _: groups.ONLY_SHARES)


def _panel(
    study: Study, result: Callable[[str], ByGroupResult], meanings: Callable[[ByGroupResult], str]
) -> None:
    name, titles = study.groups.chosen, {name: shortened(name, 60) for name in study.groups.columns}
    choices = {None: "Choose a column"} | titles
    fields.select(_COLUMN.key, _COLUMN.label, choices, name, _COLUMN.set, help=_COLUMN.help, width=280)
    if name is None:
        text.say("See how the list treats each group of a column, whether or not the model uses it.")
        return
    try:
        found = result(name)
    except InputError as problem:
        text.info(str(problem))
        return
    text.heading(groups.answer(found))
    if len(details := groups.details(found)) > 1:
        text.bullets(details)
    elif details:
        text.say(details[0])
    chart(by_group_chart(found), "by_group", "Each group’s figures, with their intervals")
    text.table(groups.groups_table(found))
    text.say(groups.NO_VERDICT)
    text.caption(f"{meanings(found)} {groups.basis(found)}")

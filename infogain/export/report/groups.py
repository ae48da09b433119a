"""The report's section on how the list treats each group."""

from contextlib import suppress

from infogain.analysis.study import Study
from infogain.charts.groups_on_list import by_group_chart
from infogain.errors import InputError
from infogain.explain import effects, groups
from infogain.export.report.markup import bullets, chart, table, tag
from infogain.models.gradient.model import AdditiveModel


def in_brief(study: Study) -> str:
    """For the first page: the directions that the model keeps, its sensitive columns, and any gap found."""
    model = study.decision.model()
    held = effects.held(model, study.event_index) if isinstance(model, AdditiveModel) else ""
    said = [groups.sensitive_columns(study.groups.sensitive(), is_brief=True)]
    with suppress(InputError):  # The appendix says why there are no groups.
        if (name := study.groups.chosen) and (found := study.groups.result(name)).gaps:
            said += [groups.answer(found), "" if found.is_used else groups.use_of_column(found)]
            said.append("The appendix has each group.")
    return tag("p", held) + tag("p", " ".join(filter(None, said)))


def by_group(study: Study) -> list[str]:
    """The groups of the column that was chosen, if any; and the sensitive columns that the list rests on."""
    notice = tag("p", groups.sensitive_columns(study.groups.sensitive()))
    if (name := study.groups.chosen) is None:
        return [notice]
    found = study.groups.result(name)
    return [
        tag("p", groups.answer(found), "lead"),
        bullets(groups.details(found)),
        chart(by_group_chart(found), "Each group’s figures, with their intervals"),
        table(groups.groups_table(found)),
        notice,
        tag("p", groups.NO_VERDICT),
        tag("p", f"{groups.meanings(found)} {groups.basis(found)}", "note"),
    ]

"""The report's section on how the list treats each group."""

from infogain.analysis.study import Study
from infogain.charts.groups_on_list import by_group_chart
from infogain.explain import groups
from infogain.export.report.markup import bullets, chart, table, tag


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

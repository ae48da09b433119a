"""The report on an experiment. It stands in for the usual one, whose call list would be the wrong one."""

from infogain import __version__
from infogain.analysis.study import Study
from infogain.charts.uplift import gained_curve, uplift_chart
from infogain.errors import InputError
from infogain.explain import cautions, uplift, uplift_list
from infogain.export import uplift as tables
from infogain.export.report.appendix import appendix
from infogain.export.report.markup import chart, table, tag
from infogain.export.snippets import uplift_snippet


def _worth(study: Study) -> str:
    """What the list earns. Empty unless the user gave the stakes, since an example would mislead."""
    if not study.decision.has_stakes:
        return ""
    listing, stakes = study.uplift.listing(), study.uplift.stakes()
    try:
        stakes.check(is_rate=not study.data.schema.is_numeric)
    except InputError as problem:
        return str(problem)
    parts = uplift_list.stakes_said, uplift_list.earns, uplift_list.recommendation
    return " ".join(part(listing, stakes) for part in parts)


def _whom_to_act_on(study: Study) -> list[str]:
    if not study.uplift.goal:
        said = (
            "There is no list, as it was not said whether the action is meant to raise or lower the outcome."
        )
        return [tag("p", f"{said} Say so on the Change page, or with --goal.")]
    listing = study.uplift.listing()
    return [
        tag("p", f"{uplift_list.answer(listing)} {uplift_list.how_sure(listing, beside_segments=True)}"),
        tag("p", _worth(study)),
        chart(gained_curve(listing, 290), "The outcomes gained, by how many rows are acted on"),
        tag("p", uplift_list.call_list(listing, study.analysis.decision), "note"),
        tag("p", uplift_list.own_rows(listing), "note"),
    ]


def _first_page(study: Study) -> list[str]:
    found = study.uplift.finding()
    # Without the heading "Rule", every column wraps, and so the table fits the page.
    segments = tables.segments_table(found.tree, found.has_goal).drop(columns="Segment")
    taken = f"The groups are taken to have been assigned at random. {uplift.balance(found)}"
    return [
        tag("p", uplift.headline(found), "lead"),
        tag("p", uplift.imbalance(found), "grave"),
        tag("p", uplift.overall(found)),
        tag("p", uplift.segments(found)),
        table(segments.rename(columns={"Rule": "Where"})) if found.tree.steps else "",
        tag("p", f"{taken} {uplift.basis(found)} {cautions.set_aside(study.problem)}".strip(), "note"),
        tag("h2", "Whom to act on"),
        *_whom_to_act_on(study),
    ]


def _tree(study: Study) -> list[str]:
    found = study.uplift.finding()
    drawn = chart(uplift_chart(found.tree, has_goal=found.has_goal), "Treated against control, by segment")
    return [drawn, table(tables.steps_table(found).drop(columns="Step")) if found.proposed.steps else ""]


def _balance(study: Study) -> list[str]:
    found = study.uplift.finding()
    return [tag("p", uplift.balance(found)), table(tables.balance_table(found)) if found.gaps else ""]


def _python(study: Study) -> list[str]:
    return [tag("pre", uplift_snippet(study)), tag("p", f"Made with infogain {__version__}.", "note")]


def hint(study: Study) -> str:
    """For the ordinary report, a warning that the table looks like an experiment. Else empty."""
    column = study.uplift.likely_action() if study.data.varies else None
    how = "For the right list, turn on “Assigned at random” on the Change page, or give --by and --at-random."
    return tag("p", f"{uplift_list.hint(column)} {how}", "grave") if column else ""


def report_parts(study: Study) -> tuple[str, list[str], list[str]]:
    """What the report is about, its first page and its appendix."""
    about = f"what {study.uplift.finding().tree.action.column} does to {study.data.target}"
    sections = {"The uplift tree": _tree, "Balance": _balance, "Python": _python}
    return about, _first_page(study), appendix(study, sections)

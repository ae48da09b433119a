"""The report's section on why the figure differs between two groups."""

from infogain.analysis.comparing import ChangeResult
from infogain.analysis.study import Study
from infogain.analysis.study.change import workable
from infogain.charts.difference import over_time, waterfall
from infogain.errors import InputError
from infogain.explain import difference
from infogain.explain.difference_working import about, counts_table, parts_table, working_table
from infogain.export.report.markup import chart, table, tag
from infogain.export.snippets import change_snippet


def _heading(result: ChangeResult) -> str:
    before, after = difference.side_names(result)
    return f"{result.difference.schema.target}, {after} against {before}"


def _finding(result: ChangeResult) -> list[str]:
    """The sentence, its cautions, the waterfall and the parts."""
    said = difference.levels(result), difference.passed_over(result), difference.one_sided(result)
    line = over_time(result, 200)
    return [
        tag("p", difference.headline(result), "lead"),
        *(tag("p", caution, "grave") for caution in difference.cautions(result)),
        tag("p", " ".join(filter(None, said))),
        chart(waterfall(result), "A waterfall from the first figure to the second"),
        table(parts_table(result, as_text=True)),
        chart(line, "The figure in each period") if line else "",
        tag("p", f"{difference.NO_PROOF} {difference.restating(result)}", "note"),
    ]


def _parts(study: Study) -> list[str]:
    """Each part's counts and working."""
    result, pieces = workable(study)[0].change.result(), []
    for part in result.difference.bars:
        pieces += [tag("h3", part.label), tag("p", about(result, part)), table(counts_table(result, part))]
        pieces += [table(working_table(result, part))] if part.role != "luck" else []
    return pieces


def _python(study: Study) -> list[str]:
    return [tag("pre", change_snippet(workable(study)[0]))]


SECTIONS = {"The rows behind the parts": _parts, "The comparison in Python": _python}


def asked(study: Study) -> tuple[str, list[str]]:
    """The heading and the first page for the comparison that the user made."""
    try:
        study, trouble = workable(study)
    except InputError as problem:
        return f"what changed in {study.data.target}", [tag("p", str(problem), "grave")]
    result = study.change.result()
    return _heading(result), [tag("p", trouble, "grave"), *_finding(result)]


def unasked(study: Study) -> list[str]:
    """The latest period against the one before, for the appendix. Empty if there are no periods."""
    try:
        result = study.change.result() if study.change.pairing().is_in_time else None
    except InputError:
        return []
    return [tag("h2", f"What changed: {_heading(result)}"), *_finding(result)] if result else []

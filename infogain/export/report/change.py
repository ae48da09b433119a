"""The report's section on why the figure differs between two groups."""

from infogain.analysis.comparing import ChangeResult
from infogain.analysis.study import Study
from infogain.analysis.study.change import workable
from infogain.charts.difference import over_time, waterfall
from infogain.errors import InputError
from infogain.explain import difference
from infogain.explain.difference_working import counts_table, parts_table
from infogain.export.report.markup import chart, table, tag

_MOST_TABLES = 3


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


def _counts(result: ChangeResult) -> list[str]:
    """The rows behind the largest parts."""
    named = sorted((part for part in result.difference.bars if part.attributes), key=lambda p: -abs(p.amount))
    pieces = (
        (tag("h3", part.label), tag("p", difference.about(result, part)), table(counts_table(result, part)))
        for part in named[:_MOST_TABLES]
    )
    return [piece for own in pieces for piece in own]


def asked(study: Study) -> tuple[str, list[str], list[str]]:
    """The comparison that the user made: its heading, its page, and the counts behind it."""
    try:
        study, trouble = workable(study)
    except InputError as problem:
        return f"what changed in {study.data.target}", [tag("p", str(problem), "grave")], []
    result = study.change.result()
    counts = _counts(result)
    behind = [tag("h1", "The rows behind the parts"), *counts] if counts else []
    return _heading(result), [tag("p", trouble, "grave"), *_finding(result)], behind


def unasked(study: Study) -> list[str]:
    """The latest period against the one before, for the appendix. Empty if there are no periods."""
    try:
        result = study.change.result() if study.change.pairing().is_in_time else None
    except InputError:
        return []
    return [tag("h2", f"What changed: {_heading(result)}"), *_finding(result)] if result else []

"""One HTML file that opens offline: a first page for whoever decides, and an appendix for whoever checks."""

from infogain.analysis.record import Decision
from infogain.analysis.study import Study
from infogain.export.report import change, markup, uplift
from infogain.export.report.appendix import appendix
from infogain.export.report.first_page import first_page


def report(study: Study, title: str, list_first: bool = False, compares: bool = True) -> str:
    """The report as HTML. `title` names the table. `list_first` leads with the list, as for a saved model.

    Unless it `compares` the kinds of model, it has only the one in use.
    """
    table = study.problem.loaded.table
    if len(table.sheets) > 1:
        title += f", {table.sheet}"
    if study.uplift.is_on:
        about, first, rest = uplift.report_parts(study)
        return markup.document(f"{title}: {about}", first, rest)
    predicts = f"what predicts {study.data.target}"
    if study.change.is_chosen:
        (heading, page), later = change.asked(study), appendix(study, change.SECTIONS)
        if study.analysis.decision != Decision():  # Whoever set up a list on Decide wants that too.
            whole = markup.tag("h1", f"Next, on all the rows: {predicts}")
            later = [*later, whole, uplift.hint(study), *first_page(study, False, compares)]
            later += appendix(study, None, compares)
        return markup.document(f"{title}: {heading}", page, later)
    page = [uplift.hint(study), *first_page(study, list_first, compares)]
    later = [*appendix(study, None, compares), *change.unasked(study)]
    return markup.document(f"{title}: {predicts}", page, later)

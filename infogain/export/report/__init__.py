"""One HTML file that opens offline: a first page for whoever decides, and an appendix for whoever checks."""

from infogain.analysis.study import Study
from infogain.export.report import markup
from infogain.export.report.appendix import appendix
from infogain.export.report.first_page import first_page


def report(study: Study, title: str) -> str:
    """The report as HTML. `title` names the table."""
    table = study.problem.loaded.table
    if len(table.sheets) > 1:
        title += f", {table.sheet}"
    heading = f"{title}: what predicts {study.data.target}"
    return markup.document(heading, first_page(study), appendix(study))

"""The sidebar of every page: the table, the target and the report."""

import streamlit as st

from infogain.analysis.samples import SAMPLES
from infogain.export.report import report
from infogain.ui import current, fields, reading_options, session, uploads
from infogain.ui.downloads import download_file
from infogain.ui.question import question_controls


def _table_picker() -> None:
    visit = session.visit()
    titles = {key: sample.title for key, sample in SAMPLES.items()} | {session.TYPED: session.TYPED_TITLE}
    titles |= {key: space.title for key, space in session.own_tables().items()}
    fields.select("table", "Table", titles, visit.table, session.use_table, per_table=False)


def _report_button() -> None:
    download_file(
        "Download report",
        lambda: report(current.unwatched_study(), session.workspace().title.removeprefix("File: ")),
        "infogain-report.html",
        "text/html",
        help="The ranking, the tree, boosting and their settings, in one file that opens offline.",
        width="stretch",
    )


def sidebar() -> None:
    with st.sidebar:
        # An upload changes the table and the target, so it is read before their widgets are drawn.
        table, upload, target = st.container(), st.container(), st.container()
        with upload:
            uploads.uploader()
            with st.container():
                in_the_open = reading_options.sheet_and_doubts()
            with st.container(horizontal=True, gap="xsmall"):
                reading_options.other_options(in_the_open)
                uploads.remover()
        with table:
            _table_picker()
        with target:
            question_controls()
        _report_button()

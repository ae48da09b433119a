"""The sidebar of every page: the table, the target and the report."""

import streamlit as st

from infogain.export.report import report
from infogain.ui import current, fields, kept, reading_options, saved, session, uploads
from infogain.ui.connection import connection
from infogain.ui.downloads import download_file
from infogain.ui.question import question_controls


def table_picker(shown: str) -> None:
    fields.select("table", "Table", session.titles(), shown, kept.choose, per_table=False)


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
        table_picker(session.visit().table)
        with st.container():
            connection()
        uploads.uploader()
        with st.container():
            kept.trouble()
            in_the_open = reading_options.sheet_and_doubts()
        with st.container(gap="xsmall"):
            reading_options.other_options(in_the_open)
            kept.kept_list()
        if saved.in_use():
            return
        with st.container():
            question_controls()
        _report_button()

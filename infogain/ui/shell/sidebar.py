"""The sidebar of every page: the table, the target and the report."""

import streamlit as st

from infogain.export.report import report
from infogain.ui.panels.question import question_controls
from infogain.ui.shell import reading_options, stored_tables, uploads
from infogain.ui.shell.connection import connection
from infogain.ui.state import current, saved_models, session
from infogain.ui.widgets import fields
from infogain.ui.widgets.downloads import download_file


def table_picker(shown: str) -> None:
    fields.select("table", "Table", session.titles(), shown, stored_tables.choose, per_table=False)


def _report_button() -> None:
    download_file(
        "Download report",
        lambda: report(current.unwatched_study(), session.workspace().title.removeprefix("File: ")),
        "infogain-report.html",
        "text/html",
        help="The ranking, the tree, boosting and their settings, in one file that opens offline.",
        width="stretch",
        disabled=current.must_ask(),
    )


def sidebar() -> None:
    with st.sidebar:
        table_picker(session.visit().table)
        with st.container():
            connection()
        uploads.uploader()
        with st.container():
            stored_tables.trouble()
            in_the_open = reading_options.sheet_and_doubts()
        with st.container(gap="xsmall"):
            reading_options.other_options(in_the_open)
            stored_tables.stored_list()
        if saved_models.in_use():
            return
        with st.container():
            question_controls()
        _report_button()

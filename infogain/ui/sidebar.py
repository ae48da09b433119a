"""The sidebar of every page: the table, the target and the report."""

from contextlib import suppress

import streamlit as st

from infogain.analysis.samples import SAMPLES
from infogain.errors import InputError
from infogain.export.report import report
from infogain.ui import current, fields, session, uploads
from infogain.ui.question import question_controls


def _table_picker() -> None:
    visit = session.visit()
    titles = {key: sample.title for key, sample in SAMPLES.items()} | {session.TYPED: "Type a table"}
    titles |= {key: space.title for key, space in visit.workspaces.items()}
    fields.select("table", "Table", titles, visit.table, session.use_table, per_table=False)


def _report_button() -> None:
    with suppress(InputError):  # The page says what is wrong.
        study, title = current.unwatched_study(), session.workspace().title.removeprefix("File: ")
        st.download_button(
            "Download report",
            lambda: report(study, title),
            "infogain-report.html",
            "text/html",
            help="The ranking, the tree, boosting and their settings, in one file that opens offline.",
            on_click="ignore",
            icon=":material/download:",
            width="stretch",
        )


def sidebar() -> None:
    with st.sidebar:
        # An upload changes the table and the target, so it is read before their widgets are drawn.
        table, upload, target = st.container(), st.container(), st.container()
        with upload:
            uploads.uploader()
        with table:
            _table_picker()
        with target:
            question_controls()
        _report_button()

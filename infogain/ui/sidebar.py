"""The sidebar of every page: the table, the target and the report."""

from contextlib import suppress

import streamlit as st

from infogain.analysis.samples import SAMPLES
from infogain.errors import InputError
from infogain.export.report import report
from infogain.ui import current, fields, session, uploads
from infogain.ui.setting import Setting

_TARGET = Setting("target", "Target", clears=("cut",), help="The column to predict.")
_BANDS = Setting("bands", "Equal bands", clears=("cut",), help="Two bands part the rows at the median.")
_CUT = Setting("cut", "Or cut at", help="A value of your own, such as 6.5 or 2024-01-31.")


def _table_picker() -> None:
    visit = session.visit()
    titles = {key: sample.title for key, sample in SAMPLES.items()} | {session.TYPED: "Type a table"}
    titles |= {key: space.title for key, space in visit.workspaces.items()}
    fields.select("table", "Table", titles, visit.table, session.use_table, per_table=False)


def _target_picker() -> None:
    profiles, target = current.loaded().profiles, current.target()
    fields.select(_TARGET.key, _TARGET.label, list(profiles), target, _TARGET.set, help=_TARGET.help)
    if profiles[target].continuous:
        st.caption("It is continuous, so it is cut into classes.")
        with st.container(horizontal=True, wrap=False):
            _BANDS.number()
            _CUT.text(placeholder="a value")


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
            _target_picker()
        _report_button()

"""The sidebar of every page: the table, the target and the Download menu."""

import streamlit as st

from infogain.ui.panels.question import question_controls
from infogain.ui.shell import reading_options, stored_tables, uploads
from infogain.ui.shell.connection import connection
from infogain.ui.shell.download_menu import download_menu
from infogain.ui.state import saved_models, session
from infogain.ui.widgets import fields


def table_picker(shown: str) -> None:
    fields.select("table", "Table", session.titles(), shown, stored_tables.choose, per_table=False)


def table_controls() -> None:
    """As much of the sidebar as presenter mode needs to open another table."""
    table_picker(session.visit().table)
    uploads.uploader()
    question_controls()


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
        download_menu()

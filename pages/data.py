"""Set the problem up, and see its first findings."""

import streamlit as st

from infogain.analysis.samples import SAMPLES
from infogain.errors import InputError
from infogain.export.snippets import data_snippet
from infogain.ui.panels import data as panels
from infogain.ui.panels.columns import columns_panel
from infogain.ui.panels.rows import rows_panel
from infogain.ui.shell import router
from infogain.ui.state import current, session
from infogain.ui.widgets import layout, text
from infogain.wording import counted

router.enter()
loaded, study = current.loaded(), None
sample = SAMPLES.get(session.visit().table)
frame, notes = loaded.table.frame, loaded.table.notes

# It is there for any table, or the first edit of a sample would move the grid and take its focus.
introduction = st.container()
if sample:
    introduction.markdown(
        "**infogain** finds which columns tell you about an outcome, which few rules predict it, whether "
        "boosting is worth it, and whom to act on. Pick a table in the sidebar, or upload one."
    )
# A table being typed comes first, so that the findings cannot push it about as they come and go.
if session.visit().table == session.TYPED:
    details, summary = st.container(), st.container()
else:
    summary, details = st.container(), st.container()
with summary:
    try:
        if not current.must_ask():
            study = current.study()
            panels.findings(study)
    except InputError as problem:
        if frame.isna().all(axis=None):
            text.info("Type or paste some rows, and the findings appear here.")
        else:
            text.error(problem)
    if notes:
        with st.expander(f"{counted(len(notes), 'note')} on how the table was read", expanded=not sample):
            text.bullets(notes)
    if sample:
        panels.lesson_links()

# The same tabs whatever the cells hold, since a change of tabs would take the focus from the grid.
tabs = {
    "Rows": lambda: rows_panel(loaded),
    "Columns": lambda: columns_panel(loaded, study),
    "Python": lambda: (
        layout.python(data_snippet(study)) if study else text.say("There is nothing to set up yet.")
    ),
}
with details:
    layout.tabs("data_tab", tabs)

"""How two groups of rows differ, and where: why a figure moved, or what an action changes."""

import streamlit as st

from infogain.errors import InputError
from infogain.explain import findings
from infogain.ui.panels import change, two_files, two_groups, uplift
from infogain.ui.shell import router
from infogain.ui.state import current
from infogain.ui.widgets import layout, text

router.enter()
study = current.study()
if nothing_to_compare := findings.one_class(study.data):
    text.info(nothing_to_compare)
    st.stop()
answer, toolbar = st.container(), layout.toolbar()
two_files.open_stacked()
try:
    with toolbar:
        two_groups.controls(study)
except InputError as problem:
    with answer:
        text.info(f"{problem} Compare by another column, or add a second file.")
    with toolbar:
        two_files.popover()
    st.stop()

if study.change.lacks_control:
    with answer:
        two_groups.ask_for_control(study)
elif study.analysis.compared.at_random:
    uplift.show(study, answer, toolbar)
else:
    change.show(study, answer, toolbar)

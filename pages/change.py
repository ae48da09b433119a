"""How two groups of rows differ, and where: why a figure moved, or what an action changes."""

import streamlit as st

from infogain.ui.shell import router
from infogain.ui.state import current
from infogain.ui.widgets import layout, text
from infogain.ui.widgets.setting import Setting

router.enter()
study = current.study()
answer, toolbar = st.container(), layout.toolbar()
with toolbar:
    Setting("at_random").toggle()

if study.analysis.compared.at_random:
    from infogain.ui.panels import uplift  # type: ignore[attr-defined, unused-ignore]

    uplift.show(study, answer, toolbar)
else:
    groups = study.change.groups()
    with answer:
        text.headline(f"{groups.column}: {groups.before_name} against {groups.after_name}")

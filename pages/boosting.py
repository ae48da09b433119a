"""AdaBoost or gradient boosting, round by round."""

import streamlit as st

from infogain.explain import findings
from infogain.ui.panels import scorecard
from infogain.ui.panels.boosting import adaboost_page
from infogain.ui.panels.gradient import gradient_page
from infogain.ui.shell import old_links, router
from infogain.ui.state import current
from infogain.ui.widgets import controls, layout, text

router.enter()
old_links.to_decide("boosting")
study = current.study()
if nothing_to_predict := findings.one_class(study.data):
    text.info(nothing_to_predict)
    st.stop()

answer, toolbar = st.container(), layout.toolbar()
if not study.data.schema.is_numeric:
    with toolbar:
        controls.booster_control(study.models.booster)
if study.models.booster == "gradient":
    gradient_page(study, answer, toolbar)
else:
    adaboost_page(study, answer, toolbar)
scorecard.pointer(study)

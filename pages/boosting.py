"""AdaBoost or gradient boosting, round by round."""

import streamlit as st

from infogain.explain import findings
from infogain.ui import controls, current, moved, shell, text, widgets
from infogain.ui.panels.boosting import adaboost_page
from infogain.ui.panels.gradient import gradient_page

shell.enter()
moved.to_decide("boosting")
study = current.study()
if nothing_to_predict := findings.one_class(study.data):
    text.info(nothing_to_predict)
    st.stop()

answer, toolbar = st.container(), widgets.toolbar()
if not study.data.schema.is_numeric:
    with toolbar:
        controls.booster_control(study.booster)
if study.booster == "gradient":
    gradient_page(study, answer, toolbar)
else:
    adaboost_page(study, answer, toolbar)

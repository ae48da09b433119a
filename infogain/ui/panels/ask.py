"""What the pages ask about a table: which column to explain, and what to call its rows and its outcome."""

from functools import partial

import streamlit as st

from infogain.analysis.study import Study
from infogain.explain.outcome import shares
from infogain.ui.state import current
from infogain.ui.widgets import fields, text
from infogain.ui.widgets.setting import Setting
from infogain.wording import shortened

_TARGET, _ROW_WORDS, _OUTCOME_WORDS = Setting("target"), Setting("row_words"), Setting("outcome_words")
_OFFERED = 4


def target_question() -> None:
    """Offer the likeliest outcomes as buttons, and every other column in a list."""
    loaded = current.loaded()
    likely = loaded.likely_targets[:_OFFERED]
    text.headline("What do you want to explain?")
    text.say("Choose the outcome. The pages then show which of the other columns predict it.")
    with st.grid(_OFFERED, min_column_width=200):
        for name in likely:
            about = text.literal(shares(loaded.profiles[name]))
            label = f"**{text.literal(shortened(name, 60))}**  \n{about}"
            fields.button(f"explain {name}", label, partial(_TARGET.set, name), width="stretch", wrap=True)
    if others := [name for name in loaded.profiles if name not in likely]:
        label = "Or another column" if likely else "Column"
        fields.select("another target", label, others, None, _TARGET.set, placeholder="Choose one", width=320)


def own_words(study: Study) -> None:
    """Ask, in a popover, for the words that every page then uses for the rows and the outcome."""
    with st.popover("Use your own words", icon=":material/edit:"), st.container(width=320):
        _ROW_WORDS.text(placeholder="such as customers")
        if study.data.schema.is_numeric:
            label, example = "The amount is called", "such as sale price"
        else:
            label, example = "Finish the sentence: “Some of them…”", "such as left, or bought again"
        fields.text(_OUTCOME_WORDS.key, label, _OUTCOME_WORDS.get(), _OUTCOME_WORDS.set, placeholder=example)
        text.caption("Every page and the report then use these words.")

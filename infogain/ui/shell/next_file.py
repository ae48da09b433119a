"""Relate an upload to an earlier table: offer to score it, or say that it took on that table's choices."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import streamlit as st

from infogain.analysis.record import OF_COLUMNS, Reading
from infogain.errors import InputError
from infogain.ui.state import current, saved_models, session
from infogain.ui.widgets import fields, text
from infogain.wording import quoted

_JUST_SENT = "a file was sent to be scored"


def recognise(before: str) -> None:
    """Note which table, if any, could score the file just opened. The one in use `before` is tried first."""
    space = session.workspace()
    if space.source.engine or saved_models.is_saved(space.source):
        return
    columns = session.read(space).profiles.keys()
    for key in dict.fromkeys([before, *reversed(session.own_tables())]):
        other = session.workspace(key)
        if other is space or other.source.engine or saved_models.is_saved(other.source):
            continue
        with suppress(InputError):
            loaded = session.read(other)
            if loaded.profiles.keys() - columns == {target := loaded.target_column(other.analysis.target)}:
                space.follows = key, target
                return


def _score(key: str) -> None:
    space = session.workspace()
    session.use_table(key)
    model_space = session.workspace()
    model_space.to_score, model_space.read_to_score = space.source, Reading()
    model_space.view |= {"decide_tab": "use", "use_on": "file"}
    st.session_state[_JUST_SENT] = True


def was_just_sent() -> bool:
    """True once, after a file has been sent to be scored."""
    return st.session_state.pop(_JUST_SENT, False)


def _settle_choices(are_kept: bool) -> None:
    space = session.workspace()
    space.inherited_from = ""
    if not are_kept:
        fresh = {name: getattr(space.defaults.reading, name) for name in OF_COLUMNS}
        space.analysis = replace(space.defaults, reading=replace(space.analysis.reading, **fresh))


def _say_inherited(title: str) -> None:
    text.info(f"This table has the same columns as the earlier {quoted(title)}, so its choices carried over.")
    with st.container(horizontal=True):
        fields.button("keep the choices", "Keep them", partial(_settle_choices, True))
        fields.button("start fresh", "Start fresh", partial(_settle_choices, False))


def offer() -> None:
    space, spaces = session.workspace(), session.visit().workspaces
    with st.container():
        if space.inherited_from:
            _say_inherited(space.inherited_from.removeprefix("File: "))
        if space.follows is None or space.follows[0] not in spaces:
            return
        key, target = space.follows
        title = quoted(spaces[key].title.removeprefix("File: "))
        said = f"This looks like a file to score: it has the columns of {title}, but not {quoted(target)}."
        text.warning(said if current.must_ask() else f"{said} The page below is about another target.")
        with st.container(horizontal=True):
            label = text.literal(f"Score it with {title}")
            fields.button(f"score with {key}", label, partial(_score, key), type="primary")
            fields.button("by itself", "Analyse it by itself", partial(setattr, space, "follows", None))

"""The sidebar's choice of the outcome: one class of the target, or several together."""

from functools import partial

import streamlit as st

from infogain.analysis.outcome_classes import scale_ends
from infogain.analysis.study import Study
from infogain.ui.state import session
from infogain.ui.widgets import fields, text
from infogain.ui.widgets.setting import Setting
from infogain.wording import listed, quoted

_EVENT, _TOGETHER, _WORDS = Setting("event"), Setting("together"), Setting("outcome_words")
_STAKES = {"cutoff": "the cut-off", "value": "the value of a catch", "cost": "the cost of an action"}

Outcome = str | tuple[str, ...] | None  # One class, several together, or none in particular.


def _choose(target: str, left: Outcome, outcome: Outcome) -> None:
    """Change the outcome, and say what was set for the one that is `left`. Its words come back with it."""
    before, own = {key: Setting(key).get() for key in _STAKES}, session.workspace().outcome_words
    own[target, _classes(left)] = words = _WORDS.get()
    if not isinstance(outcome, str) or _TOGETHER.get():
        _TOGETHER.set(outcome if isinstance(outcome, tuple) else ())
    _EVENT.set(outcome if isinstance(outcome, str) else None)
    _WORDS.set(own.get((target, _classes(outcome)), ""))
    if gone := [name for key, name in _STAKES.items() if before[key] not in (None, Setting(key).get())]:
        st.toast(f"Cleared on Decide, as set for another class: {listed(gone)}.", duration="long")
    if words and not _WORDS.get():
        said = f"Your words {quoted(words)} were for the other outcome. They come back if you return to it."
        st.toast(text.literal(said), duration="long")


def _classes(outcome: Outcome) -> frozenset[str]:
    return frozenset([outcome] if isinstance(outcome, str) else outcome or ())


def outcome_control(study: Study) -> None:
    data = study.data
    rest, joined = data.schema.outcome.members or ((), ())
    names = [*joined, *rest] or list(data.class_names)
    if len(names) == 2 and not joined:
        event = names[study.event_index]
        fields.select(
            _EVENT.key, _EVENT.label, names, event, partial(_choose, data.target, event), help=_EVENT.help
        )
    elif len(names) > 2 or joined:
        _among_many(study, names, joined)


def _among_many(study: Study, names: list[str], joined: tuple[str, ...]) -> None:
    form = study.problem.loaded.table.forms.get(study.data.target)
    order = form.order if form else ()
    names = [*(name for name in order if name in names), *(name for name in names if name not in order)]
    event = _EVENT.get() if _EVENT.get() in names else None
    titles: dict[Outcome, str] = {None: "None in particular"}
    titles |= {pair: title for title, pair in scale_ends(form).items()}
    if joined not in titles:  # Picking this starts the list below with one class.
        titles[joined or (event or names[0],)] = "Several together…"
    titles |= {name: f"{name} " if name in titles.values() else name for name in names}
    choose = partial(_choose, study.data.target, joined or event)
    fields.select(_EVENT.key, _EVENT.label, titles, joined or event, choose, help=_EVENT.help)
    if not joined:
        return
    looks = {"help": _TOGETHER.help, "max_selections": len(names) - 1}
    fields.multiselect(_TOGETHER.key, _TOGETHER.label, names, joined, lambda on: choose(tuple(on)), **looks)
    if _TOGETHER.get() is None:
        text.caption("The target is a scale, so its two lowest answers start as the outcome.")

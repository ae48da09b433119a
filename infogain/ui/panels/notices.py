"""The lines above every page: which columns started set aside, and that rows repeat one unit."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from infogain.analysis.screening import unit_plural
from infogain.analysis.study import Study
from infogain.errors import InputError
from infogain.ui.panels.question import UNIT
from infogain.ui.state import current
from infogain.ui.widgets import controls, fields, text
from infogain.ui.widgets.view import Text
from infogain.wording import listed, quoted, shortened

_ROWS_ALONE = Text("rows_alone", "", "")  # The repeated identifier whose offer was turned down.
_BUTTONS_IN_LINE = 2


def _line(name: str, icon: str, sentence: str) -> DeltaGenerator:
    """Draw a sentence, and give the place for the buttons beside it."""
    line = st.container(horizontal=True, wrap=False, vertical_alignment="center", key=f"offer-{name}")
    line.markdown(f":orange[:material/{icon}:] {text.literal(sentence)}", width="stretch")
    return line


def _set_aside(study: Study) -> None:
    screened, unused, by_hand = study.problem.screened, study.problem.unused, dict(study.analysis.use)
    reasons = {name: why for name, why in screened.reasons.items() if unused.get(name) == why}
    leaks = [name for name, _ in screened.leaks if name in reasons and name not in by_hand]
    codes = [name for name in screened.codes if name in reasons and name not in by_hand]
    if not (names := leaks + codes):
        return
    clauses = [
        f"{listed([quoted(name) for name in some], 3)}, which {one if len(some) == 1 else several}"
        for some, one, several in (
            (leaks, "seems to give the answer away", "seem to give the answer away"),
            (codes, "looks like an identifier", "look like identifiers"),
        )
        if some
    ]
    with _line("set-aside", "block", f"Set aside: {', and '.join(clauses)}."):
        are_few = len(names) <= _BUTTONS_IN_LINE
        with st.container(horizontal=True, width="content") if are_few else st.popover("Put one back"):
            for name in names:
                label = "Put it back" if len(names) == 1 else text.literal(f"Put back {shortened(name, 20)}")
                put_back = partial(controls.USE.put, name, True)
                fields.button(f"put back {name}", label, put_back, help=text.literal(reasons[name]))


def _repeated(study: Study) -> None:
    name, loaded = study.problem.screened.repeated, study.problem.loaded
    if name is None or "unit" in study.problem.options or name == _ROWS_ALONE.get():
        return
    noun = unit_plural(name) or "units"
    units = f"{'about ' if loaded.source.engine else ''}{loaded.profiles[name].distinct:,} {noun}"
    said = (
        f"{quoted(name)} repeats: these {loaded.n_rows:,} rows are {units}, so luck can pass for a finding."
    )
    if engine := loaded.source.engine:
        said += f" {engine} counts rows, not {noun}: give it a table with one row for each."
    with _line("units", "warning", said):
        if not engine:
            fields.button(f"count {name}", f"Treat it as {units}", partial(UNIT.set, name), type="primary")
        fields.button(
            f"rows alone {name}", "Keep counting rows", partial(_ROWS_ALONE.set, name), type="tertiary"
        )


def show() -> None:
    try:
        study = current.unwatched_study()
    except InputError:  # The page says what is wrong.
        return
    _set_aside(study)
    _repeated(study)

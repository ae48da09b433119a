"""The table, problem and study that the visitor's settings describe."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import streamlit as st

from infogain.analysis.problem import Loaded, load, set_up
from infogain.analysis.roles import guess_target
from infogain.analysis.study import Study
from infogain.data.banding import quantile_cuts
from infogain.progress import Progress
from infogain.ui import changes, controls, session
from infogain.ui.options import Choice, Entries, Number, Text

KINDS = ("category", "number", "date")
TYPES = Entries("types", "Types", {}, lambda kind: kind in KINDS)
USE = Entries("use", "In use", {}, lambda used: isinstance(used, bool))
BANDS = Number(
    "bands", "Equal bands", 2, 2, 10, clears=("cut",), help="Two bands part the rows at the median."
)
CUT = Text("cut", "Or cut at", "", help="A value of your own, such as 6.5 or 2024-01-31.")

_QUIET_SECONDS, _REFRESH_SECONDS = 0.4, 0.15


def leave_out(names: list[str]) -> None:
    USE.set(USE.get() | dict.fromkeys(names, False))


def loaded() -> Loaded:
    return load(session.workspace().source, TYPES.get(), session.cache(), session.max_mb())


def target_option(table: Loaded) -> Choice:
    guess = guess_target(list(table.profiles.values()))
    return Choice(
        "target", "Target", guess, table.profiles.keys(), clears=("cut",), help="The column to predict."
    )


def _cuts(table: Loaded, target: str) -> tuple[str, ...]:
    if not table.profiles[target].continuous:
        return ()
    if CUT.get().strip():
        return (CUT.get().strip(),)
    key, column = (table.key, target, BANDS.get()), table.table.frame[target]
    return session.cache().get("cuts", key, lambda: tuple(quantile_cuts(column, BANDS.get())))


def unwatched_study() -> Study:
    """Free of the page and the session, so that a download can use it later."""
    table = loaded()
    target = target_option(table).get()
    problem = set_up(table, target, _cuts(table, target), USE.get(), session.cache())
    return Study(
        problem,
        session.cache(),
        controls.NUMERIC.get(),
        controls.HOLD_OUT.get() / 100,
        controls.tree_settings(),
        changes.read(problem),
        controls.boost_settings(),
    )


def study() -> Study:
    """Its long jobs show progress. Each update lets Streamlit abandon the job if a setting has changed."""
    slot = st.container(key="progress").empty()

    @contextmanager
    def watch(job: str) -> Iterator[Progress]:
        due, shown = time.monotonic() + _QUIET_SECONDS, False

        def progress(share: float) -> None:
            nonlocal due, shown
            if time.monotonic() > due:
                slot.progress(min(share, 1.0), f"{job}…")
                due, shown = time.monotonic() + _REFRESH_SECONDS, True

        yield progress
        if shown:
            slot.empty()

    return replace(unwatched_study(), watch=watch)

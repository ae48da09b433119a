"""The table, problem and study that the visitor's analysis describes."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from infogain.analysis.loading import Loaded, load
from infogain.analysis.samples import SAMPLES
from infogain.analysis.study import Study
from infogain.export.predictions import decimal_of, separator_of
from infogain.progress import Progress
from infogain.ui.state import saved_models, session

_QUIET_SECONDS, _REFRESH_SECONDS = 0.4, 0.15


def loaded() -> Loaded:
    analysis = session.analysis()
    return load(session.workspace().source, analysis.reading, session.cache(), session.max_mb()).as_chosen(
        analysis
    )


def csv_marks() -> tuple[str, str]:
    """The separator and the decimal mark of the upload behind the table in use."""
    space = session.workspace()
    if space.csv_marks:
        return space.csv_marks
    if isinstance(space.source.content, list):  # It was typed, or stored without its marks.
        return (";", ",") if space.analysis.reading.decimal == "," else (",", ".")
    if session.visit().table in SAMPLES or saved_models.is_saved(space.source):
        return ",", "."
    return separator_of(loaded().table), decimal_of(loaded().table)


def decimal_mark() -> str:
    marks = [notation.decimal for notation in loaded().table.notations.values()]
    return "," if marks.count(",") > marks.count(".") else "."


def target() -> str:
    return loaded().target_column(session.analysis().target)


def must_ask() -> bool:
    """Whether the visitor has yet to say what to explain. Until then, no page states a finding."""
    return loaded().must_ask(session.analysis().target)


def unwatched_study() -> Study:
    """The study of the table in use, for places where no progress bar can be shown."""
    return Study(session.workspace().source, session.analysis(), session.cache(), max_mb=session.max_mb())


def study() -> Study:
    """The study of the table in use, whose long jobs show a progress bar.

    Each update of the bar also lets Streamlit abandon the job, if a setting has changed meanwhile.
    """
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

    source = session.workspace().source
    return Study(source, session.analysis(), session.cache(), max_mb=session.max_mb(), watch=watch)

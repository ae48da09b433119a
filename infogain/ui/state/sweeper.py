"""Give back the memory of visitors who have left."""

import logging
import threading
import time
from functools import cache

import streamlit as st

from infogain.analysis.cache import Cache
from infogain.ui.browser import internals
from infogain.ui.state import memory

_WORTH_TIDYING = 30 * 10**6

_visits: dict[str, tuple[Cache, float]] = {}  # By session, its results and when it was last connected.


def free_when_closed(results: Cache) -> None:
    """End this session, and drop its `results`, soon after its tab is closed."""
    if session := internals.session_id():
        _visits[session] = results, time.monotonic()
    _start_sweeping()


@cache
def _start_sweeping() -> None:
    patience = st.get_option("server.disconnectedSessionTTL")
    threading.Thread(target=_sweep, args=(patience,), name="infogain memory", daemon=True).start()


def _sweep(patience: float) -> None:
    """For as long as the server runs, end closed sessions and hand their memory back."""
    tidied_at, has_ended = 0, False
    while True:
        time.sleep(max(patience / 24, 0.2))
        try:
            if has_ended or memory.in_use() > tidied_at + _WORTH_TIDYING:
                memory.tidy()
                tidied_at = memory.in_use()
            memory.fit_cache()
            has_ended = _end_closed_sessions(patience)
        except Exception:
            logging.getLogger(__name__).exception("Freeing memory failed, and will be tried again.")
            has_ended = True


def _end_closed_sessions(patience: float) -> bool:
    """End each session that has been disconnected for half of `patience` seconds, and give whether any was.

    After all of `patience`, Streamlit can no longer find the session, though it still holds its memory.
    """
    has_ended = False
    for session, (results, seen) in list(_visits.items()):
        if internals.is_connected(session):
            _visits[session] = results, time.monotonic()
        elif time.monotonic() > seen + patience / 2:
            del _visits[session]  # First, so that one which fails cannot hold up the others for good.
            internals.end_session(session)
            results.forget()
            has_ended = True
    return has_ended

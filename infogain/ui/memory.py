"""One memory budget for all visitors: results are dropped first, and then a new upload is refused."""

import ctypes
import gc
import os
import threading
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from weakref import WeakSet

import psutil
import pyarrow as pa
import streamlit as st

from infogain.analysis.cache import Cache
from infogain.analysis.sources import Source
from infogain.errors import InputError
from infogain.ui import internals

BUDGET_VARIABLE = "INFOGAIN_MEMORY_MB"
_MB = 10**6
# Community Cloud's least memory, and the uploads that it has room for.
_HOSTED_MB, _HOSTED_UPLOAD_MB = 690, 50
_CACHE_SHARE = 0.3
# Reading a table, or the largest job on it, takes up to this many times its size as text.
_WORK_FACTOR = 6
# Kept free for what no job sets aside: an upload as it arrives, and pages as they are drawn.
HEADROOM = 60 * _MB
_TRIFLE = 1 * _MB
_WORTH_TIDYING = 30 * _MB

_turns = threading.Condition()
_reserved: dict[int, int] = {}  # By thread, the bytes that its job may yet take.
_admitted: WeakSet[Source] = WeakSet()
_visits: dict[str, tuple[Cache, float]] = {}  # By session, its results and when it was last connected.


def budget() -> float:
    """In bytes. A server that is set to take larger uploads is taken to have the memory for them."""
    scale = max(st.get_option("server.maxUploadSize") / _HOSTED_UPLOAD_MB, 1)
    return float(os.environ.get(BUDGET_VARIABLE) or _HOSTED_MB * scale) * _MB


@cache
def store() -> Cache:
    return Cache(budget() * _CACHE_SHARE)


def _in_use() -> int:
    return psutil.Process().memory_info().rss


def tidy() -> None:
    """Hand what is unused back to the system, which Python, Arrow and the C library all put off."""
    gc.collect()
    pa.default_memory_pool().release_unused()
    with suppress(OSError, AttributeError, TypeError):  # Only the GNU C library has this.
        ctypes.CDLL(None).malloc_trim(0)


def _make_room(need: int, spared: Hashable) -> bool:
    def short_by() -> float:
        return _in_use() + sum(_reserved.values()) + need + HEADROOM - budget()

    if short_by() > 0:
        tidy()
    for kept in store().size - short_by(), 0:
        if short_by() > 0:
            store().shrink(kept, spared)
            tidy()
    return short_by() <= 0


def _need(source: Source) -> int:
    return _WORK_FACTOR * min(source.bulk, 2 * st.get_option("server.maxUploadSize") * _MB)


@contextmanager
def room_for_work(source: Source, owner: Hashable) -> Iterator[None]:
    """Drop others' results, or wait for their jobs to end, until a job on `source` fits in the budget."""
    thread = threading.get_ident()
    if source.bulk < _TRIFLE or thread in _reserved:
        yield
        return
    with _turns:
        _turns.wait_for(lambda: _make_room(_need(source), owner) or not _reserved)
        _reserved[thread] = _need(source)
    try:
        yield
    finally:
        with _turns:
            del _reserved[thread]
            _turns.notify_all()


def admit(source: Source) -> None:
    """Refuse a table unless, with it held, there is room to work on it and on each that came before it."""
    if source.bulk < _TRIFLE or source in _admitted:
        return
    with _turns:
        _turns.wait_for(lambda: not _reserved)
        if not _make_room(max(map(_need, [source, *_admitted])), ...):
            raise InputError(
                "The server is short of memory for a file of this size just now. Try again in a few minutes, "
                "try a smaller file, or run infogain on your own computer."
            )
        _admitted.add(source)


def watch_over(results: Cache) -> None:
    """End this session, and drop its `results`, soon after its tab is closed."""
    _visits[internals.session_id()] = results, time.monotonic()
    _start_sweeping()


@cache
def _start_sweeping() -> None:
    patience = st.get_option("server.disconnectedSessionTTL")
    threading.Thread(target=_sweep, args=(patience,), name="infogain memory", daemon=True).start()


def _sweep(patience: float) -> None:
    """A session is ended well before Streamlit's `patience` runs out, which puts it out of reach."""
    tidied_at, has_ended = _in_use(), False
    while True:
        time.sleep(max(patience / 24, 0.2))
        if has_ended or _in_use() > tidied_at + _WORTH_TIDYING:
            tidy()
            tidied_at, has_ended = _in_use(), False
        for session, (results, seen) in list(_visits.items()):
            if internals.is_connected(session):
                _visits[session] = results, time.monotonic()
            elif time.monotonic() > seen + patience / 2:
                internals.end_session(session)
                results.forget()
                del _visits[session]
                has_ended = True

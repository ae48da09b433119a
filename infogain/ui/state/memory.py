"""One memory budget for all visitors, kept in three ways.

A file is admitted only if work on the largest table would still fit. Jobs on large tables queue when they do
not fit together, though a cheap click goes ahead. And near the budget, cached results are dropped; if that is
not enough, the job stops.
"""

import ctypes
import gc
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache, partial
from typing import NamedTuple, NoReturn
from weakref import WeakKeyDictionary

import psutil
import pyarrow as pa
import streamlit as st

from infogain.analysis.cache import Cache
from infogain.analysis.handover import BUDGET_VARIABLE
from infogain.analysis.sources import Source
from infogain.progress import checking, pulse
from infogain.ui.browser import internals

_MB = 10**6
# Community Cloud's least memory, and the uploads that it has room for.
_HOSTED_MB, _HOSTED_UPLOAD_MB = 690, 50
_CACHE_SHARE, _MOST_CACHED = 0.3, 2000 * _MB
# The server itself, with every library loaded.
SERVER = 280 * _MB
# Kept free for what is taken between two checks. Large work stops first, so that the rest can go on.
MARGIN, _SMALL_MARGIN, _MARGIN_PER_ROW = 45 * _MB, 20 * _MB, 30
# What it takes to read a table and fit its models. `python -m benchmarks memory` tries these.
_PER_CELL, _PER_ROW, _PER_BYTE = 26, 60, 1.5
# Until it is read, a table is assumed to need this many times its bytes. A small file is never refused.
_PER_UNREAD_BYTE, _SMALL_FILE = 7, 1 * _MB
_SLACK = 30 * _MB
# Less than this is announced, and less time passes, between two checks. Both fit inside the margins.
_UNCHECKED_BYTES, _UNCHECKED_SECONDS = 4 * _MB, 0.01

# Out of turn, a page may work for this many seconds of processor time.
_CHEAP_SECONDS = 0.5

_ELSEWHERE = "or run infogain on your own computer."


class ShortOfMemoryError(MemoryError):
    """There is no room. Not an InputError, since a job may cache one of those as its answer."""

    def __init__(self, message: str, of_a_file: str = "") -> None:
        super().__init__(message)
        self._of_a_file = of_a_file or message

    def of_a_file(self) -> str:
        """The message, reworded for a file that has not been opened yet."""
        return self._of_a_file


class _Cost(NamedTuple):
    """In bytes: what work on a table needs in all, and the most that it takes between two checks."""

    need: float = 0
    margin: float = MARGIN

    @property
    def is_large(self) -> bool:
        return self.need > _PER_UNREAD_BYTE * _SMALL_FILE


@dataclass
class _Job:
    """Work on a large table. Out of turn, it has `give_way`, to call if it proves not to be cheap."""

    need: float
    give_way: Callable[[], NoReturn] | None = None
    began: float = field(default_factory=time.monotonic)
    cheap_until: float = field(default_factory=lambda: time.thread_time() + _CHEAP_SECONDS)


_changed = threading.Condition()
_jobs: dict[int, _Job] = {}  # By thread.
_tables: WeakKeyDictionary[Source, _Cost | None] = WeakKeyDictionary()  # None until it has been read.
_holders: WeakKeyDictionary[Source, str | None] = WeakKeyDictionary()  # The session of each large one.
_uploading: WeakKeyDictionary[object, int] = WeakKeyDictionary()


def budget() -> float:
    """The budget in bytes. Unless it is set, it grows in proportion to the upload limit."""
    scale = max(st.get_option("server.maxUploadSize") / _HOSTED_UPLOAD_MB, 1)
    return float(os.environ.get(BUDGET_VARIABLE) or _HOSTED_MB * scale) * _MB


def _cache_share() -> float:
    return min(budget() * _CACHE_SHARE, _MOST_CACHED)


@cache
def store() -> Cache:
    """The one cache of results, for all visitors."""
    return Cache(_cache_share())


@cache
def _process(pid: int) -> psutil.Process:
    """Making one costs more than asking it, and a wide table is checked thousands of times."""
    return psutil.Process(pid)


def in_use() -> int:
    return _process(os.getpid()).memory_info().rss


def tidy() -> None:
    """Hand what is unused back to the system, which Python, Arrow and the C library all put off."""
    gc.collect()
    pa.default_memory_pool().release_unused()
    with suppress(OSError, AttributeError, TypeError):  # Only the GNU C library has this.
        ctypes.CDLL(None).malloc_trim(0)


def make_room(ahead: float) -> bool:
    """Drop cached results until `ahead` more bytes fit, and give whether they do.

    Results that a running job has used are spared, since it still holds them.
    """

    def short_by() -> float:
        return in_use() + ahead - budget()

    if short_by() <= 0:
        return True
    with _changed:
        used_before = min((job.began for job in _jobs.values()), default=time.monotonic())
        tidy()
        # Free a little extra, so that the next check need not do this again.
        for size in store().size - short_by() - 2 * _SLACK, 0:
            if short_by() + _SLACK > 0 and store().shrink(size, used_before):
                tidy()
        return short_by() <= 0


def _cost(source: Source) -> _Cost:
    return _tables.get(source) or _Cost(_PER_UNREAD_BYTE * source.bulk if source in _tables else 0)


def refusal(source: Source | None = None) -> ShortOfMemoryError:
    """The error for work that does not fit, with what would help this visitor. `source` is its file."""
    with _changed:
        held = {other: visitor for other, visitor in _holders.items() if other is not source}
        is_uploading = any(_uploading.values())
    is_crowded = is_uploading or bool(set(held.values()) - {internals.session_id()})
    remedies = ["wait a few minutes for other visitors to finish"] if is_crowded else []
    if internals.session_id() in held.values():
        remedies.append("forget a table or remove a file that you no longer need")
    if source and isinstance(source.content, bytes) and source.content.startswith(b"PK"):
        remedies.append("save the sheet as CSV")
    advice = f"You could {', '.join([*remedies, 'use a file with fewer rows or columns'])}, {_ELSEWHERE}"
    return ShortOfMemoryError(
        f"The server is short of memory for this. Your table and choices are kept. {advice}",
        f"The server is short of memory for a file of this size. {advice}",
    )


def file_refusal(source: Source) -> ShortOfMemoryError:
    """The error for a file that does not fit."""
    return ShortOfMemoryError(refusal(source).of_a_file())


def _check(sources: list[Source], ahead: float) -> None:
    """Raise ShortOfMemoryError unless `ahead` more bytes fit, with a margin for what is not announced."""
    margin = max((cost.margin for cost in map(_cost, sources) if cost.is_large), default=_SMALL_MARGIN)
    job = _jobs.get(threading.get_ident())
    if job and job.give_way and (time.thread_time() > job.cheap_until or not make_room(ahead + margin)):
        with _changed:
            if not _may_begin(job.need):
                job.give_way()
            job.give_way = None
    if not make_room(max(margin, ahead + margin / 2)):
        raise refusal(sources[0] if sources else None)


def _checker(sources: list[Source]) -> Callable[[float], None]:
    """`_check`, passed over for small steps that follow one closely. A wide table takes thousands of them."""
    due, unchecked = 0.0, 0.0

    def check(ahead: float) -> None:
        nonlocal due, unchecked
        unchecked += ahead
        if unchecked >= _UNCHECKED_BYTES or time.monotonic() >= due:
            _check(sources, ahead)
            due, unchecked = time.monotonic() + _UNCHECKED_SECONDS, 0.0

    return check


def _may_begin(need: float) -> bool:
    others = sum(job.need for job in _jobs.values() if not job.give_way)
    return not others or in_use() + others + need + MARGIN <= budget()


@contextmanager
def working_on(*sources: Source | None, give_way: Callable[[], NoReturn] | None = None) -> Iterator[None]:
    """Wait until work on these tables fits, or no other large job runs. Then check memory as it goes.

    With `give_way`, the work starts at once. If it is out of turn and proves not to be cheap, `give_way` is
    called to abandon it.
    """
    tables, thread = [source for source in sources if source], threading.get_ident()
    need = sum(_cost(source).need for source in tables)
    must_queue = _Cost(need).is_large and thread not in _jobs
    while must_queue:
        with _changed:
            has_turn = _changed.wait_for(partial(_may_begin, need), timeout=0 if give_way else 0.2)
            if has_turn or give_way:
                _jobs[thread] = _Job(need, None if has_turn else give_way)
                break
        pulse()
    try:
        with checking(_checker(tables)):
            yield
    finally:
        if must_queue:
            with _changed:
                del _jobs[thread]
                _changed.notify_all()


def stop_sparing_results() -> None:
    """Say that this thread's job no longer holds the results it has used, so that they may be dropped."""
    if job := _jobs.get(threading.get_ident()):
        job.began = time.monotonic()


def _fits(file_bytes: int, costs: Iterable[_Cost]) -> bool:
    return SERVER + file_bytes + max(map(sum, costs), default=MARGIN) <= budget()


def _all_fit(*costs: _Cost) -> bool:
    held = sum(len(source.content) for source in _tables) + sum(_uploading.values())
    return _fits(held, [*costs, *filter(None, _tables.values())])


def upload_may_grow(upload: object, size: int) -> bool:
    """Whether an upload in progress may reach `size` bytes. A size of 0 stops counting it."""
    with _changed:
        _uploading[upload] = size
        return size < _SMALL_FILE or (_all_fit() and make_room(_SMALL_MARGIN))


def hold(source: Source) -> None:
    """Count a file against the budget, unless that would leave too little for the tables already here."""
    with _changed:
        if source not in _tables:
            _tables[source] = None
            if len(source.content) >= _SMALL_FILE and not _all_fit():
                del _tables[source]
                raise file_refusal(source)
        if len(source.content) >= _SMALL_FILE:
            _holders[source] = internals.session_id()


def fit_cache() -> None:
    """Set the cache's limit: its share of the budget, or more for a large table and a file scored with it.

    A table that the cache cannot hold would be read again at every click.
    """
    with _changed:
        needs = sorted(cost.need for cost in _tables.values() if cost)
        store().resize(max(_cache_share(), 1.5 * sum(needs[-2:])))


def admit(source: Source, rows: int, columns: int) -> None:
    """Refuse a table that has been read, unless there is room to work on it."""
    size = len(source.content)
    cost = _Cost(rows * (_PER_ROW + _PER_CELL * columns) + _PER_BYTE * size, MARGIN + _MARGIN_PER_ROW * rows)
    with _changed:
        if cost.is_large and cost != _tables.get(source):
            if not _fits(size, [cost]):
                raise ShortOfMemoryError(
                    f"Its {rows:,} rows of {columns:,} columns need more memory than this server has. "
                    f"Try fewer of either, {_ELSEWHERE}"
                )
            if not _all_fit(cost):
                raise file_refusal(source)
        _tables[source] = cost
        if cost.is_large:
            _holders[source] = internals.session_id()
        fit_cache()

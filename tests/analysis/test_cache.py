"""The store of results: its bound in bytes, its private parts, and two threads that want one thing."""

import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from infogain.analysis.cache import Cache
from infogain.analysis.samples import SAMPLES
from infogain.analysis.sizes import held_bytes
from infogain.analysis.sources import sample_source
from infogain.analysis.study import Study


def megabyte():
    return np.zeros(10**6, np.uint8)


def holds(cache, key):
    try:
        cache.get("block", key, lambda: 1 / 0)
    except ZeroDivisionError:
        return False
    return True


def test_the_results_used_longest_ago_go_first():
    cache = Cache(3.5e6)
    for key in 1, 2, 3, 1, 4:
        cache.get("block", key, megabyte)
    assert [holds(cache, key) for key in (1, 2, 3, 4)] == [True, False, True, True]
    assert 3e6 < cache.size < 3.01e6


def test_shrinking_spares_what_was_used_since_a_given_time():
    cache = Cache(1e7)
    for key in 1, 2, 3:
        cache.get("block", key, megabyte)
    time.sleep(0.02)
    began = time.monotonic()
    cache.get("block", 2, megabyte)
    assert [cache.shrink(0, began), cache.shrink(0, began)] == [True, False]
    assert [holds(cache, key) for key in (1, 2, 3)] == [False, True, False]


def test_a_result_past_the_bound_is_given_but_pushes_nothing_out():
    cache = Cache(1.5e6)
    cache.get("block", "small", megabyte)
    assert len(cache.get("block", "large", lambda: [megabyte(), megabyte()])) == 2
    assert (holds(cache, "small"), holds(cache, "large")) == (True, False)


def test_what_results_share_counts_once_and_until_the_last_of_them_goes():
    cache, shared = Cache(), megabyte()
    first, second = cache.private("first"), cache.private("second")
    first.get("block", 0, lambda: shared)
    second.get("block", 0, lambda: {"view": shared[:10]})
    assert cache.size == pytest.approx(1e6, rel=0.01)
    first.forget()
    assert cache.size == pytest.approx(1e6, rel=0.01)
    assert (holds(first, 0), holds(second, 0), holds(cache, 0)) == (False, True, False)
    second.forget()
    assert cache.size == 0


def test_the_size_of_a_model_is_near_what_it_allocated():
    study = Study(sample_source("credit"), SAMPLES["credit"].analysis, cache := Cache())
    study.trees.automatic()
    before = cache.size
    tracemalloc.start()
    study.models.adaboost()
    allocated = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert 0.5 < (cache.size - before) / allocated < 2
    small, blocks = held_bytes(frame := study.problem.loaded.table.frame)
    assert 0.8 < (small + sum(blocks.values())) / frame.memory_usage(deep=True).sum() < 1.5


class Rerun(BaseException):
    """As Streamlit's, which abandons a job from inside its progress bar."""


@pytest.mark.parametrize("abandoned", [False, True])
def test_visitors_who_ask_at_once_share_one_job_and_take_over_one_that_is_abandoned(abandoned):
    cache, started, finish, runs = Cache(), threading.Event(), threading.Event(), []

    def first():
        started.set()
        finish.wait()
        if abandoned:
            raise Rerun
        return "first"

    def later():
        runs.append(1)
        return "later"

    with ThreadPoolExecutor(4) as pool:
        leader = pool.submit(cache.get, "job", 0, first)
        started.wait()
        followers = [pool.submit(cache.get, "job", 0, later) for _ in range(3)]
        assert cache.get("job", 1, lambda: "another job is not held up")
        with pytest.raises(TimeoutError):
            followers[0].result(0.1)
        finish.set()
    assert {follower.result() for follower in followers} == {"later" if abandoned else "first"}
    assert len(runs) == abandoned == isinstance(leader.exception(), Rerun)

"""Time a job, and find its peak memory, in a process of its own."""

import ctypes
import multiprocessing
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple

import psutil

MB = 2**20


class Measured(NamedTuple):
    """`added_mb` is the peak less what the process held before the job."""

    seconds: float
    peak_mb: float
    added_mb: float
    result: Any


@contextmanager
def watching_memory(pid: int | None = None) -> Iterator[list[float]]:
    """Yields a list that fills with the process's resident megabytes."""
    process, done = psutil.Process(pid), threading.Event()
    samples = [process.memory_info().rss / MB]

    def watch() -> None:
        while not done.wait(0.005):
            samples.append(process.memory_info().rss / MB)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield samples
    finally:
        done.set()
        watcher.join()


def _run(prepare: Callable[[], Any], job: Callable[[Any], Any], repeats: int) -> Measured:
    given, times = prepare(), []

    def timed() -> Any:
        start = time.perf_counter()
        result = job(given)
        times.append(time.perf_counter() - start)
        return result

    if sys.platform == "linux":  # Memory freed by `prepare` would otherwise be reused unseen.
        ctypes.CDLL(None).malloc_trim(0)
    with watching_memory() as memory:
        result = timed()
    for _ in range(repeats - 1):
        timed()
    return Measured(min(times), max(memory), max(memory) - memory[0], result)


def measure(prepare: Callable[[], Any], job: Callable[[Any], Any], repeats: int = 3) -> Measured:
    """The best time of `repeats` runs, and the first run's memory."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_run, prepare, job, repeats).result()


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def header(*titles: str) -> None:
    row(*titles)
    row(*["---"] * len(titles))

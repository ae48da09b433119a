"""Share a large file's work between two cores. Arrow and NumPy release Python's lock while they work."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import pyarrow as pa

from infogain.reading.grid import CellGrid

Result = TypeVar("Result")

_MANY_ROWS, _MANY_COLUMNS = 20_000, 6
_QUEUED = 2  # Jobs that the helper holds: the one that it runs, and the next.


def shares_columns(grid: CellGrid) -> bool:
    """Whether to work on two columns at once. In a narrow table, the second would add much to the memory."""
    return len(grid) > _MANY_ROWS and len(grid.names) >= _MANY_COLUMNS


def in_two_threads(jobs: Iterable[Callable[[], Result]], is_large: bool) -> Iterator[Result]:
    """The jobs' results, in order. A helper thread takes some if the work `is_large` and Arrow has two cores.

    The caller's thread advances `jobs`, and runs those for which the helper has no room. There is only one
    helper, since every thread keeps memory of its own. A job must call no checkpoint, and add no note.
    """
    if not is_large or pa.cpu_count() < 2:
        yield from (job() for job in jobs)
        return
    results: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(1, "infogain-reading") as helper:
        for job in jobs:
            if sum(not result.done() for result in results) < _QUEUED:
                results.append(helper.submit(job))
            else:
                results.append(Future())
                results[-1].set_result(job())
            del job  # It holds its input.
            while results and results[0].done():
                yield results.popleft().result()
        while results:
            yield results.popleft().result()

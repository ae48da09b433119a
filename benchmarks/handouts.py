"""How long slides and worksheets take to write, in processor seconds, and how large they are."""

import time
from collections.abc import Callable
from functools import partial

from benchmarks.measure import header, row
from infogain.analysis.cache import Cache
from infogain.analysis.samples import SAMPLES
from infogain.analysis.sources import sample_source
from infogain.analysis.study import Study
from infogain.export.worksheet import worksheet
from infogain.slides.catalogue import lesson_decks, table_decks
from infogain.slides.file import slides_file

_SEEDS = 50


def _study(sample: str) -> Study:
    return Study(sample_source(sample), SAMPLES[sample].analysis, Cache())


def _timed(make: Callable[[], str]) -> tuple[float, float]:
    """The seconds that a file takes to make, and its megabytes."""
    start = time.process_time()
    size = len(make().encode()) / 1e6
    return time.process_time() - start, size


def handouts() -> None:
    header("File", "Seconds", "MB")
    files = {
        "The lesson": lambda: slides_file("", lesson_decks(Cache())),
        "All the slides on tennis": lambda: slides_file("", table_decks(_study("tennis"))),
        "All the slides on Adult": lambda: slides_file("", table_decks(_study("adult"))),
    }
    results = {title: _timed(make) for title, make in files.items()}
    seeded = (_timed(partial(worksheet, _study("tennis"), "", seed)) for seed in range(_SEEDS))
    results[f"A worksheet on tennis, the slowest of {_SEEDS} seeds"] = max(seeded)
    for title, (seconds, size) in results.items():
        row(title, f"{seconds:.1f}", f"{size:.2f}")

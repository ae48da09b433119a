"""The library's jobs on this checkout, beside the same jobs on the last release."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import engines, jobs
from benchmarks.measure import MB, Measured, header, measure, row
from benchmarks.reading import write_mixed_csv

RELEASE, FIRST_WITH_GRADIENT = "fec5b4c", "ca0a56d"
_CHECKOUT = Path(__file__).resolve().parents[1]
_JOBS = {"50 stumps": jobs.boost, "Tree of depth 8": jobs.grow, "Ranking": jobs.rank}


def _export_release(folder: Path, release: str = RELEASE) -> None:
    """Only the package, so that both versions are timed by this checkout's benchmarks."""
    archive = subprocess.run(["git", "archive", release, "infogain"], cwd=_CHECKOUT, stdout=subprocess.PIPE)
    if archive.returncode:
        sys.exit(f"This part needs a git clone whose history holds {release}.")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)


def _measure_in(folder: Path, prepare: Callable[[], Any], job: Callable[[Any], Any]) -> Measured:
    sys.path.insert(0, str(folder))  # The job's process inherits this, and imports infogain afresh.
    try:
        return measure(partial(jobs.checked, folder, prepare), job, repeats=1)
    finally:
        sys.path.pop(0)


def _compare(
    release: Path, titles: tuple[str, str], prepare: Callable[[], Any], job: Callable[[Any], Any]
) -> None:
    runs: dict[Path, list[Measured]] = {release: [], _CHECKOUT: []}
    for folder in release, _CHECKOUT, _CHECKOUT, release:  # A machine that drifts then favours neither.
        runs[folder].append(_measure_in(folder, prepare, job))
    then, now = (min(run.seconds for run in version) for version in runs.values())
    added = " / ".join(f"{min(run.added_mb for run in version):.0f}" for version in runs.values())
    peak = " / ".join(f"{min(run.peak_mb for run in version):.0f}" for version in runs.values())
    old, new = (version[0].result for version in runs.values())
    same = np.shape(old) == np.shape(new) and np.allclose(old, new)
    row(
        *titles,
        f"{then:.3f} / {now:.3f} s",
        f"{now / then:.2f}×",
        f"{added} MB",
        f"{peak} MB",
        "yes" if same else "NO",
    )


def released(share: float = 1.0) -> None:
    """`share` shrinks every table, for a quick trial."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        _export_release(folder)
        print(f"Each pair is {RELEASE} / this checkout: the best of two runs, each in its own process.\n")
        header("Table", "Job", "Time", "Ratio", "Memory added", "Peak memory", "Same result")
        pickled, csv = folder / "table.pickle", folder / "mixed.csv"
        for table, make in {"200,000 × 20": engines.continuous, **engines.SHAPES}.items():
            frame = make()
            frame.head(round(share * len(frame))).to_pickle(pickled)
            for title, job in _JOBS.items():
                _compare(folder, (table, title), partial(jobs.warmed_up, job, pickled), job)
        write_mixed_csv(csv, max(round(100 * share), 1))
        titles = f"A CSV of {csv.stat().st_size / MB:.0f} MB", "Reading"
        _compare(folder, titles, partial(jobs.one_thread, csv), jobs.read)


def gradient_speed() -> None:
    """Gradient boosting's processor time on two tables of the `gradient` part: the best of two runs each."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        _export_release(folder, FIRST_WITH_GRADIENT)
        header("Table", FIRST_WITH_GRADIENT, "This checkout", "Ratio")
        for rows, classes in (50_000, 2), (20_000, 7):
            engines.continuous(rows, classes=classes).to_pickle(folder / "table.pickle")
            prepare, turns = partial(jobs.for_gradient, folder / "table.pickle"), (folder, _CHECKOUT) * 2
            times = [_measure_in(at, prepare, jobs.timed_gradient).result for at in turns]
            then, now = min(times[::2]), min(times[1::2])
            row(f"{rows:,} × 20, {classes} classes", f"{then:.1f} s", f"{now:.1f} s", f"{now / then:.2f}")

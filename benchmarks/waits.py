"""The processor time of Compare, the report and a wide upload, on this checkout beside a release."""

import compileall
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

import infogain as ig
from benchmarks.measure import header, row

RELEASE = "ca0a56d"
_CHECKOUT = Path(__file__).resolve().parents[1]

# Each version's own Visitor drives its pages. A sample's page pays for the imports first.
_PAGE = """
import sys, time
from tests.ui.visitor import Visitor
def spent():  # Less this thread's, which only waits for the page.
    return time.process_time() - time.thread_time()
visitor, content = Visitor(sample="credit"), open(sys.argv[1], "rb").read()
visitor.app.default_timeout, start = 1000, spent()
visitor.upload(content)
if sys.argv[2] == "compare":
    visitor.go("decide", **visitor.link)
    start = spent()
    visitor.go("decide", **visitor.link, decide_tab="compare")
seconds = spent() - start
assert not visitor.errors, visitor.errors
said = visitor.headline
if sys.argv[2] == "compare":
    table = next(table for table in visitor.tables if "AUC" in table)
    said = ", ".join(f"{model} {auc.split()[0]}" for model, auc in zip(table["Model"], table["AUC"]))
print(f"{seconds}|{said}")
"""


def _numbers(rows: int, columns: int) -> pd.DataFrame:
    informative = min(8, columns - 3)
    x, y = make_classification(rows, columns - 1, n_informative=informative, flip_y=0.05, random_state=0)
    return pd.DataFrame(x.round(3)).add_prefix("x").assign(churn=np.where(y, "yes", "no"))


def _partly_labels(every: int) -> pd.DataFrame:
    """The wide table, with one column in `every` cut into five labels."""
    frame, labels = _numbers(2000, 1500), ["red", "green", "blue", "amber", "grey"]
    cut = {name: pd.qcut(frame[name], 5, labels) for name in frame.columns[:-1:every]}
    return pd.DataFrame({**frame, **cut})


def _sample(file: str, target: str) -> pd.DataFrame:
    """2,000 rows of a bundled table: its first nine other columns, and then the target."""
    frame = ig.read_table(_CHECKOUT / "data" / file).frame.sample(2000, random_state=0)
    return frame[[*frame.columns.drop(target)[:9], target]]


def _python(version: Path, *arguments: object, threads: dict[str, str]) -> str:
    usual = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    command, settings = (
        [sys.executable, *map(str, arguments)],
        {**usual, **threads, "PYTHONPATH": str(version)},
    )
    done = subprocess.run(command, cwd=version, env=settings, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout.strip()


def _page(which: str, version: Path, file: Path, target: str) -> tuple[float, str]:
    seconds, said = _python(version, "-c", _PAGE, file, which, threads={}).split("|", 1)
    return float(seconds), said


def _report(threads: dict[str, str], version: Path, file: Path, target: str) -> tuple[float, str]:
    """The whole command, with its start and its imports."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = "-m", "infogain.cli", "report", file, "--target", target, "-o", file.with_suffix(".html")
    _python(version, *command, threads=threads)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, ""


Job = Callable[[Path, Path, str], tuple[float, str]]
_ADULT, _REPORT, _FIRST_PAGE = (
    partial(_sample, "adult.csv.gz", "income"),
    partial(_report, {}),
    partial(_page, ""),
)
# By title: the table, whose last column is its target; the job; and the number of runs.
JOBS: dict[str, tuple[Callable[[], pd.DataFrame], Job, int]] = {
    "Compare, 230,000 × 15": (partial(_numbers, 230_000, 15), partial(_page, "compare"), 1),
    "Report, 2,000 × 10 of Adult": (_ADULT, _REPORT, 5),
    "The same, both with one OpenBLAS thread": (_ADULT, partial(_report, {"OPENBLAS_NUM_THREADS": "1"}), 5),
    "Report, 2,000 × 10 of Bank": (partial(_sample, "bank.csv", "y"), _REPORT, 3),
    "Report, 2,000 × 10 of Diamonds": (partial(_sample, "diamonds.csv.gz", "price"), _REPORT, 3),
    "Report, 2,000 × 10 numbers": (partial(_numbers, 2000, 10), _REPORT, 3),
    "First page, 2,000 × 1,500 numbers": (partial(_numbers, 2000, 1500), _FIRST_PAGE, 5),
    "The same, a quarter of them labels": (partial(_partly_labels, 4), _FIRST_PAGE, 2),
    "The same, all labels": (partial(_partly_labels, 1), _FIRST_PAGE, 2),
}


def waits() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        release, file = Path(temporary), Path(temporary) / "table.csv"
        archive = subprocess.run(
            ["git", "archive", RELEASE], cwd=_CHECKOUT, stdout=subprocess.PIPE, check=True
        )
        subprocess.run(["tar", "-x", "-C", release], input=archive.stdout, check=True)
        for version in release, _CHECKOUT:  # As an installation does.
            compileall.compile_dir(version / "infogain", quiet=1)
        header("Processor time", RELEASE, "This checkout", "Ratio", "Answer then", "Answer now")
        for title, (table, job, runs) in JOBS.items():
            (frame := table()).to_csv(file, index=False)
            # In turn, so that a machine whose speed drifts favours neither.
            found = [job(version, file, frame.columns[-1]) for version in (release, _CHECKOUT) * runs]
            (then, old), (now, new) = min(found[::2]), min(found[1::2])
            row(title, f"{then:.1f} s", f"{now:.1f} s", f"{now / then:.2f}", old, new)

"""The processor time of Compare, the report and a wide upload, on this checkout beside a release."""

import compileall
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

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
    x, y = make_classification(rows, columns - 1, n_informative=8, flip_y=0.05, random_state=0)
    return pd.DataFrame(x.round(3)).add_prefix("x").assign(churn=np.where(y, "yes", "no"))


def _census() -> pd.DataFrame:
    adult = pd.read_csv(_CHECKOUT / "data" / "adult.csv.gz")
    return adult.sample(2000, random_state=0)[[*adult.columns[:9], "income"]]


def _python(version: Path, *arguments: object) -> str:
    command, settings = [sys.executable, *map(str, arguments)], {**os.environ, "PYTHONPATH": str(version)}
    done = subprocess.run(command, cwd=version, env=settings, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout.strip()


def _page(version: Path, file: Path, which: str) -> tuple[float, str]:
    seconds, said = _python(version, "-c", _PAGE, file, which).split("|", 1)
    return float(seconds), said


def _report(version: Path, file: Path, which: str) -> tuple[float, str]:
    """The whole command, with its start and its imports."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    flags = ["--tree-only"] if which == "tree only" and version == _CHECKOUT else []
    command = "-m", "infogain.cli", "report", file, "--target", "income", "-o", file.with_suffix(".html")
    _python(version, *command, *flags)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, ""


JOBS = {
    "compare": ("Compare, 230,000 × 15", lambda: _numbers(230_000, 15), _page),
    "report": ("`infogain report`, 2,000 × 10", _census, _report),
    "tree only": ("The same, with `--tree-only` now", _census, _report),
    "wide": ("The first page of 2,000 × 1,500", lambda: _numbers(2000, 1500), _page),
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
        for which, (title, table, job) in JOBS.items():
            table().to_csv(file, index=False)
            (then, old), (now, new) = (job(version, file, which) for version in (release, _CHECKOUT))
            row(title, f"{then:.1f} s", f"{now:.1f} s", f"{now / then:.2f}", old, new)

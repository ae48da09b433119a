"""The library's timed jobs. They use only the public API, so they run on any release."""

import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import pyarrow

import infogain as ig


def boost(frame: pd.DataFrame, rounds: int = 50) -> list[float]:
    model = ig.boost(ig.Dataset.from_frame(frame, "y"), rounds=rounds, branches="binary")
    return [round_.error for round_ in model.rounds]


def grow(frame: pd.DataFrame, depth: int | None = 8) -> int:
    return ig.grow_tree(ig.Dataset.from_frame(frame, "y"), branches="binary", max_depth=depth).n_leaves


def rank(frame: pd.DataFrame) -> int:
    return len(ig.rank(ig.Dataset.from_frame(frame, "y")))


def for_gradient(pickled: Path) -> ig.Dataset:
    """The table, after a small fit has paid for the imports."""
    data = ig.Dataset.from_frame(pd.read_pickle(pickled), "y")
    ig.gradient_boost(ig.hold_out(data, 100 / len(data))[1], rounds=1)
    return data


def timed_gradient(data: ig.Dataset) -> float:
    """The processor seconds of a fit."""
    start = time.process_time()
    ig.gradient_boost(data)
    return time.process_time() - start


def read(path: Path) -> int:
    return len(ig.read_table(path).frame)


def one_thread(path: Path) -> Path:
    pd.options.mode.max_threads = 1
    pyarrow.set_cpu_count(1)
    return path


def warmed_up(job: Callable[[pd.DataFrame], object], pickled: Path) -> pd.DataFrame:
    """The table, after a run on a corner of it has paid for the job's imports."""
    frame = pd.read_pickle(pickled)
    job(frame[[*frame.columns[:3], "y"]].head(200))
    return frame


def checked(folder: Path, prepare: Callable[[], object]) -> object:
    """Prepare a job, once sure that the version in `folder` is the one about to run it."""
    assert Path(ig.__file__).resolve().is_relative_to(folder), f"{ig.__file__} is not in {folder}."
    return prepare()

"""Tables that several test modules share."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.analysis.cache import Cache
from infogain.analysis.record import Analysis, Target
from infogain.analysis.study import Study
from infogain.models.boosting.adaboost import BoostSettings
from infogain.models.gradient.fitting import GradientSettings

ROOT = Path(__file__).parent.parent
AWKWARD = [">50K", "<b>", "$5-$9", "O'Brien", "1. x", "__init__", "=1+1"]


def slow_after_first(cases):
    """The cases of a long sweep, of which `make test` runs only the first."""
    first, *rest = (case if isinstance(case, tuple) else (case,) for case in cases)
    return [pytest.param(*first), *(pytest.param(*case, marks=pytest.mark.slow) for case in rest)]


def sample_frame(name):
    return pd.read_csv(ROOT / "data" / name)


def tennis():
    return ig.Dataset.from_frame(sample_frame("play_tennis.csv").drop(columns="Day"), "PlayTennis")


def credit():
    return ig.Dataset.from_frame(sample_frame("german_credit.csv"), "class")


def dataset(y, **columns):
    return ig.Dataset.from_frame(pd.DataFrame({**columns, "y": list(y)}), "y")


def parity(bits):
    rows = np.indices([2] * bits).reshape(bits, -1)
    return dataset(rows.sum(axis=0) % 2, **{f"b{i}": row == 1 for i, row in enumerate(rows)})


def messy_frame(seed, rows=60, classes=2, levels=4):
    """Numbers with and without ties, categories and dates, with blanks, and a target that follows them."""
    random = np.random.default_rng(seed)
    smooth, steps = random.normal(size=rows), random.integers(0, 6, rows).astype(float)
    group = random.integers(0, levels, rows)
    signal = smooth + (steps > 2) + group % 2 + random.normal(size=rows)
    frame = pd.DataFrame(
        {
            "smooth": smooth,
            "steps": steps,
            "group": pd.Series([f"g{code}" for code in group], dtype="str"),
            "noise": pd.Series(random.choice(AWKWARD[:4], rows), dtype="str"),
            "when": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 40, rows), unit="D"),
        }
    )
    frame = frame.mask(random.random(frame.shape) < random.choice([0, 0.1, 0.4], frame.shape[1]))
    return frame.assign(y=[f"c{k}" for k in pd.qcut(signal, classes, labels=False)])


def awkward_frame(rows=280):
    """The awkward labels as column names, as values and as classes."""
    random = np.random.default_rng(0)
    target = random.integers(0, len(AWKWARD), rows)
    columns = {}
    for place, name in enumerate(AWKWARD[:-1]):
        codes = np.where(random.random(rows) < 0.6 - 0.08 * place, target, random.integers(0, 7, rows))
        columns[name] = np.array(AWKWARD)[codes]
    return pd.DataFrame({**columns, AWKWARD[-1]: np.array(AWKWARD)[target]})


def study_of(source, target, **choices):
    """`choices` replace parts of the analysis."""
    target = Target(target) if isinstance(target, str) else target
    quick = {"boosting": BoostSettings(rounds=12), "gradient": GradientSettings(pairs=1, rounds=30)}
    analysis = Analysis(**{"target": target, **quick, **choices})
    return Study(source, analysis, Cache())

"""How often the interval under Decide's headline covers what the model then does on new rows."""

import statistics

import numpy as np
import pandas as pd

import infogain as ig
from benchmarks.measure import header, row
from infogain.analysis.cache import Cache
from infogain.analysis.record import FOR_UPLOADS
from infogain.analysis.sources import Source
from infogain.analysis.study import Study

NEW_ROWS, TOP = 20_000, 0.2
# The kind of model, the target, the table's rows, and how many tables are drawn.
CASES = [
    ("tree", "event", 400, 40),
    ("tree", "event", 1_500, 40),
    ("tree", "event", 6_000, 30),
    ("tree", "amount", 1_500, 25),
    ("gradient", "event", 600, 15),
]


def planted(seed: int, rows: int, target: str) -> pd.DataFrame:
    """Three numbers and a category that matter, with strengths that differ by seed, and four that do not."""
    random = np.random.default_rng(seed)
    slope, step, group, pair = random.uniform(0.3, 1.2, 4)
    frame = pd.DataFrame(random.normal(size=(rows, 6)).round(2), columns=list("abcdef"))
    frame["g"], frame["h"] = (random.choice(list("pqrs"), rows) for _ in range(2))
    score = slope * frame["a"] + step * (frame["b"] > 0.5) + group * (frame["g"] == "p")
    score += pair * ((frame["c"] > 0) & (frame["g"] == "q"))
    if target == "amount":
        return frame.assign(y=np.exp(3 + score / 2 + random.normal(0, 0.5, rows)).round(2))
    return frame.assign(y=np.where(score + random.logistic(size=rows) > 2.5, "yes", "no"))


def _trial(kind: str, target: str, rows: int, seed: int) -> tuple[bool, float, float, float]:
    """Whether the interval covers, half its width, and the errors of the headline and of one hold-out."""
    frame = planted(seed, rows + NEW_ROWS, target)
    source = Source("planted.csv", frame[:rows].to_csv(index=False).encode())
    study = Study(source, FOR_UPLOADS.changed("target.column", "y"), Cache())
    model, estimate = study.models.fitted(kind), study.judging.estimate(kind)
    truth = ig.evaluate(model, frame[rows:], event=study.event).captured(TOP)
    (low,), (high,) = estimate.ranked.captured_interval(np.array([TOP]))
    errors = (abs(scores.captured(TOP) - truth) for scores in (estimate, study.judging.scores(model)))
    return low <= truth <= high, (high - low) / 2, *errors


def coverage() -> None:
    header("Model", "Target", "Rows", "Tables", "Covered", "Margin", "Headline’s error", "One hold-out’s")
    for kind, target, rows, tables in CASES:
        trials = [_trial(kind, target, rows, seed) for seed in range(tables)]
        covered, *points = map(statistics.fmean, zip(*trials, strict=True))
        row(kind, target, f"{rows:,}", tables, f"{covered:.0%}", *(f"{100 * size:.1f}" for size in points))

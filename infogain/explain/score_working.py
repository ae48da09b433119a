"""The formulas behind a model's scores, with the numbers filled in."""

import numpy as np

from infogain.evaluation.scores import Scores
from infogain.explain.working import Line, fixed, fraction, series


def score_working(scores: Scores) -> list[Line]:
    hits, rows = scores.confusion.diagonal(), scores.confusion.sum(axis=1)
    recalls = (rf"\frac{{{fixed(hit)}}}{{{fixed(n)}}}" for hit, n in zip(hits, rows, strict=True) if n)
    mean = rf"\frac1{{{np.count_nonzero(rows)}}}\left({series(recalls)}\right)"
    majority = round(scores.baseline * scores.n_rows)
    return [
        Line("Accuracy", f"{fraction(hits.sum(), scores.n_rows)} = {fixed(scores.accuracy)}"),
        Line("Majority baseline", f"{fraction(majority, scores.n_rows)} = {fixed(scores.baseline)}"),
        Line("Balanced accuracy: the mean recall", f"{mean} = {fixed(scores.balanced_accuracy)}"),
    ]

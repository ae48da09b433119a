"""Tables in which one column drives the target and another only echoes it, for tests and benchmarks."""

from itertools import product

import numpy as np
import pandas as pd
from scipy.special import ndtr

import infogain as ig

# The rows, the share of the target's variance that the cause explains, and how much of that the proxy keeps.
# The gap is beyond the error of the sample at each size.
SIZES = [(100, 0.97, 0.8), (300, 0.8, 0.75), (2000, 0.5, 0.75), (100_000, 0.3, 0.8)]
SHAPES = [("number", "few"), ("number", "many"), ("many", "few"), ("many", "number"), ("few", "number")]
CLASSES = [0, 2, 5]  # 0 stands for an amount.
WEIGHINGS = [{}, {"weight": "w"}, {"count": "n"}]


def _seen_as(shape, values):
    """The values as they are, as 12 labels, or as a label for every 5 rows."""
    if shape == "number":
        return values
    labels = 12 if shape == "few" else len(values) // 5
    return np.char.add("v", (ndtr(values) * labels).astype(int).astype(str))


def planted(seed, size, shapes, classes):
    """A `driver` and a weaker `proxy` of the target `y`, with weights `w` and counts `n`."""
    (rows, explained, kept), random = size, np.random.default_rng(seed)
    cause, *noise = random.normal(size=(3, rows))
    y, echo = (
        cause * share**0.5 + own * (1 - share) ** 0.5
        for share, own in zip((explained, kept), noise, strict=True)
    )
    columns = {"proxy": _seen_as(shapes[1], echo), "driver": _seen_as(shapes[0], cause)}
    weights = {"w": random.uniform(0.5, 2, rows), "n": 1 + (random.random(rows) < 0.1)}
    return pd.DataFrame({**columns, **weights, "y": (ndtr(y) * classes).astype(int) if classes else y})


def options_for(classes, weighing):
    return {"features": ["proxy", "driver"], "target_type": "category" if classes else "number", **weighing}


def reversals(size, classes, tables):
    """For so many tables, of each shape and weighing in turn, whether the proxy ranks above the driver."""
    kinds = list(product(WEIGHINGS, SHAPES))
    for seed in range(tables):
        weighing, shapes = kinds[seed % len(kinds)]
        frame = planted(seed, size, shapes, classes)
        data = ig.Dataset.from_frame(frame, "y", **options_for(classes, weighing))
        yield ig.rank(data)["attribute"][0] == "proxy"

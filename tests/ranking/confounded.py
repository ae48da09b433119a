"""Tables with true drivers, noisy copies of them and noise, for tests and benchmarks."""

import numpy as np
import pandas as pd
from scipy.special import expit

import infogain as ig

TARGETS = ("two classes", "rare event", "three classes", "amount", "long-tailed amount")
DRIVERS = {"a", "b", "c"}


def outcome(random, signal, target):
    if target == "three classes":
        return np.digitize(signal + random.logistic(size=len(signal)), [-0.8, 0.8])
    if target.endswith("amount"):
        amount = signal + random.normal(size=len(signal))
        return amount if target == "amount" else np.exp(amount / 1.5)
    return random.random(len(signal)) < expit(signal - (3 if target == "rare event" else 0.5))


def copies(seed, target="two classes", rows=0, strength=1.0, columns=12):
    """The numbers `a` and `b` and the category `c` drive `y`. Each has a copy, and the rest is noise."""
    random = np.random.default_rng(seed)
    rows = rows or int(random.integers(3000, 4001))
    a, b, c = random.normal(size=rows), random.normal(size=rows), random.integers(0, 4, rows)
    y = outcome(random, strength * (a + 0.7 * b + 0.5 * (c - 1.5)), target)
    frame = {
        "a copy": a + 0.5 * random.normal(size=rows),
        "b copy": np.exp(b) + 0.5 * random.normal(size=rows),
        "c copy": np.where(random.random(rows) < 0.8, c, random.integers(0, 4, rows)).astype(str),
        "a": a,
        "b": np.exp(b),
        "c": c.astype(str),
    }
    for at in range(columns - 6):
        labels = (0, 3, 0, 30, 0, 8)[at % 6]
        frame[f"noise {at}"] = random.integers(0, labels, rows).astype(str) if labels else random.random(rows)
    return pd.DataFrame({**frame, "y": y})


def dataset(frame, target="two classes", **options):
    """The table as a Dataset. `options` may name the uneven weights `w`."""
    names, random = [name for name in frame if name != "y"], np.random.default_rng(len(frame))
    whole = frame.assign(w=random.uniform(0.3, 3, len(frame)))
    kind = "number" if target.endswith("amount") else "category"
    return ig.Dataset.from_frame(whole, "y", names, target_type=kind, **options)


def copy_adds(data, driver):
    """Whether a driver's copy seems to add to it. It is tried alone, the most lenient test there is."""
    return not ig.rank(data.keep([driver, f"{driver} copy"]), given=[driver])["warnings"][0]


def picks(data):
    return set(ig.drivers(data)["attribute"])

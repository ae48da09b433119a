"""Made-up experiments whose true effect on each row is known. The benchmark uses them too."""

import numpy as np
import pandas as pd

import infogain as ig

ATTRIBUTES = ["tier", "months", "age", "channel", "score", "town"]


def true_effects(frame, shape):
    """The extra chance that the action brings to each row."""
    lapsed = (frame["tier"] == "None") & (frame["months"] > 12)
    effects = {
        "none": 0.0,
        "same": 0.04,
        "segments": np.select([lapsed, frame["tier"] == "Gold"], [0.11, -0.06]),
        "helps only": 0.11 * lapsed,
        "slope": 0.16 * (frame["age"] - 18) / 62 - 0.04,
    }
    return np.broadcast_to(effects[shape], len(frame))


def experiment(seed, shape="segments", rows=8000, treated=0.5, amount=False, rarity=1.0, per_unit=1):
    """A table with the action `mailed`, the outcome `y` and the true `effect`. Units are assigned whole."""
    random, units = np.random.default_rng(seed), rows // per_unit
    frame = pd.DataFrame(
        {
            "tier": random.choice(["None", "Silver", "Gold"], units, p=[0.5, 0.3, 0.2]),
            "months": random.integers(1, 25, units),
            "age": random.integers(18, 81, units),
            "channel": random.choice(["Web", "Store", "Phone"], units),
            "score": np.where(random.random(units) < 0.1, np.nan, random.normal(size=units).round(3)),
            "town": random.choice(list("ABCDEFGHIJKL"), units),
            "mailed": np.where(random.random(units) < treated, "Yes", "No"),
            "unit": np.arange(units),
            "own": random.choice([0.2, 1.8], units) if per_unit > 1 else 1.0,
        }
    )
    frame = frame.loc[frame.index.repeat(per_unit)].reset_index(drop=True)
    effect = true_effects(frame, shape) * rarity
    usual = frame["tier"].map({"None": 0.07, "Silver": 0.16, "Gold": 0.34}) - 0.0015 * frame["months"]
    y = random.random(len(frame)) < usual * frame.pop("own") * rarity + effect * (frame["mailed"] == "Yes")
    if amount:  # Most spend nothing, and the rest about 50, with a long tail.
        y, effect = (y * random.lognormal(np.log(50) - 0.32, 0.8, len(frame))).round(2), effect * 50
    weights = random.lognormal(0, 0.7, len(frame))
    return frame.assign(y=y if amount else np.where(y, "Yes", "No"), effect=effect, w=weights)


def dataset(frame, **options):
    kind = "number" if frame["y"].dtype.kind == "f" else "category"
    return ig.Dataset.from_frame(frame, "y", [*ATTRIBUTES, "mailed"], target_type=kind, **options)


def grown(frame, **options):
    return ig.uplift_tree(dataset(frame, **options), action="mailed", control="No")


def top_gain(scores, effects, share=0.25):
    """The mean true effect in the top `share` by score. Rows that tie across the edge count pro rata."""
    groups = pd.Series(effects).groupby(-np.asarray(scores)).agg(["size", "sum"]).cumsum()
    rows = share * len(effects)
    return float(np.interp(rows, [0, *groups["size"]], [0, *groups["sum"]])) / rows

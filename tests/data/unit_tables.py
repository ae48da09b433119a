"""Seeded tables whose rows repeat customers, in very unequal numbers."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

import infogain as ig

NOISE = ["age", "region", "postcode", "orders", "spend", "item"]


def customers(seed, amounts=False, units=200, own=0.0, within=0.0, steady=False, rate=0.3):
    """Only `plan`, the customer's own, and `discount`, which varies from row to row, can drive `y`.

    They do so by `own` and `within` standard deviations. A `steady` outcome is one for each customer.
    """
    random = np.random.default_rng(seed)
    sizes = np.ceil(random.lognormal(1.3, 1.0, units)).astype(int)
    unit = np.repeat(np.arange(units), sizes)
    plan, discount = random.integers(0, 2, units)[unit], random.normal(size=len(unit))
    level = random.normal(size=units)[unit] + own * plan + within * discount
    if not steady:
        level = (level + 0.7 * random.normal(size=len(unit))) / np.hypot(1, 0.7)
    columns = {
        "customer": [f"C{number:04}" for number in unit],
        "age": random.integers(18, 80, units)[unit],
        "region": random.choice(list("NESW"), units, p=[0.6, 0.25, 0.1, 0.05])[unit],
        "postcode": random.integers(0, 40, units).astype(str)[unit],
        "orders": sizes[unit],
        "spend": random.normal(size=units)[unit] + random.normal(size=len(unit)),
        "item": random.choice(list("abc"), len(unit)),
        "plan": np.array(["basic", "plus"])[plan],
        "discount": discount,
        "y": np.exp(level / 2) if amounts else np.where(level > ndtri(1 - rate), "yes", "no"),
    }
    return pd.DataFrame(columns)


def by_customer(frame, features=None, **roles):
    kind = "number" if frame["y"].dtype.kind == "f" else "category"
    return ig.Dataset.from_frame(frame, "y", features, target_type=kind, **{"unit": "customer", **roles})

"""A customer table, month by month, as a German spreadsheet exports it."""

import numpy as np
import pandas as pd

from infogain.analysis.cache import Cache
from infogain.analysis.record import FOR_UPLOADS
from infogain.analysis.sources import Source
from infogain.analysis.study import Study


def customers(seed=0, rows=1200, monthly=0.4, last_day=28):
    random = np.random.default_rng(seed)
    plan = np.where(random.random(rows) < monthly, "monthly", random.choice(["one year", "two years"], rows))
    spend, day = random.integers(1, 20, rows) * 500, random.integers(1, last_day + 1, rows)
    risk = 0.03 + 0.45 * (plan == "monthly") + 0.3 * (spend > 6000) + 0.2 * (day > 6)
    return pd.DataFrame(
        {
            "customer": [f"K{seed}-{number:05}" for number in range(rows)],
            "plan": plan,
            "spend": [f"{amount:,}".replace(",", ".") + random.choice(["", ",50"]) for amount in spend],
            "joined": [f"{d:02}/01/2024" for d in day],
            "colour": random.choice(["red", "green"], rows),
            "churn": np.where(random.random(rows) < risk, "yes", "no"),
        }
    )


def as_file(frame):
    return frame.to_csv(index=False, sep=";").encode()


def study_on(frame, analysis=FOR_UPLOADS, **changes):
    """`changes` are paths in the record, with two underscores for a dot."""
    for path, value in changes.items():
        analysis = analysis.changed(path.replace("__", "."), value)
    return Study(
        Source("month.csv", frame if isinstance(frame, bytes) else as_file(frame)), analysis, Cache()
    )

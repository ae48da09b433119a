"""Make up the sample data/coupons.csv.gz: `python -m scripts.make_coupons`.

A meal-kit firm sends a coupon to half of its customers, chosen at random. The coupon wins back Basic
customers who have been away for ten weeks or more. It puts off Premium customers, who are the likeliest to
order. It does nothing for the others. Region, age and app use make no difference to its effect.
"""

from pathlib import Path

import numpy as np
import pandas as pd

FILE = Path(__file__).resolve().parent.parent / "data" / "coupons.csv.gz"
ROWS, SEED = 12_000, 0
WINS_BACK, PUTS_OFF = 0.14, -0.09


def coupons(rows: int = ROWS, seed: int = SEED) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    plan = random.choice(["Basic", "Family", "Premium"], rows, p=[0.5, 0.28, 0.22])
    weeks = random.integers(1, 21, rows)
    uses_app, is_sent = random.random(rows) < 0.45, random.random(rows) < 0.5
    chance = np.select([plan == "Basic", plan == "Family"], [0.13, 0.22], 0.40)
    chance = chance - 0.004 * weeks + 0.04 * uses_app
    effect = np.select([(plan == "Basic") & (weeks >= 10), plan == "Premium"], [WINS_BACK, PUTS_OFF])
    return pd.DataFrame(
        {
            "plan": plan,
            "weeks_away": weeks,
            "uses_app": np.where(uses_app, "Yes", "No"),
            "region": random.choice(["North", "South", "East", "West"], rows),
            "age": random.integers(19, 76, rows),
            "coupon": np.where(is_sent, "Yes", "No"),
            "ordered": np.where(random.random(rows) < chance + effect * is_sent, "Yes", "No"),
        }
    )


if __name__ == "__main__":
    coupons().to_csv(FILE, index=False, lineterminator="\n", compression={"method": "gzip", "mtime": 0})

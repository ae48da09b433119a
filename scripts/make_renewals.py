"""Write data/renewals.csv.gz, a made-up table for the Change page: `python -m scripts.make_renewals`.

Two things happen in the second quarter of 2025. More of the contracts that come up for renewal are monthly,
and fibre customers in the West leave far more often. The table ends part of the way into July.
"""

from pathlib import Path

import numpy as np
import pandas as pd

ROWS, SEED = 24_000, 3


def renewals() -> pd.DataFrame:
    random = np.random.default_rng(SEED)
    days = pd.date_range("2024-04-01", "2025-07-18")
    due = days[np.sort(random.integers(0, len(days), ROWS))]
    is_late = due >= "2025-04-01"
    contract = np.digitize(random.random(ROWS) - 0.13 * is_late, [0.42, 0.74])
    region = random.choice(["East", "North", "South", "West"], ROWS)
    internet = random.choice(["Fibre", "DSL", "None"], ROWS, p=[0.48, 0.36, 0.16])
    months = random.integers(1, 73, ROWS)
    bill = np.select([internet == "Fibre", internet == "DSL"], [78, 52], 24) + random.normal(0, 6, ROWS)
    chance = np.array([0.24, 0.09, 0.04])[contract] + 0.08 * (months <= 12) + 0.02 * (internet == "Fibre")
    chance += 0.27 * (is_late & (region == "West") & (internet == "Fibre"))
    return pd.DataFrame(
        {
            "renewal date": due,
            "contract": np.array(["Monthly", "One year", "Two years"])[contract],
            "region": region,
            "internet": internet,
            "months as customer": months,
            "payment": random.choice(["Bank", "Card", "Cheque"], ROWS, p=[0.45, 0.4, 0.15]),
            "bill": bill.round().clip(10).astype(int),
            "churn": np.where(random.random(ROWS) < chance, "Yes", "No"),
        }
    )


if __name__ == "__main__":
    path = Path(__file__).resolve().parent.parent / "data" / "renewals.csv.gz"
    renewals().to_csv(path, index=False, compression={"method": "gzip", "mtime": 0})

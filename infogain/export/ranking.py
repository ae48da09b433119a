"""The ranking as a table to show and download."""

import pandas as pd

from infogain.ranking.flags import FLAG_TITLES

MEASURE_TITLES = {
    "adjusted_gain": "Gain beyond chance",
    "gain": "Gain",
    "share": "Share of entropy",
    "gain_ratio": "Gain ratio",
    "gini_gain": "Gini gain",
}


def ranking_table(ranking: pd.DataFrame) -> pd.DataFrame:
    titles = {"attribute": "Attribute", **MEASURE_TITLES, "chance": "Chance", "groups": "Groups"}
    flags = [", ".join(FLAG_TITLES[flag] for flag in flags) for flags in ranking["warnings"]]
    return ranking[list(titles)].rename(columns=titles).assign(Warnings=flags)

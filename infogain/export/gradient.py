"""Gradient boosting's rounds, candidates and residuals as tables."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from infogain.explain.gradient import residuals
from infogain.export.tables import with_columns
from infogain.models.gradient.history import Replay
from infogain.models.gradient.model import AdditiveModel


def rounds_table(model: AdditiveModel, losses: Mapping[str, np.ndarray]) -> pd.DataFrame:
    rounds, measure = model.require_history().rounds, "error" if model.schema.is_numeric else "log loss"
    columns = {"Round": np.arange(len(rounds)) + 1, "Attribute": [r.stump.grid.name for r in rounds]}
    return pd.DataFrame(columns | {f"{part} {measure}": curve[1:] for part, curve in losses.items()})


def rivals_table(model: AdditiveModel, number: int, replay: Replay) -> pd.DataFrame:
    chosen = model.require_history().rounds[number - 1].stump.grid
    lines = []
    for grid, gain, allowed in replay.rivals:
        name = grid.name + (", value by value" if grid.axes[0].by_value else "")
        lines.append((name, gain / allowed, "chosen" if grid is chosen else "", gain, allowed))
    return pd.DataFrame(lines, columns=["Attribute", "Times luck", "Outcome", "Gain", "Luck gives"])


def residuals_table(model: AdditiveModel, replay: Replay, event: int, rows: np.ndarray) -> pd.DataFrame:
    before, after = residuals(model, replay, event)
    added: dict[str, object] = {"Residual before": before[rows], "Residual after": after[rows]}
    return with_columns(model.data.frame(rows), added, first=True)

"""Gradient boosting's rounds, candidates and residuals as tables."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd

from infogain.explain.gradient import loss_name, residuals
from infogain.export.tables import with_columns
from infogain.models.gradient.history import Replay
from infogain.models.gradient.model import AdditiveModel


def rounds_table(model: AdditiveModel, losses: Mapping[str, np.ndarray]) -> pd.DataFrame:
    rounds, measure = model.require_history().rounds, loss_name(model).removeprefix("root mean squared ")
    columns = {"Round": np.arange(len(rounds)) + 1, "Attribute": [r.stump.grid.name for r in rounds]}
    return pd.DataFrame(columns | {f"{part} {measure}": curve[1:] for part, curve in losses.items()})


def rivals_table(replay: Replay) -> pd.DataFrame:
    """The round's stump, and then each attribute at its best cut: the stump's own too, if that is another."""
    chosen, lines = replay.chosen, []
    others = (
        r
        for r in replay.rivals
        if r.grid is not chosen.grid or not math.isclose(r.gain, chosen.gain, rel_tol=1e-6)
    )
    for place, (grid, gain, allowed) in enumerate([chosen, *others]):
        name = grid.name + (", value by value" if grid.axes[0].by_value else "")
        outcome = "best cut, not drawn" if grid is chosen.grid else ""
        lines.append((name, gain / allowed, outcome if place else "chosen", gain, allowed))
    return pd.DataFrame(lines, columns=["Attribute", "Times luck", "Outcome", "Gain", "Luck gives"])


def residuals_table(model: AdditiveModel, replay: Replay, event: int, rows: np.ndarray) -> pd.DataFrame:
    before, after = residuals(model, replay, event)
    added: dict[str, object] = {"Residual before": before[rows], "Residual after": after[rows]}
    return with_columns(model.data.frame(rows), added, first=True)

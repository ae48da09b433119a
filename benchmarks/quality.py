"""Gradient boosting beside its peers, how often its ranges hold, and its time on awkward shapes."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import infogain as ig
from benchmarks.engines import adult, continuous, many_levels
from benchmarks.gradient_peers import PEERS, Predict, judged, peer_scores
from benchmarks.measure import header, measure, row
from benchmarks.public_tables import tables
from infogain.data.folds import folds

AS_AN_UPLOAD: dict[str, Any] = {"link": "auto", "non_negative": True}


def _ours(train: ig.Dataset) -> Predict:
    model = ig.gradient_boost(train, **AS_AN_UPLOAD)
    return lambda test: model.estimates(model.cells_in(test))[:, -1]


def quality() -> None:
    header("AUC or R²", "Training rows", "infogain", *PEERS)
    groups: dict[str, list[list[list[float]]]] = {}
    for table in tables():
        scores = [judged(_ours, table.train, table.test), *(peer_scores(peer, table) for peer in PEERS)]
        kind = "amounts" if table.data.schema.is_numeric else "events"
        groups.setdefault(f"{'untuned' if table.is_untuned else 'bundled'} {kind}", []).append(scores)
        row(table.title, f"{len(table.train):,}", *(f"{score:.3f}" for score, _, _ in scores))
    for title, found in groups.items():
        means = np.mean(found, axis=0)
        row(
            f"Mean of the {title}",
            "",
            *(f"{s:.3f}{f', {saved:.0%}' if saved else ''}" for s, saved, _ in means),
        )
    seconds = np.mean([scores for found in groups.values() for scores in found], axis=0)[:, 2]
    row("Mean processor time of a fit", "", *(f"{mean:.1f} s" for mean in seconds))


def ranges() -> None:
    """Every row gets its 90% range from a model of the other four folds."""
    header("Table", "Rows", "Log link", "Covered", "Narrower half", "Wider half", "Width of the wider half")
    for table in (table for table in tables() if table.data.schema.is_numeric):
        parts, logs = [], 0
        for train, test in folds(table.data):
            model = ig.gradient_boost(train, **AS_AN_UPLOAD)
            parts.append(model.predict_range(test.frame(), 0.9).assign(y=test.y))
            logs += model.link == "log"
        found = pd.concat(parts).eval("width = high - low\ncovered = low <= y <= high")
        halves = found.groupby(found["width"].rank(method="first") > len(found) / 2).mean()
        shares = (f"{share:.1%}" for share in (found["covered"].mean(), *halves["covered"]))
        times = halves["width"].iloc[1] / halves["width"].iloc[0]
        row(table.title, f"{len(found):,}", f"{logs} of 5", *shares, f"{times:.1f}×")


def _prepared(table: Callable[[], pd.DataFrame]) -> ig.Dataset:
    """A first small fit pays for the imports."""
    data = ig.Dataset.from_frame(table(), "y")
    ig.gradient_boost(ig.hold_out(data, 100 / len(data))[1], rounds=1)
    return data


def _seconds_and_rounds(data: ig.Dataset) -> tuple[float, int]:
    start = time.process_time()
    rounds = ig.gradient_boost(data).require_history().rounds
    return time.process_time() - start, len(rounds)


def gradient() -> None:
    shapes = {
        "Adult: 32,561 × 14, mixed types": adult,
        "50,000 × 20": partial(continuous, 50_000),
        "500,000 × 20": partial(continuous, 500_000),
        "7 classes: 20,000 × 20": partial(continuous, 20_000, classes=7),
        "1,000 columns × 10,000 rows": partial(continuous, 10_000, 1000),
        "200,000 × 20, and a column of 10,000 levels": many_levels,
    }
    header("Gradient boosting", "Processor time", "Memory added", "Rounds")
    for title, table in shapes.items():
        found = measure(partial(_prepared, table), _seconds_and_rounds, 1)
        row(title, f"{found.result[0]:.1f} s", f"{found.added_mb:.0f} MB", f"{found.result[1]:,}")

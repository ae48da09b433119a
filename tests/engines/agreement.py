"""Seeded tables, and what it means for an engine's answer to equal the one in memory."""

import numpy as np
import pandas as pd

import infogain as ig
from tests.tables import AWKWARD, messy_frame

ODD_NAME = 'it\'s "odd"; `--` 100%s'
# Two that differ in case, two in padding, an empty one, and some that SQL would act on.
ODD_LABELS = [
    "Yes",
    "yes",
    "yes ",
    "",
    "back\\slash",
    "${x}",
    "é",
    "%s",
    "'); DROP TABLE t; --",
    *AWKWARD[:3],
]


def table_of(seed, rows=400, classes=2):
    """Blanks, ties, odd names and labels, a twin, a constant and a leak, with weights and two targets."""
    random, frame = np.random.default_rng(seed), messy_frame(seed, rows, classes, levels=6)
    rank = frame["y"].str[1:].astype(int)
    odd = np.where(random.random(rows) < 0.4, rank, random.integers(0, len(ODD_LABELS), rows))
    frame[ODD_NAME] = pd.Series(np.array(ODD_LABELS)[odd], dtype="str").mask(random.random(rows) < 0.1)
    frame["select"] = random.random(rows) < 0.3 + 0.2 * rank
    frame["calls"] = random.poisson(1 + rank)
    frame["twin"] = frame["calls"] * -3
    frame["same"] = "x"
    hours = random.integers(0, 800, rows) * 24 + random.integers(0, 12, rows) + 6 * rank
    frame["stamp"] = pd.Timestamp("1969-01-01") + pd.to_timedelta(hours, unit="h")
    frame["w"] = np.where(random.random(rows) < 0.05, np.nan, random.gamma(2, size=rows))
    frame["n"] = random.integers(0, 5, rows)
    frame["amount"] = (1000 + 10 * rank + random.normal(size=rows) * 4).round(1)
    frame.loc[random.random(rows) < 0.05, ["y", "amount"]] = None
    return frame


def connected(server, frame, name="rows"):
    server.load(name, frame)
    return ig.connect(server.source, table=name)


def both(table, frame, target="y", **options):
    """The Dataset in the engine, and its twin in memory."""
    features = [name for name in frame if name not in (target, "y", "amount", "w", "n")]
    if target == "amount":
        options["target_type"] = "number"
    return (
        ig.Dataset.from_table(table, target, features, **options),
        ig.Dataset.from_frame(frame, target, features, **options),
    )


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-7, atol=1e-9)


def assert_same_data(found, expected):
    assert found.schema == expected.schema
    assert (found.n_rows, found.rows_without_target, found.rows_without_weight) == (
        expected.n_rows,
        expected.rows_without_target,
        expected.rows_without_weight,
    )
    assert_close(found.counts, expected.counts)
    assert_close(found.totals, expected.totals)
    assert_close(found.effective_rows(), expected.effective_rows())


def assert_same_ranking(found, expected, numeric="intervals"):
    ours, theirs = (ig.rank(data, numeric).set_index("attribute").sort_index() for data in (found, expected))
    pd.testing.assert_frame_equal(ours, theirs, rtol=1e-6, atol=1e-9)


def assert_same_candidates(found, expected):
    assert [(c.split, c.barred, c.tied) for c in found] == [(c.split, c.barred, c.tied) for c in expected]
    for ours, theirs in zip(found, expected, strict=True):
        for figure in ("counts", "weights", "totals", "gain", "score", "allowance"):
            assert_close(getattr(ours, figure), getattr(theirs, figure))


def assert_same_tree(found, expected):
    assert [(s.node.id, s.split, s.calculations) for s in found.steps] == [
        (s.node.id, s.split, s.calculations) for s in expected.steps
    ]
    assert found.stops == expected.stops
    assert_close(found.node_estimates, expected.node_estimates)
    assert_close([node.weights for node in found.nodes], [node.weights for node in expected.nodes])
    assert found.node_classes.tolist() == expected.node_classes.tolist()
    for ours, theirs in zip(found.steps, expected.steps, strict=True):
        assert_same_candidates(ours.candidates, theirs.candidates)


def assert_same_scores(found, expected):
    names = ["r2", "mae", "baseline_mae", "rmse"]
    if not expected.is_numeric:
        names = ["auc", "mean_auc", "log_loss", "baseline_log_loss", "accuracy", "baseline", "confusion"]
        assert found.classes == expected.classes
    for name in [*names, "n_rows", "weight", "rows_without_target"]:
        assert_close(getattr(found, name), getattr(expected, name))
    pd.testing.assert_frame_equal(found.gains, expected.gains, rtol=1e-6)


def customers(rows=6000, seed=0):
    """With an identifier, a rare flag, more values than are counted one by one, and some rows unjudged."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "customer": [f"c{k}" for k in range(rows)],
            "contract": random.choice(["monthly", "yearly", "O'Brien"], rows),
            "tenure": random.integers(0, 60, rows),
            "spend": random.lognormal(4, 0.5, rows).round(2),
            "vip": np.where(np.arange(rows) == 7, "gold", "none"),
            "joined": pd.Timestamp("2022-01-01") + pd.to_timedelta(random.integers(0, 900, rows), unit="D"),
        }
    )
    odds = np.exp(2 * (frame["contract"] == "monthly") - frame["tenure"] / 15 + frame["spend"] / 50 - 2)
    churn = np.where(random.random(rows) < odds / (1 + odds), "yes", "no")
    return frame.assign(churn=pd.Series(churn, dtype="str").mask(np.arange(rows) % 100 == 0))

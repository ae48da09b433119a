"""How often the uplift tree and the check of balance claim what is not there, and how much the tree finds."""

import time
from typing import Any

import numpy as np

import infogain as ig
from benchmarks.measure import header, row
from infogain.uplift.balance import gaps
from infogain.uplift.experiment import Experiment
from infogain.uplift.folds import depths_of, out_of_fold
from tests.uplift.experiments import dataset, experiment, grown, top_gain, true_effects

TABLES, PLANTED_TABLES = 200, 30
# For each kind of table, the keywords of `experiment` and of the Dataset.
KINDS: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "Rates": ({}, {}),
    "One row in ten is a control": ({"treated": 0.9}, {}),
    "A rare outcome, 1.5%": ({"rarity": 0.1}, {}),
    "Amounts with a long tail": ({"amount": True}, {}),
    "Weights": ({}, {"weight": "w"}),
    "Five rows to a customer": ({"per_unit": 5}, {"unit": "unit"}),
}


def false_claims(tables: int = TABLES) -> None:
    header(
        f"One effect for all, {tables} tables", "Segments claimed", "Groups said to differ", "Interval holds"
    )
    for title, (shape, options) in KINDS.items():
        found = []
        for seed in range(tables):
            frame = experiment(seed, "same", **shape)
            data = dataset(frame, **options)
            tree = ig.uplift_tree(data, action="mailed", control="No")
            is_covered = tree.effect.low <= frame["effect"].mean() <= tree.effect.high
            found.append(
                (tree.n_leaves > 1, gaps(Experiment.of(data, "mailed", "No"))[0].is_clear, is_covered)
            )
        row(title, *(f"{share:.1%}" for share in np.mean(found, axis=0)))


def gains(tables: int = PLANTED_TABLES) -> None:
    header(f"Planted, {tables} tables", "Segments claimed", "Top quarter gains", "Possible", "Wrong verdict")
    cases = [("Two segments", "segments", {"rows": rows}, {}) for rows in (2000, 8000, 20_000)]
    cases += [("Helps one, harms none", "helps only", {}, {}), ("Rises with age", "slope", {}, {})]
    cases += [(title, "segments", *how) for title, how in KINDS.items() if title != "Rates"]
    for title, shape, how, options in cases:
        new = experiment(10**6, shape, **how | {"rows": 20_000})
        effects, found = new["effect"].to_numpy(), []
        for seed in range(tables):
            tree = grown(experiment(seed, shape, **how), **options)
            leaves = tree.apply(tree.cells_of(new))
            signs = [
                (leaf.direction, true_effects(new, shape)[leaves == leaf.id]) for leaf in tree.segments()
            ]
            is_wrong = any(said and said * truth.mean() <= 0 for said, truth in signs)
            found.append((tree.n_leaves > 1, top_gain(tree.predict(new), effects), is_wrong))
        claimed, gain, wrong = np.mean(found, axis=0)
        scale = 1 if how.get("amount") else 100
        figures = (f"{scale * value:.1f}" for value in (gain, top_gain(effects, effects)))
        row(f"{title}, {how.get('rows', 8000):,} rows", f"{claimed:.0%}", *figures, f"{wrong:.0%}")


def honesty(tables: int = PLANTED_TABLES) -> None:
    header(f"The best segment, {tables} tables", "Its own rows say", "Decide says", "Truth", "Interval holds")
    for rows in (4000, 12_000):
        new, found = experiment(10**6, rows=20_000), []
        for seed in range(tables):
            tree = grown(experiment(seed, rows=rows))
            if tree.steps:
                best = tree.segments()[0]
                folds = out_of_fold(Experiment.of(tree.data, "mailed", "No"), "raise")
                (judged,) = folds.between(*depths_of(tree, best.estimate))
                truth = new["effect"][tree.apply(tree.cells_of(new)) == best.id].mean()
                found.append((best.effect.extra, judged.extra, truth, judged.low <= truth <= judged.high))
        *effects, holds = np.mean(found, axis=0)
        row(f"{rows:,} rows", *(f"{100 * effect:.1f}" for effect in effects), f"{holds:.0%} of {len(found)}")


def speed() -> None:
    header("100,000 rows by 20 columns", "Processor seconds")
    frame, random = (
        experiment(0, rows=100_000).drop(columns=["unit", "effect", "w"]),
        np.random.default_rng(0),
    )
    frame = frame.assign(**{f"x{at}": random.normal(size=len(frame)) for at in range(13)})
    data = ig.Dataset.from_frame(frame, "y")
    rows = Experiment.of(data, "mailed", "No")
    jobs = {
        "The tree": lambda: ig.uplift_tree(data, action="mailed", control="No"),
        "The check of balance": lambda: gaps(rows),
        "Decide’s curve": lambda: out_of_fold(rows, "raise"),
    }
    for title, job in jobs.items():
        start = time.process_time()
        job()
        row(title, f"{time.process_time() - start:.2f}")


def uplift() -> None:
    for part in (false_claims, gains, honesty, speed):
        part()
        print()

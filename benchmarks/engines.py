"""Boosting, trees and ranking: beside their peers, on awkward shapes, and at ten times the rows."""

from functools import partial

import lightgbm
import numpy as np
import pandas as pd
from sklearn.datasets import make_classification
from sklearn.ensemble import AdaBoostClassifier
from sklearn.feature_selection import mutual_info_classif
from sklearn.tree import DecisionTreeClassifier

import infogain as ig
from benchmarks.jobs import boost, grow, rank
from benchmarks.measure import header, measure, row
from infogain.analysis.record import Reading
from infogain.analysis.sources import sample_source
from infogain.models.model import Cells

ROWS = 200_000
JOBS = {"50 rounds of stumps": boost, "Tree of depth 8": grow, "Ranking": rank}


def continuous(rows: int = ROWS, columns: int = 20, classes: int = 2, flipped: float = 0.05) -> pd.DataFrame:
    """Rounded to float32, which is all that scikit-learn's trees see, so that both split the same numbers."""
    x, y = make_classification(
        rows, columns, n_informative=8, n_classes=classes, flip_y=flipped, random_state=0
    )
    return pd.DataFrame(x.astype(np.float32).astype(float)).add_prefix("x").assign(y=y)


def adult() -> pd.DataFrame:
    return sample_source("adult").read(Reading()).frame.rename(columns={"income": "y"})


def many_levels() -> pd.DataFrame:
    frame = continuous()
    return frame.assign(code=pd.Series(np.random.default_rng(0).integers(0, 10_000, ROWS)).astype("str"))


SHAPES = {
    "Adult: 32,561 × 14, mixed types": adult,
    "7 classes: 200,000 × 20": partial(continuous, classes=7),
    "1,000 columns × 10,000 rows": partial(continuous, 10_000, 1000),
    "200,000 × 20, and a column of 10,000 levels": many_levels,
}


def peer_boost(frame: pd.DataFrame, rounds: int = 50) -> list[float]:
    stump = DecisionTreeClassifier(criterion="entropy", max_depth=1)
    return list(
        AdaBoostClassifier(stump, n_estimators=rounds).fit(frame.iloc[:, :-1], frame["y"]).estimator_errors_
    )


def peer_tree(frame: pd.DataFrame, depth: int | None = 8) -> DecisionTreeClassifier:
    return DecisionTreeClassifier(criterion="entropy", max_depth=depth, random_state=0).fit(
        frame.iloc[:, :-1], frame["y"]
    )


def peer_rank(frame: pd.DataFrame) -> None:
    mutual_info_classif(frame.iloc[:, :-1], frame["y"], random_state=0)


def light(frame: pd.DataFrame, **shape: int) -> None:
    lightgbm.LGBMClassifier(n_jobs=1, verbose=-1, **shape).fit(frame.iloc[:, :-1], frame["y"])


def compare_splits(peer: DecisionTreeClassifier) -> str:
    """Walk both trees together. Where they part a node's rows differently, the gains must tie."""
    tree, theirs = ig.grow_tree(ig.Dataset.from_frame(continuous(), "y"), max_depth=8), peer.tree_
    cells, same, tied = Cells.of(tree.data).columns, 0, 0
    pending = [(tree.nodes[0], 0)]
    while pending:
        node, twin = pending.pop()
        assert (node.id in tree.step_at) == (theirs.children_left[twin] >= 0), "Only one tree splits a node."
        if step := tree.step_at.get(node.id):
            rows, children = node.rows(tree.data), [theirs.children_left[twin], theirs.children_right[twin]]
            right = cells[theirs.feature[twin]][rows] > theirs.threshold[twin]
            if (right == step.split.route(cells[step.split.index][rows])).all():
                same += 1
                pending += zip(tree.children(node), children, strict=True)
            else:
                assert np.isclose(ig.information_gain(tree.data.tally(right, 2, rows)), step.gain), (
                    "Not a tie."
                )
                tied += 1
    return f"{same} of the tree's splits equal scikit-learn's, and {tied} differ by a tie"


def peers() -> None:
    ours = {job: measure(continuous, job) for job in (boost, grow, rank)}
    contests = [
        ("50 rounds of stumps", boost, "scikit-learn AdaBoost", peer_boost, 1),
        (
            "50 rounds of stumps",
            boost,
            "LightGBM, two-leaf trees",
            partial(light, n_estimators=50, num_leaves=2),
            3,
        ),
        ("Tree of depth 8", grow, "scikit-learn", peer_tree, 1),
        (
            "Tree of depth 8",
            grow,
            "LightGBM, one tree",
            partial(light, n_estimators=1, num_leaves=256, max_depth=8),
            3,
        ),
        ("Ranking", rank, "mutual_info_classif", peer_rank, 1),
    ]
    header("Job", "infogain", "Peer", "Its time", "Speed-up", "Memory added, ours / its")
    results = {}
    for title, job, name, rival, repeats in contests:
        we, they = ours[job], measure(continuous, rival, repeats)
        results[rival] = they.result
        times = f"{we.seconds:.2f} s", name, f"{they.seconds:.2f} s", f"{they.seconds / we.seconds:.1f}×"
        row(title, *times, f"{we.added_mb:.0f} / {they.added_mb:.0f} MB")
    assert np.allclose(ours[boost].result, results[peer_boost]), "The rounds differ from scikit-learn's."
    print(f"\nAll 50 rounds' errors equal scikit-learn's; {compare_splits(results[peer_tree])}.")


def shapes() -> None:
    header("Table", "50 rounds", "Tree of depth 8", "Ranking", "Most memory added")
    for title, table in SHAPES.items():
        runs = [measure(table, job, 2) for job in (boost, grow, rank)]
        row(title, *(f"{run.seconds:.2f} s" for run in runs), f"{max(run.added_mb for run in runs):.0f} MB")


def faint(rows: int = 20_000) -> pd.DataFrame:
    """Stumps soon learn all that they can here, so late rounds choose among tiny gains."""
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, 20)).astype(np.float32).astype(float)
    y = x[:, 0] + x[:, 1] * x[:, 2] + random.normal(size=rows) > 0
    return pd.DataFrame(x).add_prefix("x").assign(y=y.astype(int))


def unkind() -> None:
    noisy = partial(continuous, flipped=0.3)
    long_boost, whole_tree = (
        measure(faint, partial(boost, rounds=500)),
        measure(noisy, partial(grow, depth=None), 1),
    )
    rounds, tree = (
        "500 rounds on 20,000 × 20, tiny gains",
        f"Unlimited noisy tree, {whole_tree.result:,} leaves",
    )
    contests = [
        (rounds, long_boost, "scikit-learn", measure(faint, partial(peer_boost, rounds=500), 1)),
        (rounds, long_boost, "LightGBM", measure(faint, partial(light, n_estimators=500, num_leaves=2))),
        (tree, whole_tree, "scikit-learn", measure(noisy, partial(peer_tree, depth=None), 1)),
    ]
    header("Job", "infogain", "Peer", "Its time", "Speed-up")
    for title, we, name, they in contests:
        row(title, f"{we.seconds:.2f} s", name, f"{they.seconds:.2f} s", f"{they.seconds / we.seconds:.1f}×")
    same = np.isclose(long_boost.result, contests[0][3].result)
    print(f"\n{same.sum()} of the 500 rounds' errors equal scikit-learn's.\n")
    header("Job on 50,000 × 20", "5 classes", "50 classes", "Times as long")
    for title, job in JOBS.items():
        few, many = (measure(partial(continuous, 50_000, classes=count), job, 2).seconds for count in (5, 50))
        row(title, f"{few:.2f} s", f"{many:.2f} s", f"{many / few:.1f}×")


def scaling() -> None:
    header("Job on 2,000,000 × 20", "Time", "Times that of 200,000", "Memory added", "Times that of 200,000")
    for title, job in JOBS.items():
        small, big = measure(continuous, job), measure(partial(continuous, 10 * ROWS), job, 2)
        time = f"{big.seconds:.1f} s", f"{big.seconds / small.seconds:.1f}×"
        row(title, *time, f"{big.added_mb:.0f} MB", f"{big.added_mb / small.added_mb:.1f}×")

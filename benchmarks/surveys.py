"""How often words are found in noise and in real signal, and what scales, ticks and words cost."""

import io
import time

import numpy as np
import pandas as pd

import infogain as ig
from benchmarks.measure import header, row
from tests.surveys import LOWEST, NOISE_CASES, OVERALL, SURVEY, noise, noise_texts, table_of

TABLES, ROWS = 200, 100_000


def surveys(tables: int = TABLES) -> None:
    header(f"Noise text, in {tables} tables of 500 rows", "Gives a word", "Gives a driver")
    for case in NOISE_CASES:
        with_words = [data for seed in range(tables) if (data := noise(seed, case)).attributes]
        row(
            case.capitalize(),
            str(len(with_words)),
            str(sum(len(ig.drivers(data)) > 0 for data in with_words)),
        )
    print()
    header(f"One word in 5% of 1,000 rows, in {tables // 2} tables", "It is a driver")
    for rate in 0.4, 0.5, 0.6:
        row(
            f"It raises the rate from 20% to {rate:.0%}",
            str(sum(_is_found(seed, rate) for seed in range(tables // 2))),
        )
    print()
    _speed()


def _is_found(seed: int, rate: float) -> bool:
    random = np.random.default_rng(seed)
    has_it = random.random(1000) < 0.05
    texts = [
        f"{text} refund" if own else text for text, own in zip(noise_texts(random, 1000), has_it, strict=True)
    ]
    frame = pd.DataFrame({"text": texts, "y": random.random(1000) < np.where(has_it, rate, 0.2)})
    return (
        "mentions refund (text)"
        in ig.drivers(ig.Dataset.from_table(table_of(frame), "y"))["attribute"].tolist()
    )


def _speed() -> None:
    random = np.random.default_rng(0)
    frame = pd.read_csv(SURVEY).iloc[:, 1:].sample(ROWS, replace=True, random_state=0)
    frame.iloc[:, -1] = frame.iloc[:, -1].fillna("") + " " + noise_texts(random, ROWS)
    content, marks = frame.to_csv(index=False).encode(), [time.process_time()]
    table = ig.read_table(io.BytesIO(content))
    marks.append(time.process_time())
    data = ig.Dataset.from_table(table, OVERALL, outcome=LOWEST)
    marks.append(time.process_time())
    train, _ = ig.hold_out(data)
    marks.append(time.process_time())
    tree = ig.grow_tree(train, branches="binary", max_leaves=12)
    marks.append(time.process_time())
    tree.predict(table.frame)
    marks.append(time.process_time())
    header(
        f"The survey, {ROWS:,} rows", "`read_table`", "`from_table`", "`hold_out`", "`grow_tree`", "`predict`"
    )
    row("Every comment differs", *(f"{seconds:.2f} s" for seconds in np.diff(marks)))

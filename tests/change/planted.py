"""Made-up tables of two periods, in which it is known what changed. The benchmark uses them too."""

from typing import NamedTuple

import numpy as np
import pandas as pd

import infogain as ig


class Case(NamedTuple):
    """The columns whose mix was shifted, and those of each segment whose rate was moved."""

    mix: frozenset = frozenset()
    segments: frozenset = frozenset()


def _case(mix="", *segments):
    return Case(frozenset(mix.split()), frozenset(frozenset(segment.split()) for segment in segments))


CASES = {
    "nothing": _case(),
    "even in points": _case(),
    "even as a ratio": _case(),
    "even in odds": _case(),
    "mix": _case("contract"),
    "mix of a number": _case("tenure"),
    "segment": _case("", "region internet"),
    "segment of a number": _case("", "monthly"),
    "mix and segment": _case("contract", "region internet"),
    "offsetting": _case("", "region", "region internet"),
}


def two_periods(case, seed=0, rows=5000, columns=9):
    """So many `rows` in each of periods "A" and "B". `plan` is a noisy copy of `contract`."""
    random, n = np.random.default_rng(seed), 2 * rows
    late = np.arange(n) >= rows
    shifts = CASES[case].mix
    contract = np.digitize(random.random(n) - 0.14 * late * ("contract" in shifts), [0.45, 0.75])
    frame = pd.DataFrame(
        {
            "period": np.where(late, "B", "A"),
            "contract": np.array(["Monthly", "One year", "Two year"])[contract],
            "plan": np.array(["Flex", "Plus", "Max"])[
                np.where(random.random(n) < 0.8, contract, random.integers(0, 3, n))
            ],
            "region": random.choice(["East", "North", "South", "West"], n),
            "internet": random.choice(["DSL", "Fiber", "None"], n, p=[0.35, 0.45, 0.2]),
            "payment": random.choice(["Bank", "Card", "Cheque", "Wallet"], n),
            "tenure": (72 * random.random(n) ** (1 + 0.7 * late * ("tenure" in shifts))).astype(int),
            "monthly": random.uniform(20, 120, n).round(2),
        }
    )
    for at in range(columns - frame.shape[1]):
        frame[f"noise{at}"] = random.choice(list("abcdef"), n) if at % 2 else random.normal(size=n)
    chance = np.array([0.26, 0.12, 0.06])[contract] + 0.16 * (frame["tenure"].to_numpy() < 12)
    west_fiber = ((frame["region"] == "West") & (frame["internet"] == "Fiber")).to_numpy()
    later = {
        "even in points": chance + 0.06,
        "even as a ratio": chance * 1.4,
        "even in odds": 1.6 * chance / (1 + 0.6 * chance),
        "segment": chance + 0.25 * west_fiber,
        "segment of a number": chance + 0.15 * (frame["monthly"] > 90),
        "mix and segment": chance + 0.25 * west_fiber,
        "offsetting": chance + 0.12 * (frame["region"] == "East"),
    }.get(case, chance)
    if case == "offsetting":
        chance = chance + 0.27 * west_fiber
    return frame.assign(churn=np.where(random.random(n) < np.where(late, later, chance), "Yes", "No"))


def compared(frame, target="churn", figure="mean", explain_by=None, **options):
    data = ig.Dataset.from_frame(frame, target, **options)
    return ig.compare(data, "period", "A", "B", figure=figure, explain_by=explain_by)


def story(change):
    """The `Case` that a comparison tells."""
    named = [part for part in change.parts.itertuples() if part.attributes]
    return Case(
        frozenset(name for part in named if part.kind == "mix" for name in part.attributes),
        frozenset(frozenset(part.attributes) for part in named if part.kind == "rate"),
    )


def has_story(change):
    """Whether a comparison claims anything at all."""
    return not change.within_luck or any(part.role != "luck" for part in change.bars)


UNCHANGED = {
    "plain": "1,500 rows a period",
    "small": "150 rows a period",
    "weighted": "Uneven weights",
    "rare": "An event in 1% of the rows",
    "many labels": "A column of about 300 labels",
    "units": "8 identical rows for each customer",
    "mean": "The mean of a long-tailed amount",
    "total": "Its total",
}


def unchanged(kind, seed):
    """The comparison of two periods that were drawn alike."""
    frame, random = (
        two_periods("nothing", seed, 150 if kind == "small" else 1500),
        np.random.default_rng([seed, 1]),
    )
    if kind == "weighted":
        return compared(frame.assign(w=random.lognormal(0, 1.2, len(frame))), weight="w")
    if kind == "rare":
        return compared(frame.assign(churn=random.random(len(frame)) < 0.01))
    if kind == "many labels":
        return compared(frame.assign(town=random.zipf(1.3, len(frame)).clip(max=400).astype(str)))
    if kind == "units":
        return compared(frame.iloc[::6].assign(id=range(500)).loc[lambda f: f.index.repeat(8)], unit="id")
    if kind in ("mean", "total"):
        spent = random.lognormal(frame["monthly"] / 50, 1.5)
        frame = frame.drop(columns="churn").assign(y=spent)[random.random(len(frame)) < 0.7]
        return compared(frame, "y", kind, target_type="number")
    return compared(frame)

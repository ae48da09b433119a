"""Compare a result with the one that a release gave."""

import hashlib
import inspect
import json
import os
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import infogain as ig

ROOT = Path(ig.__file__).resolve().parents[1]
RECORDED = Path(__file__).resolve().parent / "recorded"
SAMPLES = {
    "tennis": ("play_tennis.csv", "PlayTennis"),
    "gladiator": ("gladiator.csv", "LikesGladiator"),
    "parity": ("parity.csv", "Parity"),
    "penguins": ("penguins.csv", "species"),
    "credit": ("german_credit.csv", "class"),
    "adult": ("adult.csv.gz", "income"),
}


@cache
def table(name):
    return ig.read_table(ROOT / "data" / SAMPLES[name][0])


@cache
def dataset(name):
    return ig.Dataset.from_frame(table(name).frame, SAMPLES[name][1])


def tier(case):
    """The marks of a case. Those on the largest sample are slow, as are those that cross-validate."""
    return [pytest.mark.slow] if "adult" in case or "verdict" in case else []


def tiered(cases):
    return [pytest.param(case, marks=tier(case)) for case in cases]


def digest(values):
    """A short stand-in for a long list of labels or row positions."""
    return hashlib.sha256("\n".join(map(str, values)).encode()).hexdigest()[:12]


def moments(values):
    """Three sums that stand in for a long list of floats, and notice a change of order."""
    flat = np.asarray(values, dtype=float).ravel()
    return [flat.sum(), flat @ flat, flat @ np.cos(np.arange(len(flat)))]


def parameters(function):
    return {
        name: [p.kind.name.lower(), "required" if p.default is p.empty else repr(p.default)]
        for name, p in inspect.signature(function).parameters.items()
    }


def plain(value):
    """The value as JSON holds it, with floats cut to nine digits."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return float(f"{round(value, 12) + 0.0:.9g}")
    return value


def assert_same(got, want, where):
    if isinstance(want, dict):
        assert list(got) == list(want), where
        for key in want:
            assert_same(got[key], want[key], f"{where} / {key}")
    elif isinstance(want, list):
        assert len(got) == len(want), f"{where}: {got} for {want}"
        for place, (got_item, want_item) in enumerate(zip(got, want, strict=True)):
            assert_same(got_item, want_item, f"{where} / {place}")
    elif isinstance(want, float):
        assert got == pytest.approx(want, rel=1e-6, abs=1e-9), where
    else:
        assert got == want, f"{where}: {got!r}, but the release gave {want!r}"


def recorded(file, key, value):
    """What the release gave for `key`. While recording, `value` fills a gap."""
    path = RECORDED / f"{file}.json"
    values = json.loads(path.read_text("utf-8")) if path.exists() else {}
    if key not in values and os.environ.get("INFOGAIN_RECORD"):
        values[key] = plain(value)
        path.write_text(_laid_out(values, levels=2) + "\n", "utf-8")
    return values[key]


def check(file, key, value):
    assert_same(plain(value), recorded(file, key, value), key)


def _laid_out(value, levels, indent=""):
    if not (levels and isinstance(value, dict) and value):
        return json.dumps(value, ensure_ascii=False)
    inner = indent + "  "
    lines = [f"{inner}{_laid_out(k, 0)}: {_laid_out(item, levels - 1, inner)}" for k, item in value.items()]
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"

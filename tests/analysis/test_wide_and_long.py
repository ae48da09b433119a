"""The shortcuts that wide and long tables take give the answers of the long way round."""

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.analysis.cache import Cache
from infogain.analysis.record import FOR_UPLOADS
from infogain.analysis.sources import Source
from infogain.analysis.study import Study, judging
from infogain.evaluation import comparison
from infogain.explain.verdict import how_compared
from infogain.ranking import selection
from infogain.splits import Scope, all_candidates, best_split
from tests.sweeps import sweep
from tests.tables import messy_frame


def wide_frame(seed, rows, columns):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, columns))).add_prefix("x")
    frame = frame.round({f"x{at}": at % 3 for at in range(columns)})
    frame["kind"], frame["flag"] = random.choice(list("abc"), rows), random.integers(0, 2, rows)
    crossed = (frame["kind"] == "a") ^ (frame["flag"] == 1)
    amount = frame["x1"] + frame["x2"] ** 2 / 3 + 2 * (frame["kind"] == "a") + crossed
    return frame.assign(y=amount * (seed % 4 > 0) + random.normal(size=rows))


@pytest.mark.parametrize("seed", sweep(range(48), 8))
def test_the_cautious_winner_is_the_first_of_all_the_candidates(seed):
    random, is_amount = np.random.default_rng(seed), seed % 3 == 2
    frame = wide_frame(seed, 600, 30).assign(w=random.integers(1, 4, 600))
    frame.loc[random.random(600) < 0.2, ["x1", "x5"]] = np.nan
    frame["y"] = frame["y"] if is_amount else pd.qcut(frame["y"], 2 + seed % 3, labels=False)
    roles = [{}, {}, {"weight": "w"}, {"count": "w"}, {"unit": "x4"}][seed % 5]
    data = ig.Dataset.from_frame(frame, "y", target_type="number" if is_amount else "category", **roles)
    for rows in slice(None), np.flatnonzero(frame["x1"] > 0), np.arange(60):
        scope = Scope(data, rows, None, "gini" if seed % 7 == 6 else "entropy", min_rows=5, cautious=True)
        (winner, count), every = best_split(scope), all_candidates(scope)
        assert count == len(every)
        assert (winner.split, winner.score, winner.barred) == (
            every[0].split,
            every[0].score,
            every[0].barred,
        )


@pytest.mark.parametrize("seed", sweep([1, 2, 4, 6], 0))
def test_a_shortlist_finds_the_drivers_that_trying_every_column_does(seed, monkeypatch):
    frame = wide_frame(seed, 800, 210)
    frame["y"] = frame["y"] if seed % 2 else pd.qcut(frame["y"], seed // 2 + 1, labels=False)
    data = ig.Dataset.from_frame(frame, "y", target_type="number" if seed % 2 else "category")
    found = ig.drivers(data)
    monkeypatch.setattr(selection, "_MANY_COLUMNS", 10**6)
    assert found.equals(ig.drivers(data))
    assert seed % 4 == 0 or len(found) >= 2


def study_of(frame):
    analysis = FOR_UPLOADS.changed("target.column", "y").changed("boosting.rounds", 3)
    return Study(
        Source("t.csv", frame.to_csv(index=False).encode()), analysis.changed("gradient.rounds", 3), Cache()
    )


def test_a_long_table_is_compared_on_one_fit_and_says_so(monkeypatch):
    monkeypatch.setattr(judging, "LARGE_ROWS", 1000)
    monkeypatch.setattr(comparison, "_STEADY_ROWS", 1000)
    monkeypatch.setattr(comparison, "_STEADY_EVENTS", 500)
    study = study_of(messy_frame(0, 2000))
    result = study.judging.comparison()
    assert [scores.n_rows for scores in result.folds["tree"]] == [60] * 5
    assert "fitted once, on four fifths of the training rows" in how_compared(result)
    assert not study.changed("hold_out.by", "latest").changed("hold_out.column", "when").judging.fits_once
    monkeypatch.setattr(comparison, "_STEADY_EVENTS", 800)
    assert not study.judging.fits_once


def test_a_wide_table_is_shuffled_once_and_a_very_wide_one_is_judged_on_held_out_rows(monkeypatch):
    study, counts = study_of(messy_frame(0, 200)), []
    for limit in "SMALL_CELLS", "LARGE_CELLS":
        counts.append(study.judging.shuffles("tree"))
        monkeypatch.setattr(judging, limit, 500)
    assert [*counts, study.judging.shuffles("tree")] == [3, 1, 0]


def test_screening_and_the_page_share_one_ranking(monkeypatch):
    study = study_of(messy_frame(0, 200))
    monkeypatch.setattr("infogain.analysis.study.ranking.ranked", None)
    assert len(study.ranking.table()) == 5

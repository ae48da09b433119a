"""What happens only when the rows outnumber a sample, or the values the limit of exact counting."""

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.data.folds import folds
from infogain.engines.attributes import POOLED, estimated_distinct
from infogain.engines.engine import Engine
from tests.engines.agreement import connected, customers
from tests.sweeps import sweep

pytestmark = [pytest.mark.xdist_group("duck"), pytest.mark.usefixtures("small_samples")]
ROWS = 20_000
SHAPES = {
    "normal": lambda r: r.normal(size=ROWS),
    "cents that were added up": lambda r: r.integers(0, 5000, ROWS) * 0.01 + 0.1 + 0.2,
    "mostly zero": lambda r: r.exponential(size=ROWS) * (r.random(ROWS) < 0.3),
    "a sentinel": lambda r: np.where(r.random(ROWS) < 0.05, -1e9, r.random(ROWS)),
    "many magnitudes": lambda r: 10 ** r.uniform(-30, 30, ROWS),
    "far from zero": lambda r: 1e12 + r.integers(0, 9000, ROWS),
    "infinite": lambda r: r.choice([np.inf, -np.inf, np.nan, 1, 1, 1, 1], ROWS) * r.random(ROWS),
    "moments": lambda r: pd.to_datetime(r.integers(-(10**8), 10**8, ROWS), unit="s"),
}


@pytest.fixture
def fetched(monkeypatch):
    """The number of lines that each query brings back."""
    lines, fetch = [], Engine.fetch
    monkeypatch.setattr(Engine, "fetch", lambda *given: lines.append(len(found := fetch(*given))) or found)
    return lines


@pytest.mark.parametrize("shape", sweep(SHAPES, 2))
def test_bins_lose_little_and_every_count_is_that_of_its_rule(duck, shape):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": SHAPES[shape](random)})
    frame["y"] = (frame["x"].rank(pct=True) > 0.8) ^ (random.random(ROWS) < 0.1)
    there, here = ig.Dataset.from_table(connected(duck, frame), "y"), ig.Dataset.from_frame(frame, "y")
    assert [field.name for field in there.coarse] == ["x"]
    tree = ig.grow_tree(there, max_leaves=8)
    assert tree.steps[0].gain > 0.96 * ig.grow_tree(here, max_leaves=2).steps[0].gain
    reached = np.bincount(tree.apply(tree.cells_of(frame)))
    assert [reached[leaf.id] for leaf in tree.leaves()] == [leaf.n_rows for leaf in tree.leaves()]
    assert ig.rank(there, "threshold")["gain"][0] == pytest.approx(tree.steps[0].gain)


def test_a_tail_that_the_sample_misses_never_comes_back_whole(duck, fetched, tmp_path):
    frame = pd.DataFrame(
        {"shop": [f"s{k}" if k % 3 == 0 else "main" for k in range(ROWS)], "row": range(ROWS)}
    )
    data = ig.Dataset.from_table(connected(duck, frame.assign(y=frame["shop"] == "main")), "y")
    assert max(fetched) < 2500
    assert data.schema.fields[0].levels == ("main", POOLED)
    assert "identifier" in ig.rank(data).set_index("attribute").loc["row", "warnings"]
    ig.grow_tree(data, max_depth=1).save(tmp_path / "tree.json")
    assert ig.load(tmp_path / "tree.json").predict(pd.DataFrame({"shop": ["main", "new"]})).tolist() == [
        True,
        False,
    ]
    with pytest.raises(ig.InputError, match="“s3” is pooled"):
        data.where("shop", "main", "s3")


@pytest.mark.parametrize("distinct", [30_000, 1_000_000])
def test_distinct_values_are_estimated_from_a_sample(distinct):
    sample = np.random.default_rng(0).choice(np.arange(1_000_000) % distinct, 20_000, replace=False)
    assert estimated_distinct(pd.Series(sample), 1_000_000) == pytest.approx(distinct, rel=0.05)


def test_a_tree_takes_fewer_passes_than_steps_and_its_working_none(duck, fetched):
    data = ig.Dataset.from_table(connected(duck, customers()), "churn", ["contract", "tenure", "spend"])
    fetched.clear()
    tree = ig.grow_tree(data, branches="binary", max_leaves=16)
    assert len(fetched) <= tree.depth + 1 < len(tree.steps)
    fetched.clear()
    assert all(step.candidates[0].split == step.split for step in tree.steps)
    assert fetched == []
    with pytest.raises(ig.InputError, match="Give max_leaves"):
        ig.grow_tree(data)


def test_rare_flags_that_a_sample_takes_for_twins_are_told_apart(duck):
    row = np.arange(ROWS)
    frame = pd.DataFrame({"a": row == 1, "b": row == 2, "c": row != 1, "y": row % 2})
    ranking = ig.rank(ig.Dataset.from_table(connected(duck, frame), "y")).set_index("attribute")
    assert ["duplicate" in ranking.loc[name, "warnings"] for name in "abc"] == [False, False, True]


@pytest.mark.parametrize("options", sweep([{"count": "n"}, {}, {"weight": "n"}], 1))
def test_boosting_keeps_every_rare_event_and_the_true_rate(duck, options):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=ROWS).round(1), "n": random.integers(1, 4, ROWS)})
    frame["y"] = random.random(ROWS) < 0.02 * (frame["x"] > 0)
    data = ig.Dataset.from_table(connected(duck, frame), "y", ["x"], **options)
    model = ig.gradient_boost(data)
    assert (model.data.counts[1], model.data.drawn_from) == (frame["y"].sum(), data.n_rows)
    assert len(model.data) < 1700
    assert model.totals == pytest.approx(data.totals)
    assert model.predict_proba(frame)[True].mean() == pytest.approx(frame["y"].mean(), rel=0.15)
    ours, exact = ig.evaluate(model, data), ig.evaluate(model, frame)
    assert (ours.n_rows, ours.log_loss) == (exact.n_rows, pytest.approx(exact.log_loss))
    assert ours.auc == pytest.approx(exact.auc, abs=0.002)


def test_hold_outs_are_seeded_and_keep_to_time_and_to_groups(duck):
    frame = customers(ROWS).assign(shop=np.arange(ROWS) // 4)
    frame["joined"] += pd.to_timedelta(np.arange(ROWS), unit="s")
    data = ig.Dataset.from_table(connected(duck, frame), "churn", ["tenure"])
    sizes = [ig.hold_out(data, seed=seed)[1].n_rows for seed in (0, 0, 1)]
    assert sizes[0] == sizes[1] != sizes[2]

    def values(part, name):
        return part.backend.rows.engine.fetch(
            f"SELECT {part.backend.rows.table.column(name).sql} FROM ({part.backend.rows.sql})"
        )[0].to_numpy()

    for by in {"latest": "joined"}, {"group": "shop"}:
        train, test = ig.hold_out(data, **by)
        assert (train.n_rows + test.n_rows, test.n_rows) == (
            data.n_rows,
            pytest.approx(data.n_rows / 4, rel=0.07),
        )
        earlier, later = (values(part, *by.values()) for part in (train, test))
        assert earlier.max() < later.min() if "latest" in by else not set(earlier) & set(later)


def test_counted_rows_are_dealt_as_single_ones_would_be(duck):
    frame = pd.DataFrame({"x": range(600), "y": [0, 1] * 300, "n": [1, 3, 400] * 200})
    data = ig.Dataset.from_table(connected(duck, frame), "y", count="n")
    train, test = ig.hold_out(data)
    assert (train.counts + test.counts).tolist() == data.counts.tolist()
    assert test.n_rows / data.n_rows == pytest.approx(0.25, abs=0.01)
    held = test.to_memory(keep_rare=True).repeats
    assert held[held > 10].std() == pytest.approx((400 * 0.25 * 0.75) ** 0.5, rel=0.2)
    assert sum(part.n_rows for _, part in folds(train)) == train.n_rows


def test_single_rows_are_refused_in_a_sentence(duck):
    data = ig.Dataset.from_table(connected(duck, customers(500)), "churn")
    with pytest.raises(ig.InputError, match="stay in DuckDB"):
        data.frame()
    assert data.where("tenure", 10, 19).n_rows == customers(500).dropna()["tenure"].between(10, 19).sum()

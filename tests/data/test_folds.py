import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import StratifiedKFold, train_test_split

import infogain as ig
from infogain.data.folds import folds
from infogain.data.sampling import _MAX_EXPANDED, _drawn
from tests.tables import messy_frame


def customers(seed=0):
    frame = messy_frame(seed, 300)
    names = pd.Series(np.random.default_rng(seed).integers(0, 40, 300)).astype("str")
    return ig.Dataset.from_frame(frame.assign(customer=names.mask(frame.index < 20)), "y", ["smooth"])


def test_rows_hash_alike_in_stretches_and_all_at_once(monkeypatch):
    monkeypatch.setattr("infogain.data.rows._HASHED_ROWS", 7)
    frame = pd.DataFrame({"x": np.arange(100) / 3, "word": ["a", None, "b", "c"] * 25, "y": [0, 1] * 50})
    _, held_out = ig.hold_out(ig.Dataset.from_frame(frame, "y"))
    whole = pd.util.hash_pandas_object(held_out.source, index=False).to_numpy()
    assert list(held_out.row_hashes()) == list(whole[held_out.positions])


@pytest.mark.parametrize("classes", [2, 3, 7])
def test_folds_are_scikit_learns(classes):
    data = ig.Dataset.from_frame(messy_frame(classes, 103, classes), "y")
    order = np.argsort(data.row_hashes(), kind="stable")
    theirs = StratifiedKFold(5, shuffle=True, random_state=0).split(order, data.y[order])
    assert [list(test.positions) for _, test in folds(data)] == [sorted(order[test]) for _, test in theirs]


@pytest.mark.parametrize("seed", range(4))
def test_the_latest_rows_are_all_later_and_so_is_every_inner_test(seed):
    train, test = ig.hold_out(customers(seed), latest="when")
    assert (len(train) + len(test), abs(len(test) - 75) < 10) == (300, True)
    for earlier, later in [(train, test), ig.hold_out(train), *folds(train)]:
        assert earlier.frame()["when"].max() < later.frame()["when"].min()
        assert later.frame()["when"].notna().all()


@pytest.mark.parametrize("seed", range(4))
def test_groups_stay_whole_whatever_the_order_of_the_rows(seed):
    data = customers(seed)
    train, test = ig.hold_out(data, seed=seed, group="customer")
    assert abs(len(test) - 75) < 10
    for one, other in [(train, test), *folds(train)]:
        assert not set(one.frame()["customer"].dropna()) & set(other.frame()["customer"].dropna())
    assert sum(len(part) for _, part in folds(train)) == len(train)
    reverse = ig.Dataset.from_frame(data.source[::-1], "y")
    assert set(ig.hold_out(reverse, seed=seed, group="customer")[1].frame().index) == set(test.frame().index)


@pytest.mark.parametrize("how", ["latest", "group"])
def test_a_date_or_group_with_one_value_is_named(how):
    data = ig.Dataset.from_frame(messy_frame(0).assign(same=pd.Timestamp("2024-01-01")), "y")
    with pytest.raises(ig.InputError, match="“same” has only one value"):
        ig.hold_out(data, **{how: "same"})


def test_a_list_column_that_is_no_attribute_does_no_harm():
    frame = messy_frame(0).assign(tags=[[n] for n in range(60)])
    assert len(ig.hold_out(ig.Dataset.from_frame(frame, "y", ["smooth"]))[1]) == 15


def test_a_numeric_target_is_held_out_evenly_over_its_range():
    frame = pd.DataFrame({"x": 1, "y": np.arange(1000.0) ** 3})
    _, test = ig.hold_out(ig.Dataset.from_frame(frame, "y", target_type="number"))
    assert set(np.bincount(test.positions // 100)) == {25}


def test_huge_counts_are_parted_without_being_written_out():
    frame = pd.DataFrame({"x": [1, 2], "y": ["a", "b"], "n": [10**12, 4 * _MAX_EXPANDED]})
    data = ig.Dataset.from_frame(frame, "y", count="n")
    train, test = ig.hold_out(data)
    assert list(train.class_counts + test.class_counts) == list(frame["n"])
    assert test.class_counts / frame["n"].to_numpy() == pytest.approx([0.25, 0.25], abs=0.001)
    assert sum(part.n_rows for _, part in folds(data)) == data.n_rows


@pytest.mark.parametrize("seed", range(150))
def test_the_rows_held_out_are_those_of_scikit_learn(seed):
    random = np.random.default_rng(seed)
    sizes = random.integers(2, random.choice([4, 60]), random.integers(1, 12))
    strata = random.permutation(np.repeat(np.arange(len(sizes)) * 2, sizes))
    size = int(random.integers(len(sizes), len(strata) - len(sizes) + 1))
    _, held = train_test_split(np.arange(len(strata)), test_size=size, stratify=strata, random_state=seed)
    assert sorted(_drawn(strata, size, seed)) == sorted(held)

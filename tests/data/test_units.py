"""A Dataset whose rows repeat units: its hold-outs, its design effects, and where it meets other features."""

import json

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.data.folds import folded_by, folds
from infogain.data.units import UnitRows
from infogain.errors import InputError
from tests.data.unit_tables import by_customer, customers


@pytest.fixture(scope="module")
def frame():
    frame = customers(0, units=80, own=1.5)
    first_day = frame["customer"].str[1:].astype(int) * 3
    days = first_day + frame.groupby("customer").cumcount() * 20
    return frame.assign(day=pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D"), n=frame.index % 3 + 1)


def names(data):
    return set(data.frame()["customer"])


def test_the_unit_is_counted_and_is_no_attribute(frame):
    data = by_customer(frame)
    assert (data.n_units, data.n_rows, data.schema.unit) == (80, len(frame), "customer")
    assert "customer" not in data.attributes
    assert by_customer(frame, ["customer", "age"]).attributes == ("age",)
    assert data.where("plan", "plus").n_units == frame.query("plan == 'plus'")["customer"].nunique()
    assert by_customer(frame, unit=None).n_units == len(frame)


@pytest.mark.parametrize(
    ("roles", "message"),
    [
        ({"unit": "nobody"}, "no column named"),
        ({"unit": "y"}, "cannot name the units and also"),
        ({"unit": "n", "weight": "n"}, "cannot name the units and also"),
        ({"unit": "shop"}, "the same in every row"),
    ],
)
def test_a_column_that_cannot_be_the_unit_is_refused(frame, roles, message):
    with pytest.raises(InputError, match=message):
        by_customer(frame.assign(shop="A"), **roles)


@pytest.mark.parametrize("roles", [{}, {"weight": "n"}, {"count": "n"}])
@pytest.mark.parametrize("how", [{}, {"latest": "day"}, {"group": "postcode"}])
def test_hold_outs_and_folds_keep_units_whole(frame, roles, how):
    data = by_customer(frame, ["age"], **roles)
    train, test = ig.hold_out(data, **how)
    assert train.n_rows + test.n_rows == data.n_rows
    for fitted, tested in [(train, test), *folds(folded_by(data, **how))]:
        assert tested.n_rows
        assert not names(fitted) & names(tested)


def test_a_random_hold_out_takes_its_share_of_each_class_of_units():
    data = by_customer(customers(1, steady=True), ["age"])
    whole, held = (part.frame().groupby("y")["customer"].nunique() for part in (data, ig.hold_out(data)[1]))
    assert (held - whole / 4).abs().max() < 1


def test_the_latest_units_are_those_that_begin_latest(frame):
    train, test = ig.hold_out(by_customer(frame, ["age"]), latest="day")
    assert max(names(train)) < min(names(test))


def test_groups_that_share_a_unit_stay_together():
    shops = pd.DataFrame({"customer": [*"aabbccdd"], "shop": [*"12234456"], "y": [*"xzxzxzxz"]})
    parts = folds(folded_by(by_customer(shops), group="shop"))
    assert sorted("".join(sorted(set(test.frame()["shop"]))) for _, test in parts) == ["123", "4", "56"]


def test_units_that_cannot_be_held_out_whole_say_why(frame):
    with pytest.raises(InputError, match="starts on the same"):
        ig.hold_out(by_customer(frame.assign(day=frame.groupby("customer").cumcount())), latest="day")
    with pytest.raises(InputError, match="without parting the rows"):
        ig.hold_out(by_customer(frame), group="item")
    with pytest.raises(InputError, match="all have the same"):
        ig.hold_out(by_customer(frame).where("customer", "C0001"))


def test_a_blank_is_a_unit_of_its_own_and_the_order_of_rows_changes_nothing(frame):
    blanked = frame.assign(customer=frame["customer"].mask(frame.index % 5 == 0))
    data, shuffled = by_customer(blanked), by_customer(blanked.sample(frac=1, random_state=0))
    assert data.n_units == blanked["customer"].nunique() + blanked["customer"].isna().sum()
    assert set(ig.hold_out(data)[1].frame().index) == set(ig.hold_out(shuffled)[1].frame().index)


@pytest.mark.parametrize("amounts", [False, True])
def test_one_row_for_each_unit_changes_nothing(amounts):
    single = customers(2, amounts, own=1).drop_duplicates("customer")
    ours, plain = (by_customer(single, ["age", "plan"], unit=unit) for unit in ("customer", None))
    pd.testing.assert_frame_equal(ig.rank(ours), ig.rank(plain))
    results = [ig.cross_evaluate(lambda rows: ig.grow_tree(rows, cautious=True), d) for d in (ours, plain)]
    pd.testing.assert_frame_equal(*(result.gains for result in results))


@pytest.mark.parametrize("amounts", [False, True])
def test_copies_of_each_row_prove_no_more_than_the_row(amounts):
    single = customers(3, amounts, own=0.7).drop_duplicates("customer")
    copied, used = single.loc[single.index.repeat(7)], ["plan"]
    once = by_customer(single, used, unit=None)
    tree = ig.grow_tree(once, cautious=True)
    for data in by_customer(copied, used), by_customer(single.assign(n=7), used, count="n"):
        for measure in "chance", "p_value":
            assert ig.rank(data)[measure][0] == pytest.approx(ig.rank(once)[measure][0])
        assert ig.grow_tree(data, cautious=True).steps[0].winner.luck == pytest.approx(
            tree.steps[0].winner.luck
        )
        ours, theirs = (ig.evaluate(tree, rows).gains["captured_low"].to_numpy() for rows in (data, once))
        assert ours == pytest.approx(theirs)


def test_design_effects_by_group_equal_those_worked_out_one_at_a_time():
    random = np.random.default_rng(0)
    units, groups, weights = random.integers(0, 30, 300), random.integers(0, 2, 300), random.random(300)
    groups[units < 20] = units[units < 20] % 2
    y = random.normal(size=30)[units] * (1 + 3 * (np.bincount(units)[units] > 11)) + random.normal(size=300)
    scores = weights * (y - np.average(y, weights=weights)) * (groups - np.average(groups, weights=weights))
    by_hand = (pd.Series(scores).groupby(units).sum() ** 2).sum() / (scores**2).sum()
    rows = UnitRows.of(units, y, weights)
    assert by_hand > 3
    assert [rows.design_effect(groups), *rows.gap_effects(groups, 2)[1]] == pytest.approx([by_hand] * 3)


def test_a_saved_model_keeps_its_unit_and_counts_it_in_a_frame(frame, tmp_path):
    data = by_customer(frame, ["plan"])
    ig.grow_tree(data).save(tmp_path / "units.json")
    ig.grow_tree(by_customer(frame, ["plan"], unit=None)).save(tmp_path / "rows.json")
    assert "unit" not in json.loads((tmp_path / "rows.json").read_text())["table"]
    model = ig.load(tmp_path / "units.json")
    errors = [ig.evaluate(model, rows).ranked.auc_error for rows in (data, frame, frame[["plan", "y"]])]
    assert errors[0] == pytest.approx(errors[1])
    assert errors[0] > 2 * errors[2]


def test_an_engine_refuses_units_by_name(frame, tmp_path):
    frame.to_parquet(tmp_path / "orders.parquet")
    table = ig.connect(tmp_path / "orders.parquet")
    with pytest.raises(InputError, match=r"DuckDB cannot be counted by .customer"):
        ig.Dataset.from_table(table, "y", unit="customer")
    with pytest.raises(InputError, match=r"DuckDB cannot be counted by .customer"):
        ig.evaluate(ig.grow_tree(by_customer(frame, ["plan"])), table)

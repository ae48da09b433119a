"""`ig.compare` against known answers, a naive decomposition, and tables in which the change was planted."""

import io
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from tests.change.planted import CASES, UNCHANGED, Case, compared, has_story, story, two_periods, unchanged
from tests.sweeps import sweep

QUARTERS = Path(__file__).with_name("quarters.csv.gz")


def counted_lines(lines, times=1):
    """A table with a count column, from lines of period, group, rows and rate."""
    rows = [
        (period, group, churn, round(times * size * share))
        for period, group, size, rate in lines
        for churn, share in (("Yes", rate), ("No", 1 - rate))
    ]
    return pd.DataFrame(rows, columns=["period", "contract", "churn", "n"])


WORKED = [
    ("A", "Monthly", 400, 0.3),
    ("A", "Yearly", 600, 0.1),
    ("B", "Monthly", 600, 0.35),
    ("B", "Yearly", 400, 0.1),
]


def assert_adds_up(change):
    parts, size = change.parts, 1e-12 * max(abs(change.before), abs(change.after), 1)
    assert parts["amount"].sum() == pytest.approx(change.after - change.before, abs=size)
    assert change.mix + change.rate + change.rows == pytest.approx(change.after - change.before, abs=size)
    assert parts["amount"].abs().is_monotonic_decreasing


def test_the_worked_example():
    change = compared(counted_lines(WORKED), count="n")
    assert (change.before, change.after, change.mix, change.rate) == pytest.approx((0.18, 0.25, 0.045, 0.025))
    assert list(change.parts.columns) == ["kind", "attributes", "label", "amount"]
    assert change.parts.iloc[:, :3].to_numpy().tolist() == [
        ["mix", ("contract",), "contract is more often Monthly"],
        ["rate", (), "Within luck"],  # 30% of 400 against 35% of 600 is no sure rise.
    ]
    larger = compared(counted_lines(WORKED, 20), count="n").parts
    assert larger[["label", "amount"]].iloc[1].tolist() == ["contract is Monthly", pytest.approx(0.025)]


def test_the_quarters():
    data = ig.Dataset.from_table(ig.read_table(QUARTERS), "churn")
    change = ig.compare(data, by="quarter", before="Q1", after="Q2", event="Yes")
    figures = change.before, change.after, change.mix, change.rate
    assert [round(100 * figure, 1) for figure in figures] == [16.7, 22.3, 2.3, 3.4]
    assert change.parts["attributes"].tolist() == [("region", "internet"), ("contract",), ()]
    assert [round(100 * rate) for rate in change.bars[1].counts[0].levels] == [20, 49]
    assert_adds_up(change)
    for other in ig.compare(data, "quarter", "Q2", "Q1"), ig.compare(data, "quarter", "Q1", "Q2", event="No"):
        assert other.parts["amount"].tolist() == pytest.approx((-change.parts["amount"]).tolist())


@pytest.mark.parametrize("column", ["contract", "region"])
def test_a_chosen_column_gives_kitagawas_figures_under_weights_and_blanks(column):
    frame, random = two_periods("mix and segment", rows=1500), np.random.default_rng(1)
    frame = frame.assign(w=random.lognormal(size=len(frame)), y=frame["churn"] == "Yes")
    frame.loc[random.random(len(frame)) < 0.1, column] = None
    keys = [frame[column].fillna("blank"), frame["period"]]
    weights = frame["w"].groupby(keys).sum().unstack()
    shares, rates = weights / weights.sum(), (frame["w"] * frame["y"]).groupby(keys).sum().unstack() / weights
    change = compared(frame.drop(columns="y"), explain_by=column, weight="w")
    assert change.mix == pytest.approx((shares["B"] - shares["A"]) @ rates.mean(axis=1))
    assert change.rate == pytest.approx((rates["B"] - rates["A"]) @ shares.mean(axis=1))
    assert {name for names in change.parts["attributes"] for name in names} <= {column}


@pytest.mark.parametrize("case", sweep(CASES, ["nothing", "even in odds", "offsetting"]))
def test_a_planted_change_is_found_and_nothing_else(case):
    change = compared(two_periods(case, seed=0, rows=8000))
    assert story(change) == CASES[case]
    assert change.within_luck == (case in ("nothing", "offsetting"))
    assert_adds_up(change)


def test_a_number_is_cut_where_it_was_planted():
    assert compared(two_periods("segment of a number", rows=12_000)).parts["label"][0] == "monthly > 90"
    assert compared(two_periods("mix of a number")).parts["label"][0] == "tenure is more often 11 or less"


@pytest.mark.slow
def test_two_shifted_columns_share_the_mix_and_a_copy_gets_none():
    parts = [two_periods(case, seed, 10_000) for seed, case in enumerate(["mix", "mix of a number"])]
    frame = pd.concat(parts, ignore_index=True).assign(same=lambda rows: rows["contract"].str.upper())
    change = compared(frame)
    assert story(change) == Case(frozenset({"contract", "tenure"}))
    assert abs(change.rate) < change.by_luck


@pytest.mark.parametrize("kind", UNCHANGED)
@pytest.mark.slow
def test_nine_in_ten_unchanged_tables_get_no_story(kind):
    changes = [unchanged(kind, seed) for seed in range(30)]
    assert sum(map(has_story, changes)) <= 3


@pytest.mark.slow
@pytest.mark.parametrize("case", ["even in points", "even as a ratio", "even in odds"])
def test_an_even_move_gets_no_segment_however_many_rows_show_it(case):
    assert sum(story(compared(two_periods(case, seed, 30_000))) != Case() for seed in range(10)) <= 1


def test_columns_that_restate_the_period_are_not_the_story():
    frame, random = two_periods("even in points"), np.random.default_rng(0)
    days = np.arange(len(frame)) * 180 // len(frame)
    day = pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D")
    shipped = day + pd.to_timedelta(random.integers(0, 60, len(frame)), "D")
    restating = {"day": day, "shipped": shipped, "month": day.month_name(), "week": days // 7}
    frame = frame.assign(**restating, label=frame["period"] + "!", order_id=range(len(frame)))
    change = compared(frame)
    assert change.parts[["attributes", "label"]].to_numpy().tolist() == [[(), "Rates in general"]]
    assert set(change.restating) == {*restating, "label"}
    with pytest.raises(ig.InputError, match="“month” only says which group a row is in"):
        compared(frame, explain_by="month")


def test_groups_that_appear_or_vanish_are_named_and_count_by_how_they_stand_out():
    lines = [
        ("A", "Basic", 800, 0.1),
        ("A", "Old", 200, 0.3),
        ("B", "Basic", 750, 0.1),
        ("B", "Trial", 250, 0.5),
    ]
    change = compared(counted_lines(lines), count="n")
    assert change.parts[["label", "amount"]].to_numpy().tolist()[:2] == [
        ["New: contract is Trial", pytest.approx(0.25 * 0.4)],
        ["Gone: contract is Old", pytest.approx(-0.2 * 0.2)],
    ]
    assert change.appeared == (("contract", "contract is Trial", 250),)
    assert change.vanished == (("contract", "contract is Old", 200),)


def test_a_new_group_that_is_like_the_rest_is_named_but_takes_no_share_of_a_rise():
    lines = [("A", "Basic", 1000, 0.1), ("B", "Basic", 700, 0.2), ("B", "Trial", 300, 0.2)]
    change = compared(counted_lines(lines), count="n")
    assert (change.mix, change.rate, change.appeared[0].rows) == (0, pytest.approx(0.1), 300)


def test_a_total_has_the_number_of_rows_as_a_part():
    frame = counted_lines(WORKED, 20).assign(y=lambda rows: 100.0 * (rows["churn"] == "Yes"))
    frame.loc[frame["period"] == "B", "n"] *= 2
    change = compared(frame.drop(columns="churn"), "y", "total", count="n", target_type="number")
    assert (change.before, change.after) == pytest.approx((18 * 20_000, 25 * 40_000))
    assert (change.rows, change.mix, change.rate) == pytest.approx(
        (21.5 * 20_000, 4.5 * 30_000, 2.5 * 30_000)
    )
    assert change.parts["kind"][0] == "rows"
    assert_adds_up(change)


def test_a_count_column_is_the_same_as_repeated_rows():
    frame = two_periods("mix and segment", rows=2000).assign(n=lambda rows: 1 + rows.index % 3)
    counted, repeated = (
        compared(frame, count="n"),
        compared(frame.loc[frame.index.repeat(frame["n"])].drop(columns="n")),
    )
    assert story(counted) != Case()
    pd.testing.assert_frame_equal(counted.parts, repeated.parts)


@pytest.mark.parametrize("seed", sweep(range(60), 4))
def test_the_parts_of_any_messy_table_add_up(seed):
    random = np.random.default_rng(seed)
    rows = int(random.choice([4, 12, 60, 600]))
    late = np.arange(rows) % 2
    frame = pd.DataFrame(
        {
            "period": np.array(["A", "B"])[late],
            "label": (random.integers(0, random.integers(1, 25), rows) + late * random.integers(3)).astype(
                str
            ),
            "number": random.normal(late * random.random(), 1, rows).round(seed % 4),
            "flag": random.random(rows) < 0.3 + 0.4 * late,
            "empty": np.nan,
            "w": random.random(rows) + 0.01,
        }
    )
    y = 10 ** (seed % 7) + frame["number"] + 2 * frame["flag"] * (1 + late) + frame["label"].astype(int) % 3
    frame = frame.assign(y=y, number=frame["number"].mask(random.random(rows) < 0.2 * late))
    for column in None, "label", "empty":
        try:
            change = compared(
                frame, "y", ["mean", "total"][seed % 2], column, target_type="number", weight="w"
            )
        except ig.InputError as problem:
            assert "only says which group" in str(problem)  # noqa: PT017
        else:
            assert_adds_up(change)
            assert all(math.isfinite(part.amount) for part in change.bars)


@pytest.mark.slow
def test_an_engine_counts_all_the_rows_and_tells_the_same_story(tmp_path, monkeypatch):
    frame = two_periods("mix and segment", rows=6000)
    frame.to_parquet(tmp_path / "rows.parquet")
    monkeypatch.setattr("infogain.engines.table.SqlTable.sample_size", lambda *_: 500)
    data = ig.Dataset.from_table(ig.connect(str(tmp_path / "rows.parquet")), "churn")
    assert len(data.to_memory()) < 1000
    pd.testing.assert_frame_equal(ig.compare(data, "period", "A", "B").parts, compared(frame).parts)


@pytest.mark.parametrize(
    ("by", "before", "after", "rows"),
    [
        ("day", "2024-01", "2024-02", (31, 29)),
        ("day", "2024-Q1", "Q2 2024", (91, 91)),
        ("day", 2024, "2025", (366, 34)),
        ("day", ("2024-01-01", "2024-01-10"), "2024-02-01 to 2024-03", (10, 60)),
        ("day", "..2024-01-05", "2025-02-01..", (5, 3)),
        ("n", 3, (10, 19.5), (1, 10)),
        ("label", ["a", "b"], None, (200, 100)),
    ],
)
def test_groups_are_named_by_labels_values_periods_and_ranges(by, before, after, rows):
    days = pd.date_range("2024-01-01 18:00", periods=400)
    frame = pd.DataFrame(
        {"day": days, "n": range(400), "label": ["a", "b", "c", None] * 100, "y": [0, 1] * 200}
    )
    assert ig.compare(ig.Dataset.from_frame(frame, "y", ["label"]), by, before, after).whole.rows == rows


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"before": "Z"}, "“period” has no value “Z”. It has “A” and “B”."),
        ({"before": "B"}, "“B” and “B” overlap"),
        ({"by": "churn"}, "is the target"),
        ({"by": "nothing"}, "not one of the attributes"),
        ({"by": "tenure", "before": "9..1", "after": 20}, "ends before it starts"),
        ({"by": "tenure", "before": "soon", "after": 20}, "takes numbers"),
        (
            {"by": "tenure", "before": "..40", "after": 900},
            "No row with a value of “churn” has “tenure” “900”",
        ),
        ({"figure": "total"}, "Only an amount has a total"),
        ({"figure": "sum"}, "figure must be"),
        ({"explain_by": "period"}, "only says which group"),
    ],
)
def test_a_wrong_question_gets_a_clear_error(arguments, said):
    data = ig.Dataset.from_frame(two_periods("nothing", rows=50), "churn")
    with pytest.raises(ig.InputError, match=said):
        ig.compare(data, **{"by": "period", "before": "A", "after": "B"} | arguments)


def test_a_scale_is_cut_in_its_order():
    steps = ["Never", "Rarely", "Sometimes", "Often", "Always"]
    lines = [
        (side, step, 2000, 0.2 + 0.2 * (side == "B" and at > 2))
        for side in "AB"
        for at, step in enumerate(steps)
    ]
    table = ig.read_table(
        io.BytesIO(counted_lines(lines).to_csv(index=False).encode()), types={"contract": steps}
    )
    change = ig.compare(ig.Dataset.from_table(table, "churn", count="n"), "period", "A", "B")
    assert change.parts["amount"][0] == pytest.approx(0.08)
    assert "Often" in change.parts["label"][0]

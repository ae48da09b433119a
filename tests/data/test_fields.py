"""Values of every kind keep their order and their meaning, in training and in new rows."""

import datetime
import io

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from tests.tables import ROOT, dataset


def predicted(tree, values):
    return "".join(tree.predict(pd.DataFrame({"x": values})))


SPELLINGS = [[True, False], [1, 0], [1.0, 0.0], ["True", "False"], ["TRUE", "FALSE"], ["true", "false"]]


@pytest.mark.parametrize("new", SPELLINGS)
@pytest.mark.parametrize("trained", [SPELLINGS[0], *SPELLINGS[3:]])
def test_true_and_false_match_however_they_are_typed(trained, new):
    assert predicted(ig.grow_tree(dataset("abbb", x=[trained[0], *[trained[1]] * 3])), new) == "ab"


def test_codes_match_the_numbers_that_pandas_makes_of_them_but_not_other_codes():
    tree = ig.grow_tree(dataset("abbb", x=["007", "012", "012", "013"]))
    assert predicted(tree, [7, 12]) == "ab"
    assert predicted(tree, ["7", "007"]) == "ba"


def test_a_model_reads_text_as_its_training_file_wrote_it():
    table = ig.read_table(io.BytesIO(b"x;y\n900,5;a\n950,5;a\n1.100,5;b\n1.200,5;b\n"))
    assert predicted(ig.grow_tree(ig.Dataset.from_table(table, "y")), ["1.150", "1,150"]) == "ba"


@pytest.mark.parametrize(
    ("x", "label", "new"),
    [
        (pd.to_timedelta([1, 2, 30, 50], unit="h"), "≤ 24:00", pd.to_timedelta([3, 40], unit="h")),
        ([datetime.time(hour, 30) for hour in (1, 2, 3, 4)], "≤ 03:00", ["02:45", "23:00:01"]),
        ([2**62 + n for n in range(4)], f"{2**62 + 1} or less", [2**62 - 9, 2**62 + 9]),
        ([1, 3, 4, 9], "3 or less", [3, 4]),
        ([0.5, 1.5, np.inf, np.inf], "≤ 1.5", [-np.inf, np.inf]),
        ([-np.inf, -np.inf, 0.5, 1.5], "≤ -0.5", [-np.inf, 0.5]),
    ],
)
def test_ordered_kinds_split_at_a_threshold_in_their_own_terms(x, label, new):
    tree = ig.grow_tree(dataset("aabb", x=x))
    assert (tree.n_leaves, tree.steps[0].split.labels()[0]) == (2, label)
    assert (predicted(tree, x), predicted(tree, new)) == ("aabb", "ab")


def test_integers_that_no_origin_can_keep_apart_become_labels():
    x = [-(2**62), 2**62, 2**62 + 1, 2**62 + 2]
    assert predicted(ig.grow_tree(dataset("aabb", x=x)), x) == "aabb"


def test_a_number_is_never_taken_for_a_date():
    tree = ig.grow_tree(dataset("aabb", x=pd.date_range("2024-01-01", periods=4)))
    with pytest.raises(ig.InputError, match="takes dates, and “45292” is not one"):
        predicted(tree, [45292])


def test_a_number_too_large_for_a_float_is_refused():
    with pytest.raises(ig.InputError, match="too large"):
        dataset("ab", x=pd.Series([10**400, 1], dtype=object))


def test_many_decimals_as_classes_warn_and_name_the_way_out():
    frame = pd.read_csv(ROOT / "tests" / "cases" / "numeric_target.csv")
    with pytest.warns(UserWarning, match='target_type="number"') as caught:
        ig.Dataset.from_frame(frame, frame.columns[-1])
    assert caught[0].filename == __file__


def test_blank_and_infinite_amounts_are_left_out_and_counted():
    frame = pd.DataFrame({"x": range(4), "y": [1, None, np.inf, 2]})
    data = ig.Dataset.from_frame(frame, "y", target_type="number")
    assert (list(data.y), data.rows_without_target) == ([1, 2], 2)


def in_parts(start, periods, freq):
    when = pd.date_range(start, periods=periods, freq=freq)
    frame = pd.DataFrame({"when": when, "y": (when.day_of_week >= 5) | (when.hour > 18)})
    return ig.Dataset.from_frame(frame, "y", date_parts=True)


@pytest.mark.parametrize(
    ("periods", "freq", "parts"),
    [
        (20, "h", []),
        (100, "h", ["hour"]),
        (365, "D", ["weekday", "day of month"]),
        (400, "D", ["weekday", "day of month"]),
        (3000, "7h", ["hour", "weekday", "day of month", "month"]),
    ],
)
def test_a_date_gives_only_the_parts_whose_cycle_repeats(periods, freq, parts):
    assert in_parts("2023-01-01", periods, freq).attributes == tuple(f"when {part}" for part in parts)


def test_parts_equal_pandas_and_predict_derives_them():
    data = in_parts("1968-05-01", 3000, "11h")
    when = data.source["when"].dt
    hour, weekday, day, month = data.columns
    assert (list(hour.cells), list(day.cells)) == (list(when.hour), list(when.day))
    assert list(map(weekday.level, weekday.codes)) == list(when.day_name())
    assert list(map(month.level, month.codes)) == list(when.month_name())
    later = in_parts("2031-01-01", 500, "5h").source
    assert list(ig.grow_tree(data, branches="binary").predict(later[["when"]])) == list(later["y"])

"""The small files of tests/cases, each of which stands for a kind of misreading."""

import datetime

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.reading import ENCODINGS, preview
from tests.tables import ROOT

CASES = ROOT / "tests" / "cases"


def case(name, **options):
    return ig.read_table(CASES / name, **options)


def tells_all(name, attribute):
    (row,) = ig.rank(ig.Dataset.from_table(case(name), "y", [attribute])).itertuples()
    return row.groups <= 3 and row.share == pytest.approx(1)


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("survey_response_row.csv", (24, 4)),
        ("survey_three_headers.csv", (40, 5)),
        ("survey_grid_headers.csv", (24, 7)),
        ("long_footer.tsv", (20, 4)),
        ("total_other_label.csv", (12, 3)),
        ("section_title.csv", (24, 3)),
        ("generic_header_over_titles.csv", (14, 4)),
        ("many_comment_lines.csv", (60, 4)),
        ("stray_quote.tsv", (10, 3)),
        ("space_separated.txt", (12, 3)),
        ("r_row_names.tsv", (8, 4)),
        ("commented.arff", (14, 4)),
    ],
)
def test_the_table_is_found(name, shape):
    table = case(name)
    assert table.frame.shape == shape
    assert not table.doubts


def test_names():
    assert list(case("generic_header_over_titles.csv").frame) == ["When", "Kind", "Shop", "Amount"]
    assert list(case("survey_grid_headers.csv").frame)[1:3] == ["Own a bike?", "Rank these fruits: Apples"]
    assert list(case("r_row_names.tsv").frame) == ["Row name", "len", "wid", "kind"]


def test_rows_of_a_survey_header_are_no_answers():
    assert case("survey_response_row.csv").frame["Own a bike?"].nunique() == 2
    assert case("survey_three_headers.csv").notations["Q2"].kind == "number"


def test_one_column_with_decimal_commas():
    table = case("one_column_decimal_comma.csv")
    expected = pd.read_csv(CASES / "one_column_decimal_comma.csv", sep=";", decimal=",")
    pd.testing.assert_frame_equal(table.frame, expected)
    assert [doubt.option for doubt in table.doubts] == ["separator"]


def test_japanese_is_picked_from_a_list():
    with pytest.raises(ig.InputError, match="list of languages, such as Japanese"):
        case("shift_jis.csv")
    table, raw = case("shift_jis.csv", encoding="Japanese"), (CASES / "shift_jis.csv").read_bytes()
    assert table.frame.shape == (20, 3)
    assert preview(raw, ENCODINGS["Japanese"]).splitlines()[0] == ",".join(table.frame)
    assert "�" in preview(raw, "utf-8")
    pd.testing.assert_frame_equal(case("shift_jis.csv", like=table).frame, table.frame)


def test_dots_group_thousands_among_semicolons():
    assert case("thousands_dots.csv").frame["Besucher"][0] == 3302


def test_a_limit_lies_below_all_other_values():
    lead = case("censored_values.csv").frame["lead"]
    censored = pd.read_csv(CASES / "censored_values.csv")["lead"] == "<0.5"
    assert lead[censored].max() < lead[~censored].min()
    assert tells_all("censored_values.csv", "lead")


def test_a_time_of_day_is_ordered():
    assert case("time_of_day.csv").frame["clock"][0] == datetime.time(0, 0)
    assert tells_all("time_of_day.csv", "clock")


def test_five_spellings_of_dates():
    assert [notation.kind for notation in case("dates_unread.csv").notations.values()][:5] == ["date"] * 5


def test_infinities_lie_beyond_all():
    ratio = case("infinite_values.csv").frame["ratio"]
    assert (ratio.min(), ratio.max(), ratio.isna().sum()) == (-np.inf, np.inf, 0)


def test_long_identifiers_stay_text():
    identifiers = case("long_ids_one_exponent.csv").frame["id"]
    assert (identifiers.dtype, identifiers.nunique()) == ("str", 4)


def tree_of(name, target, features=None):
    return ig.grow_tree(ig.Dataset.from_table(case(name), target, features))


def test_the_order_of_day_and_month_carries_over():
    tree = tree_of("orders.csv", "late", ["signup"])
    new = case("orders_new.csv", like=tree).frame
    assert new["signup"][0] == pd.Timestamp("2024-09-03")
    assert (tree.predict(new) != tree.predict(case("orders_new.csv").frame)).any()
    assert tree.predict(pd.read_csv(CASES / "orders_new.csv")).tolist() == tree.predict(new).tolist()


@pytest.mark.parametrize(
    ("first", "target", "second", "expected"),
    [("regions.csv", "vip", "regions_new.csv", "yes"), ("na_train.csv", "y", "na_score.csv", "stay")],
)
def test_na_means_what_it_meant_in_training(first, target, second, expected):
    tree = tree_of(first, target)
    assert tree.predict(case(second, like=tree).frame)[0] == expected


def test_booleans_from_another_reader():
    predicted = tree_of("bool_labels.csv", "y").predict(pd.read_csv(CASES / "bool_labels.csv"))
    assert pd.Series(predicted).value_counts().to_dict() == {"skip": 6, "buy": 4}

"""A second file is read as the first was."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from tests.reading.files import read, said, workbook
from tests.sweeps import sweep

FIRST, SECOND = 70, 6
LAYOUTS = ["%d/%m/%Y", "%m/%d/%Y", "%d-%m-%y", "%m.%d.%Y", "%Y-%m-%d", "%d %b %Y", "%m/%d/%Y %I:%M %p"]


def clean_table(random):
    """The last rows are such that, read alone, each column would be guessed wrong."""
    rows = FIRST + SECOND
    frame = pd.DataFrame(
        {
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 360, rows), "D"),
            "amount": random.integers(-400_000, 900_000, rows) / 100,
            "rate": random.integers(0, 9000, rows) / 1000,
            "share": random.integers(0, 100, rows) / 100,
            "code": random.choice(["007", "12", "7", "A1"], rows),
            "region": random.choice(["NA", "EU", "Süd"], rows),
            "wait": pd.to_timedelta(random.integers(0, 9000, rows), "min"),
        }
    )
    late = frame.index[FIRST:]
    frame.loc[late, "day"] = [pd.Timestamp(2024, *random.choice(12, 2, replace=False) + 1) for _ in late]
    frame.loc[late, "amount"] = random.integers(1001, 9000, SECOND)
    frame.loc[late, "rate"] = random.integers(1001, 9000, SECOND) / 1000
    frame.loc[late, "code"] = random.choice(["12", "7"], SECOND)
    frame.loc[late, "wait"] = pd.to_timedelta(random.integers(0, 1400, SECOND), "min")
    return frame.astype({"day": "M8[us]", "wait": "m8[us]"})


def written(frame, random):
    """The rows as text in a random notation, and the frame that they stand for."""
    decimal, thousands = [(".", ""), (".", ","), (",", "."), (",", " "), (".", "'")][random.integers(5)]
    marks, absent = str.maketrans({".": decimal, ",": thousands}), random.choice(["", "NA", "?", "null"])
    dress, negative = random.choice(["{}", "${}", "{} €"]), random.choice(["-{}", "({})", "{}-"])

    def money(value):
        text = dress.format(f"{abs(value):,.2f}".removesuffix(".00").translate(marks))
        return negative.format(text) if value < 0 else text

    minutes = frame["wait"] // pd.Timedelta(minutes=1)
    texts = frame.assign(
        day=frame["day"].dt.strftime(str(random.choice(LAYOUTS))),
        amount=frame["amount"].map(money),
        rate=[f"{value:.3f}".translate(marks) for value in frame["rate"]],
        share=[f"{value:.0%}" for value in frame["share"]],
        wait=[f"{count // 60}:{count % 60:02}" for count in minutes],
    )
    blank = random.random(frame.shape) < 0.08
    blank[0, 1] = True
    if absent == "NA":
        blank[:, 5] |= frame["region"] == "NA"
    return texts.mask(blank, absent), frame.mask(blank)


@pytest.mark.parametrize("seed", sweep(range(25), quick=[0]))
def test_random_notations_give_the_predictions_of_the_clean_frame(seed):
    random = np.random.default_rng(seed)
    texts, clean = written(clean_table(random), random)
    texts["y"] = clean["y"] = random.choice(["yes", "no"], len(clean))
    separator, encoding = random.choice([",", ";", "\t", "|"]), random.choice(["utf-8", "utf-16", "cp1252"])
    files = [
        rows.to_csv(sep=separator, index=False) for rows in (texts[:FIRST], texts[FIRST:].drop(columns="y"))
    ]
    first = read(files[0].encode(encoding))
    tree = ig.grow_tree(ig.Dataset.from_table(first, "y"), branches="binary")
    reference = ig.grow_tree(ig.Dataset.from_frame(clean[:FIRST], "y"), branches="binary")
    expected = clean[FIRST:].drop(columns="y").reset_index(drop=True)
    for like in first, tree:
        second = read(files[1].encode(encoding), like=like).frame
        pd.testing.assert_frame_equal(second, expected, check_dtype=False)
        assert tree.predict(second).tolist() == reference.predict(expected).tolist()
    raw = pd.read_csv(io.StringIO(files[1]), sep=separator, dtype=str, keep_default_na=False)
    assert tree.predict(raw).tolist() == reference.predict(expected).tolist()


TRAINING = read(["day;amount;plan", "25/03/2024;1.234,5 €;basic", "26/03/2024;7,25 €;plus"])


def second(*rows, header=("day", "amount", "plan"), **options):
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    return read(text.getvalue(), like=TRAINING, **options)


def test_what_is_unambiguous_is_read_and_the_rest_is_named():
    table = second(["2024-09-03", "0.5", "basic"], ["soon", "$3", "plus"])
    assert table.frame.iloc[0].tolist() == [pd.Timestamp("2024-09-03"), 0.5, "basic"]
    assert "not a date, so read as missing: “soon” (row 3)" in said(table)
    assert "written with a decimal point, unlike the first file, and read so: “0.5” (row 2)" in said(table)
    assert "amounts in $, where the first file had €" in said(table)


def test_a_column_wholly_in_the_other_order_is_read_so_unless_the_user_objects():
    rows = ["03/25/2024", "1", "basic"], ["03/09/2024", "1", "plus"]
    assert second(*rows).frame["day"][1] == pd.Timestamp("2024-03-09")
    assert "ambiguous, and read month first: “03/09/2024” (row 3)" in said(second(*rows))
    assert second(*rows, day_first=True).frame["day"][1] == pd.Timestamp("2024-09-03")


def test_dates_that_became_numbers():
    table = second(["45376", "1", "basic"], ["45376.5", "1", "plus"], ["20240326", "1", "plus"])
    assert table.frame["day"].tolist() == list(pd.date_range("2024-03-25", periods=3, freq="12h"))
    assert "as a spreadsheet counts days" in said(table)


def test_names_match_without_case_and_a_stranger_is_doubted():
    assert list(second(["", "1", "basic"], header=["Day", "AMOUNT", "plan"]).frame) == list(TRAINING.frame)
    assert [doubt.option for doubt in second(["1", "2"], header=["a", "b"]).doubts] == ["header_row"]


def test_a_workbook_keeps_its_own_numbers_and_the_first_sheet_name():
    rows = [["day", "amount", "plan"], ["03/09/2024", 1.234, "basic"], ["04/09/2024", 2.5, "plus"]]
    content = workbook({"Old": [["a", "b"], [1, 2]], "New": rows})
    table = read(content, sheet="New", like=TRAINING)
    assert table.frame.iloc[0].tolist() == [pd.Timestamp("2024-09-03"), 1.234, "basic"]
    assert read(content, like=table).sheet == "New"

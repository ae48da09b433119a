"""Codes and merged spellings, from the reader to predict, saved files, the commands, SQL and an engine."""

import io
from functools import cache

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.cli import commands
from infogain.data.notation.codes import likely_codes
from infogain.export.sql_check import run_query
from tests.reading.files import read, said
from tests.reading.test_cases import case
from tests.sweeps import sweep

AGES = [*range(18, 80)] * 2
FITS = {
    "tree": lambda data: ig.grow_tree(data, branches="binary"),
    "gradient": lambda data: ig.gradient_boost(data, rounds=60),
}


@cache
def coded():
    """The outcome is yes for the code 999 and for the old, and no for -9, blanks and the young."""
    cells = [*AGES, *[999, -9, ""] * 30]
    content = ["age,y", *(f"{cell},{'yes' if cell != '' and cell > 50 else 'no'}" for cell in cells)]
    later = ["age,y", "999,yes", ",no", "-9,no", "75,yes", "20,no", "998,yes"]
    return read(content, codes={"age": [999, -9]}), later


@cache
def respelt():
    plans = (
        ["Credit card"] * 9
        + ["credit  card", "CreditCard", "Ｃｒｅｄｉｔ card"]
        + ["Café"] * 9
        + ["CAFÉ", "Cash"] * 2
    )
    content = ["plan,y", *(f"{plan},{'yes' if plan.lower() == 'café' else 'no'}" for plan in plans * 6)]
    later = ["plan,y", "CAFÉ,yes", "ca fé,yes", "CREDIT CARD,no", "Ｃｒｅｄｉｔ card,no", "Café,yes"]
    return read(content, merge_spellings=True), later


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([*AGES, 999, 999], (999,)),
        ([*AGES, -9999, -9999, 998, 999, 999], (-9999, 998, 999)),
        ([1, 2, 3, 4, 5] * 9 + [8, 9, 9], (8, 9)),
        ([*range(1, 300), *[-1] * 50], (-1,)),
        ([0.5, 12.25, 30, 999.9, 999.9], (999.9,)),
        ([*range(100)] * 3, ()),
        ([*range(-1, 20)] * 5, ()),
        ([199, 299, 399, 999] * 5, ()),
        ([*range(0, 900, 7), 999, 999, 999], ()),
        ([-1, 0, 1] * 9, ()),
        ([np.nan] * 3, ()),
    ],
)
def test_which_numbers_look_like_codes(values, codes):
    assert likely_codes(np.array(values, dtype=float)) == codes


def test_a_code_is_offered_and_then_kept_apart():
    offered = case("age_999.csv.gz")
    assert (offered.likely_codes, [doubt.option for doubt in offered.doubts]) == ({"age": (999,)}, ["codes"])
    assert not case("age_999.csv.gz", codes={"age": []}).doubts
    table = case("age_999.csv.gz", codes={"age": [999]})
    pd.testing.assert_frame_equal(table.frame, offered.frame)
    data = ig.Dataset.from_table(table, "score", ["age"], target_type="number")
    assert data.attributes == ("age",)
    assert np.nanmax(data.columns[0].cells) < 100
    assert "(999 or missing)" in ig.gradient_boost(data, rounds=20).effects().to_string()


def test_each_code_is_apart_from_blanks():
    data = ig.Dataset.from_table(coded()[0], "y")
    groups = ig.breakdown(data, "age code", event="yes").set_index("group")
    assert groups.loc[["999", "-9", "(missing)"], ["rows", "rate"]].to_numpy().tolist() == [
        [30, 1],
        [30, 0],
        [30, 0],
    ]


def test_a_code_is_no_amount_to_predict():
    data = ig.Dataset.from_table(coded()[0], "age", target_type="number")
    assert (data.y.min(), data.y.max(), data.rows_without_target) == (18, 79, 90)


@pytest.mark.parametrize("codes", [[999], {"age": 999}, {"age": ["999"]}, {"age": [np.nan]}])
def test_codes_must_be_numbers(codes):
    with pytest.raises(ig.InputError, match="codes"):
        read(["age", "1"], codes=codes)


def test_a_near_tie_goes_to_the_well_formed_spelling():
    labels = (
        ["leeds"] * 5 + ["LEEDS"] * 4 + ["Leeds"] * 4 + ["USA"] * 3 + ["Usa"] * 2 + ["eBay"] * 5 + ["Ebay"]
    )
    table = read(["site,n", *(f"{label},1" for label in labels)], merge_spellings=True)
    assert set(table.frame["site"]) == {"Leeds", "USA", "eBay"}


def test_spellings_are_merged_only_on_request():
    content = ["answer,size,key", "Yes,1 1/2,001A000abcDE", "yes,11/2,001A000abcDe", "yes,11/2,x", "No,2,x"]
    assert read(content).frame["answer"].nunique() == 3
    table = read(content, merge_spellings=True)
    assert table.frame.nunique().tolist() == [2, 3, 3]
    assert table.frame["answer"].tolist() == ["yes", "yes", "yes", "No"]
    assert [doubt.option for doubt in table.doubts] == ["merge_spellings"]
    assert "“Yes” as “yes”" in said(table)
    assert set(respelt()[0].frame["plan"]) == {"Credit card", "Café", "Cash"}


@pytest.mark.parametrize("kind", sweep(FITS, quick=["tree"]))
@pytest.mark.parametrize("made", [coded, respelt])
def test_every_way_of_scoring_agrees(made, kind, tmp_path):
    table, later = made()
    model = FITS[kind](ig.Dataset.from_table(table, "y"))
    (tmp_path / "later.csv").write_text("\n".join(later), encoding="utf-8")
    typed, texts = (pd.read_csv(io.StringIO("\n".join(later)), dtype=dtype) for dtype in (None, str))
    typed.to_parquet(tmp_path / "later.parquet")
    expected = typed["y"].tolist()
    model.save(tmp_path / "model.json")
    for rows in typed, texts, read(later, like=model).frame:
        assert list(model.predict(rows)) == list(ig.load(tmp_path / "model.json").predict(rows)) == expected
    for rows, raw in (typed, False), (texts, True):
        for engine in "sqlite", "duckdb":
            assert (
                run_query(model.to_sql("loaded", engine, raw=raw), rows, engine)["prediction"].tolist()
                == expected
            )
    for file in "later.csv", "later.parq*":
        out = tmp_path / "out.parquet"
        assert not commands.run(
            ["score", str(tmp_path / "model.json"), str(tmp_path / file), "-o", str(out), "--no-reasons"]
        )
        assert pd.read_parquet(out)["prediction"].tolist() == expected


def test_an_engine_refuses_to_fit_with_codes(tmp_path):
    table, later = coded()
    (tmp_path / "t.csv").write_text("\n".join(later))
    with pytest.raises(ig.InputError, match="codes of “age” cannot be kept apart in DuckDB"):
        ig.connect(tmp_path / "t.csv", codes={"age": [999]})
    with pytest.raises(ig.InputError, match="codes of “age” cannot be kept apart in DuckDB"):
        ig.Dataset.from_table(ig.connect(tmp_path / "t.csv", like=table), "y")

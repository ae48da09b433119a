"""A second file is read like the first, scored, and handed back as it came."""

import csv
import datetime
import io
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest

import infogain as ig
from infogain.analysis.record import Reading
from infogain.export.predictions import predictions_csv, predictions_xlsx
from infogain.export.scoring import UnseenValues, ranks, read_like, score_table
from tests.reading.files import read, workbook
from tests.sweeps import sweep
from tests.tables import AWKWARD, awkward_frame, dataset, messy_frame, tennis
from tests.written import written_table

FITS = [ig.grow_tree, lambda data: ig.boost(data, 8, 2), lambda data: ig.gradient_boost(data, rounds=8)]


def tree_of(content, **reading):
    return ig.grow_tree(ig.Dataset.from_table(read(content, **reading), "y"))


def scored(model, content, **options):
    content = content.encode() if isinstance(content, str) else content
    return score_table(model, read_like(model, content, Reading()), **options)


def rows_of(text, separator=","):
    return list(csv.reader(io.StringIO(text), delimiter=separator))


@pytest.mark.parametrize("seed", sweep(range(11), quick=[3]))
def test_a_second_file_in_any_notation_is_scored_like_the_clean_frame(seed):
    table, fit = written_table(seed), FITS[seed % 3]
    options = {"date_parts": True} if seed % 4 == 3 else {}
    model = fit(ig.Dataset.from_table(read(table.file(slice(120))), "y", **options)).without_history()
    clean = fit(ig.Dataset.from_frame(table.clean[:120], "y", **options))
    # A short file is the hard case, since it shows little of its own notation.
    for rows in slice(120, None), slice(120, 122), slice(130, 131):
        result = scored(model, table.file(rows, slice(-1)))
        assert list(result.added["prediction"]) == list(clean.predict(table.clean[rows]))
        shares = result.added.filter(like="P(")
        np.testing.assert_allclose(shares, clean.predict_proba(table.clean[rows]), atol=1e-12)
        back = [row[:9] for row in rows_of(predictions_csv(result), table.separator)[1:]]
        assert back == table.texts.iloc[rows, :-1].to_numpy().tolist()


@pytest.mark.parametrize("fit", FITS)
def test_parts_of_a_file_add_up_to_the_whole(fit):
    model = fit(ig.Dataset.from_frame(messy_frame(1, 200), "y"))
    table = ig.Table(messy_frame(2, 90, levels=9))
    whole = score_table(model, table, cutoff=0.5, ranked=True)
    parts = [
        score_table(
            model, replace(table, frame=table.frame[at : at + 30]), cutoff=0.5, ranked=np.sort(whole.scores)
        )
        for at in (0, 30, 60)
    ]
    pd.testing.assert_frame_equal(pd.concat(part.added for part in parts), whole.added)
    assert sum((part.unseen_values for part in parts), UnseenValues()).sentences() == whole.notes
    assert any("unseen values" in note for note in whole.notes)


def test_a_tree_gives_probability_rank_decision_rule_and_reasons():
    tree = ig.grow_tree(tennis(), max_depth=1)
    result = scored(tree, "Outlook,x\nSunny,1\nOvercast,2\nFog,3\nSunny,4\n", cutoff=9 / 14, ranked=True)
    assert result.added.to_dict("list") == {
        "prediction": ["No", "Yes", "Yes", "No"],
        "P(No)": [0.6, 0, 5 / 14, 0.6],
        "P(Yes)": [0.4, 1, 9 / 14, 0.4],
        "rank": [3, 1, 2, 3],
        "decision": [0, 1, 1, 0],
        "rule_number": [3, 1, 4, 3],
        "reasons": [f"Outlook is {v}" for v in ("Sunny", "Overcast", "(missing) or (a new value)", "Sunny")],
    }
    assert result.notes[:2] == (
        "“Outlook”: 1 row with unseen values: “Fog”.",
        "1 row stopped at a node that never saw the value.",
    )
    assert list(scored(tree, "Outlook,x\nSunny,1\nRain,1\n", event="No", ranked=True).added["rank"]) == [1, 2]


def test_an_amount_is_ranked_and_cut_off_like_a_probability():
    frame = pd.DataFrame({"x": [1, 2, 3, 4], "y": [10.0, 10, 30, 30]})
    tree = ig.grow_tree(ig.Dataset.from_frame(frame, "y", target_type="number"))
    added = scored(tree, "x,z\n1,a\n4,b\n", cutoff=20, ranked=True).added
    assert added.iloc[:, :4].to_numpy().tolist() == [[10, 2, 0, 1], [30, 1, 1, 2]]


def test_ranks_count_the_higher_scores():
    assert ranks(np.array([0.2, 0.9, 0.2, 0.1])).tolist() == [2, 1, 2, 4]


def test_the_download_is_the_users_own_file_with_its_own_marks():
    model = tree_of("x;y\n1,5;+\n2,5;+\n3,5;-\n4,5;-\n")
    content = "id; x ;;id;prediction\n007;1,50; a ;=1+1;-\n008;-1.000,0;;NA;+\n009;4,0;b;;+\n"
    written = rows_of(predictions_csv(scored(model, content, reasons=False)), ";")
    assert written == [
        ["id", " x ", "", "id", "prediction", "prediction_2", "P(+)", "P(-)", "rule_number"],
        ["007", "1,50", " a ", "'=1+1", "-", "+", "1,0", "0,0", "1"],
        ["008", "-1.000,0", "", "NA", "+", "+", "1,0", "0,0", "1"],
        ["009", "4,0", "b", "", "+", "-", "0,0", "1,0", "2"],
    ]


def test_awkward_labels_stay_text_in_the_download():
    content = awkward_frame().to_csv(index=False)
    model = ig.boost(ig.Dataset.from_table(read(content), AWKWARD[-1]), 5)
    rows = rows_of(predictions_csv(scored(model, content)))
    assert not any(cell.startswith("=") for row in rows for cell in row)
    assert {row[7].removeprefix("'") for row in rows[1:]} <= set(AWKWARD)


def sheet_of(result):
    return list(openpyxl.load_workbook(io.BytesIO(predictions_xlsx(result))).active.values)


def test_a_workbook_comes_back_with_its_types():
    model = tree_of("x,grade,y\n1.5,a,p\n2.5,1,p\n3.5,2,q\n4.5,a,q\n")
    rows = [
        ("x", "zip", "when", "note", "grade"),
        (1.234, "007", datetime.datetime(2024, 3, 9), "1+1", 1),
        (4, "010", datetime.datetime(2024, 3, 9, 7, 30), "-", 2),
        ("TBC", None, None, "b", 2),
    ]
    back = sheet_of(scored(model, workbook({"Data": rows})))
    assert [row[:5] for row in back] == rows
    assert [row[5:7] for row in back[:3]] == [("prediction", "P(p)"), ("p", 1), ("q", 0)]


def test_a_csv_as_a_workbook_has_numbers_only_where_nothing_is_lost():
    model = tree_of("x;y\n1,5;p\n2,5;p\n3,5;q\n4,5;q\n")
    content = (
        "x;price;when;long\n1.234,5;5 €;03/09/2024;12345678901234567\nNA;6 €;13/09/2024;12345678901234568\n"
    )
    assert [row[:4] for row in sheet_of(scored(model, content))[1:]] == [
        (1234.5, "5 €", "03/09/2024", "12345678901234567"),
        ("NA", "6 €", "13/09/2024", "12345678901234568"),
    ]


def test_a_model_fitted_on_a_frame_still_gives_a_file_its_types():
    tree = ig.grow_tree(dataset("abcd", zip=["07", "7", "NA", None]))
    assert list(scored(tree, "zip,n\n7,1\nNA,2\nNULL,3\n").added["prediction"]) == ["b", "c", "d"]


def test_a_layout_set_by_hand_for_the_first_file_is_tried_on_the_second():
    model = tree_of("x^y\n1^a\n2^a\n3^b\n4^b\n", separator="^")
    for content in b"x^z\n1^a\n4^a\n", b"x,z\n1,a\n4,a\n":
        table = read_like(model, content, Reading(), Reading(separator="^"))
        assert list(model.predict(table.frame)) == ["a", "b"]


def test_what_cannot_be_read_or_found_is_named():
    model = tree_of("x,y\n1,a\n2,a\n3,b\n4,b\n")
    notes = scored(model, "x,z\nlow,1\nhigh,2\n").notes
    assert notes[0] == "No row has a value that the model knows in “x”. Is this the right file?"
    assert any("“low”" in note for note in notes)
    with pytest.raises(ig.InputError, match=r"lacks “x”, which the model needs\. It has “u” and “v”"):
        scored(model, "u,v\n1,2\n")
    with pytest.raises(ig.InputError, match="cutoff must be a number"):
        scored(model, "x,z\n1,2\n", cutoff="high")

"""What is handed on: CSV, rules, scored files, snippets and the report."""

import csv
import io

import pytest

import infogain as ig
from infogain.analysis.sources import Source
from infogain.export.ranking import ranking_table
from infogain.export.rules import rules_table
from infogain.export.spreadsheet import csv_bytes
from infogain.export.tables import rounds_table, weights_table
from tests.tables import awkward_frame, dataset, study_of, tennis


def cells(frame):
    return list(csv.reader(io.StringIO(csv_bytes(frame).decode("utf-8-sig"))))


def test_every_download_keeps_awkward_labels_as_text():
    study = study_of(Source("odd.csv", awkward_frame().to_csv(index=False).encode()), "=1+1")
    model = study.models.adaboost()
    tables = [
        ranking_table(study.ranking.result()),
        rules_table(study.trees.current()),
        rounds_table(model, {}, "entropy"),
    ]
    for table in [*tables, weights_table(model, 1)]:
        written = [cell for row in cells(table) for cell in row]
        assert not any(cell.startswith("=") for cell in written)
        assert any(">50K" in cell for cell in written)


def test_rules_merge_repeated_conditions_and_carry_coverage_accuracy_and_lift():
    rules = rules_table(ig.grow_tree(dataset("aabbbbaa", x=range(8)))).set_index("Rule")
    assert rules.iloc[1, :6].tolist() == ["x is 2 to 5", "b", 4, 0.5, 1, 2]
    stump = rules_table(ig.grow_tree(tennis(), max_depth=1)).set_index("If")
    assert stump.loc["Outlook is Rain", "Lift"] == pytest.approx((3 / 5) / (9 / 14))

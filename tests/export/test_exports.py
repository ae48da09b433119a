"""What is handed on: CSV, rules, scored files, snippets and the report."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.analysis.record import HandEdits, Reading, Target
from infogain.analysis.sources import Source, sample_source
from infogain.data.segments import Filter
from infogain.export import snippets
from infogain.export.ranking import ranking_table
from infogain.export.report import report
from infogain.export.rules import rules_table
from infogain.export.spreadsheet import csv_bytes
from infogain.export.tables import rounds_table, weights_table
from infogain.models.trees.settings import TreeSettings
from tests.tables import ROOT, awkward_frame, dataset, messy_frame, study_of, tennis


def cells(frame):
    return list(csv.reader(io.StringIO(csv_bytes(frame).decode("utf-8-sig"))))


def test_every_download_keeps_awkward_labels_as_text():
    study = study_of(Source("odd.csv", awkward_frame().to_csv(index=False).encode()), "=1+1")
    model = study.ensemble()
    tables = [ranking_table(study), rules_table(study.tree()), rounds_table(model, {}, "entropy")]
    for table in [*tables, weights_table(model, 1)]:
        written = [cell for row in cells(table) for cell in row]
        assert not any(cell.startswith("=") for cell in written)
        assert any(">50K" in cell for cell in written)


def test_rules_merge_repeated_conditions_and_carry_coverage_accuracy_and_lift():
    rules = rules_table(ig.grow_tree(dataset("aabbbbaa", x=range(8)))).set_index("Rule")
    assert rules.iloc[1, :6].tolist() == ["x is 2 to 5", "b", 4, 0.5, 1, 2]
    stump = rules_table(ig.grow_tree(tennis(), max_depth=1)).set_index("If")
    assert stump.loc["Outlook is Rain", "Lift"] == pytest.approx((3 / 5) / (9 / 14))


def run(code):
    names = {}
    exec(code, names)
    return names


def test_snippets_reproduce_a_steered_tree_and_boosting(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    source, target = sample_source("credit"), Target("age", bands=3)
    choices = {"use": (("job", False),), "tree": TreeSettings("gini", "binary", max_leaves=9, balanced=True)}
    changes = (ig.Edit("leaf", (0,)), 5, ig.Edit("split", (1,), "duration", 20.0))
    by_hand = HandEdits(study_of(source, target, **choices).steered().record.made_on, changes)
    study = study_of(source, target, by_hand=by_hand, **choices)
    assert study.changes == changes
    for snippet, model in (
        (snippets.tree_snippet, study.tree()),
        (snippets.boosting_snippet, study.ensemble()),
    ):
        names = run(snippet(study))
        assert float(capsys.readouterr().out) == study.scores(model).accuracy
        assert (names.get("tree") or names["model"]).to_sql("t") == model.to_sql("t")


def test_snippets_reproduce_a_segments_ranking_and_the_calculators(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    messy_frame(2, 300).to_csv("it's.csv", sep=";", index=False)
    study = study_of(
        Source("it's.csv", (tmp_path / "it's.csv").read_bytes()), "y", reading=Reading(separator=";")
    )
    filters = (
        Filter("group", ("g1", "g2", "(missing)")),
        Filter("when", (), "2024-01-05"),
        Filter("steps", (), "", "4"),
    )
    pd.testing.assert_frame_equal(
        run(snippets.ranking_snippet(study, filters))["ranking"], study.ranking(filters)
    )
    assert run(snippets.data_snippet(study))["data"].fingerprint == study.data.fingerprint
    capsys.readouterr()
    run(snippets.entropy_snippet(np.array([16.0, 14.0])))
    run(snippets.entropy_snippet(np.array([[4, 13], [12, 1]])))
    printed = [float(number) for number in capsys.readouterr().out.split()]
    assert printed == pytest.approx([0.99679, 0.49778, 0.61558, 0.38121], abs=5e-6)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (sample_source("parity").content.replace(b"Parity", b"y"), "Boosting cannot start"),
        (b"x,y\n1,a\n2,a\n", "A tree of 1 leaf"),
        (b"x,y\n</script><i>,a\nNA,b\nNA,b\n", "x is &lt;/script&gt;&lt;i&gt;"),
    ],
)
def test_the_report_copes_with_odd_tables(content, expected):
    body = report(study_of(Source("a.csv", content), "y"), "Odd").split("<body>")[-1]
    assert expected in body
    assert "<i>" not in body
    assert " src=" not in body

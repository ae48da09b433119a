"""The Python that the pages hand out gives what they show."""

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.analysis.record import Decision, HandEdits, HoldOut, Reading, Target, Weights
from infogain.analysis.sources import Source, sample_source
from infogain.export import snippets
from infogain.models.gradient.fitting import GradientSettings
from infogain.models.trees.settings import TreeSettings
from tests.sweeps import sweep
from tests.tables import ROOT, messy_frame, study_of


def run(code):
    names = {}
    exec(code, names)
    return names


def test_snippets_reproduce_a_steered_tree_and_boosting(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    source, target = sample_source("credit"), Target("age", bands=3)
    choices = {"use": (("job", False),), "tree": TreeSettings("gini", "binary", max_leaves=9, balanced=True)}
    changes = (ig.Edit("leaf", (0,)), 5, ig.Edit("split", (1,), "duration", 20.0))
    by_hand = HandEdits(study_of(source, target, **choices).trees.steered().record.made_on, changes)
    study = study_of(source, target, by_hand=by_hand, **choices)
    assert study.trees.changes() == changes
    for snippet, model in (
        (snippets.tree_snippet, study.trees.current()),
        (snippets.boosting_snippet, study.models.adaboost()),
    ):
        names = run(snippet(study))
        assert float(capsys.readouterr().out.split()[0]) == study.judging.scores(model).accuracy
        assert (names.get("tree") or names["model"]).to_sql("t") == model.to_sql("t")


def test_snippets_reproduce_a_segments_ranking_and_the_calculators(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    messy_frame(2, 300).to_csv("it's.csv", sep=";", index=False)
    study = study_of(
        Source("it's.csv", (tmp_path / "it's.csv").read_bytes()), "y", reading=Reading(separator=";")
    )
    segment = ("group", ("g1", "g2", "(missing)")), ("when", ("2024-01-05", "")), ("steps", ("", "4"))
    study = study.changed("ranking.segment", segment)
    assert len(study.ranking.in_segment().filters) == 3
    pd.testing.assert_frame_equal(
        run(snippets.ranking_snippet(study))["ranking"], study.ranking.in_segment().table()
    )
    assert run(snippets.data_snippet(study))["data"].fingerprint == study.data.fingerprint
    capsys.readouterr()
    run(snippets.entropy_snippet(np.array([16.0, 14.0])))
    run(snippets.entropy_snippet(np.array([[4, 13], [12, 1]])))
    printed = [float(number) for number in capsys.readouterr().out.split()]
    assert printed == pytest.approx([0.99679, 0.49778, 0.61558, 0.38121], abs=5e-6)


CHOICES = {
    "an event": (Target("y", event="c0"), {"decision": Decision("stump", "rows", rows=50)}),
    "a number": (Target("smooth", taken_as="number"), {"decision": Decision("gradient")}),
    "bands": (Target("smooth", cut="0,25"), {"decision": Decision("boosting", "cutoff", cutoff=0.4)}),
    "a date as the class": (
        Target("when", taken_as="classes"),
        {"reading": Reading(types=(("when", "category"),))},
    ),
    "weights": ("y", {"weights": Weights("w"), "tree": TreeSettings(cautious=True, balanced=True)}),
    "counts": ("y", {"weights": Weights("w", counts_rows=True), "decision": Decision(percent=100)}),
    "the latest rows": ("y", {"hold_out": HoldOut(30, "latest", "when"), "date_parts": ("when",)}),
    "whole groups": ("y", {"hold_out": HoldOut(30, "group", "steps"), "use": (("noise", False),)}),
    "no hold-out": ("y", {"hold_out": HoldOut(0), "decision": Decision(by="cutoff", cutoff=2.0)}),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", sweep(CHOICES, 3))
def test_every_choice_reaches_the_snippets(case, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    frame = messy_frame(5, 300, classes=3 if case == "an event" else 2)
    frame.assign(w=frame.index % 3 + 1).to_csv("a.csv", sep=";", decimal=",", index=False)
    target, choices = CHOICES[case]
    source = Source("a.csv", (tmp_path / "a.csv").read_bytes())
    study = study_of(source, target, gradient=GradientSettings(0, 0.3, 6), **choices)
    made = [
        (snippets.tree_snippet, study.trees.current()),
        (snippets.gradient_snippet, study.models.gradient()),
    ]
    if not study.data.schema.is_numeric:
        made.append((snippets.boosting_snippet, study.models.adaboost()))
    for snippet, model in made:
        names, scores = run(snippet(study)), study.judging.scores(model)
        assert (names.get("tree") or names["model"]).to_sql("t", scores=True) == model.to_sql(
            "t", scores=True
        )
        assert float(capsys.readouterr().out.split()[0]) == (
            scores.r2 if scores.is_numeric else scores.accuracy
        )
        pd.testing.assert_frame_equal(names["result"].gains, scores.gains)
    names, listing = run(snippets.decision_snippet(study)), study.decision.listing()
    listed = names["call_list"]
    assert (listed["w"].sum() if case == "counts" else len(listed)) == listing.n_listed
    if printed := capsys.readouterr().out:
        assert float(printed) == listing.captured

"""What a notebook shows of a model and of an evaluation."""

import json
import re
import subprocess
import sys

import numpy as np
import plotly.graph_objects as go
import pytest

import infogain as ig
from infogain.charts.gains import gains_curve
from infogain.charts.tree import draw_tree
from tests.analysis.saved.months import customers, study_on
from tests.models.saved.kinds import FITS, fitted, reloaded, rows
from tests.tables import ROOT, dataset, tennis


@pytest.mark.parametrize("kind", FITS)
def test_a_loaded_model_draws_as_the_fitted_one(kind):
    # That tree has a branch with too many labels to name, and only the rows tell which are the commonest.
    figure = (fitted(kind).without_history() if kind == "cautious" else fitted(kind)).plot()
    assert isinstance(figure, go.Figure)
    # Only the training rows can tell that a count starts at 0, and a file does not hold them.
    ours, theirs = (
        re.sub(r"(?<![\d.,])0 or less", "0", drawn.to_json())
        for drawn in (figure, reloaded(fitted(kind)).plot())
    )
    assert json.loads(theirs) == json.loads(ours)


def test_a_tree_is_drawn_as_on_its_page():
    study, lesson = study_on(customers()), ig.grow_tree(tennis())
    assert study.trees.current().plot() == draw_tree(study.trees.current(), interest=study.interest)
    assert study.trees.current().plot(event="no") == draw_tree(study.trees.current(), interest=0)
    assert lesson.plot() == draw_tree(lesson)
    with pytest.raises(ig.InputError, match="“No” or “Yes”"):
        lesson.plot(event="maybe")


def test_an_evaluation_draws_the_gains_curve_of_decide():
    study = study_on(customers())
    result = study.judging.estimate("tree")
    ours, theirs = (
        {trace.name: trace for trace in f.data}
        for f in (result.plot(), gains_curve(study.decision.listing()))
    )
    assert set(theirs) - set(ours) == {"Your list"}
    assert ours["By score"].y == pytest.approx(theirs["By score"].y)
    assert np.interp(0.2, ours["By score"].x, ours["By score"].y) == pytest.approx(result.captured(0.2))


def test_amounts_below_zero_are_drawn_as_means():
    frame = rows().dropna(subset="smooth")
    tree = ig.grow_tree(ig.Dataset.from_frame(frame, "smooth", ["y"], target_type="number"))
    assert ig.evaluate(tree, frame).plot().layout.yaxis.title.text == "Their mean smooth"


def test_a_notebook_shows_the_rules_or_the_importances_as_text():
    data = dataset("aabb", **{"<i>": ["<b>", "<b>", "$5", "$5"]})
    tree, boosted = ig.grow_tree(data)._repr_html_(), ig.boost(data)._repr_html_()
    assert "Tree(2 leaves" in tree
    assert "&lt;i&gt; is &lt;b&gt;" in tree
    assert "importance" in boosted
    assert "<i>" not in tree + boosted


@pytest.mark.slow
def test_plotly_is_loaded_by_plot_alone_and_streamlit_never(tmp_path):
    script = f"""
import sys, infogain as ig, infogain.estimators
data = ig.Dataset.from_table(ig.read_table("data/play_tennis.csv"), "PlayTennis")
ig.grow_tree(data).save({str(tmp_path / "m")!r})
model = ig.load({str(tmp_path / "m")!r})
print("plotly" in sys.modules, model.plot() and "plotly" in sys.modules, "streamlit" in sys.modules)
"""
    assert (
        subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "False True False\n"
    )

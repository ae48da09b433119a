"""The plane shows the model's own predictions at a step, and each row in its own region."""

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.analysis.cache import Cache
from infogain.analysis.plane import plane_of
from infogain.analysis.record import HoldOut, Target, Weights
from infogain.analysis.samples import SAMPLES
from infogain.analysis.sources import Source, sample_source
from infogain.analysis.study import Study
from infogain.charts.plane import plane_chart
from infogain.explain import plane as words
from infogain.models.model import Cells
from infogain.models.trees.steering import steer
from scripts.make_samples import FILES
from tests.tables import ROOT, messy_frame, slow_after_first, study_of
from tests.ui.test_robustness import odd_tables

PAIRS = [["smooth", "group"], ["when", "steps"], ["noise", "group"]]


def study_on(frame, target="y", **choices):
    source = Source("a.csv", frame.to_csv(index=False).encode())
    return study_of(source, target, hold_out=HoldOut(0), **choices)


def sample_study(name):
    return Study(sample_source(name), SAMPLES[name].analysis, Cache())


def under_points(plane, grid):
    """The cell of a grid that each drawn point lies in."""
    across = np.searchsorted(plane.across.edges, plane.points.x) - 1
    return grid[np.searchsorted(plane.up.edges, plane.points.y) - 1, across]


def staged(model, steps, cells):
    """What the model says after some steps, by the route that its accuracy curves take."""
    if not model.schema.is_numeric:
        return next(said for done, said in enumerate(model.staged_classes(cells)) if done == steps)
    if model.kind == "tree":
        return model.after(steps).estimates(cells)[:, 0]
    return next(s[0] for done, s in enumerate(model.history.staged_scores(cells)) if done == steps)


def assert_is_the_model(model, steps, study, pair):
    plane, data = plane_of(model, steps, study.problem, pair), model.data.to_memory()
    own = Cells.of(data.take(plane.points.rows))
    assert plane.points.says == pytest.approx(staged(model, steps, own))
    held = {index: np.full(own.n_rows, cell) for index, cell in plane.held.items()}
    typical = Cells(own.n_rows, {**own.columns, **held})
    assert under_points(plane, plane.says) == pytest.approx(staged(model, steps, typical))
    assert bool(words.other_columns(plane)) == bool(held)
    return plane


@pytest.mark.parametrize(
    ("kind", "classes"),
    [("tree", 3), ("tree", 0), ("boosting", 2), ("boosting", 4), ("gradient", 3), ("gradient", 0)],
)
@pytest.mark.parametrize("seed", slow_after_first(range(3)))
def test_each_row_lies_in_the_region_that_the_model_gives_it(seed, kind, classes):
    frame = messy_frame(seed + 5, 150, classes or 6).assign(w=np.arange(150) % 3 + 0.5)
    if not classes:
        frame["y"] = frame["y"].str[1].astype(int) + np.linspace(0, 1, 150)
    study = study_on(frame, Target("y", taken_as="auto"), weights=Weights("w"))
    model = study.models.fitted(kind)
    for steps, pair in zip((1, 5, 11), np.roll(PAIRS, seed, axis=0).tolist(), strict=True):
        assert len(assert_is_the_model(model, steps, study, pair).points.rows) == 150


@pytest.mark.parametrize("options", [{"link": "log"}, {"monotone": {"steps": 1}}], ids=["log", "monotone"])
def test_gradient_boostings_options_reach_the_regions(options):
    frame = messy_frame(6, 120, 6)[["steps", "group", "y"]]
    frame["y"] = frame["y"].str[1].astype(int) + np.linspace(0, 1, 120)
    study = study_on(frame, Target("y", taken_as="auto"))
    model = ig.gradient_boost(study.data, rounds=12, pairs=0, **options)
    for steps, expected in (5, model.history.replay(5).after[0]), (12, model.predict(study.data.frame())):
        plane = plane_of(model, steps, study.problem)
        assert under_points(plane, plane.says) == pytest.approx(expected)


def test_a_change_by_hand_moves_the_regions():
    study = sample_study("circle")
    tree = steer(study.trees.current(), ig.Edit("split", (), "x1", 7.0))
    for steps in range(len(tree.steps) + 1):
        plane = assert_is_the_model(tree, steps, study, ["x1", "x2"])
        predicted = tree.after(steps).predict(tree.data.frame())
        assert list(np.array(tree.schema.classes)[under_points(plane, plane.says)]) == list(predicted)
    first = plane_of(tree, 1, study.problem)
    (cut,) = (trace for trace in plane_chart(first).data if trace.name == "New cut")
    assert cut.x[:2] == pytest.approx(first.across.place(np.array([7.0, 7.0])))
    assert cut.y[:2] == pytest.approx(first.up.edges[[0, -1]])


def test_a_trees_new_cut_stays_inside_the_region_that_it_splits():
    study = sample_study("circle")
    tree = study.trees.current()
    for number, step in enumerate(tree.steps, 1):
        plane = plane_of(tree, number, study.problem)
        inside = np.flatnonzero(under_points(plane, plane.branches) >= 0)
        assert list(inside) == list(np.arange(len(tree.data))[step.node.rows(tree.data)])


def test_three_stumps_solve_the_ten_points_and_the_missed_ones_swell():
    study = sample_study("points")
    model = study.models.adaboost()
    assert [round_.error for round_ in model.rounds] == pytest.approx([1 / 5, 3 / 16, 3 / 26])
    planes = [plane_of(model, number, study.problem) for number in (1, 2, 3)]
    assert [np.sum(under_points(p, p.says) != p.points.targets) for p in planes] == [2, 3, 0]
    first = planes[0].points
    assert [name for name, missed in zip(first.names, first.missed, strict=True) if missed] == ["P5", "P8"]
    assert first.sizes == pytest.approx(np.where(first.missed, 10 / 4, 10 / 16))
    assert not plane_of(model, 0, study.problem, cut=1).points.missed.any()


@pytest.mark.parametrize("name", FILES)
def test_the_made_up_samples_are_what_their_script_writes(name):
    assert (ROOT / "data" / name).read_text("utf-8") == FILES[name]()


def test_other_columns_are_named_with_their_values_only_once_they_are_asked_about():
    study = sample_study("tennis")
    tree, pair = study.trees.current(), ["Outlook", "Humidity"]
    assert not plane_of(tree, 2, study.problem, pair).held
    last = plane_of(tree, 3, study.problem, pair)
    assert words.other_columns(last).endswith("typical row, where Wind is “Weak”.")
    assert not last.shows_cut
    assert len(set(zip(last.points.x, last.points.y, strict=True))) == 14


def test_a_large_table_gives_the_same_stated_sample_at_each_step_and_a_bounded_grid():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"a": random.random(1500), "b": random.random(1500), "y": random.choice(["p", "q"], 1500)}
    )
    study = study_on(frame)
    tree = ig.grow_tree(study.data, max_leaves=200)
    first, last = (plane_of(tree, steps, study.problem) for steps in (1, 199))
    assert list(first.points.rows) == list(last.points.rows)
    assert "a random 1,000 of the 1,500 training rows" in words.how_to_read(first)
    assert "more finely" in words.how_to_read(last)
    assert "more finely" not in words.how_to_read(first)
    assert last.says.size <= 63 * 63
    assert last.shows_cut


def test_rare_labels_are_left_out_and_counted():
    frame = pd.DataFrame(
        {"a": [f"v{n % 20:02}" for n in range(96)], "b": np.arange(96) % 7, "y": list("pq") * 48}
    )
    study = study_on(frame)
    plane = assert_is_the_model(study.trees.current(), 1, study, ["a", "b"])
    assert "are left out: 16 of 96." in words.drawn_rows(plane)


@pytest.mark.parametrize(
    "column",
    [[-1e308, 1e308, 0.5], [1e-320, 0, 3e-320], [1, 1, None], [1, 2, np.inf], ["09:00", "17:30", "23:59"]],
    ids=["huge", "tiny", "one value", "infinite", "times"],
)
def test_odd_numbers_are_drawn(column):
    study = study_on(pd.DataFrame({"a": column * 4, "b": [1, 2] * 6, "y": list("ppq") * 4}))
    plane = assert_is_the_model(study.trees.current(), 1, study, ["a", "b"])
    assert np.isfinite([plane.points.x, plane.points.y]).all()
    assert plane_chart(plane).layout.xaxis.ticktext


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, frame in odd_tables().items() if 2 < frame.shape[1] < 20])
def test_odd_tables_give_a_plane_of_every_model(name):
    frame = odd_tables()[name]
    study = study_on(frame, Target(frame.columns[-1]), use=tuple((column, True) for column in frame))
    tree, adaboost, gradient = (study.models.fitted(kind) for kind in ("tree", "boosting", "gradient"))
    for model, steps in (tree, tree.steps), (adaboost, adaboost.rounds), (gradient, gradient.history.rounds):
        plane = assert_is_the_model(model, min(len(steps), 3), study, None)
        assert "nan" not in words.other_columns(plane) + str(plane_chart(plane).layout.yaxis.ticktext)


@pytest.mark.parametrize("classes", [1, 40])
def test_one_class_or_very_many_are_drawn(classes):
    rows = np.arange(120)
    study = study_on(pd.DataFrame({"a": rows % 50, "b": rows % 7, "y": [f"k{n % classes}" for n in rows]}))
    tree = study.trees.current()
    regions = plane_chart(plane := assert_is_the_model(tree, len(tree.steps), study, None)).data[0]
    assert np.array_equal(np.floor(regions.z), plane.says)

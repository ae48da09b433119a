"""A points card is its whole points: by hand, in SQL, in a saved file and in a scored file."""

import doctest
import io
import json
import re
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest
from sklearn.isotonic import isotonic_regression
from sklearn.utils.estimator_checks import check_estimator

import infogain as ig
from infogain import estimators
from infogain.export.scoring import score_table
from infogain.export.sql_check import run_query
from infogain.models.saved.file import file_bytes
from infogain.models.scorecard import fitting, model
from infogain.models.scorecard.grouping import grouped, one_way
from tests.sweeps import sweep
from tests.tables import ROOT, credit, messy_frame


def noisy_cards(rows, noises, tables):
    """On how many of so many cards there is a column of noise, beside three real ones."""
    found = 0
    for seed in range(tables):
        random = np.random.default_rng(seed)
        frame = pd.DataFrame(random.normal(size=(rows, 3))).add_prefix("real")
        frame["y"] = random.random(rows) < 1 / (1 + np.exp(1.5 - frame @ [1, 0.6, 0.4]))
        for n in range(noises):
            values = random.integers(0, [2, 6, 9, 1000][n % 4], rows)
            frame[f"noise{n}"] = values.astype(str) if n % 4 < 2 else values
        found += (
            ig.scorecard(ig.Dataset.from_frame(frame, "y"))
            .points()["attribute"]
            .str.startswith("noise")
            .any()
        )
    return found


@pytest.fixture(scope="module")
def card():
    return ig.scorecard(credit(), event="bad")


def odd_rows(frame):
    """The rows, and copies in which each column in turn is blank, or a new label or an extreme value."""
    parts = [frame]
    for name in frame.columns[:-1]:
        some = frame.head(2).copy()
        if frame[name].dtype.kind in "if":
            some[name] = [np.nan, -1e9]
        elif frame[name].dtype.kind == "M":
            some[name] = pd.Series([pd.NaT, pd.Timestamp("2050-01-01")]).astype(frame[name].dtype)
        else:
            some[name] = pd.Series([None, "never seen"], dtype="str")
        parts.append(some)
    return pd.concat(parts, ignore_index=True)


def printed_line(lines, value):
    """The points that a reader takes from one block, going by its printed words alone."""

    def fits(group):
        if pd.isna(value):
            return "missing" in group
        if isinstance(value, str):
            return value in re.split(", | or ", group)
        ends = [float(end.replace(",", "")) for end in re.findall(r"\d[\d,]*", group)]
        low, high = (-np.inf if "or less" in group else ends[0]), np.inf if "or more" in group else ends[-1]
        return low <= value <= high

    found = lines[lines["group"].map(fits)]
    (points,) = (found if len(found) else lines[lines["group"].str.endswith("anything else")])["points"]
    return points


def test_adding_up_the_printed_card_gives_the_models_chance(card):
    rows, chances = odd_rows(credit().frame().head(25)), card.chances().set_index("points")["chance"]
    blocks = dict(list(card.points().groupby("attribute")))
    totals = [
        sum(printed_line(lines, row[name]) for name, lines in blocks.items()) for _, row in rows.iterrows()
    ]
    assert totals == card.predict_points(rows).sum(axis=1).tolist()
    assert card.predict_proba(rows)["bad"].tolist() == chances[totals].tolist()
    odds = chances / (1 - chances)
    assert odds[40] / odds[30] == pytest.approx(2)


def test_it_is_calibrated_on_its_rows_and_its_effects_add_up(card):
    frame = credit().frame()
    bad = card.predict_proba(frame)["bad"]
    assert bad.mean() == pytest.approx(0.3, abs=0.002)
    assert card.contributions(frame, event="bad").sum(axis=1).to_numpy() == pytest.approx(
        np.log(bad / (1 - bad))
    )


def test_it_finds_planted_points_and_leaves_noise_off():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"debt": random.integers(0, 10, 8000), "home": random.choice(["own", "rent"], 8000)})
    frame["noise"] = random.normal(size=8000)
    points = 20 * (frame["debt"] > 6) + 10 * (frame["home"] == "rent")
    frame["y"] = random.random(8000) < 1 / (1 + 2 ** ((25 - points) / 10))
    found = ig.scorecard(ig.Dataset.from_frame(frame, "y"), max_groups=2)
    assert found.points()["attribute"].tolist() == ["debt", "debt", "home", "home"]
    assert found.points()["group"][1] == "7 or more"
    assert found.points()["points"].tolist() == pytest.approx([0, 20, 0, 10], abs=1)
    assert found.even_total == pytest.approx(25, abs=1.5)


@pytest.mark.parametrize("seed", sweep(range(12), 3))
def test_any_value_is_in_one_group_and_every_form_of_the_card_agrees(seed):
    frame, most = messy_frame(seed, 400, levels=3 + 4 * seed), 2 + seed % 5
    fitted = ig.scorecard(ig.Dataset.from_frame(frame, "y"), max_groups=most, event=f"c{seed % 2}")
    rows = odd_rows(frame)
    cells, expected = fitted.cells_of(rows), fitted.predict_proba(rows)
    assert fitted.columns
    for column in fitted.columns:
        assert 2 <= len(column.groups) <= most
        assert column.points.min() == 0
        assert (sum(group.holds(cells.columns[column.index]) for group in column.groups) == 1).all()
    loaded = ig.load(io.BytesIO(file_bytes(fitted)))
    assert loaded.points().equals(fitted.points())
    assert loaded.predict_proba(rows).equals(expected)
    cutoff = expected["c1"].iloc[0]
    for engine in "sqlite", "duckdb":
        found = run_query(
            loaded.to_sql("loaded", engine, scores=True, event="c1", cutoff=cutoff), rows, engine
        )
        assert found["points"].tolist() == fitted.points_of(cells).tolist()
        assert found["probability_c1"].to_numpy() == pytest.approx(expected["c1"])
        assert found["decision"].tolist() == (expected["c1"] >= cutoff).tolist()
        plain = run_query(loaded.to_sql("loaded", engine), rows, engine)
        assert plain["prediction"].tolist() == found["prediction"].tolist() == fitted.predict(rows).tolist()


@pytest.mark.parametrize("event", ["bad", "good"])
def test_a_direction_speaks_of_the_later_class_whichever_is_the_event(event):
    data = credit()
    held = ig.scorecard(data, event=event, monotone={"duration": -1, "credit_amount": -1, "age": -1})
    for name, values in (
        ("duration", range(1, 80)),
        ("credit_amount", range(0, 20_000, 100)),
        ("age", range(90)),
    ):
        rows = data.frame().iloc[[0] * len(values)].assign(**{name: values})
        good = held.predict_proba(rows)["good"]
        assert good.is_monotonic_decreasing
        assert name != "duration" or good.nunique() > 2
    assert ig.load(io.BytesIO(file_bytes(held))).monotone == held.monotone


def test_counts_are_rows_and_the_order_of_rows_does_not_matter():
    frame = credit().frame()[["checking_status", "duration", "savings_status", "class"]]
    counted = frame.value_counts().reset_index()
    plain, by_count = (
        ig.Dataset.from_frame(frame, "class"),
        ig.Dataset.from_frame(counted, "class", count="count"),
    )
    assert ig.scorecard(by_count).points().equals(ig.scorecard(plain).points())


def test_weights_move_the_chances_and_their_scale_does_not():
    frame = credit().frame()
    weights = np.where(frame["class"] == "bad", 7 / 3, 1.0)
    one, other = (
        ig.scorecard(
            ig.Dataset.from_frame(frame.assign(w=weights * scale), "class", weight="w"), max_columns=3
        )
        for scale in (1, 1e6)
    )
    assert one.points().equals(other.points())
    assert np.average(one.predict_proba(frame)["bad"], weights=weights) == pytest.approx(0.5, abs=0.003)


def test_copies_of_a_units_rows_do_not_make_noise_look_real():
    random = np.random.default_rng(1)
    people = pd.DataFrame(random.normal(size=(150, 4))).assign(y=random.random(150) < 0.5, id=range(150))
    frame = people.loc[people.index.repeat(20)]
    by_unit = ig.scorecard(ig.Dataset.from_frame(frame, "y", unit="id"))
    by_row = ig.scorecard(ig.Dataset.from_frame(frame.drop(columns="id"), "y"))
    assert by_unit.highest_total < by_row.highest_total / 5


def test_an_empty_card_gives_the_base_rate_everywhere():
    frame = pd.DataFrame({"x": [1, 2] * 40, "y": list("aabbbbbb") * 10})
    empty = ig.load(io.BytesIO(file_bytes(ig.scorecard(ig.Dataset.from_frame(frame, "y")))))
    assert empty.points().empty
    assert empty.predict_proba(frame)["a"].to_numpy() == pytest.approx(0.25, abs=0.002)
    assert run_query(empty.to_sql("loaded", scores=True), frame, "sqlite")["points"].eq(0).all()
    assert not len(empty.plot().data[0].x)


def test_a_scored_file_has_each_rows_total_and_reasons(card):
    table = ig.read_table(ROOT / "data" / "german_credit.csv")
    added = score_table(card, table, event="bad").added
    assert added["points"].tolist() == card.predict_points(table.frame).sum(axis=1).tolist()
    assert added["reasons"][0].startswith("duration is 6 (lowers); checking_status is <0 (raises)")


@pytest.mark.slow
def test_an_engines_table_gets_a_card_and_is_scored_there():
    data = ig.Dataset.from_table(ig.connect(ROOT / "data" / "german_credit.csv"), "class")
    fitted = ig.scorecard(data, event="bad")
    there, here = (ig.evaluate(fitted, rows, event="bad").auc for rows in (data, credit().frame()))
    assert there == pytest.approx(here)
    assert here > 0.78


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        ("age", {}, "is an amount. Cut it into two bands"),
        ("purpose", {}, "has 10 classes. Join them"),
        ("class", {"max_columns": 11}, "max_columns must be at most 10"),
        ("class", {"max_groups": 1}, "max_groups must be a whole number from 2"),
        ("class", {"event": "awful"}, "The event must be a class"),
        ("class", {"monotone": {"purpose": 1}}, "have no order"),
    ],
)
def test_what_cannot_be_a_card_says_why(target, options, message):
    data = ig.Dataset.from_frame(
        credit().frame(), target, target_type="number" if target == "age" else "category"
    )
    with pytest.raises(ig.InputError, match=message):
        ig.scorecard(data, **options)


@pytest.mark.parametrize(
    "damage",
    [
        lambda saved: saved["columns"][0]["points"].pop(),
        lambda saved: saved["columns"][0]["axis"].pop("unseen"),
        lambda saved: saved["columns"][1]["axis"].pop("blank"),
        lambda saved: saved["columns"].__setitem__(1, saved["columns"][0]),
        lambda saved: saved.update(event=2),
    ],
)
def test_a_saved_card_that_would_leave_a_row_without_points_is_refused(card, damage):
    damage((saved := json.loads(file_bytes(card)))["model"])
    with pytest.raises(ig.InputError, match="cannot be opened"):
        ig.load(io.BytesIO(json.dumps(saved).encode()))


@pytest.mark.parametrize("seed", range(4))
def test_groups_are_the_best_runs_and_directions_are_isotonic(seed):
    random = np.random.default_rng(seed)
    values, weights = random.normal(size=9), random.uniform(50, 100, 9)

    def error(cuts):
        runs = [slice(*ends) for ends in pairwise([0, *cuts, 9])]
        return sum(weights[r] @ (values[r] - np.average(values[r], weights=weights[r])) ** 2 for r in runs)

    group_of, effects = grouped(values, weights, np.ones(9), 9, 3)
    assert weights @ (values - effects[group_of]) ** 2 == pytest.approx(
        min(map(error, combinations(range(1, 9), 2)))
    )
    for way in 1, -1:
        expected = isotonic_regression(values, sample_weight=weights, increasing=way > 0)
        assert one_way(values, weights, 9, way) == pytest.approx(expected)


@pytest.mark.slow
@pytest.mark.parametrize("module", [fitting, model])
def test_the_examples_in_docstrings_run(module, monkeypatch):
    monkeypatch.chdir(ROOT)
    results = doctest.testmod(module)
    assert results.attempted
    assert not results.failed


def test_a_scale_is_grouped_in_its_order_and_ticks_and_words_are_yes_or_no():
    random, steps = np.random.default_rng(0), ["Never", "Rarely", "Sometimes", "Often", "Always"]
    step, tick, word = random.integers(0, 6, 2000), random.random(2000) < 0.4, random.random(2000) < 0.3
    frame = pd.DataFrame(
        {"use": np.array([*steps, "Don't know"])[step], "faults": np.where(tick, "bill;slow", "slow")}
    )
    frame["said"] = np.where(word, "I want a refund now", "it is all fine thanks")
    frame["y"] = random.random(2000) < 1 / (
        1 + np.exp(2.5 - np.take([0, 1, 0.2, 1.5, 2, 0], step) - tick - word)
    )
    types = {"use": steps, "faults": "ticks", "said": "words"}
    table = ig.read_table(io.BytesIO(frame.to_csv(index=False).encode()), types=types)
    fitted = ig.scorecard(ig.Dataset.from_table(table, "y"), monotone={"use": 1})
    loaded, rows = ig.load(io.BytesIO(file_bytes(fitted))), table.frame.iloc[[0] * 5].assign(use=steps)
    points = loaded.predict_points(rows)["use"].tolist()
    assert points == sorted(points)
    assert points[1] == points[2] < points[3]
    derived = [column for column in loaded.columns if column.field.is_yes_no]
    assert {column.field.source for column in derived} == {"faults", "said"}
    assert all(sorted(column.labels) == ["no", "yes"] for column in derived)
    found = run_query(loaded.to_sql("loaded", "duckdb", scores=True), table.frame, "duckdb")
    assert found["points"].tolist() == fitted.predict_points(table.frame).sum(axis=1).tolist()


@pytest.mark.slow
def test_the_estimator_passes_scikit_learns_checks_and_is_the_same_card(card):
    estimator, frame = estimators.ScorecardClassifier(), credit().frame()
    check_estimator(estimator, expected_failed_checks=estimators.expected_failed_checks(estimator))
    assert estimator.fit(frame.drop(columns="class"), frame["class"]).model_.points().equals(card.points())


@pytest.mark.slow
@pytest.mark.parametrize(("rows", "noises"), [(300, 4), (1000, 12), (6000, 4)])
def test_noise_is_on_about_one_card_in_ten_at_most(rows, noises):
    assert noisy_cards(rows, noises, 60) <= 6


def test_a_count_starts_at_0_and_a_flag_is_0_or_1():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"missed": random.poisson(1, 2000), "flag": random.integers(0, 2, 2000)})
    frame["y"] = random.random(2000) < 1 / (1 + np.exp(2 - frame.sum(axis=1)))
    fitted = ig.load(io.BytesIO(file_bytes(ig.scorecard(ig.Dataset.from_frame(frame, "y")))))
    groups = (
        fitted.points()
        .groupby("attribute")["group"]
        .agg(lambda own: [g.removesuffix(" or missing") for g in own])
    )
    assert groups["flag"] == ["0", "1"]
    assert groups["missed"][0] == "0"
    assert groups["missed"][-1].endswith("or more")

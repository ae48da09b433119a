"""The list to act on, its downloads and its sentences, against plain sums over the rows."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from infogain.analysis.record import FOR_UPLOADS, Decision, HoldOut, Target, Weights
from infogain.analysis.sources import Source
from infogain.errors import InputError
from infogain.evaluation import comparison
from infogain.evaluation.profit import Stakes
from infogain.explain import cautions, decision, profit, segments
from infogain.explain.score_working import list_working
from infogain.explain.verdict import how_compared, verdict
from infogain.export import lists
from infogain.models.trees.settings import TreeSettings
from tests.tables import messy_frame, study_of


def study_on(frame, target="y", **choices):
    source = Source("t.csv", frame.to_csv(index=False).encode())
    return study_of(source, Target(target, taken_as="auto"), **{"tree": FOR_UPLOADS.tree, **choices})


def with_blank_outcomes(seed):
    frame = messy_frame(seed, 500).drop(columns="when")
    return frame.assign(y=frame["y"].mask(np.arange(500) % 9 == 0))


def rare_event(rows=4000):
    random = np.random.default_rng(0)
    a, b = random.random((2, rows))
    is_event = random.random(rows) < 0.01 + 0.15 * (a > 0.7) + 0.1 * (b > 0.7)
    return pd.DataFrame({"a": a, "b": b, "y": np.where(is_event, "yes", "no")})


@pytest.mark.parametrize("model", ["stump", "tree", "gradient", "boosting"])
@pytest.mark.parametrize(
    "depth", [{"percent": 30}, {"by": "rows", "rows": 90}, {"by": "cutoff", "cutoff": 0.4}]
)
def test_the_call_list_holds_the_rows_that_the_page_counts(model, depth):
    study = study_on(with_blank_outcomes(1), decision=Decision(model, among="all", **depth))
    listing, called, frame = (
        study.decision.listing(),
        lists.call_list(study),
        study.problem.loaded.table.frame,
    )
    scores = study.decision.model().predict_proba(frame)[study.event]
    if "rows" in depth:
        assert len(called) == 90
        assert scores.drop(called.index).max() <= called["score"].min()
    else:
        assert sorted(called.index) == list(scores.index[scores >= listing.cutoff])
        assert called["rank"].tolist() == called["score"].rank(method="min", ascending=False).tolist()
    assert called["score"].tolist() == sorted(scores[called.index], reverse=True)
    assert len(called) == listing.n_listed
    assert f"holds {len(called)} of all 500 rows" in decision.call_list(listing)
    assert (called["part"] == "no outcome").any()

    caught = (called["y"][called["part"] == "held out"] == study.event).sum()
    events = (study.train_test().held.y == study.event_index).sum()
    assert f"That catches {caught / events:.0%} of all such rows." in decision.answer(listing)
    assert f" {caught} rightly" in decision.confusion(listing)[0]
    assert rf"\frac{{{caught}}}{{{events}}}" in list_working(listing)[1].latex


def test_a_share_or_counted_rows_stop_at_the_nearest_place_that_keeps_ties_together():
    frame = pd.DataFrame({"x": list("aaabbbcccc"), "y": list("111100" + "0000")})
    for rows, expected in (1, 3), (4, 3), (5, 6), (9, 10), (99, 10):
        study = study_on(
            frame.assign(n=1), decision=Decision(by="rows", rows=rows), weights=Weights("n", True)
        )
        assert study.decision.listing().n_listed == expected
    study = study_on(frame, decision=Decision(percent=50))
    assert decision.ties(study.decision.listing(), study.analysis.decision).endswith("nearest to 50% is 60%.")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("target", ["y", "smooth"])
def test_a_count_column_decides_as_its_rows_written_out(seed, target):
    frame = messy_frame(seed, 150).drop(columns="when")
    counts = np.random.default_rng(seed).integers(0, 6, 150)
    stakes = Decision(value=3.0, cost=1.0)
    counted = study_on(frame.assign(n=counts), target, weights=Weights("n", True), decision=stakes)
    written = study_on(frame.loc[frame.index.repeat(counts)], target, decision=stakes)
    ours, theirs = counted.decision.listing(), written.decision.listing()
    assert decision.answer(ours) == decision.answer(theirs)
    assert decision.basis(ours) == decision.basis(theirs)
    assert counted.decision.recommended().cutoff == pytest.approx(written.decision.recommended().cutoff)
    assert lists.call_list(counted)["n"].sum() == len(lists.call_list(written)) == ours.n_listed
    pd.testing.assert_frame_equal(
        lists.segments_table(counted.decision.segments(), ours, counted.data),
        lists.segments_table(written.decision.segments(), theirs, written.data),
    )


def test_the_segments_downloads_part_the_table():
    study = study_on(with_blank_outcomes(2))
    table = lists.segments_table(study.decision.segments(), study.decision.listing(), study.data)
    parts = [lists.segment_rows(study, number) for number in table["Segment"]]
    assert [len(part) for part in parts] == table["Rows in all"].tolist()
    assert sorted(pd.concat(parts).index) == list(range(500))
    rates = [(part["y"][part["part"] == "held out"] == study.event).mean() for part in parts]
    assert study.decision.segments().held.mean == pytest.approx(rates, nan_ok=True)


def test_held_out_outcomes_choose_neither_the_cutoff_nor_the_model():
    frame = rare_event(1200).assign(day=np.arange(1200))
    flipped = frame.assign(y=frame["y"].where(frame["day"] < 900, frame["y"][::-1].to_numpy()))
    choices = {"hold_out": HoldOut(25, "latest", "day"), "decision": Decision(value=10.0, cost=1.0)}
    studies = [study_on(rows, **choices) for rows in (frame, flipped)]
    first, second = (study.decision for study in studies)
    assert first.listing().captured != second.listing().captured
    assert (first.listing().cutoff, first.recommended().cutoff) == (
        second.listing().cutoff,
        second.recommended().cutoff,
    )
    pd.testing.assert_frame_equal(*(study.judging.comparison().table for study in studies))


def test_no_verdict_says_worth_it_of_a_model_that_finds_nothing():
    said = verdict(study_on(rare_event()).judging.comparison())
    assert "worth it" not in said
    assert "the points card finds none of the" in said


@pytest.mark.parametrize(
    ("leads", "said"),
    [
        (
            [0.12, -0.06, 0.1, -0.04, 0.03],
            "The tree may be enough. Gradient boosting leads by 0.03 in R², but",
        ),
        ([0.03, -0.02, 0.02, -0.01, 0.0], "The tree is enough: gradient boosting is not clearly better."),
    ],
)
def test_a_wide_lead_that_may_be_luck_is_not_called_nothing(leads, said):
    result = study_on(rare_event(400), "a").judging.comparison()
    scores = {"baseline": np.zeros(5), "tree": np.full(5, 0.5), "gradient": 0.5 + np.array(leads)}
    table = pd.DataFrame(scores).melt(var_name="model", value_name="R²").assign(fold=[*range(5)] * 3)
    assert verdict(result._replace(table=table)).startswith(said)


def test_noise_is_called_noise():
    frame = rare_event(800).assign(y=np.random.default_rng(1).choice(["yes", "no"], 800))
    cautious, eager = (study_on(frame, tree=replace(FOR_UPLOADS.tree, cautious=c)) for c in (True, False))
    assert "cannot say which to act on" in decision.answer(cautious.decision.listing())
    assert "no clear sign" in cautions.of_scores(eager.decision.listing())[0]
    assert (
        verdict(eager.judging.comparison()) == "These rows show no clear sign that any model beats guessing."
    )


def test_a_number_is_told_in_its_own_unit_and_by_means_where_it_can_be_negative():
    x = np.arange(400) % 4
    prices = pd.DataFrame({"x": x, "y": [f"${1000 * k + n / 100:,.2f}" for n, k in enumerate(x)]})
    paid = study_on(
        prices, tree=TreeSettings(max_leaves=4, branches="binary"), hold_out=HoldOut(0)
    ).decision.listing()
    assert decision.answer(paid) == (
        "For the 25% of rows ranked highest, y averages $3,002, against $1,502 overall. "
        "They hold 50% of the total."
    )
    assert "those predicted at $3,000 or more" in decision.call_list(paid)
    assert "should earn $200,201, give" in profit.earns(paid, Stakes(1, 1000))
    assert "off by $1 on average, against $1,000 for always saying the mean." in decision.error(paid)
    owed = study_on(pd.DataFrame({"x": x, "y": 100 * x - 250 + np.arange(400) / 1e4}), hold_out=HoldOut(0))
    assert decision.answer(owed.decision.listing()).endswith("y averages 50, against −100 overall.")


def test_rounded_terms_are_not_called_equal():
    frame = pd.DataFrame({"x": list("aaabbbbbbccc"), "y": list("111100000000")})
    lines = list_working(study_on(frame, decision=Decision(percent=75)).decision.listing())
    formulas = {line.label: line.latex for line in lines}
    assert formulas["Share on the list"] == r"\frac{9}{12} = 0.75"
    assert formulas["Rate on the list"] == r"\frac{4}{9} \approx 0.44444"


def test_a_long_rule_is_cut_only_between_its_conditions():
    tree = study_on(messy_frame(0, 300), tree=TreeSettings(max_leaves=20)).trees.current()
    rule = max(tree.all_rules(), key=lambda rule: len(rule.conditions))
    first = rule._replace(conditions=rule.conditions[:1]).plain(4, tree.data)
    assert segments.short_rule(rule, tree.data, 5).startswith(
        f"{first}, and {len(rule.conditions) - 1} more condition"
    )
    assert segments.short_rule(rule, tree.data, 1000) == rule.plain(4, tree.data)


def test_a_segment_leads_only_if_enough_held_out_rows_back_it():
    study = study_on(messy_frame(0, 300), tree=TreeSettings(branches="binary", max_leaves=25))
    found = study.decision.segments()
    backed = found.held[np.array(segments.leading(found))]
    assert found.held.rows[0] < 10 <= backed.rows.min()
    assert backed.mean.min() > found.held.whole().mean
    said = segments.best(found, study.decision.listing())
    assert "highest rate on the training rows, of those that held-out rows back" in said
    assert f"{backed.mean.max():.0%}" in said


def test_a_very_long_table_is_compared_on_a_sample_that_keeps_its_order_in_time(monkeypatch):
    monkeypatch.setattr(comparison, "MOST_TRIED", 500)
    study = study_on(rare_event().assign(day=np.arange(4000)), hold_out=HoldOut(25, "latest", "day"))
    assert study.judging.fold_rows().positions.max() < 3000
    assert "a sample of 500 of the training rows, each later than" in how_compared(study.judging.comparison())


def test_held_out_rows_that_are_all_alike_judge_nothing():
    frame = pd.DataFrame(
        {"x": np.arange(100) % 7, "day": np.arange(100), "y": np.arange(100).clip(max=60) / 2}
    )
    listing = study_on(frame, hold_out=HoldOut(25, "latest", "day")).decision.listing()
    assert decision.cannot_judge(listing).startswith("y is the same in all of the 25 held-out rows")


def test_two_groups_leave_one_to_train_on_and_no_folds():
    study = study_on(rare_event(400).assign(shop=np.arange(400) % 2), hold_out=HoldOut(25, "group", "shop"))
    with pytest.raises(InputError, match=r"training rows cannot be parted again.*“shop” has only one value"):
        study.decision.recommended()

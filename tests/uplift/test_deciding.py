"""An experiment's call list: whom it takes, what it earns, and how it is saved, scored and reported."""

import numpy as np
import pandas as pd
import pytest

import infogain as ig
from infogain.analysis.cache import Cache
from infogain.analysis.links import read_link
from infogain.analysis.record import FOR_UPLOADS, Compared
from infogain.analysis.samples import SAMPLES
from infogain.analysis.saved.changes import changes
from infogain.analysis.saved.file import open_saved, saved_bytes
from infogain.analysis.saved.refit import carried_over
from infogain.analysis.sources import Source, sample_source
from infogain.analysis.study import Study
from infogain.cli import commands
from infogain.cli.large import connected
from infogain.evaluation.profit import Stakes
from infogain.explain import changes as said
from infogain.explain import uplift, uplift_list
from infogain.explain.groups import groups_table
from infogain.explain.rounding import percent
from infogain.export import uplift as uplift_rows
from infogain.export.lists import call_list
from infogain.export.report import report
from infogain.export.snippets import uplift_snippet
from infogain.slides.catalogue import table_deck
from infogain.uplift.experiment import Experiment
from infogain.uplift.folds import out_of_fold
from scripts.make_coupons import coupons
from tests.uplift.experiments import dataset, experiment

FRAME = coupons(6000, 1)[["plan", "weeks_away", "coupon", "ordered"]]
CHURN = FRAME.assign(churned=FRAME["ordered"].map({"Yes": "No", "No": "Yes"})).drop(columns="ordered")
CACHE = Cache()


def source_of(frame):
    return Source("trial.csv", frame.to_csv(index=False).encode())


def study_on(frame=FRAME, source=None, **link):
    link = {"target": frame.columns[-1], "compare_by": "coupon", "at_random": "1", "screen": "0"} | link
    return Study(source or source_of(frame), read_link(link, FOR_UPLOADS), CACHE)


def is_won_back(rows):
    return (rows["plan"] == "Basic") & (rows["weeks_away"] >= 10)


def test_the_list_is_those_helped_and_its_gain_is_near_the_truth():
    study = study_on()
    listing, rows = study.uplift.listing(), call_list(study)
    assert rows.index.tolist() == FRAME.index[is_won_back(FRAME)].tolist()
    _, low, high = listing.gained(listing.n_listed)
    assert 0 < low < 0.14 * len(rows) < high
    assert uplift.headline(listing.finding).endswith("but it helps some and harms others.")


@pytest.mark.parametrize("frame", [FRAME, CHURN], ids=["ordered", "churned"])
@pytest.mark.parametrize(
    "link", [{"top": "100"}, {"list_by": "rows", "top_rows": "6000"}, {"list_by": "cutoff", "cutoff": "-1"}]
)
def test_no_list_reaches_those_whom_the_action_puts_off(frame, link):
    study = study_on(frame, **link)
    rows = call_list(study)
    assert is_won_back(rows).sum() == is_won_back(frame).sum()
    assert "Premium" not in set(rows["plan"])
    assert "nothing shows that it helps the other" in uplift_list.call_list(
        study.uplift.listing(), study.analysis.decision
    )


def test_where_the_outcome_is_bad_the_gain_is_a_fall():
    listing = study_on(CHURN).uplift.listing()
    assert listing.gained(listing.n_listed)[1] > 0
    assert "fewer that have churned “Yes”" in uplift_list.answer(listing)


def test_an_outcome_of_unknown_worth_gets_no_list_and_no_word_of_help():
    study = study_on(FRAME.rename(columns={"ordered": "y"}))
    with pytest.raises(ig.InputError, match="raise or to lower “y”"):
        study.uplift.listing()
    found = study.uplift.finding()
    assert uplift.headline(found).endswith("raises it for some and lowers it for others.")
    assert "harms" not in report(study, "t").split("<main")[1]


def test_a_budget_is_exact_and_profit_counts_only_the_extra_outcomes():
    study = study_on(list_by="rows", top_rows="200")
    listing = study.uplift.listing()
    assert (len(call_list(study)), listing.tie.taken) == (200, 200)
    extra = listing.judged[0].treated - listing.judged[0].control
    assert listing.profit(Stakes(50, 2), 200)[0] == pytest.approx(200 * (50 * extra - 2))
    assert listing.recommended(Stakes(50, 2)).n_listed == is_won_back(FRAME).sum()
    assert listing.recommended(Stakes(50, 20)).n_listed == 0


def test_each_groups_share_on_the_list_holds_with_the_action_set_aside():
    frame = FRAME[["coupon", "plan", "weeks_away", "ordered"]]
    found = study_on(frame, use='{"coupon": false}', list_by="rows", top_rows="200").groups.shares("plan")
    shares = groups_table(found).iloc[:3, 2].str.split().str[0]
    assert shares.tolist() == [percent(200 / (FRAME["plan"] == "Basic").sum()), "0%", "0%"]


def test_there_are_lists_without_past_outcomes_and_of_those_harmed():
    study = study_on(CHURN)
    rows = uplift_rows.call_list(study, without_event=True)
    assert rows.index.tolist() == call_list(study).query("churned == 'No'").index.tolist()
    assert uplift_rows.harmed_rows(study).index.tolist() == CHURN.index[CHURN["plan"] == "Premium"].tolist()
    assert "the experiment’s own rows" in uplift_list.own_rows(study.uplift.listing())


def test_the_recommended_cut_off_is_the_break_even_that_the_text_gives():
    listing, stakes = study_on().uplift.listing(), Stakes(50, 2)
    assert listing.recommended(stakes).cutoff == 0.04
    assert "4.0 points or more, which is a score of 0.04." in uplift_list.recommendation(listing, stakes)


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("Got a call", ("not called", "called")),
        ("x", ("no letter", "letter")),
        ("Group", ("A", "B")),
        ("flag_7", ("0", "1")),
    ],
)
def test_an_experiment_that_was_not_declared_is_noticed(name, labels):
    frame = experiment(0, "same", 1500, rarity=2.5)
    frame = frame[["tier", "months", "age"]].assign(
        **{name: np.take(labels, frame["mailed"] == "Yes")}, y=frame["y"]
    )
    assert study_on(frame, at_random="0").uplift.likely_action() == name
    chosen = np.take(labels, frame["months"] + frame.index % 12 > 18)
    assert study_on(frame.assign(**{name: chosen}), at_random="0").uplift.likely_action() is None


@pytest.mark.slow
@pytest.mark.parametrize("name", SAMPLES)
def test_no_other_sample_is_taken_for_an_experiment(name):
    study = Study(sample_source(name), SAMPLES[name].analysis, CACHE)
    assert study.uplift.likely_action() == ("coupon" if name == "coupons" else None)


@pytest.mark.slow
def test_the_ordinary_report_warns_of_an_experiment():
    study = study_on(FRAME.head(600), at_random="0", rounds="3", gradient_rounds="3")
    assert "“coupon” looks like an experiment" in report(study.changed("compared", Compared()), "t")


def test_blanks_beside_one_label_are_the_control():
    blanked = FRAME.assign(coupon=FRAME["coupon"].where(FRAME["coupon"] == "Yes"))
    assert study_on(blanked).uplift.experiment().groups.names == ("(missing)", "Yes")


@pytest.mark.slow
def test_rows_with_no_outcome_yet_are_the_candidates():
    later = coupons(500, 2)[FRAME.columns].assign(coupon=None, ordered=None)
    rows = call_list(study_on(pd.concat([FRAME, later])))
    assert len(rows) == is_won_back(later).sum()
    assert rows["ordered"].isna().all()


def test_unseen_rows_show_no_gain_from_ranking_where_the_effect_is_one_for_all():
    rows = Experiment.of(dataset(experiment(3, "same", 1500)), "mailed", "No")
    top, rest, whole = out_of_fold(rows, "raise").between(np.array([0, 0.3, 0]), np.array([0.3, 1, 1]))
    assert whole[:4] == pytest.approx(rows.overall()[:4])
    assert top.low < rest.extra < top.high


def test_score_keeps_to_the_saved_budget_and_leaves_the_harmed_alone(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "model.json").write_bytes(saved_bytes(study_on(CHURN, list_by="rows", top_rows="1000")))
    coupons(400, 3)[["plan", "weeks_away"]].to_csv("next.csv", index=False)
    assert commands.run(["score", "model.json", "next.csv", "-o", "out.csv"]) == 0
    scored = pd.read_csv("out.csv")
    assert scored["decision"].tolist() == (scored["prediction"] > 0).astype(int).tolist()
    assert scored["decision"][is_won_back(scored)].all()
    assert not scored["decision"][scored["plan"] == "Premium"].any()
    assert "how far “coupon” lowers the chance that “churned” is “Yes”" in capfd.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize("from_dashboard", [True, False])
def test_a_saved_tree_refits_as_the_same_experiment(from_dashboard, tmp_path):
    study = study_on(event="No")
    study.uplift.finding().tree.save(tmp_path / "tree.json")
    saved = open_saved(saved_bytes(study) if from_dashboard else (tmp_path / "tree.json").read_bytes())
    later = coupons(300, 4)[FRAME.columns]
    again = Study(source_of(later), carried_over(saved, source_of(later), CACHE), CACHE)
    assert again.uplift.is_on
    assert again.uplift.finding().tree.action == saved.model.action == ("coupon", "No", "Yes", 0, "lower")
    assert "another such experiment" in said.outcome(saved, changes(saved, later))
    with pytest.raises(ig.InputError, match="lacks “coupon”"):
        carried_over(saved, source_of(later.drop(columns="coupon")), CACHE)


@pytest.mark.parametrize("link", [{}, {"list_by": "rows", "top_rows": "200", "use": '{"coupon": false}'}])
def test_the_snippet_gives_the_pages_list(link, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FRAME.to_csv("trial.csv", index=False)
    study, names = study_on(**link), {}
    exec(uplift_snippet(study), names)
    assert names["call_list"].index.tolist() == call_list(study).index.tolist()


def test_the_report_has_the_finding_and_not_the_usual_list():
    study = study_on(value="50", cost="2")
    page, listing = report(study, "trial").split("<main")[1], study.uplift.listing()
    assert "trial: what coupon does to ordered" in page
    assert uplift.overall(listing.finding) in page
    assert uplift_list.earns(listing, Stakes(50, 2)) in page
    assert "Top segments" not in page


@pytest.mark.slow
def test_the_slides_go_from_the_overall_effect_through_each_split():
    deck, tree = table_deck("change", study_on()), study_on().uplift.finding().tree
    said = [deck.slide(cue, ()).sentence for cue in deck.cues]
    assert len(said) == len(tree.steps) + 2
    assert said[0].endswith("Is it the same for all?")
    assert f"{100 * tree.segments()[0].effect.extra:+.1f} points" in " ".join(said[1:-1])


@pytest.mark.slow
def test_the_report_takes_the_experiment_as_flags(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FRAME.rename(columns={"ordered": "y"}).to_csv("trial.csv", index=False)
    flags = "--target y --by coupon --before No --after Yes --at-random --goal lower"
    assert commands.run(f"report trial.csv {flags} -o out.html".split()) == 0
    assert "It helps where plan is Premium" in (tmp_path / "out.html").read_text("utf-8")


@pytest.mark.slow
def test_an_engine_counts_all_its_rows_and_lists_the_same_segment(tmp_path):
    frame = coupons(130_000, 5)[FRAME.columns]
    frame.to_parquet(tmp_path / "trial.parquet")
    study = study_on(source=connected(str(tmp_path / "trial.parquet")))
    listing, best = study.uplift.listing(), frame[is_won_back(frame) & (frame["coupon"] == "Yes")]
    assert listing.tree.effect.rows == 130_000
    assert listing.tree.segments()[0].effect.treated == pytest.approx((best["ordered"] == "Yes").mean())
    rows = call_list(study)
    assert len(rows) == is_won_back(frame).sum()
    assert is_won_back(rows).all()

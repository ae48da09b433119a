import re

import numpy as np
import pytest

from tests.tables import ROOT, awkward_frame, messy_frame
from tests.ui.visitor import Visitor

TABS = ["effects", "this", "all", "one", "python"]


def test_the_rounds_table_names_its_criterion():
    rounds = Visitor("boosting", boost_criterion="gini", boosting_tab="all").tables[-1]
    assert "Weighted gain" not in rounds
    assert rounds["Weighted Gini gain"][0] == pytest.approx(0.11633, abs=1e-5)


@pytest.mark.slow
def test_early_stopping_counts_the_rows_that_were_fitted():
    visitor = Visitor().upload(messy_frame(1, 450).to_csv(index=False))
    visitor.go("boosting", booster="adaboost", early_stop=1, rounds=3, boosting_tab="hard")
    assert "Fitted on 270 rows, with 68 more kept for validation. Judged on all 450" in visitor.text
    assert "Only the 270 rows that the learners were fitted on have weights. The other 180" in visitor.text


@pytest.mark.slow
def test_stuck_learners_are_offered_more_depth():
    visitor = Visitor().upload((ROOT / "tests/cases/multiclass_stall.csv").read_bytes())
    assert (
        "The learners are stuck"
        in visitor.go("boosting", booster="adaboost", cross_validate=0).app.info[0].value
    )
    assert "stuck" not in visitor.click("Try learners of depth 2").text


@pytest.mark.slow
def test_released_links_mean_adaboost_and_uploads_get_gradient_boosting():
    visitor = Visitor("boosting", sample="credit", rounds=3)
    assert visitor.headline.startswith("After 3 rounds, the finished model")
    assert visitor.set("round", 3).headline.startswith("After 3 rounds, boosting")
    visitor.go("data").upload(messy_frame(1, 200).to_csv(index=False))
    assert "gradient boosting" in visitor.go("boosting", cross_validate=0).headline.lower()


def test_a_lesson_steps_through_residuals():
    visitor = Visitor("boosting").set("booster", "gradient")
    assert "Round 1 asks about Humidity" in visitor.text
    # Three of the seven humid days are played, against 9/14 of all days.
    assert r"0.2 \times \frac{-1.5}{1.607143 + 4} \approx \mathbf{-0.053503}" in visitor.text
    after = visitor.tables[-1]["Residual after"]
    assert set(visitor.tables[-1]["Residual before"].round(6)) == {0.357143, -0.642857}
    assert np.allclose(visitor.click("Next").tables[-1]["Residual before"], after)


@pytest.mark.parametrize(
    "frame",
    [
        awkward_frame(),
        messy_frame(2, 300).assign(y=lambda rows: rows["smooth"].fillna(1) * rows["steps"].fillna(2) + 0.5),
    ],
    ids=["awkward classes", "number"],
)
def test_every_tab_draws_at_the_first_and_the_last_round(frame):
    visitor = Visitor().upload(frame.to_csv(index=False)).go("data", cross_validate=0, gradient_rounds=15)
    for tab in TABS:
        assert "It adds up the effects of" in visitor.go("boosting", boosting_tab=tab).text
    assert "Round 1 asks about" in visitor.go("boosting", boosting_tab="this", gradient_round=1).text
    assert visitor.tables[0]["Outcome"][0] == "chosen"


@pytest.mark.slow
def test_noise_gets_a_sentence():
    frame = messy_frame(1, 200).assign(y=np.random.default_rng(0).choice(["a", "b"], 200))
    visitor = Visitor("boosting").upload(frame.to_csv(index=False)).go("boosting")
    assert visitor.headline.startswith("Gradient boosting finds no clear sign in these rows")


def test_the_effects_tab_says_when_it_is_ahead_of_the_round():
    link, said = {"sample": "credit", "booster": "gradient"}, "the finished model’s effects"
    assert said in Visitor("boosting", **link, gradient_round=3).text
    assert said not in Visitor("boosting", **link).text


@pytest.mark.parametrize("sample", ["credit", "penguins", "diamonds"])
def test_a_round_gives_its_stump_one_gain(sample):
    visitor = Visitor("boosting")
    for number in 1, 9:
        visitor.go(
            "boosting",
            sample=sample,
            booster="gradient",
            gradient_rounds=10,
            gradient_round=number,
            boosting_tab="this",
        )
        assert "the finished model" in visitor.headline.lower()
        worked = re.findall(r"\\mathbf\{([\d.{},]+)\}\$", visitor.text)[-1]
        chosen = visitor.tables[0].set_index("Outcome").loc["chosen"]
        assert float(worked.replace("{,}", "")) == pytest.approx(chosen["Gain"], rel=1e-6)

"""An experiment on the Change and Decide pages."""

import numpy as np
import pytest

from scripts.make_coupons import coupons
from tests.ui.visitor import Visitor

FRAME = coupons(5000, 1)[["plan", "weeks_away", "coupon", "ordered"]]


def uploaded(frame, page="decide"):
    return Visitor(page).upload(frame.to_csv(index=False))


def test_the_sample_opens_on_what_its_action_changes():
    visitor = Visitor("change", sample="coupons")
    assert visitor.headline.endswith("but it helps some and harms others.")
    assert "It harms where plan is Premium: 27.9% against 38.8%." in visitor.text
    assert "so the split is confirmed" in visitor.click_on("uplift_drawing", "0.1").text


@pytest.mark.slow
def test_every_view_of_the_sample_draws():
    visitor = Visitor("change", sample="coupons", uplift_tab="balance")
    assert "In 5 other columns, the groups differ no more" in visitor.text
    assert "uplift_tree" in visitor.go("change", sample="coupons", uplift_tab="python").app.code[0].value
    views = {"row": "It meets rule", "file": "It needs “plan”", "sql": "12,000 of 12,000", "save": "One file"}
    for way, said in views.items():
        assert said in visitor.go("decide", sample="coupons", decide_tab="use", use_on=way).text
    assert (
        "From 12,000 customers"
        in visitor.go("decide", sample="coupons", decide_tab="by", by_group="plan").text
    )
    assert "the one to quote" in visitor.go("decide", sample="coupons", decide_tab="segments").text
    assert (
        "The list is empty" in visitor.go("decide", sample="coupons", list_by="cutoff", cutoff=0.9).headline
    )


@pytest.mark.slow
def test_decide_takes_the_hint_and_a_reload_and_a_saved_file_keep_the_experiment():
    visitor = uploaded(FRAME)
    assert "“coupon” looks like an experiment" in visitor.text
    headline = visitor.click("It was random").headline
    assert headline.startswith("Giving “coupon” to the")
    assert b"Premium" not in visitor.download("Download call list")
    assert visitor.returns("decide").upload(FRAME.to_csv(index=False), key="return").headline == headline
    saved = visitor.go("decide", **visitor.link, decide_tab="use", use_on="save").download(
        "Save model and choices"
    )
    other = Visitor("decide").upload(saved, "model.json")
    assert other.headline.startswith("A saved uplift tree of")
    assert "It meets rule" in other.go("decide", **other.link, saved_tab="one").text
    assert other.upload(FRAME.to_csv(index=False)).headline == headline


@pytest.mark.slow
def test_one_click_takes_the_group_that_was_not_called_as_the_control():
    frame = FRAME.rename(columns={"coupon": "call"}).replace({"call": {"Yes": "called", "No": "not called"}})
    visitor = uploaded(frame).click("It was random")
    assert visitor.headline.startswith("Giving “call: called” to the")
    assert b"Basic" not in visitor.download("Do-not-call list: those that it harms")


@pytest.mark.slow
def test_decide_asks_which_way_an_unknown_outcome_should_go():
    visitor = uploaded(FRAME.rename(columns={"ordered": "y"})).click("It was random")
    assert "meant to raise or to lower “y”" in visitor.text
    assert not visitor.figures
    assert "raises it for some" in visitor.go("change", **visitor.link).headline
    visitor.go("decide", **visitor.link)
    assert b"Basic" not in visitor.set("goal", "lower").set("top", 1).download("Download call list")


@pytest.mark.slow
def test_what_only_the_treated_have_gets_a_warning():
    frame = FRAME.assign(opened=np.where(FRAME["coupon"] == "Yes", FRAME.index % 2, 0))
    visitor = uploaded(frame[["plan", "opened", "coupon", "ordered"]])
    assert "looks like an experiment" in visitor.text
    visitor.go("change", **visitor.link, compare_by="coupon", at_random=1)
    assert visitor.headline.startswith("Taken at face value")
    assert "opened is 1 for" in visitor.text
    assert "differ more than random" not in visitor.click("The action caused it").text

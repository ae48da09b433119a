"""What an upload's first screen asks, and what it says was set aside."""

import numpy as np
import pandas as pd
import pytest

from tests.analysis.test_screening import churn, orders
from tests.analysis.test_targets import frame_of
from tests.ui.visitor import PAGES, Visitor

QUESTION = "What do you want to explain?"
DEALS = frame_of("Deal:id, Stage:few, Amount:amount, Size:two, Calls:rating, Owner:few").to_csv(index=False)


def button(visitor, label):
    return next(one for one in visitor.app.button if label in one.label)


def test_no_finding_is_stated_until_the_outcome_is_chosen():
    visitor = Visitor().upload(DEALS, answers=False)
    assert (visitor.headline, visitor.figures, len(visitor.offered)) == (QUESTION, [], 4)
    assert "left (50%) · right (50%)" in button(visitor, "Size").label
    assert button(visitor, "Download report").disabled
    assert len(visitor.tables[0]) >= 120
    assert visitor.explain("Size").widget("target").value == "Size"
    assert QUESTION not in visitor.text
    assert not button(visitor, "Download report").disabled


@pytest.mark.slow
def test_every_page_asks_and_so_do_the_stage_and_an_edited_copy():
    visitor = Visitor().upload(DEALS, answers=False)
    for page in PAGES:
        assert (visitor.go(page, present=1).headline, visitor.figures) == (QUESTION, [])
    visitor.go("data").click("Leave").set("names", "Deal, Stage, Amount, Size, Calls, Seller")
    assert all(view.headline == QUESTION and not view.errors for view in visitor.views("data"))
    assert visitor.set("another target", "Calls").widget("target").value == "Calls"


@pytest.mark.slow
def test_every_page_says_what_was_set_aside_until_it_is_put_back():
    visitor = Visitor().upload(churn().to_csv(index=False), answers=False)
    said = "Set aside: “exit survey”, which seems to give the answer away, and “CLIENTNUM”, which looks like"
    assert all(said in visitor.go(page, gradient_rounds=5).text for page in PAGES)
    assert "Check “exit survey”" in visitor.go("data").click("Put back exit survey").text
    assert "Set aside: “CLIENTNUM”" in visitor.text
    assert "Set aside:" not in visitor.click("Put it back").text


@pytest.mark.slow
def test_the_visitors_own_words_are_used():
    frame = churn()
    visitor = Visitor().upload(frame.to_csv(index=False)).set("row_words", "customers")
    assert (
        f"{(frame['churn'] == 'yes').mean():.0%} of customers left."
        in visitor.set("outcome_words", "left").text
    )


@pytest.mark.slow
def test_a_few_cases_and_a_shift_in_the_rate_are_warned_of():
    rare = pd.DataFrame({"visits": np.arange(300) % 9, "bought": ["yes"] * 3 + ["no"] * 297})
    assert (
        "Only 3 of the 300 rows have bought “yes”: too few" in Visitor().upload(rare.to_csv(index=False)).text
    )
    rows = np.arange(1000)
    left = np.random.default_rng(0).random(1000) < np.where(rows < 750, 0.4, 0.05)
    falling = pd.DataFrame({"day": pd.date_range("2021-01-01", periods=1000), "plan": rows % 3, "left": left})
    assert "fell from" in Visitor().upload(falling.to_csv(index=False)).text


@pytest.mark.slow
def test_one_button_counts_customers_and_the_sidebar_leads_back():
    visitor = Visitor().upload(orders().to_csv(index=False))
    assert "these 400 rows are 100 customers" in visitor.text
    assert "repeats" not in visitor.click("Treat it as 100 customers").text
    assert "unit='customer_id'" in visitor.go("data", data_tab="python").app.code[0].value
    assert "repeats" in visitor.set("unit_column", "None: each row stands alone").text
    assert "repeats" not in visitor.click("Keep counting rows").text

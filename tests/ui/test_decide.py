"""The Decide page, as a visitor uses it."""

import io
import re

import numpy as np
import pandas as pd
import pytest

from tests.tables import ROOT, slow_after_first
from tests.ui.visitor import Visitor


def uploaded(frame, **link):
    return Visitor("decide").upload(frame.to_csv(index=False)).go("decide", **link)


def downloaded(visitor, label):
    return pd.read_csv(io.BytesIO(visitor.download(label)))


def departures(rows=3000):
    """Late in the evening and in stormy weeks, which do not come round again."""
    random = np.random.default_rng(0)
    when = pd.Timestamp("2023") + pd.to_timedelta(random.integers(0, 365 * 24, rows), "h")
    rate = 0.05 + 0.3 * (when.hour > 17) + 0.6 * (when.day_of_year // 25 % 3 == 1)
    late = np.where(random.random(rows) < rate, "yes", "no")
    return pd.DataFrame({"when": when, "gate": random.choice(list("abc"), rows), "late": late})


def test_the_list_stays_put_when_it_is_spelled_another_way_and_travels_in_the_link():
    visitor = Visitor("decide", sample="credit").set("top", 60)
    answer = visitor.headline
    assert answer != Visitor("decide", sample="credit").headline
    assert visitor.set("list_by", "rows").headline == answer
    assert len(downloaded(visitor, "Download call list")) == visitor.widget("top_rows").value
    assert visitor.set("list_by", "cutoff").headline == answer
    assert Visitor("decide", **visitor.link).headline == answer
    assert "None of the 250 held-out rows scores 100% or more" in visitor.set("cutoff", "1").headline
    assert visitor.set("target", "housing").headline.startswith("Of the")


def test_the_recommended_cutoff_can_be_taken():
    visitor = Visitor("decide", sample="bank", decide_tab="profit").set("value", "80").set("cost", "10")
    assert "assumes that acting changes every outcome" in visitor.app.warning[0].value
    assert not visitor.set("effect", 50).app.warning
    rows, earned = re.search(r"which takes ([\d,]+) and should earn ([\d,]+)", visitor.text).groups()
    visitor.click("Use the recommended cut-off")
    assert f"{rows} of 4,521 customers, should earn {earned}, give or take" in visitor.text
    called = downloaded(visitor, "Download call list")
    assert (f"{len(called):,}", called["score"].min() >= 10 / 40) == (rows, True)


@pytest.mark.parametrize(
    ("name", "entered", "cause"),
    [("cost", "-5", "without a minus sign"), ("cost", "500", "not even a certain"), ("value", "0", "is 0")],
)
def test_stakes_that_make_no_sense_get_a_sentence_and_stay_to_be_mended(name, entered, cause):
    visitor = Visitor("decide", sample="credit", decide_tab="profit", top=40).set(name, entered)
    assert cause in visitor.errors
    assert (visitor.widget(name).value, visitor.widget("top").value) == (entered, 40)


@pytest.mark.parametrize(
    ("link", "cause"),
    slow_after_first(
        [
            ({"weight": "owed"}, "“owed”"),
            ({"weight": "kind"}, "“kind”"),
            ({"hold_by": "group", "hold_column": "shop"}, "“shop” has only one value"),
            ({"hold_by": "latest", "hold_column": "day"}, "“day” has only one value"),
            ({"hold_by": "latest", "hold_column": "owed"}, "None of the 25 held-out rows have y “yes”"),
        ]
    ),
)
def test_rows_that_cannot_be_weighed_or_held_out_get_a_sentence(link, cause):
    owed = np.arange(100) - 5
    columns = {"owed": owed, "kind": ["p", "q"] * 50, "shop": "a", "day": "2024-01-01"}
    visitor = uploaded(pd.DataFrame({**columns, "y": np.where(owed < 20, "yes", "no")}), **link)
    for view in visitor.views("decide"):
        assert cause in view.errors
    name, value = next(iter(link.items()))
    assert visitor.widget(name).value == value


def test_later_rows_that_score_worse_lead_to_a_hold_out_by_date_and_then_to_date_parts():
    visitor = uploaded(departures())
    assert "clearly worse on the latest rows by “when”" in visitor.app.warning[0].value
    visitor.click("Hold out the latest")
    assert "cannot say which to act on" in visitor.headline
    visitor.click("Use the date’s parts")
    top, overall = map(int, re.search(r"(\d+)% have late.* (\d+)% overall", visitor.headline).groups())
    assert top > 1.3 * overall
    assert "clearly worse" not in visitor.text


def test_a_date_that_does_no_harm_is_only_suggested():
    frame = departures(600)
    visitor = uploaded(frame.assign(gate=frame["gate"] + frame["late"].where(frame.index % 2 == 0, "")))
    assert "check it on the latest by “when”" in visitor.text
    assert "clearly worse" not in visitor.text


@pytest.mark.slow
def test_the_recommended_model_can_be_taken():
    visitor = Visitor("decide", sample="credit", decide_tab="compare", rounds=5, gradient_rounds=40)
    assert visitor.click("Use the points card").link["model"] == "card"
    assert not any(button.label.startswith("Use ") for button in visitor.app.button)


def test_a_segments_rows_can_be_downloaded():
    visitor = Visitor("decide", sample="credit", decide_tab="segments", rule=5)
    shown = visitor.app.table[0].value.set_index("Segment").loc["5"]
    rows = downloaded(visitor, "Download its rows")
    assert (str(len(rows)), set(rows["segment"])) == (shown["Rows in all"], {5})


@pytest.mark.parametrize(
    ("page", "tab", "place"),
    [
        ("tree", "sql", {"use_on": "sql"}),
        ("boosting", "verdict", {"decide_tab": "compare", "model": "boosting"}),
    ],
)
def test_a_link_to_a_tab_that_moved_lands_on_decide(page, tab, place):
    visitor = Visitor(page, sample="tennis", rounds=3, **{f"{page}_tab": tab})
    assert visitor.headline.startswith("Of the")
    assert visitor.link.items() >= (place | {"rounds": "3"}).items()
    assert f"{page}_tab" not in visitor.link


@pytest.mark.parametrize("use_on", ["row", "sql"])
def test_a_target_of_zeros_and_ones_can_be_put_to_use(use_on):
    frame = pd.DataFrame({"x": np.arange(80), "y": (np.arange(80) % 40 > 25).astype(int)})
    visitor = uploaded(frame, decide_tab="use", use_on=use_on)
    assert "have y “1”" in visitor.headline
    assert not visitor.errors


def test_formulas_are_in_view_for_a_lesson_and_a_click_away_for_an_upload():
    assert not Visitor("decide", sample="tennis").app.main.expander
    (folded,) = uploaded(departures(300).drop(columns="when")).app.main.expander
    assert "Share on the list" in folded.markdown[0].value


@pytest.mark.slow
def test_another_class_of_interest_drops_the_cut_off_and_the_stakes():
    visitor = Visitor("decide", sample="credit", list_by="cutoff", cutoff=0.4, value=80, cost=10)
    assert visitor.set("event", "good").link == {"sample": "credit", "event": "good"}


@pytest.mark.slow
def test_a_budget_is_filled_on_the_page_in_its_download_and_in_a_scored_file():
    visitor = Visitor("decide", sample="credit", list_by="rows", top_rows=77, gradient_rounds=10)
    assert "Those that gradient boosting scores highest were taken." in visitor.text
    assert len(downloaded(visitor, "Download call list")) == 77
    visitor.go("decide", **visitor.link, decide_tab="use", use_on="file")
    visitor.upload((ROOT / "data" / "german_credit.csv").read_bytes(), key="to_score")
    assert "Within the budget, act on 77 of them." in visitor.text
    assert downloaded(visitor, "Download with predictions")["decision"].sum() == 77
    assert "it has no decision for a budget" in visitor.set("use_on", "sql").text


def test_a_chance_above_one_is_refused_and_an_empty_list_keeps_the_earlier_share():
    visitor = Visitor("decide", sample="credit", top=30).set("list_by", "cutoff")
    before = visitor.headline
    assert visitor.set("cutoff", "40").headline == before
    assert "Until then it stays at" in visitor.text
    assert visitor.set("cutoff", "1").set("list_by", "share").widget("top").value == 30

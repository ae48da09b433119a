"""Numbers as they are typed, and as sentences round them."""

import pytest

from infogain.analysis.sources import sample_source
from infogain.analysis.typed import typed_number
from infogain.data.fields import Field
from infogain.data.notation import Notation
from infogain.errors import InputError
from infogain.evaluation.profit import Stakes
from infogain.explain import profit
from infogain.explain.drivers import lift_text
from infogain.explain.rounding import amount
from tests.tables import study_of


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize(
    ("typed", "value"),
    {
        "12,5": 12.5,
        " 12.5": 12.5,
        "1.200,50 €": 1200.5,
        "$1,200.50": 1200.5,
        "0,125": 0.125,
        "30%": 0.3,
    }.items(),
)
def test_a_number_with_one_reading_is_taken_under_either_mark(typed, value, mark):
    assert typed_number(typed, mark) == (value, False)


def test_a_number_with_two_readings_follows_its_range_or_else_the_file():
    assert [typed_number("1,250", mark) for mark in ".,"] == [(1250, True), (1.25, True)]
    assert typed_number("1,250", ".", 0, 2) == (1.25, False)


@pytest.mark.parametrize("typed", ["", "lots", "12k", "2 m", "<5", "inf", "nan", "1,2,3", "1e999"])
def test_what_is_no_number_is_refused(typed):
    with pytest.raises(InputError, match="Write one such as"):
        typed_number(typed, ".")


@pytest.mark.parametrize(
    ("value", "written"),
    {64.67: "€64.67", 0.7761: "€0.78", 0.5: "€0.50", 1234.4: "€1,234", 0.0123: "€0.0123"}.items(),
)
def test_cents_are_true_cents(value, written):
    euros = Field("fee", "number", notation=Notation("number", currencies=("€",)))
    assert amount(value, euros) == written


def test_a_small_lift_is_not_rounded_to_nothing():
    assert [lift_text(lift) for lift in (0.049, 2.34, float("nan"))] == ["0.05", "2.3", "–"]


def test_a_cutoff_that_loses_to_acting_on_everyone_says_so():
    listing = study_of(sample_source("credit"), "class").decision.listing()
    assert "comes out" in profit.recommendation(listing, listing, Stakes(100, 1))
    assert "comes out" in profit.recommendation(listing, listing.at(0.0), Stakes(100, 99))
    assert "should lose" in profit.earns(listing, Stakes(100, 99))
    best = max(map(listing.at, listing.known.scores), key=lambda own: own.profit(Stakes(100, 35)))
    assert profit.recommendation(best, best, Stakes(100, 35)) == "That is the recommended list."

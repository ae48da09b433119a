"""What every query parameter and tab of commit fec5b4c means, whichever page ends up showing it.

recorded/links.json gives, for each link, figures and names that the release put on screen. All must be on the
page, and not all on the page without the link's last parameter (or on the page named as `unlike`, where the
parameter spells out a default). Sentences are free to change. test_snippets.py opens the Python tabs.
"""

import json

import pytest

from .pins import RECORDED, check
from .screen import assert_shows, visit

LINKS = json.loads((RECORDED / "links.json").read_text("utf-8"))


@pytest.mark.slow
@pytest.mark.parametrize("link", LINKS)
def test_a_link_shows_what_it_did(link):
    assert_shows(link, LINKS[link])


@pytest.mark.parametrize("measure", ["adjusted_gain", "gain", "share", "gain_ratio", "gini_gain"])
def test_the_measure_orders_the_table(measure):
    attributes = {"duration", "purpose", "credit_amount", "property_magnitude", "housing", "foreign_worker"}
    lines = visit(f"/ranking?sample=credit&ranking_tab=table&measure={measure}").lines
    cells = [cell for line in lines if " | " in line for cell in line.split(" | ")]
    check("orders", measure, [cell for cell in cells if cell in attributes])

"""What every page and query parameter that commit ca0a56d added means.

links.json is laid out as the earlier release's is. lesson.json gives the lesson's stops in order, each with
figures that it showed.
"""

import json

import pytest

from tests.sweeps import sweep

from ..pins import RECORDED
from ..screen import assert_shows, visit

LINKS = json.loads((RECORDED / "ca0a56d" / "links.json").read_text("utf-8"))
STOPS = json.loads((RECORDED / "ca0a56d" / "lesson.json").read_text("utf-8"))


@pytest.mark.parametrize("link", sweep(LINKS, list(LINKS)[::8]))
def test_a_link_shows_what_it_did(link):
    assert_shows(link, LINKS[link])


@pytest.mark.parametrize(("place", "stop"), list(enumerate(STOPS, 1)))
def test_a_stop_of_the_lesson_keeps_its_name_and_its_place(place, stop):
    screen = visit(f"/tree?sample=tennis&lesson={stop}")
    assert [wanted for wanted in [f" {place} of ", *STOPS[stop]] if not screen.shows(wanted)] == []

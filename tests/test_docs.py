"""The docs' examples run, and their links lead somewhere."""

import doctest
import re
from urllib.parse import parse_qsl

import pytest

import infogain as ig
from tests.tables import ROOT
from tests.ui.visitor import Visitor

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(page):
    return page.read_text(encoding="utf-8")


def anchors_of(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)$", text_of(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if ">>>" in text_of(page)], ids=lambda page: page.name
)
def test_examples_print_what_they_say(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert not doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    for path, section in re.findall(r"\]\(([^)#:]+)(?:#([^)]+))?\)", text_of(page)):
        assert (page.parent / path).is_file(), path
        assert not section or section in anchors_of(page.parent / path)


def test_every_export_is_documented():
    assert [name for name in ig.__all__ if f"ig.{name}" not in text_of(ROOT / "docs" / "api.md")] == []


@pytest.mark.parametrize(
    ("page", "query"), re.findall(r"`/(\w+)\?(.+?)`", text_of(ROOT / "docs" / "guide.md"))
)
def test_the_guides_links_each_change_the_page(page, query):
    link = dict(parse_qsl(query))
    visitor = Visitor(page, **link)
    assert not visitor.errors
    last = list(link)[-1]
    without = Visitor(page, **{name: value for name, value in link.items() if name != last})
    assert visitor.text != without.text, f"{last} changes nothing"

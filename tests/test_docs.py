"""The docs' examples run, their links lead somewhere, and the pages say what the guide quotes."""

import doctest
import re
from urllib.parse import parse_qsl

import pytest

import infogain as ig
from infogain.analysis.cache import Cache
from infogain.analysis.samples import SAMPLES
from infogain.slides.lesson import stops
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


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in text_of(PAGES[0])] == []


def test_every_picture_is_shown():
    shown = {name for page in PAGES for name in re.findall(r"images/([\w.]+)\)", text_of(page))}
    assert shown == {picture.name for picture in (ROOT / "docs" / "images").iterdir()}


def test_every_sample_is_listed():
    assert [name for name in SAMPLES if f"`{name}`" not in text_of(ROOT / "docs" / "dashboard.md")] == []


@pytest.mark.slow
@pytest.mark.parametrize("name", ["teaching.md", "slides.md"])
def test_the_lesson_is_as_long_as_the_docs_say(name):
    assert f"{len(stops(Cache()))} stops" in text_of(ROOT / "docs" / name)


def test_every_export_is_documented():
    assert [name for name in ig.__all__ if f"ig.{name}" not in text_of(ROOT / "docs" / "api.md")] == []


@pytest.mark.parametrize(
    ("page", "query"), re.findall(r"`/(\w+)\?(.+?)`", text_of(ROOT / "docs" / "dashboard.md"))
)
def test_the_example_links_each_change_the_page(page, query):
    link = dict(parse_qsl(query))
    visitor = Visitor(page, **link)
    assert not visitor.errors
    last = list(link)[-1]
    without = Visitor(page, **{name: value for name, value in link.items() if name != last})
    assert visitor.text != without.text, f"{last} changes nothing"


def quotes_in_the_guide():
    """Each link to the dashboard, with the sentences that are quoted between it and the next."""
    _, *parts = re.split(r"\(http://localhost:8501/(.+?)\)", text_of(ROOT / "docs" / "guide.md"))
    for link, after in zip(parts[::2], parts[1::2], strict=True):
        quotes = re.findall(r"(?:^ *> .+\n)+", after, re.MULTILINE)
        yield pytest.param(link, [re.sub(r"^ *> ", "", q, flags=re.MULTILINE) for q in quotes], id=link)


def plain(markdown):
    return " ".join(re.sub(r"[`*]", "", markdown).split())


@pytest.mark.slow
@pytest.mark.parametrize(("link", "quotes"), list(quotes_in_the_guide()))
def test_the_pages_say_what_the_guide_quotes(link, quotes):
    page, query = link.split("?")
    choices = dict(parse_qsl(query))
    assert choices["sample"] in SAMPLES
    visitor = Visitor(page, **choices)
    assert not visitor.errors
    for quote in quotes:
        assert plain(quote) in plain(visitor.text)

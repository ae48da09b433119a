"""Random walks, awkward labels and odd tables."""

import base64
import random
import re
import tomllib
from functools import cache

import numpy as np
import pandas as pd
import pytest
from streamlit import config

from infogain.analysis.cache import Cache
from infogain.analysis.samples import SAMPLES
from infogain.ui.state import memory
from infogain.ui.widgets.text import literal
from tests.sweeps import sweep
from tests.tables import AWKWARD, ROOT, awkward_frame, messy_frame, slow_after_first
from tests.ui.visitor import INPUTS, PAGES, TABS, Visitor, few_rounds, links_to_views, name_of

pytestmark = pytest.mark.usefixtures("one_shuffle")

SMALL_SAMPLES = [sample.title for key, sample in SAMPLES.items() if key not in ("adult", "diamonds")]
# While Play runs, the address waits for its end. The stage has tests of its own.
SKIPPED = ("table", "names", "download", "play", "present")
TYPED = ["", "0", "2.5", "40", "3, 4", "Rain", "<b>", "2008-01-01"]


def act(visitor, page, dice):
    """Use one widget of the page or the sidebar at random."""
    app = visitor.app
    kinds = [*INPUTS, "button"]
    kind, widget = dice.choice(
        [(k, w) for k in kinds for w in app.get(k) if not w.disabled and not name_of(w).startswith(SKIPPED)]
    )
    if kind == "button":
        widget.click()
    elif kind in ("selectbox", "button_group") and widget.options:
        title = dice.choice(widget.options)
        widget.set_value(title)
    elif kind == "multiselect":
        widget.set_value(dice.sample(widget.options, min(len(widget.options), dice.randint(0, 2))))
    elif kind in ("number_input", "slider"):
        widget.set_value(
            type(widget.step)(dice.uniform(widget.min, min(widget.max, widget.min + 12)))
            if widget.step < 1
            else dice.randint(int(widget.min), int(min(widget.max, widget.min + 12)))
        )
    else:
        widget.set_value(not widget.value if kind == "toggle" else dice.choice(TYPED))
    visitor.run()


@pytest.mark.parametrize(("seed", "pages"), slow_after_first([(6, 2), (0, 8), (1, 8)]))
def test_a_random_walk_raises_nothing_and_shows_nothing_stale(seed, pages, monkeypatch):
    dice, visitor = random.Random(seed), Visitor()
    for _ in range(pages):
        page = dice.choice(PAGES)
        if dice.random() < 0.4:
            visitor.set("table", dice.choice(SMALL_SAMPLES))
        visitor.go(page, rounds=6, **few_rounds(page), **{f"{page}_tab": dice.choice(TABS[page])})
        for _ in range(4):
            act(visitor, page, dice)
        # A new visitor on a cold server sees the same, but for what was typed into a form.
        if visitor.link.get(f"{page}_tab") not in ("use", "node"):
            with monkeypatch.context() as patch:
                patch.setattr(memory, "store", lambda cold=Cache(): cold)  # noqa: B008
                fresh = Visitor(page, **visitor.link)
            shown = [line for line in visitor.markdown if not re.search("it stays at|^Read as", line)]
            assert fresh.markdown == shown, visitor.link
            assert fresh.figures == visitor.figures, visitor.link


@pytest.mark.parametrize("label", [*AWKWARD, "a`b", "www.x.org", ":smile:", "a <= b", "- x", "*x*", "a@b.c"])
def test_markup_goes_into_a_code_span(label):
    fence, shown = (
        re.fullmatch(r"(`+) (.*) \1", literal(label)).groups()
        if label != "O'Brien"
        else ("`", literal(label))
    )
    assert shown == label
    assert fence not in label


def outside_code(markdown):
    return re.sub(r"(`+) .*? \1", "", markdown)


@pytest.mark.parametrize("page", sweep(PAGES, 2))
def test_awkward_labels_never_reach_markdown_or_a_chart_unescaped(page):
    visitor = Visitor().upload(awkward_frame().to_csv(index=False))
    visitor.go(page, rounds=2, gradient_rounds=3, leaves=7, cross_validate=int(page != "boosting"))
    seen = ""
    for view in visitor.views(page):
        assert not view.errors
        for markdown in view.markdown:
            assert not any(label in outside_code(markdown) for label in [">50K", "<b>", "$5-$9", "__init__"])
        drawn = str(view.figures)
        assert ">50K" not in re.sub(r"'customdata': \[.*?\]", "", drawn)
        seen += view.text + drawn
    assert "&lt;b&gt;" in seen
    assert "=1+1" in seen


@cache
def odd_tables():
    random_ = np.random.default_rng(0)
    wide = pd.DataFrame(random_.integers(0, 3, (60, 500))).add_prefix("c")
    return {
        "two rows": pd.DataFrame({"x": [1, 2], "y": ["a", "b"]}),
        "blanks and dates": messy_frame(5, rows=120, classes=3),
        "date target": messy_frame(1, rows=120).rename(columns={"y": "z", "when": "target"}),
        "a perfect stump": pd.DataFrame(
            {"x": [1, 2, None, None], "w": [1e-6, 2e-6, 3e-6, 4e-6], "y": list("aabb")}
        ),
        "nothing varies": pd.DataFrame({"x": 1, "w": None, "y": list("aab" * 20)}),
        "huge numbers": pd.DataFrame(
            {"x": [-1e308, 1e308, 0.5] * 20, "w": [1e-320, 0, 3] * 20, "y": list("abab" * 15)}
        ),
        "a class of one row": pd.DataFrame({"x": random_.random(80), "y": list("ab" * 39 + "cd")}),
        "100 classes": pd.DataFrame({"x": random_.random(300), "y": [f"k{i % 100}" for i in range(300)]}),
        "1,000 levels": pd.DataFrame(
            {"x": [f"v{i % 1000}" for i in range(3000)], "y": random_.choice(["a", "b"], 3000)}
        ),
        "500 columns": wide.assign(y=wide["c7"] > 0),
        "our own names": pd.DataFrame(
            random_.integers(0, 3, (60, 5)), columns=["Missed", "prediction", "Name", "_index", "y"]
        ),
    }


# The tabs of Decide that an odd table cannot fill, and why. Every other view is free of errors.
REFUSED = {
    "two rows": dict.fromkeys(["profit", "compare"], "Cross-validation needs a class with at least two rows"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", slow_after_first(odd_tables()))
def test_odd_tables_give_every_view(name):
    visitor = Visitor().upload(odd_tables()[name].to_csv(index=False))
    # Five more fits of each model would take most of the time on the widest table.
    judged = {"cross_validate": 0} if name == "500 columns" else {}
    visitor.go("data", rounds=3, gradient_rounds=4, branches="multiway", leaves="", **judged)
    for page in PAGES:
        causes = REFUSED.get(name, {}) if page == "decide" else {}
        for link in links_to_views(page):
            view, cause = visitor.go(page, **link), causes.get(link.get("decide_tab"))
            assert cause in view.errors if cause else not view.errors
            assert all(figure["layout"]["height"] < 1100 for figure in view.figures)


def test_a_class_of_interest_that_no_held_out_row_has_is_refused():
    visitor = Visitor().upload(odd_tables()["a class of one row"].to_csv(index=False))
    visitor.go("decide", event="d", cross_validate=0)
    assert "None of the 20 held-out rows have y “d”" in visitor.errors


def points(trace):
    """Plotly sends arrays as lists, or packed as base64."""

    def size(array):
        if isinstance(array, dict):
            return len(base64.b64decode(array["bdata"])) // np.dtype(array["dtype"]).itemsize
        return np.size(array)

    return max(size(trace.get(axis, [])) for axis in ("x", "y", "z", "ids"))


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES)
def test_no_figure_of_a_big_table_sends_much_over_5000_points(page):
    # Decide draws no rounds, and fits each model again in every fold.
    leaves, rounds = (60, 3) if page == "decide" else (500, 40)
    visitor = Visitor(page, sample="adult", leaves=leaves, rounds=rounds, gradient_rounds=rounds)
    sizes = [sum(map(points, figure["data"])) for view in visitor.views(page) for figure in view.figures]
    assert 0 < max(sizes) <= 5500


def test_streamlit_knows_every_option_that_is_set():
    sections = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text("utf-8"))
    names = {f"{section}.{name}" for section in sections.keys() - {"theme"} for name in sections[section]}
    assert {"runner.postScriptGC", "global.minCachedMessageSize"} <= names
    assert names <= config.get_config_options().keys()

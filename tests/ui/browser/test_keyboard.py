"""The pages with no mouse."""

import pytest
from playwright.sync_api import expect

from scripts.browsing import open_link, settle

pytestmark = pytest.mark.xdist_group("browser")
_RECORD_FOCUS = """() => {
    window.reached = new Set();
    addEventListener("focusin", ({ target }) => reached.add(target));
}"""
# Tab stops once in a group, and the arrows move inside it. A list's arrow only repeats its field.
_NOT_REACHED = """() => {
    const kinds = ["ButtonGroup", "Selectbox", "MultiSelect", "NumberInput", "FileUploader"];
    const groups = `[role=tablist], [role=radiogroup], ${kinds.map((kind) => `[data-testid=st${kind}]`)}`;
    const isReached = (one) => [...reached].some((at) => (one.closest(groups) ?? one).contains(at));
    return [...document.querySelectorAll("a[href], button, input, textarea, summary")]
        .filter((control) => control.checkVisibility() && !control.disabled && !isReached(control))
        .map((control) => control.ariaLabel || control.textContent || control.outerHTML.slice(0, 200));
}"""


def tab_to(page, control):
    for _ in range(120):
        page.keyboard.press("Tab")
        if control.evaluate("control => control === document.activeElement"):
            return
    pytest.fail(f"Tab never reaches {control}")


def test_tab_reaches_every_control(visit):
    page = visit("/?sample=credit")
    page.evaluate(_RECORD_FOCUS)
    for path in "", "entropy", "ranking", "tree", "boosting", "decide":
        open_link(page, f"/{path}?sample=credit")
        page.evaluate("reached.clear()")
        for _ in range(15):
            for _ in range(10):
                page.keyboard.press("Tab")
            if not (missed := page.evaluate(_NOT_REACHED)):
                break
        assert page.evaluate("reached.size") > 15
        assert missed == [], path


def pick(page, label, typed):
    tab_to(page, page.get_by_role("combobox", name=label, exact=True).first)
    page.keyboard.type(typed)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    settle(page)


def test_keys_do_what_a_click_on_a_bar_or_a_node_does(visit):
    page = visit("/ranking")
    pick(page, "Attribute", "Wind")
    expect(page.locator(".ytick.marked")).to_contain_text("Wind")

    open_link(page, "/tree")
    tab_to(page, page.get_by_role("tab", selected=True))
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    settle(page)
    pick(page, "Node", "Rain")
    expect(page.locator(".annotation.marked")).to_contain_text("Wind?")

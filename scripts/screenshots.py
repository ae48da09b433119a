"""Take the pictures that the manual shows: `make screenshots`, or `python -m scripts.screenshots NAME...`."""

import sys
from io import BytesIO
from typing import NamedTuple

from PIL import Image
from playwright.sync_api import Page

from scripts.browsing import ROOT, chromium, new_page, open_link, serving, settle

LAPTOP_WIDTH = 1366


class Shot(NamedTuple):
    """A picture of the page at `link`, `height` pixels tall, from the page's top or else `from_tabs` down."""

    link: str
    height: int
    from_tabs: bool = False
    has_sidebar: bool = False
    width: int = LAPTOP_WIDTH


SHOTS = {
    "ranking": Shot("ranking?sample=bank", 768, has_sidebar=True),
    "tree": Shot("tree?sample=adult", 768),
    "adjusting": Shot("ranking?sample=berkeley", 845),
    "change": Shot("change?sample=renewals", 645),
    "uplift": Shot("change?sample=coupons", 640),
    "survey": Shot("ranking?sample=survey", 732, has_sidebar=True),
    "decide": Shot("decide?sample=bank&model=gradient", 690),
    "card": Shot("decide?sample=credit&model=card", 935, from_tabs=True),
    "scoring": Shot("decide?sample=bank&model=gradient&decide_tab=use", 1295, from_tabs=True),
    "boosting": Shot("boosting?sample=points&round=3", 705),
    "stage": Shot("tree?sample=tennis&lesson=tree-2", 720, width=1280),
}


def take(page: Page, shot: Shot) -> Image.Image:
    """The picture, in 256 colours, which makes its file much smaller."""
    window = 2400 if shot.from_tabs else max(shot.height, 720)
    page.set_viewport_size({"width": shot.width, "height": window})
    open_link(page, f"/{shot.link}")
    sidebar = None if shot.has_sidebar else page.get_by_test_id("stSidebar").bounding_box()
    tabs = page.get_by_role("tablist").first.bounding_box() if shot.from_tabs else None
    left, top = sidebar["width"] if sidebar else 0, tabs["y"] if tabs else 0
    png = page.screenshot(clip={"x": left, "y": top, "width": shot.width - left, "height": shot.height})
    return Image.open(BytesIO(png)).convert("RGB").quantize(dither=Image.Dither.NONE)


if __name__ == "__main__":
    with serving() as server, chromium() as browser:
        page = new_page(browser)
        page.goto(server.url)
        settle(page)
        for name in sys.argv[1:] or SHOTS:
            take(page, SHOTS[name]).save(ROOT / "docs" / "images" / f"{name}.png", optimize=True)

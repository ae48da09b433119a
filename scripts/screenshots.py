"""Take the pictures that the manual shows: `make screenshots`, or `python -m scripts.screenshots NAME...`."""

import sys
from io import BytesIO
from typing import NamedTuple

from PIL import Image
from playwright.sync_api import Page

from scripts.browsing import ROOT, chromium, new_page, open_link, serving, settle

LAPTOP, PROJECTOR = (1366, 768), (1280, 720)


class Shot(NamedTuple):
    link: str
    size: tuple[int, int] = LAPTOP
    # The README sets two pictures side by side, where the sidebar would only make the type smaller.
    has_sidebar: bool = False


SHOTS = {
    "ranking": Shot("ranking?sample=bank", has_sidebar=True),
    "tree": Shot("tree?sample=adult"),
    "adjusting": Shot("ranking?sample=berkeley"),
    "change": Shot("change?sample=renewals"),
    "uplift": Shot("change?sample=coupons"),
    "decide": Shot("decide?sample=bank&model=gradient"),
    "card": Shot("decide?sample=credit&model=card"),
    "scoring": Shot("decide?sample=bank&model=gradient&decide_tab=use", (1366, 1300)),
    "boosting": Shot("boosting?sample=points&round=3"),
    "stage": Shot("tree?sample=tennis&lesson=tree-2", PROJECTOR),
}


def take(page: Page, shot: Shot) -> Image.Image:
    """The picture, in 256 colours, which makes its file a third of the size."""
    width, height = shot.size
    page.set_viewport_size({"width": width, "height": height})
    open_link(page, f"/{shot.link}")
    sidebar = page.get_by_test_id("stSidebar").bounding_box()
    left = 0 if shot.has_sidebar or sidebar is None else sidebar["width"]
    png = page.screenshot(clip={"x": left, "y": 0, "width": width - left, "height": height})
    return Image.open(BytesIO(png)).convert("RGB").quantize(dither=Image.Dither.NONE)


if __name__ == "__main__":
    with serving() as server, chromium() as browser:
        page = new_page(browser)
        page.goto(server.url)
        settle(page)
        for name in sys.argv[1:] or SHOTS:
            take(page, SHOTS[name]).save(ROOT / "docs" / "images" / f"{name}.png", optimize=True)

"""Take the screenshots that the README and the guide show: `make screenshots`."""

from scripts.browsing import ROOT, chromium, serving, visit

SHOTS = {
    "decide": ("decide?sample=bank&model=gradient", "light", (1366, 768)),
    "ranking": ("ranking?sample=bank", "light", (1366, 768)),
    "stage": ("tree?sample=tennis&lesson=tree-2", "dark", (1280, 720)),
}

with serving() as server, chromium() as browser:
    for name, (link, theme, size) in SHOTS.items():
        page = visit(browser, f"{server.url}/{link}", *size, color_scheme=theme)
        page.screenshot(path=ROOT / "docs" / "images" / f"{name}.png")

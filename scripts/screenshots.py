"""Take the screenshots that the README and the guide show: `make screenshots`."""

from scripts.browsing import ROOT, chromium, serving, visit

SHOTS = {
    "tree": ("tree?sample=adult&leaves=8", "light"),
    "ranking": ("ranking?sample=credit", "light"),
    "boosting": ("boosting?sample=tennis&round=2", "dark"),
}

with serving() as server, chromium() as browser:
    for name, (link, theme) in SHOTS.items():
        page = visit(browser, f"{server.url}/{link}", color_scheme=theme)
        page.screenshot(path=ROOT / "docs" / "images" / f"{name}.png")

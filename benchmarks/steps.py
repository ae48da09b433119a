"""How long a step takes in the browser, on Adult: from the click until the new sentence and chart show."""

import statistics
from collections.abc import Callable, Iterable

from playwright.sync_api import Page

from benchmarks.measure import header, row
from scripts.browsing import chromium, serving, settle, visit

# Timed inside the page, so that the driver's own delays do not count. Charts out of sight are drawn later.
_TIME_NEXT_ACTION = """([text, chart]) => {
    const main = document.querySelector("[data-testid=stMain]");
    let isRedrawn = false;
    const plot = document.querySelector(`.st-key-${chart} .js-plotly-plot`);
    plot.once("plotly_react", () => (isRedrawn = true));
    const sentence = () => main.querySelector(".sentence")?.textContent ?? main.textContent;
    const [marked, said, address] = [plot.querySelector(".marked"), sentence(), location.search];
    const isChanged = () => isRedrawn || plot.querySelector(".marked") !== marked;
    const shows = () => isChanged() && sentence() !== said && sentence().includes(text);
    const app = document.querySelector("[data-testid=stApp]");
    const isDone = () => app.dataset.testScriptState === "notRunning" && location.search !== address;
    window.waited = new Promise((resolve) => {
        const heard = new AbortController();
        const time = async ({ timeStamp }) => {
            heard.abort();
            const until = async (condition) => {
                while (!condition()) await new Promise(requestAnimationFrame);
                await new Promise((painted) => setTimeout(painted));
                return (performance.now() - timeStamp) / 1000;
            };
            resolve([await until(shows), await until(isDone)]);
        };
        for (const name of ["mouseup", "keydown"])
            addEventListener(name, time, { capture: true, signal: heard.signal });
    });
}"""
Move = tuple[Callable[[], object], str]


def _row(title: str, page: Page, chart: str, moves: Iterable[Move]) -> None:
    waits = []
    for act, text in moves:
        settle(page)
        page.wait_for_timeout(700)  # A person's pause, in which the bars stop gliding.
        page.evaluate(_TIME_NEXT_ACTION, [text, chart])
        act()
        waits.append(page.evaluate("window.waited"))
    row(title, *(f"{statistics.median(part):.2f} s" for part in zip(*waits, strict=True)))
    page.close()


def _clicks_on(page: Page, chart: str, text: str = "") -> Iterable[Move]:
    bars = page.locator(f".st-key-{chart} .barlayer .point")
    return ((lambda place=place: bars.nth(place).click(force=True), text) for place in range(1, 10))


def steps() -> None:
    header("Median of 9", "Sentence and chart", "The whole page")
    with chromium() as browser, serving() as server:

        def opened(link: str, height: int = 768) -> Page:
            return visit(browser, f"{server.url}/{link}&sample=adult", height=height)

        for title, link, chart, told in [
            ("The tree's next step", "tree?step=1", "tree_drawing", "Step {} of"),
            ("AdaBoost's next round", "boosting?round=1", "weights", "Round {} asks"),
            (
                "Gradient boosting's next round",
                "boosting?booster=gradient&gradient_round=1",
                "effect",
                "Round {} ",
            ),
        ]:
            page = opened(link)
            click = page.get_by_role("button", name="Next").click
            _row(title, page, chart, ((click, told.format(number)) for number in range(2, 11)))
        page = opened("tree?present=1&step=1&beat=reveal")
        _row("The next slide", page, "slide", _slides(page))
        page = opened("tree?tree_tab=node")
        _row("A click on a node", page, "tree_drawing", _clicks_on(page, "tree_drawing", "Selected"))
        page = opened("ranking?page=1", 1200)
        _row("A click on a bar of the ranking", page, "shares", _clicks_on(page, "ranking_bars"))
        page = opened("decide?model=gradient")
        page.get_by_role("slider").focus()
        moves = ((lambda: page.keyboard.press("ArrowRight"), f"Of the {top}%") for top in range(21, 30))
        _row("Decide's cut-off", page, "gains", moves)


def _slides(page: Page) -> Iterable[Move]:
    """The moves to time: those onto a step's last slide, which is the one that redraws the tree."""
    for number in range(1, 10):
        yield lambda: page.keyboard.press("PageDown"), f"{3 * number + 1} of "
        for _ in range(2):
            page.keyboard.press("PageDown")

"""Record the manual's pictures from the running app: ``python -m benchmarks.record``."""

from io import BytesIO

from PIL import Image
from playwright.sync_api import Browser, Locator, Page

from benchmarks.live import chromium, serve
from pu_core.plumbing.paths import ROOT

DOCS = ROOT / "docs"
FRAME_MS = 80
WIDTH, HEIGHT = 1280, 720

# Frames are stepped by hand, so that the recording is smooth on a slow machine too.
OWN_THE_CLOCK = """() => {
  let now = performance.now(), waiting = new Map(), id = 1e9;
  performance.now = () => now;
  window.requestAnimationFrame = (draw) => (waiting.set(++id, draw), id);
  window.cancelAnimationFrame = (id) => waiting.delete(id);
  window.advance = (ms) => {
    now += ms;
    const due = waiting;
    waiting = new Map();
    due.forEach((draw) => draw(now));
  };
}"""


def record_player() -> list[Image.Image]:
    """Play a few steps, then drag τ down and up again."""
    frames = []
    with serve() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
        page.goto(server.url)
        page.wait_for_selector(".player[data-ready]")
        page.wait_for_timeout(2000)
        page.evaluate(OWN_THE_CLOCK)

        def film(n_frames: int) -> None:
            for _ in range(n_frames):
                page.evaluate("ms => { advance(ms / 2); advance(ms / 2); }", FRAME_MS)
                frames.append(_frame(page))

        film(10)
        page.get_by_role("button", name="Play", exact=True).click()
        film(50)
        page.get_by_role("button", name="Pause").click()
        film(8)
        for key in ["ArrowLeft"] * 14 + ["ArrowRight"] * 6:
            page.get_by_role("slider", name="Margin τ").press(key)
            film(2)
        film(10)
    return frames


def record_table(browser: Browser, url: str) -> list[Image.Image]:
    """Drag the class weights from none to the most, and then split the picture by a column."""
    page, frames = _open(browser, f"{url}/penalties", "Weak spots"), []

    def film(n_frames: int) -> None:
        page.wait_for_timeout(350)  # The rows glide.
        frames.extend([_frame(page)] * n_frames)

    def drag(slider: Locator, *keys: str) -> None:
        for key in keys:
            slider.press(key)
            film(4)

    weights = page.get_by_role("slider", name="Class weights")
    film(20)
    drag(weights, *["ArrowLeft"] * 5, *["ArrowRight"] * 7)
    page.get_by_role("combobox", name="Split by").select_option("contract")
    page.wait_for_timeout(2000)
    film(20)
    drag(weights, *["ArrowLeft"] * 7, *["ArrowRight"] * 5)
    film(20)
    return frames


def photograph_table_pages(browser: Browser, url: str) -> None:
    for name, last_words in [
        ("find", "Review the likeliest"),
        ("your-margin", "The methods compared"),
        ("penalties", "Weak spots"),
    ]:
        page = _open(browser, f"{url}/{name}", last_words)
        page.screenshot(path=DOCS / f"{name}.png")
    page.get_by_role("button", name="Columns", exact=True).click()
    page.wait_for_selector(".columns .bars")
    page.wait_for_timeout(2000)
    page.screenshot(path=DOCS / "columns.png")


def _open(browser: Browser, url: str, words: str) -> Page:
    """Open a table page, and wait until its extras have stopped coming."""
    page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
    page.goto(url)
    page.get_by_text(words).first.wait_for()
    for _ in range(6):
        page.wait_for_selector("[data-test-script-state=notRunning]")
        page.wait_for_timeout(700)
    return page


def _frame(page: Page) -> Image.Image:
    return Image.open(BytesIO(page.screenshot())).convert("RGB")


def _save_gif(frames: list[Image.Image], name: str) -> None:
    palette = frames[0].quantize(255)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(DOCS / name, save_all=True, append_images=rest, duration=FRAME_MS, loop=0)


if __name__ == "__main__":
    with serve() as server, chromium() as browser:
        photograph_table_pages(browser, server.url)
        _save_gif(record_table(browser, server.url), "table.gif")
    _save_gif(record_player(), "player.gif")

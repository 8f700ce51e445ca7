"""Record the manual's pictures from the running app: ``python -m benchmarks.record``."""

from io import BytesIO

from PIL import Image

from benchmarks.live import chromium, serve
from pu_core.plumbing.paths import ROOT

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


def record() -> list[Image.Image]:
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
                frames.append(Image.open(BytesIO(page.screenshot())).convert("RGB"))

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


def photograph_table_pages() -> None:
    with serve() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})

        def photograph(name: str) -> None:
            page.wait_for_selector("[data-test-script-state=notRunning]")
            page.wait_for_timeout(2000)
            page.screenshot(path=ROOT / "docs" / f"{name}.png")

        page.goto(f"{server.url}/penalties")
        page.get_by_text("Point at a row").wait_for()
        photograph("penalties")
        page.goto(f"{server.url}/your-margin")
        page.get_by_text("a random sample of all positives").wait_for()
        page.get_by_role("slider", name="Round").fill("3")
        page.get_by_label("Reveal the truth").check()
        photograph("your-margin")
        page.goto(f"{server.url}/find")
        page.get_by_text("Download the report").wait_for()
        photograph("find")


if __name__ == "__main__":
    photograph_table_pages()
    frames = record()
    palette = frames[0].quantize(255)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(
        ROOT / "docs" / "player.gif", save_all=True, append_images=rest, duration=FRAME_MS, loop=0
    )

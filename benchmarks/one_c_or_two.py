"""The playground in Chromium: frames a second while a point is dragged."""

import json
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from playwright.sync_api import Page

from benchmarks.live import chromium, serve
from pages.one_c_or_two.settings import LINK, PRESETS, PlaygroundSettings

HARDEST = PlaygroundSettings(200, 200, C=1000.0)

# The pointer circles the middle of the picture once a second, and moves in every frame. Playwright
# cannot move its own that often.
DRAG = """async (canvas, [x, y]) => {
  const context = canvas.getContext("2d"), root = document.querySelector(".playground");
  let painted = false, frames = 0, solving = 0, longest = 0;
  context.clearRect = function (...box) {
    painted = true;
    CanvasRenderingContext2D.prototype.clearRect.apply(this, box);
  };
  const start = performance.now();
  for (let last = start; last - start < 3000; painted = false) {
    const angle = (2 * Math.PI * (last - start)) / 1000;
    const [clientX, clientY] = [x + 90 * Math.sin(angle), y + 90 * Math.cos(angle)];
    canvas.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, clientX, clientY }));
    await new Promise((resolve) => requestAnimationFrame(resolve));
    frames += painted;
    solving += painted && root.ariaBusy === "true";
    longest = Math.max(longest, -last + (last = performance.now()));
  }
  const rate = (1000 * frames) / (performance.now() - start);
  return { rate, solving: solving / frames, longest };
}"""


def on_screen(page: Page, x: float, y: float) -> tuple[float, float]:
    """Return where the playground shows the point (x, y)."""
    stage = page.locator(".playground .stage")
    box, frame = stage.bounding_box(), json.loads(stage.get_attribute("data-frame") or "")
    assert box is not None
    margin, (left, right), (bottom, top) = frame["margin"], frame["x"], frame["y"]
    across = (x - left) / (right - left) * (frame["width"] - margin["l"] - margin["r"])
    down = (top - y) / (top - bottom) * (frame["height"] - margin["t"] - margin["b"])
    return box["x"] + margin["l"] + across, box["y"] + margin["t"] + down


def _drag(page: Page, url: str, settings: PlaygroundSettings) -> dict[str, Any]:
    """Add a positive in the middle, where it moves every boundary, and drag it about."""
    settings = replace(settings, edits=f"{settings.edits}_p0y0".lstrip("_"))
    page.goto(f"{url}/one-c-or-two?{urlencode(LINK.query(settings))}")
    page.wait_for_selector(".playground[data-ready][aria-busy=false]", timeout=120_000)
    page.wait_for_timeout(1000)
    middle = on_screen(page, 0, 0)
    page.mouse.move(*middle)
    page.mouse.down()
    measured = page.locator(".playground .stage canvas").evaluate(DRAG, middle)
    page.mouse.up()
    return measured


def run() -> list[tuple[str, str, str]]:
    rows = []
    with serve() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        for kernel in ("linear", "rbf"):
            rates = [
                f"{_drag(page, server.url, replace(preset.settings, kernel=kernel))['rate']:.0f}"
                for preset in PRESETS
            ]
            rows.append((f"a drag on each preset, {kernel}", "50 frames/s", ", ".join(rates)))
            hard = _drag(page, server.url, replace(HARDEST, kernel=kernel))
            measured = (
                f"{hard['rate']:.0f} frames/s, the longest {hard['longest']:.0f} ms; "
                f"“Still solving” in {hard['solving']:.0%} of them"
            )
            rows.append((f"a drag among 400 points at C = 1,000, {kernel}", "no stall", measured))
    return rows

"""The live pictures of a table in Chromium: the waits after an upload, and dragging."""

import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

from benchmarks.data import write_table
from benchmarks.live import chromium, frames_a_second, serve
from benchmarks.release import release_folder

Row = tuple[str, str, str]

UPLOADS = 3
COUNTS = "document.querySelector('.picture[data-ready] .counts')?.textContent"
# Until the other ratios or margins have been fitted, their slider has three stops or is off.
HAS_EVERY_STOP = "document.querySelector('[name=ratio], [name=tau]:enabled')?.max > 2"

# Moves a slider to its end and back, a little in every frame. Playwright's mouse waits for each
# move to be answered, and so makes as few as 30 a second whatever the page can do.
SWEEP = """async (slider) => {
  for (let frame = 0; frame <= 200; frame++) {
    slider.value = slider.max * (1 - Math.abs(frame / 100 - 1));
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await new Promise(requestAnimationFrame);
  }
}"""


def come_to_rest(page: Page) -> None:
    """Wait until the page has done all its later work, which is a chain of runs."""
    page.wait_for_function(HAS_EVERY_STOP)
    quiet = 0
    while quiet < 5:
        page.wait_for_timeout(100)
        quiet = quiet + 1 if page.query_selector("[data-test-script-state=notRunning]") else 0


def waits(page: Page, paths: Sequence[Path]) -> np.ndarray:
    """Upload each file. Return the median seconds to a first picture, and to all its stops."""
    seconds = []
    for path in paths:
        come_to_rest(page)
        before, start = page.evaluate(COUNTS), time.perf_counter()
        page.locator("input[type=file]").first.set_input_files(path)
        page.wait_for_function(f"(before) => ({COUNTS} ?? before) !== before", arg=before)
        first = time.perf_counter() - start
        page.wait_for_function(HAS_EVERY_STOP)
        seconds.append((first, time.perf_counter() - start))
    return np.median(seconds, axis=0)


def dragging(page: Page, name: str, calls: list[object], shown: str = "2,000 points") -> Row:
    come_to_rest(page)
    calls.clear()
    slider = page.get_by_role("slider", name=name)
    rate = frames_a_second(page, ".swarm", lambda: slider.evaluate(SWEEP))
    measured = f"{rate:.0f} frames/s, {len(calls) or 'no'} server calls"
    return f"dragging {name}, {shown}", "55 frames/s, no server call", measured


def run() -> Iterator[Row]:
    calls: list[object] = []
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        large, small = (
            [write_table(Path(scratch, f"{rows}-{i}.csv"), rows, 50, i) for i in range(UPLOADS)]
            for rows in (5000, 2000)
        )
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(300_000)
        page.on("websocket", lambda socket: socket.on("framesent", lambda f: calls.append(f)))
        with serve(cwd=release_folder()) as server:
            page.goto(f"{server.url}/penalties")
            released, _ = waits(page, large)

        with serve() as server:
            page.goto(f"{server.url}/penalties")
            verdict, whole = waits(page, large)
            measured = f"{verdict / released:.2f}× ({verdict:.2f} s)"
            yield "5,000 × 50 to the verdict and a first picture", "1× the release", measured
            yield "until every stop is ready", "3× that", f"{whole / verdict:.1f}× ({whole:.2f} s)"
            yield from (dragging(page, name, calls) for name in ("C+/C−", "Threshold"))
            page.get_by_role("combobox", name="Split by").select_option(index=1)
            lanes = f"5,000 rows split into {page.locator('.lanes li').count()} lanes"
            yield from (dragging(page, name, calls, lanes) for name in ("C+/C−", "Threshold"))

            page.goto(f"{server.url}/your-margin?table=churn")
            first, whole = waits(page, small)
            measured = f"{first / verdict:.2f}× ({first:.2f} s; every τ in {whole:.2f} s)"
            yield "2,000 × 50 on `/your-margin` until it can play", "1× the verdict", measured
            page.get_by_role("button", name="Play", exact=True).click()
            yield dragging(page, "Margin τ", calls)

"""The live pictures of a table in Chromium: the waits after an upload, and dragging."""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

from benchmarks.data import PUBLIC_DATA, write_table
from benchmarks.live import chromium, frames_a_second, serve

Row = tuple[str, str, str]

UPLOADS = 3
# Each picture says in its note when it is a draft, with more being fitted.
IS_DRAFT = "document.querySelector('.picture[data-ready]')?.textContent.includes('being fitted…')"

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
    page.wait_for_function(f"{IS_DRAFT} === false")
    quiet = 0
    while quiet < 5:
        page.wait_for_timeout(100)
        quiet = quiet + 1 if page.query_selector("[data-test-script-state=notRunning]") else 0


def waits(page: Page, path: Path) -> tuple[float, float]:
    """Upload a file, and return the seconds to its first picture, and to its whole one."""
    come_to_rest(page)
    start = time.perf_counter()
    page.locator("input[type=file]").first.set_input_files(path)
    page.wait_for_function(IS_DRAFT)
    first = time.perf_counter() - start
    page.wait_for_function(f"{IS_DRAFT} === false")
    return first, time.perf_counter() - start


def dragging(page: Page, name: str, calls: list[object], shown: str = "2,000 points") -> Row:
    come_to_rest(page)
    calls.clear()
    slider = page.get_by_role("slider", name=name)
    rate = frames_a_second(page, ".swarm", lambda: slider.evaluate(SWEEP))
    measured = f"{rate:.0f} frames/s, {len(calls) or 'no'} server calls"
    return f"dragging {name}, {shown}", "55 frames/s, no server call", measured


def run() -> Iterator[Row]:
    calls: list[object] = []
    with tempfile.TemporaryDirectory() as scratch, serve() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(600_000)
        page.on("websocket", lambda socket: socket.on("framesent", lambda f: calls.append(f)))

        def uploads(rows: int, n: int = UPLOADS) -> np.ndarray:
            paths = (write_table(Path(scratch, f"{rows}-{i}.csv"), rows, 50, i) for i in range(n))
            return np.median([waits(page, path) for path in paths], axis=0)

        def larger(route: str) -> Iterator[Row]:
            found = {"50,000 × 50": uploads(50_000, 1)}
            if (texts := PUBLIC_DATA / "tables" / "sms_spam.csv").exists():
                found["5,559 texts"] = np.array(waits(page, texts))
            for what, (first, whole) in found.items():
                yield f"{what} on `{route}`", "", f"{first:.1f} s, and whole in {whole:.1f} s"

        page.goto(f"{server.url}/penalties")
        verdict, whole = uploads(5000)
        yield "5,000 × 50 to the verdict and a first picture", "", f"{verdict:.2f} s"
        yield "until every stop is ready", "3× that", f"{whole / verdict:.1f}× ({whole:.2f} s)"
        yield from (dragging(page, name, calls) for name in ("C+/C−", "Threshold"))
        page.get_by_role("combobox", name="Split by").select_option(index=1)
        lanes = f"5,000 rows split into {page.locator('.lanes li').count()} lanes"
        yield from (dragging(page, name, calls, lanes) for name in ("C+/C−", "Threshold"))
        yield from larger("/penalties")

        page.get_by_role("link", name="Try PMPU").click()
        page.wait_for_selector(".your-margin[data-ready]")
        first, whole = uploads(2000)
        measured = f"{first / verdict:.2f}× ({first:.2f} s; every τ in {whole:.2f} s)"
        yield "2,000 × 50 on `/your-margin` until it can play", "1× the verdict", measured
        page.get_by_role("button", name="Play", exact=True).click()
        yield dragging(page, "Margin τ", calls)
        yield from larger("/your-margin")

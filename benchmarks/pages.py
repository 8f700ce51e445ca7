"""How long a visitor waits in the playground and for a comparison, as seen in Chromium."""

import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from benchmarks.data import write_table
from benchmarks.live import chromium, serve

# From a key press until the frame after the one that shows the new count ratio.
TIME_EDIT = """() => {
  const cell = document.querySelector("tr[data-rule=count] td"), before = cell.textContent;
  window.edit = new Promise((resolve) => addEventListener("keydown", (event) => {
    const look = () => cell.textContent === before
      ? requestAnimationFrame(look)
      : setTimeout(() => resolve(performance.now() - event.timeStamp));
    look();
  }, { once: true, capture: true }));
}"""


def _edits(page: Page, address: str) -> list[float]:
    page.goto(address)
    page.wait_for_selector(".playground[data-ready]")
    seconds = []
    for _ in range(9):
        page.wait_for_timeout(600)
        page.evaluate(TIME_EDIT)
        page.locator(".playground .stage").press("p")
        seconds.append(page.evaluate("edit") / 1000)
    return seconds


def _uploads(page: Page, address: str) -> list[float]:
    page.goto(address)
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(5):
            path = write_table(Path(folder) / f"table{seed}.csv", 5000, 50, seed)
            page.get_by_text("Cross-validation picks").wait_for()
            page.wait_for_selector("[data-test-script-state=notRunning]")
            page.wait_for_timeout(1500)
            start = time.perf_counter()
            page.locator("input[type=file]").first.set_input_files(path)
            page.wait_for_function(f"document.body.textContent.includes('{path.name}: 5,000 rows')")
            seconds.append(time.perf_counter() - start)
    return seconds


def run() -> list[tuple[str, str, str]]:
    with serve() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        found = [
            (
                f"playground, an edit to new boundaries, {kernel} kernel",
                "under 0.5 s",
                _edits(page, f"{server.url}/one-c-or-two?kernel={kernel}"),
            )
            for kernel in ("linear", "rbf")
        ]
        uploads = _uploads(page, f"{server.url}/penalties")
    found.append(("upload of 5,000 × 50 to the three rules' scores", "about 2 s", uploads))
    return [
        (what, target, f"{median(times):.2f} s (median of {len(times)}; slowest {max(times):.2f})")
        for what, target, times in found
    ]

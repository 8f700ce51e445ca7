"""The report and the lesson on a table of 5,000 × 50: their sizes, and dragging from disk."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.data import write_table
from benchmarks.live import chromium, frames_a_second
from benchmarks.table_pictures import SWEEP
from pages.lesson import export
from pu_core import make_task, read_table
from pu_core.studies.report import html_report

Row = tuple[str, str, str]

SLIDERS = {"penalties": ["C+/C−", "Threshold"], "your_margin": ["Margin τ"]}


def dragging(page: Page, address: str, name: str, what: str) -> Iterator[Row]:
    requests: list[str] = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address)
    page.wait_for_selector(".picture[data-ready] .swarm")
    page.wait_for_timeout(500)
    for label in SLIDERS[name]:
        slider = page.get_by_role("slider", name=label)
        rate = frames_a_second(page, ".swarm", partial(slider.evaluate, SWEEP))
        outside = sum(not url.startswith(("data:", "blob:", "file:")) for url in requests)
        measured = f"{rate:.0f} frames/s, {outside or 'no'} requests"
        yield f"dragging {label} in {what}, from disk", "55 frames/s, no request", measured


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        task = make_task(read_table(write_table(Path(scratch, "table.csv"), 5000, 50)))
        answers = {name: study(task) for name, study in export.STUDIES.items()}
        lesson = Path(scratch, "lesson.html")
        size = lesson.write_bytes(
            export.build(export.presets(), export.table_pages(answers.values()))
        )
        yield "the lesson with 5,000 × 50", "15 MB", f"{size / 1e6:.1f} MB"

        for name, answer in answers.items():
            report = Path(scratch, f"{name}.html")
            whole, size = (
                len(html_report(answer, cells=True)),
                report.write_bytes(html_report(answer)),
            )
            measured = f"{size / 1e6:.1f} MB, and {whole / 1e6:.1f} MB with the cells"
            yield f"the report of `{name}` on 5,000 × 50", "8 MB", measured
            for what, address in [
                ("it", report.as_uri()),
                ("the lesson", f"{lesson.as_uri()}#{name}"),
            ]:
                with browser.new_page(viewport={"width": 1280, "height": 720}) as page:
                    yield from dragging(page, address, name, what)

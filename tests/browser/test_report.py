"""The report and the notebook's view, opened from disk."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from pu_core import compare_penalties, make_task, read_table
from pu_core.cli import main
from pu_core.studies.report import html_report

MARKUP = "<img src=x onerror=alert(1)></script><!--$a ${b}"
POSITIVE = f"yes{MARKUP}"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    rng = np.random.default_rng(0)
    y = np.arange(300) % 4 == 0
    rows = {
        "id": [f"person-{i:03}" for i in range(300)],
        MARKUP: rng.normal(size=300) + 2 * y,
        "label": np.where(y, POSITIVE, "no"),
    }
    pd.DataFrame(rows).to_csv(path := tmp_path_factory.mktemp("table") / "people.csv", index=False)
    return path


@pytest.fixture(scope="module")
def result(source):
    return compare_penalties(
        make_task(read_table(source), "label", POSITIVE), ratio=2, cut_off=-0.5
    )


def open_file(page, path, content):
    path.write_bytes(content)
    page.context.set_offline(True)
    page.goto(path.as_uri())


def test_a_report_holds_few_rows_cells_unless_asked_and_says_which(result):
    few, whole = (html_report(result.answer(), cells).decode() for cells in (False, True))
    assert few.count("person-") < 30 < 300 <= whole.count("person-")
    assert "no cells but those of the few rows" in few
    assert "and their cells" in whole


def test_a_report_opens_on_the_users_settings_is_live_and_prints(page, result, tmp_path):
    open_file(page, tmp_path / "report.html", html_report(result.answer()))
    picture = page.locator(".picture[data-ready]")
    for words in ("C+/C− = 2", "Threshold −0.5", MARKUP):
        expect(picture).to_contain_text(words)
    assert not page.locator("img").count()
    page.get_by_role("slider", name="C+/C−").press("Home")
    expect(picture).not_to_contain_text("C+/C− = 2")

    axes, canvas = page.locator(".swarm svg").first, page.locator(".swarm > canvas")
    on_screen = axes.bounding_box()["width"]
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.get_by_role("slider")).to_have_count(0)
    assert (
        on_screen
        > axes.bounding_box()["width"]
        == pytest.approx(canvas.bounding_box()["width"], abs=1)
    )
    # No script runs once the printer has its sheet, so that sheet must not resize the canvas.
    on_paper, window = canvas.bounding_box()["width"], page.viewport_size
    page.set_viewport_size({"width": 800, "height": 1100})
    assert canvas.bounding_box()["width"] == on_paper
    page.set_viewport_size(window)
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert axes.bounding_box()["width"] == on_screen


def test_a_notebook_shows_the_live_picture_in_a_frame_of_its_own(page, result, tmp_path):
    cell = f'<meta charset="utf-8">{result._repr_html_()}'
    open_file(page, tmp_path / "notebook.html", cell.encode())
    expect(page.frame_locator("iframe").locator(".picture[data-ready]")).to_contain_text(MARKUP)
    assert page.evaluate("document.querySelector('iframe').contentDocument") is None
    assert not page.locator("img, script, style").count()


def test_a_report_on_hidden_positives_keeps_its_chart_and_list(page, source, tmp_path):
    report = tmp_path / "report.html"
    assert (
        main(
            [
                "find",
                str(source),
                "--label",
                "label",
                "--positive",
                POSITIVE,
                "--report",
                str(report),
            ]
        )
        == 0
    )
    page.goto(report.as_uri())
    expect(page.locator(".chart.js-plotly-plot")).to_be_visible()
    expect(page.locator("table").last).to_contain_text("person-")
    assert not page.locator("img").count()

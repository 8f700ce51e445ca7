import numpy as np
import pandas as pd
from playwright.sync_api import expect

from pu_core.studies.find import find_positives, words
from pu_core.tables import make_task, read_table


def test_upload_move_the_cut_off_and_download(page, url, tmp_path):
    rng = np.random.default_rng(0)
    y_true = rng.random(500) < 0.3
    known = np.where(y_true & (rng.random(500) < 0.4), "yes", "")
    table = pd.DataFrame({"<b>size</b>": rng.normal(4 * y_true).round(3), "label": known})
    table.to_csv(path := tmp_path / "mine.csv", index=False)
    expected = find_positives(make_task(read_table(path)))

    page.goto(f"{url}/find")
    page.locator("input[type=file]").first.set_input_files(path)
    expect(page.get_by_text(words.headline(expected))).to_be_visible()
    scores = page.get_by_role("figure", name="Scores of the unlabelled rows")
    expect(scores.get_by_text("Score: how like the known positives")).to_be_in_viewport()
    expect(page.locator(".ytick", has_text="<b>size</b>")).to_be_attached()
    page.get_by_role("slider").first.press("ArrowRight")
    expect(page.get_by_text(words.advice(expected, expected.n_flagged + 1))).to_be_visible()
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download all 500 rows").click()
    rows = pd.read_csv(download.value.path())
    assert list(rows.pu_flag) == list(expected.columns(expected.n_flagged + 1)["pu_flag"])
    assert list(rows["<b>size</b>"]) == list(table["<b>size</b>"])

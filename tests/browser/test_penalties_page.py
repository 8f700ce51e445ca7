import json
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from pu_core import compare_penalties, make_task, read_table
from tests.browser.test_table_upload import settle
from tests.penalties.made_up import frame

NAMES = {"uniform": "no weighting", "count": "count weights", "density": "density weights"}
MARKUP = "</script><img src=x>"


def upload(page, label, path):
    box = page.locator("[data-testid=stFileUploader]", has_text=label)
    box.locator("input[type=file]").set_input_files(path)


def download(page, name, folder):
    with page.expect_download() as saved:
        page.get_by_role("button", name=name).first.click()
    saved.value.save_as(path := folder / saved.value.suggested_filename)
    return path


def counts(page):
    names = {"tp": "found", "fp": "false alarms", "fn": "missed", "tn": "cleared"}
    cells = {key: page.locator(f"[data-count='{name}'] b") for key, name in names.items()}
    return {key: int(cell.inner_text().replace(",", "")) for key, cell in cells.items()}


def found_by_lane(page):
    lanes = (lane.split("\n") for lane in page.locator(".lanes li").all_inner_texts())
    return {name: int(re.match(r"found (\d+)", said)[1]) for name, said in lanes}


def test_the_pictures_numbers_are_pythons_and_apply_hands_over_the_rows_on_show(
    page, url, sent, tmp_path
):
    task = make_task(read_table("example:churn"))
    page.goto(f"{url}/penalties")
    ratio, swarm = page.get_by_role("slider", name="C+/C−"), page.locator(".swarm")
    expect(page.locator(".leans button").first).to_be_visible()
    expect(page.locator("[data-testid=stProgress]")).to_have_count(0)
    settle(page)
    assert page.locator(".figure").evaluate("node => node.getBoundingClientRect().bottom") < 720
    for rule, row in compare_penalties(task).to_frame().iterrows():
        page.get_by_role("button", name=NAMES[rule]).first.click()
        assert counts(page) == row[["tp", "fp", "fn", "tn"]].to_dict()
        expect(page.locator(".merit")).to_have_text(f"F1 {row.f1:.3f}")
        page.get_by_role("button", name="Tuned", exact=True).click()
        expect(page.locator(".merit")).to_have_text(f"F1 {row.tuned_f1:.3f}")

    tuned = counts(page)
    page.get_by_role("button", name="Apply", exact=True).click()
    expect(page).to_have_url(re.compile("table=churn.*ratio=density&cut_off=tuned"))
    expect(page.get_by_role("button", name="Apply", exact=True)).to_be_disabled()
    page.get_by_role("tab", name="Take it away").click()
    flags = pd.read_csv(download(page, "Download all", tmp_path)).pu_flag
    assert counts(page) == tuned and flags.sum() == tuned["tp"] + tuned["fp"]
    expect(page.locator(".leans button").first).to_be_visible()
    settle(page)

    before = sent()
    swarm.press("ArrowUp")
    row = int(re.match(r"row (\d+)", page.locator(".card").text_content())[1])
    cells = task.table.cells.iloc[list(task.table.row_numbers).index(row)]
    expect(page.locator(".card")).to_contain_text(cells.customer_id)
    ratio.press("End")
    swarm.scroll_into_view_if_needed()
    box, (low, high) = swarm.bounding_box(), json.loads(swarm.get_attribute("data-frame"))["x"]
    for score, act in (threshold(page), page.mouse.down), (-1, page.mouse.up):
        across = (np.arcsinh(score) - low) / (high - low)
        page.mouse.move(box["x"] + box["width"] * across, box["y"] + 100)
        act()
    assert threshold(page) == pytest.approx(-1, abs=0.05) and sent() == before

    page.locator("[data-count='false alarms']").click()
    expect(page.locator(".listing li").first).to_contain_text(re.compile("False alarm.*Raised by"))
    listed = pd.read_csv(download(page, "Download the list", tmp_path))
    assert len(listed) == counts(page)["fp"] and set(listed.churned) == {"no"}
    page.get_by_role("button", name="Reset", exact=True).click()
    expect(page).not_to_have_url(re.compile("ratio"))


def threshold(page):
    return float(page.locator(".threshold b").inner_text().split()[1].replace("−", "-"))


def test_from_an_upload_to_a_weak_spot_the_plane_new_rows_and_a_report(page, url, tmp_path):
    rows, new = (frame(n=900, seed=seed, signal=1.5) for seed in (0, 1))
    for table in rows, new:
        table[MARKUP] = np.resize(["=north", "south", "west"], 900)
        is_hidden = (table[MARKUP] == "west") & (table.label == "yes")
        table.loc[is_hidden, [*"abcd"]] -= 1.5 * 10.0 ** np.arange(4)
    rows.to_csv(mine := tmp_path / "mine.csv", index=False, sep=";", decimal=",")
    new.drop(columns="label").to_csv(next_month := tmp_path / "next.csv", index=False)
    expected = compare_penalties(make_task(read_table(mine)), miss_cost=2.5)
    is_found = (expected.answer().rows.flag) & (rows.label == "yes")
    found = is_found.groupby(rows[MARKUP]).sum().to_dict()

    page.goto(f"{url}/penalties")
    upload(page, "Upload your table", mine)
    expect(page).to_have_url(re.compile("upload=1"))
    expect(page.locator(".penalties")).to_contain_text(MARKUP)
    page.get_by_role("textbox", name="One miss costs").press_sequentially("2,5")
    page.keyboard.press("Enter")
    expect(page.get_by_text(expected.verdict)).to_be_visible()
    page.locator(".spots button", has_text="west").first.click()
    assert found_by_lane(page) == found
    page.get_by_role("tab", name="Take it away").click()
    upload(page, "Rows to score", next_month)
    expect(page.get_by_text("of the 900 rows of next.csv")).to_be_visible()
    assert page.url.endswith("?upload=1&miss_cost=2.5")
    report = download(page, "Download the report", tmp_path)

    page.get_by_role("button", name="best two numeric columns").click()
    expect(page.get_by_text("Trained on these two columns alone")).to_be_visible()
    expect(page.get_by_role("button", name="Use all columns again")).to_be_visible()

    page.context.set_offline(True)
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(report.as_uri())
    expect(page.locator(".lanes li")).to_have_count(3)
    assert found_by_lane(page) == found
    expect(page.get_by_role("combobox", name="Split by")).to_have_value(MARKUP)
    expect(page.get_by_role("button", name="Apply")).to_be_hidden()
    expect(page.locator("img[src=x]")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

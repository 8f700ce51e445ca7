import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from pu_core.studies.find import find_positives, words
from pu_core.tables import make_task, read_table
from tests.browser.test_visits import Connection


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    """A file, its true classes, and its task."""
    rng = np.random.default_rng(0)
    truth = rng.random(500) < 0.3
    known = np.where(truth & (rng.random(500) < 0.4), "yes", "")
    table = pd.DataFrame({"<b>size</b>": rng.normal(4 * truth).round(3), "label": known})
    table.to_csv(path := tmp_path_factory.mktemp("find") / "mine.csv", index=False)
    return path, truth, make_task(read_table(path))


def download(page, name):
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    return pd.read_csv(started.value.path())


def type_capacity(page, number):
    page.get_by_role("spinbutton", name="Rows you can review").fill(str(number))
    page.keyboard.press("Enter")
    expect(page.get_by_text(f"of these {number} to be positive")).to_be_visible()


def test_from_an_upload_through_ticks_and_a_sheet_to_the_rows(page, url, mine, tmp_path):
    path, truth, task = mine
    first = find_positives(task)
    page.goto(f"{url}/find")
    page.get_by_test_id("stSidebar").locator("input[type=file]").first.set_input_files(path)
    expect(page.get_by_text(words.headline(first))).to_be_visible()
    expect(page.get_by_text("Score: how like the known positives")).to_be_in_viewport()

    page.get_by_role("button", name="Draw the rows").click()
    expect(page.get_by_role("columnheader", name="<b>size</b>", exact=True).first).to_be_visible()
    sheet = first.to_check()
    sheet["pu_checked"] = np.where(truth[sheet.index], "yes", "no")
    for i, answer in enumerate(sheet.pu_checked[:30], 1):
        page.get_by_role("button", name=f"{answer.title()}, row {i}", exact=True).dispatch_event(
            "click"
        )
    type_capacity(page, 45)
    expect(page.get_by_text("going by 30 checks").first).to_be_visible()

    page.get_by_role("link", name="The papers").click()
    expect(page.get_by_text("30 of 100 answered")).not_to_be_attached()
    page.get_by_role("link", name="Find positives").click()
    expect(page.get_by_role("button", pressed=True)).to_have_count(30)
    ticked = download(page, "Download the sheet")
    assert list(ticked.pu_checked.dropna()) == list(sheet.pu_checked[:30])

    sheet.sort_values("pu_row").to_excel(filled := tmp_path / "filled.xlsx", index=False)
    page.get_by_role("button", name="Upload a filled sheet").click()
    page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(filled)
    checked = find_positives(task, checked=filled)
    expect(page.get_by_role("heading", name=words.headline(checked))).to_be_visible()
    page.keyboard.press("Escape")
    flagged = download(page, "Download the 45 flagged")
    assert list(flagged.pu_row - 1) == list(checked.listed[checked.n_confirmed :][:45])
    assert download(page, "Download all 500 rows").pu_flag.sum() == checked.n_confirmed + 45

    page.get_by_text("What drives the score").click()
    expect(page.locator(".ytick", has_text="<b>size</b>")).to_be_attached()


def test_ticks_are_still_offered_after_another_table_is_opened(page, url, mine):
    page.goto(f"{url}/find")
    page.get_by_role("button", name="Draw the rows").click()
    page.get_by_role("button", name="Yes, row 2", exact=True).click()
    expect(page.get_by_text("1 of 100 answered")).to_be_visible()
    page.get_by_test_id("stSidebar").locator("input[type=file]").first.set_input_files(mine[0])
    expect(page.get_by_text("You have not downloaded 1 answer")).to_be_visible()
    assert download(page, "Download them").pu_checked.dropna().to_dict() == {1: "yes"}
    expect(page.get_by_text("You have not downloaded")).not_to_be_attached()


def test_ticks_made_while_the_connection_is_down_arrive_and_a_reload_asks_first(page, url):
    connection = Connection(page)
    page.goto(f"{url}/find")
    page.get_by_role("button", name="Draw the rows").click()
    page.get_by_role("button", name="No, row 1", exact=True).click()
    expect(page.get_by_text("1 of 100 answered")).to_be_visible()
    connection.drop(until=page.get_by_role("button", name="No, row 2", exact=True).click)
    expect(page.get_by_text("2 of 100 answered")).to_be_visible()
    assert page.evaluate("onbeforeunload !== null")
    download(page, "Download the sheet")
    page.wait_for_function("onbeforeunload === null")

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from pu_core.studies.find import find_positives, words
from pu_core.tables import make_task, read_table
from tests.browser.connection import Connection

RELEASED = Path(__file__).parents[1] / "released" / "af412ad"
STORED = "localStorage['pu-lab.answers']"


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    """A file, its true classes, and its task."""
    rng = np.random.default_rng(0)
    truth = rng.random(500) < 0.3
    known = np.where(truth & (rng.random(500) < 0.4), "yes", "")
    table = pd.DataFrame({"<b>size</b>": rng.normal(4 * truth).round(3), "label": known})
    table.to_csv(path := tmp_path_factory.mktemp("find") / "mine.csv", index=False)
    return path, truth, make_task(read_table(path))


@pytest.fixture(autouse=True)
def no_answers_left_behind(page):
    yield
    page.evaluate("localStorage.clear()")


def upload(page, path):
    page.get_by_test_id("stSidebar").locator("input[type=file]").first.set_input_files(path)


def download(page, name):
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
    with page.expect_download() as started:
        page.get_by_role("button", name=name).click()
    return read_table(started.value.path().read_bytes()).cells.fillna("")


def answer(page, answers, start=1):
    for i, is_yes in enumerate(answers, start):
        name = f"{'Yes' if is_yes else 'No'}, row {i}"
        page.get_by_role("button", name=name, exact=True).dispatch_event("click")


def shows(page, text):
    expect(page.get_by_text(text).first).to_be_visible()


def headline(findings):
    return words.headline(findings._result)


def test_a_review_a_draw_a_workbook_and_a_longer_export(page, url, mine, tmp_path):
    path, truth, task = mine
    first = find_positives(task)
    page.goto(f"{url}/find")
    upload(page, path)
    shows(page, headline(first))
    expect(page.get_by_role("button", name="Yes, row 3", exact=True)).to_be_in_viewport()
    expect(page.get_by_role("columnheader", name="<b>size</b>", exact=True).first).to_be_visible()

    # The rows stay after the last answer, until the next list is asked for.
    review = first.to_review().pipe(lambda sheet: sheet.assign(pu_checked=truth[sheet.index]))
    answer(page, review.pu_checked)
    learnt = find_positives(task, checked=review)
    shows(page, "25 of 25 answered")
    page.get_by_role("button", name="Learn, and show the next 25").click()
    shows(page, headline(learnt))
    shows(page, "0 of 25 answered")
    shows(page, "Rows reviewed")

    page.get_by_role("tab", name="Check a random draw").click()
    shows(page, "0 of 100 answered")
    answer(page, truth[learnt.to_check().index][:12])
    page.get_by_role("button", name="Sheet").click()
    sheet = download(page, "Download for Excel")
    assert (sheet.pu_checked != "").sum() == 37
    todo = sheet.index[sheet.pu_checked == ""][:60]
    sheet.loc[todo, "pu_checked"] = np.where(truth[sheet.pu_row[todo].astype(int) - 1], "yes", "no")
    sheet.to_excel(filled := tmp_path / "filled.xlsx", index=False)
    page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(filled)
    shows(page, headline(find_positives(task, checked=filled)))
    shows(page, "0 of 28 answered")
    page.keyboard.press("Escape")

    added = pd.DataFrame({"<b>size</b>": np.arange(40) / 10 + 0.00005})
    pd.concat([added, pd.read_csv(path)]).to_csv(longer := tmp_path / "longer.csv", index=False)
    upload(page, longer)
    shows(page, "With 97 rows answered")
    shows(page, "40 rows had no chance of being drawn")


def test_answers_outlast_a_drop_and_a_reload_and_two_tabs_agree(page, context, url):
    connection = Connection(page)
    page.goto(f"{url}/find")
    page.get_by_role("button", name="Yes, row 1", exact=True).dblclick()
    page.get_by_role("button", name="Yes, row 2", exact=True).focus()
    connection.drop(until=lambda: page.keyboard.press("n"))
    shows(page, "2 of 25 answered, 1 yes")
    assert page.get_by_role("cell").first.inner_text() not in page.evaluate(STORED)

    page.route("**/_stcore/health", lambda route: route.abort())
    page.evaluate("socket.close()")
    answer(page, [True], start=3)  # This one never reaches the server.
    page.unroute("**/_stcore/health")
    page.reload()
    shows(page, "With 3 rows answered")

    with context.new_page() as other:
        other.goto(f"{url}/find")
        other.get_by_role("tab", name="Your answers").click()
        shows(other, "3 of 3 answered, 2 yes")
        other.get_by_role("button", name="Withdraw, row 1").click()
        shows(page, "With 2 rows answered")
        other.get_by_role("button", name="Forget").click()
        other.get_by_role("button", name="This table's answers").click()
        shows(page, "review the likeliest first")
        assert '"lines":{}' in page.evaluate(STORED)
        other.get_by_role("button", name="Undo forgetting").click()
        shows(page, "With 2 rows answered")


def test_the_answers_that_the_last_release_kept_come_back(page, url):
    page.goto(f"{url}/find")
    items = json.loads((RELEASED / "local-storage.json").read_text("utf-8"))
    page.evaluate("items => Object.assign(localStorage, items)", items)
    upload(page, RELEASED / "claims.csv")
    shows(page, "With 32 rows answered")
    page.wait_for_function("Object.keys(localStorage).every(item => !item.includes('ticks'))")

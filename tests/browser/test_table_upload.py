"""A visitor's table in the real app."""

import sys
import time

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.live import serve

ODD_NAME = "**x** <b>y</b> $a$ ![](/seen.png) %{x} :red[z] `q`"


def table(first="size", label="label", values=("yes", "no")):
    rng = np.random.default_rng(0)
    y = np.arange(90) % 3 == 0
    columns = {first: rng.normal(size=90) + 2 * y, "side": rng.choice(["left", "right"], 90)}
    return pd.DataFrame(columns | {label: np.where(y, *values)}).to_csv(index=False).encode()


def settle(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def upload(page, name, content):
    expect(box(page, "Label column")).to_be_visible()
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    page.locator("input[type=file]").first.set_input_files(file)


def box(page, label):
    return page.get_by_test_id("stSidebar").get_by_role("combobox", name=label)


def choose(page, label, option):
    settle(page)
    box(page, label).click()
    page.get_by_role("option", name=option).click()


def go_to(page, title):
    page.get_by_role("button", name="Use").first.click()
    page.get_by_role("menuitem", name=title).click()
    expect(page.get_by_role("heading", name=title)).to_be_visible()


def test_a_table_and_its_choices_last_until_the_next_upload_and_stay_private(page, browser, url):
    page.goto(f"{url}/penalties")
    upload(page, "mine.csv", table())
    expect(box(page, "Table")).to_have_value("mine.csv")
    choose(page, "Label column", "side")
    expect(box(page, "Positive value")).not_to_have_value("yes (30 rows)")

    go_to(page, "Find hidden positives")
    expect(box(page, "Label column")).to_have_value("side")
    go_to(page, "C+ and C− on your data")
    with page.expect_download():
        page.get_by_test_id("stDownloadButton").first.get_by_role("button").first.click()
    settle(page)
    expect(box(page, "Table")).to_have_value("mine.csv")
    expect(box(page, "Label column")).to_have_value("side")

    with browser.new_context() as context:
        other = context.new_page()
        other.goto(f"{url}/penalties")
        expect(box(other, "Table")).to_have_value("Customer churn")
        box(other, "Table").click()
        expect(other.get_by_role("option", name="Wine")).to_be_visible()
        assert "mine.csv" not in other.content()

    upload(page, "photo.csv", b"\x89PNG\r\n\x1a\n")
    expect(page.get_by_text("The file is an image")).to_be_visible()
    expect(box(page, "Label column")).to_have_value("side")

    upload(page, "mine.csv", table(first="weight"))
    expect(box(page, "Label column")).to_have_value("label")
    expect(page.get_by_text("The file is an image")).to_be_hidden()


def test_names_that_look_like_markup_show_as_written(page, url):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{url}/penalties")
    content = table(ODD_NAME, "__label__", ("*a*", "<i>b")) + b"oops,left,*a*\n"
    upload(page, "**t**.csv", content)
    expect(box(page, "Label column")).to_have_value("__label__")
    expect(box(page, "Positive value")).to_have_value("*a* (31 rows)")
    expect(page.get_by_role("alert").filter(has_text="oops")).to_contain_text(ODD_NAME)
    page.get_by_text("How the table was read").click()
    expect(page.get_by_text("**t**.csv: 91 rows, 3 columns")).to_be_visible()
    settle(page)
    assert not [address for address in asked if "seen.png" in address]


@pytest.mark.parametrize("route", ["penalties", "find"])
def test_a_table_is_freed_when_its_visitor_leaves(page, tmp_path, route):
    alive = tmp_path / "alive"
    watched = f"""
import os, pathlib, weakref
os.environ["STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL"] = "6"
from pu_core import cli, tables
read, alive = tables.read_table, pathlib.Path({str(alive)!r})
def read_and_watch(source, *args, **choices):
    table = read(source, *args, **choices)
    if isinstance(source, bytes):
        alive.touch()
        weakref.finalize(table, alive.unlink)
    return table
tables.read_table = read_and_watch
cli.main()
"""
    with serve([sys.executable, "-c", watched]) as server:
        page.goto(f"{server.url}/{route}")
        upload(page, "mine.csv", table())
        expect(box(page, "Table")).to_have_value("mine.csv")
        settle(page)
        assert alive.exists()
        page.close()
        deadline = time.monotonic() + 30
        while alive.exists() and time.monotonic() < deadline:
            time.sleep(0.1)
        assert not alive.exists()

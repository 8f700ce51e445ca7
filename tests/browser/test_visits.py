"""Nothing is lost in silence, and nothing is left behind, on a small and forgetful server."""

import gzip
import re
import sys
import time

import pytest
from playwright.sync_api import expect

from benchmarks.live import serve
from tests.browser.connection import Connection
from tests.browser.test_table_upload import box, settle, table, upload

# Notes every table that is alive and every temporary file.
WATCHED = """
import pathlib, tempfile, uuid, weakref
from pu_core import cli
from pages.kit.server import pool, process as server
notes = pathlib.Path({folder!r})
tempfile.SpooledTemporaryFile.rollover = lambda file: (notes / "spooled").touch()
def watch(start=server.internals.clean_up_periodically):
    from pages.kit.table import state
    def read_and_watch(*args, **options):
        table = pool.in_worker(*args, **options)
        (alive := notes / f"alive-{{uuid.uuid4()}}").touch()
        weakref.finalize(table, alive.unlink)
        return table
    state.in_worker = read_and_watch
    return start()
server.internals.clean_up_periodically = watch
cli.main()
"""


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    return tmp_path_factory.mktemp("notes")


@pytest.fixture(scope="module")
def url(notes):
    command = [sys.executable, "-c", WATCHED.format(folder=str(notes))]
    settings = {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "6", "PU_LAB_MEMORY_MB": "1400"}
    with serve(command, **settings) as server:
        yield server.url


def soon(condition):
    deadline = time.monotonic() + 40
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.1)
    return condition()


def download(page):
    page.get_by_role("tab", name="Take it away").click()
    with page.expect_download() as started:
        page.get_by_role("button", name=re.compile("report", re.I)).first.click()
    return started.value


def test_a_table_survives_a_short_drop_and_is_asked_for_after_a_long_one(page, url, notes):
    connection = Connection(page)
    page.goto(f"{url}/penalties")
    upload(page, "mine.csv", table())
    expect(box(page, "Table")).to_have_value("mine.csv")
    settle(page)

    connection.drop(until=lambda: time.sleep(1))
    settle(page)
    assert b"mine.csv" in download(page).path().read_bytes()

    connection.drop(until=lambda: soon(lambda: not list(notes.glob("alive-*"))))
    expect(page.get_by_text("This view is of an uploaded table")).to_be_visible()
    expect(page.get_by_text("mine.csv")).to_have_count(0)

    again = {"name": "again.csv", "mimeType": "text/csv", "buffer": table()}
    page.get_by_test_id("stMain").locator("input[type=file]").first.set_input_files(again)
    expect(box(page, "Table")).to_have_value("again.csv")


def test_a_download_outlasts_a_busy_class_and_nothing_outlasts_the_visit(page, browser, url, notes):
    padded = table().replace(b"left", b"left" + b" " * 30_000)
    assert len(padded) > 2**20
    page.goto(f"{url}/find")
    upload(page, "mine.csv", padded)
    expect(box(page, "Table")).to_have_value("mine.csv")
    settle(page)
    assert list(notes.glob("alive-*"))

    # The idle server sweeps six times a second here, as the runs of a class would.
    address = download(page).url
    time.sleep(0.5)
    with browser.new_context() as other:
        assert other.request.get(address).ok
        page.close()
        assert soon(lambda: other.request.get(address).status == 404)
    assert soon(lambda: not list(notes.glob("alive-*")))
    assert not (notes / "spooled").exists()


def test_one_visitor_goes_on_while_anothers_upload_fails_for_memory(page, context, url):
    large = gzip.compress(b"a,b,c,d,e," * 4 + b"y\n" + (b"1,2," * 10 + b"3\n") * 1_500_000, 1)
    page.goto(f"{url}/penalties")
    upload(page, "mine.csv", table())
    expect(box(page, "Table")).to_have_value("mine.csv")
    with context.new_page() as other:
        other.goto(f"{url}/penalties")
        settle(page)
        upload(page, "large.csv.gz", large)
        upload(other, "theirs.csv", table())
        expect(page.get_by_text("needs more memory than the server can spare")).to_be_visible()
        expect(page.get_by_role("button", name="Try again")).to_be_visible()
        expect(box(other, "Table")).to_have_value("theirs.csv")
        expect(other.get_by_text("more memory")).to_have_count(0)
    expect(page.locator(".st-key-description")).to_contain_text("mine.csv: 90 rows")


def test_streamlits_scripts_are_sent_compressed(page, url):
    with page.expect_response(re.compile(r"/static/js/index.*\.js")) as first:
        page.goto(url)
    assert first.value.headers["content-encoding"] == "gzip"

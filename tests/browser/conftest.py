import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.live import chromium, serve

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def url():
    with serve() as server:
        yield server.url


@pytest.fixture(scope="session")
def browser(pytestconfig):
    if not (firefox := pytestconfig.getoption("firefox")):
        with chromium() as launched:
            yield launched
        return
    with (
        sync_playwright() as playwright,
        playwright.firefox.launch(channel="moz-firefox", executable_path=firefox) as launched,
    ):
        yield launched


@pytest.fixture
def sent(page):
    """Return a function that counts the messages that the page has sent to the server."""
    page.add_init_script(
        """const send = WebSocket.prototype.send;
        window.sent = 0;
        WebSocket.prototype.send = function (message) { sent += 1; send.call(this, message); };"""
    )
    return lambda: page.evaluate("sent")


@pytest.fixture
def page(browser):
    """A 1280×720 tab. The test fails if a script throws or anything is asked of another host."""
    faults = []

    def note_outside(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:", "file:")):
            faults.append(request.url)

    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.set_default_timeout(60_000)
        context.on("request", note_outside)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        yield context.new_page()
    assert faults == []

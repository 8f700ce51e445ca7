import os

# Tests run two at a time; threaded BLAS on top of that only slows them.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import pytest
from streamlit.testing.v1 import AppTest

from pu_core.paths import ROOT


def pytest_addoption(parser):
    parser.addoption("--firefox", metavar="PATH", help="drive this Firefox in place of Chromium")


@pytest.fixture(scope="session")
def shared():
    """The folder of public data sets, which is not part of the repository."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return folder


@pytest.fixture
def open_page():
    """Run one page: open_page("penalties", key=value)."""

    def run(script, **query):
        app = AppTest.from_file(str(ROOT / "tests" / "drive_app.py"), default_timeout=120)
        app.session_state["page_under_test"] = script
        app.query_params.update(query)
        app.run()
        assert not app.exception
        return app

    return run

import os

# Tests run two at a time; threaded BLAS on top of that only slows them.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import pytest
from streamlit.testing.v1 import AppTest

from benchmarks.data import PUBLIC_DATA
from pu_core.plumbing.paths import ROOT


def pytest_addoption(parser):
    parser.addoption("--firefox", metavar="PATH", help="drive this Firefox in place of Chromium")


@pytest.fixture(scope="session")
def shared():
    """The folder of public data sets, which is not part of the repository."""
    if not PUBLIC_DATA.is_dir():
        pytest.skip(f"the public data sets are not in {PUBLIC_DATA}; PU_LAB_DATA names the folder")
    return PUBLIC_DATA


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

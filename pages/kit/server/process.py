"""What holds for the whole server process."""

import asyncio
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.formparsers import MultiPartParser
from threadpoolctl import threadpool_limits

from pages.kit.server import internals


@asynccontextmanager
async def lifespan(app: object, path: str = "") -> AsyncIterator[None]:
    """Set the process up, and announce the app's address with ``path`` added."""
    internals.ask_nobody_for_our_address()
    # Starlette would put an upload of over 1 MB in a temporary file. Streamlit refuses any that
    # reaches this size.
    MultiPartParser.spool_max_size = 2 * (st.get_option("server.maxUploadSize") + 1) * 2**20
    tidying = asyncio.create_task(internals.tidy_for_ever())
    _announce(internals.our_url() + path)
    with threadpool_limits(1):  # One visitor's fit must not take every core.
        yield
    tidying.cancel()


def _announce(url: str) -> None:
    print(f"PU Lab is at {url}\nPress Ctrl+C to stop it.", flush=True)
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

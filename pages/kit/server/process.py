"""The server process's start and end, and its guard on uploads."""

import asyncio
import logging
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send
from threadpoolctl import threadpool_limits

from pages.kit.server import internals
from pages.kit.server.pool import POOL, WORKER_BYTES

_IDLE_MB = 450  # of the server and one worker
_GROWTH = 7  # A file takes at least this many times its size while it is read.


@asynccontextmanager
async def lifespan(app: object, path: str = "") -> AsyncIterator[None]:
    """Set the process up, and announce the app's address with ``path`` added."""
    logging.getLogger("uvicorn.error").addFilter(_is_fault)
    url = internals.configure(max((POOL.memory // 2**20 - _IDLE_MB) // _GROWTH, 1)) + path
    # Starlette would put an upload of over 1 MB in a temporary file. Streamlit refuses any that
    # reaches this size.
    MultiPartParser.spool_max_size = 2 * (st.get_option("server.maxUploadSize") + 1) * 2**20
    cleaning = asyncio.create_task(internals.clean_up_periodically())
    print(f"PU Lab is at {url}\nPress Ctrl+C to stop it.", flush=True)
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    with threadpool_limits(1):  # One visitor's fit must not take every core.
        yield
    cleaning.cancel()


def _is_fault(record: logging.LogRecord) -> bool:
    """A request that is cut short, by Ctrl+C or by its visitor, needs no traceback."""
    text = logging.Formatter().format(record).rstrip()
    return not text.endswith(("CancelledError", "ClientDisconnect"))


class UploadGuard:
    """Middleware that refuses an upload for which there is no memory."""

    def __init__(self, app: ASGIApp) -> None:
        self.app, self.reserved = app, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "PUT":
            return await self.app(scope, receive, send)
        size = 2 * int(Headers(scope=scope).get("content-length", 0))  # Streamlit copies it once.
        # A small file is let in, since the page can then say in words that memory is short.
        if size > 2**20 and self.reserved + size > POOL.room() - WORKER_BYTES:
            return await Response("The server is short of memory.", 507)(scope, receive, send)
        self.reserved += size
        try:
            await self.app(scope, receive, send)
        finally:
            self.reserved -= size


MIDDLEWARE = [Middleware(UploadGuard)]

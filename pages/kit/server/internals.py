"""Every use of a name that Streamlit does not document.

tests/browser/test_visits.py checks them against the installed version, which requirements.txt caps.
Left alone, Streamlit holds an upload until its session is discarded, discards an abandoned session
only when a later visitor leaves, or at once if 128 others leave, and deletes a download after any
two runs of anyone's page: too soon in a busy class, and never on an idle server.
"""

import asyncio
import gc
import logging
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakKeyDictionary

import streamlit as st
from streamlit import config, net_util, runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile
from streamlit.web.server.server_util import get_url

from pages.kit.server.memory import release_freed_memory
from pages.kit.server.pool import POOL


def take_upload(file: object) -> tuple[str, bytes] | None:
    """Return an upload's name and the only copy of its content."""
    # A browser may report a file again once it has been taken, and it then shows as deleted.
    if not isinstance(file, UploadedFile):
        return None
    context: Any = get_script_run_ctx()
    context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
    return file.name, file.getvalue()


def configure(max_upload_mb: int) -> str:
    """Lower the upload boxes' limit to ``max_upload_mb``, and return the app's address."""
    configured = st.get_option("server.maxUploadSize")
    config.set_option("server.maxUploadSize", min(configured, max_upload_mb))
    # A connection from an unknown origin would make Streamlit ask outside services for its own.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    return get_url(st.get_option("browser.serverAddress"))


async def clean_up_periodically() -> None:
    """Close abandoned sessions, delete fetched downloads, and fit the workers to the visitors."""
    server: Any = runtime.get_instance()
    # Within the time for which Streamlit can still find a session.
    limit = st.get_option("server.disconnectedSessionTTL")
    grace, interval = limit * 5 / 6, limit / 36
    _keep_downloads(server.media_file_mgr, limit / 3)
    server._session_mgr._session_storage._cache._maxsize = math.inf
    last_seen: dict[Any, float] = {}
    while True:
        await asyncio.sleep(interval)
        with _logging_errors():
            if _close_abandoned(server, last_seen, grace):
                gc.collect()
            release_freed_memory()
        with _logging_errors():
            server.media_file_mgr.remove_orphaned_files()
        with _logging_errors():
            # One stays for a visitor who may only be reloading.
            POOL.resize(max(server._session_mgr.num_active_sessions(), 1) if last_seen else 0)


@contextmanager
def _logging_errors() -> Iterator[None]:
    """Log a fault and carry on, since all later uploads would otherwise stay in memory."""
    try:
        yield
    except Exception:
        logging.getLogger(__name__).exception("Could not clear up after a visitor.")


def _keep_downloads(files: Any, seconds: float) -> None:
    """Spare each of a media manager's files until no page has shown it for ``seconds``."""
    unused, since = files._get_inactive_file_ids, WeakKeyDictionary[Any, float]()

    def long_unused() -> set[str]:
        now, known = time.monotonic(), files._file_metadata
        return {name for name in unused() if now - since.setdefault(known[name], now) >= seconds}

    files._get_inactive_file_ids = long_unused


def _close_abandoned(server: Any, last_seen: dict[Any, float], grace: float) -> bool:
    """Close the sessions that have been away too long, and say whether any had an upload."""
    now, had_upload = time.monotonic(), False
    for info in server._session_mgr.list_sessions():
        if info.client or info.session not in last_seen:
            last_seen[info.session] = now
    for session in [session for session, seen in last_seen.items() if now - seen > grace]:
        del last_seen[session]
        state = session.session_state
        had_upload |= "workspace" in state and state["workspace"].uploads > 0
        with _logging_errors():
            server.close_session(session.id)
            session.shutdown()
        # Streamlit keeps hold of the last session that it served. Its fragments refer to the
        # table, and so do the widgets' callbacks, which clearing the state would spare.
        session._fragment_storage.clear()
        state.__init__()
    return had_upload

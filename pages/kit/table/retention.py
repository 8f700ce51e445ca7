"""Let go of uploads.

Left alone, Streamlit holds every uploaded file until its session is discarded, discards an
abandoned session only when a later visitor leaves, and keeps hold of the last one that it served.
"""

import asyncio
import gc
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import streamlit as st
from streamlit import runtime
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile


@dataclass(frozen=True)
class _Session:
    id: str
    state: Any


def take_upload(file: UploadedFile) -> bytes:
    """Return the only copy of an upload, and arrange for the session to end with the visit."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
        _watch(_Session(context.session_id, context.session_state))
    return file.getvalue()


def _check_later(session: _Session, was_away: bool = True) -> None:
    # Long enough to ride out a dropped connection, and within the time Streamlit can find it.
    grace = st.get_option("server.disconnectedSessionTTL") / 3
    with suppress(RuntimeError):  # There is no loop once the server is stopping.
        asyncio.get_running_loop().call_later(grace, _close_if_gone, session, was_away)


def _close_if_gone(session: _Session, was_away: bool) -> None:
    server = runtime.get_instance()
    away = not server.is_active_session(session.id)
    if away and was_away:
        server.close_session(session.id)
        # Clearing the state would spare the widgets' callbacks, which refer to the table.
        session.state._state.__init__()
        gc.collect()
        pa.default_memory_pool().release_unused()
    else:
        _check_later(session, away)


@st.cache_resource(scope="session", max_entries=1, show_spinner=False, on_release=_check_later)
def _watch(_session: _Session) -> _Session:
    """Streamlit releases this entry when the visitor's connection closes."""
    return _session

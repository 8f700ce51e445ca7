"""Clearing up after visitors, in Streamlit's own store of dropped sessions."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from unittest.mock import MagicMock

from streamlit.runtime.memory_session_storage import MemorySessionStorage

from pages.kit.server import internals


def test_a_whole_class_may_drop_at_once_and_no_fault_ends_the_clearing_up(monkeypatch, caplog):
    server, storage, closed = MagicMock(), MemorySessionStorage(), []
    server._session_mgr = MagicMock(_session_storage=storage, list_sessions=storage.list)
    server.media_file_mgr.remove_orphaned_files.side_effect = KeyError("a download")

    class Session:
        def __init__(self, id):
            self.id, self.session_state, self._fragment_storage = id, State(table=1), {}

        def shutdown(self):
            raise RuntimeError("a session")

    class State(dict):
        def __init__(self, **held):
            self.clear()
            self.update(held)

    server.close_session = lambda id: (closed.append(id), storage.delete(id))
    monkeypatch.setattr(internals.runtime, "get_instance", lambda: server)
    monkeypatch.setattr(internals, "POOL", MagicMock())
    monkeypatch.setattr(internals.st, "get_option", lambda name: 0.036)
    sessions = [Session(str(i)) for i in range(130)]

    async def leave():
        tidying = asyncio.create_task(internals.clean_up_periodically())
        await asyncio.sleep(0)
        for session in sessions:
            storage.save(SimpleNamespace(session=session, client=None))
        assert len(storage.list()) == 130
        async with asyncio.timeout(30):
            while storage.list() and not tidying.done():
                await asyncio.sleep(0.01)
        assert tidying.cancel()

    with ThreadPoolExecutor(1) as apart:  # Playwright may have a loop in this thread.
        apart.submit(asyncio.run, leave()).result()
    assert len(closed) == 130
    assert not any(session.session_state for session in sessions)
    assert "a download" in caplog.text
    assert "a session" in caplog.text

"""The server's guard on uploads."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from pages.kit.server import process
from pages.kit.server.pool import WORKER_BYTES


def test_uploads_that_would_not_fit_together_are_refused_until_there_is_room(monkeypatch):
    monkeypatch.setattr(process.POOL, "room", lambda: WORKER_BYTES + 50 * 2**20)

    async def accept(scope, receive, send):
        await asyncio.sleep(0)
        await send({"status": 204})

    guard = process.UploadGuard(accept)

    async def upload(size):
        scope = {"type": "http", "method": "PUT", "headers": [(b"content-length", b"%d" % size)]}
        sent = asyncio.Queue()
        await guard(scope, None, sent.put)
        return sent.get_nowait()["status"]

    async def visitors():
        together = await asyncio.gather(*map(upload, [20 * 2**20, 20 * 2**20, 1000]))
        return [*together, await upload(20 * 2**20)]

    with ThreadPoolExecutor(1) as apart:  # Playwright may have a loop in this thread.
        assert apart.submit(asyncio.run, visitors()).result() == [204, 507, 204, 204]

"""A class on one server: moving sliders, beside heavy work, and all asking at once."""

import asyncio
import random
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from benchmarks.data import write_table, write_texts
from benchmarks.live import Server, chromium, serve
from benchmarks.visitor import Visitor, visiting

EVERY = 10.0  # seconds between one visitor's changes
TEACHING = ["intro?step=7", "", "convergence", "one-c-or-two"]
COSTLIEST = [
    "convergence?view=map&map=noise&size=10000&dimension=50",
    "?size=10000&retrain=1&balanced=1&iterations=60",
]
MAP = "convergence?view=map&seed={}"
Row = tuple[str, str, str]
Heavy = Callable[[Server], Awaitable[None]]


@dataclass
class Measurements:
    waits: list[float] = field(default_factory=list)
    memory: list[float] = field(default_factory=list)
    errors: int = 0

    def __str__(self) -> str:
        median, most, slowest = np.quantile(self.waits, [0.5, 0.95, 1])
        return (
            f"{most:.2f} s (median {median:.2f}, slowest {slowest:.2f}); "
            f"{self.errors} errors in {len(self.waits)} changes"
        )


async def _student(server: Server, number: int, seconds: float, taken: Measurements) -> None:
    rng = random.Random(number)
    await asyncio.sleep(rng.uniform(0, EVERY))
    async with visiting(server.url, TEACHING[number % len(TEACHING)]) as visitor:
        due = time.monotonic()
        await visitor.run()
        for _ in range(int(seconds / EVERY)):
            due += EVERY
            await asyncio.sleep(due - time.monotonic())
            taken.waits.append(await visitor.move(rng))
        taken.errors += len(visitor.errors)


async def _teach(
    server: Server, students: range, seconds: float, heavy: Heavy | None
) -> Measurements:
    taken = Measurements()
    beside = asyncio.ensure_future(heavy(server) if heavy else asyncio.sleep(0))
    visits = asyncio.gather(*(_student(server, i, seconds, taken) for i in students))
    while not visits.done():
        taken.memory.append(await asyncio.to_thread(server.memory))
        await asyncio.wait([visits], timeout=3)
    visits.result()
    if not beside.cancel():
        beside.result()
    return taken


async def _costliest_settings(server: Server) -> None:
    rng = random.Random(0)
    while True:
        for address in COSTLIEST:
            async with visiting(server.url, f"{address}&seed={rng.randrange(1000)}") as visitor:
                await visitor.run()


async def _rerun_the_papers(server: Server) -> None:
    async with visiting(server.url, "papers") as visitor:
        await visitor.run()
        await visitor.click("Rerun")


def _uploading(path: Path) -> Heavy:
    async def upload(server: Server) -> None:
        async with visiting(server.url, "penalties") as visitor:
            await visitor.run()
            while True:
                await visitor.upload(path)
                await visitor.finish_extras()
                if visitor.errors:
                    raise RuntimeError(f"{path.name} was refused.")

    return upload


async def _cpu_for_a_change(server: Server, address: str, changes: int = 60) -> float:
    rng = random.Random(0)
    async with visiting(server.url, address) as visitor:
        await visitor.run()
        await server.settle()
        before = server.cpu()
        for _ in range(changes):
            await visitor.move(rng)
        return (server.cpu() - before) / changes


async def _together(server: Server, n: int, address: str, path: Path | None = None) -> list[float]:
    """Return the waits of ``n`` who open a page at once, or upload a file to it at once."""

    async def act(tab: Visitor) -> float:
        wait = await (tab.upload(path) if path else tab.run())
        await tab.finish_extras()
        return wait

    async with AsyncExitStack() as stack:
        tabs = [await stack.enter_async_context(visiting(server.url, address)) for _ in range(n)]
        if path:
            await asyncio.gather(*(tab.run() for tab in tabs))
        await server.settle()
        waits = await asyncio.gather(*map(act, tabs))
        if errors := [error for tab in tabs for error in tab.errors]:
            raise RuntimeError(f"On /{address}: {errors[0]}")
        return list(waits)


def _first_to_open_find(n: int, small: Path) -> list[float]:
    """On a server that has loaded its code, and has not yet searched the example."""
    with serve() as server:
        asyncio.run(_together(server, 1, "penalties", small))
        return asyncio.run(_together(server, n, "find"))


def _against_one(many: list[float], one: float) -> str:
    return f"{max(many) / one:.1f}× (the median {np.median(many) / one:.1f}×; alone {one:.2f} s)"


def _bytes_to_first_picture(server: Server) -> int:
    with chromium() as browser:
        page, sizes = browser.new_page(viewport={"width": 1280, "height": 720}), []
        page.on("websocket", lambda ws: ws.on("framereceived", lambda f: sizes.append(len(f))))
        page.goto(f"{server.url}/convergence")
        page.locator(".js-plotly-plot .scatterlayer .trace").first.wait_for(state="attached")
        fetched = "performance.getEntries().reduce((sum, e) => sum + (e.transferSize ?? 0), 0)"
        return sum(sizes) + page.evaluate(fetched)


def lessons(large: Path, texts: Path) -> Iterator[Row]:
    with serve() as server:
        size = _bytes_to_first_picture(server)
        yield "bytes to the first picture of /convergence", "3.5 MB", f"{size / 1e6:.1f} MB"
        cpu = {address: asyncio.run(_cpu_for_a_change(server, address)) for address in TEACHING}
        each = ", ".join(f"/{address} {1000 * cost:.0f}" for address, cost in cpu.items())
        yield "server CPU for one change", "60 ms", f"{1000 * max(cpu.values()):.0f} ms ({each})"

        taken = asyncio.run(_teach(server, range(100), 90, None))
        yield "100 visitors on the teaching pages, 95% of waits", "1 s", str(taken)
        thirds = ", ".join(f"{part.mean():.0f}" for part in np.array_split(taken.memory, 3))
        yield "the server's memory in each third of that", "levelling off", f"{thirds} MB"
        besides = [
            ("one with the costliest settings", "1 s", _costliest_settings),
            ("a rerun of the papers", "1 s", _rerun_the_papers),
            ("uploads of 100,000 rows", "1 s", _uploading(large)),
            ("uploads of 50,000 texts", "0.3 s", _uploading(texts)),
        ]
        for i, (what, target, heavy) in enumerate(besides, 1):
            taken = asyncio.run(_teach(server, range(100 * i, 100 * i + 30), 30, heavy))
            yield f"30 visitors beside {what}, 95% of waits", target, str(taken)
        taken = asyncio.run(_teach(server, range(1000, 1300), 60, None))
        yield "300 visitors on the teaching pages, 95% of waits", "1 s", str(taken)


def opening_together(small: Path) -> Iterator[Row]:
    (one,), ten = _first_to_open_find(1, small), _first_to_open_find(10, small)
    yield "ten open /find together, the longest wait against one", "1.5×", _against_one(ten, one)
    with serve() as server:
        one = min(asyncio.run(_together(server, 1, MAP.format(seed)))[0] for seed in (5, 6))
        thirty = asyncio.run(_together(server, 30, MAP.format(7)))
    yield "thirty open the same uncached map, against one", "3×", _against_one(thirty, one)


def uploading_together(table: Path, large: Path) -> Iterator[Row]:
    kept = 24  # seconds for which a session outlasts its tab, where the app has 180
    with serve(STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL=str(kept)) as server:
        for page in ("penalties", "find"):
            asyncio.run(_together(server, 1, page))
        time.sleep(kept)
        idle = server.memory()
        for page in ("penalties", "find"):
            one = min(asyncio.run(_together(server, 1, page, table))[0] for _ in range(2))
            ten = asyncio.run(_together(server, 10, page, table))
            what = f"ten upload 5,000 × 50 to /{page} together, the longest wait against one"
            yield what, "6×", _against_one(ten, one)
        asyncio.run(_together(server, 2, "penalties", large))
        in_use = server.memory()
        time.sleep(kept)
        left = server.memory()
    measured = f"{left / idle:.2f}× ({left:.0f} MB, from {in_use:.0f}; idle {idle:.0f})"
    yield "memory once the last uploader's session has ended, against idle", "1.3×", measured


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        small, table, large = (
            write_table(Path(folder) / f"{rows}.csv", rows, columns, 0)
            for rows, columns in [(100, 5), (5_000, 50), (100_000, 20)]
        )
        yield from lessons(large, write_texts(Path(folder) / "texts.csv", 50_000))
        yield from opening_together(small)
        yield from uploading_together(table, large)

"""A class at work on its own tables: waits, CPU time and memory."""

import asyncio
import random
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.data import write_table
from benchmarks.live import FROM_CHECKOUT, Server, serve
from benchmarks.release import release_folder
from benchmarks.visitor import Visitor, visiting

Row = tuple[str, str, str]


async def _work_on(visitor: Visitor, path: Path) -> float:
    """Upload a table, and stay until its sliders are ready. Return the wait for its picture."""
    wait = await visitor.upload(path)
    await visitor.finish_extras()
    if visitor.errors:
        raise RuntimeError(visitor.errors[0])
    return wait


async def _alone(server: Server, tables: Sequence[Path]) -> tuple[float, float]:
    """Return the median wait and CPU time of one visitor's uploads, after the first."""
    waits, costs = [], []
    async with visiting(server.url, "penalties") as visitor:
        await visitor.run()
        await server.settle()
        for path in tables:
            before = server.cpu()
            waits.append(await _work_on(visitor, path))
            costs.append(server.cpu() - before)
    return float(np.median(waits[1:])), float(np.median(costs[1:]))


async def _in_a_minute(server: Server, tables: Sequence[Path]) -> list[float]:
    """All open the page, and each uploads a table at a random moment of the next minute."""
    rng, ready = random.Random(0), asyncio.ensure_future(server.settle())

    async def student(path: Path, delay: float) -> float:
        async with visiting(server.url, "penalties") as visitor:
            await visitor.run()
            await ready
            await asyncio.sleep(delay)
            return await _work_on(visitor, path)

    return await asyncio.gather(*(student(path, rng.uniform(0, 60)) for path in tables))


async def _in_one_tab(server: Server, tables: Sequence[Path]) -> list[float]:
    """Return the memory after each upload."""
    async with visiting(server.url, "penalties") as visitor:
        await visitor.run()
        sizes = []
        for path in tables:
            await visitor.upload(path)
            sizes.append(server.memory())
    if visitor.errors:
        raise RuntimeError(visitor.errors[0])
    return sizes


async def _ever_larger(server: Server, tables: Sequence[Path]) -> tuple[float, list[str]]:
    """Return the peak of memory, and what became of each table."""
    outcomes = []

    async def upload_each() -> None:
        async with visiting(server.url, "penalties") as visitor:
            await visitor.run()
            for path in tables:
                visitor.errors.clear()
                await visitor.upload(path)
                await visitor.finish_extras()
                outcome = "answered"
                if visitor.errors:
                    is_clear = "more memory than the server can spare" in visitor.errors[0]
                    outcome = "refused for memory" if is_clear else visitor.errors[0]
                outcomes.append(f"{path.stat().st_size / 1e6:.0f} MB {outcome}")

    uploads, peak = asyncio.ensure_future(upload_each()), 0.0
    while not uploads.done():
        peak = max(peak, await asyncio.to_thread(server.memory))
        await asyncio.wait([uploads], timeout=0.04)
    uploads.result()
    return peak, outcomes


async def _one_after_another(server: Server, address: str) -> list[float]:
    """Return the workers' CPU time for each of thirty visitors, who stay for all the extras."""
    async with visiting(server.url, "margin") as visitor:
        await visitor.run()
    await server.settle()
    costs = []
    for _ in range(30):
        before = server.workers_cpu()
        async with visiting(server.url, address) as visitor:
            await visitor.run()
            await visitor.finish_extras()
        if visitor.errors:
            raise RuntimeError(visitor.errors[0])
        costs.append(server.workers_cpu() - before)
    return costs


def a_class(tables: Sequence[Path]) -> Iterator[Row]:
    with serve(cwd=release_folder()) as server:
        _, released = asyncio.run(_alone(server, tables[:4]))
    with serve() as server:
        alone, cpu = asyncio.run(_alone(server, tables[:4]))
        measured = f"{cpu / released:.2f}× ({cpu:.1f} s against {released:.1f} s)"
        what = "CPU for an upload of 2,000 × 30 with its sliders and extras, against the release"
        yield what, "0.5×", measured
        waits = asyncio.run(_in_a_minute(server, tables[:30]))
    yield (
        "thirty upload such tables in a minute: the longest wait for a picture, against one alone",
        "4×",
        f"{max(waits) / alone:.1f}× (median {np.median(waits) / alone:.1f}×; alone {alone:.2f} s)",
    )


def a_served_table(path: Path) -> Iterator[Row]:
    for page in "penalties", "your-margin":
        with serve((*FROM_CHECKOUT, "--table", str(path))) as server:
            first, *_, last = asyncio.run(_one_after_another(server, f"{page}?table={path.stem}"))
        yield (
            f"a served table on /{page}: the thirtieth visitor's fitting, against the first's",
            "no new fit",
            f"{last / first:.2f}× ({last:.2f} s against {first:.2f} s)",
        )


def one_tab(tables: Sequence[Path]) -> Iterator[Row]:
    with serve() as server:
        sizes = asyncio.run(_in_one_tab(server, tables))
    measured = f"{sizes[-1] / sizes[4]:.2f}× ({sizes[-1]:.0f} MB against {sizes[4]:.0f})"
    yield "the server's memory after 50 uploads in one tab, against after 5", "1.2×", measured


def small_machine(folder: Path) -> Iterator[Row]:
    tables = [write_table(folder / f"{rows}.csv", rows, 20) for rows in (70_000, 240_000)]
    with serve(PU_LAB_MEMORY_MB="1024") as server:
        peak, outcomes = asyncio.run(_ever_larger(server, tables))
    yield (
        "peak memory of the app and its workers, told that they have 1 GB",
        "under 900 MB, and a clear refusal past it",
        f"{peak:.0f} MB; {', '.join(outcomes)}",
    )


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        tables = [write_table(folder / f"table-{seed}.csv", 2000, 30, seed) for seed in range(50)]
        yield from a_class(tables)
        yield from a_served_table(tables[0])
        yield from one_tab(tables)
        yield from small_machine(folder)

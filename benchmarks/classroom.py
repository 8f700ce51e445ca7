"""Thirty visitors on one server, ten on each teaching page, with and without a heavy upload.

The visitors speak Streamlit's own protocol, since thirty browsers would starve the server of the
machine. They stay on the first screen. A wait runs from sending a change until the whole page has
been sent back.
"""

import asyncio
import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.data import write_table
from benchmarks.live import Server, chromium, serve

VISITORS, EVERY = 30, 10.0
ROUTES = ["", "convergence", "one-c-or-two"]
_SIDEBAR = 1


@dataclass
class Record:
    waits: dict[str, list[float]] = field(default_factory=lambda: {route: [] for route in ROUTES})
    errors: int = 0
    memory: list[float] = field(default_factory=list)

    def summary(self) -> str:
        every = np.concatenate(list(self.waits.values()))
        each = ", ".join(f"/{r} {np.quantile(w, 0.95):.2f}" for r, w in self.waits.items())
        return (
            f"95% under {np.quantile(every, 0.95):.2f} s ({each}); median {np.median(every):.2f}, "
            f"slowest {every.max():.2f}; {self.errors} errors in {len(every)} changes"
        )


async def _rerun(socket: ClientConnection, request: BackMsg, record: Record) -> list[Any]:
    """Run the page, follow its address as a browser would, and return the sidebar's sliders."""
    await socket.send(request.SerializeToString())
    sliders = []
    while True:
        message = ForwardMsg.FromString(await asyncio.wait_for(socket.recv(decode=False), 120))
        element = message.delta.new_element
        if message.HasField("page_info_changed"):
            request.rerun_script.query_string = message.page_info_changed.query_string
        elif element.HasField("exception") or message.HasField("page_not_found"):
            record.errors += 1
        elif element.HasField("slider") and message.metadata.delta_path[0] == _SIDEBAR:
            sliders.append(element.slider)
        elif message.HasField("script_finished"):
            record.errors += message.script_finished != ForwardMsg.FINISHED_SUCCESSFULLY
            return sliders


async def _visit(server: Server, route: str, seed: int, seconds: float, record: Record) -> None:
    rng, request = random.Random(seed), BackMsg()
    request.rerun_script.page_name = route
    await asyncio.sleep(rng.uniform(0, EVERY))
    address = server.url.replace("http", "ws") + "/_stcore/stream"
    async with connect(address, max_size=None, proxy=None) as socket:
        due = time.monotonic()
        sliders = await _rerun(socket, request, record)
        for _ in range(int(seconds / EVERY)):
            due += EVERY
            await asyncio.sleep(due - time.monotonic())
            slider = rng.choice([slider for slider in sliders if not slider.disabled])
            request.rerun_script.ClearField("widget_states")
            state = request.rerun_script.widget_states.widgets.add(id=slider.id)
            if slider.options:
                state.string_array_value.data.append(rng.choice(slider.options))
            else:
                steps = round((slider.max - slider.min) / slider.step)
                value = slider.min + rng.randint(0, steps) * slider.step
                state.double_array_value.data.append(round(value, 9))
            start = time.monotonic()
            sliders = await _rerun(socket, request, record)
            record.waits[route].append(time.monotonic() - start)


async def _lesson(server: Server, seconds: float, first_seed: int) -> Record:
    record, process = Record(), psutil.Process(server.pid)
    visits = asyncio.gather(
        *(_visit(server, ROUTES[i % 3], first_seed + i, seconds, record) for i in range(VISITORS))
    )
    while not visits.done():
        record.memory.append(process.memory_info().rss / 1e6)
        await asyncio.wait([visits], timeout=1)
    visits.result()
    return record


def _with_an_upload(server: Server, seconds: float) -> tuple[Record, int]:
    """Hold a lesson while a browser uploads 100,000 rows and fits them all, over and over."""
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        paths = [write_table(Path(folder) / f"large{i}.csv", 100_000, 20, i) for i in range(2)]
        page, fits = browser.new_page(), 0
        page.set_default_timeout(300_000)
        page.goto(f"{server.url}/penalties")
        page.get_by_text("Cross-validation picks").wait_for()
        with ThreadPoolExecutor(1) as pool:
            lesson = pool.submit(asyncio.run, _lesson(server, seconds, VISITORS))
            for path in cycle(paths):
                page.locator("input[type=file]").first.set_input_files(path)
                scored = page.get_by_text("Scored by").filter(has_text=path.name)
                if "100,000" not in scored.inner_text():
                    page.get_by_text("Use all 100,000 rows").filter(visible=True).click()
                scored.filter(has_text="100,000").wait_for()
                page.wait_for_selector("[data-test-script-state=notRunning]")
                fits += 1
                if lesson.done():
                    break
        return lesson.result(), fits


def run() -> list[tuple[str, str, str]]:
    with serve() as server:
        calm = asyncio.run(_lesson(server, 300, 0))
        busy, fits = _with_an_upload(server, 120)
    minutes = ", ".join(f"{part.mean():.0f}" for part in np.array_split(np.array(calm.memory), 5))
    return [
        (
            f"{VISITORS} visitors, a sidebar change each every {EVERY:.0f} s",
            "95% under 1 s, no errors",
            calm.summary(),
        ),
        ("the server's memory in each of those five minutes", "flat", f"{minutes} MB"),
        (
            "the same, while another visitor fits 100,000 rows",
            "under 2 s",
            f"{busy.summary()}; {fits} uploads fitted",
        ),
    ]

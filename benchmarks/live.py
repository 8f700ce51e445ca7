"""A running app and a browser to point at it, for the benchmarks and the browser tests."""

import asyncio
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from pu_core.plumbing.paths import ROOT

FROM_CHECKOUT = (sys.executable, "-c", "from pu_core.cli import main; raise SystemExit(main())")

# Counts the frames in which a canvas was repainted.
COUNT_FRAMES = """(selector) => {
  const context = document.querySelector(`${selector} canvas`).getContext("2d");
  const count = window.count = { frames: 0, start: performance.now() };
  let painted = false;
  context.clearRect = function (...box) {
    painted = true;
    CanvasRenderingContext2D.prototype.clearRect.apply(this, box);
  };
  (function look() {
    count.frames += painted;
    painted = false;
    if (window.count === count) requestAnimationFrame(look);
  })();
}"""


@dataclass(frozen=True)
class Server:
    url: str
    pid: int

    def memory(self) -> float:
        """Megabytes with the workers, whose libraries are shared with it and so count once."""
        process = psutil.Process(self.pid)
        total = process.memory_info().rss
        for worker in process.children(recursive=True):
            with suppress(psutil.Error):
                total += worker.memory_full_info().uss
        return total / 1e6

    async def settle(self) -> None:
        """Wait a few seconds, as people do on a new page, until the workers have started."""
        await asyncio.sleep(6)
        before = 0.0
        while (now := self.cpu()) - before > 0.05:
            before = now
            await asyncio.sleep(1)

    def cpu(self) -> float:
        """Seconds so far, with those of the workers."""
        return sum(psutil.Process(self.pid).cpu_times()[:2]) + self.workers_cpu()

    def workers_cpu(self) -> float:
        """Seconds so far of the workers, past and present, which make every fit."""
        process = psutil.Process(self.pid)
        total = sum(process.cpu_times()[2:4])
        for worker in process.children(recursive=True):
            with suppress(psutil.Error):
                total += sum(worker.cpu_times()[:4])
        return total


@contextmanager
def serve(
    command: Sequence[str] = FROM_CHECKOUT, cwd: Path = ROOT, **environment: str
) -> Iterator[Server]:
    """Start ``pu-lab`` on a free loopback port, with more variables set, and stop it afterwards."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    arguments = [*command, "--port", str(port), "--no-browser"]
    variables = os.environ | environment
    with subprocess.Popen(arguments, cwd=cwd, env=variables, stdout=subprocess.DEVNULL) as process:
        try:
            deadline = time.monotonic() + 120
            while not _listening(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError("The app did not start.")
                time.sleep(0.1)
            yield Server(f"http://127.0.0.1:{port}", process.pid)
        finally:
            process.kill()


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def chromium_options() -> dict[str, Any]:
    """Name the Chromium on PATH, or else leave it to Playwright's own."""
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    return {"executable_path": next(found, None), "args": ["--disable-quic", "--disable-gpu"]}


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright, playwright.chromium.launch(**chromium_options()) as made:
        yield made


def frames_a_second(page: Page, selector: str, meanwhile: Callable[[], object]) -> float:
    page.evaluate(COUNT_FRAMES, selector)
    meanwhile()
    return page.evaluate("1000 * count.frames / (performance.now() - count.start)")

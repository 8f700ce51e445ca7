"""One worker process, as the server sees it. Its program is ``worker_main.py``.

It is a fresh Python on every system, and all that passes between the two goes through pipes, so no
upload reaches the disk. It ends when it finds the pipes closed, however the server ended.
"""

import os
import pickle
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from subprocess import PIPE, Popen
from typing import Any

import psutil

from pu_core.errors import InputError
from pu_core.plumbing.paths import ROOT

_LOADED = ("pages.lesson.export", "pages.penalties.page", "pages.find.page")  # before any job
_LOOK = 0.05  # seconds between looks at a job
_PATIENCE = 1.0  # seconds for an unwanted job to stop by itself, which spares a new start
OUT_OF_MEMORY = "That needs more memory than the server can spare. Try fewer rows or columns."
_DIED = "The work ended abruptly, most likely for lack of memory. Try fewer rows or columns."


class _ReplyReader(pickle.Unpickler):
    given: dict[int, Any]  # the parts of the inputs, by their numbers in pickle's memo

    def persistent_load(self, number: int) -> Any:
        return self.given[number]


class Worker:
    """Whoever sets ``is_busy`` may give it a job."""

    def __init__(self) -> None:
        command = [sys.executable, "-m", "pages.kit.server.worker_main", *_LOADED]
        # The visitors' jobs share the cores, so each keeps to one.
        environment = os.environ | {"OMP_NUM_THREADS": "1"}
        self._process: Any = Popen(
            command, stdin=PIPE, stdout=PIPE, cwd=ROOT, env=environment, pipesize=2**20
        )
        self._pipes = ThreadPoolExecutor(1)
        # On Windows the process above only launches the real one, which tells its id.
        self.started = self._pipes.submit(lambda: psutil.Process(pickle.load(self._process.stdout)))
        self.is_busy, self.since = False, time.monotonic()
        self._has_ended, self._is_wanted, self._done = False, True, 0.0

    @property
    def is_gone(self) -> bool:
        """One that could not start counts only once it has failed a job, or all would wait."""
        has_run = self.started.done() and not self.started.exception()
        return self._has_ended or (has_run and self._process.poll() is not None)

    def memory(self) -> int:
        with suppress(psutil.Error, TimeoutError, EOFError):
            return self.started.result(0).memory_info().rss
        return 0

    def do(self, work: Callable[..., Any], inputs: tuple, watch: Callable[[float], object]) -> Any:
        """Return ``work(*inputs)``. ``watch`` hears the share done, and stops it by raising."""
        self._is_wanted, self._done = True, 0.0
        reply = self._pipes.submit(self._exchange, work, inputs)
        try:
            while not wait([reply], _LOOK).done:
                watch(self._done)
        finally:
            self._is_wanted = False
            if not wait([reply], _PATIENCE).done or reply.exception():
                self.end()
        if isinstance(reply.exception(), EOFError | OSError | pickle.UnpicklingError):
            raise InputError(_DIED)
        result, failure = reply.result()
        if failure is not None:
            raise InputError(OUT_OF_MEMORY) if isinstance(failure, MemoryError) else failure
        return result

    def end(self) -> None:
        if not self._has_ended:
            self._has_ended = True
            self._process.kill()
            self._pipes.submit(self._process.__exit__, None, None, None)
            self._pipes.shutdown(wait=False)

    def _exchange(self, work: Callable[..., Any], inputs: tuple) -> tuple[Any, Exception | None]:
        given = dict(self._send((work, inputs)).memo.copy().values())
        while True:
            reader = _ReplyReader(self._process.stdout)
            reader.given = given
            if not isinstance(message := reader.load(), float):
                return message
            self._done = message
            self._send(self._is_wanted)

    def _send(self, message: object) -> Any:
        (writer := pickle.Pickler(self._process.stdin, pickle.HIGHEST_PROTOCOL)).dump(message)
        self._process.stdin.flush()
        return writer

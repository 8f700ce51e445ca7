"""A worker process, from both ends: `Worker` is the server's, and `serve` is its own program.

It is a fresh Python on every system, and all that passes between the two goes through pipes, so no
upload reaches the disk. It sends its process id, and then does one job at a time. During a job it
sends the share that is done, and hears whether to stop. Last comes a result or an error. It ends
when it finds the pipes closed, however the server ended.
"""

import gc
import inspect
import logging
import os
import pickle
import sys
import time
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from importlib import import_module
from subprocess import PIPE, Popen
from typing import Any, BinaryIO

import psutil
from threadpoolctl import threadpool_limits

from pages.kit.server.memory import release_freed_memory
from pu_core.errors import InputError
from pu_core.plumbing.paths import ROOT
from pu_core.plumbing.progress import on_heartbeat

# Ctrl+C is for the server, so a worker ignores it even during its imports.
_PROGRAM = """import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)
from pages.kit.server.workers import serve; serve()"""
_POLL_SECONDS, _REPORT_SECONDS = 0.02, 0.1
_STOP_SECONDS = 2.0  # for a cancelled job to stop by itself, which spares starting a new worker

OUT_OF_MEMORY = (
    "That needs more memory than the server can spare. Try fewer rows or columns, or try again "
    "when it has fewer visitors."
)
_CANNOT_START = "The server could not start a process for this work. Its log says why."
_DIED = "The process that was doing this work stopped unexpectedly."
_STALLED = "The process that was doing this work stopped responding, and was ended."


class WorkerError(InputError):
    """A job failed because of the server's state, so the same job may succeed later."""


class _Cancelled(BaseException):
    """Nobody waits for the job any more."""


class _ReplyWriter(pickle.Pickler):
    """Pickles a reply without the parts that came from the inputs, such as the table.

    Each goes back as its number in pickle's memo, and the server uses the one that it has.
    """

    numbers: dict[int, int]  # by id

    def persistent_id(self, part: Any) -> int | None:
        return self.numbers.get(id(part))


class _ReplyReader(pickle.Unpickler):
    given: dict[int, Any]  # the parts of the inputs, by their numbers in pickle's memo

    def persistent_load(self, number: int) -> Any:
        return self.given[number]


class Worker:
    """A subprocess that imports the modules in ``preload`` and then runs one job at a time.

    It is ended if a job does not use the processor for ``stall_seconds``.
    """

    def __init__(self, preload: Sequence[str], stall_seconds: float) -> None:
        command = [sys.executable, "-c", _PROGRAM, *preload]
        try:
            self._popen: Any = Popen(command, stdin=PIPE, stdout=PIPE, cwd=ROOT)
        except OSError as error:
            logging.getLogger(__name__).error("Could not start a worker: %s", error)
            raise WorkerError(_CANNOT_START) from error
        _enlarge(self._popen.stdin, self._popen.stdout)
        self._process, self._stall_seconds = psutil.Process(self._popen.pid), stall_seconds
        self._pipes = ThreadPoolExecutor(1)
        self._started = self._pipes.submit(self._await_start)
        self._has_ended, self._is_cancelled, self._done = False, False, 0.0

    @property
    def is_ready(self) -> bool:
        return self._started.done() and not self._started.exception()

    @property
    def is_alive(self) -> bool:
        return not self._has_ended and self._popen.poll() is None

    def memory(self) -> int:
        """Return its bytes, without those of the libraries that it shares with the server."""
        with suppress(psutil.Error):
            info = self._process.memory_info()
            return 0 if self._has_ended else info.rss - getattr(info, "shared", 0)
        return 0

    def run(self, work: Callable[..., Any], inputs: tuple, watch: Callable[[float], object]) -> Any:
        """Return ``work(*inputs)``. ``watch`` gets the share done, and cancels it by raising."""
        self._is_cancelled, self._done = False, 0.0
        reply = self._pipes.submit(self._exchange, work, inputs)
        cpu, idle_seconds = None, 0.0
        try:
            while not wait([reply], _POLL_SECONDS).done:
                watch(self._done)
                # Polls are counted, since a clock would also count a server that was suspended.
                with suppress(psutil.Error):  # If it has died, the reply will say so.
                    before, cpu = cpu, self._process.cpu_times()
                    idle_seconds = idle_seconds + _POLL_SECONDS if cpu == before else 0.0
                if idle_seconds > self._stall_seconds:
                    self.end()
                    raise WorkerError(_STALLED)
        finally:
            self._is_cancelled = True
            if not wait([reply], _STOP_SECONDS).done or reply.exception():
                self.end()
        if isinstance(reply.exception(), EOFError | OSError | pickle.UnpicklingError):
            raise WorkerError(_DIED if self.is_ready else _CANNOT_START)
        result, failure = reply.result()
        if failure is not None:
            raise WorkerError(OUT_OF_MEMORY) if isinstance(failure, MemoryError) else failure
        return result

    def end(self) -> None:
        if not self._has_ended:
            self._has_ended = True
            self._popen.kill()
            self._pipes.submit(self._popen.__exit__, None, None, None)
            self._pipes.shutdown(wait=False)

    def _await_start(self) -> None:
        # On Windows the process that we started only launches the real one, which tells its id.
        self._process = psutil.Process(pickle.load(self._popen.stdout))

    def _exchange(self, work: Callable[..., Any], inputs: tuple) -> tuple[Any, Exception | None]:
        given = dict(_send(self._popen.stdin, (work, inputs)).memo.copy().values())
        while True:
            reader = _ReplyReader(self._popen.stdout)
            reader.given = given
            if not isinstance(message := reader.load(), float):
                return message
            self._done = message
            _send(self._popen.stdin, self._is_cancelled)


def _enlarge(*pipes: Any) -> None:
    """A larger pipe carries a table sooner. Linux refuses one past the user's allowance."""
    if sys.platform == "linux":
        import fcntl

        for pipe in pipes:
            with suppress(OSError):
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 2**20)


def serve() -> None:
    """Import the modules named on the command line, and do jobs until the server ends."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must not pass for a reply.
    for name in sys.argv[1:]:
        import_module(name)
    threadpool_limits(1)
    gc.freeze()
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):  # The server has ended.
        _send(replies, os.getpid())
        while True:
            _do_job(sys.stdin.buffer, replies)
            gc.collect()  # Nothing of a visitor's stays here.
            release_freed_memory()
    os._exit(0)  # There is nobody to flush the replies to.


def _do_job(requests: BinaryIO, replies: BinaryIO) -> None:
    done, reported = 0.0, time.monotonic()

    def progress(share: float) -> None:
        nonlocal done, reported
        done = min(float(share), 1.0)
        if time.monotonic() - reported > _REPORT_SECONDS:
            _send(replies, done)
            if pickle.load(requests):
                raise _Cancelled
            reported = time.monotonic()

    reader, result, failure = pickle.Unpickler(requests), None, None
    work, inputs = reader.load()
    extra = {"progress": progress} if "progress" in inspect.signature(work).parameters else {}
    try:
        with suppress(_Cancelled), on_heartbeat(lambda: progress(done)):
            result = work(*inputs, **extra)
    except Exception as error:
        error.add_note(traceback.format_exc())
        failure = error
    writer, given = _ReplyWriter(replies, pickle.HIGHEST_PROTOCOL), reader.memo.copy().items()
    writer.numbers = {id(part): n for n, part in given if type(part).__module__ != "builtins"}
    writer.dump((result, failure))
    replies.flush()


def _send(pipe: BinaryIO, message: object) -> Any:
    """Return the pickler, whose memo has numbered the parts of the message."""
    writer = pickle.Pickler(pipe, pickle.HIGHEST_PROTOCOL)
    writer.dump(message)
    pipe.flush()
    return writer

"""The program of a worker process. ``workers.py`` is the other end of its pipes.

It imports the modules named, sends its process id, and then does one job at a time. During a job it
sends the share that is done, and hears whether to stop. Last comes a result or an error.
"""

import gc
import inspect
import os
import pickle
import sys
import time
import traceback
import warnings
from contextlib import suppress
from importlib import import_module
from typing import Any, BinaryIO

from threadpoolctl import threadpool_limits

from pages.kit.server.memory import release_freed_memory
from pu_core.plumbing.progress import on_heartbeat

_REPORT_SECONDS = 0.1


class _Cancelled(BaseException):
    """Nobody waits for the job any more."""


class _ReplyWriter(pickle.Pickler):
    """Pickles a reply without the parts that came from the inputs, such as the table.

    Each goes back as its number in pickle's memo, and the server uses the one that it has.
    """

    numbers: dict[int, int]  # by id

    def persistent_id(self, part: Any) -> int | None:
        return self.numbers.get(id(part))


def main() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must not pass for a reply.
    for name in sys.argv[1:]:
        import_module(name)
    # The papers' grid of C goes beyond what LIBLINEAR settles, and its result is used as it is.
    warnings.filterwarnings("ignore", "Liblinear failed to converge")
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
    given = reader.memo.copy().items()
    numbers = {id(part): n for n, part in given if type(part).__module__ != "builtins"}
    _send(replies, (result, failure), numbers)


def _send(replies: BinaryIO, message: object, numbers: dict[int, int] | None = None) -> None:
    writer = _ReplyWriter(replies, pickle.HIGHEST_PROTOCOL)
    writer.numbers = numbers or {}
    writer.dump(message)
    replies.flush()

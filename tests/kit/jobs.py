"""Work for the tests to give to workers, which import it by name."""

import os
import time

from threadpoolctl import threadpool_info

from pu_core.plumbing.progress import heartbeat


def until(path, progress):
    """Half done until the file exists."""
    progress(0.5)
    while not path.exists():
        heartbeat()
        time.sleep(0.01)
    return os.getpid()


def now():
    return time.monotonic()


def spin(seconds):
    """Compute without a word."""
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass


def die_unless_in(process):
    return os.getpid() if os.getpid() == process else os._exit(1)


def grow():
    held = []
    while len(held) < 100:
        held.append(b"x" * 2**23)
        time.sleep(0.01)


def refuse():
    from pu_core.tables.messages import ChoiceError  # Slow, and most jobs do without.

    print("Not a reply.", flush=True)
    raise ChoiceError("No such sheet.", "sheet")


def threads():
    return {pool["num_threads"] for pool in threadpool_info()}


def parts_of(task):
    return task.table, task.y, task.subset([0, 1])

"""How much memory the app may use, on a machine or in a container."""

import ctypes
import os
import platform
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil
import pyarrow as pa


def memory_budget(root: Path = Path("/")) -> int:
    """Return the bytes that the server and its workers may take together.

    That is a share of the least of the machine's memory, any limit on this process's control
    group, and the megabytes in the environment variable ``PU_LAB_MEMORY_MB``.
    """
    limits = [psutil.virtual_memory().total]
    for path in _cgroup_limit_files(root):
        with suppress(OSError, ValueError):  # There is no such file, or it says "max".
            limits.append(int(path.read_text()))
    if told := os.environ.get("PU_LAB_MEMORY_MB"):
        if not told.isdecimal():
            raise SystemExit(f"PU_LAB_MEMORY_MB must be a whole number such as 1024, not {told!r}.")
        limits.append(int(told) * 2**20)
    # The rest is for the system, and for what a job takes between two checks. A very small machine
    # keeps less back, or it would have no room for a worker; the system can reload libraries.
    limit = min(limits)
    return int(max(0.75 * limit, min(0.95 * limit, 2**29)))


def _cgroup_limit_files(root: Path) -> Iterator[Path]:
    """Yield where the limits of this process's group and its parents would be, in v2 and v1."""
    listing, mounted = root / "proc/self/cgroup", root / "sys/fs/cgroup"
    for line in listing.read_text().splitlines() if listing.exists() else []:
        _, controllers, name = line.split(":", 2)
        group = PurePosixPath(name.lstrip("/"))
        for folder in group, *group.parents:
            if not controllers:
                yield mounted / folder / "memory.max"
            elif "memory" in controllers.split(","):
                yield mounted / "memory" / folder / "memory.limit_in_bytes"


def release_freed_memory() -> None:
    """Return to the system what this process has freed, which Arrow and glibc would keep."""
    pa.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)

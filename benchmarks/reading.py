"""Reading and comparing a table of 10⁶ rows × 20 numbers."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.data import write_table
from benchmarks.live import FROM_CHECKOUT
from pu_core.tables import read_table

ROWS, COLUMNS = 1_000_000, 20

# A child inherits its parent's peak, so a fresh interpreter starts the command and reports on it.
_PEAK_OF = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(peak if sys.platform == "darwin" else 1024 * peak)
"""


def _cpu_seconds(read: Callable[[Path], object], path: Path) -> float:
    start = time.process_time()
    read(path)
    return time.process_time() - start


def run() -> list[tuple[str, str, str]]:
    """Return (what, target, measured) rows. Times are CPU time, the best of three."""
    with tempfile.TemporaryDirectory() as folder:
        path = write_table(Path(folder) / "large.csv", ROWS, COLUMNS)
        size = f"10⁶ × {COLUMNS} ({path.stat().st_size / 1e6:.0f} MB)"
        times = [[_cpu_seconds(read, path) for read in (read_table, pd.read_csv)] for _ in range(3)]
        ours, bare = np.min(times, axis=0)
        command = [*FROM_CHECKOUT, "penalties", str(path), "--label", "label", "--positive", "1"]
        peak = int(subprocess.check_output([sys.executable, "-c", _PEAK_OF, *command]))
    return [
        (
            f"read {size}, against `pandas.read_csv`",
            "at most 3× the time",
            f"{ours / bare:.1f}× ({ours:.1f} s against {bare:.1f} s)",
        ),
        (f"`pu-lab penalties` on {size}, peak memory", "under 2 GB", f"{peak / 1e9:.2f} GB"),
    ]

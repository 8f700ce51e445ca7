"""Reading large tables, against the bare parser of each format."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

from benchmarks.data import noisy_linear, write_table
from benchmarks.live import FROM_CHECKOUT
from pu_core.gram import as_matrix
from pu_core.tables import read_table

ROWS, COLUMNS = 1_000_000, 20

# A child inherits its parent's peak, so a fresh interpreter starts the command and reports on it.
_PEAK_OF = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(peak if sys.platform == "darwin" else 1024 * peak)
"""


def _against(peer: Callable[[Path], object], path: Path) -> str:
    """CPU time, the best of three."""
    times = np.empty((3, 2))
    for turn, (i, read) in product(range(3), enumerate((read_table, peer))):
        start = time.process_time()
        read(path)
        times[turn, i] = time.process_time() - start
    ours, bare = times.min(axis=0)
    return f"{ours / bare:.1f}× ({ours:.2f} s against {bare:.2f} s)"


def _write_others(folder: Path) -> tuple[Path, Path, Path]:
    """Parquet files of numbers and of every type, and a wide LIBSVM file."""
    numbers, mixed, wide = folder / "numbers.parquet", folder / "mixed.parquet", folder / "wide.svm"
    X, y = noisy_linear(ROWS, COLUMNS)
    frame, rng = pd.DataFrame(X).add_prefix("x").assign(label=y), np.random.default_rng(0)
    frame.to_parquet(numbers)
    frame.assign(
        x0=[f"C{i:07}" for i in range(ROWS)],
        x1=rng.choice(["red", "green", "blue"], ROWS),
        x2=rng.choice([f"town {i}" for i in range(99)], ROWS),
        x3=pd.to_datetime(rng.integers(10**9, 2 * 10**9, ROWS), unit="s"),
        x4=rng.random(ROWS) < 0.5,
    ).to_parquet(mixed)
    words = sparse.random(20_000, 50_000, density=25 / 50_000, format="csr", rng=rng).ceil()
    dump_svmlight_file(as_matrix(words), y[:20_000], str(wide), zero_based=False)
    return numbers, mixed, wide


def run() -> list[tuple[str, str, str]]:
    """Return (what, target, measured) rows."""
    with tempfile.TemporaryDirectory() as folder:
        path = write_table(Path(folder) / "large.csv", ROWS, COLUMNS)
        numbers, mixed, wide = _write_others(Path(folder))
        command = [*FROM_CHECKOUT, "penalties", str(path), "--label", "label", "--positive", "1"]
        peak = int(subprocess.check_output([sys.executable, "-c", _PEAK_OF, *command]))
        size, parquet = f"10⁶ × {COLUMNS}", "Parquet, against `pandas.read_parquet`"
        return [
            (
                f"{size} numbers in CSV, against `pandas.read_csv`",
                "3×",
                _against(pd.read_csv, path),
            ),
            (f"{size} numbers in {parquet}", "2×", _against(pd.read_parquet, numbers)),
            (f"{size} of every type in {parquet}", "2×", _against(pd.read_parquet, mixed)),
            (
                "20,000 × 50,000 in LIBSVM, against `load_svmlight_file`",
                "3×",
                _against(load_svmlight_file, wide),
            ),
            ("`pu-lab penalties` on the CSV, peak memory", "under 2 GB", f"{peak / 1e9:.2f} GB"),
        ]

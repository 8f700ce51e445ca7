"""Reading large tables, against the bare parser of each format."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import xlwt
from scipy import sparse
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

from benchmarks.data import noisy_linear, write_table
from benchmarks.live import FROM_CHECKOUT
from pu_core.solvers.gram import as_matrix
from pu_core.tables import read_table

ROWS, COLUMNS = 1_000_000, 20

# A child inherits its parent's peak, so a fresh interpreter starts the command and reports on it.
_PEAK_OF = """
import resource, subprocess, sys
assert subprocess.run(sys.argv[2:], capture_output=True).returncode == int(sys.argv[1])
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


def _write_expanding(folder: Path) -> list[Path]:
    """Small files with a stray cell, or with one long text in every row."""
    rows = pd.DataFrame(noisy_linear(40, 80)[0]).add_prefix("x").assign(label=[0, 1] * 20)
    with pd.ExcelWriter(folder / "stray.xlsx", engine="openpyxl") as book:
        rows.iloc[:, -20:].to_excel(book, index=False)
        book.sheets["Sheet1"]["A1048576"] = "x"
    rows.to_excel(folder / "plain.ods", engine="odf", index=False)
    row = '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>'.format
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    text = "the pump is loud " * 6_000
    for name, added in (
        ("stray.ods", row(1_048_534, "<table:table-cell/>") + row(1, cell.format("x"))),
        ("long.ods", row(50_000, cell.format(text))),
    ):
        with ZipFile(folder / "plain.ods") as plain, ZipFile(folder / name, "w") as made:
            for part in plain.namelist():
                end = b"</table:table>"
                made.writestr(part, plain.read(part).replace(end, added.encode() + end))
    coded = pa.DictionaryArray.from_arrays(np.zeros(50_000, "i4"), [text])
    columns = {"text": coded, "label": np.arange(50_000) % 2}
    pq.write_table(pa.table(columns), folder / "long.parquet", store_schema=False)
    return [folder / name for name in ("stray.xlsx", "stray.ods", "long.ods", "long.parquet")]


def _write_stray_xls(path: Path) -> Path:
    """10 kB, with a stray cell in the far corner of each of five sheets."""
    book = xlwt.Workbook()
    for sheet in map(book.add_sheet, "abcde"):
        for row, cells in enumerate([("x", "label"), *((i / 2, i % 2) for i in range(20))]):
            sheet.write(row, 0, cells[0])
            sheet.write(row, 1, cells[1])
        sheet.write(65_535, 255, "x")
    book.save(path)
    return path


def _peak(path: Path, status: int = 2) -> int:
    command = [*FROM_CHECKOUT, "penalties", str(path), "--label", "label", "--positive", "1"]
    return int(subprocess.check_output([sys.executable, "-c", _PEAK_OF, str(status), *command]))


def run() -> list[tuple[str, str, str]]:
    """Return (what, target, measured) rows."""
    with tempfile.TemporaryDirectory() as folder:
        path = write_table(Path(folder) / "large.csv", ROWS, COLUMNS)
        numbers, mixed, wide = _write_others(Path(folder))
        peak, expanding = _peak(path, 0), max(map(_peak, _write_expanding(Path(folder))))
        xls = _peak(_write_stray_xls(Path(folder) / "stray.xls"))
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
            ("the same on small files that expand", "under 800 MB", f"{expanding / 1e6:.0f} MB"),
            ("the same on a 10 kB .xls with stray cells", "under 800 MB", f"{xls / 1e6:.0f} MB"),
        ]

"""What a sheet records of its making: when that was, and from which rows it was drawn.

Each drawn line's ``pu_stamp`` holds a part of a Bloom filter of those rows' names. So each row of
a table that has since been sorted, cut or extended can be asked whether it could have been drawn.
"""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from pandas.util import hash_array

from pu_core.counting.prior import Floats
from pu_core.plumbing.sampling import Indices
from pu_core.studies.find.sheet_rows import row_names
from pu_core.tables import Task

# About one stranger in 10,000 passes for a row of the draw.
_BYTES_PER_ROW, _BITS_SET = 3, 16
# Past these the filter is left out: a cell would overflow, or a browser's storage.
_MOST_BYTES_PER_LINE, _MOST_ROWS = 24_000, 500_000
_NAME_END = 1_000
_FORM = re.compile(
    r"(list|d[0-9a-f]{8})\.(\d{1,9})\.(\d{1,9})\.(\d{1,9})\.(\d{1,9})\.(\d{1,9})\.((?:[\w-]{4})*)",
    re.A,
)


class Stamp(NamedTuple):
    """One line's ``pu_stamp``."""

    draw: str  # the same on all its lines; "list" for the likeliest rows
    after: int  # how many rows had been answered
    n_rows: int  # that it was drawn from
    line: int  # from 0
    n_lines: int
    name: int = 0  # the end of its own row's, which shows whether rows still go by the same names
    bits: str = ""

    @classmethod
    def read(cls, text: str) -> Self | None:
        if not (match := _FORM.fullmatch(text)):
            return None
        after, n_rows, line, n_lines, name = map(int, match.groups()[1:6])
        stamp = cls(match[1], after, n_rows, line, n_lines, name, match[7])
        return stamp if line < n_lines else None

    def __str__(self) -> str:
        return ".".join(map(str, self))


def list_stamps(n_lines: int, after: int) -> list[str]:
    return [str(Stamp("list", after, 0, line, n_lines)) for line in range(n_lines)]


def in_turn(checks: pd.DataFrame) -> pd.DataFrame:
    """Return the answered lines in the order in which they were offered, the unstamped last."""
    answered = checks.dropna(subset="answer")
    stamps = map(Stamp.read, answered.stamp)
    turns = [stamp.after + stamp.line if stamp else np.inf for stamp in stamps]
    return answered.iloc[np.argsort(turns, kind="stable")]


def draw_stamps(task: Task, drawn: Indices, among: Indices, after: int) -> list[str]:
    """Return ``pu_stamp`` for each of the rows that were ``drawn`` from those ``among``."""
    names, n_lines = hash_array(row_names(task)), len(drawn)
    n_bytes = _bytes_per_line(len(among), n_lines)
    bits = np.zeros((n_lines, 8 * n_bytes), bool)
    for place in _places(names[among], 8 * n_bytes):
        bits[names[among] % n_lines, place] = True
    draw = f"d{np.bitwise_xor.reduce(names[drawn]) % 2**32 ^ int(after):08x}"
    parts = (urlsafe_b64encode(np.packbits(line).tobytes()).decode() for line in bits)
    return [
        str(Stamp(draw, after, len(among), line, n_lines, names[row] % _NAME_END, part))
        for line, (row, part) in enumerate(zip(drawn, parts, strict=True))
    ]


def first_stamp(sheet: pd.DataFrame) -> Stamp | None:
    return next(filter(None, map(Stamp.read, sheet.stamp)), None)


def drawn_among(task: Task, sheet: pd.DataFrame) -> Floats:
    """For each row of the table, 1 if this round was drawn from it, 0 if not, NaN if unknown."""
    among = np.full(task.table.n_rows, np.nan)
    if (first := first_stamp(sheet)) is None or not first.bits:
        return among
    n_bytes, names = _bytes_per_line(first.n_rows, first.n_lines), hash_array(row_names(task))
    stamps = [(row, Stamp.read(text)) for row, text in zip(sheet.row, sheet.stamp, strict=True)]
    renamed = [s.name != names[row] % _NAME_END for row, s in stamps if s and row >= 0]
    if sum(renamed) >= len(renamed) / 5:
        return among
    parts = {
        stamp.line: np.unpackbits(np.frombuffer(urlsafe_b64decode(stamp.bits), np.uint8))
        for _, stamp in stamps
        if stamp and 3 * len(stamp.bits) == 4 * n_bytes
    }
    part = pd.Index(parts).get_indexer((names % first.n_lines).astype(int))
    bits, rows = np.array([*parts.values()]), np.flatnonzero(part >= 0)
    if len(rows):
        tests = [bits[part[rows], place] for place in _places(names[rows], 8 * n_bytes)]
        among[rows] = np.all(tests, axis=0)
    among[sheet.row[sheet.row >= 0]] = 1
    return among


def _bytes_per_line(n_rows: int, n_lines: int) -> int:
    # The rows fall unevenly among the lines, so each has room for a few more than its share.
    n_bytes = _BYTES_PER_ROW * (n_rows // n_lines + 4)
    return n_bytes * (n_bytes <= _MOST_BYTES_PER_LINE and n_rows <= _MOST_ROWS)


def _places(names: np.ndarray, n_bits: int) -> Iterator[np.ndarray]:
    state = names
    for _ in range(_BITS_SET if n_bits else 0):
        state = state * 6364136223846793005 + 1  # a linear congruential generator
        yield (state >> 32) % n_bits

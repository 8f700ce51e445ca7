"""The limits on a table's size, and the checks that enforce them."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from pu_core.errors import InputError

MAX_BYTES = 200 * 2**20
MAX_ROWS = 2_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 50_000_000
MAX_SPARSE_COLUMNS = 1_000_000
# Titles, notes and the header may come on top of the rows.
MAX_HEADING_ROWS = 100
_KEEP_LESS = "Keep a sample of its rows, or fewer columns."

max_bytes = ContextVar("max_bytes", default=MAX_BYTES)


@contextmanager
def at_most(size: int) -> Iterator[None]:
    """Lower the limit on bytes, packed and unpacked, for what this thread reads."""
    token = max_bytes.set(min(size, MAX_BYTES))
    try:
        yield
    finally:
        max_bytes.reset(token)


def check_bytes(size: int) -> None:
    if size > (most := max_bytes.get()):
        fault = f"The file, as it is or unpacked, is larger than the limit of {most / 2**20:.3g} MB"
        raise InputError(f"{fault}. {_KEEP_LESS}")


def check_repeats(size: int) -> None:
    """Text that a file holds once and shows many times. Each step of reading copies all of it."""
    if 3 * size > max_bytes.get():
        raise InputError(
            "Once unpacked, with a repeated text written out in every row, the file would take too "
            "much memory. Remove or shorten the column of long texts, or keep fewer rows."
        )


def check_shape(rows: int, columns: int) -> None:
    sizes = {"rows": rows, "columns": columns, "cells": rows * columns}
    for what, most in (("rows", MAX_ROWS), ("columns", MAX_COLUMNS), ("cells", MAX_CELLS)):
        if sizes[what] > most:
            raise InputError(f"The table has more {what} than the limit of {most:,}. {_KEEP_LESS}")

"""Read a file or a DataFrame into a ``Table``: its format, its layout, then each column's kind."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from pu_core.errors import InputError
from pu_core.tables import examples
from pu_core.tables.formats.dispatch import read_grid
from pu_core.tables.formats.files import read_bytes
from pu_core.tables.formats.grid import Grid, fold, position_of, read_frame
from pu_core.tables.messages import ChoiceError, listing, quote
from pu_core.tables.reading.columns import KINDS, Column, from_values
from pu_core.tables.reading.conventions import DATE_ORDERS, DECIMALS, read_columns
from pu_core.tables.reading.layout import extract_table, remove_totals
from pu_core.tables.reading.missing_codes import ANY_VALUE
from pu_core.tables.reading.numerals import read_numbers
from pu_core.tables.reading.table import Table

AS_WRITTEN = ("codes", "totals", "formulas", "merged")
_ALLOWED = {"decimal": DECIMALS, "dates": DATE_ORDERS, "kinds": KINDS, "as_written": AS_WRITTEN}
_NAMED_FOR = {"test": "test|valid|hold", "score": "new|scor|predict", "positives": "positiv|known"}
_MOST_SHEETS_TRIED = 8


def read_table(
    source: str | os.PathLike | bytes | pd.DataFrame,
    name: str | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: int | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    kinds: Mapping[str, str] | None = None,
    as_written: Iterable[str] = (),
) -> Table:
    """Read a DataFrame, or a file in any of the formats that ``pu-lab inspect --help`` lists.

    The format and any compression are told from the content. Options left at None are worked out.

    Parameters
    ----------
    source : path, bytes or DataFrame
        ``"example:NAME"`` is a bundled table. A DataFrame keeps its types and its index, and is
        not changed.
    name : str, optional
        What to call it. By default, the file's name.
    sheet : str, optional
        A workbook's sheet.
    encoding, separator : str, optional
        For delimited text.
    header : int, optional
        The row that names the columns, counted from 1. 0 means that none does.
    decimal : {".", ","}, optional
        How to read numbers such as ``1,234``.
    dates : {"day-first", "month-first"}, optional
        How to read dates such as ``01/02/2024``.
    kinds : dict, optional
        Column name to "number", "category", "date", "id", "text" or "list".
    as_written : sequence of {"codes", "totals", "formulas", "merged"}
        What to leave as the file has it. By default, codes such as -99 and 999 are missing, rows
        of totals are left out, formulas saved as 0 are missing, and merged cells are filled.

    Returns
    -------
    Table

    Raises
    ------
    InputError
        If the file cannot be read. The message names the cause and the remedy.
    """
    _check_types(source, header, kinds, name=name, encoding=encoding, separator=separator)
    kept = (as_written,) if isinstance(as_written, str) else tuple(as_written or ())
    _check_values(decimal=[decimal], dates=[dates], kinds=(kinds or {}).values(), as_written=kept)
    choices: dict[str, Any] = {"sheet": sheet, "encoding": encoding, "separator": separator}
    choices |= {"header": header, "decimal": decimal, "dates": dates, "as_written": kept or None}
    choices = {option: value for option, value in choices.items() if value is not None}

    frame = None
    if isinstance(source, pd.DataFrame):
        frame, name, origin = source.copy(), name or "table", "frame"
        grid = read_frame(frame)
    else:
        data, name, origin = _fetch(source, name)
        grid = read_grid(data, choices)
        del data
    grid = extract_table(grid, header)
    if grid.matrix is not None:
        return Table(name, origin, grid, choices, _sparse_columns(grid), (), grid.found)
    if kinds:
        names = grid.cells.column_names
        choices["kinds"] = {names[position_of(n, names, "kinds")]: k for n, k in kinds.items()}
    columns, notes, conventions = read_columns(grid, choices, {})
    if "totals" not in kept and (totals := remove_totals(grid, columns)).any():
        frame = None if frame is None else frame[~totals]
        columns, notes, conventions = read_columns(grid, choices, {})
    # Arrow would otherwise keep its scratch space, hundreds of megabytes for a large file.
    pa.default_memory_pool().release_unused()
    said, found = (*grid.notes, *notes), grid.found | conventions
    return Table(name, origin, grid, choices, columns, said, found, frame)


def propose_sheet(
    table: Table, first: Table, role: str, read: Callable[[str], Table]
) -> str | None:
    """Name a better sheet for a second file, if any: one with ``first``'s columns and other rows.

    A sheet that is named for the ``role`` is tried first. ``read`` reads a sheet of ``table``.
    """
    current, names = table.found.get("sheet"), {fold(column.name) for column in first.columns}

    def rank(sheet: str) -> tuple[bool, bool, bool]:
        roles = [name for name, words in _NAMED_FOR.items() if re.search(words, fold(sheet))]
        return role not in roles, sheet != current, bool(roles)

    for sheet in sorted(table.sheets, key=rank)[:_MOST_SHEETS_TRIED]:
        with suppress(InputError):
            other = table if sheet == current else read(sheet)
            shared = sum(fold(column.name) in names for column in other.columns)
            # Under another header row, the same sheet has another digest.
            same = other.title == first.title and "header" in first.choices
            if shared > len(other.columns) / 2 and not same and other.digest != first.digest:
                return None if sheet == current else sheet
    return None


def _fetch(source: str | os.PathLike | bytes, name: str | None) -> tuple[bytes, str, str]:
    """Return the content, a name to show, and how to write the source in Python."""
    if isinstance(source, bytes):
        return source, name or "table", repr(name or "table")
    if isinstance(source, str) and source.startswith(examples.PREFIX):
        key = source.removeprefix(examples.PREFIX)
        return examples.content(key), name or key, repr(source)
    path = Path(source)
    return read_bytes(path), name or path.name, repr(str(path))


def _sparse_columns(grid: Grid) -> tuple[Column, ...]:
    labels = read_numbers(grid.cells[0]).first
    label = from_values(grid, "label", "number", labels, chosen=True, plausible=ANY_VALUE)
    means = np.asarray(grid.matrix.mean(axis=0)).ravel().tolist()
    first = 0 if (grid.matrix.indices == 0).any() else 1
    return label, *(Column(str(i), "number", 0, means[i]) for i in range(first, len(means)))


def _check_types(source: object, header: object, kinds: object, **words: object) -> None:
    sources = "a path, bytes or a pandas DataFrame, as pd.DataFrame(data) or file.read() gives"
    for name, value, types, wanted in (
        ("source", source, str | os.PathLike | bytes | pd.DataFrame, sources),
        ("header", header, Integral | None, "a row number from 1, or 0 for none"),
        ("kinds", kinds, Mapping | None, 'a dict such as {"zip": "category"}'),
        *((name, value, str | None, "text") for name, value in words.items()),
    ):
        if not isinstance(value, types):
            raise TypeError(f"{name} must be {wanted}, not {type(value).__name__}.")


def _check_values(**given: Iterable[str | None]) -> None:
    for option, values in given.items():
        allowed = list(_ALLOWED[option])
        if wrong := [value for value in values if value not in (None, *allowed)]:
            raise ChoiceError(f"{quote(wrong[0])} is not one of {listing(allowed)}.", option)

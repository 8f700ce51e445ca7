"""Read any supported file into a ``Table``."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from pu_core.errors import InputError
from pu_core.tables import binary, examples, files, libsvm
from pu_core.tables.columns import KINDS, Column, fold, from_values
from pu_core.tables.conventions import DATE_ORDERS, DECIMALS, read_columns
from pu_core.tables.delimited import read_delimited
from pu_core.tables.grid import Grid
from pu_core.tables.layout import Layout, lay_out
from pu_core.tables.messages import ChoiceError, Note, listing, quote
from pu_core.tables.numerals import read_numbers


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """A file's rows and columns. Make one with :func:`read_table`.

    Attributes
    ----------
    name : str
        The file's name.
    columns : tuple of Column
        Each has ``name``, ``kind``, ``missing``, ``mean``, and the ``reason`` it is left out.
    notes : tuple of str
        Everything that was skipped or guessed.
    choices, found : dict
        The reading options that were given, and those that were worked out.
    """

    name: str
    columns: tuple[Column, ...]
    notes: tuple[Note, ...]
    choices: dict[str, Any]
    found: dict[str, Any]
    source: str  # What to pass to read_table to read it again.
    digest: str
    layout: Layout
    sheets: tuple[str, ...] = ()
    matrix: sparse.csr_matrix | None = field(default=None)  # The features of a LIBSVM file.

    def __repr__(self) -> str:
        return f"<Table {self.name!r}: {self.n_rows:,} rows, {len(self.columns):,} columns>"

    @property
    def n_rows(self) -> int:
        return self.layout.cells.num_rows

    @cached_property
    def cells(self) -> pd.DataFrame:
        """Every row of data, as the text that was written."""
        return self.layout.cells.to_pandas()

    def column(self, name: object, option: str | None = None) -> Column:
        """Find a column by its name, in any case and padding, or by its position from 1."""
        return self.columns[_position(name, [column.name for column in self.columns], option)]

    def with_columns(self, added: Mapping[str, Any], rows: Any = None) -> pd.DataFrame:
        """Return the user's rows, names and cells as written, with ``added`` on the right.

        ``rows`` picks and orders the rows, and each added column has a value for each of them.
        """
        frame = self.cells if rows is None else self.cells.iloc[rows].reset_index(drop=True)
        written = self.layout.headings if any(self.layout.headings) else list(frame.columns)
        frame = frame.set_axis([f"{n} (input)" if n in added else n for n in written], axis=1)
        ours = pd.DataFrame({name: pd.Series(values).array for name, values in added.items()})
        if added and len(ours) != len(frame):
            raise ValueError(f"Got {len(ours)} values for {len(frame)} rows.")
        return pd.concat([frame, ours], axis=1)

    def python_source(self) -> str:
        """The call that reads this table again."""
        return f"read_table({self.source!r}{keywords(self.choices)})"


def keywords(choices: Mapping[str, Any]) -> str:
    return "".join(f", {name}={value!r}" for name, value in choices.items())


def read_table(
    source: str | os.PathLike | bytes,
    name: str | None = None,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: int | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    kinds: Mapping[str, str] | None = None,
) -> Table:
    """Read a CSV, workbook, Parquet or LIBSVM file, plain or compressed with gzip or bzip2.

    The format is told from the content. Every option left at None is worked out.

    Parameters
    ----------
    source : path or bytes
        The file, or ``"example:NAME"`` for a bundled table.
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
        Column name to "number", "category", "date", "id" or "text".

    Raises
    ------
    InputError
        If the file cannot be read. The message names the cause and the remedy.
    """
    _check_choice("decimal", decimal, DECIMALS)
    _check_choice("dates", dates, DATE_ORDERS)
    for kind in (kinds or {}).values():
        _check_choice("kinds", kind, KINDS)
    given = {"sheet": sheet, "encoding": encoding, "separator": separator, "header": header}
    given |= {"decimal": decimal, "dates": dates}
    choices: dict[str, Any] = {k: v for k, v in given.items() if v is not None}

    data, name, origin = _fetch(source, name)
    digest = hashlib.sha1(data, usedforsecurity=False).hexdigest()
    data = files.decompress(data)
    if data.startswith(binary.WORKBOOK_SIGNATURES):
        grid = binary.read_workbook(data, sheet)
    elif data.startswith(binary.PARQUET_SIGNATURE):
        grid = binary.read_parquet(data)
    else:
        data, encoding = files.to_utf8(data, encoding)
        if separator is None and libsvm.is_libsvm(data):
            layout, matrix, columns = _read_sparse(data)
            return Table(name, columns, (), choices, {}, origin, digest, layout, matrix=matrix)
        grid = read_delimited(data, separator)
        grid.found["encoding"] = encoding
    del data
    return _from_grid(grid, name, origin, digest, choices, kinds or {})


def _from_grid(
    grid: Grid,
    name: str,
    origin: str,
    digest: str,
    choices: dict[str, Any],
    kinds: Mapping[str, str],
) -> Table:
    layout = lay_out(grid, choices.get("header"))
    names = layout.cells.column_names
    kinds = {names[_position(column, names, "kinds")]: kind for column, kind in kinds.items()}
    if kinds:
        choices["kinds"] = kinds
    columns, notes, conventions = read_columns(
        layout, kinds, grid.found.get("separator"), choices.get("decimal"), choices.get("dates")
    )
    found = grid.found | conventions | ({"header": layout.header} if grid.names is None else {})
    said = (*layout.notes, *notes)
    # Arrow would otherwise keep its scratch space, hundreds of megabytes for a large file.
    pa.default_memory_pool().release_unused()
    return Table(name, tuple(columns), said, choices, found, origin, digest, layout, grid.sheets)


def _fetch(source: str | os.PathLike | bytes, name: str | None) -> tuple[bytes, str, str]:
    """Return the content, a name to show, and what to call the source in Python code."""
    if isinstance(source, bytes):
        return source, name or "table", name or "table"
    if isinstance(source, str) and source.startswith(examples.PREFIX):
        key = source.removeprefix(examples.PREFIX)
        return examples.content(key), name or key, source
    path = Path(source)
    return files.read_bytes(path), name or path.name, str(path)


def _read_sparse(text: bytes) -> tuple[Layout, sparse.csr_matrix, tuple[Column, ...]]:
    cells, matrix, row_numbers = libsvm.read_libsvm(text)
    names = ["label", "features"]
    layout = Layout(cells.rename_columns(names), names, row_numbers, 0, frozenset(), [])
    labels = cells[0]
    label = from_values("label", "number", read_numbers(labels).first, labels, "other", True)
    means = np.asarray(matrix.mean(axis=0)).ravel().tolist()
    first = 0 if (matrix.indices == 0).any() else 1
    features = (Column(str(i), "number", 0, means[i]) for i in range(first, len(means)))
    return layout, matrix, (label, *features)


def _check_choice(option: str, value: str | None, allowed: Iterable[str]) -> None:
    if value is not None and value not in allowed:
        raise ChoiceError(f"{quote(value)} is not one of {listing(list(allowed))}.", option)


def _position(name: object, names: list[str], option: str | None) -> int:
    if name in names:
        return names.index(str(name))
    key = fold(str(name))
    matches = [i for i, other in enumerate(names) if fold(other) == key]
    if len(matches) == 1:
        return matches[0]
    if not matches and key.isdecimal() and 1 <= int(key[:9]) <= len(names):
        return int(key) - 1
    message = f"There is no column {quote(name)}. The columns are {listing(names, 12)}."
    raise ChoiceError(message, option) if option else InputError(message)

"""Read any supported file into a ``Table``."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from pu_core.errors import InputError
from pu_core.tables import examples
from pu_core.tables.columns import KINDS, Column, fold, from_values
from pu_core.tables.conventions import DATE_ORDERS, DECIMALS, read_columns
from pu_core.tables.formats import binary, files, libsvm
from pu_core.tables.formats.delimited import read_delimited
from pu_core.tables.formats.grid import Grid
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
    frame: pd.DataFrame | None = None  # The source, if it was not a file.

    def __repr__(self) -> str:
        return f"<Table {self.name!r}: {self.n_rows:,} rows, {len(self.columns):,} columns>"

    @property
    def n_rows(self) -> int:
        return self.layout.cells.num_rows

    @cached_property
    def cells(self) -> pd.DataFrame:
        """Every row of data, as the text that was written."""
        return self.layout.cells.to_pandas()

    @property
    def index(self) -> pd.Index:
        return pd.RangeIndex(self.n_rows) if self.frame is None else self.frame.index

    @property
    def headings(self) -> list[str]:
        return self.layout.headings

    @property
    def row_numbers(self) -> np.ndarray:
        return self.layout.row_numbers

    @property
    def label_columns(self) -> tuple[Column, ...]:
        return self.columns

    @property
    def options(self) -> tuple[str, ...]:
        return (*dict.fromkeys([*self.found, "decimal", "dates"]), "kinds")

    def written(self, name: str) -> pd.Series:
        return self.layout.cells[name].to_pandas()

    def head(self, n: int) -> pd.DataFrame:
        return self.layout.cells.slice(0, n).to_pandas()

    def features(self, columns: list[Column], rows: np.ndarray) -> Any:
        frame = {}
        for column in columns:
            values = column.values if len(rows) == self.n_rows else column.values[rows]
            if column.kind == "number" and np.isinf(values).any():
                row = self.row_numbers[rows[np.isinf(values).argmax()]]
                raise ChoiceError(
                    f"{quote(column.name)} has an infinite value in row {row:,} of "
                    f"{quote(self.name)}. Make it a number or blank, or leave the column out.",
                    "exclude",
                )
            frame[column.name] = values.astype("datetime64[s]") if column.kind == "date" else values
        return pd.DataFrame(frame, copy=False)

    def aligned(self, training: "Table") -> "Table":
        if type(training) is not type(self):
            raise InputError("Only one of the two files is LIBSVM. Use one format.")
        return self

    def retyped(self, kinds: Mapping[str, str], like: "Table") -> "Table":
        decimal, dates = (
            self.choices.get(option) if option in self.found else like.found.get(option)
            for option in ("decimal", "dates")
        )
        separator = self.found.get("separator")
        columns, notes, _ = read_columns(self.layout, dict(kinds), separator, decimal, dates)
        return replace(self, columns=tuple(columns), notes=(*self.layout.notes, *notes))

    def column(self, name: object, option: str | None = None) -> Column:
        """Find a column by its name, in any case and padding, or by its position from 1."""
        return self.columns[_position(name, [column.name for column in self.columns], option)]

    def with_columns(self, added: Mapping[str, Any], rows: Any = None) -> pd.DataFrame:
        """Return the user's rows, names and cells as written, with ``added`` on the right.

        ``rows`` picks and orders the rows, and each added column has a value for each of them.
        """
        frame = self.frame
        if frame is None:
            frame = self.cells.set_axis(self.headings, axis=1) if any(self.headings) else self.cells
        frame = frame if rows is None else frame.iloc[rows]
        frame = frame.rename(columns={name: f"{name} (input)" for name in added})
        return frame.assign(**{name: pd.Series(values).array for name, values in added.items()})

    def python_source(self) -> str:
        """The call that reads this table again."""
        return f"read_table({self.source!r}{keywords(self.choices)})"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SparseTable(Table):
    """A LIBSVM file: a label, and features that stay together in one sparse matrix."""

    matrix: sparse.csr_matrix

    @property
    def label_columns(self) -> tuple[Column, ...]:
        return self.columns[:1]

    @property
    def options(self) -> tuple[str, ...]:
        return ()

    def features(self, columns: list[Column], rows: np.ndarray) -> Any:
        indices = [int(column.name) for column in columns]
        matrix = self.matrix[rows]
        matrix.resize(len(rows), max(matrix.shape[1], max(indices) + 1))
        return matrix[:, indices]

    def aligned(self, training: Table) -> Table:
        super().aligned(training)
        own = {column.name for column in self.columns}
        zeros = (replace(c, mean=0.0) for c in training.columns if c.name not in own)
        return replace(self, columns=(*self.columns, *zeros))

    def retyped(self, kinds: Mapping[str, str], like: Table) -> Table:
        return self


def keywords(choices: Mapping[str, Any]) -> str:
    return "".join(f", {name}={value!r}" for name, value in choices.items())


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

    if isinstance(source, pd.DataFrame):
        data = source.set_axis(map(str, range(source.shape[1])), axis=1).to_parquet(index=False)
        grid = replace(binary.read_parquet(data), names=list(map(str, source.columns)))
        digest = hashlib.sha1(data, usedforsecurity=False).hexdigest()
        table = _from_grid(grid, name or "table", "frame", digest, choices, kinds or {})
        return replace(table, frame=source.iloc[table.row_numbers - 1])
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
            return SparseTable(
                name,
                columns,
                (),
                choices,
                {"format": "LIBSVM"},
                origin,
                digest,
                layout,
                matrix=matrix,
            )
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

"""A table that has been read: its typed columns, and its cells as written."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from pu_core.errors import InputError
from pu_core.tables.added import is_ours, outdated_by
from pu_core.tables.formats import libsvm
from pu_core.tables.formats.delimited import SEPARATORS
from pu_core.tables.formats.files import ENCODINGS
from pu_core.tables.formats.grid import Grid, as_text, position_of
from pu_core.tables.messages import ChoiceError, Note, count, quote
from pu_core.tables.reading.columns import Column
from pu_core.tables.reading.conventions import codes_note, read_columns


@dataclass(eq=False, repr=False)
class Table:
    """The rows and columns of a file or a DataFrame. Make one with :func:`read_table`.

    Attributes
    ----------
    name : str
        The file's name.
    n_rows : int
        The number of rows of data.
    index : pandas.Index
        A DataFrame's own index, or positions from 0.
    columns : tuple of Column
        Each has ``name``, ``kind``, ``missing``, ``mean``, and the ``reason`` it is left out.
    cells : DataFrame
        Every row of data, as the text that was written.
    notes : tuple of str
        Everything that was skipped, changed or guessed.
    choices, found : dict
        The options of ``read_table`` that were given, and those that were worked out.
    """

    name: str
    source: str  # The Python expression to pass to read_table to read it again.
    grid: Grid
    choices: dict[str, Any]
    columns: tuple[Column, ...]
    notes: tuple[Note, ...]
    found: dict[str, Any]
    frame: pd.DataFrame | None = None  # The source, if it was not a file.

    def __post_init__(self) -> None:
        self.headings, self.sheets = self.grid.headings, self.grid.sheets
        self.n_rows, self.row_numbers = len(self.grid.cells), self.grid.row_numbers
        self.index = pd.RangeIndex(self.n_rows) if self.frame is None else self.frame.index
        sheet = f", sheet {quote(self.found['sheet'])}" if len(self.sheets) > 1 else ""
        self.title = self.name + sheet
        #: The columns that may be the label. A LIBSVM file has its own, before its features.
        self.label_columns = self.columns if self.grid.matrix is None else self.columns[:1]
        #: The arguments of ``read_table`` that apply to this format.
        self.options = [option for option in self.grid.found if option != "format"]
        if self.grid.matrix is None:
            self.options += ["decimal", "dates", "kinds"]

    def __dir__(self) -> list[str]:
        """Offer only the public attributes in a notebook. The others serve PU Lab itself."""
        return ["name", "n_rows", "index", "columns", "cells", "notes", "choices", "found"]

    def __repr__(self) -> str:
        warnings = (f"warning: {note}" for note in self.notes if note.warning)
        return "\n".join([overview(self, most=40), *warnings])

    @property
    def their_columns(self) -> list[str]:
        """The names of the columns, but for those that a download of ours added."""
        names = self.grid.cells.column_names
        return [name for name in names if not is_ours(name, among=names)]

    @cached_property
    def digest(self) -> str:
        """Changes with any name or cell."""
        digest = hashlib.sha1(repr(self.headings).encode(), usedforsecurity=False)
        for batch in self.grid.cells.to_batches(2**16):
            digest.update(batch.serialize())
            for column in batch.columns:
                if pa.types.is_dictionary(column.type):
                    digest.update(repr(column.dictionary.to_pylist()).encode())
        return digest.hexdigest()

    @cached_property
    def cells(self) -> pd.DataFrame:
        return self.head(self.n_rows)

    def head(self, n: int) -> pd.DataFrame:
        cells = self.grid.cells[:n]
        return pa.table([*map(as_text, cells.columns)], cells.column_names).to_pandas()

    def written(self, name: str) -> pd.Series:
        return as_text(self.grid.cells[name]).to_pandas()

    def column(self, name: object, option: str | None = None) -> Column:
        """Find a column by its name or its position. ``option`` is the argument that gave it."""
        return self.columns[position_of(name, [c.name for c in self.columns], option)]

    def features(self, columns: list[Column], rows: np.ndarray) -> Any:
        """The values of some columns at some rows, given in order. LIBSVM's stay sparse."""
        if self.grid.matrix is not None:
            matrix, indices = self.grid.matrix[rows], [int(column.name) for column in columns]
            matrix.resize(len(rows), max(matrix.shape[1], max(indices) + 1))
            return matrix[:, indices]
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
        # A copy joins the numbers in one block, from which a wide table's folds are taken quickly.
        return pd.DataFrame(frame, copy=len(rows) < 100 * len(columns))

    def aligned(self, training: "Table") -> "Table":
        """This table, ready to be matched with another: a LIBSVM file gains what it leaves out."""
        if (self.grid.matrix is None) != (training.grid.matrix is None):
            raise InputError("Only one of the two files is LIBSVM. Use one format.")
        if self.grid.matrix is None:
            return self
        own = {column.name for column in self.columns}
        zeros = (Column(c.name, "number", 0, 0.0) for c in training.columns if c.name not in own)
        notes = libsvm.different_starts(training.grid.matrix, self.grid.matrix)
        return replace(self, columns=(*self.columns, *zeros), notes=notes)

    def with_kinds(self, kinds: Mapping[str, str]) -> "Table":
        """This table with a few columns converted to other kinds, and its ``choices`` unchanged."""
        grid = replace(self.grid, cells=self.grid.cells.select(list(kinds)))
        converted = read_columns(grid, self.found | self.choices | {"kinds": kinds}, {})[0]
        new = {column.name: column for column in converted}
        columns = tuple(new.get(column.name, column) for column in self.columns)
        notes = [note for note in self.notes if note.undo != ("codes",)]
        return replace(self, columns=columns, notes=(*notes, *codes_note(columns)))

    def read_like(self, training: "Table", names: Mapping[str, str]) -> "Table":
        """The same cells, with each column in ``names`` read as the training column it maps to."""
        if self.grid.matrix is not None:
            return self
        theirs = {column.name: column for column in training.columns}
        theirs |= {own: theirs[name] for own, name in names.items()}
        # The training table settles what this one leaves in doubt.
        choices = {o: training.found.get(o) for o in ("decimal", "dates") if o not in self.found}
        choices |= self.choices | {"kinds": {own: theirs[own].kind for own in names}}
        ranges = {name: column.plausible for name, column in theirs.items()}
        columns, notes, _ = read_columns(self.grid, choices, ranges)
        return replace(self, columns=columns, notes=(*self.grid.notes, *notes))

    def with_columns(self, added: Mapping[str, Any], rows: Any = None) -> pd.DataFrame:
        """Return the user's rows, as written or as their DataFrame, with ``added`` on the right.

        ``rows`` picks and orders the rows, and each added column has a value for each of them.
        """
        frame = self.frame
        if frame is None:
            frame = self.cells.set_axis(self.headings, axis=1) if any(self.headings) else self.cells
        frame = frame if rows is None else frame.iloc[rows]
        frame = frame.rename(columns={name: f"{name} (input)" for name in outdated_by(added)})
        return frame.assign(**{name: pd.Series(values).array for name, values in added.items()})

    def python_source(self) -> str:
        """The call that reads this table again."""
        return f"read_table({self.source}{keywords(self.choices)})"


def describe(table: Table) -> str:
    """For example "699 rows, 11 columns, comma-separated, UTF-8, no header"."""
    parts = [count(table.n_rows, "row"), count(len(table.columns), "column")]
    found = table.found
    if "format" in found:
        parts.append(f"{found['format']} format")
    if "sheet" in found:
        parts.append(f"sheet {quote(found['sheet'])}")
    if "separator" in found:
        parts.append(f"{SEPARATORS.get(found['separator'], quote(found['separator']))}-separated")
        parts.append(ENCODINGS.get(found["encoding"], found["encoding"]))
    if "header" in found:
        parts.append(f"header in row {found['header']}" if found["header"] else "no header")
    if found.get("decimal") == ",":
        parts.append("decimal commas")
    if "dates" in found:
        parts.append(f"{found['dates']} dates")
    return ", ".join(parts)


def overview(table: Table, most: int | None = None) -> str:
    """A heading, then a line for each of the first ``most`` columns."""
    lines = [["column", "kind", "missing", "mean", "usable"]]
    for c in table.columns[:most]:
        name = "".join(letter if letter.isprintable() else " " for letter in c.name)
        missing = f"{c.missing:,} ({c.missing / table.n_rows:.0%})" if c.missing else ""
        mean = "" if c.mean is None else f"{c.mean:.6g}"
        lines.append([name, c.kind, missing, mean, f"no: {c.reason}" if c.reason else "yes"])
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    rows = ["  ".join(map(str.ljust, line, widths)).rstrip() for line in lines]
    if len(lines) <= len(table.columns):
        rows.append("…")
    return "\n".join([f"{table.name}: {describe(table)}", "", *rows])


def keywords(choices: Mapping[str, Any]) -> str:
    return "".join(f", {name}={value!r}" for name, value in choices.items())

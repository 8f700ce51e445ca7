"""``Grid``: the cells of a file or a DataFrame, before the header and the kinds are known."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pu_core.errors import InputError
from pu_core.tables import limits
from pu_core.tables.messages import ChoiceError, Note, listing, quote

#: The options that were given to ``read_table``, by name.
Choices = Mapping[str, Any]


@dataclass
class Grid:
    """Columns of text, or of the types that the file records.

    Text and workbooks come with every row, empty ones too, until ``extract_table`` is called.
    """

    cells: pa.Table
    #: The names as written, once they are known.
    headings: list[str] = field(default_factory=list)
    #: As a spreadsheet would show them, once the rows of data are known.
    row_numbers: Any = None
    #: The format, or the separator, encoding, sheet and header row that were used.
    found: dict[str, Any] = field(default_factory=dict)
    #: Cells written in each row of delimited text, which was padded or cut to fit.
    lengths: Any = None
    sheets: tuple[str, ...] = ()
    notes: list[Note] = field(default_factory=list)
    #: The features of a LIBSVM file.
    matrix: Any = None

    def stored(self, name: str) -> str:
        """What the file says that a column holds: "number", "category", "words" or nothing."""
        return (self.cells.field(name).metadata or {}).get(b"stored", b"").decode()

    def rows(self, positions: np.ndarray) -> list[list[str]]:
        """Return a few rows, in order, as lists of cells without their padding."""
        if not len(positions):
            return []
        taken = self.cells[positions[0] : positions[-1] + 1].take(positions - positions[0])
        columns = [column.to_pylist() for column in taken.columns]
        return [[cell.strip() for cell in row] for row in zip(*columns, strict=True)]

    def example(self, name: str, among: np.ndarray) -> str:
        """The first such cell of a column, with its row."""
        i = int(among.argmax())
        return f"{quote(self.cells[name][i])} in row {self.row_numbers[i]:,}"


def table_of(columns: Iterable[Any], stored: Iterable[str] = ()) -> pa.Table:
    """Number the columns, and record for ``Grid.stored`` what each holds."""
    arrays = [pa.array(c, pa.string()) if isinstance(c, list | tuple) else c for c in columns]
    said = dict(enumerate(stored))
    fields = [
        pa.field(str(i), array.type, metadata={"stored": said.get(i, "")})
        for i, array in enumerate(arrays)
    ]
    return pa.table(arrays, schema=pa.schema(fields))


def read_frame(frame: pd.DataFrame) -> Grid:
    limits.check_shape(*frame.shape)
    names = [" ".join(map(str, n)) if isinstance(n, tuple) else str(n) for n in frame.columns]
    columns = []
    for name, (_, column) in zip(names, frame.items(), strict=True):
        try:
            name.encode()
            columns.append(_to_arrow(column))
        except UnicodeEncodeError as error:
            raise InputError(
                f"{quote(name)} has half a character, {error.object[error.start]!a}, as text that "
                "was cut or wrongly decoded does. Remove it, or read the source in its encoding."
            ) from None
    return typed_grid(columns, names, [column.type for column in columns], "DataFrame")


def _to_arrow(column: pd.Series) -> pa.Array:
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    elif isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    elif isinstance(column.dtype, pd.CategoricalDtype) and column.cat.categories.dtype.kind == "O":
        column = column.astype("str").astype("category")  # Such as the intervals of ``cut``.
    try:
        return pa.array(column)
    except (pa.ArrowException, OverflowError):  # Objects of several types.
        return pa.array(column.astype("str"))


def typed_grid(columns: list, names: list[str], types: list[pa.DataType], source: str) -> Grid:
    """The grid of a source whose columns come with names and types."""
    if not columns or not len(columns[0]):
        raise InputError(f"The {source} table has no rows of data. Add a row for each case.")
    stored = ["category" if pa.types.is_dictionary(t) else "words" for t in types]
    cells = table_of(columns, stored)
    return Grid(cells, names, np.arange(1, len(cells) + 1), {"format": source})


def as_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """A column of any type as it would be written, with "" for a gap."""
    if pa.types.is_boolean(cells.type):
        return pc.if_else(cells, "True", "False").fill_null("")
    if pa.types.is_temporal(cells.type):
        cells = pa.chunked_array([pa.array(cells.to_pandas().astype("str"), pa.string())])
    try:
        return cells.cast(pa.string()).fill_null("")
    except pa.ArrowException:  # Lists, records and raw bytes.
        return pa.chunked_array([["" if c is None else str(c) for c in cells.to_pylist()]])


def filled(cells: pa.ChunkedArray) -> np.ndarray:
    return pc.not_equal(pc.utf8_trim_whitespace(cells), "").to_numpy()


def fold(word: str) -> str:
    """What is left of a name or category once case, spacing and Unicode form are ignored."""
    return " ".join(unicodedata.normalize("NFKC", word).replace("\u200b", "").casefold().split())


def position_of(name: object, names: list[str], option: str | None, noun: str = "column") -> int:
    """Find a column or a sheet by its name, in any case and padding, or by its position from 1."""
    if name in names:
        return names.index(str(name))
    key = fold(str(name))
    matches = [i for i, other in enumerate(names) if fold(other) == key]
    if len(matches) == 1:
        return matches[0]
    if not matches and key.isdecimal() and 1 <= int(key[:9]) <= len(names):
        return int(key) - 1
    text = f"There is no {noun} {quote(name)}. The {noun}s are {listing(names, 12)}."
    raise ChoiceError(text, option)

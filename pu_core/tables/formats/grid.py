"""``Grid``: a file's cells, before the header and the columns' kinds are known."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pu_core.tables.messages import Note, quote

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

"""A file's cells as text, before anything is known about what they mean."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from pu_core.tables.messages import Note


@dataclass
class Grid:
    """Every row of a file or sheet, empty ones included, so that row numbers are the user's."""

    cells: pa.Table
    #: The separator, encoding or sheet that was used.
    found: dict[str, Any] = field(default_factory=dict)
    #: Fields written in each row of delimited text, which was padded or cut to fit ``cells``.
    lengths: np.ndarray | None = None
    #: Rows that lost a filled cell by that cut.
    overflowing: list[int] = field(default_factory=list)
    #: Columns that the file stores as numbers, so their decimal mark is known to be a point.
    stored_numbers: frozenset[int] = frozenset()
    #: Column names, where the format keeps them apart from the cells.
    names: list[str] | None = None
    sheets: tuple[str, ...] = ()
    notes: list[Note] = field(default_factory=list)

    def rows(self, positions: Any) -> list[list[str]]:
        """Return a few rows as lists of cells without their padding."""
        if len(positions) == 0:
            return []
        first, last = int(min(positions)), int(max(positions))
        taken = self.cells.slice(first, last - first + 1).take(np.asarray(positions) - first)
        columns = [column.to_pylist() for column in taken.columns]
        return [[cell.strip() for cell in row] for row in zip(*columns, strict=True)]


def text_table(columns: list[Any]) -> pa.Table:
    """Make an Arrow table of text from columns of cells."""
    arrays = [pa.array(c, pa.string()) if isinstance(c, list | tuple) else c for c in columns]
    return pa.table(arrays, names=[str(i) for i in range(len(arrays))])

"""Read a DataFrame, whose columns come with names and types."""

import numpy as np
import pandas as pd
import pyarrow as pa

from pu_core.errors import InputError
from pu_core.tables import limits
from pu_core.tables.formats.grid import Grid, table_of
from pu_core.tables.messages import quote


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


def typed_grid(
    columns: list[pa.Array], names: list[str], types: list[pa.DataType], source: str
) -> Grid:
    if not columns or not len(columns[0]):
        raise InputError(f"The {source} table has no rows of data. Add a row for each case.")
    stored = ["category" if pa.types.is_dictionary(t) else "words" for t in types]
    cells = table_of(columns, stored)
    return Grid(cells, names, np.arange(1, len(cells) + 1), {"format": source})

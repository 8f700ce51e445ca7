"""Parquet files and DataFrames, whose columns come with names and types."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from pu_core.errors import InputError
from pu_core.tables import limits
from pu_core.tables.formats.grid import Grid, table_of

PARQUET_SIGNATURE = b"PAR1\x15"


def read_parquet(data: bytes) -> Grid:
    try:
        # In nanoseconds, the default, an old-style timestamp after 2262 wraps round.
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data), coerce_int96_timestamp_unit="us")
        schema, about = file.schema_arrow, file.metadata
        limits.check_shape(about.num_rows, len(schema))
        stored = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
        limits.check_unpacked(stored)
        batches, size = [], 0
        # A repeated value is stored once, so the full size shows only as it is read.
        for batch in file.iter_batches(batch_size=2**14, use_threads=False):
            limits.check_unpacked(size := size + batch.nbytes)
            batches.append(batch)
    except (pa.ArrowException, OSError, UnicodeError):
        raise InputError("The Parquet file is damaged or cut short. Write it again.") from None
    return _typed(pa.Table.from_batches(batches, schema).columns, schema.names, "Parquet")


def read_frame(frame: pd.DataFrame) -> Grid:
    limits.check_shape(*frame.shape)
    names = [" ".join(map(str, n)) if isinstance(n, tuple) else str(n) for n in frame.columns]
    return _typed([_to_arrow(column) for _, column in frame.items()], names, "DataFrame")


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


def _typed(columns: list[pa.Array], names: list[str], source: str) -> Grid:
    if not columns or not len(columns[0]):
        raise InputError(f"The {source} table has no rows of data. Add a row for each case.")
    stored = ["category" if pa.types.is_dictionary(c.type) else "words" for c in columns]
    cells = table_of(columns, stored)
    return Grid(cells, names, np.arange(1, len(cells) + 1), {"format": source})

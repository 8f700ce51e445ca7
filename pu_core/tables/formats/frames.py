"""Parquet files and DataFrames, whose columns come with names and types."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from pu_core.errors import InputError
from pu_core.tables import limits
from pu_core.tables.formats import files
from pu_core.tables.formats.grid import Grid, table_of
from pu_core.tables.messages import quote

PARQUET_SIGNATURE = b"PAR1\x15"
_LONG_TEXT = 1_000
_BYTES = pa.string(), pa.large_string(), pa.binary(), pa.large_binary()


def read_parquet(data: bytes) -> Grid:
    try:
        about = pyarrow.parquet.read_metadata(pa.BufferReader(data))
        schema = about.schema.to_arrow_schema()
        limits.check_shape(about.num_rows, len(schema))
        sizes = Counter[str]()
        for group in map(about.row_group, range(about.num_row_groups)):
            for part in map(group.column, range(group.num_columns)):
                sizes[part.path_in_schema] += part.total_uncompressed_size
        limits.check_unpacked(sizes.total())
        # Words that take under two bytes a row are a few, repeated, and are quicker kept as codes.
        words = [f.name for f in schema if f.type in (pa.string(), pa.large_string())]
        file = pyarrow.parquet.ParquetFile(
            pa.BufferReader(data),
            read_dictionary=[name for name in words if sizes[name] < 2 * about.num_rows],
            # In nanoseconds, the default, an old-style timestamp after 2262 wraps round.
            coerce_int96_timestamp_unit="us",
        )
        texts = [c.path for c in about.schema if c.physical_type == "BYTE_ARRAY"]
        coded = pyarrow.parquet.ParquetFile(pa.BufferReader(data), read_dictionary=texts)
        widest = sum(_longest(coded, path, sizes[path]) for path in texts)
        cells = pa.Table.from_batches(_batches(file, widest, sizes.total()), file.schema_arrow)
    except pa.ArrowNotImplementedError as error:
        raise files.reader_failed("pyarrow", error) from error
    except (pa.ArrowInvalid, OSError, UnicodeError):
        raise InputError("The Parquet file is damaged or cut short. Write it again.") from None
    return _typed(cells.columns, schema.names, schema.types, "Parquet")


def _longest(file: pyarrow.parquet.ParquetFile, path: str, size: int) -> int:
    """Bound the length of a column's values. Any that repeat are in a row group's dictionary."""
    # A list, or a column that has no dictionary, gets the bound that always holds.
    with suppress(pa.ArrowException, OSError, AttributeError, ValueError):
        groups = (file.iter_batches(1, [g], [path]) for g in range(file.num_row_groups))
        words = (batch[0].dictionary for batches in groups for batch in islice(batches, 1))
        return max(pc.max(pc.binary_length(w)).as_py() or 0 for w in words)
    return size


def _batches(
    file: pyarrow.parquet.ParquetFile, widest: int, stored: int
) -> Iterator[pa.RecordBatch]:
    """A repeated value is stored once, so the full size shows only as it is read."""
    size, rows = 0, int(np.clip(limits.max_bytes.get() // 8 // (1 + widest), 1, 2**20))
    for batch in file.iter_batches(rows, use_threads=False):
        for column in batch.columns:
            size += column.nbytes
            if pa.types.is_dictionary(column.type) and column.type.value_type in _BYTES:
                size += (
                    pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0
                )
        if widest > _LONG_TEXT:
            limits.check_repeats(size - stored)
        limits.check_unpacked(size)
        yield batch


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
    return _typed(columns, names, [column.type for column in columns], "DataFrame")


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


def _typed(
    columns: list[pa.Array], names: list[str], types: list[pa.DataType], source: str
) -> Grid:
    if not columns or not len(columns[0]):
        raise InputError(f"The {source} table has no rows of data. Add a row for each case.")
    stored = ["category" if pa.types.is_dictionary(t) else "words" for t in types]
    cells = table_of(columns, stored)
    return Grid(cells, names, np.arange(1, len(cells) + 1), {"format": source})

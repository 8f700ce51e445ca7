"""Read a Parquet file, without letting repeated values expand past the limit."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from pu_core.errors import InputError
from pu_core.tables import limits
from pu_core.tables.formats import files
from pu_core.tables.formats.grid import Choices, Grid, typed_grid

_LONG_TEXT = 1_000
_BYTES = pa.string(), pa.large_string(), pa.binary(), pa.large_binary()


def recognises(data: bytes) -> bool:
    return data.startswith(b"PAR1\x15")


def read(data: bytes, choices: Choices) -> Grid:
    try:
        about = pq.read_metadata(pa.BufferReader(data))
        schema = about.schema.to_arrow_schema()
        limits.check_shape(about.num_rows, len(schema))
        sizes = Counter[str]()
        for group in map(about.row_group, range(about.num_row_groups)):
            for part in map(group.column, range(group.num_columns)):
                sizes[part.path_in_schema] += part.total_uncompressed_size
        limits.check_bytes(sizes.total())
        # Words that take under two bytes a row are a few, repeated, and are quicker kept as codes.
        words = [f.name for f in schema if f.type in (pa.string(), pa.large_string())]
        file = pq.ParquetFile(
            pa.BufferReader(data),
            read_dictionary=[name for name in words if sizes[name] < 2 * about.num_rows],
            # In nanoseconds, the default, an old-style timestamp after 2262 wraps round.
            coerce_int96_timestamp_unit="us",
        )
        texts = [c.path for c in about.schema if c.physical_type == "BYTE_ARRAY"]
        coded = pq.ParquetFile(pa.BufferReader(data), read_dictionary=texts)
        widest = sum(_longest_value(coded, path, sizes[path]) for path in texts)
        cells = pa.Table.from_batches(_batches(file, widest, sizes.total()), file.schema_arrow)
    except pa.ArrowNotImplementedError as error:
        raise files.reader_failed("pyarrow", error) from error
    except (pa.ArrowInvalid, OSError, UnicodeError):
        raise InputError("The Parquet file is damaged or cut short. Write it again.") from None
    return typed_grid(cells.columns, schema.names, schema.types, "Parquet")


def _longest_value(file: pq.ParquetFile, path: str, size: int) -> int:
    """Bound the length of a column's values. Any that repeat are in a row group's dictionary."""
    # A list, or a column that has no dictionary, gets the bound that always holds.
    with suppress(pa.ArrowException, OSError, AttributeError, ValueError):
        groups = (file.iter_batches(1, [g], [path]) for g in range(file.num_row_groups))
        words = (batch[0].dictionary for batches in groups for batch in islice(batches, 1))
        return max(pc.max(pc.binary_length(w)).as_py() or 0 for w in words)
    return size


def _batches(file: pq.ParquetFile, widest: int, stored: int) -> Iterator[pa.RecordBatch]:
    """A repeated value is stored once, so the full size shows only as it is read."""
    size, rows = 0, int(np.clip(limits.max_bytes.get() // 8 // (1 + widest), 1, 2**20))
    for batch in file.iter_batches(rows, use_threads=False):
        for column in batch.columns:
            size += column.nbytes
            if pa.types.is_dictionary(column.type) and column.type.value_type in _BYTES:
                lengths = pc.binary_length(column.dictionary).take(column.indices)
                size += pc.sum(lengths, min_count=0).as_py()
        if widest > _LONG_TEXT:
            limits.check_repeats(size - stored)
        limits.check_bytes(size)
        yield batch

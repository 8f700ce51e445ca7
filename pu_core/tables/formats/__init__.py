"""From bytes to a grid of cells. The format is told from the content."""

from pu_core.tables.formats import arff, delimited, files, frames, libsvm, workbook
from pu_core.tables.formats.grid import Grid


def read_grid(data: bytes, sheet: str | None, encoding: str | None, separator: str | None) -> Grid:
    data = files.unpack(data)
    if data.startswith(workbook.SIGNATURES):
        return workbook.read_workbook(data, sheet)
    if data.startswith(frames.PARQUET_SIGNATURE):
        return frames.read_parquet(data)
    data, used = files.to_utf8(data, encoding)
    if arff.is_arff(data):
        grid = arff.read_arff(data)
    elif separator is None and libsvm.is_libsvm(data):
        return libsvm.read_libsvm(data)
    else:
        grid = delimited.read_delimited(data, separator)
    grid.found["encoding"] = used
    if used == "cp1252" and not encoding:
        grid.notes.append(files.guessed_encoding(data))
    return grid

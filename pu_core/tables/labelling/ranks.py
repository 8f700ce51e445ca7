"""A sample of many columns as one matrix of ranks, so that a test runs on all of them at once.

The matrix has a row for each column. Equal cells have one rank, ranks run from 1 without gaps, and
a blank is 0.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from pu_core.plumbing.sampling import Indices
from pu_core.tables.reading.columns import Column
from pu_core.tables.reading.numerals import MISSING
from pu_core.tables.reading.table import Table


def rank(columns: Iterable[Any]) -> Indices:
    """Rank arrays of one length. Words are ranked alphabetically."""
    return np.array([pd.factorize(values, sort=True)[0] + 1 for values in columns])


def sum_by_rank(ranks: Indices, weights: np.ndarray) -> np.ndarray:
    """Add up the rows' weights for each column and rank."""
    n_columns, width = len(ranks), ranks.max() + 1
    places = ranks + width * np.arange(n_columns)[:, None]
    sums = np.bincount(places.ravel(), np.tile(weights, n_columns), n_columns * width)
    return sums.reshape(n_columns, width)


def is_whole(column: Column) -> bool:
    """Whether a column holds whole numbers, going by its first cells."""
    if column.kind != "number" or column.values is None:
        return False
    return not np.any(column.values[:100] > np.floor(column.values[:100]))


def is_measurement(column: Column) -> bool:
    """Whether a column holds numbers that, unlike serial numbers, cover their range unevenly."""
    if not is_whole(column):
        return column.kind == "number"
    distinct = np.unique(column.values[np.isfinite(column.values)])
    if len(distinct) < 3:
        return False
    return np.corrcoef(distinct / abs(distinct).max(), np.arange(len(distinct)))[0, 1] < 0.99


def id_cells(table: Table, name: str) -> pd.Series:
    """Return a column's cells in lower case, with every way to write a blank as a blank."""
    cells = table.written(name).str.strip().str.lower()
    return cells.mask(cells.isin(MISSING))


def cells_of(table: Table, column: Column, rows: Indices) -> Any:
    """Return a column's values at some rows, or an identifier's cells."""
    cells = id_cells(table, column.name).array if column.values is None else column.values
    return cells[rows]

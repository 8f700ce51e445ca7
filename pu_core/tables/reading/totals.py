"""Find the rows of totals and subtotals among a table's rows of data."""

import math
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pu_core.tables.formats.grid import Grid
from pu_core.tables.reading.columns import Column

_WORD = r"((grand |sub[- ]?)?total[se]?|sum|(zwischen)?summe|gesamt\w*|ergebnis|result|all)"
_NAMES_A_TOTAL = rf"(?i)^\W*{_WORD}\b|\b{_WORD}\W*$"
_NAMING_COLUMNS = 4  # The word stands in one of the first columns.
_SHARE_SUMMED = 0.1  # Among many columns, a few hold a sum by chance.


def total_rows(grid: Grid, columns: Sequence[Column]) -> np.ndarray:
    """Return a mask of the rows that add up others: named ones, or else the first or the last."""
    numbers = [column for column in columns if column.kind == "number" and column.mean]
    totals = np.zeros(len(grid.cells), bool)
    for column in columns[:_NAMING_COLUMNS] if grid.found.get("format") != "Parquet" else ():
        cells = grid.cells[column.name]
        may_hold_words = column.kind in ("category", "id") or column.missing
        if may_hold_words and cells.type in (pa.string(), pa.large_string()):
            named = pc.match_substring_regex(cells, _NAMES_A_TOTAL).fill_null(False).to_numpy()
            if named.any() and _are_totals(column, named, numbers):
                totals |= named
    for row in (0, -1) if len(totals) > 10 else ():
        filled = [column for column in numbers if not math.isnan(column.values[row])]
        totals[row] |= sum(_sums_the_rest(c, row) for c in filled) > _SHARE_SUMMED * len(filled)
    return totals


def _are_totals(column: Column, named: np.ndarray, numbers: list[Column]) -> bool:
    """Whether the rows named so are totals. "Total loss" and "Colgate Total" may be categories."""
    if column.kind == "category":
        # A spreadsheet writes "North Total" once, for the rows of "North".
        cells, levels = column.values[named], column.values.categories
        known = [cell.removesuffix(" Total") in levels for cell in cells if cell.endswith(" Total")]
        if cells.value_counts().max() == 1 and sum(known) > len(cells) / 2:
            return True
    filled = [c for c in numbers if not np.isnan(c.values[named]).all()]
    summed = sum(_share_of_sums(c.values, named) > 0.5 for c in filled)
    return summed > _SHARE_SUMMED * len(filled)


def _share_of_sums(values: np.ndarray, named: np.ndarray) -> float:
    """The share of the named rows that add up the rows since the last of them, or all the rows."""
    terms = np.where(named | ~np.isfinite(values), 0, values)
    starts, written = np.r_[0, np.flatnonzero(named)[:-1]], values[named]
    above = terms[: np.flatnonzero(named)[-1] + 1]
    sums, largest = np.add.reduceat(above, starts), np.maximum.reduceat(abs(above), starts)
    is_subtotal = np.isclose(written, sums, rtol=1e-3) & (abs(written) > largest)
    is_total = np.isclose(written, terms.sum(), rtol=1e-3) & (abs(written) > abs(terms).max())
    return float(np.mean(is_subtotal | is_total))


def _sums_the_rest(column: Column, row: int) -> bool:
    values, value = column.values, column.values[row]
    half = (column.mean or 0) * (len(values) - column.missing) / 2
    if not math.isclose(half, value, rel_tol=1e-6) or (distinct := len(np.unique(values))) < 10:
        return False
    return distinct > 0.9 * len(values) or abs(value) > np.nanmax(abs(np.delete(values, row)))

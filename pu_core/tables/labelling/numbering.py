"""Whole numbers that measure nothing: row counters, codes for categories, and counts of cases."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression
from scipy.special import chdtrc

from pu_core.plumbing.sampling import Indices, from_each_class
from pu_core.tables.labelling.ranks import is_whole, one_per_group, rank, sum_by_rank
from pu_core.tables.messages import ChoiceError, Note, listing, quote
from pu_core.tables.reading.columns import Column
from pu_core.tables.reading.table import Table

_ROWS_PER_CLASS = 5_000
_CHANCE = 1e-3  # of a false alarm in a table
_ROWS_PER_CODE = 5
_FEW_CODES = 12  # A curve through fewer values would fit any rates.
_COUNT = re.compile(r"(?i)n|freq(uency)?|counts?|cases")


def counts_rows(table: Table, column: Column) -> bool:
    """Whether a column holds the rows' serial numbers, which may have gaps."""
    if not is_whole(column) or table.n_rows - column.missing < max(30, 0.9 * table.n_rows):
        return False
    with np.errstate(all="ignore"):
        steps = np.diff(column.values)
    # Sorting by the label breaks the order in a few places. A first column may have been shuffled.
    in_order = min(np.sum(steps > 0), np.sum(steps < 0)) <= 3
    if not in_order and column is not table.columns[0]:
        return False
    steps = abs(steps) if in_order else np.diff(np.sort(column.values))
    n_equal, n_adjacent = np.sum(steps == 0), np.sum(steps == 1)
    # A measurement with so many values side by side would have half as many that are equal.
    return n_adjacent >= 20 + 10 * n_equal or (in_order and not (n_equal or is_measurement(column)))


def is_measurement(column: Column) -> bool:
    """Whether a column holds numbers that, unlike serial numbers, cover their range unevenly."""
    if not is_whole(column):
        return column.kind == "number"
    distinct = np.unique(column.values[np.isfinite(column.values)])
    if len(distinct) < 3:
        return False
    return np.corrcoef(distinct / abs(distinct).max(), np.arange(len(distinct)))[0, 1] < 0.99


def with_codes_as_categories(
    table: Table, rows: Indices, y: np.ndarray, group_ids: Indices, settled: Collection[object]
) -> Table:
    """Retype the numbers and identifiers that repeat, and predict much better as categories."""
    independent = one_per_group(group_ids, y) & (rows < table.n_rows)
    columns = [
        c
        for c in table.label_columns
        if c.name not in settled
        and c.name not in table.choices.get("kinds", {})
        and (c.kind == "id" or is_whole(c))
    ]
    if not (codes := _find_codes(table, columns, rows[independent], y[independent])):
        return table
    text = f"Took {listing(codes)} for codes of categories, which tell the classes apart."
    note = Note(text, "kinds", undo={name: table.column(name).kind for name in codes})
    table = table.with_kinds(dict.fromkeys(codes, "category"))
    return replace(table, notes=(*table.notes, note))


def _find_codes(table: Table, columns: list[Column], rows: Indices, y: np.ndarray) -> list[str]:
    sample = from_each_class(y, _ROWS_PER_CLASS)
    rows, y = rows[sample], y[sample]
    cells = {
        c.name: c.values[rows] if c.kind == "number" else table.written(c.name).array[rows]
        for c in columns
    }
    if not cells or np.ptp(y) == 0:
        return []
    ranks = rank(cells.values())
    sizes, sums = (sum_by_rank(ranks, w)[:, 1:] for w in (np.ones(len(y)), y - y.mean()))
    n_codes = ranks.max(axis=1)
    repeats = (n_codes > 2) & (n_codes * _ROWS_PER_CODE <= sizes.sum(axis=1))
    chi_square = (sums**2 / sizes.clip(min=1)).sum(axis=1) / y.var()
    telling = repeats & (chdtrc(n_codes - 1, chi_square) < _CHANCE / len(cells))
    return [
        name
        for name, size, total, is_telling in zip(cells, sizes, sums, telling, strict=True)
        if is_telling
        and (cells[name].dtype == "str" or _is_unordered(size[size > 0], total[size > 0] / y.std()))
    ]


def _is_unordered(sizes: np.ndarray, sums: np.ndarray) -> bool:
    """Whether the label's rate by value follows no trend or smooth curve, beyond chance."""
    rates, places = sums / sizes, np.cumsum(sizes) / sizes.sum()
    fits = [isotonic_regression(rates, weights=sizes, increasing=up).x for up in (True, False)]
    if len(sizes) > _FEW_CODES:
        fits.append(np.polynomial.Polynomial.fit(places, rates, 4, w=sizes**0.5)(places))
    unexplained, freedom = min(sizes @ (rates - fit) ** 2 for fit in fits), len(sizes) - 1
    is_much = unexplained - freedom > (sizes @ rates**2 - freedom) / 3
    # One value that most rows have, such as 0, is the mark of an amount.
    return is_much and chdtrc(freedom, unexplained) < _CHANCE and sizes.max() < sizes.sum() / 2


def refuse_frequencies(
    X: Any, table: Table, label: str, rows: Indices, wanted: Collection[str]
) -> None:
    """Refuse a contingency table, whose rows list each combination once with each class."""
    if not isinstance(X, pd.DataFrame) or not 1 < X.shape[1] <= 12 or len(X) > 10_000:
        return
    name = X.nunique().idxmax()
    counts, factors = X[name], X.drop(columns=name)
    if name in wanted or counts.dtype.kind != "f" or not ((counts % 1 == 0) & (counts >= 0)).all():
        return
    cell = factors.groupby(list(factors), dropna=False).ngroup().to_numpy()
    pairs = pd.DataFrame({"cell": cell, "class": table.written(label).array[rows]})
    if cell.max() >= 0.6 * len(X) or pairs.duplicated().any():
        return
    # A lone factor may be the subject, measured once in each class.
    are_crossed = factors.shape[1] > 1 and cell.max() >= factors.nunique().astype(float).prod() / 2
    if are_crossed or _COUNT.fullmatch(name):
        raise ChoiceError(
            f"{quote(name)} seems to count the rows, so that these {len(X):,} stand for "
            f"{counts.sum():,.0f} cases. Give each case a row of its own: in pandas, "
            f"frame.loc[frame.index.repeat(frame.pop({name!r}))]. If it is a measurement, "
            "include it.",
            "include",
        )

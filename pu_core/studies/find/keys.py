"""Keys that name a table's rows, and the search for those rows in a later version of the table.

A key is a stored format. It holds a hash of the row's identifier, hashes of its other cells in four
parts, and its number among identical rows. The label is no part of it.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from pandas.util import hash_array

from pu_core.plumbing.progress import heartbeat
from pu_core.plumbing.sampling import Indices
from pu_core.studies.find.search import labelled_among
from pu_core.tables import Table, Task, migrations

_PARTS, _DIGITS = 4, 10
_KEY = "k" + f"([0-9a-f]{{{_DIGITS}}})" * (1 + _PARTS) + r"-(\d{1,9})"
_DISTINCT = 0.99  # Columns identify rows if they tell this share of them apart.
_cached_hashes: WeakKeyDictionary[Table, dict[Any, np.ndarray]] = WeakKeyDictionary()


class KeyColumns(NamedTuple):
    """The columns that keys are made from. ``identifier`` is "" if there is none."""

    identifier: str
    others: tuple[str, ...]


def key_columns(task: Task) -> KeyColumns:
    """Return the first identifier that seldom repeats, and all the other columns but the label."""
    table = task.table
    names = [name for name in table.their_columns if name != task.label]
    identifiers = [task.key, *(column.name for column in table.columns if column.kind == "id")]
    for name in identifiers:
        if name in names and _seldom_repeats(table, name):
            return KeyColumns(name, tuple(other for other in names if other != name))
    return KeyColumns("", tuple(names))


def cell_hashes(table: Table, name: str) -> np.ndarray:
    """Hash a column's cells, with 0 for a blank. 7, 7.0 and "007" agree, whatever their kind."""
    heartbeat()
    column = next((column for column in table.columns if column.name == name), None)
    if column and column.kind in ("number", "date") and column.values is not None:
        return _number_hashes(column.values)
    if name not in table.grid.cells.column_names:
        return np.zeros(table.n_rows, np.uint64)
    codes, text = pd.factorize(table.written(name).fillna("").str.strip())
    is_number = text.str.fullmatch(r"(-?[0-9]{1,15}(\.[0-9]+)?)?")
    numbers = _number_hashes(pd.to_numeric(text.where(is_number)).to_numpy(float))
    return np.where(is_number, numbers, hash_array(text.to_numpy(object)))[codes]


def key_hashes(table: Table, columns: KeyColumns) -> np.ndarray:
    """Return the hashes in each row's key, as an array of shape (n_rows, 5)."""
    cache = _cached_hashes.setdefault(table, {})
    if columns not in cache:
        parts = [np.array([columns.identifier]), *np.array_split(columns.others, _PARTS)]
        hashes = np.zeros((table.n_rows, len(parts)), np.uint64)
        for j, names in enumerate(parts):
            for name in names:
                hashes[:, j] = hash_array(hashes[:, j]) + cell_hashes(table, str(name))
        cache[columns] = hashes % 16**_DIGITS
    return cache[columns]


def row_hashes(task: Task) -> np.ndarray:
    """Return a hash for each row, which only identical rows share."""
    return joined(key_hashes(task.table, key_columns(task)))


def keys_of(task: Task, rows: Any) -> list[str]:
    """Return the keys of some rows of the task's table."""
    return write_keys(key_hashes(task.table, key_columns(task))[rows], _copy_numbers(task)[rows])


def write_keys(hashes: np.ndarray, copies: Sequence[int] | np.ndarray) -> list[str]:
    digits = ("".join(f"{part:0{_DIGITS}x}" for part in row) for row in hashes.tolist())
    return [f"k{text}-{copy}" for text, copy in zip(digits, copies, strict=True)]


def find_keys(task: Task, keys: pd.Series, columns: KeyColumns) -> Indices:
    """Return the row that each key names, or -1. The keys were made from these ``columns``."""
    ours, parts = key_hashes(task.table, columns), keys.str.extract(f"^{_KEY}$")
    rows = migrations.find_old_keys(task, keys, row_hashes(task), _unlabelled_first(task))
    if (is_key := parts[0].notna().to_numpy()).any():
        theirs = parts[is_key].iloc[:, :-1].map(int, base=16).to_numpy(np.uint64)
        rows[is_key] = find_rows(task, theirs, ours, parts[is_key].iloc[:, -1].to_numpy(int))
    return rows


def find_rows(task: Task, theirs: np.ndarray, ours: np.ndarray, copies: Indices) -> Indices:
    """Return the table's row for each row of ``theirs``, or -1 if there is none or several.

    ``theirs`` and ``ours`` hold hashes, with the identifier's in the first column. Of rows that
    are identical in the table, ``copies`` says which is meant.
    """
    whole_row, our_copies = row_hashes(task), _copy_numbers(task)

    def look_up(columns: Any) -> Indices:
        wanted, held = joined(theirs[:, columns]), joined(ours[:, columns])
        clear = np.flatnonzero(pd.Series(whole_row).groupby(held).transform("nunique") == 1)
        index = pd.Index(held[clear] + our_copies[clear].astype(np.uint64))
        return np.r_[clear, -1][index.get_indexer(wanted + copies.astype(np.uint64))]

    rows = look_up(slice(None))
    if not (changed := rows < 0).any():
        return rows
    by_identifier = np.where(changed & (theirs[:, 0] != 0), look_up([0]), -1)
    if task.key and by_identifier.max() >= 0:
        return np.maximum(rows, by_identifier)
    # An export may number its rows afresh, and a spreadsheet respells identifiers and other cells.
    # Many of the changed rows then turn up by their remaining cells, which luck cannot explain.
    others = range(1, ours.shape[1])
    intact = [j for j in others if np.isin(theirs[changed, j], ours[:, j]).mean() > 0.8]
    by_cells = np.full(len(rows), -1)
    for columns in list(others), intact:
        n_distinct = len(pd.unique(joined(ours[:, columns])))
        if 2 * len(columns) > len(others) and n_distinct >= _DISTINCT * np.sum(our_copies == 0):
            by_cells = np.where(changed & (by_cells < 0), look_up(columns), by_cells)
    if (n_moved := np.sum((by_cells >= 0) & (by_cells != by_identifier))) > changed.sum() / 5:
        return np.maximum(rows, by_cells) if n_moved > 1 else rows
    found = by_identifier >= 0
    are_same = _are_same_rows(theirs[found, 1:], ours[:, 1:], by_identifier[found])
    return np.maximum(rows, by_identifier) if are_same else rows


def joined(hashes: np.ndarray) -> np.ndarray:
    """Combine each row's hashes into one that depends on their order."""
    total = np.zeros(len(hashes), np.uint64)
    for column in hashes.T:
        total = hash_array(total + column)
    return total


def _seldom_repeats(table: Table, name: str) -> bool:
    identifiers = key_hashes(table, KeyColumns(name, ()))[:, 0]
    return len(pd.unique(identifiers)) >= _DISTINCT * table.n_rows


def _are_same_rows(theirs: np.ndarray, ours: np.ndarray, rows: Indices) -> bool:
    """Say whether the cells are likelier those ``rows``, updated, than other rows with their names.

    Each column may have been updated throughout, or else in a tenth of its cells.
    """
    log_odds = 0.0
    for their_cells, our_cells in zip(theirs.T, ours.T, strict=True):
        codes = pd.factorize(our_cells)[0]
        luck = np.bincount(codes)[codes[rows]] / len(codes)
        evidence = np.log(0.1 + 0.9 * (their_cells == our_cells[rows]) / luck).sum()
        log_odds += np.logaddexp(evidence, 0) - np.log(2)
    return log_odds > np.log(0.4)


def _number_hashes(values: np.ndarray) -> np.ndarray:
    # Fractions count in single precision, since spreadsheets drop the last digits.
    with np.errstate(over="ignore", invalid="ignore"):
        values = np.where(values % 1 == 0, values, values.astype(np.float32)) + 0.0
    return np.where(np.isnan(values), 0, hash_array(values) + 1).astype(np.uint64)


def _copy_numbers(task: Task) -> Indices:
    in_order = pd.Series(row_hashes(task)).iloc[_unlabelled_first(task)]
    return in_order.groupby(in_order).cumcount().sort_index().to_numpy()


def _unlabelled_first(task: Task) -> Indices:
    rows = np.arange(task.table.n_rows)
    return np.argsort(np.isin(rows, labelled_among(task, rows)), kind="stable")

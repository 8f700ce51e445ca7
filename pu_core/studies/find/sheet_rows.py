"""Tell a table's rows apart, and find them again after the table or the sheet has changed."""

from collections.abc import Iterable
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from pu_core.plumbing.progress import heartbeat
from pu_core.plumbing.sampling import Indices
from pu_core.studies.find.search import labelled_among
from pu_core.studies.scored import identifier_of
from pu_core.tables import Table, Task
from pu_core.tables.reading.columns import fold

_COLUMNS_COMPARED = 100
_COPY_BITS = 20  # A digest ends in the number of its row among identical ones.
_hashes: WeakKeyDictionary[Table, dict[tuple[str, ...], np.ndarray]] = WeakKeyDictionary()


def our_column(sheet: Table, name: str) -> pd.Series | None:
    """Return the text of one of the columns that PU Lab adds, if the sheet has it."""
    found = [other for other in sheet.head(0) if fold(other) == name]
    return sheet.written(found[0]).fillna("").str.strip() if found else None


def values_of(table: Table, name: str, rows: Any = slice(None)) -> pd.Series:
    """Return a column as numbers if it holds numbers or dates, and else as folded text."""
    column = next((column for column in table.columns if column.name == name), None)
    if column and column.kind in ("number", "date"):
        return pd.Series(column.values[rows])
    text = table.written(name).iloc[rows].fillna("").reset_index(drop=True)
    # Identifiers lose their leading zeros.
    return text.str.strip().str.casefold().str.replace(r"^0+(\d+)$", r"\1", regex=True)


def row_digests(task: Task) -> np.ndarray:
    """Return a positive number for each row, made from its cells bar the label."""
    return _digests(task, _compared(task))


def row_names(task: Task) -> np.ndarray:
    """The same from the identifier alone, if there is one, so that other cells may change."""
    if key := _key_of(task):
        names = _digests(task, [key])
        if np.mean(names % 2**_COPY_BITS > 1) < 0.01:  # It is seldom repeated.
            return names
    return row_digests(task)


def find_rows(sheet: Table, task: Task) -> Indices:
    """Return the table's row for each line of a sheet, or else minus the line's digest.

    A line is looked for by its ``pu_id``, its identifier, its place and its cells, in that order.
    """
    table, key = task.table, _key_of(task)
    ids, places = _ids(sheet), _places(sheet, table.n_rows)
    rows = _by_digest(ids, places, row_digests(task)) if ids.any() else np.full(len(ids), -1)
    if (rows >= 0).all():
        return rows
    names = [name for name in _compared(task) if name in sheet.their_columns]
    kinds = {c.name: c.kind for c in table.columns if c.name in names}
    typed = sheet.retyped({name: kinds.get(name, "id") for name in names}, like=table)
    theirs, ours = (pd.DataFrame({n: values_of(one, n) for n in names}) for one in (typed, table))

    def by_key() -> Indices:
        found = _by_cells(theirs[[key]], ours[[key]], task) if key in names else rows
        # A column that was only proposed may number the rows afresh in each export.
        return found if task.key else _confirmed(found, theirs, ours)

    def by_place() -> Indices:
        found = _confirmed(places, theirs, ours)
        return found if np.mean(found >= 0) > 0.8 else rows

    def by_most_cells() -> Indices:
        """Pass over columns that were respelt or brought up to date, and a key that finds few."""
        kept = [n for n in names if n != key and _occurs(theirs[n], ours[n]).mean() > 0.8]
        kept += [key] if key in names and np.mean(rows >= 0) > 0.1 else []
        return _by_cells(theirs[kept], ours[kept], task) if 2 * len(kept) >= len(names) else rows

    if names:
        for way in by_key, by_place, partial(_by_cells, theirs, ours, task), by_most_cells:
            if (rows < 0).any():
                found = way()
                rows = np.where((rows < 0) & ~np.isin(found, rows), found, rows)
    elif not ids.any() and len(sheet.their_columns) <= 1:  # One may be the checker's notes.
        rows = places
    made_up = _numbered(_hash([*map(theirs.get, names), pd.Series(places, name="")]))
    return np.where(rows >= 0, rows, -np.where(ids > 0, ids, made_up))


def _compared(task: Task) -> list[str]:
    names = [name for name in task.table.their_columns if name != task.label]
    return list(dict.fromkeys(filter(None, [*names[:_COLUMNS_COMPARED], _key_of(task)])))


def _key_of(task: Task) -> str | None:
    return task.key or identifier_of(task.table)


def _digests(task: Task, names: list[str]) -> np.ndarray:
    known, table = _hashes.setdefault(task.table, {}), task.table
    if (hashes := known.get(tuple(names))) is None:
        hashes = known[tuple(names)] = _hash(values_of(table, name) for name in names)
    order, digests = _unlabelled_first(task), np.empty_like(hashes)
    digests[order] = _numbered(hashes[order])
    return digests


def _hash(columns: Iterable[pd.Series]) -> np.ndarray:
    """Hash each row, whatever the order of the columns. Fractions count in single precision."""
    total: Any = 0
    for values in columns:
        heartbeat()
        if values.dtype.kind == "f":
            values = values.where(values % 1 == 0, values.astype("float32")) + 0.0
        salt = pd.util.hash_array(np.array([values.name], object))
        cells = pd.util.hash_pandas_object(
            values.fillna(np.inf) if values.hasnans else values, False
        )
        total = total + pd.util.hash_array(cells.to_numpy() ^ salt)
    return (total >> (_COPY_BITS + 2) << _COPY_BITS).astype(np.int64) + 1


def _numbered(hashes: np.ndarray) -> np.ndarray:
    return hashes + pd.Series(hashes).groupby(hashes).cumcount().to_numpy()


def _unlabelled_first(task: Task) -> Indices:
    """The order in which identical rows are taken."""
    rows = np.arange(task.table.n_rows)
    return np.argsort(np.isin(rows, labelled_among(task, rows)), kind="stable")


def _ids(sheet: Table) -> np.ndarray:
    if (written := our_column(sheet, "pu_id")) is None:
        return np.zeros(sheet.n_rows, np.int64)
    digits = written.str.lower().str.extract(r"^r([0-3][0-9a-f]{15})$")[0].fillna("0")
    return np.array([int(text, 16) for text in digits], np.int64)


def _places(sheet: Table, n_rows: int) -> Indices:
    if (written := our_column(sheet, "pu_row")) is None:
        return np.full(sheet.n_rows, -1)
    digits = written.str.replace(r"[.,]0{1,2}$|[.,'\s\xa0](?=\d{3})", "", regex=True)
    numbers = pd.to_numeric(digits, errors="coerce").astype(float)
    return (numbers.where(numbers.between(1, n_rows) & (numbers % 1 == 0), 0) - 1).to_numpy(int)


def _by_digest(ids: np.ndarray, places: Indices, digests: np.ndarray) -> Indices:
    """While no row has moved, its place tells it from its copies better than its number does."""
    if np.all((places >= 0) & (digests[places] >> _COPY_BITS == ids >> _COPY_BITS)):
        return places.copy()
    return pd.Index(digests).get_indexer(ids)


def _by_cells(theirs: pd.DataFrame, ours: pd.DataFrame, task: Task) -> Indices:
    """Return -1 where no one row has these cells. Identical rows go in turn."""
    rows = _unlabelled_first(task)
    hashes, wanted = (_hash(map(frame.get, frame)) for frame in (ours, theirs))
    hashes = pd.Series(hashes[rows])
    if len(ours.columns) < len(_compared(task)):  # Rows that agree here may differ elsewhere.
        rows = np.where(hashes.duplicated(keep=False), -1, rows)
    found = pd.Index(_numbered(hashes.to_numpy())).get_indexer(_numbered(wanted))
    return np.r_[rows, -1][found]


def _confirmed(rows: Indices, theirs: pd.DataFrame, table: pd.DataFrame) -> Indices:
    """Return -1 for those ``rows`` that differ too much to have been respelt or corrected."""
    if not (found := rows >= 0).any():
        return rows
    theirs, ours = theirs[found].reset_index(drop=True), table.iloc[rows[found]]
    ours = ours.reset_index(drop=True)
    agrees = pd.DataFrame({name: _agree(theirs[name], ours[name]) for name in ours}, dtype=bool)
    differs = ~agrees
    for name in ours.select_dtypes(exclude=float):
        # Text that no row has was made by a spreadsheet: a date from "3-5", or a local word.
        differs[name] &= _occurs(theirs[name], table[name])
    # A column that differs throughout, among more that do not, was reformatted: as a percentage,
    # say. Numbers then keep their order.
    throughout = [name for name in differs if differs[name].mean() > 0.8]
    if len(throughout) < len(differs.columns) / 2:
        ranks, their_ranks = (
            frame[throughout].select_dtypes(float).rank() for frame in (ours, theirs)
        )
        reordered = ranks.columns[(ranks - their_ranks).abs().mean() > len(ranks) / 10]
        differs = differs.drop(columns=list(set(throughout) - set(reordered)))
    # That two rows share a column's commonest value says little.
    usual = {name: table[name].value_counts(dropna=False).index[0] for name in table}
    rare = ours.notna() & (ours != pd.Series(usual))
    found[found] = agrees.all(axis=1) | ((agrees & rare).sum(axis=1) > differs.sum(axis=1))
    return np.where(found, rows, -1)


def _occurs(cells: pd.Series, column: pd.Series) -> np.ndarray:
    """As ``isin``, which takes seconds over a long column of text."""
    return pd.Index(column.unique()).get_indexer(cells) >= 0


def _agree(theirs: pd.Series, ours: pd.Series) -> Any:
    if ours.dtype.kind != "f":
        return theirs == ours
    # A spreadsheet saves as many decimals as it shows.
    shown = [np.isclose(theirs, ours.round(n), 1e-8, 0, equal_nan=True) for n in range(12)]
    return np.any(shown, axis=0) | np.isclose(theirs, ours, 1e-8, 0)

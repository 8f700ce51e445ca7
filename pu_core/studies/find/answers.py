"""The one model of answers: each is a row's key, yes or no, and a time. The latest stands.

A key is a stored format. It holds a hash of the row's identifier, hashes of its other cells in four
parts, and its number among identical rows. The label is no part of it.

Answers are held in a frame, with a line for each. ``row`` is the row's position in the table, or -1
if it matches none; ``key`` and ``source`` then say what it was for and where it came from.
``answer`` is 1, 0, `WITHDRAWN`, or NaN for a blank, which never replaces anything. ``round`` is
`REVIEW`, the name of a draw, or "" for a row picked by hand, and ``chance`` is a drawn row's chance
of being drawn.

``time`` says when the answer was given. No sheet records that, so its new answers count as given
just after all those that were known when it was made. The page uses the browser's clock.
"""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from pandas.util import hash_array

from pu_core.plumbing.progress import heartbeat
from pu_core.plumbing.sampling import Indices
from pu_core.tables import Table, Task, migrations
from pu_core.tables.added import is_ours

WITHDRAWN, REVIEW = -1, "review"
_NUMBERS = {"answer": np.nan, "time": 0.0, "chance": np.nan}
_TEXT = {"round": "", "key": "", "source": ""}
_PARTS, _DIGITS = 4, 10
_KEY = "k" + f"([0-9a-f]{{{_DIGITS}}})" * (1 + _PARTS) + r"-(\d{1,9})"
_DISTINCT = 0.99  # Columns identify rows if they tell this share of them apart.
_cached_hashes: WeakKeyDictionary[Table, dict[Any, np.ndarray]] = WeakKeyDictionary()


def make_answers(row: Any = (), **columns: Any) -> pd.DataFrame:
    """Return lines for some rows. They are blank, unless ``columns`` say otherwise."""
    lines = pd.DataFrame({"row": np.asarray(row, int), **_NUMBERS, **_TEXT, **columns})
    return lines.astype(dict.fromkeys(_NUMBERS, float) | dict.fromkeys(_TEXT, str))


def latest(*parts: pd.DataFrame) -> pd.DataFrame:
    """Return one line for each row, with its latest answer, in the order of answering.

    At equal times the last line stands. A line with no time is as late as those before it.
    """
    lines = pd.concat([make_answers(), *parts], ignore_index=True)
    lines["time"] = lines.time.fillna(lines.time.cummax().ffill()).fillna(0)
    lines = lines.sort_values("time", kind="stable", ignore_index=True)
    subject = lines.key.where(lines.row < 0, lines.row.astype(str))
    standing = lines.groupby(subject)[["answer", "time"]].transform("last")
    # A row that was drawn stays in its draw, wherever it was answered.
    preferred = np.lexsort([lines.answer.isna(), lines.chance.isna()])
    kept = subject.iloc[preferred].drop_duplicates().index.sort_values()
    lines = lines.assign(answer=standing.answer.replace(WITHDRAWN, np.nan), time=standing.time)
    return lines.loc[kept].sort_values("time", kind="stable", ignore_index=True)


def next_time(answers: pd.DataFrame) -> int:
    """Return the first time that is later than every answer's."""
    return round(np.nanmax(answers.time.to_numpy(), initial=0)) + 1


def unmatched(answers: pd.DataFrame) -> pd.DataFrame:
    """Return the answers that match no row of the table."""
    return answers[(answers.row < 0) & answers.answer.notna()]


def labelled_rows(task: Task) -> Indices:
    """Return the table's rows that are known positives or known negatives."""
    return np.union1d(task.rows[task.y == 1], task.negatives).astype(int)


def with_new_labels(answers: pd.DataFrame, task: Task) -> pd.DataFrame:
    """Add as answers the labels of rows that were unlabelled when they were drawn or ranked."""
    labelled = labelled_rows(task)
    rows = np.intersect1d(labelled, answers.row[answers.chance.notna()])
    for name in task.table.head(0):
        if name.startswith("pu_rank") and is_ours(name):
            ranked = (task.table.written(name).fillna("").str.strip() != "").to_numpy()
            # If the rows without a rank are not labelled, that search was for another label.
            if ranked.all() or np.isin(np.flatnonzero(~ranked), labelled).mean() > 0.5:
                rows = np.union1d(rows, np.intersect1d(labelled, np.flatnonzero(ranked)))
    return latest(make_answers(rows, answer=np.isin(rows, task.rows[task.y == 1])), answers)


def key_columns(task: Task) -> list[str]:
    """Name a key's columns: the first identifier that seldom repeats, or "", and then the rest."""
    table = task.table
    names = [name for name in table.their_columns if name != task.label]
    for name in task.key, *(column.name for column in table.columns if column.kind == "id"):
        if name in names and _are_distinct(key_hashes(table, [name]), table.n_rows):
            return [name, *(other for other in names if other != name)]
    return ["", *names]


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


def key_hashes(table: Table, columns: list[str]) -> np.ndarray:
    """Return the hashes in each row's key, as an array of shape (n_rows, 5)."""
    cache = _cached_hashes.setdefault(table, {})
    if tuple(columns) not in cache:
        parts = [np.array(columns[:1]), *np.array_split(columns[1:], _PARTS)]
        hashes = np.zeros((table.n_rows, len(parts)), np.uint64)
        for j, names in enumerate(parts):
            for name in names:
                hashes[:, j] = hash_array(hashes[:, j]) + cell_hashes(table, str(name))
        cache[tuple(columns)] = hashes % 16**_DIGITS
    return cache[tuple(columns)]


def row_hashes(task: Task) -> np.ndarray:
    """Return a hash for each row, which only identical rows share."""
    return joined(key_hashes(task.table, key_columns(task)))


def checksum(task: Task, rows: slice = slice(None)) -> int:
    """Sum the hashes of the rows' identifiers, or else of their cells."""
    columns = key_columns(task)
    hashes = key_hashes(task.table, columns)[rows]
    return int(joined(hashes[:, :1] if columns[0] else hashes).sum() % 10**9)


def keys_of(task: Task, lines: pd.DataFrame) -> np.ndarray:
    """Return the key of each line's row. A line that matches no row keeps the key that it has."""
    hashes, copies = key_hashes(task.table, key_columns(task)), _copy_numbers(task)
    return np.where(lines.row < 0, lines.key, write_keys(hashes[lines.row], copies[lines.row]))


def write_keys(hashes: np.ndarray, copies: Indices) -> list[str]:
    digits = ("".join(f"{part:0{_DIGITS}x}" for part in row) for row in hashes.tolist())
    return [f"k{text}-{copy}" for text, copy in zip(digits, copies, strict=True)]


def find_keys(task: Task, keys: pd.Series, columns: list[str]) -> Indices:
    """Return the row that each key names, or -1. The keys were made from these ``columns``."""
    ours, parts = key_hashes(task.table, columns), keys.str.extract(f"^{_KEY}$")
    rows = migrations.find_old_keys(task, keys, row_hashes(task), labelled_rows(task))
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
    by_cells, n_different = np.full(len(rows), -1), np.sum(our_copies == 0)
    for columns in list(others), intact:
        if 2 * len(columns) > len(others) and _are_distinct(ours[:, columns], n_different):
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


def _are_distinct(hashes: np.ndarray, n_rows: int) -> bool:
    return len(pd.unique(joined(hashes))) >= _DISTINCT * n_rows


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
    """Number each row among those identical to it, from 0 and the unlabelled first."""
    is_labelled = pd.Series(np.isin(np.arange(task.table.n_rows), labelled_rows(task)))
    return is_labelled.groupby(row_hashes(task)).rank(method="first").to_numpy(int) - 1

"""Rows that belong together: those of one customer, or of one stretch of time."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pu_core.counting.dependence import agreement, row_weights, run_length
from pu_core.plumbing.sampling import Indices
from pu_core.tables.labelling.keys import find_key, stems
from pu_core.tables.labelling.matching import pair_names
from pu_core.tables.labelling.ranks import identifier_cells
from pu_core.tables.messages import ChoiceError, Note, quote
from pu_core.tables.reading.columns import Column
from pu_core.tables.reading.table import Table

CLOCK_NAME = re.compile(
    r"(?i)(?<![a-z])(time|timestamp|epoch|step|hour|day|week|month|year|period)(?![a-z])"
)
_BIRTH = re.compile(r"birth|born|dob", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Groups:
    """A number for each row of the table, or -1 for a row on its own. Time's numbers rise."""

    column: str
    codes: Indices
    names: pd.Index | None = None  # of the numbers; stretches of time have none

    @property
    def in_time(self) -> bool:
        return self.names is None

    def of(self, rows: np.ndarray) -> Indices:
        """Return the numbers of some rows. Those past the table's end are on their own."""
        return np.append(self.codes, -1)[np.minimum(rows, len(self.codes))]

    def numbered(self, rows: np.ndarray) -> Indices:
        """Number the groups of some rows from 0, with one for each row on its own."""
        codes = self.of(rows)
        return pd.factorize(np.where(codes < 0, -1 - np.arange(len(rows)), codes))[0]

    def find(self, other: Table) -> Indices:
        """Return the number of the group that each row of another table names, or -1."""
        name = pair_names([self.column], other.their_columns).get(self.column)
        if self.names is None or name is None:
            return np.full(other.n_rows, -1)
        cells = identifier_cells(other, name)
        whole, stem = (self.names.get_indexer(c) for c in (cells, stems(cells)))
        return np.where(whole < 0, stem, whole)

    def gives_away(self, rows: np.ndarray, y: np.ndarray, other: Table) -> np.ndarray:
        """Mark another table's rows that share a group with ours, if a group's labels are alike."""
        if agreement(y, self.numbered(rows)) < 0.1:
            return np.zeros(other.n_rows, dtype=bool)
        return np.isin(self.find(other), np.setdiff1d(self.of(rows), -1))

    @property
    def reason(self) -> str:
        return "the label runs in stretches of time" if self.in_time else "rows come in groups"

    @property
    def rule(self) -> str:
        """How the folds are made, as a sentence."""
        if self.in_time:
            return f"Folds are consecutive periods of {quote(self.column)}."
        return f"Rows that belong together by {quote(self.column)} share a fold."


def group_ids(groups: Groups | None, rows: np.ndarray) -> Indices:
    """Number the groups of some rows. With no groups, each row is one."""
    return groups.numbered(rows) if groups else np.arange(len(rows))


def choose_groups(
    table: Table, rows: np.ndarray, y: np.ndarray, given: object, label: str
) -> tuple[Groups | None, list[Note]]:
    """Group by the column that is ``given``, or else by the one whose groups agree best."""
    if given == "":
        return None, []
    if given is not None:
        return _given_groups(table, table.column(given, "group"), rows, y, label), []
    runs = (_periods(name, times, rows, y, 2) for name, times in clocks(table, label).items())
    found = list(filter(None, runs))
    if key := find_key(table, rows, y, label):
        found.insert(0, Groups(key[0], *pd.factorize(key[1])))
    best = max(found, key=lambda groups: agreement(y, groups.numbered(rows)), default=None)
    if best is None:
        return None, []
    worth = row_weights(y, best.numbered(rows)).sum()
    why = best.reason.capitalize()
    text = f"{why}, so the {len(y):,} rows count as about {worth:,.0f} independent ones."
    matters = bool(worth < 0.9 * len(y))
    return best, [Note(f"{text} {best.rule}" if matters else best.rule, "group", matters, undo="")]


def clocks(table: Table, label: str) -> dict[str, np.ndarray]:
    """Return the columns that may say when a row arose: dates, and sorted numbers such as "day"."""
    found = {}
    for column in table.columns:
        if column.name == label or column.missing > table.n_rows / 10 or _BIRTH.search(column.name):
            continue
        if column.kind == "date":
            found[column.name] = column.values
        elif column.kind in ("number", "id") and CLOCK_NAME.search(column.name):
            values = _numbers(table, column).dropna()
            if values.is_monotonic_increasing or values.is_monotonic_decreasing:
                found[column.name] = values.reindex(range(table.n_rows)).to_numpy(float)
    return found


def _numbers(table: Table, column: Column) -> pd.Series:
    if column.kind in ("number", "date"):
        return pd.Series(column.values)
    return pd.to_numeric(table.written(column.name), errors="coerce")


def _given_groups(
    table: Table, column: Column, rows: np.ndarray, y: np.ndarray, label: str
) -> Groups:
    name = column.name
    if name == label or len(table.label_columns) == 1:
        raise ChoiceError(
            f"{quote(name)} cannot say which rows belong together. Choose an identifier or a date.",
            "group",
        )
    times = _numbers(table, column).to_numpy(float)
    if column.kind != "date" and name not in clocks(table, label) and not np.any(times % 1 > 0):
        cells = identifier_cells(table, name)
        for keys in cells, stems(cells):
            groups = Groups(name, *pd.factorize(keys))
            repeats = groups.numbered(rows).max() + 1 < len(rows)
            if repeats and (groups.codes.max() > 0 or cells.nunique() == 1):
                return groups
        if np.isnan(times).mean() > 0.5:
            raise ChoiceError(
                f"No two rows have the same {quote(name)}, so it groups nothing. Choose an "
                "identifier that repeats, or a date.",
                "group",
            )
    stretches = _periods(name, times, rows, y, 1)
    assert stretches
    return stretches


def _periods(
    name: str, times: np.ndarray, rows: np.ndarray, y: np.ndarray, shortest: int
) -> Groups | None:
    """Cut time into stretches as long as the label's runs. Rows of one moment stay together."""
    dated = ~np.isnan(np.append(times, np.nan)[np.minimum(rows, len(times))])
    rows, y = rows[dated], y[dated]
    # Ties are broken at random, because files are often sorted by label.
    order = np.lexsort([np.random.default_rng(0).random(len(y)), times[rows]])
    if (length := run_length(y[order])) < shortest:
        return None
    codes = np.searchsorted(times[rows[order]], times) // length
    return Groups(name, np.where(np.isnan(times), -1, codes))

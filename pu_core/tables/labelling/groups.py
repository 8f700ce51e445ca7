"""Rows that belong together: those of one key, such as a customer, or of one stretch of time."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pu_core.counting.dependence import agreement, row_weights, run_length
from pu_core.plumbing.sampling import Indices
from pu_core.tables.labelling.matching import pair_names
from pu_core.tables.labelling.ranks import id_cells, is_measurement, is_whole, rank, sum_by_rank
from pu_core.tables.messages import AmbiguityError, ChoiceError, Note, quote
from pu_core.tables.reading.columns import Column
from pu_core.tables.reading.table import Table

CLOCK_NAME = re.compile(
    r"(?i)(?<![a-z])(time|timestamp|epoch|step|hour|day|week|month|year|period)(?![a-z])"
)
_BIRTH = re.compile(r"birth|born|dob", re.IGNORECASE)
_ROWS, _CELLS, _PAIRS, _COLUMNS, _CANDIDATES = 20_000, 1_000_000, 400, 200, 20  # the most looked at
_KINDS = ("number", "category", "id")
_ALIKE = 0.63  # of the distance between neighbours: an intraclass correlation of 0.6
_PEOPLE = "patient|subject|participant|person|customer|client|user|student|employee|speaker|author"
_THINGS = "account|member|household|family|animal|device|machine|engine|unit|session|batch|company"
_OWNER = re.compile(
    rf"(?i)id|({_PEOPLE})\W*|({_PEOPLE}|{_THINGS})[\W_]*(id|no|nr|num|number|name)\W*"
)
_SUFFIX = r"[\W_]\d{1,3}(?:\.[a-z]\w{1,3})?$"  # as in "S01_3" or "S01_3.wav"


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
        cells = id_cells(other, name)
        whole, stem = (self.names.get_indexer(c) for c in (cells, _stems(cells)))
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
        return _given_groups(table, table.column(given, "group").name, rows, y, label), []
    periods = [_periods(name, times, rows, y, 2) for name, times in clocks(table, label).items()]
    found = filter(None, [_find_key(table, rows, y, label), *periods])
    best = max(found, key=lambda groups: agreement(y, groups.numbered(rows)), default=None)
    if best is None:
        return None, []
    _ask_if_it_may_be_a_category(table.column(best.column), agreement(y, best.numbered(rows)))
    worth = row_weights(y, best.numbered(rows)).sum()
    why = best.reason.capitalize()
    text = f"{why}, so the {len(y):,} rows count as about {worth:,.0f} independent ones."
    matters = bool(worth < 0.9 * len(y))
    return best, [Note(f"{text} {best.rule}" if matters else best.rule, "group", matters, undo="")]


def _ask_if_it_may_be_a_category(key: Column, label_agreement: float) -> None:
    """A job sets the salary and sways the label, as a customer does. Only the user knows which."""
    if key.kind == "category" and 0.5 < label_agreement < 0.75 and not _OWNER.fullmatch(key.name):
        question = f"Will the rows to be predicted have new values of {quote(key.name)}?"
        choices = {key.name: "Yes, as with new customers", "": "No, it is a category"}
        raise AmbiguityError(question, "group", choices)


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


def _given_groups(table: Table, name: str, rows: Indices, y: Indices, label: str) -> Groups | None:
    """Group by a column's values if they repeat, and otherwise take it for time."""
    column, remedy = table.column(name), "Choose an identifier that repeats, or a date."
    if name == label or len(table.label_columns) == 1:
        raise ChoiceError(f"{quote(name)} cannot say which rows belong together. {remedy}", "group")
    times = _numbers(table, column).to_numpy(float)
    if column.kind != "date" and name not in clocks(table, label) and not np.any(times % 1 > 0):
        cells = id_cells(table, name)
        for keys in cells, _stems(cells):
            groups = Groups(name, *pd.factorize(keys))
            repeats = groups.numbered(rows).max() + 1 < len(rows)
            if repeats and (groups.codes.max() > 0 or cells.nunique() == 1):
                return groups
        if np.isnan(times).mean() > 0.5:
            raise ChoiceError(f"No two rows have the same {quote(name)}. {remedy}", "group")
    return _periods(name, times, rows, y, 1)


def _periods(name: str, times: np.ndarray, rows: Indices, y: Indices, least: int) -> Groups | None:
    """Cut time into stretches as long as the label's runs, if those have the ``least`` length."""
    dated = ~np.isnan(np.append(times, np.nan)[np.minimum(rows, len(times))])
    rows, y = rows[dated], y[dated]
    # Ties are broken at random, because files are often sorted by label.
    order = np.lexsort([np.random.default_rng(0).random(len(y)), times[rows]])
    if (length := run_length(y[order])) < least:
        return None
    codes = np.searchsorted(times[rows[order]], times) // length
    return Groups(name, np.where(np.isnan(times), -1, codes))


def _find_key(table: Table, rows: Indices, y: np.ndarray, label: str) -> Groups | None:
    """Group by a column within whose values the label and the other columns are alike.

    Rows with *neighbouring* values are the comparison, since those are alike too if the column is
    a measurement. Of nested keys, the coarsest is taken.
    """
    theirs = set(table.their_columns) - {label}
    columns = [c for c in table.label_columns if c.name in theirs and c.kind in _KINDS]
    own = np.flatnonzero(rows < table.n_rows)
    if not columns or not y[own].any():
        return None
    size = np.clip(_CELLS // len(columns), 1_000, _ROWS)
    sample = np.random.default_rng(0).choice(own, min(size, len(own)), replace=False)
    rows, y, sampled = rows[sample], y[sample], len(sample) / len(own)
    ids = {c.name: id_cells(table, c.name) for c in columns if c.kind == "id"}
    # An identifier that is nearly unique, and numbered throughout, repeats in its stem.
    stemmed = [n for n, c in ids.items() if c[:: len(c) // 100 + 1].str.contains(_SUFFIX).all()]
    stemmed = [name for name in stemmed if ids[name].nunique() > 0.98 * ids[name].count()]
    ids |= {name: _stems(ids[name]) for name in stemmed}
    ranks = rank(ids[c.name].array[rows] if c.kind == "id" else c.values[rows] for c in columns)
    is_id = np.array([column.kind == "id" for column in columns])
    is_plain_id = is_id & [column.name not in stemmed for column in columns]
    is_code = np.array([c.kind != "number" or is_whole(c) for c in columns])
    is_named = np.array([bool(_OWNER.fullmatch(column.name)) for column in columns])

    def keys_among(at: Indices, rows: Indices) -> list[int]:
        """Return which of the columns ``at`` are keys of these rows of the sample, finest first."""
        n_values, repeats, agreement, is_spread = _repetition(ranks[np.ix_(at, rows)], y[rows])
        # Names settle what the other columns cannot. An identifier with many rows to each of its
        # values may be a category, and one among the rows of a finer key must show in the label.
        is_sparse = is_plain_id[at] & (repeats < 0.8) & ((agreement > 0.1) | (len(rows) == len(y)))
        by_name = is_sparse | (is_named[at] & (n_values > 5) & ((agreement > 0.1) | is_sparse))
        by_name &= repeats >= 0.02 * sampled
        may_be = is_spread & (repeats >= 0.2 * sampled) & (agreement > 0.1)
        may_be &= is_code[at] | (agreement > 0.5)
        likeliest = np.lexsort([-agreement.round(1), ~is_id[at], ~by_name])
        found = []
        for i in likeliest[(by_name | may_be)[likeliest]][:_CANDIDATES]:
            others = np.setdiff1d(np.flatnonzero(~is_id), at[i])[:_COLUMNS]
            cells = ranks[np.ix_([at[i], *others], rows)]
            if by_name[i] or _is_key(cells[0], cells[1:], y[rows], agreement[i]):
                found.append(i)
        # A customer's income may give much the same groups as their number.
        found.sort(key=lambda i: (not by_name[i], is_measurement(columns[at[i]]), -n_values[i]))
        return list(at[found])

    found, name = keys_among(np.arange(len(columns)), np.arange(len(y))), None
    while found:
        best, *coarser = found
        name, one_each = columns[best].name, np.unique(ranks[best], return_index=True)[1]
        found = keys_among(np.array(coarser), one_each) if coarser else []
    if name is None:
        return None
    return Groups(name, *pd.factorize(ids[name] if name in ids else id_cells(table, name)))


def _stems(cells: pd.Series) -> pd.Series:
    """Take off the number of a recording or visit: "s01" of "s01_3.wav"."""
    return cells.str.replace(_SUFFIX, "", regex=True)


def _repetition(ranks: Indices, y: np.ndarray) -> tuple[np.ndarray, ...]:
    """Describe the groups that each column would make.

    Returns their number, the share of rows that repeat a value, the label's correlation within
    them, and whether they are many, with none that holds a large share of the rows.
    """
    sizes, positives = (sum_by_rank(ranks, weights)[:, 1:] for weights in (np.ones(len(y)), y))
    n_values = (sizes > 0).sum(axis=1)
    n_repeats = sizes.sum(axis=1) - n_values
    within = (positives * (1 - positives / sizes.clip(min=1))).sum(axis=1) / n_repeats.clip(min=1)
    is_spread = (n_values >= 10) & (sizes.max(axis=1, initial=0) <= len(y) / 4)
    return n_values, n_repeats / len(y), 1 - within / max(y.var(), 1e-9), is_spread


def _is_key(key: Indices, others: Indices, y: np.ndarray, agreement: float) -> bool:
    """Whether two rows with one value of ``key`` are much closer than two with adjacent values."""
    order = np.argsort(key, kind="stable")[np.sum(key == 0) :]
    _, start, group, size = np.unique_all(key[order])
    place = np.arange(len(order)) - start[group]
    first = np.flatnonzero(place + 1 < size[group])
    first = first[np.argsort(place[first], kind="stable")[:_PAIRS]]  # evenly from the groups
    # Copies of a row would make a key of every column. They are kept together anyway.
    first = first[(others[:, order[first]] != others[:, order[first + 1]]).any(axis=0)]
    if len(first) < 10:
        return False
    adjacent = (group[first] + 1) % len(size)
    partners = first + 1, start[adjacent] + place[first] % size[adjacent]
    cells = np.vstack([y, others])[:, order]
    near, far = (abs(cells[:, first] - cells[:, partner]) for partner in partners)
    is_sure = (far - near).mean(axis=1) > 4 * (far - near).std(axis=1) / np.sqrt(len(first))
    is_alike = is_sure & (near.mean(axis=1) < _ALIKE * far.mean(axis=1))
    n_alike = is_alike[1:].sum()
    most_are_alike = n_alike >= max(3, len(others) / 2)
    # A few values, or one class in a few, may be kinds of thing such as species.
    n_by_class = [len(set(key[y == k])) for k in (0, 1)]
    if len(size) <= 20 or min(n_by_class) < 5:
        return most_are_alike and agreement > 0.9 and min(n_by_class) > 1
    least_agreement = 0.5 if n_alike >= 2 else 0.9
    return most_are_alike or (is_alike.any() and agreement > least_agreement)

"""Rows that belong together: those of one customer, or of one stretch of time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pu_core.counting.dependence import agreement, row_weights, run_length
from pu_core.plumbing.sampling import Indices
from pu_core.tables.added import is_ours
from pu_core.tables.labelling.matching import pair_names
from pu_core.tables.messages import ChoiceError, Note, quote
from pu_core.tables.reading.columns import Column
from pu_core.tables.reading.numerals import MISSING
from pu_core.tables.reading.table import Table

_PEOPLE = "patient|subject|participant|person|customer|client|user|student|employee|speaker|author"
_THINGS = "account|member|household|family|animal|device|machine|engine|unit|session|batch|company"
_NUMBER = r"[\W_]*(id|no|nr|nbr|num|number|nummer|name|code|ref)"
_OWNER = re.compile(f"(?i)name|({_PEOPLE})({_NUMBER}|.?#)?|({_THINGS}){_NUMBER}")
_CODE = re.compile(f"(?i){_THINGS}|.+{_NUMBER}")
_CLOCK = re.compile(
    r"(?i)(?<![a-z])(time|timestamp|epoch|step|hour|day|week|month|year|period)(?![a-z])"
)
_BIRTH = re.compile(r"birth|born|dob", re.IGNORECASE)
_COUNTER = r"[\W_]\d{1,3}(?:\.[a-z]\w{1,3})?$"  # as in "S01_3" or "S01_3.wav"
_LEAST_REPEATS = 0.02  # of the rows: fewer are slips
# The values that a column must have, and how far a group's labels must agree, for it to be
# proposed. The less surely it is an identifier, the likelier it is a feature.
_IDENTIFIER, _NAMED, _CODED, _WORDED = (2, 0.0), (6, 0.1), (21, 0.5), (21, 0.9)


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
        cells = _cells(other, name)
        whole, stem = (self.names.get_indexer(c) for c in (cells, _stems(cells)))
        return np.where(whole < 0, stem, whole)

    @property
    def rule(self) -> str:
        if self.in_time:
            return f"Folds are consecutive periods of {quote(self.column)}."
        return f"Rows that belong together by {quote(self.column)} share a fold."


def choose_groups(
    table: Table, rows: np.ndarray, y: np.ndarray, given: object, label: str
) -> tuple[Groups | None, list[Note]]:
    """Group by the column that is ``given``, or else by the one whose groups agree best."""
    if given == "":
        return None, []
    if given is not None:
        return _as_given(table, table.column(given, "group"), rows, y, label), []
    runs = (_stretches(name, times, rows, y, 2) for name, times in clocks(table, label).items())
    found = [*_identifiers(table, rows, y, label), *filter(None, runs)]
    best = max(found, key=lambda groups: agreement(y, groups.numbered(rows)), default=None)
    if best is None:
        return None, []
    worth = row_weights(y, best.numbered(rows)).sum()
    why = "The label runs in stretches of time" if best.in_time else "An identifier repeats"
    text = f"{why}, so the {len(y):,} rows count as about {worth:,.0f} independent ones."
    matters = bool(worth < 0.9 * len(y))
    return best, [Note(f"{text} {best.rule}" if matters else best.rule, "group", matters)]


def clocks(table: Table, label: str) -> dict[str, np.ndarray]:
    """Return the columns that may say when a row arose: dates, and sorted numbers such as "day"."""
    found = {}
    for column in table.columns:
        if column.name == label or column.missing > table.n_rows / 10 or _BIRTH.search(column.name):
            continue
        if column.kind == "date":
            found[column.name] = column.values
        elif column.kind in ("number", "id") and _CLOCK.search(column.name):
            values = _numbers(table, column).dropna()
            if values.is_monotonic_increasing or values.is_monotonic_decreasing:
                found[column.name] = values.reindex(range(table.n_rows)).to_numpy(float)
    return found


def _numbers(table: Table, column: Column) -> pd.Series:
    if column.kind in ("number", "date"):
        return pd.Series(column.values)
    return pd.to_numeric(table.written(column.name), errors="coerce")


def _as_given(table: Table, column: Column, rows: np.ndarray, y: np.ndarray, label: str) -> Groups:
    name = column.name
    if name == label or len(table.label_columns) == 1:
        raise ChoiceError(
            f"{quote(name)} cannot say which rows belong together. Choose an identifier or a date.",
            "group",
        )
    times = _numbers(table, column).to_numpy(float)
    if column.kind != "date" and name not in clocks(table, label) and not np.any(times % 1 > 0):
        cells = _cells(table, name)
        for groups in _by_value(name, cells), _by_value(name, _stems(cells)):
            if _repeats(groups, rows) > 0 and (groups.codes.max() > 0 or cells.nunique() == 1):
                return groups
        if np.isnan(times).mean() > 0.5:
            raise ChoiceError(
                f"No two rows have the same {quote(name)}, so it groups nothing. Choose an "
                "identifier that repeats, or a date.",
                "group",
            )
    stretches = _stretches(name, times, rows, y, 1)
    assert stretches
    return stretches


def _identifiers(table: Table, rows: np.ndarray, y: np.ndarray, label: str) -> Iterator[Groups]:
    for column in sorted(table.columns, key=lambda column: column.kind != "id"):
        name = column.name
        if name == label or is_ours(name) or not (least := _needed(column)):
            continue
        groups = _by_value(name, cells := _cells(table, name))
        counted = cells[:: len(cells) // 100 + 1].str.contains(_COUNTER).all()
        if counted and _repeats(groups, rows) < _LEAST_REPEATS:
            groups, least = _by_value(name, _stems(cells)), _CODED
        if (
            _repeats(groups, rows) >= _LEAST_REPEATS
            and groups.codes.max() + 1 >= least[0]
            and agreement(y, groups.numbered(rows)) >= least[1]
        ):
            yield groups


def _needed(column: Column) -> tuple[int, float] | None:
    if column.kind not in ("number", "category"):
        return _IDENTIFIER if column.kind == "id" else None
    if _OWNER.fullmatch(column.name):
        return _NAMED
    if column.kind == "number":
        return _CODED if _CODE.fullmatch(column.name) else None
    if len(levels := column.values.categories) < _CODED[0]:
        return None
    return _CODED if _CODE.fullmatch(column.name) or levels.str.contains(r"\d").all() else _WORDED


def _cells(table: Table, name: str) -> pd.Series:
    cells = table.written(name).str.strip().str.lower()
    return cells.mask(cells.isin(MISSING))


def _stems(cells: pd.Series) -> pd.Series:
    return cells.str.replace(_COUNTER, "", regex=True)


def _by_value(name: str, cells: pd.Series) -> Groups:
    return Groups(name, *pd.factorize(cells))


def _repeats(groups: Groups, rows: np.ndarray) -> float:
    return np.maximum(np.bincount(groups.of(rows) + 1)[1:] - 1, 0).sum() / len(rows)


def _stretches(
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

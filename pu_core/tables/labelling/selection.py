"""Which columns a task uses: not leaks, counters or counts of cases, and codes as categories."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression
from scipy.special import chdtrc, gammaln
from scipy.stats import zscore

from pu_core.plumbing.sampling import Indices, from_each_class
from pu_core.tables.labelling.groups import CLOCK_NAME, Groups, group_ids
from pu_core.tables.labelling.labels import FEW_ROWS
from pu_core.tables.labelling.ranks import cells_of, is_measurement, is_whole, rank, sum_by_rank
from pu_core.tables.messages import ChoiceError, Note, listing, quote
from pu_core.tables.reading.columns import Column
from pu_core.tables.reading.table import Table

YOUR_CHOICE = "your choice"
_ROWS_FOR_LEAKS, _ROWS_FOR_CODES = 2_000, 5_000  # of each class
_CHANCE = 1e-3  # of a false alarm in a table
# True-positive rate less false-positive rate. Whether a cell is filled needs less, since a gap
# is seldom a cause.
_SEPARATES, _FILLING_SEPARATES = 0.98, 0.9
_STRAYS = 0.01  # A column may be set this much as often in the class that it is not set for.
_MOST_PARTS = 20  # More columns that each mark a few positives are words or genes, not causes.
_ROWS_PER_CODE = 5
_FEW_CODES = 12  # A curve through fewer values would fit any rates.
_COUNT = re.compile(r"(?i)n|freq(uency)?|counts?|cases")


class Selection:
    """The columns in use, as they are narrowed down. ``choices`` are those of ``make_task``."""

    def __init__(self, table: Table, choices: Mapping[str, Any]) -> None:
        is_libsvm, theirs = len(table.label_columns) == 1, set(table.their_columns)
        # A LIBSVM file's first value is never a feature.
        label = table.columns[0].name if is_libsvm else choices["label"]
        self.table, self.choices = table, choices
        self.used = [column.name for column in table.columns if column.name != label]
        self.wanted = {*choices.get("include", ()), *choices.get("only", ())}
        self.left_out: dict[str, str] = {}
        self.notes: list[Note] = []
        # Of a column's reasons, the last here is given.
        reasons = {column.name: column.reason for column in table.columns if column.reason}
        reasons[choices.get("key", "")] = "the key"
        reasons |= {n: "added by PU Lab" for n in self.used if n not in theirs and not is_libsvm}
        reasons |= {n: YOUR_CHOICE for n in self.used if "only" in choices and n not in self.wanted}
        reasons |= dict.fromkeys(choices.get("exclude", ()), YOUR_CHOICE)
        self.drop(reasons)

    def drop(self, reasons: Mapping[str, str]) -> None:
        """Leave out columns that cannot be used, or that the user does not want."""
        self.left_out |= {name: reasons[name] for name in self.used if name in reasons}
        self.used = [name for name in self.used if name not in reasons]
        if not self.used:
            text = f"No usable column is left beside the label: {by_reason(self.left_out)}. Add a "
            text += "column of numbers, categories, dates or text, or change a column's kind."
            raise ChoiceError(text, "kinds")

    def drop_suspects(self, reasons: Mapping[str, str], warning: bool = True) -> None:
        """Leave out columns that would flatter a model, unless they are wanted or all there is."""
        gone = {n: reasons[n] for n in self.used if n in reasons and n not in self.wanted}
        if 0 < len(gone) < len(self.used):
            self.drop(gone)
            self.notes.append(Note(f"Left out {by_reason(gone)}.", "include", warning, (*gone,)))

    def drop_numbering(self, groups: Groups | None) -> None:
        """Leave out what only numbers the rows or the groups."""
        columns = [c for c in self.table.columns if not CLOCK_NAME.search(c.name)]
        reasons = {c.name: "it counts the rows" for c in columns if counts_rows(self.table, c)}
        key = self.table.column(groups.column) if groups and not groups.in_time else None
        # Where no column names the customers, their income may stand in, and is still useful.
        if key and ("group" in self.choices or not is_measurement(key)):
            reasons[key.name] = "it names the groups"
        self.drop_suspects(reasons, warning=False)

    def with_codes_as_categories(self, rows: Indices, y: Indices, groups: Groups | None) -> Table:
        """Retype the numbers and identifiers that repeat, and predict much better as categories."""
        table, choices = self.table, self.choices
        independent = _one_per_group(group_ids(groups, rows), y) & (rows < table.n_rows)
        settled = {choices["label"], choices.get("key"), groups and groups.column}
        settled |= {*choices.get("exclude", ()), *table.choices.get("kinds", {})}
        columns = [column for column in table.label_columns if column.name not in settled]
        if not (old_kinds := _find_codes(table, columns, rows[independent], y[independent])):
            return table
        text = f"Took {listing([*old_kinds])} for categories, whose codes tell the classes apart."
        table = table.with_kinds(dict.fromkeys(old_kinds, "category"))
        return replace(table, notes=(*table.notes, Note(text, "kinds", undo=old_kinds)))

    def refuse_frequencies(self, X: Any, rows: Indices) -> None:
        """Refuse a contingency table, whose rows list each combination once with each class."""
        if not isinstance(X, pd.DataFrame) or not 1 < X.shape[1] <= 12 or len(X) > 10_000:
            return
        name = X.nunique().idxmax()
        counts, factors = X[name], X.drop(columns=name)
        if name in self.wanted or counts.dtype.kind != "f" or (counts != counts.abs() // 1).any():
            return
        cell = factors.groupby(list(factors), dropna=False).ngroup().to_numpy()
        classes = self.table.written(self.choices["label"]).iloc[rows]
        if cell.max() >= 0.6 * len(X) or pd.MultiIndex.from_arrays([cell, classes]).has_duplicates:
            return
        # A lone factor may be the subject, measured once in each class.
        is_crossed = cell.max() >= factors.nunique().astype(float).prod() / 2
        if (is_crossed and factors.shape[1] > 1) or _COUNT.fullmatch(name):
            text = (
                f"{quote(name)} seems to count the rows, so that these {len(X):,} stand for "
                f"{counts.sum():,.0f} cases. Give each case a row of its own: in pandas, "
                f"frame.loc[frame.index.repeat(frame.pop({name!r}))]."
            )
            raise ChoiceError(f"{text} If it is a measurement, include it.", "include")


def by_reason(left_out: Mapping[str, str], most: int = 6) -> str:
    """Write “a” and “b” (a reason); “c” (another)."""
    names: dict[str, list[str]] = {}
    for name, reason in left_out.items():
        names.setdefault(reason, []).append(name)
    return "; ".join(f"{listing(some, most)} ({reason})" for reason, some in names.items())


def find_leaks(X: Any, y: np.ndarray, ids: Indices) -> tuple[dict[str, str], list[str]]:
    """Return each column that gives the label away, with how, and all that separate the classes.

    The rows of a group count once as evidence.
    """
    if not isinstance(X, pd.DataFrame) or np.bincount(y, minlength=2).min() < FEW_ROWS:
        return {}, []
    rarer = int(y.mean() <= 0.5)
    rows = from_each_class(y, _ROWS_FOR_LEAKS)
    X, y, independent = X.iloc[rows], y[rows], _one_per_group(ids[rows], y[rows])
    if (fewest := np.bincount(y[independent]).min()) < FEW_ROWS:
        return {}, []
    ranks = rank(cells.values for _, cells in X.items())
    n_values = ranks.max(axis=1) + (ranks == 0).any(axis=1)
    is_category = (X.dtypes == "category").to_numpy()
    is_ordered = np.array([dtype.kind in "fM" for dtype in X.dtypes])

    # Each value's share of the positives, less its share of the other rows.
    excess = sum_by_rank(ranks, np.where(y == 1, 1 / y.sum(), -1 / (1 - y).sum()))
    by_value = excess.clip(min=0).sum(axis=1) >= _SEPARATES
    # Values with a row or two each would separate anything.
    restates = by_value & ((is_category & (n_values <= fewest / 2)) | (n_values == 2))
    restates |= abs(excess[:, 0]) >= _FILLING_SEPARATES
    below = np.cumsum(excess[:, 1:], axis=1)
    best_side = np.c_[below, -excess[:, :1] - below].max(axis=1, initial=0)
    by_threshold = is_ordered & (best_side + excess[:, 0].clip(min=0) >= _SEPARATES)

    leaks = dict.fromkeys(X.columns[restates], "it restates the label")
    for side, rows_of in (1, "positives"), (0, "rows that are not positive"):
        found = _set_only_for(ranks, y == side, independent, side == rarer)
        leaks = dict.fromkeys(X.columns[found], f"it is filled or set only for {rows_of}") | leaks
    return leaks, list(X.columns[restates | by_threshold])


def _set_only_for(
    ranks: Indices, members: np.ndarray, independent: np.ndarray, is_rarer: bool
) -> np.ndarray:
    """Mark the columns that have one value, such as a blank, in all rows but some of a class."""
    usual = sum_by_rank(ranks, ~members).argmax(axis=1)
    is_set = ranks != usual[:, None]
    share = is_set[:, members].mean(axis=1)
    only = is_set[:, ~members].mean(axis=1) <= _STRAYS * share
    # The chance that as many rows, drawn at random, would all be of the class.
    n, k = independent.sum(), (independent & members).sum()
    drawn = is_set[:, independent & members].sum(axis=1)
    log_chance = gammaln(k + 1) - gammaln(k - drawn + 1) - gammaln(n + 1) + gammaln(n - drawn + 1)
    only &= log_chance < np.log(_CHANCE / len(ranks))
    covered = is_set[only][:, members].any(axis=0).mean()
    if is_rarer:
        together = only.sum() <= _MOST_PARTS and covered >= 0.5
        return only & (together | (usual == 0) | (share >= 0.25))
    # What no row of a rare class has may be a real precondition, as sex is for some diseases. So
    # the columns must share out the common class, as a label's other values do.
    together = covered >= _SEPARATES and share[only].sum() <= 1.1
    return only & (together | (share >= np.where(usual == 0, 0.5, _SEPARATES)))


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


def _find_codes(table: Table, columns: list[Column], rows: Indices, y: Indices) -> dict[str, str]:
    """Return the present kind of each column that holds codes of categories."""
    columns = [column for column in columns if column.kind == "id" or is_whole(column)]
    sample = from_each_class(y, _ROWS_FOR_CODES)
    rows, y = rows[sample], y[sample]
    if not columns or np.ptp(y) == 0:
        return {}
    ranks = rank(cells_of(table, column, rows) for column in columns)
    sizes, sums = (sum_by_rank(ranks, weights)[:, 1:] for weights in (np.ones(len(y)), zscore(y)))
    n_codes = ranks.max(axis=1)
    repeats = (n_codes > 2) & (n_codes * _ROWS_PER_CODE <= sizes.sum(axis=1))
    chi_square = (sums**2 / sizes.clip(min=1)).sum(axis=1)
    telling = np.flatnonzero(repeats & (chdtrc(n_codes - 1, chi_square) < _CHANCE / len(columns)))
    codes = [i for i in telling if columns[i].kind == "id" or _is_unordered(sizes[i], sums[i])]
    return {columns[i].name: columns[i].kind for i in codes}


def _is_unordered(sizes: np.ndarray, sums: np.ndarray) -> bool:
    """Whether the label's rate by value follows no trend or smooth curve, beyond chance."""
    sizes, sums = sizes[sizes > 0], sums[sizes > 0]
    rates, places = sums / sizes, np.cumsum(sizes) / sizes.sum()
    fits = [isotonic_regression(rates, weights=sizes, increasing=up).x for up in (True, False)]
    if len(sizes) > _FEW_CODES:
        fits.append(np.polynomial.Polynomial.fit(places, rates, 4, w=sizes**0.5)(places))
    unexplained, freedom = min(sizes @ (rates - fit) ** 2 for fit in fits), len(sizes) - 1
    is_much = unexplained - freedom > (sizes @ rates**2 - freedom) / 3
    # One value that most rows have, such as 0, is the mark of an amount.
    return is_much and chdtrc(freedom, unexplained) < _CHANCE and sizes.max() < sizes.sum() / 2


def _one_per_group(ids: Indices, y: np.ndarray) -> np.ndarray:
    """Mark one row of each class in each group. These count as independent evidence."""
    return ~pd.Series(2 * ids + y).duplicated().to_numpy()

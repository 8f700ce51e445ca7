"""Which columns a task uses, and why each of the others is left out, as for leaking the label."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import gammaln

from pu_core.plumbing.sampling import Indices, from_each_class
from pu_core.tables.labelling.groups import CLOCK_NAME, Groups
from pu_core.tables.labelling.labels import FEW_ROWS
from pu_core.tables.labelling.numbering import counts_rows, is_measurement
from pu_core.tables.labelling.ranks import one_per_group, rank, sum_by_rank
from pu_core.tables.messages import ChoiceError, Note, listing
from pu_core.tables.reading.table import Table

YOUR_CHOICE = "your choice"
_ROWS_PER_CLASS = 2_000
_CHANCE = 1e-3  # of a false alarm in a table
# True-positive rate less false-positive rate. Whether a cell is filled needs less, since a gap
# is seldom a cause.
_SEPARATES, _FILLING_SEPARATES = 0.98, 0.9
_STRAYS = 0.01  # A column may be set this much as often in the class that it is not set for.
_MOST_PARTS = 20  # More columns that each mark a few positives are words or genes, not causes.


class Selection:
    """The columns in use, as they are narrowed down. ``choices`` are those of ``make_task``."""

    def __init__(self, table: Table, choices: Mapping[str, Any]) -> None:
        is_libsvm, theirs = len(table.label_columns) == 1, set(table.their_columns)
        # A LIBSVM file's first value is never a feature.
        label = table.columns[0].name if is_libsvm else choices["label"]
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
            raise ChoiceError(
                f"No usable column is left beside the label: {by_reason(self.left_out)}. "
                "Add a column of numbers, categories, dates or text, or change a column's kind.",
                "kinds",
            )

    def drop_suspects(self, reasons: Mapping[str, str], warning: bool = True) -> None:
        """Leave out columns that would flatter a model, unless they are wanted or all there is."""
        gone = {n: reasons[n] for n in self.used if n in reasons and n not in self.wanted}
        if 0 < len(gone) < len(self.used):
            self.drop(gone)
            self.notes.append(Note(f"Left out {by_reason(gone)}.", "include", warning, (*gone,)))

    def drop_numbering(self, table: Table, groups: Groups | None, is_given: bool) -> None:
        """Leave out what only numbers the rows or the groups."""
        columns = [c for c in table.columns if not CLOCK_NAME.search(c.name)]
        reasons = {c.name: "it counts the rows" for c in columns if counts_rows(table, c)}
        key = table.column(groups.column) if groups and not groups.in_time else None
        # Where no column names the customers, their income may stand in, and is still useful.
        if key and (is_given or not is_measurement(key)):
            reasons[key.name] = "it names the groups"
        self.drop_suspects(reasons, warning=False)


def by_reason(left_out: Mapping[str, str], most: int = 6) -> str:
    """Write “a” and “b” (a reason); “c” (another)."""
    names: dict[str, list[str]] = {}
    for name, reason in left_out.items():
        names.setdefault(reason, []).append(name)
    return "; ".join(f"{listing(some, most)} ({reason})" for reason, some in names.items())


def find_leaks(X: Any, y: np.ndarray, group_ids: Indices) -> tuple[dict[str, str], list[str]]:
    """Return each column that gives the label away, with how, and all that separate the classes.

    The rows of a group count once as evidence.
    """
    if not isinstance(X, pd.DataFrame) or np.bincount(y, minlength=2).min() < FEW_ROWS:
        return {}, []
    rarer = int(y.mean() <= 0.5)
    rows = from_each_class(y, _ROWS_PER_CLASS)
    X, y, independent = X.iloc[rows], y[rows], one_per_group(group_ids[rows], y[rows])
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

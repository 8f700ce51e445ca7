"""Columns that give the label away, and measurements that separate the classes."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import gammaln

from pu_core.plumbing.sampling import Indices, from_each_class
from pu_core.tables.labelling.labels import FEW_ROWS
from pu_core.tables.labelling.ranks import one_per_group, rank, sum_by_rank

_ROWS_PER_CLASS = 2_000
_CHANCE = 1e-3  # of a false alarm in a table
# True-positive rate less false-positive rate. Whether a cell is filled needs less, since a gap
# is seldom a cause.
_SEPARATES, _FILLING_SEPARATES = 0.98, 0.9
_STRAYS = 0.01  # A column may be set this much as often in the class that it is not set for.
_MOST_PARTS = 20  # More columns that each mark a few positives are words or genes, not causes.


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
    ranks = rank(cells.array for _, cells in X.items())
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
    in_order = {name: leaks[name] for name in X if name in leaks}
    return in_order, list(X.columns[restates | by_threshold])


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

"""Detection of duplicate rows, which must not be both trained on and scored."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from pu_core.plumbing.sampling import Indices

# More identical rows than this, if they disagree about the label, are taken for different records
# that look alike, as in a table of a few yes/no columns. So are all such large groups, if most of
# those that hold a positive disagree.
MAX_COPIES = 10
_MOST_COLUMNS = 30  # more columns than this allow more rows than any table has


def find_records(X: Any, s: NDArray[Any]) -> Indices:
    """Number the rows so that the copies of one record share a number.

    A model that has seen a copy of a row knows its label, which would pass for signal. Identical
    rows are not taken for copies if they disagree about the label half as often as any rows
    would, or if the columns have so few values that rows cannot help repeating.
    """
    pattern = distinct_rows(X)
    size, known, share = np.bincount(pattern), mean_by(pattern, s), s.mean()
    agree = (known == 0) | (known == 1)
    by_chance = np.sum((1 - share**size - (1 - share) ** size)[size > 1])
    if np.sum(~agree) >= by_chance / 2 or _must_repeat(X, len(size)):
        return np.arange(len(s))
    large = size > MAX_COPIES
    large_are_copies = np.sum(large & (known == 1)) >= np.sum(large & ~agree)
    one_record = ~large | (agree & large_are_copies)
    return pd.factorize(np.where(one_record[pattern], pattern, -1 - np.arange(len(s))))[0]


def _must_repeat(X: Any, n_patterns: int) -> bool:
    """Whether half of all the rows that the columns' values allow are there, many times over."""
    if X.shape[0] <= MAX_COPIES * n_patterns or X.shape[1] > _MOST_COLUMNS:
        return False
    values = pd.DataFrame(X.toarray() if sparse.issparse(X) else X).nunique(dropna=False)
    return bool(np.log2(values).sum() <= np.log2(2 * n_patterns))


def seen_in_training(X: Any, y: NDArray[Any], X_test: Any, y_test: NDArray[Any]) -> NDArray[Any]:
    """Mark the test rows that are training rows, unless they are as few as look alike anyway."""
    n, labels = len(y), np.r_[y, y_test]
    rows = sparse.vstack([X, X_test], "csr") if sparse.issparse(X) else pd.concat([X, X_test])
    pattern = 2 * distinct_rows(rows) + labels
    seen = np.isin(pattern[n:], pattern[:n])
    twins = np.mean(np.bincount(pattern[:n])[pattern[:n]] > 1)
    error = np.sqrt(2 * twins * (1 - twins) * (1 / n + 1 / len(y_test)))
    if seen.mean() > twins + 3 * error + 0.01 or np.array_equal(pattern[:n], pattern[n:]):
        return seen
    # A table that is itself full of copies has many twins, and would excuse any overlap.
    record = find_records(rows, labels)
    return seen & (np.isin(record[n:], record[:n]).mean() > 0.5)


def mean_by(group: Indices, values: NDArray[Any]) -> NDArray[np.float64]:
    return np.bincount(group, values) / np.bincount(group)


def distinct_rows(X: Any) -> Indices:
    """Number the distinct rows of ``X``."""
    if sparse.issparse(X):
        return pd.factorize(X @ np.random.default_rng(0).random(X.shape[1]))[0]
    return pd.factorize(pd.util.hash_pandas_object(pd.DataFrame(X, copy=False), index=False))[0]

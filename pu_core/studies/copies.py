"""Copies of a row, which must not fall on both sides of a fold."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from pu_core.sampling import Indices

# More identical rows than this, if they disagree about the label, are taken for different records
# that look alike, as in a table of a few yes/no columns.
MAX_COPIES = 10


def find_records(X: Any, s: NDArray[Any]) -> Indices:
    """Number the rows so that the copies of one record share a number.

    A model that has seen a copy of a row knows its label, which would pass for signal. Identical
    rows are not taken for copies in a table where they mostly disagree about the label.
    """
    pattern = distinct_rows(X)
    size, known = np.bincount(pattern), mean_by(pattern, s)
    if np.sum((size > 1) & (known == 1)) <= np.sum((size > 1) & (known > 0)) / 2:
        return np.arange(len(s))
    one_record = (size <= MAX_COPIES) | (known == 0) | (known == 1)
    return pd.factorize(np.where(one_record[pattern], pattern, -1 - np.arange(len(s))))[0]


def mean_by(group: Indices, values: NDArray[Any]) -> NDArray[np.float64]:
    return np.bincount(group, values) / np.bincount(group)


def distinct_rows(X: Any) -> Indices:
    """Number the distinct rows of ``X``."""
    if sparse.issparse(X):
        return pd.factorize(X @ np.random.default_rng(0).random(X.shape[1]))[0]
    return pd.factorize(pd.util.hash_pandas_object(pd.DataFrame(X, copy=False), index=False))[0]

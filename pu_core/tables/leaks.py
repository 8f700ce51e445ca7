"""Spot a column that gives the label away."""

import numpy as np
import pandas as pd

from pu_core.tables.columns import Column

_ROWS_PER_CLASS = 2_000


def leaking(columns: list[Column], rows: np.ndarray, y: np.ndarray) -> list[str]:
    """Name the columns that alone tell the classes apart with 99% balanced accuracy."""
    groups = [rows[y == c] for c in (0, 1)]
    if min(map(len, groups)) < 5:
        return []
    groups = [group[:: len(group) // _ROWS_PER_CLASS + 1] for group in groups]
    sample = np.concatenate(groups)
    # With these weights, a sum over rows is the share of positives less the share of the others.
    weights = np.repeat([-1 / len(groups[0]), 1 / len(groups[1])], list(map(len, groups)))
    return [c.name for c in columns if _separation(c.values[sample], weights) >= 0.98]


def _separation(values: np.ndarray | pd.Categorical, weights: np.ndarray) -> float:
    """The best true-positive rate less false-positive rate of a rule on one column."""
    codes, levels = pd.factorize(values, sort=True)
    by_level = np.bincount(codes + 1, weights)
    by_cut = max(by_level[0], 0) + max(
        np.cumsum(by_level[1:]).max(initial=0), np.cumsum(by_level[:0:-1]).max(initial=0)
    )
    # Levels with a row or two each would separate anything.
    few_levels = len(levels) <= min((weights > 0).sum(), (weights < 0).sum()) / 2
    return max(by_cut, by_level.clip(min=0).sum() if few_levels else 0)

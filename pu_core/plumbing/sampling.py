"""Stratified samples and folds. The same input always gives the same rows."""

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedKFold

Indices = NDArray[np.intp]


def in_class_shares(y: np.ndarray, size: int, at_least: int = 1) -> Indices:
    """Return about ``size`` rows, in order. A rare class keeps ``at_least`` rows if it has them."""
    sizes = np.round(np.bincount(y) * size / len(y)).astype(int)
    return _draw(y, np.maximum(sizes, at_least), 0)


def from_each_class(y: np.ndarray, most: int, seed: int = 0) -> Indices:
    """Return up to ``most`` rows of each class, in order."""
    return _draw(y, np.full(y.max() + 1, most), seed)


def _draw(y: np.ndarray, sizes: np.ndarray, seed: int) -> Indices:
    rng = np.random.default_rng(seed)
    drawn = [rng.permutation(np.flatnonzero(y == k))[:size] for k, size in enumerate(sizes)]
    return np.sort(np.concatenate(drawn))


def assign_folds(
    y: np.ndarray,
    n_folds: int,
    groups: Indices | None = None,
    random_state: int | np.random.RandomState | None = 0,
) -> Indices:
    """Give each row a fold, with the classes shared out evenly.

    Rows with one number in ``groups`` (from 0, with no gap) share a fold, and ``y`` is then 1 or 0.
    The groups that have a 1 are shared out evenly or, if nearly all do, those that have a 0.
    ``StratifiedGroupKFold`` would loop over the groups in Python.
    """
    if groups is not None:
        share = np.bincount(groups, y) / np.bincount(groups)
        kinds = share > 0, share == 1
        usable = (kind for kind in kinds if n_folds <= kind.sum() <= len(kind) - n_folds)
        return assign_folds(next(usable, share < 0), n_folds, None, random_state)[groups]
    fold = np.empty(len(y), dtype=np.intp)
    splitter = StratifiedKFold(n_folds, shuffle=True, random_state=random_state)
    for k, (_, held) in enumerate(splitter.split(fold, y)):
        fold[held] = k
    return fold

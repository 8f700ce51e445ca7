"""How much evidence rows are worth when those of a group tend to share their label.

Any two labels of a group are taken to have one correlation, as in Liang and Zeger's estimating
equations (Biometrika 1986). At 0 every row counts, and at 1 every group counts once. Groups are
numbered from 0.
"""

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.signal import correlate
from scipy.stats import rankdata

from pu_core.plumbing.sampling import Indices

_NEIGHBOURS = 10  # Labels run in stretches if each is like this many that follow it.
_LEAST_LIKENESS, _STANDARD_ERRORS = 0.05, 4.5
_FADED = 0.25  # A run's length is the lag by which this share of that likeness is left.


def agreement(y: np.ndarray, group: Indices) -> float:
    """Return the correlation between the labels, 1 or 0, of two rows of a group.

    >>> agreement(np.array([1, 1, 0, 0]), np.array([0, 0, 1, 1]))
    1.0
    """
    size, positives = np.bincount(group), np.bincount(group, y)
    size, positives = size[size > 0], positives[size > 0]
    if len(size) == len(y) or np.ptp(y) == 0:
        return 0.0
    within = np.sum(positives * (1 - positives / size)) / (len(y) - len(size))
    return float(max(1 - within / y.var(ddof=1), 0))


def row_weights(y: np.ndarray, group: Indices) -> np.ndarray:
    """Return the share of an independent row that each row is worth."""
    return 1 / (1 + (np.bincount(group)[group] - 1) * agreement(y, group))


def rank_sum_z(scores: np.ndarray, y: np.ndarray, group: Indices) -> float:
    """Return by how many standard errors the positives outrank the other rows."""
    if np.ptp(scores) == 0 or np.ptp(y) == 0:
        return 0.0
    alike, weight, rank = agreement(y, group), row_weights(y, group), rankdata(scores)
    share = np.average(y, weights=weight)
    rank = weight * (rank - np.average(rank, weights=weight))
    spread = (1 - alike) * np.sum(rank**2) + alike * np.sum(np.bincount(group, rank) ** 2)
    return float(rank @ y / np.sqrt(max(share * (1 - share) * spread, 1e-9)))


def run_length(y: np.ndarray) -> int:
    """Return about how many rows in a row share their label, or 1 if neighbours are not alike.

    A share of positives that only rises, or only falls, is a trend that a model may learn.
    """
    n = len(y)
    trends = (isotonic_regression(y, increasing=rises).x for rises in (True, False))
    rest = min((y - trend for trend in trends), key=np.var)
    if n < 5 * _NEIGHBOURS or not rest.any():
        return 1
    by_lag = correlate(rest, rest, method="fft")[n:] / (n * y.var())
    smooth = np.convolve(by_lag, np.ones(_NEIGHBOURS) / _NEIGHBOURS, "valid")
    if smooth[0] < max(_LEAST_LIKENESS, _STANDARD_ERRORS / np.sqrt(n * _NEIGHBOURS)):
        return 1
    return int(np.argmax(smooth < _FADED * smooth[0])) + _NEIGHBOURS // 2

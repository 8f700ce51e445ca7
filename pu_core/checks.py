"""Count the positives in a ranking by checking a random sample of its rows.

Rows are drawn with known, unequal chances, and each answer stands for as many rows as its chance
implies (Horvitz and Thompson, 1952). That holds however the known positives came to be labelled
and however poor the ranking is: a good ranking only narrows the range.

The weights are then scaled, stretch by stretch down the ranking, to the number of rows that are
still unchecked there. So only the ratios of neighbouring chances matter, and one formula serves for
half-filled sheets, for several rounds in any order, and for a ranking that has changed since.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq, isotonic_regression
from scipy.special import expit, gammaincinv, logit, ndtri
from scipy.stats import rankdata
from sklearn.linear_model import LogisticRegression

from pu_core.prior import RANGE, Floats, Hidden
from pu_core.sampling import Indices

# Added to √score, so that every row can be drawn and no answer stands for too many.
CHANCE_FLOOR = 0.02
# Answers to a stretch. Fewer would bias the scaling, and more would blur the ranking.
STRETCH = 10
# How often a sheet that was part filled in its shuffled order may be taken for a selective one.
FALSE_ALARMS = 0.005


class Drawn(NamedTuple):
    """The rows that were drawn at random and answered."""

    places: Indices  # in the ranking, from 0
    chances: Floats
    shares: Floats  # for each, its round's share of all the rows drawn


def draw(scores: Floats, n: int, rng: np.random.Generator) -> tuple[Indices, Floats]:
    """Return ``n`` places in a ranking, and the chance that each had of being drawn.

    ``scores`` fall, from at most 1 to at least 0. Chances follow their square roots, and rows are
    taken at even steps of the summed chance, so that every part of the ranking gets its share.
    """
    if n >= len(scores):
        return np.arange(len(scores)), np.ones(len(scores))
    size = np.sqrt(scores) + CHANCE_FLOOR
    below = np.cumsum(size[::-1])[::-1]
    certain = np.argmax((n - np.arange(len(size))) * size < below)
    chances = np.minimum((n - certain) * size / below[certain], 1)
    places = np.searchsorted(np.cumsum(chances)[:-1], rng.random() + np.arange(n), "right")
    return places, chances[places]


def count_from_checks(answers: Floats, drawn: Drawn) -> Hidden:
    """Count the positives in a ranking, the confirmed ones included.

    Parameters
    ----------
    answers : ndarray of shape (n_rows,)
        Down the ranking: 1 or 0 for a checked row, NaN for the others, of which there are some.
    drawn : Drawn
        Checked rows that are not among these were picked by hand, and stand for no other row.

    Examples
    --------
    Every fifth of 1,000 rows is checked, and the top 300 are positive:

    >>> places = np.arange(2, 1000, 5)
    >>> answers = np.full(1000, np.nan)
    >>> answers[places] = places < 300
    >>> count_from_checks(answers, Drawn(places, np.full(200, 0.2), np.ones(200))).estimate
    300
    """
    unchecked = np.isnan(answers)
    places, weights = _weights(drawn)
    # Answers in a top that has been checked throughout have no rows left to stand for.
    start = min(np.searchsorted(places, unchecked.argmax()), max(len(places) - STRETCH // 2, 0))
    places, weights = places[start:], _scaled(places[start:], weights[start:], unchecked)
    y = answers[places]
    total = np.sum(weights * y)
    if total <= weights.sum() / 2:
        low, high = _range(y, weights)
    else:  # The range is built for the rarer answer.
        high, low = weights.sum() - np.array(_range(1 - y, weights))

    chances = _summing_to(total, _curve(places, y, weights, len(answers)), unchecked)
    # Rows picked after a draw are counted twice, as the drawn rows stand for them too. Which came
    # first is unknown, so the range covers both.
    picked = ~unchecked & (np.arange(len(answers)) > unchecked.argmax())
    picked[drawn.places] = False
    surplus = np.sum(answers[picked] - chances[picked])
    return with_answers(answers, chances, low - max(surplus, 0), high - min(surplus, 0))


def bounds_from_checks(answers: Floats, drawn: Drawn) -> Hidden:
    """Count from a selective part of a draw. The range allows for any answers to the rest."""
    unchecked = np.isnan(answers)
    places, weights = _weights(drawn)
    y = answers[places]
    positives, negatives = (
        _gamma_quantile(np.sum(weights * kind), np.sum(weights * (weights + 1) * kind), RANGE[0])
        for kind in (y, 1 - y)
    )
    curve = _curve(places, y, None, len(answers))
    # Whoever marks nothing but positives most likely means that the rest are not.
    total = np.sum(weights * y) if y.all() else curve[unchecked].sum()
    chances = _summing_to(total, curve, unchecked)
    return with_answers(answers, chances, positives, unchecked.sum() - negatives)


def with_answers(answers: Floats, chances: Floats, low: float, high: float) -> Hidden:
    """Add the confirmed positives to the unchecked rows' ``chances`` and to their range."""
    unchecked, confirmed = np.isnan(answers), int(np.nansum(answers))
    low, high = confirmed + np.clip([np.floor(low), np.ceil(high)], 0, unchecked.sum())
    return Hidden.of(np.where(unchecked, chances, answers), low, high)


def checks_to_halve(n_answered: int, n_unchecked: int) -> int:
    """Return how many more checks halve the range, whose square goes as 1/checks − 1/rows."""
    n_rows = n_answered + n_unchecked
    return round(4 * n_answered * n_rows / (n_rows + 3 * n_answered)) - n_answered


def telling_column(columns: Floats, answered: NDArray[np.bool_]) -> int | None:
    """Return the column of (n_rows, n_columns) that tells which rows were answered, if one does.

    A rank-sum test on each column, which catches a sheet sorted or filtered and then part filled.
    """
    ranks = rankdata(columns, axis=0)
    ranks -= ranks.mean(axis=0)
    spread = np.sqrt(np.sum(ranks**2, axis=0) * answered.var(ddof=1))
    z = np.abs(answered @ ranks) / np.where(spread > 0, spread, np.inf)
    return int(z.argmax()) if z.max() > -ndtri(FALSE_ALARMS / 2 / len(z)) else None


def _weights(drawn: Drawn) -> tuple[Indices, Floats]:
    """Return the places in order, and how many other rows each stands for."""
    order = np.argsort(drawn.places)
    # A row that was certain to be drawn stands for no other, but a stretch needs some weight.
    others = np.maximum(1 / drawn.chances - 1, 1e-6)
    return drawn.places[order], (others * drawn.shares)[order]


def _scaled(places: Indices, weights: Floats, unchecked: NDArray[np.bool_]) -> Floats:
    """Scale the weights in each stretch so that they add up to its unchecked rows."""
    n = len(places)
    stretch = np.arange(n) * max(n // STRETCH, 1) // n
    first = np.flatnonzero(np.diff(stretch)) + 1
    edges = np.r_[0, (places[first - 1] + places[first] + 1) // 2]
    rows = np.add.reduceat(unchecked, edges, dtype=int)
    return weights * (rows / np.bincount(stretch, weights))[stretch]


def _range(y: Floats, weights: Floats) -> tuple[float, float]:
    """Return the 90% range of the number of hits among the rows that the answers stand for."""
    total = np.sum(weights * y)
    # An answer's distance from its two neighbours leaves out what the ranking explains.
    padded = np.pad(y, 1, "reflect")
    variance = weights * (weights + 1) @ (y - (padded[2:] + padded[:-2]) / 2) ** 2 / 1.5
    # The ends allow for one more miss and one more hit, or a sample with none would look certain.
    miss, hit = weights.min() * y.mean(), weights.mean()
    return (
        _gamma_quantile(total - miss, variance + miss**2, RANGE[0]),
        _gamma_quantile(total + hit, variance + hit**2, RANGE[1]),
    )


def _gamma_quantile(mean: float, variance: float, level: float) -> float:
    """A weighted count of rare hits is skewed like a gamma variable (Fay and Feuer, 1997)."""
    return gammaincinv(mean**2 / variance, level) * variance / mean if mean > 0 else 0.0


def _curve(places: Indices, y: Floats, weights: Floats | None, n_rows: int) -> Floats:
    """Return the share of positives at every place in the ranking.

    A logistic curve in the normal score of the rank is too stiff and an isotonic fit too jumpy.
    Their mean cuts better than either. With no ``weights`` the first is used alone.
    """
    z = -ndtri((np.arange(n_rows)[:, None] + 0.5) / n_rows)
    # A trace of the opposite answer keeps the fit finite when all answers agree.
    model = LogisticRegression(C=10).fit(
        z[np.r_[places, places]], np.r_[y, 1 - y], np.repeat([1, 0.003], len(y))
    )
    smooth = expit(model.decision_function(z))
    if weights is None:
        return smooth
    steps = isotonic_regression(y, weights=weights + 1, increasing=False).x
    return (smooth + np.interp(np.arange(n_rows), places, steps)) / 2


def _summing_to(total: float, curve: Floats, rows: NDArray[np.bool_]) -> Floats:
    """Shift a curve's log-odds until its sum over ``rows`` is ``total``."""
    odds, total = logit(np.clip(curve, 1e-6, 1 - 1e-6)), np.clip(total, 1e-3, rows.sum() - 1e-3)
    chosen = odds[rows]
    return expit(odds + brentq(lambda by: expit(chosen + by).sum() - total, -50, 50, xtol=1e-7))

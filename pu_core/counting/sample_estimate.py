"""Count the positives in a ranking, and give each row its chance, from answers to some rows.

Rows are drawn with known, unequal chances, and each answer stands for as many rows as its chance
implies (Horvitz and Thompson, 1952). That holds however the known positives came to be labelled
and however poor the ranking is: a good ranking only narrows the range.

The weights are then scaled, stretch by stretch down the ranking, to the number of rows that they
stand for there. So only the ratios of neighbouring chances matter, and one formula serves for
half-filled sheets, for several rounds in any order, and for a ranking that has changed since. A
draw counts what was left when it was made, so positives found later come off its count.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq, isotonic_regression
from scipy.special import expit, gammainc, gammaincinv, logit, ndtri
from scipy.stats import mannwhitneyu
from sklearn.linear_model import LogisticRegression

from pu_core.counting.prior import JEFFREYS, RANGE, Floats, Hidden
from pu_core.plumbing.sampling import Indices

# Added to √score, so that every row can be drawn and no answer stands for too many.
CHANCE_FLOOR = 0.02
# Answers to a stretch. Fewer would bias the scaling, and more would blur the ranking.
STRETCH = 10
# How often a sheet that was part filled in its shuffled order may be taken for a selective one.
FALSE_ALARMS = 0.005
# A list yields much as the one before it did. That has this weight against the curve's word, and
# its pull fades over this many rows.
RECENT_WEIGHT, RECENT_REACH = 0.85, 300
_ANCHORS, _LEAST_REACH = 5, 100


class Drawn(NamedTuple):
    """The rows that were drawn at random and answered."""

    places: Indices  # in the ranking, from 0
    chances: Floats
    shares: Floats  # for each, its round's share of all the rows drawn


def draw_places(scores: Floats, n: int, rng: np.random.Generator) -> tuple[Indices, Floats]:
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


def count_from_checks(
    answers: Floats, drawn: Drawn, among: Floats | None = None, unmoved: Indices | None = None
) -> Hidden:
    """Count the positives in a ranking, the confirmed ones included.

    Parameters
    ----------
    answers : ndarray of shape (n_rows,)
        Down the ranking: 1 or 0 for a checked row, NaN for the others, of which there are some.
    drawn : Drawn
        Checked rows that are not among these were picked by hand, and stand for no other row.
    among : ndarray of shape (n_rows,), optional
        1 for a row that the draw was made from and 0 for any other, which is left out of the count
        unless it is confirmed. A row picked between two rounds has the earlier one's share, and
        NaN if it is not known when. By default, 1 for the unchecked rows and NaN for the others.
    unmoved : ndarray of shape (n_rows,), optional
        If the ranking has learnt from the answers, each row's place in one that has not. A kind of
        positive that a draw hits moves up and is reviewed away, and one that it misses stays down,
        so stretches of the learnt ranking would count too few.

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
    among = np.where(unchecked, 1, np.nan) if among is None else among.copy()
    places, weights = _weights(drawn)
    among[places] = 0
    curve = share_curve(places, answers[places], weights, len(answers))
    unmoved = np.arange(len(answers)) if unmoved is None else unmoved
    # Answers in a top that has been checked throughout have no rows left to stand for.
    top, in_turn = unmoved[among * unchecked > 0].min(), np.argsort(unmoved[places])
    start = min(np.sum(unmoved[places] < top), max(len(places) - STRETCH // 2, 0))
    among[unmoved < top] = 0
    places, weights = places[in_turn[start:]], weights[in_turn[start:]]
    undated, among, y = np.isnan(among), np.nan_to_num(among), answers[places]
    weights = _scaled(unmoved[places], weights, among[np.argsort(unmoved)])
    later = np.nansum(among * answers)
    low, high = _range(y, weights, later)

    covered = unchecked & (among > 0)
    chances = summing_to(np.sum(weights * y) - later, curve, covered)
    # If these were picked after the draw, the drawn rows stand for them too. The range covers both.
    surplus = np.sum(answers[undated] - chances[undated])
    return with_answers(answers, chances, low - max(surplus, 0), high - min(surplus, 0), covered)


def bounds_from_checks(answers: Floats, drawn: Drawn, later: float = 0) -> Hidden:
    """Count from a selective part of a draw. The range allows for any answers to the rest.

    ``later`` is the number of positives that were picked after the draw.
    """
    unchecked = np.isnan(answers)
    places, weights = _weights(drawn)
    y = answers[places]
    positives, negatives = (
        _gamma_quantile(np.sum(weights * kind), np.sum(weights * (weights + 1) * kind), RANGE[0])
        for kind in (y, 1 - y)
    )
    curve = share_curve(places, y, None, len(answers))
    # Whoever marks nothing but positives most likely means that the rest are not.
    total = np.sum(weights * y) - later if y.all() else curve[unchecked].sum()
    chances = summing_to(total, curve, unchecked)
    return with_answers(answers, chances, positives - later, unchecked.sum() - negatives)


def with_answers(
    answers: Floats, chances: Floats, low: float, high: float, counted: np.ndarray | None = None
) -> Hidden:
    """Add the confirmed positives to the unchecked rows' ``chances`` and to their range.

    The count leaves out any unchecked rows that are not ``counted``, but they keep their chances.
    """
    unchecked, confirmed = np.isnan(answers), int(np.nansum(answers))
    counted = unchecked if counted is None else counted
    low, high = confirmed + np.clip([np.floor(low), np.ceil(high)], 0, counted.sum())
    hidden = Hidden.of(np.where(counted, chances, np.nan_to_num(answers)), low, high)
    return replace(hidden, found=np.cumsum(np.r_[0, np.where(unchecked, chances, answers)]))


def checks_to_halve(n_answered: int, n_unchecked: int) -> int:
    """Return how many more checks halve the range, whose square goes as 1/checks − 1/rows."""
    n_rows = n_answered + n_unchecked
    return round(4 * n_answered * n_rows / (n_rows + 3 * n_answered)) - n_answered


def telling_column(columns: Floats, answered: np.ndarray) -> int | None:
    """Return the column of (n_rows, n_columns) that tells which rows were answered, if one does.

    A rank-sum test on each column, which catches a sheet sorted or filtered and then part filled.
    """
    test = mannwhitneyu(columns[answered], columns[~answered], False, method="asymptotic")
    p = np.nan_to_num(test.pvalue, nan=1)  # A constant column tells nothing.
    return int(p.argmin()) if p.min() < FALSE_ALARMS / len(p) else None


def share_curve(places: Indices, y: Floats, weights: Floats | None, n_rows: int) -> Floats:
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


def extrapolated(answers: Floats) -> Floats:
    """Return the curve through answers near the top, if the ranking's lower half holds nothing.

    Answers that are all yes would promise yes far down, so the curve also fades over about as many
    rows again as have been answered.
    """
    anchors = np.linspace(len(answers) // 2, len(answers) - 1, _ANCHORS).astype(int)
    places = np.union1d(np.flatnonzero(~np.isnan(answers)), anchors)
    curve = share_curve(places, np.nan_to_num(answers[places]), np.ones(len(places)), len(answers))
    return curve * np.exp(-np.cumsum(np.isnan(answers)) / max(len(places), _LEAST_REACH))


def at_recent_yield(chances: Floats, recent: Floats) -> Floats:
    """Move the first of the open rows' ``chances`` towards the ``recent`` answers to a list.

    A ranking that learns keeps turning up new kinds of positive, or runs out of them, and no curve
    through its past answers foresees either.
    """
    head = np.arange(len(chances)) < len(recent)
    share = (recent.sum() + JEFFREYS) / (len(recent) + 2 * JEFFREYS)
    total = RECENT_WEIGHT * share * head.sum() + (1 - RECENT_WEIGHT) * chances[head].sum()
    return summing_to(total, chances, head, np.exp(-np.arange(len(chances)) / RECENT_REACH))


def summing_to(total: float, curve: Floats, rows: np.ndarray, pull: Floats | float = 1) -> Floats:
    """Shift a curve's log-odds, each row by its ``pull``, until those ``rows`` sum to ``total``."""
    odds, total = logit(np.clip(curve, 1e-6, 1 - 1e-6)), np.clip(total, 1e-3, rows.sum() - 1e-3)
    chosen, pulls = odds[rows], np.broadcast_to(pull, odds.shape)[rows]
    shift = brentq(lambda by: expit(chosen + by * pulls).sum() - total, -50, 50, xtol=1e-7)
    return expit(odds + shift * pull)


def _weights(drawn: Drawn) -> tuple[Indices, Floats]:
    """Return the places in order, and how many other rows each stands for."""
    order = np.argsort(drawn.places)
    # A row that was certain to be drawn stands for no other, but a stretch needs some weight.
    others = np.maximum(1 / drawn.chances - 1, 1e-6)
    return drawn.places[order], (others * drawn.shares)[order]


def _scaled(places: Indices, weights: Floats, among: Floats) -> Floats:
    """Scale the weights in each stretch so that they add up to the rows that it stands for."""
    n = len(places)
    stretch = np.arange(n) * max(n // STRETCH, 1) // n
    first = np.flatnonzero(np.diff(stretch)) + 1
    edges = np.r_[0, (places[first - 1] + places[first] + 1) // 2]
    rows = np.add.reduceat(among, edges)
    return weights * (rows / np.bincount(stretch, weights))[stretch]


def _range(y: Floats, weights: Floats, later: float) -> tuple[float, float]:
    """Return the 90% range of the hits that the answers stand for, less those found ``later``."""
    flipped = weights @ y > weights.sum() / 2  # The range is built for the rarer answer.
    y = 1 - y if flipped else y
    total = np.sum(weights * y)
    # An answer's distance from its two neighbours leaves out what the ranking explains.
    padded = np.pad(y, 1, "reflect")
    variance = np.sum(weights * (weights + 1) * (y - (padded[2:] + padded[:-2]) / 2) ** 2) / 1.5
    # The ends allow for one more miss and one more hit, or a sample with none would look certain.
    miss = weights.min() * y.mean()
    low = _gamma_quantile(total - miss, variance + miss**2, RANGE[0])
    # The one more hit may be any row, and so has the weight that stands for the average row. The
    # plain mean of the weights (Tiwari, Clegg and Zou, 2006) is too little where the ranking misses
    # a kind of positive, and the largest (Fay and Feuer, 1997) doubles the range.
    hit, at_least = np.sum(weights**2) / weights.sum(), 0 if flipped else later
    mean, variance = total + hit, variance + hit**2
    ruled_out = gammainc(mean**2 / variance, at_least * mean / variance)
    level = min(1 - (1 - RANGE[1]) * (1 - ruled_out), 1 - 1e-9)
    high = max(_gamma_quantile(mean, variance, level), at_least + hit)
    if flipped:
        low, high = weights.sum() - high, weights.sum() - low
    return low - later, high - later


def _gamma_quantile(mean: float, variance: float, level: float) -> float:
    """A weighted count of rare hits is skewed like a gamma variable (Fay and Feuer, 1997)."""
    return gammaincinv(mean**2 / variance, level) * variance / mean if mean > 0 else 0.0

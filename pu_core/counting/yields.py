"""Each row's chance of being positive, down a ranking in which some rows have been answered."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq, isotonic_regression
from scipy.special import expit, logit, ndtri
from sklearn.linear_model import LogisticRegression

from pu_core.counting.prior import JEFFREYS, Floats
from pu_core.plumbing.sampling import Indices

# A list yields much as the one before it did. That has this weight against the curve's word, and
# its pull fades over this many rows.
RECENT_WEIGHT, RECENT_REACH = 0.85, 300
_ANCHORS, _LEAST_REACH = 5, 100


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


def summing_to(
    total: float, curve: Floats, rows: NDArray[np.bool_], pull: Floats | float = 1.0
) -> Floats:
    """Shift a curve's log-odds, each row by its ``pull``, until those ``rows`` sum to ``total``."""
    odds, total = logit(np.clip(curve, 1e-6, 1 - 1e-6)), np.clip(total, 1e-3, rows.sum() - 1e-3)
    chosen, pulls = odds[rows], np.broadcast_to(pull, odds.shape)[rows]
    shift = brentq(lambda by: expit(chosen + by * pulls).sum() - total, -50, 50, xtol=1e-7)
    return expit(odds + shift * pull)

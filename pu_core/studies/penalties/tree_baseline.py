"""Untuned boosted trees on the rules' own splits, to show if a straight boundary is the limit."""

from itertools import islice
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_selection import r_regression
from sklearn.metrics import average_precision_score, roc_auc_score
from threadpoolctl import threadpool_limits

from pu_core.errors import collecting_warnings
from pu_core.plumbing.progress import Progress
from pu_core.plumbing.sampling import in_class_shares
from pu_core.studies.folds import N_FOLDS
from pu_core.studies.penalties.candidates import Candidate, Leaderboard, beats_chance
from pu_core.studies.penalties.fits import Fits

# The trees learn from this much at most, so that they take about as long as the rules did.
_MOST_ROWS, _MOST_FEATURES, _BINS = 10_000, 100, 64
_ENOUGH_TO_STOP = 30  # scored rows of each class


def fit_trees(fits: Fits, progress: Progress | None = None, every_fold: bool = False) -> np.ndarray:
    """Return each scored row's held-out log odds, with the classes weighed alike.

    Unless ``every_fold`` is needed, fitting stops once the trees trail a rule that beats chance,
    since nothing will then be said of them. The other folds' rows have NaN.
    """
    odds, may_stop = np.full(len(fits.scored.y), np.nan), not every_fold and beats_chance(fits)
    with threadpool_limits(1), collecting_warnings():
        for X_train, y_train, X_test, mask in islice(fits.hold_outs(), N_FOLDS):
            odds[mask] = _log_odds(X_train, y_train, X_test)
            if progress:
                progress(np.isfinite(odds).mean())
            if may_stop and _trail(fits, odds):
                break
    return odds


def tree_candidate(leaderboard: Leaderboard, odds: np.ndarray) -> Candidate:
    """Balanced weights already price a miss at the count ratio, so the threshold allows for it."""
    by_count = leaderboard.fits.rules["count"].ratio
    threshold = float(np.log(by_count / (leaderboard.miss_cost or by_count)))
    return Candidate(leaderboard.fits, "boosted trees", odds, threshold)


def _trail(fits: Fits, odds: np.ndarray) -> bool:
    """Whether, on the rows scored so far, they rank no better than a rule by either measure."""
    done = np.isfinite(odds)
    y = fits.scored.y[done]
    return np.bincount(y, minlength=2).min() >= _ENOUGH_TO_STOP and all(
        any(metric(y, odds[done]) <= metric(y, fit.scores[done]) for fit in fits.rules.values())
        for metric in (roc_auc_score, average_precision_score)
    )


def _log_odds(X: Any, y: np.ndarray, X_test: Any) -> np.ndarray:
    rows = in_class_shares(y, _MOST_ROWS, at_least=_MOST_ROWS // 10)
    X, y = X[rows], y[rows]
    with np.errstate(invalid="ignore"):  # A column may be constant in this fold.
        kept = np.sort(np.argsort(-np.abs(r_regression(X, y)))[:_MOST_FEATURES])
    X, X_test = X[:, kept], X_test[:, kept]
    if sparse.issparse(X):
        X, X_test = X.toarray(), X_test.toarray()
    # The trees would bin by themselves, but with class weights that takes most of their time.
    edges = np.quantile(X, np.linspace(0, 1, _BINS + 1)[1:-1], axis=0).T
    X, X_test = (np.column_stack([*map(np.searchsorted, edges, Z.T)]) for Z in (X, X_test))
    # Early stopping would set rows of a rare class aside, on large tables only.
    trees = HistGradientBoostingClassifier(
        class_weight="balanced", early_stopping=False, random_state=0
    )
    return trees.fit(X, y).decision_function(X_test)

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
from pu_core.studies.penalties.candidates import Candidate, Judge, beats_chance
from pu_core.studies.penalties.fits import Fits
from pu_core.studies.penalties.splits import HoldOut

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
        for split in islice(fits.hold_outs(), N_FOLDS):
            odds[split.test_index] = _log_odds(split)
            if progress:
                progress(np.isfinite(odds).mean())
            if may_stop and _trail(fits, odds):
                break
    return odds


def tree_candidate(judge: Judge, odds: np.ndarray) -> Candidate:
    y, threshold = judge.fits.task.y, 0.0
    if judge.miss_cost is not None:
        # Balanced weights already price a miss at the count ratio.
        threshold = float(np.log((len(y) - y.sum()) / y.sum() / judge.miss_cost))
    return Candidate(judge.fits, "boosted trees", odds, threshold)


def _trail(fits: Fits, odds: np.ndarray) -> bool:
    """Whether, on the rows scored so far, they rank no better than a rule by either measure."""
    done = np.isfinite(odds)
    y = fits.scored.y[done]
    return np.bincount(y, minlength=2).min() >= _ENOUGH_TO_STOP and all(
        any(metric(y, odds[done]) <= metric(y, fit.scores[done]) for fit in fits.rules.values())
        for metric in (roc_auc_score, average_precision_score)
    )


def _log_odds(split: HoldOut) -> np.ndarray:
    rows = in_class_shares(split.y_train, _MOST_ROWS, at_least=_MOST_ROWS // 10)
    X, y = split.X_train[rows], split.y_train[rows]
    with np.errstate(invalid="ignore"):  # A column may be constant in this fold.
        kept = np.sort(np.argsort(-np.abs(r_regression(X, y)))[:_MOST_FEATURES])
    # Early stopping would set rows of a rare class aside, on large tables only.
    trees = HistGradientBoostingClassifier(
        class_weight="balanced", early_stopping=False, random_state=0
    )
    X, X_test = _dense(X[:, kept]), _dense(split.X_test[:, kept])
    edges = np.quantile(X, np.linspace(0, 1, _BINS + 1)[1:-1], axis=0)
    return trees.fit(_binned(X, edges), y).decision_function(_binned(X_test, edges))


def _binned(X: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """The trees would bin by themselves, but with class weights that takes most of their time."""
    return np.column_stack(list(map(np.searchsorted, edges.T, X.T)))


def _dense(X: Any) -> np.ndarray:
    return X.toarray() if sparse.issparse(X) else X

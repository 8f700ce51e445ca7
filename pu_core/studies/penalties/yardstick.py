"""Is a straight boundary the limit? Untuned boosted trees, scored on the same rows, tell."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_selection import r_regression
from threadpoolctl import threadpool_limits

from pu_core.errors import collecting_warnings
from pu_core.plumbing.progress import Progress
from pu_core.plumbing.sampling import in_class_shares
from pu_core.studies.penalties.evidence import Candidate
from pu_core.studies.penalties.fits import Fits
from pu_core.studies.penalties.splits import HoldOut, hold_outs
from pu_core.studies.penalties.verdict import Decision, blanket

# The trees learn from this much at most, so that they take about as long as the rules did.
_MOST_ROWS, _MOST_FEATURES = 10_000, 100


def fit_trees(fits: Fits, progress: Progress | None = None) -> np.ndarray:
    """Return each scored row's held-out log odds, with the classes weighed alike."""
    odds, done = np.empty(len(fits.scored.y)), 0
    with threadpool_limits(1), collecting_warnings():
        for split in hold_outs(fits.task, fits.test, fits.dealings[:1]):
            odds[split.held] = _score(split)
            if progress:
                progress((done := done + len(split.held)) / len(odds))
    return odds


def _score(split: HoldOut) -> np.ndarray:
    rows = in_class_shares(split.y, _MOST_ROWS, at_least=_MOST_ROWS // 10)
    X, y = split.X[rows], split.y[rows]
    with np.errstate(invalid="ignore"):  # A column may be constant in this fold.
        kept = np.sort(np.argsort(-np.abs(r_regression(X, y)))[:_MOST_FEATURES])
    # Early stopping would set rows of a rare class aside, on large tables only.
    trees = HistGradientBoostingClassifier(
        class_weight="balanced", early_stopping=False, random_state=0
    )
    X, X_held = _dense(X[:, kept]), _dense(split.X_held[:, kept])
    edges = np.quantile(X, np.linspace(0, 1, trees.max_bins + 1)[1:-1], axis=0)
    return trees.fit(_binned(X, edges), y).decision_function(_binned(X_held, edges))


def _binned(X: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """The trees would bin by themselves, but with class weights that takes most of their time."""
    return np.column_stack(list(map(np.searchsorted, edges.T, X.T)))


def _dense(X: Any) -> np.ndarray:
    return X.toarray() if sparse.issparse(X) else X


def measure_up(decision: Decision, odds: np.ndarray) -> tuple[Candidate, str]:
    """Return what the trees flag, and a sentence if that is clearly better than every choice."""
    judge, y, cut = decision.judge, decision.task.y, 0.0
    if judge.miss_cost is not None:
        # Balanced weights already price a miss at the count ratio.
        cut = float(np.log((len(y) - y.sum()) / y.sum() / judge.miss_cost))
    trees = Candidate.of(decision, "boosted trees", False, cut, odds > cut)
    ours = judge.best(decision.choices.values())
    if not all(judge.clearly_ahead(trees, rival) for rival in (ours, blanket(judge))):
        return trees, ""
    return trees, (
        f"A straight boundary is the limit here: untuned boosted trees reach {judge.measure} "
        f"{judge.shown(trees)} on the same rows, against {judge.shown(ours)} for the best rule."
    )

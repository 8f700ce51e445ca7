"""A scorer that needs no known negatives, and a check that the two labels are not swapped."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from pu_core.errors import InputError, SwappedLabelsWarning, warn


def label_values(observed: NDArray[Any]) -> NDArray[Any]:
    """Return the labels' values in order, and warn if known positives seem to be most rows."""
    check_classification_targets(observed)
    values, counts = np.unique(observed, return_counts=True)
    if len(values) == 2 and counts[1] > counts[0]:
        lesser, greater = values.tolist()
        warn(
            SwappedLabelsWarning,
            f"{greater!r} is the greater label, so it is taken to mark the known positives, but it "
            f"is on {counts[1] / len(observed):.0%} of the rows. If {lesser!r} marks them, pass "
            f"y == {lesser!r}.",
            stacklevel=3,
        )
    return values


def pu_scorer(estimator: Any, X: ArrayLike, y: ArrayLike) -> float:
    """Score a fitted classifier with no known negatives: recall² ÷ the share of rows flagged.

    If the known positives are a random sample of the positives, this estimates precision × recall
    ÷ the share of positives, so it ranks models much as F1 would (Lee and Liu, ICML 2003). Pass it
    as ``scoring=pu_scorer`` to ``GridSearchCV`` or ``cross_val_score``.

    Parameters
    ----------
    estimator : fitted classifier of two classes
    X : array-like of shape (n_rows, n_features)
    y : array-like of shape (n_rows,)
        1 for a known positive and 0 for an unlabelled row. Of any other two values, the greater
        marks the known positives.

    Returns
    -------
    float
        Higher is better. Flagging nothing scores 0, and flagging everything 1.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> X, s = [[-3], [-2], [-1], [2], [3], [4]], [0, 0, 0, 1, 0, 1]
    >>> pu_scorer(LogisticRegression(class_weight="balanced").fit(X, s), X, s)
    2.0
    """
    if not hasattr(estimator, "predict"):
        raise TypeError(
            f"pu_scorer takes a fitted classifier, X and y, not a {type(estimator).__name__}. "
            "Pass it as scoring=pu_scorer, without make_scorer."
        )
    predicted, observed = estimator.predict(X), column_or_1d(y)
    values = np.union1d(getattr(estimator, "classes_", observed), label_values(observed))
    known = observed == values[-1]
    if len(values) != 2 or not known.any():
        raise InputError(
            "pu_scorer needs known positives (1) among the rows, and one other label (0). "
            "Use those two labels, and stratified folds."
        )
    flagged = predicted == values[-1]
    return float(flagged[known].mean() ** 2 / flagged.mean()) if flagged.any() else 0.0

"""Elkan and Noto's correction (KDD 2008), which Gong et al. call LRPU."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, check_cv
from sklearn.utils import Tags, get_tags
from sklearn.utils.validation import check_is_fitted, validate_data

from pu_core.errors import InputError
from pu_core.plumbing.stopping import fit_stoppably
from pu_core.scoring import label_values


class ElkanNoto(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):
    """Learn the chance of being positive from known positives and unlabelled rows.

    If each positive is labelled with the same chance c, then P(positive | x) is
    P(labelled | x) / c. So this fits labelled against unlabelled, takes c
    as the mean held-out score of the known positives, and divides.

    Two departures: every known positive is held out once, by cross-validation, where the paper
    holds out one set; and a quotient above 1 is reported as 1. Where the classes overlap, that
    mean falls short of c, so the probabilities run high.

    Parameters
    ----------
    estimator : classifier with ``predict_proba``, optional
        Logistic regression by default. Class weights would spoil its probabilities.
    cv : int, cross-validation splitter or iterable of splits, default=5
        The splits for estimating c. A number means that many shuffled, stratified folds, or fewer
        if there are fewer known positives.
    random_state : int, RandomState or None, default=0
        Seeds the folds, if ``cv`` is a number.

    Attributes
    ----------
    estimator_ : classifier
        The model of P(labelled | x), fitted on all rows.
    label_frequency_ : float
        c, the estimated share of all positives that are labelled.
    classes_ : ndarray of shape (2,)
        The marks for unlabelled rows and for known positives, in that order.

    Examples
    --------
    >>> X = [[-3.0], [-2.5], [-2.0], [-1.5], [2.0], [2.2], [2.4], [2.6], [2.8], [3.0]]
    >>> s = [0, 0, 0, 0, 1, 0, 1, 0, 1, 0]
    >>> ElkanNoto().fit(X, s).predict([[-2.0], [2.5]]).tolist()
    [0, 1]
    """

    def __init__(self, estimator: Any = None, *, cv: Any = 5, random_state: Any = 0) -> None:
        self.estimator = estimator
        self.cv = cv
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit on ``X`` (n_rows, n_features) and ``y`` (n_rows,): 1 known positive, 0 unlabelled.

        Of any other two marks, the one that sorts last means a known positive.
        """
        base = self._base()
        if not hasattr(base, "predict_proba"):
            raise InputError(
                f"{type(base).__name__} gives no probabilities. Wrap it in CalibratedClassifierCV."
            )
        rows, observed = validate_data(self, X, y, accept_sparse="csr", ensure_all_finite=False)
        self.classes_ = label_values(observed)
        _, s, counts = np.unique(observed, return_inverse=True, return_counts=True)
        if len(counts) > 2:
            raise InputError(
                "Only binary classification is supported. "
                "Mark known positives 1 and unlabelled rows 0."
            )
        if len(counts) < 2 or counts.min() < 2:
            raise InputError(
                "At least one class has fewer than two rows, so none can be held out. "
                "Give at least two known positives and two unlabelled rows."
            )
        held_out: list[float] = []
        cv: Any = self.cv
        if isinstance(cv, Integral):
            cv = StratifiedKFold(min(cv, *counts), shuffle=True, random_state=self.random_state)
        for train, test in check_cv(cv, s, classifier=True).split(rows, s):
            model = fit_stoppably(clone(base), rows[train], s[train])
            held_out.extend(model.predict_proba(rows[test])[s[test] == 1, 1])
        if not held_out:
            raise InputError("cv holds out no known positive. Use stratified folds.")
        self.label_frequency_ = float(np.mean(held_out))
        if self.label_frequency_ == 0:
            raise InputError(
                "The classifier gave every held-out known positive a probability of 0. "
                "Use one with smoother probabilities, such as logistic regression."
            )
        self.estimator_ = fit_stoppably(clone(base), rows, s)
        return self

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        """Return P(negative | x) and P(positive | x), shape (n_rows, 2), within [0, 1]."""
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", ensure_all_finite=False, reset=False)
        positive = np.minimum(self.estimator_.predict_proba(X)[:, 1] / self.label_frequency_, 1)
        return np.column_stack([1 - positive, positive])

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the likelier class of each row, shape (n_rows,)."""
        likelier = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likelier]

    def _base(self) -> Any:
        return LogisticRegression(max_iter=1000) if self.estimator is None else self.estimator

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        accepted = get_tags(self._base()).input_tags
        tags.input_tags.sparse = accepted.sparse
        tags.input_tags.allow_nan = accepted.allow_nan
        tags.classifier_tags.multi_class = False
        return tags

"""Algorithm 1 of Gong, Wang, Ye, Xu and Lin, *Margin Based PU Learning* (AAAI 2018).

The formulas take arrays of τ, and `update` takes a stack of directions, so that many runs can
advance at once.
"""

from dataclasses import dataclass
from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, ndtr
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from pu_core.errors import InputError
from pu_core.plumbing.progress import heartbeat
from pu_core.scoring import label_values


def lambda_tau(tau: ArrayLike) -> NDArray[np.float64]:
    """Return λ_τ = E|x·w*| on the truncated Gaussian: (φ(0) + φ(τ)) / (1/2 + Q(τ))."""
    tau = np.asarray(tau, dtype=float)
    return (1 + np.exp(-(tau**2) / 2)) / np.sqrt(2 * np.pi) / (0.5 + ndtr(-tau))


def gamma(tau: ArrayLike) -> NDArray[np.float64]:
    """Return γ(τ) = 2 / (1 + exp(τ²/2)), the factor by which one update shrinks a small error.

    It comes from linearising `update` at w*. The paper's Theorem 1 gives only its order.
    """
    return 2 * expit(-np.square(tau, dtype=float) / 2)


def angle_error(w: ArrayLike, w_true: ArrayLike) -> NDArray[np.float64]:
    """Return the angle in degrees between each direction in ``w`` (..., d) and ``w_true`` (d,)."""
    a, b = normalise(w), normalise(w_true)
    # Unlike arccos(a·b), this keeps its digits near 0° and 180°.
    half = np.arctan2(np.linalg.norm(a - b, axis=-1), np.linalg.norm(a + b, axis=-1))
    return np.degrees(2 * half)


def normalise(w: ArrayLike) -> NDArray[np.float64]:
    """Return each direction in ``w`` (..., d) at unit length."""
    w = np.asarray(w, dtype=float)
    return w / np.linalg.norm(w, axis=-1, keepdims=True)


def fit_start(known: NDArray, unlabelled: NDArray, rng: np.random.RandomState) -> NDArray:
    """Return w⁽⁰⁾ (lines 2 and 3): known positives against as many random unlabelled rows.

    The paper names no classifier. This one is ridge regression on ±1, through the origin.
    """
    negatives = unlabelled[rng.permutation(len(unlabelled))[: len(known)]]
    X = np.vstack([known, negatives])
    w = np.linalg.lstsq(X.T @ X + np.eye(X.shape[1]), known.sum(0) - negatives.sum(0))[0]
    if not w.any():
        raise InputError("The known positives point in no direction of their own. Pass init.")
    return normalise(w)


def update(w: NDArray, X: NDArray, tau: ArrayLike, present: NDArray | None = None) -> NDArray:
    """Return the direction after one iteration (lines 6 to 8) on the sample ``X``.

    Parameters
    ----------
    w : ndarray of shape (d,), or (runs, d)
        Unit directions.
    X : ndarray of shape (m, d), or (samples, m, d)
        The sampled unlabelled rows. With several samples, ``w`` and ``present`` have that axis too.
    tau : float, or ndarray of shape (runs,)
        The learner's margin.
    present : bool ndarray of shape (m,) or (runs, m), optional
        The rows of ``X`` that each run has. By default, all.
    """
    w_hat = unscaled_update(w, X, tau, present)
    return normalise(np.where(w_hat.any(axis=-1, keepdims=True), w_hat, w))  # line 8


def unscaled_update(
    w: NDArray, X: NDArray, tau: ArrayLike, present: NDArray | None = None
) -> NDArray:
    """Return ŵ (lines 6 and 7), which Theorem 1 is about. The arguments are those of `update`."""
    tau = np.asarray(tau, dtype=float)[..., None]
    # With z = x·w, y = +1 where z ≥ 0 and ŷ = +1 where z ≥ τ. So Δy = y − ŷ is 2 in the band
    # between them, and 0 elsewhere.
    z = w @ X.mT
    band = (z >= 0) & (z < tau)
    m = X.shape[-2]
    if present is not None:
        band &= present
        # Twice as fast as count_nonzero along an axis.
        m = np.maximum(np.bitwise_count(np.packbits(present, axis=-1)).sum(-1, keepdims=True), 1)
    X_delta_y = 2 * (band.astype(float) @ X)
    return w - X_delta_y / (lambda_tau(tau) * m)  # equation 1


@dataclass(frozen=True)
class Trajectory:
    """A fit, one row an iteration. Row 0 is the start, which samples nothing.

    Attributes
    ----------
    weights : ndarray of shape (max_iter + 1, d)
        The unit direction w⁽ᵗ⁾.
    n_sampled : ndarray of shape (max_iter + 1,)
        The number of unlabelled rows m_t that gave it.
    """

    weights: NDArray[np.float64]
    n_sampled: NDArray[np.int_]


class PMPU(ClassifierMixin, BaseEstimator):
    """Positive-margin-based learning from positive and unlabelled rows (Algorithm 1).

    A boundary through the origin turns until the band of width τ on its positive side is empty.
    It has no intercept and assumes centred, isotropic features with a real gap, as from
    `make_truncated_gaussian`. For ordinary tables use `PMPURetrainer`.

    Parameters
    ----------
    tau : float
        The positive margin that the learner assumes.
    max_iter : int
        The number of iterations, T. All of them are run.
    sample_fraction : float
        The share of the unlabelled rows drawn, without replacement, in the first iteration.
    init : array-like of shape (d,), optional
        The starting direction. By default it is fitted to the known positives, which is their
        only use.
    random_state : int, RandomState or None
        The seed of the sampling.
    sample_growth : float
        Each iteration draws this many times more rows than the last, until it draws them all.
        The paper suggests a growing sample; its experiments keep it fixed, as 1 does.

    Attributes
    ----------
    coef_ : ndarray of shape (1, d)
        The final unit direction.
    trajectory_ : Trajectory
        ``trajectory_.weights`` has shape (max_iter + 1, d).
    n_iter_ : int
    classes_ : ndarray of shape (2,)

    Notes
    -----
    The paper leaves line 6's threshold η_t undefined; it is 0 here.

    Examples
    --------
    >>> from pu_core.toys import make_truncated_gaussian
    >>> X, s, y_true = make_truncated_gaussian(tau=2, random_state=0)
    >>> PMPU(tau=2, random_state=0).fit(X, s).score(X, y_true) > 0.99
    True
    """

    def __init__(
        self,
        tau: float = 1.0,
        max_iter: int = 30,
        sample_fraction: float = 0.75,
        init: ArrayLike | None = None,
        random_state: int | np.random.RandomState | None = None,
        *,
        sample_growth: float = 1.0,
    ) -> None:
        self.tau = tau
        self.max_iter = max_iter
        self.sample_fraction = sample_fraction
        self.init = init
        self.random_state = random_state
        self.sample_growth = sample_growth

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to rows ``X`` (n, d) and what was observed: s = 1 known positive, 0 unlabelled.

        scikit-learn requires the name ``y`` for s. Of any other two values, the larger marks the
        known positives.
        """
        self._check_parameters()
        rows, s = validate_data(self, X, y, dtype=np.float64)
        self.classes_ = self._two_classes(label_values(s))
        known, unlabelled = rows[s == self.classes_[1]], rows[s == self.classes_[0]]
        rng = check_random_state(self.random_state)

        w = fit_start(known, unlabelled, rng) if self.init is None else self._given_start()
        weights, n_sampled = [w], [0]
        share = self.sample_fraction
        for _ in range(self.max_iter):
            heartbeat()
            m = max(1, round(share * len(unlabelled)))
            sample = unlabelled[rng.permutation(len(unlabelled))[:m]]  # line 5
            w = update(w, sample, self.tau)
            weights.append(w)
            n_sampled.append(m)
            share = min(1, share * self.sample_growth)

        self.trajectory_ = Trajectory(np.array(weights), np.array(n_sampled))
        self.coef_ = w[None, :]
        self.n_iter_ = self.max_iter
        return self

    def decision_function(self, X: ArrayLike) -> NDArray[np.float64]:
        """Return each row's signed distance from the boundary, shape (n,)."""
        check_is_fitted(self)
        return validate_data(self, X, reset=False) @ self.coef_[0]

    def predict(self, X: ArrayLike) -> NDArray:
        """Return 1 for the rows on the positive side and 0 for the others, shape (n,)."""
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def _check_parameters(self) -> None:
        if not 0 <= self.tau < np.inf:
            raise InputError(f"tau must be finite and 0 or more; got {self.tau!r}.")
        if not isinstance(self.max_iter, Integral) or int(self.max_iter) < 0:
            raise InputError(f"max_iter must be a whole number, 0 or more; got {self.max_iter!r}.")
        if not 0 < self.sample_fraction <= 1:
            raise InputError(f"sample_fraction must be in (0, 1]; got {self.sample_fraction!r}.")
        if not self.sample_growth >= 1:
            raise InputError(f"sample_growth must be 1 or more; got {self.sample_growth!r}.")

    def _two_classes(self, classes: NDArray) -> NDArray:
        if len(classes) > 2:
            raise InputError(
                "Only binary classification is supported. Mark known positives 1 and the rest 0."
            )
        if len(classes) == 2:
            return classes
        if self.init is None or classes[0] != 0:
            raise InputError(
                "s holds one class. Give unlabelled rows (0), and known positives (1) or init."
            )
        return np.array([0, 1], dtype=classes.dtype)

    def _given_start(self) -> NDArray[np.float64]:
        w = np.asarray(self.init, dtype=float)
        if w.shape != (self.n_features_in_,) or not np.isfinite(w).all() or not w.any():
            raise InputError(f"init must be {self.n_features_in_} finite numbers, not all zero.")
        # A wandering run magnifies rounding, so one that resumes from coef_ must get it unchanged.
        return w.copy() if abs(np.linalg.norm(w) - 1) < 1e-15 else normalise(w)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        # The checks' blobs have no margin at the origin.
        tags.classifier_tags.poor_score = True
        return tags

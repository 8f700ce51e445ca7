"""The toy problems of the first teaching page, and the classifier that it fits to them."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.class_weight import compute_sample_weight

from pu_core.errors import InputError
from pu_core.toys import Toy

EXTENT = np.array([3.2, 2.4])  # points lie within ± this
# Votes are pooled, and boundaries traced, on this grid. Its rim lies just outside the points.
GRID_X, GRID_Y = (np.linspace(-half - 0.2, half + 0.2, round(10 * half) + 3) for half in EXTENT)
_POSITIVES, _NEGATIVES = 100, 200
_LEAST_KNOWN = 2  # Elkan and Noto hold one out
_SHARPNESS = 6.0  # a vote then carries about 0.4, the standard deviation of its kernel
_LONE_VOTE = 0.1  # for "negative", so that empty space is not flagged


def make_shapes(
    shape: str = "moons",
    *,
    gap: float = 0.7,
    labelled: float = 0.4,
    obvious: bool = False,
    random_state: int = 0,
) -> Toy:
    """Generate ``X, s, y_true`` for 100 positives and 200 negatives in two dimensions.

    ``shape`` is "blobs", "moons" or "rings". At a ``gap`` of 0 the classes overlap, and at 1 they
    lie far apart. The share ``labelled`` of the positives is known: a random sample of them or, if
    ``obvious``, those that lie farthest from any negative.

    Returns ``X`` (300, 2), ``s`` (1 for a known positive, else 0) and the hidden class ``y_true``.
    """
    if shape not in ("blobs", "moons", "rings"):
        raise InputError(f'shape must be "blobs", "moons" or "rings"; got {shape!r}.')
    if not (0 <= gap <= 1 and 0 <= labelled <= 1):
        raise InputError(f"gap and labelled must be from 0 to 1; got {gap!r} and {labelled!r}.")
    # The same random numbers serve every gap, so that it only moves the points.
    rng = np.random.default_rng([random_state, 0])
    y_true = np.repeat([1, 0], [_POSITIVES, _NEGATIVES])
    side = 2 * y_true[:, None] - 1
    noise, angle = rng.standard_normal((len(side), 2)), np.pi * rng.random(len(side))
    if shape == "blobs":
        X = side * np.array([1, 0.35]) * (0.4 + 1.3 * gap) + noise * [0.48, 0.6]
    elif shape == "moons":
        arc = 1.8 * np.c_[np.cos(angle), np.sin(angle)]
        X = side * (arc + np.array([-0.9, 1.3 * gap - 1.35])) + 0.17 * noise
    else:
        radius = np.where(side > 0, 1.0 - 0.4 * gap, 1.2 + 0.8 * gap)
        X = radius * np.c_[1.25 * np.cos(2 * angle), np.sin(2 * angle)] + 0.17 * noise
    X = X.clip(-EXTENT, EXTENT).round(2)
    return with_labels(X, y_true, labelled, obvious, random_state)


def with_labels(X: np.ndarray, y_true: np.ndarray, share: float, obvious: bool, seed: int) -> Toy:
    """Label a share of the positives: at random, or those farthest from any negative."""
    positives = np.flatnonzero(y_true)
    if obvious:
        order_key = -cdist(X[positives], X[y_true == 0]).min(axis=1, initial=np.inf)
    else:
        order_key = np.random.default_rng([seed, 1]).random(len(positives))
    s = np.zeros_like(y_true)
    s[positives[np.argsort(order_key)[: max(_LEAST_KNOWN, round(share * len(positives)))]]] = 1
    return Toy(X, s, y_true)


class NeighbourVote(ClassifierMixin, BaseEstimator):
    """The probability of class 1 is its share of the nearby points, the nearest counting most.

    This is kernel regression (Nadaraya and Watson) with the votes pooled on a coarse grid. A fit
    is two small matrix products, which lets a whole class move sliders on one core. It is
    only for points like those of `make_shapes`: two features, within ±3.2 and ±2.4.

    Parameters
    ----------
    class_weight : dict, "balanced" or None, default=None
        The weight of each class's votes. "balanced" gives both classes the same total.
    """

    class_weight: Any = None  # for models that were stored without it

    def __init__(self, class_weight: Any = None) -> None:
        self.class_weight = class_weight

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: ArrayLike = 1.0) -> Self:
        if np.shape(X)[1:] != (2,) or not np.all(np.abs(X) <= EXTENT):
            raise InputError("NeighbourVote takes two features, within ±3.2 and ±2.4. Rescale X.")
        if not np.isin(y, (0, 1)).all():
            raise InputError("NeighbourVote takes the labels 0 and 1. Recode y.")
        across, up = _nearness(X)
        self.classes_ = np.arange(2)
        weights = compute_sample_weight(self.class_weight, y) * np.asarray(sample_weight)
        self.votes_ = [(across * (np.equal(y, k) * weights)) @ up.T for k in (0, 1)]
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        across, up = _nearness(X)
        no, yes = (np.sum(across * (votes @ up), axis=0) for votes in self.votes_)
        probability = yes / (yes + no + _LONE_VOTE)
        return np.column_stack([1 - probability, probability])

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.predict_proba(X).argmax(axis=1)


def _nearness(X: np.ndarray) -> list[np.ndarray]:
    axes = zip((GRID_X[::2, None], GRID_Y[::2, None]), np.asarray(X).T, strict=True)
    return [np.exp(-_SHARPNESS * (line - x) ** 2) for line, x in axes]

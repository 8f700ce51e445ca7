"""Three ways to learn from positives and unlabelled points, all around one simple classifier."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin

from pages.intro.points import EXTENT, Scene
from pu_core.elkan_noto import ElkanNoto
from pu_core.errors import collecting_warnings
from pu_core.retraining import PMPURetrainer

ROUNDS = 8
# Boundaries are traced on this grid, whose rim lies just outside the picture.
GRID_X, GRID_Y = (np.linspace(-half - 0.2, half + 0.2, round(10 * half) + 3) for half in EXTENT)
GRID = np.stack(np.meshgrid(GRID_X, GRID_Y), axis=-1).reshape(-1, 2)

_SHARPNESS = 6.0  # a vote then carries about 0.4, the standard deviation of its kernel
_LONE_VOTE = 0.1  # for "negative", so that empty space is not flagged


class NeighbourVote(ClassifierMixin, BaseEstimator):
    """The chance of class 1 is its share of the nearby points, the nearest counting most.

    This is kernel regression (Nadaraya and Watson) with the votes pooled on a coarse grid. A fit
    is two small matrix products, which lets a whole class move sliders on one core.
    """

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: ArrayLike = 1.0) -> Self:
        across, up = _nearness(X)
        self.classes_ = np.arange(2)
        self.votes_ = [(across * ((y == k) * np.asarray(sample_weight))) @ up.T for k in (0, 1)]
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        across, up = _nearness(X)
        no, yes = (np.sum(across * (votes @ up), axis=0) for votes in self.votes_)
        chance = yes / (yes + no + _LONE_VOTE)
        return np.column_stack([1 - chance, chance])

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.predict_proba(X).argmax(axis=1)


def _nearness(X: np.ndarray) -> list[np.ndarray]:
    lines = GRID_X[::2, None], GRID_Y[::2, None]
    return [np.exp(-_SHARPNESS * (line - x) ** 2) for line, x in zip(lines, X.T, strict=True)]


@dataclass(frozen=True)
class Chances:
    """Each learner's chance of being positive at some places. It flags those above a half."""

    naive: np.ndarray
    elkan_noto: np.ndarray
    pmpu: list[np.ndarray]  # the start, then each round
    label_frequency: float  # as Elkan and Noto estimate it


def learn(scene: Scene, X: np.ndarray, s: np.ndarray, places: np.ndarray) -> Chances:
    """Fit the three learners to what is observed, and ask them about ``places``."""
    corrected = ElkanNoto(NeighbourVote(), cv=3)
    retrained = PMPURetrainer(
        NeighbourVote(),
        tau_quantile=scene.tau,
        n_rounds=ROUNDS,
        guard=scene.guard,
        random_state=scene.seed,
    )
    # The picture itself shows what they would warn of: a collapse, or labels on most points.
    with collecting_warnings():
        corrected.fit(X, s)
        retrained.fit(X, s)
    return Chances(
        # The correction's first move is the naive fit: labelled against unlabelled.
        corrected.estimator_.predict_proba(places)[:, 1],
        corrected.predict_proba(places)[:, 1],
        [(score + 1) / 2 for score in retrained.staged_decision_function(places)],
        corrected.label_frequency_,
    )

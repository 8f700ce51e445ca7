"""The default ranking: a logistic model and a random forest, each row scored out of fold."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit
from scipy.stats import kurtosis
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from pu_core.gram import as_matrix
from pu_core.progress import Progress
from pu_core.sampling import Indices, assign_folds, from_each_class
from pu_core.studies.copies import distinct_rows, mean_by

Floats = NDArray[np.float64]

FOLDS = 5
C_GRID = (0.01, 0.1, 1.0, 10.0)
# A model learns from at most this many rows of each kind, so that only scoring grows with rows.
MAX_TRAINING_ROWS = 15_000
MAX_ROWS_PER_TREE = 4_000


@dataclass(frozen=True)
class Ranking:
    """Scores from models that never saw the row they score, nor a copy of it."""

    held_out: Floats  # (n_rows,) in [0, 1]; 0.5 is as like a known positive as an unlabelled row
    score: Floats  # the same, averaged over identical rows
    models: tuple["Blend", ...]  # one a fold
    fold: Indices  # (n_rows,)


@dataclass(frozen=True)
class Blend:
    """The mean of a logistic model's and a forest's probabilities."""

    linear: LogisticRegression
    forest: RandomForestClassifier

    def __call__(self, X: Any) -> Floats:
        return (expit(self.linear.decision_function(X)) + self.forest.predict_proba(X)[:, 1]) / 2


def pull_in_tails(X: Any) -> Any:
    """Return ``X`` with long tails pulled in, so that a few huge values cannot rule a model."""
    if sparse.issparse(X):
        return as_matrix(X.arcsinh().astype(np.float32))
    pulled = np.empty(X.shape, np.float32)
    for j, column in enumerate(np.asarray(X).T):
        column = column.astype(float)
        highest = column == column.max()
        if np.all(highest | (column == column.min())):
            pulled[:, j] = highest
            continue
        column = (column - np.median(column)) / column.std()
        if kurtosis(column) > 3:  # Tails longer than a Laplace distribution's.
            column = np.arcsinh(5 * column)
        pulled[:, j] = (column - column.mean()) / column.std()
    return pulled


def rank_rows(X: Any, s: NDArray[Any], record: Indices, progress: Progress) -> Ranking:
    """Score every row of ``X`` by how like the known positives (``s`` = 1) it is."""
    fold = assign_folds(s, FOLDS, record)
    linear = _best_linear(X, s, fold)
    held_out = np.empty(len(s))
    models = []
    for k, (train, test) in enumerate(_splits(s, fold)):
        progress((k + 1) / (FOLDS + 1))
        models.append(Blend(linear[k], _forest(X[train], s[train])))
        held_out[test] = models[-1](X[test])
    pattern = distinct_rows(X)
    return Ranking(held_out, mean_by(pattern, held_out)[pattern], tuple(models), fold)


def _splits(s: NDArray[Any], fold: Indices) -> Iterator[tuple[Indices, Indices]]:
    """Yield each fold's training rows and held-out rows."""
    for k in range(FOLDS):
        train = np.flatnonzero(fold != k)
        yield train[from_each_class(s[train], MAX_TRAINING_ROWS, k)], np.flatnonzero(fold == k)


def _best_linear(X: Any, s: NDArray[Any], fold: Indices) -> list[LogisticRegression]:
    """Fit a logistic model a fold, loosening C for as long as the held-out loss falls."""
    weight = np.where(s == 1, 1 / s.mean(), 1 / (1 - s.mean()))
    best, least = [], np.inf
    for C in C_GRID:
        models, chance = [], np.empty(len(s))
        for train, test in _splits(s, fold):
            model = LogisticRegression(C=C, class_weight="balanced", max_iter=1000)
            models.append(model.fit(X[train], s[train]))
            chance[test] = model.predict_proba(X[test])[:, 1]
        loss = log_loss(s, chance, sample_weight=weight)
        if loss >= least:
            break
        best, least = models, loss
    return best


def _forest(X: Any, s: NDArray[Any]) -> RandomForestClassifier:
    """Fit a forest whose trees each see about as many known positives as unlabelled rows."""
    n_features = X.shape[1]
    return RandomForestClassifier(
        n_estimators=80,
        min_samples_leaf=5,
        max_features=int(max(n_features**0.5, min(n_features / 5, 30))),
        max_samples=min(max(3 * int(np.bincount(s).min()), 100), len(s), MAX_ROWS_PER_TREE),
        class_weight="balanced",
        random_state=0,
    ).fit(X, s)

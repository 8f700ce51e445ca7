"""The ranking: logistic regression and a random forest, averaged, with one model for each fold.

A row's score comes from models that never saw it, nor a row that belongs with it. Scores run from
0 to 1, and at 0.5 a row is as like a known positive as an unlabelled row.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse
from scipy.stats import kurtosis
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from pu_core.counting.dependence import row_weights
from pu_core.counting.prior import Floats
from pu_core.plumbing.progress import Progress, heartbeat
from pu_core.plumbing.sampling import Indices, from_each_class
from pu_core.solvers.gram import as_matrix
from pu_core.studies.folds import N_FOLDS
from pu_core.tables import Task

C_GRID = (0.01, 0.1, 1.0, 10.0)
# A model learns from at most this many rows of each kind, so that only scoring grows with rows.
MAX_TRAINING_ROWS = 15_000
MAX_ROWS_PER_TREE = 4_000
TREES = 80
# A ranking that learns from answers is refitted often, so each fold's model is a small one. It
# takes this many unanswered rows for negatives, or one for each positive if that is more.
PRESUMED_NEGATIVES, LEARNING_TREES = 1_000, 20
# Leaves are smaller then, so that two or three positives of a new kind can have one.
LEAF, LEARNING_LEAF = 5, 2
# Between heartbeats, so that a run can be stopped.
_TREES_AT_ONCE, _ROWS_AT_ONCE = 20, 30_000


class Folds(NamedTuple):
    """For each row: its group, its fold, and whether its being unlabelled may be learnt from."""

    group_ids: Indices
    fold: Indices
    train_mask: np.ndarray


class Blend(NamedTuple):
    """The mean of a logistic model's and a forest's probabilities."""

    linear: LogisticRegression
    forest: RandomForestClassifier

    def __call__(self, X: Any) -> Floats:
        scores = np.empty(X.shape[0])
        for start in range(0, len(scores), _ROWS_AT_ONCE):
            heartbeat()
            rows = slice(start, start + _ROWS_AT_ONCE)
            linear = self.linear.predict_proba(X[rows])[:, 1]
            scores[rows] = (linear + self.forest.predict_proba(X[rows])[:, 1]) / 2
        return scores


Ranking = tuple[Floats, list[Blend]]  # each row's score, and each fold's model


class Features(NamedTuple):
    """A task's encoding, with long tails drawn in so that no few values can rule a model."""

    encoder: Any
    # For each feature of a dense matrix: a shift and a scale, whether to take the arcsinh, and a
    # second shift and scale.
    steps: tuple[tuple[float, float, bool, float, float], ...]

    @classmethod
    def fit(cls, task: Task) -> tuple[Self, Any]:
        """Learn from the task's rows, and return their matrix too."""
        encoder = task.encoder()
        encoded = encoder.fit_transform(task.X)
        dense = () if sparse.issparse(encoded) else np.asarray(encoded).T
        features = cls(encoder, tuple(map(_steps, dense)))
        return features, features.rescale(encoded)

    def __call__(self, X: Any) -> Any:
        return self.rescale(self.encoder.transform(X))

    def rescale(self, encoded: Any) -> Any:
        if not self.steps:
            return as_matrix(sparse.csr_matrix(encoded).arcsinh().astype(np.float32))
        centre, scale, is_long, mean, deviation = map(np.array, zip(*self.steps, strict=True))
        scaled = np.empty(encoded.shape, np.float32)
        for start in range(0, len(scaled), _ROWS_AT_ONCE):
            heartbeat()
            rows = (encoded[start : start + _ROWS_AT_ONCE] - centre) / scale
            rows[:, is_long] = np.arcsinh(rows[:, is_long])
            scaled[start : start + _ROWS_AT_ONCE] = (rows - mean) / deviation
        return scaled


def _steps(column: Floats) -> tuple[float, float, bool, float, float]:
    heartbeat()
    column = column.astype(float)
    low, high = column.min(), column.max()
    if np.all((column == low) | (column == high)):
        return low, (high - low) or 1, False, 0, 1
    if kurtosis(column) <= 3:  # Tails no longer than a Laplace distribution's.
        return column.mean(), column.std(), False, 0, 1
    centre, scale = np.median(column), column.std() / 5
    scaled = np.arcsinh((column - centre) / scale)
    return centre, scale, True, scaled.mean(), scaled.std()


def rank_rows(X: Any, s: np.ndarray, folds: Folds, progress: Progress) -> Ranking:
    """Score every row of ``X`` by how like the known positives (``s`` = 1) it is."""
    weight = row_weights(s, folds.group_ids) * folds.train_mask
    splits = []
    for k in range(N_FOLDS):
        train = np.flatnonzero(folds.train_mask & (folds.fold != k))
        splits.append((train[from_each_class(s[train], MAX_TRAINING_ROWS, k)], folds.fold == k))
    linear, held_out, models = _best_linear(X, s, weight, splits), np.empty(len(s)), []
    for k, (train, test) in enumerate(splits):
        progress((k + 1) / (N_FOLDS + 1))
        models.append(Blend(linear[k], _forest(X[train], s[train], weight[train], TREES, LEAF)))
        held_out[test] = models[-1](X[test])
    return held_out, models


def rerank_rows(X: Any, classes: Floats, folds: Folds, progress: Progress) -> Ranking:
    """Score every row again, from ``classes``: 1 or 0 where a row's is known, and else NaN.

    This is continuous active learning (Cormack and Grossman, 2014). Each fold's model takes some
    unanswered rows for negatives, and a row is scored by all the models that never saw it. So its
    own answer has no part in its score, and answers to a draw can still stand for their neighbours.
    """
    s, is_open = (classes == 1).astype(int), np.isnan(classes)
    (group_ids, fold, train_mask), rng = folds, np.random.default_rng(0)
    total, votes, models = np.zeros(len(s)), np.zeros(len(s)), []
    weight = row_weights(s, group_ids)
    for k in range(N_FOLDS):
        progress(k / N_FOLDS)
        sure = np.flatnonzero((fold != k) & ~is_open)
        sure = sure[from_each_class(s[sure], MAX_TRAINING_ROWS, k)]
        presumed = rng.permutation(np.flatnonzero((fold != k) & is_open & train_mask))
        train = np.r_[sure, presumed[: max(PRESUMED_NEGATIVES, s[sure].sum())]]
        rows = X[train], s[train], weight[train]
        linear = LogisticRegression(class_weight="balanced", max_iter=1000).fit(*rows)
        models.append(Blend(linear, _forest(*rows, LEARNING_TREES, LEARNING_LEAF)))
        unseen = ~np.isin(group_ids, group_ids[train])
        total += unseen * models[-1](X)
        votes += unseen
    return total / votes, models


def _best_linear(X: Any, s: np.ndarray, weight: Floats, splits: Any) -> list[LogisticRegression]:
    """Fit a logistic model a fold, loosening C for as long as the held-out loss falls."""
    best, least = [], np.inf
    for C in C_GRID:
        models, chance = [], np.empty(len(s))
        for train, test in splits:
            heartbeat()
            model = LogisticRegression(C=C, class_weight="balanced", max_iter=1000)
            models.append(model.fit(X[train], s[train], weight[train]))
            chance[test] = model.predict_proba(X[test])[:, 1]
        loss = log_loss(s, chance, sample_weight=weight / np.bincount(s, weight)[s])
        if loss >= least:
            break
        best, least = models, loss
    return best


def _forest(X: Any, s: np.ndarray, weight: Floats, trees: int, leaf: int) -> RandomForestClassifier:
    """Fit a forest whose trees each see about as many known positives as unlabelled rows."""
    n_features, sizes = X.shape[1], np.bincount(s, weight)
    forest = RandomForestClassifier(
        min_samples_leaf=leaf,
        max_features=int(max(n_features**0.5, min(n_features / 5, 30))),
        max_samples=min(max(3 * int(sizes.min()), 100), len(s), MAX_ROWS_PER_TREE),
        class_weight=dict(enumerate(len(s) / 2 / sizes)),
        warm_start=True,
        random_state=0,
    )
    for n_trees in range(_TREES_AT_ONCE, trees + 1, _TREES_AT_ONCE):
        heartbeat()
        forest.set_params(n_estimators=n_trees).fit(X, s, weight)
    return forest

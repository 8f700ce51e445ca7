"""The default ranking: a logistic model and a random forest, each row scored out of fold."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit
from scipy.stats import kurtosis
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Progress = Callable[[float], object]

FOLDS = 5
C_GRID = (0.01, 0.1, 1.0, 10.0)
# A model learns from at most this many rows of each kind, so that only scoring grows with rows.
MAX_TRAINING_ROWS = 15_000
MAX_ROWS_PER_TREE = 4_000
# More identical rows than this, if they disagree about the label, are taken for different records
# that look alike, as in a table of a few yes/no columns.
MAX_COPIES = 10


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


def tame(X: Any) -> Any:
    """Return ``X`` with long tails pulled in, so that a few huge values cannot rule a model."""
    if sparse.issparse(X):
        X = sparse.csr_matrix(X).arcsinh().astype(np.float32)
        X.sum_duplicates()
        return sparse.csr_matrix((X.data, X.indices, X.indptr), shape=X.shape)  # 32-bit indices
    tamed = np.empty(X.shape, np.float32)
    for j, column in enumerate(np.asarray(X).T):
        column = column.astype(float)
        highest = column == column.max()
        if np.all(highest | (column == column.min())):
            tamed[:, j] = highest
            continue
        column = (column - np.median(column)) / column.std()
        if kurtosis(column) > 3:  # Tails longer than a Laplace distribution's.
            column = np.arcsinh(5 * column)
        tamed[:, j] = (column - column.mean()) / column.std()
    return tamed


def find_records(X: Any, s: NDArray[Any]) -> Indices:
    """Number the rows so that the copies of one record share a number.

    A model that has seen a copy of a row knows its label, which would pass for signal. Identical
    rows are not taken for copies in a table where they mostly disagree about the label.
    """
    pattern = _patterns(X)
    size, known = np.bincount(pattern), mean_by(pattern, s)
    if np.sum((size > 1) & (known == 1)) <= np.sum((size > 1) & (known > 0)) / 2:
        return np.arange(len(s))
    one_record = (size <= MAX_COPIES) | (known == 0) | (known == 1)
    return pd.factorize(np.where(one_record[pattern], pattern, -1 - np.arange(len(s))))[0]


def mean_by(group: Indices, values: NDArray[Any]) -> Floats:
    return np.bincount(group, values) / np.bincount(group)


def rank_rows(X: Any, s: NDArray[Any], record: Indices, progress: Progress) -> Ranking:
    """Score every row of tamed ``X`` by how like the known positives (``s`` = 1) it is."""
    fold = deal(record, s, FOLDS)
    linear = _best_linear(X, s, fold)
    held_out = np.empty(len(s))
    models = []
    for k, (train, test) in enumerate(_splits(s, fold)):
        progress((k + 1) / (FOLDS + 1))
        models.append(Blend(linear[k], _forest(X[train], s[train])))
        held_out[test] = models[-1](X[test])
    pattern = _patterns(X)
    return Ranking(held_out, mean_by(pattern, held_out)[pattern], tuple(models), fold)


def _splits(s: NDArray[Any], fold: Indices) -> Iterator[tuple[Indices, Indices]]:
    """Yield each fold's training rows and held-out rows."""
    rng = np.random.default_rng(0)
    for k in range(FOLDS):
        kinds = [np.flatnonzero((fold != k) & (s == mark)) for mark in (0, 1)]
        train = np.concatenate([rng.permutation(rows)[:MAX_TRAINING_ROWS] for rows in kinds])
        yield train, np.flatnonzero(fold == k)


def _patterns(X: Any) -> Indices:
    """Number the distinct rows of ``X``."""
    if sparse.issparse(X):
        return pd.factorize(X @ np.random.default_rng(0).random(X.shape[1]))[0]
    return pd.factorize(pd.util.hash_pandas_object(pd.DataFrame(X, copy=False), index=False))[0]


def deal(record: Indices, s: NDArray[Any], n_folds: int) -> Indices:
    """Deal records into folds at random, spreading the known positives evenly."""
    known = mean_by(record, s)
    order = np.lexsort([np.random.default_rng(0).random(len(known)), known])
    return (np.argsort(order) % n_folds)[record]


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

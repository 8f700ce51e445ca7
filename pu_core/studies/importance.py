"""Permutation importance of the user's columns, for any scoring function."""

from collections.abc import Iterable
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.stats import mannwhitneyu

from pu_core.plumbing.sampling import Indices, from_each_class
from pu_core.studies.reasons import Scorer
from pu_core.tables.encoding.encoder import Encoder
from pu_core.tables.encoding.features import Feature, of_kind
from pu_core.tables.messages import quote

CANDIDATES, SHOWN, WORDS = 15, 8, 5
ROWS_PER_FOLD = 250  # of each class


class Driver(NamedTuple):
    """A column, the held-out AUC lost by shuffling it, and how the positives differ in it."""

    column: str
    loss: float
    direction: str


def find_drivers(
    X: Any,
    y: np.ndarray,
    encoder: Encoder,
    folds: Iterable[tuple[Scorer, Indices]],
    coef: np.ndarray,
    usage: np.ndarray | None = None,
) -> tuple[Driver, ...]:
    """Return the columns whose shuffling costs the most held-out AUC, the largest loss first.

    ``X`` holds rows as the fitted ``encoder`` encodes them, and ``y`` is 1 or 0 for each. ``folds``
    pairs each model's scoring function with the rows that it has not seen. A linear model's weights
    ``coef`` choose the words to name. Only the columns with the most ``usage`` by the models are
    shuffled, which is by default the size of ``coef``.
    """
    sources, features = np.array(encoder.sources_, dtype=object), encoder.features_
    by_column = pd.Series(np.abs(coef) if usage is None else usage).groupby(sources).sum()
    columns = by_column.nlargest(CANDIDATES).index.tolist()
    masks = [sources == column for column in columns]
    rng = np.random.default_rng(0)
    losses, gaps = [], []
    for score, test_index in folds:
        held = test_index[from_each_class(y[test_index], ROWS_PER_FOLD)]
        positives, others = held[y[held] == 1], held[y[held] == 0]
        if not len(positives) or not len(others):
            continue
        rows, order = X[np.r_[positives, others]], rng.permutation(len(held))
        variants = [rows, *(_shuffled(rows, mask, order) for mask in masks)]
        stack = sparse.vstack if sparse.issparse(X) else np.vstack
        scores = score(stack(variants)).reshape(len(variants), -1)
        by_class = np.hsplit(scores, [len(positives)])
        wins = mannwhitneyu(*by_class, axis=1, method="asymptotic").statistic
        losses.append((wins[0] - wins[1:]) / len(positives) / len(others))
        gaps.append(np.ravel(X[positives].mean(axis=0) - X[others].mean(axis=0)))
    # Common words differ most by share, and say least, so words go by their weight in the model.
    gap = np.where(of_kind(features, "word"), coef, np.mean(gaps, axis=0))
    drivers = [
        Driver(column, float(loss), _direction(gap[mask], list(compress(features, mask))))
        for column, mask, loss in zip(columns, masks, np.mean(losses, axis=0), strict=True)
        if loss > 0
    ]
    return tuple(sorted(drivers, key=lambda driver: -driver.loss)[:SHOWN])


def _shuffled(X: Any, mask: np.ndarray, order: Indices) -> Any:
    if sparse.issparse(X):
        return (X + (X[order] - X).multiply(mask)).tocsr()
    return np.where(mask, X[order], X)


def _direction(gap: np.ndarray, features: list[Feature]) -> str:
    """Describe the feature of a column, or the words, in which the positives differ most."""
    if len(words := np.flatnonzero(of_kind(features, "word") & (gap > 0))):
        commoner = words[np.argsort(-gap[words])[:WORDS]]
        return "has " + ", ".join(quote(features[j].detail) for j in commoner)
    j = np.abs(gap).argmax()
    feature, more = features[j], gap[j] > 0
    match feature.kind:
        case "number":
            return "higher" if more else "lower"
        case "date":
            return "later" if more else "earlier"
        case "cycle":
            return f"time of {feature.detail}"
        case "word":
            return f"less often has {quote(feature.detail)}"
    return f"{'more' if more else 'less'} often {feature.detail or feature.kind}"

"""Which of the user's columns the ranking depends on."""

from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from scipy.stats import mannwhitneyu

from pu_core.plumbing.sampling import Indices, from_each_class
from pu_core.studies.find.ranking import Ranking
from pu_core.tables.encoding.encoder import Encoder
from pu_core.tables.encoding.features import Feature, of_kind
from pu_core.tables.messages import quote

CANDIDATES, SHOWN, WORDS = 15, 8, 5
ROWS_PER_FOLD = 250  # of each kind


@dataclass(frozen=True)
class Driver:
    """A column, the held-out AUC lost by shuffling it, and how known positives differ in it."""

    column: str
    loss: float
    direction: str


def find_drivers(X: Any, s: NDArray[Any], ranking: Ranking, encoder: Encoder) -> tuple[Driver, ...]:
    """Shuffle each of the columns that the forests use most, and see what the ranking loses."""
    sources, features = encoder.sources_, encoder.features_
    use = pd.Series(sum(model.forest.feature_importances_ for model in ranking.models))
    columns = use.groupby(sources).sum().nlargest(CANDIDATES).index.tolist()
    masks = [np.array(sources, dtype=object) == column for column in columns]
    rng = np.random.default_rng(0)
    losses, gaps = [], []
    for k, model in enumerate(ranking.models):
        held = np.flatnonzero(ranking.fold == k)
        held = held[from_each_class(s[held], ROWS_PER_FOLD)]
        unlabelled, known = held[s[held] == 0], held[s[held] == 1]
        if not len(known) or not len(unlabelled):
            continue
        rows, order = X[np.r_[known, unlabelled]], rng.permutation(len(known) + len(unlabelled))
        variants = [rows, *(_shuffled(rows, mask, order) for mask in masks)]
        stack = sparse.vstack if sparse.issparse(X) else np.vstack
        scores = model(stack(variants)).reshape(len(variants), -1)
        wins = mannwhitneyu(*np.hsplit(scores, [len(known)]), axis=1, method="asymptotic").statistic
        losses.append((wins[0] - wins[1:]) / len(known) / len(unlabelled))
        gaps.append(np.ravel(X[known].mean(axis=0) - X[unlabelled].mean(axis=0)))
    # Common words differ most by share, and say least, so words go by their weight in the model.
    slope = np.mean([model.linear.coef_[0] for model in ranking.models], axis=0)
    gap = np.where(of_kind(features, "word"), slope, np.mean(gaps, axis=0))
    drivers = [
        Driver(column, float(loss), _direction(gap[mask], list(compress(features, mask))))
        for column, mask, loss in zip(columns, masks, np.mean(losses, axis=0), strict=True)
        if loss > 0
    ]
    return tuple(sorted(drivers, key=lambda driver: -driver.loss)[:SHOWN])


def _shuffled(X: Any, mask: NDArray[np.bool_], order: Indices) -> Any:
    if sparse.issparse(X):
        return (X + (X[order] - X).multiply(mask)).tocsr()
    return np.where(mask, X[order], X)


def _direction(gap: NDArray[Any], features: list[Feature]) -> str:
    """Describe the feature of a column, or the words, in which known positives differ most."""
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

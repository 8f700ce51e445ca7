"""The two ways in which retraining turns a model's scores into labels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

LEFT_OUT = -1


def class_scores(model: Any, X: Any) -> NDArray[np.float64]:
    """Return scores with the boundary at 0: (n_rows,) for two classes, else a column a class."""
    if hasattr(model, "decision_function"):
        return model.decision_function(X)
    scores = 2 * model.predict_proba(X) - 1
    return scores[:, 1] if scores.shape[1] == 2 else scores


def best_class(scores: NDArray[np.float64]) -> NDArray[np.int_]:
    """Return the position of each row's class, from scores in the form of `class_scores`."""
    return (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)


def band_width(start_scores: NDArray[np.float64], quantile: float) -> float:
    """Return τ with positives only: ``quantile`` of the start's scores that are above 0."""
    above = start_scores[start_scores > 0]
    return float(np.quantile(above, quantile)) if quantile and above.size else 0.0


def label_by_band(scores: NDArray[np.float64], lower: float, upper: float) -> NDArray[np.int_]:
    """Label 0 below ``lower`` and 1 from ``upper`` up, and leave out the band between."""
    return np.select([scores < lower, scores >= upper], [0, 1], LEFT_OUT)


def label_by_class(scores: NDArray, best: NDArray, quantile: float) -> tuple[NDArray, NDArray]:
    """Give each row its ``best`` class if its score reaches that class's τ. Return those too.

    τ is ``quantile`` of the scores of the rows given the class, and infinite if there are none.
    """
    confidence = scores[np.arange(len(scores)), best]
    tau = np.full(scores.shape[1], np.inf)
    for k in np.unique(best):
        tau[k] = np.quantile(confidence[best == k], quantile)
    return np.where(confidence >= tau[best], best, LEFT_OUT), tau

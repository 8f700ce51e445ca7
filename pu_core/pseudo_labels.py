"""The rules by which retraining turns a model's scores into labels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

LEFT_OUT = -1
_BALANCING_SWEEPS = 6


def class_scores(model: Any, X: Any) -> NDArray[np.float64]:
    """Return scores with the boundary at 0: (n_rows,) for two classes, else a column a class."""
    if hasattr(model, "decision_function"):
        return model.decision_function(X)
    scores = 2 * model.predict_proba(X) - 1
    return scores[:, 1] if scores.shape[1] == 2 else scores


def best_class(scores: NDArray[np.float64]) -> NDArray[np.int_]:
    """Return the position of each row's class, from scores in the form of `class_scores`."""
    return (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)


def band_labels(
    scores: NDArray[np.float64], tau: float, share: float | None = None
) -> tuple[NDArray[np.int_], float]:
    """Label 1 from τ up and 0 below zero, leave the band out, and return the labels and its top.

    With ``share``, the band first slides to where that share of the rows is above its foot.
    """
    foot = 0.0 if share is None else float(np.quantile(scores, 1 - share))
    labels = np.select([scores < foot, scores >= foot + tau], [0, 1], LEFT_OUT)
    return labels, foot + tau


def best_class_labels(
    scores: NDArray[np.float64], quantile: float, shares: NDArray[np.float64] | None = None
) -> tuple[NDArray[np.int_], NDArray[np.float64]]:
    """Give each row its best class if it reaches that class's τ; return the labels and each τ.

    τ is ``quantile`` of the scores of the rows given the class, and infinite if there are none.
    With ``shares``, classes are handicapped so that each is the best for its share of the rows.
    """
    if scores.ndim == 1:
        scores = np.column_stack([-scores, scores])
    best = (scores if shares is None else _handicapped(scores, shares)).argmax(axis=1)
    confidence = scores[np.arange(len(scores)), best]
    tau = np.full(scores.shape[1], np.inf)
    for k in np.unique(best):
        tau[k] = np.quantile(confidence[best == k], quantile)
    return np.where(confidence >= tau[best], best, LEFT_OUT), tau


def _handicapped(scores: NDArray[np.float64], shares: NDArray[np.float64]) -> NDArray[np.float64]:
    """Shift one class's scores at a time until it wins its share; a few sweeps settle them all."""
    by_class = np.array(scores.T, dtype=float, order="C")
    for _ in range(_BALANCING_SWEEPS):
        for k, share in enumerate(shares):
            lead = by_class[k] - np.delete(by_class, k, axis=0).max(axis=0)
            by_class[k] -= np.quantile(lead, 1 - share)
    return by_class.T

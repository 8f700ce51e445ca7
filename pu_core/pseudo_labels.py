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


class PositivesOnly:
    """Label 1 from τ up and 0 below zero, and leave out the band between.

    τ is fixed at ``quantile`` of the positive scores that the start gives the unlabelled rows.
    """

    def __init__(self, start_scores: NDArray[np.float64], quantile: float) -> None:
        above = start_scores[start_scores > 0]
        self.tau = float(np.quantile(above, quantile)) if quantile and above.size else 0.0

    def label(self, scores: NDArray[np.float64]) -> tuple[NDArray[np.int_], float]:
        """Return the labels, and the upper edge of the band."""
        lower = self.lower_edge(scores)
        upper = lower + self.tau
        return np.select([scores < lower, scores >= upper], [0, 1], LEFT_OUT), upper

    def lower_edge(self, scores: NDArray[np.float64]) -> float:
        return 0.0


class SeveralClasses:
    """Give each row its best class if its score reaches that class's τ.

    τ is ``quantile`` of the scores of the rows given the class, taken afresh each time, and
    infinite if there are none.
    """

    def __init__(self, start_scores: NDArray[np.float64], quantile: float) -> None:
        self.quantile = quantile
        self.tau = self.label(start_scores)[1]

    def label(self, scores: NDArray[np.float64]) -> tuple[NDArray[np.int_], NDArray[np.float64]]:
        """Return the labels, and each class's τ."""
        if scores.ndim == 1:
            scores = np.column_stack([-scores, scores])
        best = self.best(scores)
        confidence = scores[np.arange(len(scores)), best]
        tau = np.full(scores.shape[1], np.inf)
        for k in np.unique(best):
            tau[k] = np.quantile(confidence[best == k], self.quantile)
        return np.where(confidence >= tau[best], best, LEFT_OUT), tau

    def best(self, scores: NDArray[np.float64]) -> NDArray[np.int_]:
        return scores.argmax(axis=1)

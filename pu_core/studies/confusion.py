"""The confusion matrix, its scores, and the choice of the best threshold."""

from dataclasses import dataclass
from numbers import Real
from typing import Self

import numpy as np

from pu_core.errors import InputError

SCORES = ("accuracy", "precision", "recall", "f1")
MISS_COST_RANGE = (1e-3, 1e6)
# The solver's last digits would otherwise rank rows that the model scores alike.
DIGITS = 5


def check_number(name: str, value: object, low: float, high: float, example: float) -> None:
    """Refuse an argument that is not a number from ``low`` to ``high``."""
    if not isinstance(value, Real) or isinstance(value, bool):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}. Try {example}.")
    if not low <= float(value) <= high:
        raise InputError(f"{name} must be from {low:g} to {high:g}, not {value}. Try {example}.")


def check_miss_cost(miss_cost: object) -> None:
    if miss_cost is not None:
        check_number("The cost of a miss", miss_cost, *MISS_COST_RANGE, example=10)


@dataclass(frozen=True)
class Confusion:
    """True and false positives and negatives. A score with nothing to divide by is 0."""

    tp: int = 0
    fp: int = 0
    fn: int = 0
    tn: int = 0

    @classmethod
    def of(cls, y: np.ndarray, f: np.ndarray) -> Self:
        """Count labels ``y`` (1 or 0) against decision values ``f`` (positive above 0)."""
        tn, fp, fn, tp = np.bincount(2 * y + (f > 0), minlength=4).tolist()
        return cls(tp, fp, fn, tn)

    @property
    def accuracy(self) -> float:
        return (self.tp + self.tn) / max(self.tp + self.fp + self.fn + self.tn, 1)

    @property
    def precision(self) -> float:
        return self.tp / max(self.tp + self.fp, 1)

    @property
    def recall(self) -> float:
        return self.tp / max(self.tp + self.fn, 1)

    @property
    def f1(self) -> float:
        return 2 * self.tp / max(2 * self.tp + self.fp + self.fn, 1)

    def cost(self, miss_cost: float) -> float:
        """The cost of all the mistakes, counted in false alarms."""
        return miss_cost * self.fn + self.fp

    def measure(self, miss_cost: float | None) -> float:
        """F1, or the cost if a miss has one."""
        return self.f1 if miss_cost is None else self.cost(miss_cost)


@dataclass(frozen=True, eq=False)
class Thresholds:
    """Thresholds from flagging nothing to flagging all, and the true and false positives."""

    values: np.ndarray
    tp: np.ndarray
    fp: np.ndarray

    @classmethod
    def of(cls, y: np.ndarray, f: np.ndarray) -> Self:
        """Put a threshold between each two neighbouring scores, and beyond both ends."""
        f = f.round(DIGITS)
        scores, sizes = np.unique(f, return_counts=True)
        positives = np.sort(f[y == 1])
        values = _short_between(np.r_[scores[0] - 2, scores], np.r_[scores, scores[-1] + 2])[::-1]
        tp = len(positives) - np.searchsorted(positives, values)
        return cls(values, tp, np.r_[0, np.cumsum(sizes[::-1])] - tp)

    def undominated(self) -> Self:
        """Drop the thresholds that a neighbour beats at any cost, which are nearly all."""
        kept = (np.diff(self.tp, prepend=-1) > 0) & (np.diff(self.fp, append=np.inf) > 0)
        return type(self)(self.values[kept], self.tp[kept], self.fp[kept])

    def measures(self, miss_cost: float | None) -> np.ndarray:
        """F1 at each threshold, or the cost if a miss has one."""
        tp, fp, fn = self.tp, self.fp, self.tp[-1] - self.tp
        return 2 * tp / (2 * tp + fp + fn) if miss_cost is None else miss_cost * fn + fp

    def best(self, miss_cost: float | None) -> float:
        """Of thresholds that do equally well, take the one nearest the SVM's own, which is 0."""
        measures = self.measures(miss_cost)
        best = self.values[measures == (measures.max() if miss_cost is None else measures.min())]
        return float(best[np.abs(best).argmin()])


def _short_between(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Return a number near each middle with so few digits that it can be printed as it is."""
    middle = short = (low + high) / 2
    for digits in range(DIGITS + 1, -1, -1):
        rounded = middle.round(digits) + 0.0  # never -0
        short = np.where(abs(rounded - middle) <= (high - low) / 4, rounded, short)
    return short

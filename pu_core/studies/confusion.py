"""Counts of right and wrong answers, and the scores that follow from them."""

from dataclasses import dataclass
from numbers import Real
from typing import Self

import numpy as np

from pu_core.errors import InputError

SCORES = ("accuracy", "precision", "recall", "f1")
MISS_COST_RANGE = (1e-3, 1e6)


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

    def __add__(self, other: "Confusion") -> "Confusion":
        return Confusion(
            self.tp + other.tp, self.fp + other.fp, self.fn + other.fn, self.tn + other.tn
        )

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

"""Where to cut a score: flag the rows above the value with the best F1 or the lowest cost."""

from dataclasses import dataclass
from typing import Self

import numpy as np

# The solver's last digits would otherwise rank rows that the model scores alike.
DIGITS = 5


@dataclass(frozen=True, eq=False)
class CutOffs:
    """Cut-offs from flagging nothing to flagging all, with the true and false alarms at each."""

    cuts: np.ndarray
    tp: np.ndarray
    fp: np.ndarray

    @classmethod
    def of(cls, y: np.ndarray, f: np.ndarray) -> Self:
        """Cut halfway between each two neighbouring scores, and beyond both ends."""
        f = f.round(DIGITS)
        values, sizes = np.unique(f, return_counts=True)
        positives = np.sort(f[y == 1])
        cuts = np.r_[values[0] - 1, (values[:-1] + values[1:]) / 2, values[-1] + 1][::-1]
        tp = len(positives) - np.searchsorted(positives, cuts)
        return cls(cuts, tp, np.r_[0, np.cumsum(sizes[::-1])] - tp)

    def contenders(self) -> Self:
        """Drop the cut-offs that a neighbour beats at any cost, which are nearly all."""
        kept = (np.diff(self.tp, prepend=-1) > 0) & (np.diff(self.fp, append=np.inf) > 0)
        return type(self)(self.cuts[kept], self.tp[kept], self.fp[kept])

    def values(self, miss_cost: float | None) -> np.ndarray:
        """F1 at each cut-off, or the cost if a miss has one."""
        tp, fp, fn = self.tp, self.fp, self.tp[-1] - self.tp
        return 2 * tp / (2 * tp + fp + fn) if miss_cost is None else miss_cost * fn + fp

    def best(self, miss_cost: float | None) -> float:
        """Of cut-offs that do equally well, take the one nearest the SVM's own, which is 0."""
        values = self.values(miss_cost)
        best = self.cuts[values == (values.max() if miss_cost is None else values.min())]
        return float(best[np.abs(best).argmin()])

"""Our guard against drift in retraining: pseudo-labels keep the class shares, and weigh little.

It is no part of the paper. A guarded rule takes the classes of the labelled rows as ``known``. Its
``class_weights`` returns the weight of a pseudo-label of each class, where a real label weighs 1.
"""

import numpy as np
from numpy.typing import NDArray

from pu_core.errors import CollapseWarning, warn
from pu_core.pseudo_labels import PositivesOnly, SeveralClasses

# The most that pseudo-labels weigh in all, against the labels. At 1, overlapping classes drift.
GUARD_WEIGHT = 0.5
_BALANCING_SWEEPS = 6


class GuardedPositivesOnly(PositivesOnly):
    """The band slides, so that the share of rows above its lower edge stays the start's."""

    def __init__(self, start_scores: NDArray, quantile: float, known: NDArray[np.int_]) -> None:
        self.share, self.n_known = np.mean(start_scores > 0), len(known)
        super().__init__(start_scores, quantile)

    def lower_edge(self, scores: NDArray[np.float64]) -> float:
        return float(np.quantile(scores, 1 - self.share))

    def class_weights(self, guesses: NDArray[np.int_]) -> NDArray[np.float64]:
        n_positive = np.sum(guesses == 1)
        positive = min(1, self.n_known / max(n_positive, 1))
        # Every negative is a guess, so they shrink only as much as the positive class has.
        negative = (self.n_known + positive * n_positive) / (self.n_known + n_positive)
        return np.array([negative, positive], dtype=float)


class GuardedSeveralClasses(SeveralClasses):
    """Scores are shifted, so that each class wins its share of the labelled rows."""

    def __init__(self, start_scores: NDArray, quantile: float, known: NDArray[np.int_]) -> None:
        self.shares, self.n_known = np.bincount(known) / len(known), len(known)
        super().__init__(start_scores, quantile)

    def best(self, scores: NDArray[np.float64]) -> NDArray[np.int_]:
        """Shift one class's scores at a time until it wins its share. A few sweeps settle all."""
        by_class = np.array(scores.T, dtype=float, order="C")
        for _ in range(_BALANCING_SWEEPS):
            for k, share in enumerate(self.shares):
                lead = by_class[k] - np.delete(by_class, k, axis=0).max(axis=0)
                by_class[k] -= np.quantile(lead, 1 - share)
        return by_class.argmax(axis=0)

    def class_weights(self, guesses: NDArray[np.int_]) -> NDArray[np.float64]:
        return np.full(len(self.shares), min(1.0, GUARD_WEIGHT * self.n_known / len(guesses)))


def undersample(guesses: NDArray[np.int_], weights: NDArray[np.float64]) -> NDArray[np.intp]:
    """Return positions in ``guesses``, which are in random order: each class's weight's worth."""
    by_class = (np.flatnonzero(guesses == k) for k in range(len(weights)))
    kept = [rows[: int(np.ceil(weights[k] * len(rows)))] for k, rows in enumerate(by_class)]
    return np.concatenate(kept)


def report_collapse(first: NDArray, last: NDArray, labelled: NDArray, guarded: bool) -> bool:
    """Warn, and return True, if the rows flagged ``last`` are almost none of those at ``first``.

    On wide data a model can keep its known positives and still flag nothing else.
    """
    before, after = first[~labelled].sum(), last[~labelled].sum()
    keeps_known = last[labelled].sum() >= first[labelled].sum() / 4
    if keeps_known and after >= min(before, labelled.sum()) / 10:
        return False
    remedy = "Label more positives" if guarded else "Set guard=True"
    warn(
        CollapseWarning,
        f"Retraining collapsed to flagging almost nothing: {after:,} of {np.sum(~labelled):,} "
        f"unlabelled rows, where its start flagged {before:,}. {remedy}, or lower n_rounds.",
        stacklevel=3,
    )
    return True

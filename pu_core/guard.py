"""Our guard against drift in retraining: pseudo-labels keep the class shares, and weigh little.

It is no part of the paper. ``known`` is the class of each labelled row, and ``guesses`` that of
each pseudo-labelled row.
"""

import numpy as np
from numpy.typing import NDArray

from pu_core.errors import CollapseWarning, warn

# The most that pseudo-labels weigh in all, against the labels. At 1, overlapping classes drift.
GUARD_WEIGHT = 0.5
_BALANCING_SWEEPS = 6


def lower_edge(start_scores: NDArray[np.float64], scores: NDArray[np.float64]) -> float:
    """Return the score above which lies the share of the rows that the start flagged."""
    return float(np.quantile(scores, 1 - np.mean(start_scores > 0)))


def best_in_shares(scores: NDArray[np.float64], known: NDArray[np.int_]) -> NDArray[np.int_]:
    """Shift one class's scores at a time until it wins its share. A few sweeps settle all."""
    by_class = np.array(scores.T, dtype=float, order="C")
    for _ in range(_BALANCING_SWEEPS):
        for k, share in enumerate(np.bincount(known) / len(known)):
            lead = by_class[k] - np.delete(by_class, k, axis=0).max(axis=0)
            by_class[k] -= np.quantile(lead, 1 - share)
    return by_class.argmax(axis=0)


def class_weights(guesses: NDArray, known: NDArray, positives_only: bool) -> NDArray[np.float64]:
    """Return the weight of a pseudo-label of each class, where a real label weighs 1."""
    if not positives_only:
        return np.full(known.max() + 1, min(1.0, GUARD_WEIGHT * len(known) / len(guesses)))
    n_known, n_positive = len(known), np.sum(guesses == 1)
    positive = min(1, n_known / max(n_positive, 1))
    # Every negative is a guess, so they shrink only as much as the positive class has.
    negative = (n_known + positive * n_positive) / (n_known + n_positive)
    return np.array([negative, positive], dtype=float)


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

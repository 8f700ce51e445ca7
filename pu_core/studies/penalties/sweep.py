"""Scores across the whole range of C and of C+/C−, and an honest score for the best ratio."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from pu_core.penalty import PAPER_PENALTIES, PenaltySVC
from pu_core.progress import Progress
from pu_core.studies.confusion import Confusion
from pu_core.studies.penalties.compare import PenaltyComparison, compare_penalties
from pu_core.studies.penalties.splits import (
    N_FOLDS,
    HoldOut,
    folds_of,
    holding_out,
    records_of,
    testing_on,
)


@dataclass(frozen=True, eq=False)
class Sweep:
    """Held-out ``scores`` at each of ``ratios``.

    ``best`` is the ratio with the highest cross-validated F1. ``best_score`` is what choosing a
    ratio that way earns on rows that had no part in the choice.
    """

    ratios: np.ndarray
    scores: list[Confusion]
    best: float
    best_score: Confusion


def sweep_penalty(
    comparison: PenaltyComparison, progress: Progress
) -> dict[float, dict[str, Confusion]]:
    """Repeat the comparison at each of the paper's values of C."""
    found = {}
    for i, C in enumerate(PAPER_PENALTIES):
        progress(i / len(PAPER_PENALTIES))
        choices = compare_penalties(comparison.task, comparison.test, C=C).choices
        found[C] = {rule: choices[rule].confusion for rule in comparison.rules}
    return found


def ratios_for(comparison: PenaltyComparison) -> np.ndarray:
    """Return about a dozen powers of 2 or √2, 1 among them, that reach well past every rule."""
    own = np.log2([result.model.ratio_ for result in comparison.rules.values()])
    low, high = own.min() - 2, own.max() + 2
    step = max(0.5, np.ceil((high - low) / 7) / 2)
    return 2 ** (step * np.arange(np.floor(low / step), np.ceil(high / step) + 1))


def sweep_ratio(comparison: PenaltyComparison, progress: Progress) -> Sweep:
    """Score every ratio as the comparison scored its rules."""
    task, test = comparison.task, comparison.test
    ratios, fold = ratios_for(comparison), folds_of(task, records_of(task))
    pairs = [] if test else list(combinations(range(N_FOLDS), 2))
    total, done = (N_FOLDS + (len(pairs) or 1)) * len(ratios), 0

    def decide(split: HoldOut) -> np.ndarray:
        nonlocal done
        f = []
        for ratio in ratios:
            model = PenaltySVC(ratio, comparison.C).fit(split.X, split.y)
            f.append(model.decision_function(split.X_held))
            progress((done := done + 1) / total)
        return np.array(f)

    def score(y: np.ndarray, f: np.ndarray) -> np.ndarray:
        return np.array([Confusion.of(y, row) for row in f])

    def choose(scores: np.ndarray) -> int:
        """The highest F1; of equals, the ratio nearest 1."""
        return max(range(len(ratios)), key=lambda i: (scores[i].f1, -abs(np.log(ratios[i]))))

    splits = (holding_out(task, fold == k) for k in range(N_FOLDS))
    by_fold = np.array([score(split.y_held, decide(split)) for split in splits])
    pooled = by_fold.sum(axis=0)
    best = choose(pooled)
    if test:
        scores = score(test.y, decide(testing_on(task, test)))
        return Sweep(ratios, list(scores), ratios[best], scores[best])

    # Nested cross-validation: fold k is scored at the ratio that the other folds choose among
    # themselves. The model that leaves out folds j and k serves both of their choices.
    without = np.full(by_fold.shape, Confusion())
    for j, k in pairs:
        split = holding_out(task, (fold == j) | (fold == k))
        f = decide(split)
        for outer, inner in (j, k), (k, j):
            rows = fold[split.held] == inner
            without[outer] += score(split.y_held[rows], f[:, rows])
    nested = sum((by_fold[k, choose(without[k])] for k in range(N_FOLDS)), Confusion())
    return Sweep(ratios, list(pooled), ratios[best], nested)

"""How many positives a ranking hides, and how good its top is, without any known negative.

If every positive is labelled with the same chance c (the label frequency), the share of known
positives at a place in the ranking is c times the *purity* there: the share of rows that are
positive. Purity rises towards 1 at the top, so c is the level at which that share flattens out.
Where the classes overlap it has not flattened by the top row. Reading c off the top rows, as
best-bin estimation does (Garg et al., NeurIPS 2021), then counts too many, and picking the
best-looking cut counts too few. So no cut is picked here: every pair of a level and an S-shaped
purity curve is weighed by how well it explains where the known positives fell.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import isotonic_regression
from scipy.special import expit, ndtri, softmax, xlogy

from pu_core.counting.dependence import rank_sum_z, row_weights
from pu_core.plumbing.sampling import Indices

Floats = NDArray[np.float64]

# Curves are fitted to the top of the ranking: half as far again as it takes to reach three
# quarters of the known positives. That takes in the fall in purity and leaves out the atypical
# positives, which no simple curve describes and which say little about the level at the top.
FITTED_SHARE, FITTED_REACH = 0.75, 1.5
# No real ranking follows a curve exactly, so a stretch of it counts for at most this many known
# positives. Otherwise the range would shrink to nothing on a large table.
MAX_EVIDENCE = 50
# The gentlest curve, in standard deviations of a normal score per unit of log-odds: about that of
# two normal classes with an AUC of 0.7.
MAX_WIDTH = 1.2
# A few negatives may look just like positives, and no data can tell them from hidden ones. Their
# share at the top is given this Beta distribution: about 1% as a rule, and seldom over 9%.
LOOKALIKES = (0.5, 20)
# Stretches of the fitted part. They lengthen downwards, as the level is read at the very top.
STRETCHES = 30
# The grid. Its steps are well inside the narrowest range that MAX_EVIDENCE allows.
MIDPOINTS, WIDTHS, LEVELS = 100, 16, 150
# Purity may be halved only below the fitted part, where nearly all of that part is positive.
MIDPOINT_REACH = 1.5
# c is at least the share of known positives in the fitted part. Half of it leaves room for luck.
LOWEST_LEVEL = 0.5
# Real tails take many shapes, so a curve is faulted only for expecting over this many times the
# known positives that were seen below the fitted part.
TAIL_TOLERANCE = 3
MAX_LOG_ODDS = 20  # keeps purity off 0 and 1, so that its logarithms are finite
JEFFREYS = 0.5  # the half observation that keeps a count of none from meaning "impossible"
RANGE = (0.05, 0.95)
# The draws around the median give one consistent story for the count and for the quality.
CENTRAL = (0.4, 0.6)
DRAWS = 4000  # enough to fix the ends of the range to a few percent of its width
# Cross-validation uses each pair of rows twice, once each way round, which up to doubles the
# variance of a rank statistic. This is the one-sided 1% point with that allowance.
SIGNAL_THRESHOLD = float(ndtri(0.99) * np.sqrt(2))


class Quality(NamedTuple):
    """Precision, recall and F1 of a list of unlabelled rows; 0 where a ratio has no denominator."""

    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, found: float, flagged: float, hidden: float) -> "Quality":
        """Rate a list of ``flagged`` rows that holds ``found`` of the ``hidden`` positives."""
        totals = (flagged, hidden, (flagged + hidden) / 2)
        return cls(*(float(found / total) if total else 0.0 for total in totals))


@dataclass(frozen=True)
class Hidden:
    """The number of positives among the unlabelled rows, with a 90% range."""

    estimate: int
    low: int
    high: int
    # (n_unlabelled + 1,) the positives expected among the top k unlabelled rows
    found: Floats = field(repr=False, compare=False)

    @classmethod
    def of(cls, chances: Floats, low: float, high: float) -> "Hidden":
        """Add up each row's chance of being positive, given down the ranking."""
        found = np.cumsum(np.r_[0, chances])
        estimate = round(found[-1])
        found *= estimate > 0
        return cls(estimate, min(int(low), estimate), max(int(high), estimate), found)

    @property
    def chances(self) -> Floats:
        return np.diff(self.found)

    def to_dict(self) -> dict[str, int]:
        return {"estimate": self.estimate, "low": self.low, "high": self.high}

    def quality(self, flagged: int) -> Quality:
        """Estimate the quality of the list of the top ``flagged`` unlabelled rows."""
        return Quality.of(self.found[flagged], flagged, self.found[-1])

    def best_cut(self, cuts: NDArray[np.intp], miss_cost: float | None = None) -> int:
        """Return the list length among ``cuts`` with the best estimated F1, or the least cost."""
        found = self.found[cuts]
        if miss_cost is None:
            return int(cuts[np.argmax(found / np.maximum(cuts + self.found[-1], 1))])
        return int(cuts[np.argmin(miss_cost * (self.found[-1] - found) + cuts - found)])


def has_signal(scores: Floats, s: NDArray[Any], group: Indices | None = None) -> bool:
    """Say whether known positives outrank unlabelled rows by more than luck would allow.

    A rank-sum test of held-out ``scores`` (n_rows,) against ``s`` (n_rows,), at the 1% level.
    """
    group = np.arange(len(s)) if group is None else group
    return rank_sum_z(scores, s.astype(int), group) > SIGNAL_THRESHOLD


def estimate_hidden(scores: Floats, s: NDArray[Any], group: Indices | None = None) -> Hidden:
    """Count the positives among the unlabelled rows.

    Parameters
    ----------
    scores : ndarray of shape (n_rows,)
        Held-out scores, higher for likelier positives. Only their order matters.
    s : ndarray of shape (n_rows,)
        1 for a known positive, 0 for an unlabelled row. Both must occur.
    group : ndarray of shape (n_rows,), optional
        A number for rows that belong together. If they are labelled together, they count as one.

    Examples
    --------
    The top 400 of 1,000 rows are positive, and every fourth of them is known:

    >>> place = np.arange(1000)
    >>> hidden = estimate_hidden(-place, (place < 400) & (place % 4 == 0))
    >>> round(hidden.estimate, -2), hidden.low < 300 < hidden.high
    (300, True)
    """
    rng = np.random.default_rng(0)
    # Ties are broken at random, because files are often sorted by label.
    order = np.lexsort([rng.random(len(s)), -scores])
    known = np.asarray(s, dtype=int)[order]
    reached = np.searchsorted(np.cumsum(known), FITTED_SHARE * known.sum()) + 1
    n_top = min(int(FITTED_REACH * reached), len(s))
    starts = np.unique((np.linspace(0, 1, STRETCHES, endpoint=False) ** 2 * n_top).astype(int))
    n_known = np.add.reduceat(known[:n_top], starts)
    n_unlabelled = np.diff(starts, append=n_top) - n_known
    top, rest = known[:n_top], known[n_top:]
    # How many rows the average known positive is labelled along with.
    copies = 1.0 if group is None else np.mean(1 / row_weights(top, group[order[:n_top]])[top == 1])
    c, purity = _plausible_curves(n_known, n_unlabelled, rest, copies, rng)

    # Bayes' rule gives the chance that an unlabelled row is positive, so it cannot exceed 1.
    chance = (1 - c[:, None]) * purity / (1 - c[:, None] * purity)
    # Below the fitted part each known positive stands for 1/c positives.
    room = len(rest) - rest.sum()
    below = np.minimum(
        copies * rng.negative_binomial(rest.sum() / copies + JEFFREYS, c),
        rng.binomial(room, chance[:, -1]),
    )
    expected = chance @ n_unlabelled
    luck = np.sqrt(copies) * (rng.binomial(n_unlabelled, chance).sum(axis=1) - expected)
    counts = np.clip(expected + luck, 0, n_unlabelled.sum()).round() + below

    lower, upper = np.quantile(counts, CENTRAL, method="nearest")
    central = (lower <= counts) & (counts <= upper)
    typical = chance[central].mean(axis=0)
    # They lie as the known positives there do, but never more thickly than in the last stretch.
    rate = isotonic_regression(rest, increasing=False).x[rest == 0] + JEFFREYS / max(len(rest), 1)
    found_below = below[central].mean() * np.cumsum(rate / rate.sum())
    found_below = np.minimum(found_below, typical[-1] * np.arange(1, room + 1))
    chances = np.r_[np.repeat(typical, n_unlabelled), np.diff(found_below, prepend=0)]
    return Hidden.of(chances, *np.quantile(counts, RANGE, method="nearest"))


def _plausible_curves(
    n_known: Indices, n_unlabelled: Indices, rest: Indices, copies: float, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Draw c (n_draws,) and purity (n_draws, n_stretches) from their posterior on a grid.

    The counts are for successive stretches from the top, and ``rest`` marks the known positives
    among the rows below. Purity is logistic in the normal score of the rank. The prior is flat in
    log c and in the square roots of the curve's width and of the rank at which purity is halved.
    """
    sizes = n_known + n_unlabelled
    n_top = sizes.sum()
    n_rows = n_top + len(rest)
    lowest = min(MIDPOINT_REACH * n_top, n_rows)
    midpoints = lowest * np.linspace(0, 1, MIDPOINTS + 2)[1:-1, None, None] ** 2
    widths = MAX_WIDTH * np.linspace(0, 1, WIDTHS + 1)[1:, None] ** 2

    def curves(edges: Floats) -> Floats:
        middles = np.minimum((edges[:-1] + edges[1:]) / 2, n_rows - 0.5)
        log_odds = (ndtri(midpoints / n_rows) - ndtri(middles / n_rows)) / widths
        return expit(np.clip(log_odds, -MAX_LOG_ODDS, MAX_LOG_ODDS)).reshape(-1, len(middles))

    purity = curves(np.r_[0, np.cumsum(sizes)])
    levels = np.geomspace(LOWEST_LEVEL * n_known.sum() / n_top, 1, LEVELS)
    weight = 1 / (copies + n_known / MAX_EVIDENCE)
    known, unlabelled = weight * n_known, weight * n_unlabelled
    fits = [np.log(c * purity) @ known + np.log1p(-c * purity) @ unlabelled for c in levels]
    # A long stretch below with hardly a known positive rules out the gentle curves.
    edges, seen = np.geomspace(n_top, n_rows, STRETCHES), rest.sum()
    expected = np.outer(levels, curves(edges) @ np.diff(edges))
    expected = np.maximum(expected - (TAIL_TOLERANCE - 1) * seen, seen)
    log_likelihood = fits + (xlogy(seen, expected) - expected) / (copies + seen / MAX_EVIDENCE)

    draws = rng.choice(log_likelihood.size, DRAWS, p=softmax(log_likelihood).ravel())
    level, curve = np.unravel_index(draws, log_likelihood.shape)
    # The data see only the product of c and the purity at the top.
    ceiling = np.maximum(1 - rng.beta(*LOOKALIKES, len(draws)), levels[level])
    return levels[level] / ceiling, ceiling[:, None] * purity[curve]

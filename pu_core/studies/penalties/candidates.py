"""Each rule at its own and at a tuned threshold, and the tests that tell them apart."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.stats import hypergeom, norm

from pu_core.counting.dependence import rank_sum_z, row_weights
from pu_core.studies.confusion import DIGITS, Confusion
from pu_core.studies.penalties.fits import Fits

# Each fold trains the others' models, so on noise cross-validated scores stray further from
# chance than independent ones would. These risks are set low enough to allow for that.
_RISK_OF_RANKING = {"test": 0.02, "folds": 0.002}
_RISK_OF_FLAGS = {"test": 1e-3, "folds": 1e-4}
# A clear lead is one that the verdict states as fact. A smaller one is still worth following: to
# call it a tie would lose more than 0.01 of F1 or cost on tables of a few hundred rows.
_Z_CLEAR, _Z_LIKELY, _Z_RANGE = norm.isf([0.025, 0.1, 0.05])
# With enough rows, any difference is more than chance.
_LEAST_F1, _LEAST_SHARE_OF_COST = 0.01, 0.02


@dataclass(frozen=True, eq=False)
class Candidate:
    """A rule with a threshold for new rows, and the held-out ``scores`` that judge the two.

    If the threshold is tuned, each fold has tuned its own. The fold's scores are then shifted so
    that its threshold falls on this one.
    """

    fits: Fits
    rule: str
    scores: np.ndarray
    threshold: float = 0.0
    tuned: bool = False

    @property
    def name(self) -> str:
        return f"{self.rule}, tuned" if self.tuned else self.rule

    @property
    def label(self) -> str:
        """The name that is shown."""
        label = rule_label(self.rule) if self.rule in self.fits.rules else self.rule
        return f"{label}, tuned" if self.tuned else label

    @property
    def flags(self) -> np.ndarray:
        return self.scores > self.threshold

    @cached_property
    def confusion(self) -> Confusion:
        return Confusion.of(self.fits.scored.y, self.flags)

    @property
    def f1_range(self) -> tuple[float, float]:
        """A 90% range, from Wilson's interval for J = tp / (tp + fp + fn), as F1 = 2J / (1 + J)."""
        y, flags, z = self.fits.scored.y == 1, self.flags, _Z_RANGE
        hit = (y & flags)[y | flags].astype(int)
        n = row_weights(hit, self.fits.group_ids[y | flags]).sum()
        share = hit.sum() / max(len(hit), 1)
        reach = z * np.sqrt(n * share * (1 - share) + z**2 / 4)
        ends = (n * share + z**2 / 2 + np.array([-reach, reach])) / (n + z**2)
        return tuple((2 * ends / (1 + ends)).clip(0, 1).tolist())


def candidates_of(fits: Fits, miss_cost: float | None) -> dict[str, Candidate]:
    """Return the candidates by name, from the simplest: each rule, and then each rule tuned."""
    found = [Candidate(fits, rule, fit.scores) for rule, fit in fits.rules.items()]
    for rule, fit in fits.rules.items():
        *by_fold, threshold = (tuning.best(miss_cost) for tuning in fit.tunings)
        shifted = fit.scores + (threshold - np.take(by_fold, fits.cv_repeats[0]))
        found.append(Candidate(fits, rule, shifted, threshold, tuned=True))
    return {candidate.name: candidate for candidate in found}


def ranks_above_chance(fits: Fits, scores: np.ndarray) -> bool:
    z = rank_sum_z(scores.round(DIGITS), fits.scored.y, fits.group_ids)
    return bool(z > norm.isf(_RISK_OF_RANKING["test" if fits.test else "folds"]))


def beats_chance(fits: Fits) -> bool:
    """Whether the rules show any signal.

    The count rule's ranking shows a broad signal: that SVM never gives up on the rarer class.
    A narrow one, confined to a few rows, shows in the rows that some candidate flags.
    """
    y = fits.scored.y
    if y.all() or not y.any():
        return False
    if ranks_above_chance(fits, fits.rules["count"].scores):
        return True
    weight = row_weights(y, fits.group_ids)
    flags = np.array([candidate.flags for candidate in candidates_of(fits, None).values()])
    hits, flagged = np.round(flags @ (weight * y)), np.round(flags @ weight)
    risks = hypergeom.sf(hits - 1, round(weight.sum()), round(weight @ y), flagged)
    return bool(risks.min() < _RISK_OF_FLAGS["test" if fits.test else "folds"])


def rule_label(rule: str) -> str:
    return "no weighting" if rule == "uniform" else f"{rule} weights"


def format_threshold(threshold: float) -> str:
    """Write a threshold in full, since a rounded one can flag very different rows."""
    return f"{threshold:.12g}"


def format_measure(confusion: Confusion, miss_cost: float | None) -> str:
    """Write the F1 or the cost, as every table and sentence does."""
    if miss_cost is None:
        return f"{confusion.f1:.3f}"
    return f"{confusion.cost(miss_cost):,.3f}".rstrip("0").rstrip(".")


@dataclass(frozen=True, eq=False)
class Leaderboard:
    """The ``candidates`` by name, compared by F1 or, if a miss has a cost, by that."""

    fits: Fits
    miss_cost: float | None
    candidates: dict[str, Candidate]

    def figures(self, *candidates: Candidate) -> str:
        """Write "F1 0.561", or "F1 0.561 against 0.512"."""
        values = (format_measure(candidate.confusion, self.miss_cost) for candidate in candidates)
        return f"{'F1' if self.miss_cost is None else 'cost'} {' against '.join(values)}"

    def merit(self, candidate: Candidate) -> float:
        """Higher is better. It is rounded as shown, so that a tie in the table is a tie."""
        value = round(candidate.confusion.measure(self.miss_cost), 3)
        return value if self.miss_cost is None else -value

    def trivial_baseline(self) -> Candidate:
        """Return the better of flagging every row and flagging nothing."""
        ones = np.ones(len(self.fits.scored.y))
        ways = {"flagging every row": ones, "flagging nothing": -ones}
        return max((Candidate(self.fits, *way) for way in ways.items()), key=self.merit)

    def is_ahead(self, leader: Candidate, other: Candidate, z: float = _Z_CLEAR) -> bool:
        """Whether the lead matters, and exceeds ``z`` paired standard errors over the groups."""
        lead = round(self.merit(leader) - self.merit(other), 3)
        least = _LEAST_F1 if self.miss_cost is None else -_LEAST_SHARE_OF_COST * self.merit(other)
        if lead <= least:
            return False
        by_row = self._influence(leader) - self._influence(other)
        return bool(lead > z * np.linalg.norm(np.bincount(self.fits.group_ids, by_row)))

    def seems_ahead(self, leader: Candidate, other: Candidate) -> bool:
        return self.is_ahead(leader, other, _Z_LIKELY)

    def _influence(self, candidate: Candidate) -> np.ndarray:
        """What each row adds to the F1 or the cost, to first order."""
        y, flags = self.fits.scored.y, candidate.flags
        if self.miss_cost is not None:
            return np.where(y == 1, self.miss_cost * ~flags, flags)
        return (2 * y * flags - candidate.confusion.f1 * (y + flags)) / (y + flags).sum()

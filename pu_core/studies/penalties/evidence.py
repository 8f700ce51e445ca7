"""The choices, each rule at its own cut-off and tuned, and which of them chance cannot explain."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.stats import hypergeom, norm

from pu_core.counting.dependence import rank_sum_z, row_weights
from pu_core.plumbing.sampling import Indices
from pu_core.studies.confusion import DIGITS, Confusion
from pu_core.studies.penalties.fits import Fits

# Each fold trains the others' models, so on noise cross-validated scores stray further from
# chance than independent ones would. These risks are set low enough to allow for that.
_RISK_OF_RANKING = {"test": 0.02, "folds": 0.002}
_RISK_OF_FLAGS = {"test": 1e-3, "folds": 1e-4}
_RISK_OF_A_LEAD = 0.05
# With enough rows, any difference is more than chance.
_LEAST_F1, _LEAST_SHARE_OF_COST = 0.01, 0.02


@dataclass(frozen=True, eq=False)
class Candidate:
    """A rule and a cut-off for new rows, and the held-out rows that choosing this way flags."""

    rule: str
    tuned: bool
    cut_off: float
    flag: np.ndarray
    folds: tuple[Confusion, ...]

    @classmethod
    def of(cls, fits: Fits, rule: str, tuned: bool, cut_off: float, flag: np.ndarray) -> Self:
        masks = (fits.fold == k for k in range(fits.fold.max() + 1))
        folds = tuple(Confusion.of(fits.scored.y[mask], flag[mask]) for mask in masks)
        return cls(rule, tuned, cut_off, flag, folds)

    @property
    def name(self) -> str:
        return f"{self.rule}, tuned" if self.tuned else self.rule

    @property
    def confusion(self) -> Confusion:
        return sum(self.folds, Confusion())

    def deviation(self, score: str) -> float | None:
        """The standard deviation of a score over the folds, or None with a test file."""
        values = [getattr(fold, score) for fold in self.folds]
        return float(np.std(values, ddof=1)) if len(values) > 1 else None


def choices_of(fits: Fits, miss_cost: float | None) -> dict[str, Candidate]:
    """Return the choices by name, the untuned ones first."""
    found = [
        Candidate.of(fits, rule, False, 0.0, fit.f_held > 0) for rule, fit in fits.rules.items()
    ]
    for rule, fit in fits.rules.items():
        fold_cuts = np.array([tuning.best(miss_cost) for tuning in fit.fold_tuning])
        flag = fit.f_held > fold_cuts[fits.fold]
        found.append(Candidate.of(fits, rule, True, fit.tuning.best(miss_cost), flag))
    return {choice.name: choice for choice in found}


def beats_chance(fits: Fits) -> bool:
    """Judge by the held-out scores, weighing records and leaving out any row seen in training.

    The count rule's ranking shows a broad signal: that SVM never gives up on the rarer class.
    A narrow one, confined to a few rows, shows in the rows that some choice flags.
    """
    rows, way = ~fits.seen, "test" if fits.test else "folds"
    y, record = fits.scored.y[rows], fits.record[rows]
    if y.all() or not y.any():
        return False
    f = fits.rules["count"].f_held[rows].round(DIGITS)
    if rank_sum_z(f, y, record) > norm.isf(_RISK_OF_RANKING[way]):
        return True
    weight = row_weights(y, record)
    flags = np.array([choice.flag[rows] for choice in choices_of(fits, None).values()])
    hits, flagged = np.round(flags @ (weight * y)), np.round(flags @ weight)
    risks = hypergeom.sf(hits - 1, round(weight.sum()), round(weight @ y), flagged)
    return bool(risks.min() < _RISK_OF_FLAGS[way])


def exact(cut_off: float) -> str:
    """Write a cut-off in full, since a rounded one can flag very different rows."""
    return f"{cut_off:.12g}"


def shown(confusion: Confusion, miss_cost: float | None) -> str:
    """The figure that a choice is judged by, as every table and sentence writes it."""
    if miss_cost is None:
        return f"{confusion.f1:.3f}"
    return f"{confusion.cost(miss_cost):,.3f}".rstrip("0").rstrip(".")


@dataclass(frozen=True, eq=False)
class Judge:
    """Compares choices on the held-out labels ``y``. The rows of a ``record`` count as one."""

    y: np.ndarray
    record: Indices
    miss_cost: float | None

    @property
    def measure(self) -> str:
        return "F1" if self.miss_cost is None else "cost"

    def shown(self, choice: Candidate) -> str:
        return shown(choice.confusion, self.miss_cost)

    def merit(self, choice: Candidate) -> float:
        """Higher is better. It is rounded as shown, so that a tie in the table is a tie."""
        value = float(self.shown(choice).replace(",", ""))
        return value if self.miss_cost is None else -value

    def best(self, choices: Iterable[Candidate]) -> Candidate:
        return max(choices, key=self.merit)

    def clearly_ahead(self, leader: Candidate, other: Candidate, among: int = 1) -> bool:
        """The lead must matter, exceed the ± of both, and pass a paired test over the records.

        A pair that was picked from ``among`` several choices must pass a harder test.
        """
        lead = round(self.merit(leader) - self.merit(other), 3)
        if self.miss_cost is None:
            least = max(_LEAST_F1, *(round(c.deviation("f1") or 0, 3) for c in (leader, other)))
        else:
            least = -_LEAST_SHARE_OF_COST * self.merit(other)
        if lead <= least:
            return False
        by_record = np.bincount(self.record, self._influence(leader) - self._influence(other))
        return lead > norm.isf(_RISK_OF_A_LEAD / (2 * among)) * np.linalg.norm(by_record)

    def _influence(self, choice: Candidate) -> np.ndarray:
        """What each row adds to the F1 or the cost, to first order."""
        y, flag = self.y, choice.flag
        if self.miss_cost is not None:
            return np.where(y == 1, self.miss_cost * ~flag, flag)
        return (2 * y * flag - choice.confusion.f1 * (y + flag)) / (y + flag).sum()

"""The six things to choose from: each rule at its own cut-off, and with the cut-off tuned."""

from dataclasses import dataclass

import numpy as np

from pu_core.studies.confusion import Confusion
from pu_core.studies.penalties.fits import Fits


@dataclass(frozen=True, eq=False)
class Candidate:
    """A rule and a cut-off for new rows, and the held-out rows that choosing this way flags."""

    rule: str
    tuned: bool
    cut_off: float
    flag: np.ndarray
    folds: tuple[Confusion, ...]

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
    """Return the choices by name, the three untuned ones first."""
    y, masks = fits.scored.y, [fits.fold == k for k in range(fits.fold.max() + 1)]
    found = []
    for tuned in False, True:
        for rule, fit in fits.rules.items():
            tunings = fit.tuning, *fit.fold_tuning
            cut, *fold_cuts = (tuning.best(miss_cost) if tuned else 0.0 for tuning in tunings)
            flag = fit.f_held > np.array(fold_cuts)[fits.fold]
            folds = tuple(Confusion.of(y[mask], flag[mask]) for mask in masks)
            found.append(Candidate(rule, tuned, cut, flag, folds))
    return {choice.name: choice for choice in found}

"""The quick step of the comparison: which rule and threshold flag the rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from pu_core.studies.penalties.candidates import Candidate, Judge, beats_chance, candidates_of
from pu_core.studies.penalties.fits import Fits, RatioFit
from pu_core.studies.penalties.verdict import recommend, verdict_on, verdict_without_signal
from pu_core.studies.penalties.weak_spots import WeakSpot, find_weak_spots
from pu_core.tables.messages import Note

ThresholdSetting: TypeAlias = float | Literal["tuned"] | None


@dataclass(frozen=True, eq=False, repr=False)
class Decision:
    """The fits, judged.

    ``recommended`` is None if no rule beats chance. ``by_hand`` is the user's own setting, if any.
    ``trees`` are the boosted trees' scores, once they have been fitted.
    """

    fits: Fits
    miss_cost: float | None
    candidates: dict[str, Candidate]
    recommended: Candidate | None
    by_hand: Candidate | None
    fit_in_use: RatioFit
    trees: np.ndarray | None
    headline: str
    support: str

    @property
    def in_use(self) -> Candidate | None:
        """The candidate that flags rows."""
        return self.by_hand or self.recommended

    @property
    def judge(self) -> Judge:
        return Judge(self.fits, self.miss_cost)

    @property
    def notes(self) -> tuple[Note, ...]:
        """All that was said about the table and the test file, then the study's own warnings."""
        fits = self.fits
        return (*fits.task.notes, *(fits.test.notes if fits.test else ()), *fits.warnings)

    @cached_property
    def weak_spots(self) -> tuple[WeakSpot, ...]:
        if self.in_use is None:
            return ()
        return find_weak_spots(self.in_use)


def decide(
    fits: Fits,
    miss_cost: float | None = None,
    ratio_fit: RatioFit | None = None,
    threshold: ThresholdSetting = None,
    trees: np.ndarray | None = None,
) -> Decision:
    """Tune the thresholds and recommend a candidate. A ratio or a threshold overrules it."""
    candidates, judge = candidates_of(fits, miss_cost), Judge(fits, miss_cost)
    if beats_chance(fits):
        best = recommend(judge, candidates)
        verdict = verdict_on(judge, candidates, best)
    else:
        best, verdict = None, verdict_without_signal(fits, trees)
    # Of rules that show no signal, the count rule's scores are the least likely to be all alike.
    fit, by_hand = ratio_fit or fits.rules[best.rule if best else "count"], None
    if ratio_fit or threshold is not None:
        by_hand = _set_by_hand(fits, candidates, fit, threshold or 0.0)
    return Decision(fits, miss_cost, candidates, best, by_hand, fit, trees, *verdict)


def _set_by_hand(
    fits: Fits, candidates: dict[str, Candidate], fit: RatioFit, threshold: float | Literal["tuned"]
) -> Candidate:
    """A setting that is also a candidate's flags that candidate's rows."""
    if threshold == "tuned":
        return candidates[f"{fit.given}, tuned"]
    same = (c for c in candidates.values() if (c.rule, c.threshold) == (fit.given, threshold))
    return next(same, Candidate(fits, "set by hand", fit.scores, float(threshold)))

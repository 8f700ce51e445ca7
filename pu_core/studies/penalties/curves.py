"""Each rule's precision against recall, and whether the rules share one curve."""

from typing import NamedTuple

import numpy as np

from pu_core.studies.confusion import Thresholds
from pu_core.studies.penalties.fits import Fits

_RECALLS = np.linspace(0, 1, 101)[1:]
_SAME_WITHIN = 0.04  # the mean gap in precision between the highest curve and the lowest


class Curve(NamedTuple):
    recall: np.ndarray
    precision: np.ndarray


def precision_recall(fits: Fits) -> dict[str, Curve]:
    """Return each rule's curve at up to 101 of its thresholds, among them its own."""
    return {rule: _curve(fits, fit.scores) for rule, fit in fits.rules.items()}


def curves_coincide(fits: Fits) -> bool:
    precisions = [np.interp(_RECALLS, *curve) for curve in precision_recall(fits).values()]
    return bool(np.ptp(precisions, axis=0).mean() <= _SAME_WITHIN)


def _curve(fits: Fits, scores: np.ndarray) -> Curve:
    steps = Thresholds.of(fits.scored.y, scores)
    recall, flagged = steps.tp / max(steps.tp[-1], 1), steps.tp + steps.fp
    at = np.searchsorted(recall, _RECALLS), np.searchsorted(flagged, [np.sum(scores > 0)])
    kept = np.unique(np.concatenate(at).clip(1, len(recall) - 1))
    return Curve(recall[kept], steps.tp[kept] / flagged[kept])

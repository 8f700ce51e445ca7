"""Slices of the rows in which a model misses, or falsely flags, clearly more than elsewhere."""

from dataclasses import asdict, dataclass
from itertools import chain, zip_longest
from typing import Any, Literal

import numpy as np
from scipy.stats import hypergeom
from sklearn.metrics import roc_auc_score

from pu_core.counting.dependence import row_weights
from pu_core.studies.penalties.candidates import Candidate
from pu_core.studies.penalties.columns import Slicing, slice_columns

MOST_SPOTS = 3
# Shared among all the slices tried. It is under 5% because a model puts some weight on noise, and
# so errs a little unevenly across it.
_RISK = 0.01
_LEAST_GAP, _LEAST_FACTOR = 0.1, 1.25  # With enough rows, any difference is more than chance.

Mistake = Literal["missed", "false_alarm"]


@dataclass(frozen=True)
class WeakSpot:
    """A slice in which one kind of mistake is clearly commoner than elsewhere.

    Attributes
    ----------
    column, value : str
        The column, and its level or range.
    kind : {"missed", "false_alarm"}
    rate, rate_elsewhere : float
        The share of the positives that are missed, or of the negatives that are flagged, in the
        slice and outside it.
    """

    column: str
    value: str
    kind: Mistake
    rate: float
    rate_elsewhere: float

    def to_dict(self) -> dict[str, Any]:
        """Return the attributes by name."""
        return asdict(self)


def find_weak_spots(candidate: Candidate) -> tuple[WeakSpot, ...]:
    """Return the most telling slices, of misses and of false alarms in turn, one for a column."""
    slicings = slice_columns(candidate.fits.scored)
    ranked = [_ranked(candidate, slicings, kind) for kind in ("missed", "false_alarm")]
    by_column: dict[str, WeakSpot] = {}
    for spot in filter(None, chain(*zip_longest(*ranked))):
        by_column.setdefault(spot.column, spot)
    return tuple(by_column.values())[:MOST_SPOTS]


def _ranked(candidate: Candidate, slicings: dict[str, Slicing], kind: Mistake) -> list[WeakSpot]:
    """Return the slices that pass Fisher's exact test, the most telling first.

    Rows of a group that tend to be wrong together count as fewer rows. A column that the model
    leans on always has misses at one end and false alarms at the other, so a slice counts for
    more, the worse the model orders the rows inside it.
    """
    y, strength = candidate.fits.scored.y, {}
    rows = y == (1 if kind == "missed" else 0)
    wrong = (candidate.flags != y)[rows].astype(int)
    weight = row_weights(wrong, candidate.fits.group_ids[rows])
    n_tests = 2 * sum(len(slicing.labels) for slicing in slicings.values())
    for column, slicing in slicings.items():
        codes = slicing.codes[rows]
        sizes, mistakes = np.bincount(codes), np.bincount(codes, wrong)
        rates = mistakes / np.maximum(sizes, 1)
        others = (wrong.sum() - mistakes) / np.maximum(len(wrong) - sizes, 1)
        for k in np.flatnonzero(rates >= np.maximum(others + _LEAST_GAP, others * _LEAST_FACTOR)):
            inside = weight * (codes == k)
            counts = np.round([inside @ wrong - 1, weight.sum(), weight @ wrong, inside.sum()])
            if (p_value := hypergeom.sf(*counts)) * n_tests < _RISK:
                labels, scores = y[slicing.codes == k], candidate.scores[slicing.codes == k]
                auc = roc_auc_score(labels, scores) if np.ptp(labels) else 0.5
                spot = WeakSpot(column, slicing.labels[k], kind, float(rates[k]), float(others[k]))
                strength[spot] = np.sqrt(-np.log(max(p_value, 1e-300))) * (1 - auc)
    return sorted(strength, key=strength.__getitem__, reverse=True)

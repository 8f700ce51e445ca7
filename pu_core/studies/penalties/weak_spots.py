"""Slices of the rows in which a model misses, or falsely flags, clearly more than elsewhere."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any, Literal

import numpy as np
from scipy.stats import hypergeom, rankdata

from pu_core.counting.dependence import row_weights
from pu_core.studies.penalties.candidates import Candidate
from pu_core.studies.penalties.slices import Slicing, slice_columns

MOST_SPOTS = 3
# Shared among all the slices tried. It is under 5% because a model puts some weight on noise, and
# so errs a little unevenly across it.
_RISK = 0.01
_LEAST_GAP, _LEAST_FACTOR = 0.05, 1.25  # With enough rows, any difference is more than chance.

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
    mistakes, rows : int
        The counts behind ``rate``.
    """

    column: str
    value: str
    kind: Mistake
    rate: float
    rate_elsewhere: float
    mistakes: int
    rows: int

    def to_dict(self) -> dict[str, Any]:
        """Return the attributes by name."""
        return asdict(self)


def find_weak_spots(candidate: Candidate) -> tuple[WeakSpot, ...]:
    """Return the most telling slices, each of another column.

    A column that the model leans on always has misses at one end and false alarms at the other.
    So a slice also counts for more, the worse the model orders the rows inside it.
    """
    slicings = slice_columns(candidate.fits.scored)
    n_tests = 2 * sum(len(slicing.labels) for slicing in slicings.values())
    found = [*_tested(candidate, slicings, "missed"), *_tested(candidate, slicings, "false_alarm")]
    strength = {}
    for spot, risk in found:
        if risk * n_tests < _RISK:
            slicing = slicings[spot.column]
            inside = slicing.codes == slicing.labels.index(spot.value)
            disorder = 1 - _auc(candidate.fits.scored.y[inside], candidate.scores[inside])
            strength[spot] = np.sqrt(-np.log(max(risk, 1e-300))) * disorder
    by_column: dict[str, WeakSpot] = {}
    for spot in sorted(strength, key=strength.__getitem__, reverse=True):
        by_column.setdefault(spot.column, spot)
    return tuple(by_column.values())[:MOST_SPOTS]


def _tested(
    candidate: Candidate, slicings: dict[str, Slicing], kind: Mistake
) -> Iterator[tuple[WeakSpot, float]]:
    """Yield each slice with a notably higher rate, and its p-value by Fisher's exact test.

    Rows of a group that tend to be wrong together count as fewer rows.
    """
    fits = candidate.fits
    rows = fits.scored.y == (1 if kind == "missed" else 0)
    if not rows.any():
        return
    wrong = (candidate.flags != fits.scored.y)[rows].astype(int)
    weight = row_weights(wrong, fits.group_ids[rows])
    for column, slicing in slicings.items():
        codes = slicing.codes[rows]
        sizes, mistakes = np.bincount(codes), np.bincount(codes, wrong)
        rates = mistakes / np.maximum(sizes, 1)
        others = (wrong.sum() - mistakes) / np.maximum(len(wrong) - sizes, 1)
        notable = (rates >= np.maximum(others + _LEAST_GAP, others * _LEAST_FACTOR)) & (
            sizes < len(wrong)
        )
        for k in np.flatnonzero(notable):
            inside = weight * (codes == k)
            counts = np.round([inside @ wrong - 1, weight.sum(), weight @ wrong, inside.sum()])
            figures = float(rates[k]), float(others[k]), int(mistakes[k]), int(sizes[k])
            yield WeakSpot(column, slicing.labels[k], kind, *figures), hypergeom.sf(*counts)


def _auc(y: np.ndarray, scores: np.ndarray) -> float:
    """Rows of one class have no order to get right, and count as well ordered."""
    if y.all() or not y.any():
        return 1.0
    return float((rankdata(scores)[y == 1].mean() - (y.sum() + 1) / 2) / np.sum(y == 0))

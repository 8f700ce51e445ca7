"""Is there a margin? PMPU's scores on the user's table, round by round."""

from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from pu_core.errors import collecting_warnings
from pu_core.prior import Floats
from pu_core.studies.find.methods import METHODS, PMPU, MethodRows, Outcome

BINS = 48
CLEAR_CHANGE = 0.03  # in estimated F1


@dataclass(frozen=True, eq=False)
class Rounds:
    """Histograms of PMPU's scores. Row 0 is the starting model."""

    tau: float
    edges: Floats  # (n_bins + 1,)
    known: np.ndarray  # (n_rounds + 1, n_bins)
    unlabelled: np.ndarray  # (n_rounds + 1, n_bins)
    in_band: Floats  # (n_rounds + 1,) the share of unlabelled rows that score from 0 up to τ
    has_gap: bool


def trace_rounds(sample: MethodRows) -> Rounds:
    with threadpool_limits(1), collecting_warnings():
        model = METHODS[PMPU]().fit(sample.X, sample.s)
        scores = np.array(list(model.staged_decision_function(sample.X)))
    known, unlabelled = scores[:, sample.s == 1], scores[:, sample.s == 0]
    low = min(np.quantile(unlabelled[0], 0.02), -1)
    high = 1.1 * max(np.quantile(known, 0.95), model.tau_, 1)
    # 0 is an edge, so that no bar straddles the boundary.
    step = (high - low) / BINS
    edges = step * np.arange(np.floor(low / step), np.ceil(high / step) + 1)

    def histograms(rounds: Floats) -> np.ndarray:
        return np.array([np.histogram(z, edges)[0] for z in rounds])

    in_band = np.mean((unlabelled >= 0) & (unlabelled < model.tau_), axis=1)
    # Retraining digs a gap of its own in any data, so only the start is evidence of one.
    gap = has_gap(known[0], unlabelled[0])
    return Rounds(model.tau_, edges, histograms(known), histograms(unlabelled), in_band, gap)


def has_gap(known: Floats, unlabelled: Floats) -> bool:
    """Say whether the unlabelled scores thin out below the known positives, then thicken again."""
    centre, width = np.median(known), np.subtract(*np.quantile(known, [0.75, 0.25]))
    middles = np.linspace(np.quantile(unlabelled, 0.05), centre, 40)
    counts = np.sum(np.abs(unlabelled - middles[:, None]) <= width / 2, axis=1)
    # The lower of the two humps that flank each window.
    flank = np.minimum(np.maximum.accumulate(counts), counts[-1])
    # A dip must be a fifth deep, and deeper than chance would make it (one-sided, at 5%).
    dip = flank - counts
    return bool(np.any((dip > flank / 5) & (dip > 1.65 * np.sqrt(flank + counts))))


def outlook(rounds: Rounds, start: Outcome, end: Outcome) -> tuple[str, str]:
    """Return whether PMPU can be expected to help, and why."""
    shape = (
        "There is a margin: at the start, the unlabelled rows form two humps with a dip between."
        if rounds.has_gap
        else "There is no clear margin: at the start, positives shade into the other rows."
    )
    if start.quality is None or end.quality is None or not start.quality.f1 + end.quality.f1:
        return "There is no telling whether PMPU helps here.", shape
    before, after = start.quality.f1, end.quality.f1
    if after > before + CLEAR_CHANGE:
        verdict = "PMPU can be expected to help here."
        shape += "" if rounds.has_gap else " PMPU gains even so."
    elif after < before - CLEAR_CHANGE:
        verdict = "PMPU can be expected to do harm here."
    else:
        verdict = "PMPU can be expected to change little here."
    change = f"Retraining takes the estimated F1 on held-out rows from {before:.0%} to {after:.0%}."
    return verdict, f"{shape} {change}"

"""Fits at fixed ratios C+/C−: the stops of the slider, and a ratio that is set by hand."""

import numpy as np

from pu_core.errors import collecting_warnings
from pu_core.penalty import fit_ratios
from pu_core.plumbing.progress import Progress
from pu_core.studies.penalties.fits import Fits, RatioFit

# With the rules among them. Each of the others costs a fit in every fold.
_N_STOPS = 11
_LEAST_SPAN = 16  # from the lowest ratio to the highest


def fit_ratio(fits: Fits, ratio: str | float, progress: Progress | None = None) -> RatioFit:
    """Return a rule's fit, or make one like it for a C+/C− that is given as a number."""
    if isinstance(ratio, str):
        return fits.rules[ratio]
    return _cross_validate(fits, [float(ratio)], progress)[0]


def fit_path(fits: Fits, progress: Progress | None = None) -> list[RatioFit]:
    """Fit the stops of the slider that are no rule's."""
    ratios = ratios_around([fit.model.ratio_ for fit in fits.rules.values()])
    return _cross_validate(fits, ratios, progress)


def ratios_around(rules: list[float]) -> list[float]:
    """Return round ratios in even steps, from half the lowest rule's to twice the highest."""
    reach = max(2, (_LEAST_SPAN * min(rules) / max(rules)) ** 0.5)
    even = np.geomspace(min(rules) / reach, max(rules) * reach, _N_STOPS)
    taken = [np.abs(np.log(even / ratio)).argmin() for ratio in rules]
    return [float(f"{ratio:.2g}") for ratio in np.delete(even, taken)]


def _cross_validate(fits: Fits, ratios: list[float], progress: Progress | None) -> list[RatioFit]:
    """Score the rows on the rules' own splits, each of which is encoded once for all ratios."""
    scores = np.zeros((len(ratios), len(fits.scored.y)))
    done, planned = 0, len(fits.scored.y) * len(fits.cv_repeats)
    with collecting_warnings():
        for split in fits.hold_outs():
            models = fit_ratios(fits.estimator, split.X_train, split.y_train, ratios)
            scores[:, split.test_index] += [m.decision_function(split.X_test) for m in models]
            done += len(split.test_index)
            if progress:
                progress(done / planned)
        if not fits.test:  # With a test file, that split's models had all the rows.
            models = fit_ratios(fits.estimator, fits.all_rows(), fits.task.y, ratios)
    return list(map(RatioFit, ratios, models, scores / len(fits.cv_repeats)))

"""Whether the rules tell the classes apart at all."""

import numpy as np
from scipy.stats import hypergeom, mannwhitneyu

from pu_core.studies.penalties.choices import choices_of
from pu_core.studies.penalties.cuts import DIGITS
from pu_core.studies.penalties.fits import Fits

# Each fold trains the others' models, so on noise cross-validated scores stray further from
# chance than independent ones would. These risks are set low enough to allow for that.
_RISK_OF_RANKING = {"test": 0.02, "folds": 0.002}
_RISK_OF_FLAGS = {"test": 1e-3, "folds": 1e-4}


def beats_chance(fits: Fits) -> bool:
    """Judge by the held-out scores of one row a record, leaving out any seen in training.

    The count rule's ranking shows a broad signal: that SVM never gives up on the rarer class.
    A narrow one, confined to a few rows, shows in the rows that some choice flags.
    """
    first = np.unique(fits.record, return_index=True)[1]
    y = (np.bincount(fits.record, fits.scored.y) > 0)[~fits.seen[first]]
    rows, way = first[~fits.seen[first]], "test" if fits.test else "folds"
    if y.all() or not y.any():
        return False
    f = fits.rules["count"].f_held[rows].round(DIGITS)
    if mannwhitneyu(f[y], f[~y], alternative="greater").pvalue < _RISK_OF_RANKING[way]:
        return True
    flags = np.array([choice.flag[rows] for choice in choices_of(fits, None).values()])
    risks = hypergeom.sf(flags[:, y].sum(axis=1) - 1, len(y), y.sum(), flags.sum(axis=1))
    return bool(risks.min() < _RISK_OF_FLAGS[way])

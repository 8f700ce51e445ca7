"""The stops of the C+/C− slider: the rules, and ratios between and beyond them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from pu_core.penalty import PenaltySVC
from pu_core.plumbing.progress import Progress
from pu_core.plumbing.sampling import Indices, in_class_shares
from pu_core.studies.dots import LEAST_OF_A_CLASS, MOST_DRAWN, drivers_of
from pu_core.studies.penalties import ratios
from pu_core.studies.penalties.fits import Fits, RatioFit

# With the rules among them. Each of the others costs a fit in every fold.
_N_STOPS = 11
_LEAST_SPAN = 16  # from the lowest ratio to the highest


@dataclass(frozen=True, eq=False)
class Plane:
    """A table of two columns of numbers. ``low`` and ``high`` bound all but its stray points."""

    points: np.ndarray
    low: np.ndarray
    high: np.ndarray
    fits: Fits

    @classmethod
    def of(cls, fits: Fits) -> Self | None:
        X = fits.scored.X
        if X.shape[1] != 2 or not (sparse.issparse(X) or all(t.kind == "f" for t in X.dtypes)):
            return None
        # The encoder, too, reads a blank as the median.
        points = X.toarray() if sparse.issparse(X) else X.fillna(X.median()).to_numpy()
        low, high = np.quantile(points, [0.002, 0.998], axis=0, method="nearest")
        return cls(points, low, high, fits) if np.all(high > low) else None

    def line(self, model: PenaltySVC) -> list[float]:
        """Return a, b and c, for which the model's score is a·x + b·y + c in the columns' units."""
        corners = self.low + np.array([[0, 0], [1, 0], [0, 1]]) * (self.high - self.low)
        if sparse.issparse(self.fits.task.X):
            rows = sparse.csr_matrix(corners)
        else:
            rows = pd.DataFrame(corners, columns=self.fits.task.features)
        scores = model.decision_function(self.fits.encoder.transform(rows))
        slopes = (scores[1:] - scores[0]) / (self.high - self.low)
        return [*slopes.tolist(), float(scores[0] - slopes @ self.low)]


@dataclass(frozen=True, eq=False)
class Stop:
    """One ratio, with every scored row's held-out score. ``line`` is for a :class:`Plane`."""

    ratio: float
    f_held: np.ndarray
    line: list[float] | None

    @classmethod
    def of(cls, fit: RatioFit, plane: Plane | None) -> Self:
        return cls(fit.model.ratio_, fit.scores, plane.line(fit.model) if plane else None)


@dataclass(frozen=True, eq=False)
class RatioPath:
    """The stops that are no rule's, and what drives the score of each row that is drawn."""

    stops: list[Stop]
    drivers: list[str]


def drawn_rows(fits: Fits) -> Indices:
    return in_class_shares(fits.scored.y, MOST_DRAWN, LEAST_OF_A_CLASS)


def fit_path(fits: Fits, progress: Progress | None = None) -> RatioPath:
    plane = Plane.of(fits)
    stops = [Stop.of(fit, plane) for fit in ratios.fit_path(fits, progress)]
    # The count rule's SVM never gives every row one score, so it always has reasons.
    score = fits.rules["count"].model.decision_function
    X = fits.scored.take(drawn_rows(fits))
    return RatioPath(stops, drivers_of(fits.task, fits.encoder, score, X))

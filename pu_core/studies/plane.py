"""A table of two numeric columns, drawn in its own axes with linear models' boundaries."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from pu_core.plumbing.sampling import Indices
from pu_core.studies.reasons import Scorer
from pu_core.tables import Task
from pu_core.tables.encoding.encoder import Encoder


@dataclass(frozen=True, eq=False)
class Plane:
    """The rows of ``task`` as ``points``. ``low`` and ``high`` bound all but a few outliers."""

    task: Task
    points: np.ndarray
    low: np.ndarray
    high: np.ndarray

    @classmethod
    def of(cls, task: Task) -> Self | None:
        """Return the task's plane, or None unless it has exactly two numeric columns."""
        X = task.X
        if X.shape[1] != 2 or not (sparse.issparse(X) or all(t.kind == "f" for t in X.dtypes)):
            return None
        # The encoder, too, reads a blank as the median.
        points = X.toarray() if sparse.issparse(X) else X.fillna(X.median()).to_numpy()
        low, high = np.quantile(points, [0.002, 0.998], axis=0, method="nearest")
        return cls(task, points, low, high) if np.all(high > low) else None

    def line(self, encoder: Encoder, score: Scorer) -> list[float]:
        """Return a, b and c, for which a linear ``score`` of encoded rows is a·x + b·y + c."""
        corners = self.low + np.array([[0, 0], [1, 0], [0, 1]]) * (self.high - self.low)
        if sparse.issparse(self.task.X):
            rows = sparse.csr_matrix(corners)
        else:
            rows = pd.DataFrame(corners, columns=self.task.features)
        scores = score(encoder.transform(rows))
        slopes = (scores[1:] - scores[0]) / (self.high - self.low)
        return [*slopes.tolist(), float(scores[0] - slopes @ self.low)]

    def drawing(self, rows: Indices) -> dict[str, Any]:
        """Return the ``PlaneData`` of ``swarm.js``, which holds two cells of each of ``rows``."""
        pad = 0.04 * (self.high - self.low)
        return {
            "points": self.points[rows].tolist(),
            "titles": [f"column {name}" if name.isdigit() else name for name in self.task.features],
            "ranges": np.c_[self.low - pad, self.high + pad].tolist(),
        }

"""A table's rows as points in a picture: their names, and their axes of scores or of columns."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from pu_core.plumbing.sampling import Indices
from pu_core.studies.reasons import Scorer
from pu_core.studies.scored import identifier_of
from pu_core.tables import Task
from pu_core.tables.encoding.encoder import Encoder

MOST_DRAWN = 2_000  # A browser moves this many points smoothly.
_LONGEST_NAME = 60


def score_range(scores: ArrayLike) -> tuple[float, float]:
    """Return the ends of an axis of scores. It holds both margins, and all but a few far rows."""
    low, high = np.quantile(np.asarray(scores), [0.005, 0.998])
    return min(1.1 * float(low), -1.5), max(1.1 * float(high), 1.5)


def names_of(task: Task, rows: Indices) -> list[str]:
    """Name some rows of ``task.X`` by their number in the file, and by any identifier."""
    table, names = task.table, []
    key = identifier_of(table)
    cells = table.cells[key].astype(str).fillna("").to_numpy() if key else None
    for row in task.rows[rows]:
        if row >= table.n_rows:
            names.append("a row of the file of positives")
        else:
            known_as = f" ({key} {cells[row][:_LONGEST_NAME]})" if cells is not None else ""
            names.append(f"row {table.row_numbers[row]}{known_as}")
    return names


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

    def line(self, encoder: Encoder, score: Scorer) -> list[Any]:
        """Return a, b and c, for which a linear ``score``, or each column, is a·x + b·y + c."""
        corners = self.low + np.array([[0, 0], [1, 0], [0, 1]]) * (self.high - self.low)
        if sparse.issparse(self.task.X):
            rows = sparse.csr_matrix(corners)
        else:
            rows = pd.DataFrame(corners, columns=self.task.features)
        scores = score(encoder.transform(rows))
        return np.linalg.solve(np.c_[corners, np.ones(3)], scores).T.tolist()

    def drawing(self, rows: Indices) -> dict[str, Any]:
        """Return the ``PlaneData`` of ``swarm.js``, which holds two cells of each of ``rows``."""
        pad = 0.04 * (self.high - self.low)
        return {
            "points": self.points[rows].tolist(),
            "titles": [f"column {name}" if name.isdigit() else name for name in self.task.features],
            "ranges": np.c_[self.low - pad, self.high + pad].tolist(),
        }

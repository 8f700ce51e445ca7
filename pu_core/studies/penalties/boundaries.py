"""A flat picture of the rows and the three boundaries."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from pu_core.sampling import in_class_shares
from pu_core.studies.penalties.compare import PenaltyComparison

_MAX_POINTS = 2000
_GRID = 120


@dataclass(frozen=True, eq=False)
class Plane:
    """Some rows as ``points`` (n, 2), and each rule's decision values on a grid, (up, across).

    ``features`` names the axes if the picture is exact. ``agreement`` is the share of the points
    that lie on the same side of each drawn boundary as of the real one.
    """

    points: np.ndarray
    y: np.ndarray
    across: np.ndarray
    up: np.ndarray
    surfaces: dict[str, np.ndarray]
    agreement: dict[str, float]
    features: tuple[str, ...] | None


def is_exact(comparison: PenaltyComparison) -> bool:
    """Whether the table is two columns of numbers, which can be drawn as they are."""
    X = comparison.task.X
    if X.shape[1] != 2 or sparse.issparse(X):
        return X.shape[1] == 2
    return all(dtype.kind == "f" for dtype in X.dtypes) and len(X.dropna()) > 1


def plane(comparison: PenaltyComparison, base: str) -> Plane:
    """Draw two features as they are. Project more so that the rule ``base`` stays exact."""
    return _exact(comparison) if is_exact(comparison) else _projected(comparison, base)


def _exact(comparison: PenaltyComparison) -> Plane:
    task = comparison.task
    values = task.X.toarray() if sparse.issparse(task.X) else task.X.to_numpy()
    rows = _shown(task.y, np.isfinite(values).all(axis=1))
    across, up, grid = _grid(values[rows])
    encoded = comparison.encoder.transform(
        sparse.csr_matrix(grid)
        if sparse.issparse(task.X)
        else pd.DataFrame(grid, columns=task.features)
    )
    surfaces = {
        rule: result.model.decision_function(encoded).reshape(_GRID, _GRID)
        for rule, result in comparison.rules.items()
    }
    agreement = dict.fromkeys(surfaces, 1.0)
    return Plane(values[rows], task.y[rows], across, up, surfaces, agreement, task.features)


def _projected(comparison: PenaltyComparison, base: str) -> Plane:
    """Across is the base rule's f(x). Up is the main part of the others' f(x) that it misses."""
    task = comparison.task
    rows = _shown(task.y, np.ones(len(task.y), dtype=bool))
    f = {rule: result.f[rows] for rule, result in comparison.rules.items()}
    # A trace of the features decides the direction when the three rules agree.
    X = comparison.encoder.transform(task.take(rows))[:, :50]
    X = X.toarray() if sparse.issparse(X) else X
    others = np.column_stack([*f.values(), 1e-4 * X / (np.abs(X).max() or 1)])
    line = np.c_[f[base], np.ones(len(rows))]
    missed = others - line @ np.linalg.lstsq(line, others)[0]
    left, sizes, _ = np.linalg.svd(missed, full_matrices=False)
    height = left[:, 0] * len(rows) ** 0.5 * (sizes[0] > 1e-9)

    points = np.c_[f[base], height]
    across, up, grid = _grid(np.r_[points, [[0, 0]]])
    design = np.c_[points, np.ones(len(rows))]
    surfaces, agreement = {}, {}
    for rule, values in f.items():
        weights = np.array([1, 0, 0]) if rule == base else np.linalg.lstsq(design, values)[0]
        surfaces[rule] = (grid @ weights[:2] + weights[2]).reshape(_GRID, _GRID)
        agreement[rule] = float(np.mean((design @ weights > 0) == (values > 0)))
    return Plane(points, task.y[rows], across, up, surfaces, agreement, None)


def _shown(y: np.ndarray, usable: np.ndarray) -> np.ndarray:
    """Thin both classes alike, so that their shares stay true."""
    rows = np.flatnonzero(usable)
    return rows[in_class_shares(y[rows], _MAX_POINTS)]


def _grid(points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    low, high = points.min(axis=0), points.max(axis=0)
    pad = np.where(high > low, 0.04 * (high - low), 1)
    across, up = np.linspace(low - pad, high + pad, _GRID).T
    return across, up, np.stack(np.meshgrid(across, up), axis=-1).reshape(-1, 2)

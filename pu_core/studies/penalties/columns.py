"""The columns that the model leans on, and the pair that best separates the classes."""

import numpy as np

from pu_core.plumbing.sampling import from_each_class
from pu_core.studies.importance import ROWS_PER_FOLD, Driver, find_drivers
from pu_core.studies.penalties.decision import Decision
from pu_core.studies.penalties.slices import columns_of
from pu_core.tables import Task

_LEAST_VALUES = 8  # With fewer, rows pile up on a few lines of the plane.
_MOST_ROWS, _MOST_PAIRED = 5_000, 50


def leaned_on(decision: Decision) -> tuple[Driver, ...]:
    """Return the columns whose shuffling costs the model in use the most AUC on the scored rows."""
    fits, model = decision.fits, decision.fit_in_use.model
    if decision.in_use is None or np.ptp(fits.scored.y) == 0:
        return ()
    rows = from_each_class(fits.scored.y, ROWS_PER_FOLD)
    X, y = fits.encoder.transform(fits.scored.take(rows)), fits.scored.y[rows]
    folds = [(model.decision_function, np.arange(len(y)))]
    return find_drivers(X, y, fits.encoder, folds, model.coef_[0])


def best_pair(task: Task) -> tuple[str, str] | None:
    """Return the two numeric columns whose ranks explain most of the label in a linear fit."""
    step = len(task.y) // _MOST_ROWS + 1
    numbers = columns_of(task).iloc[::step].select_dtypes(float)
    ranks = numbers.loc[:, numbers.nunique() >= _LEAST_VALUES].rank(pct=True).fillna(0.5)
    if ranks.shape[1] < 2:
        return None
    unit = (ranks - ranks.mean()) / ranks.std()
    with_label = unit.T @ (task.y[::step] - task.y[::step].mean())
    names = with_label.abs().nlargest(_MOST_PAIRED).index
    r, between = with_label[names].to_numpy(), np.corrcoef(unit[names], rowvar=False)
    # R² of each pair, up to a factor. Near copies, which lie on a line, count as one column.
    shared = 2 * np.outer(r, r) * between
    explained = (np.add.outer(r**2, r**2) - shared) / np.maximum(1 - between**2, 0.05)
    np.fill_diagonal(explained, -1)
    first, second = sorted(divmod(int(explained.argmax()), len(names)))
    return names[first], names[second]

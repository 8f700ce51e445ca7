"""A table's rows as points in a picture: their axis of scores, and their names."""

import numpy as np
from numpy.typing import ArrayLike

from pu_core.plumbing.sampling import Indices
from pu_core.studies.scored import identifier_of
from pu_core.tables import Task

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

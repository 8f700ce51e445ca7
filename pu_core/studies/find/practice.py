"""Practice on a fully labelled table: hide some positives, and mark the answer afterwards."""

from dataclasses import replace

import numpy as np

from pu_core.prior import Quality
from pu_core.sampling import Indices
from pu_core.tables import Task
from pu_core.tables.labels import classes_of


def labelled_rows(task: Task) -> Indices:
    """Return the task's rows whose label is not blank."""
    return np.flatnonzero(
        classes_of(task.table, task.table.column(task.label)).codes[task.rows] >= 0
    )


def hide_positives(task: Task, share: float, seed: int = 0) -> tuple[Task, np.ndarray]:
    """Return the task with ``share`` of its positives unlabelled, and its true classes.

    Rows with a blank label are left out, as there is no truth to reveal about them.
    """
    rows = labelled_rows(task)
    y_true = task.y[rows]
    positives = np.random.default_rng(seed).permutation(np.flatnonzero(y_true))
    s = y_true.copy()
    s[positives[: round(share * len(positives))]] = 0
    return replace(task, X=task.take(rows), y=s, rows=task.rows[rows]), y_true


def true_quality(flagged: np.ndarray, s: np.ndarray, y_true: np.ndarray) -> Quality:
    """Return the real quality of the unlabelled rows that are ``flagged``."""
    listed, hidden = flagged[s == 0], y_true[s == 0]
    return Quality.of(hidden[listed].sum(), listed.sum(), hidden.sum())

"""Practice on a fully labelled table: hide some positives, and mark the answer afterwards."""

from dataclasses import replace

import numpy as np
from scipy.stats import rankdata
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from pu_core.counting.prior import Quality
from pu_core.plumbing.sampling import Indices, from_each_class
from pu_core.studies.find.ranking import MAX_TRAINING_ROWS, Features
from pu_core.tables import Task
from pu_core.tables.labelling.labels import classes_of


def labelled_rows(task: Task) -> Indices:
    """Return the task's rows whose label is not blank."""
    if not task.label or task.positives:
        return np.flatnonzero(task.y)
    classes = classes_of(task.table, task.table.column(task.label), task.positive)
    return np.flatnonzero(classes.codes[task.rows] >= 0)


def hide_positives(
    task: Task, share: float, keep_obvious: bool = False, seed: int = 0
) -> tuple[Task, np.ndarray]:
    """Return the task with ``share`` of its positives unlabelled, and each table row's class.

    Rows with a blank label are left out, as there is no truth to reveal about them. With
    ``keep_obvious``, a positive keeps its label with chance rᵖ, where r is its percentile among the
    positives under a model of the full labels, and p is set by the share: 3 for three quarters.
    """
    task = task.subset(labelled_rows(task))
    truth = np.zeros(task.table.n_rows, int)
    truth[task.rows] = task.y
    positives = np.flatnonzero(task.y)
    claim = 1 / (1 - np.random.default_rng(seed).random(len(positives)))
    if keep_obvious:
        claim *= (rankdata(_obviousness(task)) / len(positives)) ** (share / (1 - share))
    s = task.y.copy()
    s[positives[np.argsort(claim)[: round(share * len(positives))]]] = 0
    return replace(task, y=s, negatives=()), truth


def _obviousness(task: Task) -> np.ndarray:
    rows = from_each_class(task.y, MAX_TRAINING_ROWS)
    with threadpool_limits(1):
        features, X = Features.fit(task, task.take(rows))
        model = LogisticRegression(max_iter=1000).fit(X, task.y[rows])
        return model.decision_function(features(task.take(task.y == 1)))


def true_quality(flagged: np.ndarray, truth: np.ndarray) -> Quality:
    """Return the real quality of a list, given a flag and a class for each unlabelled row."""
    return Quality.of(truth[flagged].sum(), flagged.sum(), truth.sum())

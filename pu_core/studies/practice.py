"""Practice mode: unlabel some positives of a fully labelled table, so that there is a truth."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from pu_core.errors import InputError
from pu_core.plumbing.sampling import Indices, from_each_class
from pu_core.tables import Task
from pu_core.tables.copies import mean_by
from pu_core.tables.labelling.labels import classes_of

NEEDS_NEGATIVES = "Practice mode needs a table in which the negatives are labelled too."
_MOST_OF_A_CLASS = 5_000  # rows for the model that says which positives are obvious


def labelled_rows(task: Task) -> Indices:
    """Return the task's rows whose label is not blank."""
    if not task.label or task.positives:
        return np.flatnonzero(task.y)
    classes = classes_of(task.table, task.table.column(task.label), task.positive)
    return np.flatnonzero(classes.codes[task.rows] >= 0)


def has_negatives(task: Task) -> bool:
    """Say whether the label marks some rows as negative, as practice needs."""
    return not task.y[labelled_rows(task)].all()


def hide_positives(
    task: Task, share: float, obvious_first: bool = False, seed: int = 0
) -> tuple[Task, np.ndarray]:
    """Return the task with ``share`` of its positives unlabelled, and each table row's class.

    Rows with a blank label are left out, as there is no truth to reveal about them.
    """
    if not has_negatives(task):
        raise InputError(f"{NEEDS_NEGATIVES} Hide no positives.")
    task = task.subset(labelled_rows(task))
    truth = np.zeros(task.table.n_rows, int)
    truth[task.rows] = task.y
    return replace(task, y=unlabel(task, share, obvious_first, seed), negatives=()), truth


def unlabel(task: Task, share: float, obvious_first: bool = False, seed: int = 0) -> np.ndarray:
    """Return ``task.y`` with about ``share`` of its ones set to 0, a whole group's at a time.

    A known positive would give away the hidden ones of its own group. With ``obvious_first``, a
    group keeps its labels with chance rᵖ, where r is its percentile under a model of the full
    labels, and p is set by the share: 3 for three quarters.
    """
    positives = np.flatnonzero(task.y)
    numbers = task.groups.numbered(task.rows[positives]) if task.groups else positives
    group, _ = pd.factorize(numbers)
    sizes = np.bincount(group)
    priority = 1 / (1 - np.random.default_rng(seed).random(len(sizes)))
    if obvious_first:
        percentile = rankdata(mean_by(group, _obviousness(task))) / len(sizes)
        priority *= percentile ** (share / (1 - share))
    order = np.argsort(priority)
    n_hidden = np.r_[0, np.cumsum(sizes[order])]
    n_groups = np.abs(n_hidden - round(share * len(positives))).argmin()
    s = task.y.copy()
    s[positives[np.isin(group, order[:n_groups])]] = 0
    return s


def _obviousness(task: Task) -> np.ndarray:
    rows, encoder = from_each_class(task.y, _MOST_OF_A_CLASS), task.encoder()
    with threadpool_limits(1):
        X = encoder.fit_transform(task.take(rows))
        model = LogisticRegression(max_iter=1000).fit(X, task.y[rows])
        return model.decision_function(encoder.transform(task.take(task.y == 1)))

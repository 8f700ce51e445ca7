"""Which rows a model learns from, and which it is scored on."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pu_core.errors import InputError
from pu_core.sampling import assign_folds, in_class_shares
from pu_core.tables import Task
from pu_core.tables.messages import count, quote

N_FOLDS = 5


@dataclass(frozen=True)
class Split:
    """Encoded training rows, and the rows ``held`` out, by their place among those scored."""

    X: Any
    y: np.ndarray
    X_held: Any
    y_held: np.ndarray
    held: np.ndarray


def folds_of(task: Task) -> np.ndarray:
    """Give each row a fold, with both classes shared out evenly."""
    negatives, positives = np.bincount(task.y, minlength=2)
    if min(negatives, positives) < N_FOLDS:
        which = "is" if positives < negatives else "is not"
        raise InputError(
            f"{quote(task.label)} {which} {quote(task.positive)} in only "
            f"{count(min(negatives, positives), 'row')}, and cross-validation needs {N_FOLDS} of "
            "each class. Add rows, or choose another label."
        )
    return assign_folds(task.y, N_FOLDS)


def holding_out(task: Task, held: np.ndarray) -> Split:
    """Split ``task`` by a mask. The encoder learns from the training rows alone."""
    encoder = task.encoder()
    X = encoder.fit_transform(task.take(~held))
    X_held = encoder.transform(task.take(held))
    return Split(X, task.y[~held], X_held, task.y[held], np.flatnonzero(held))


def testing_on(task: Task, test: Task) -> Split:
    """Train on all of ``task`` and hold out all of ``test``."""
    encoder = task.encoder()
    X = encoder.fit_transform(task.X)
    return Split(X, task.y, encoder.transform(test.X), test.y, np.arange(len(test.y)))


def quick_size(task: Task) -> int | None:
    """Return how many rows can be compared in seconds, or None if all of them can."""
    # Time grows with the square of the width, and for very wide data with that of the rows.
    width = task.X.shape[1]
    size = 50_000 if width <= 400 else 5_000
    return size if len(task.y) > size else None


def sample_of(task: Task, size: int) -> Task:
    """Return about ``size`` rows in the same class shares, or more so as to keep a rare class."""
    if len(task.y) <= size:
        return task
    chosen = in_class_shares(task.y, size, N_FOLDS)
    return replace(task, X=task.take(chosen), y=task.y[chosen], rows=task.rows[chosen])

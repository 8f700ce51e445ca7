"""Cross-validation splits of a task, each encoded from its training rows alone."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from pu_core.errors import InputError
from pu_core.plumbing.sampling import Indices
from pu_core.studies.folds import N_FOLDS, class_sizes, split_into_folds, too_few_groups
from pu_core.tables import Task
from pu_core.tables.messages import ChoiceError, count, quote

# Cross-validation is repeated on a small table, until about this many rows have been scored.
_ROWS_TO_SCORE, _MOST_REPEATS = 1_000, 6
_MOST_CELLS = 1_000_000  # over all the repeats, so that a short, wide table is not slow


@dataclass(frozen=True, eq=False)
class HoldOut:
    """Encoded training and test rows. ``test_index`` places the latter among the scored rows."""

    X_train: Any
    y_train: np.ndarray
    X_test: Any
    test_index: Indices

    @classmethod
    def of(cls, task: Task, test_mask: np.ndarray) -> Self:
        encoder = task.encoder()
        X_train = encoder.fit_transform(task.take(~test_mask))
        X_test = encoder.transform(task.take(test_mask))
        return cls(X_train, task.y[~test_mask], X_test, np.flatnonzero(test_mask))


def repeated_folds(task: Task, group_ids: Indices) -> list[Indices]:
    """Give each row a fold in each repeat, with classes shared out evenly and groups kept whole.

    On a small table the luck of one split moves F1 by as much as the rules do, so it gets
    several. Periods of time can be split in only one way.
    """
    negatives, positives = class_sizes(task.y, group_ids)
    if (fewest := min(negatives, positives)) < N_FOLDS:
        verb = "is" if positives < negatives else "is not"
        which = f"{quote(task.label)} {verb} {quote(task.positive)}"
        if task.groups and np.bincount(task.y).min() >= N_FOLDS:
            raise ChoiceError(too_few_groups(task, fewest, f"The rows where {which}"), "group")
        copies = " (not counting copies)" if fewest < np.bincount(task.y).min() else ""
        raise InputError(
            f"{which} in only {count(fewest, 'row')}{copies}, and cross-validation needs "
            f"{N_FOLDS} of each class. Add rows, or choose another label."
        )
    most = 1 if task.groups and task.groups.in_time else _MOST_REPEATS
    n_rows, n_columns = task.X.shape
    n_repeats = np.clip(min(_ROWS_TO_SCORE, _MOST_CELLS // n_columns) // n_rows, 1, most)
    return [split_into_folds(task, task.y, group_ids, seed) for seed in range(n_repeats)]


def quick_size(task: Task) -> int | None:
    """Return how many rows can be compared in seconds, or None if all of them can."""
    size = 50_000 if task.X.shape[1] <= 400 else 20_000 if sparse.issparse(task.X) else 5_000
    return size if len(task.y) > size else None

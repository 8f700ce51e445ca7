"""Cross-validation folds that keep a group's rows, and copies of a row, together."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from pu_core.errors import InputError
from pu_core.plumbing.sampling import Indices, assign_folds
from pu_core.tables import Task
from pu_core.tables.copies import find_records
from pu_core.tables.messages import ChoiceError, count, quote

N_FOLDS = 5
# Cross-validation is repeated on a small table, until about this many rows have been scored.
_ROWS_TO_SCORE, _MOST_REPEATS = 1_000, 6
_MOST_CELLS = 1_000_000  # over all the repeats, so that a short, wide table is not slow


def group_ids_of(task: Task, X: Any = None) -> Indices:
    """Number the rows so that those of a group, and copies in ``X``, share a number."""
    if task.groups and task.groups.in_time:
        return task.groups.numbered(task.rows)
    copy = find_records(task.X if X is None else X, task.y)
    if task.groups is None:
        return copy
    group, n = task.groups.numbered(task.rows), len(copy)
    links = sparse.coo_array((np.ones(n), (group, n + copy)), (2 * n, 2 * n))
    joined = pd.factorize(connected_components(links, directed=False)[1][group])[0]
    # Rows that merely look alike can chain all the groups into one.
    return joined if np.bincount(joined).max() <= n / N_FOLDS else group


def class_sizes(y: np.ndarray, group_ids: Indices) -> tuple[int, int]:
    """Count the groups that have a negative row, and those that have a positive one."""
    return len(np.unique(group_ids[y == 0])), len(np.unique(group_ids[y == 1]))


def split_into_folds(task: Task, y: np.ndarray, group_ids: Indices, seed: int = 0) -> Indices:
    """Give each row a fold. Periods of time each take as many groups of the rarer class."""
    fold = assign_folds(y, N_FOLDS, group_ids, seed)
    if task.groups and task.groups.in_time:
        time = task.groups.of(task.rows)
        rarer = min((np.unique(time[(y == c) & (time >= 0)]) for c in (0, 1)), key=len)
        if len(rarer) >= N_FOLDS:
            starts = rarer[np.arange(1, N_FOLDS) * len(rarer) // N_FOLDS]
            fold = np.where(time < 0, fold, np.searchsorted(starts, time, side="right"))
        if min(class_sizes(y, fold)) < 3:  # Tuning leaves out two folds.
            raise ChoiceError(
                f"The classes are from different periods of {quote(task.group)}, so a model cannot "
                "learn from some periods and be tested on others. Turn the grouping off, and leave "
                "the date out.",
                "group",
            )
    return fold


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


def too_few_groups(task: Task, n: int, rows: str) -> str:
    """Say that some ``rows``, such as "The known positives", are in only ``n`` groups."""
    assert task.groups
    one, several = ("stretch", "stretches") if task.groups.in_time else ("group", "groups")
    kind = one if n == 1 else several
    return (
        f"{rows} are in only {n} {kind} by {quote(task.groups.column)}, and it takes "
        f"{N_FOLDS} to test a model on {several} that it has not seen. Add rows of other "
        f"{several}, or turn the grouping off if the rows are independent."
    )

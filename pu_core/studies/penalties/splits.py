"""Which rows a model learns from, and which it is scored on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from pu_core.counting.dependence import agreement
from pu_core.errors import InputError
from pu_core.plumbing.sampling import Indices, in_class_shares
from pu_core.studies.folds import N_FOLDS, class_sizes, deal_folds, too_few_groups
from pu_core.tables import Task
from pu_core.tables.messages import ChoiceError, count, quote

# A small table is dealt into folds again and again, until about this many rows have been scored.
_ROWS_TO_SCORE, _MOST_DEALINGS = 1_000, 6
_ALIKE = 0.25  # the correlation from which a group's training rows give its test rows away


@dataclass(frozen=True, eq=False)
class HoldOut:
    """Encoded training rows, and the rows ``held`` out, by their place among those scored."""

    X: Any
    y: np.ndarray
    X_held: Any
    held: np.ndarray


def dealings_of(task: Task, record: Indices) -> list[Indices]:
    """Give each row a fold, with both classes shared out evenly and records kept together.

    On a small table the luck of one dealing moves F1 by as much as the rules do, so it gets
    several. Periods of time can be dealt in only one way.
    """
    negatives, positives = class_sizes(task.y, record)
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
    most = 1 if task.groups and task.groups.in_time else _MOST_DEALINGS
    n_dealings = np.clip(_ROWS_TO_SCORE // len(task.y), 1, most)
    return [deal_folds(task, task.y, record, seed) for seed in range(n_dealings)]


def holding_out(task: Task, held: np.ndarray) -> HoldOut:
    """Split ``task`` by a mask. The encoder learns from the training rows alone."""
    encoder = task.encoder()
    X = encoder.fit_transform(task.take(~held))
    X_held = encoder.transform(task.take(held))
    return HoldOut(X, task.y[~held], X_held, np.flatnonzero(held))


def testing_on(task: Task, test: Task) -> HoldOut:
    """Train on all of ``task`` and hold out all of ``test``."""
    encoder = task.encoder()
    X = encoder.fit_transform(task.X)
    return HoldOut(X, task.y, encoder.transform(test.X), np.arange(len(test.y)))


def in_training_groups(task: Task, test: Task) -> np.ndarray:
    """Mark the test rows of a group that was trained on, if a group's labels are much alike."""
    ours = task.groups
    if not ours or agreement(task.y, ours.numbered(task.rows)) < _ALIKE:
        return np.zeros(len(test.y), dtype=bool)
    return np.isin(ours.find(test.table)[test.rows], np.setdiff1d(ours.of(task.rows), -1))


def hold_outs(task: Task, test: Task | None, dealings: Sequence[Indices]) -> Iterator[HoldOut]:
    """Yield the test file's one split, or else every fold's of every dealing."""
    if test:
        yield testing_on(task, test)
    else:
        yield from (holding_out(task, fold == k) for fold in dealings for k in range(N_FOLDS))


def quick_size(task: Task) -> int | None:
    """Return how many rows can be compared in seconds, or None if all of them can."""
    size = 50_000 if task.X.shape[1] <= 400 else 20_000 if sparse.issparse(task.X) else 5_000
    return size if len(task.y) > size else None


def sample_of(task: Task, size: int) -> Task:
    """Return about ``size`` rows in the same class shares, or more so as to keep a rare class."""
    if len(task.y) <= size:
        return task
    return task.subset(in_class_shares(task.y, size, N_FOLDS))

"""The rows of a task that the methods are trained on."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from pu_core.errors import InputError
from pu_core.plumbing.sampling import in_class_shares
from pu_core.studies.confusion import check_number
from pu_core.studies.dots import MOST_DRAWN
from pu_core.studies.find.lag import allow_for_lag
from pu_core.studies.practice import hide_positives, labelled_rows
from pu_core.tables import Task
from pu_core.tables.encoding.encoder import Encoder

LEAST_ROWS = 5  # of each kind
# A larger table is sampled, so that a run of 30 rounds takes a second or two.
MOST_ROWS, MOST_VALUES = 25_000, 600_000
_ENOUGH_KNOWN = 50  # A sample grows until it has this many known positives.


@dataclass(frozen=True, eq=False)
class Sample:
    """The rows of ``whole`` that are trained on, as ``task``, and encoded as ``X``.

    In practice mode, ``whole`` is ``given`` with the share ``hide`` of its positives unlabelled,
    and ``truth`` holds the real class of each row of ``X``.
    """

    given: Task
    hide: float | None
    obvious_first: bool
    whole: Task
    task: Task
    encoder: Encoder
    X: Any
    truth: np.ndarray | None

    @property
    def unlabelled(self) -> np.ndarray:
        return self.task.y == 0


def suits_practice(task: Task) -> bool:
    """Whether every row has a label, and a quarter of the positives are enough to start from."""
    return len(labelled_rows(task)) == len(task.y) > task.y.sum() >= 4 * LEAST_ROWS


def sample_of(task: Task, hide: float | None, obvious_first: bool) -> Sample:
    """Hide that share of the positives, if asked, and take as many rows as time allows."""
    if hide is not None:
        check_number("The share to hide", hide, 0, 0.99, example=0.75)
    whole, truth = hide_positives(task, hide, obvious_first) if hide else (task, None)
    whole, train_mask = allow_for_lag(whole)
    some = whole.subset(train_mask & ~whole.known_negative)
    n_unlabelled, n_known = np.bincount(some.y, minlength=2)
    if min(n_known, n_unlabelled) < LEAST_ROWS:
        raise InputError(
            f"PMPU needs {LEAST_ROWS} known positives and as many unlabelled rows, "
            f"and has {n_known:,} and {n_unlabelled:,}. "
            f"{'Hide fewer positives, or add' if hide else 'Add'} rows."
        )
    # The share of known positives decides how retraining goes, so a sample must keep it.
    some = some.subset(in_class_shares(some.y, _affordable_rows(some)))
    encoder = some.encoder()
    X, truth = encoder.fit_transform(some.X), None if truth is None else truth[some.rows]
    return Sample(task, hide or None, bool(hide and obvious_first), whole, some, encoder, X, truth)


def _affordable_rows(task: Task) -> int:
    if len(task.y) <= MOST_DRAWN:
        return len(task.y)
    probe = task.encoder().fit_transform(task.take(in_class_shares(task.y, MOST_DRAWN // 4)))
    width = probe.nnz / probe.shape[0] if sparse.issparse(probe) else probe.shape[1]
    affordable = np.clip(MOST_VALUES / max(width, 1), MOST_DRAWN, MOST_ROWS)
    return round(max(affordable, _ENOUGH_KNOWN / task.y.mean()))

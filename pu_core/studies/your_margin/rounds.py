"""PMPU retraining on a task, with every round's scores kept."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from pu_core.errors import InputError, collecting_warnings
from pu_core.guard import GuardedPositivesOnly
from pu_core.plumbing.sampling import in_class_shares
from pu_core.pseudo_labels import PositivesOnly
from pu_core.retraining import PMPURetrainer
from pu_core.studies.confusion import check_number
from pu_core.studies.dots import LEAST_OF_A_CLASS, MOST_DRAWN
from pu_core.studies.find.lag import allow_for_lag
from pu_core.studies.practice import hide_positives, labelled_rows
from pu_core.tables import Task
from pu_core.tables.encoding.encoder import Encoder
from pu_core.tables.task import check_task

PAPERS_QUANTILE, N_ROUNDS = 0.75, 30
# What a round makes of an unlabelled row, from the lowest scores to the highest.
GIVEN = ("negative", "left out", "positive")
_LEAST_ROWS = 5


@dataclass(frozen=True, eq=False)
class Sample:
    """The rows of ``whole`` that are retrained on, as ``task``, and encoded as ``X``.

    In practice, ``truth`` holds the real class of each row of the table.
    """

    whole: Task
    task: Task
    encoder: Encoder
    X: Any
    truth: np.ndarray | None

    @property
    def unlabelled(self) -> np.ndarray:
        return self.task.y == 0


@dataclass(frozen=True, eq=False)
class Rounds:
    """Row ``t`` of ``scores`` and ``bands`` is the model after ``t`` rounds.

    A band is its foot and its top, τ apart. The guard slides it, and otherwise its foot is 0.
    """

    model: PMPURetrainer
    scores: np.ndarray
    bands: np.ndarray

    def given(self, scores: np.ndarray, t: int) -> np.ndarray:
        """Return the place in ``GIVEN`` of rows that have these scores after ``t`` rounds."""
        return np.digitize(scores, self.bands[t])


def suits_practice(task: Task) -> bool:
    """Whether every row has a label, and a quarter of the positives are enough to start from."""
    return len(labelled_rows(task)) == len(task.y) > task.y.sum() >= 4 * _LEAST_ROWS


def sample_of(task: Task, hide: float | None, obvious_first: bool) -> Sample:
    """Hide that share of the positives, if asked, and take as many rows as can be drawn."""
    truth = None
    if hide:
        if task.y[labelled_rows(task)].all():
            raise InputError(
                "Practice needs a table in which the negatives are labelled too. Hide no positives."
            )
        task, truth = hide_positives(task, hide, obvious_first)
    task, taught = allow_for_lag(task)
    rows = np.flatnonzero(taught & ~task.known_negative)
    n_unlabelled, n_known = np.bincount(task.y[rows], minlength=2)
    if min(n_known, n_unlabelled) < _LEAST_ROWS:
        raise InputError(
            f"PMPU retraining needs {_LEAST_ROWS} known positives and as many unlabelled rows, "
            f"and has {n_known:,} and {n_unlabelled:,}. "
            f"{'Hide fewer positives, or add' if hide else 'Add'} rows."
        )
    some = task.subset(rows[in_class_shares(task.y[rows], MOST_DRAWN, LEAST_OF_A_CLASS)])
    encoder = some.encoder()
    return Sample(task, some, encoder, encoder.fit_transform(some.X), truth)


def run_rounds(
    sample: Sample, tau_quantile: float, guard: bool, n_rounds: int = N_ROUNDS
) -> Rounds:
    model = PMPURetrainer(tau_quantile=tau_quantile, n_rounds=n_rounds, guard=guard, random_state=0)
    with threadpool_limits(1), collecting_warnings():
        staged = list(model.fit(sample.X, sample.task.y).staged_decision_function(sample.X))
    # A run that stopped early stays as it ended.
    scores = np.array(staged + staged[-1:] * (n_rounds - model.n_iter_))
    pool, known = scores[:, sample.unlabelled], sample.task.y[~sample.unlabelled]
    start = pool[0], model.tau_quantile_
    rule = GuardedPositivesOnly(*start, known) if guard else PositivesOnly(*start)
    feet = np.array([rule.lower_edge(row) for row in pool])
    return Rounds(model, scores, np.c_[feet, feet + rule.tau])


def retrain_pmpu(
    task: Task,
    *,
    tau_quantile: float = PAPERS_QUANTILE,
    n_rounds: int = N_ROUNDS,
    guard: bool = True,
    hide: float | None = None,
    obvious_first: bool = False,
) -> pd.DataFrame:
    """Run :class:`PMPURetrainer` on a table, as the page “Your margin” does, and return its rows.

    It learns from about 2,000 rows at most, and scores them all. ``pu_flag`` is 1 for an unlabelled
    row whose ``pu_score`` is above 0. ``pu_given`` is "known" for a known positive, and otherwise
    what the next round would make of the row: "positive", "negative" or "left out".

    Parameters
    ----------
    task : Task
        Its positive rows are the known positives, and all others bar known negatives unlabelled.
    tau_quantile, n_rounds, guard
        As in :class:`PMPURetrainer`.
    hide : float, optional
        For practice on a fully labelled table, first unlabel this share of the positives.
    obvious_first : bool, default=False
        Let the most obvious positives keep their labels, and not a random draw.

    Examples
    --------
    >>> from pu_core import make_task, read_table
    >>> rows = retrain_pmpu(make_task(read_table("example:churn")), n_rounds=3, hide=0.75)
    >>> sorted(set(rows.pu_given))
    ['known', 'left out', 'negative', 'positive']
    """
    check_task(task)
    if hide is not None:
        check_number("The share to hide", hide, 0, 0.99, example=0.75)
    sample = sample_of(task.for_search(), hide, obvious_first)
    run, whole = run_rounds(sample, tau_quantile, guard, n_rounds), sample.whole
    scores = run.model.decision_function(sample.encoder.transform(whole.X))
    added = pd.DataFrame(
        {
            "pu_score": scores.round(6),
            "pu_flag": pd.array((scores > 0) & (whole.y == 0), dtype="Int8"),
            "pu_given": np.where(whole.y == 1, "known", np.take(GIVEN, run.given(scores, -1))),
        },
        index=whole.rows,
    )
    added = added[~whole.known_negative].reindex(range(whole.table.n_rows))
    return whole.table.with_columns(dict(added.items()))

"""PMPU retraining on a task, and the rows that each of its rounds flags."""

from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from pu_core.errors import CollapseWarning, collecting_warnings, warn
from pu_core.guard import lower_edge
from pu_core.plumbing.progress import Progress
from pu_core.retraining import CV_QUANTILES, PMPURetrainer
from pu_core.studies.reasons import Reasons, explain
from pu_core.studies.scored import ScoredRows
from pu_core.studies.your_margin.sample import Sample, sample_of
from pu_core.tables import Task
from pu_core.tables.task import check_task

PAPERS_QUANTILE, N_ROUNDS = 0.75, 30
ALL_SETTINGS = tuple(product(CV_QUANTILES, (True, False)))  # τ's quantile, and the guard
Runs = dict[tuple[float, bool], PMPURetrainer]
# Where the picture's controls stand. ``tau`` is the quantile.
Position = dict[str, Any]
OPENING: Position = {"tau": PAPERS_QUANTILE, "guard": True, "round": N_ROUNDS, "reveal": True}


def fit_runs(
    sample: Sample,
    settings: Sequence[tuple[float, bool]] = ALL_SETTINGS,
    progress: Progress = lambda done: None,
) -> Runs:
    """Retrain once for each of the ``settings``."""
    runs = {}
    with threadpool_limits(1), collecting_warnings():
        for quantile, guard in settings:
            model = PMPURetrainer(tau_quantile=quantile, guard=guard, random_state=0)
            runs[quantile, guard] = model.fit(sample.X, sample.task.y)
            progress(len(runs) / len(settings))
    return runs


def svm_at(model: PMPURetrainer, t: int) -> Any:
    """Return the SVM after ``t`` rounds. A run that stopped early stays as it ended."""
    return model.estimators_[min(t, model.n_iter_)]


def band_of(model: PMPURetrainer, start: np.ndarray, now: np.ndarray) -> tuple[float, float]:
    """Return the edges of the band that gets no label, from the unlabelled rows' scores."""
    lower = lower_edge(start, now) if model.guard else 0.0
    return lower, lower + model.tau_


def scored_rows(sample: Sample, model: PMPURetrainer, t: int) -> ScoredRows:
    """Score every row of the table, those outside the sample too, after ``t`` rounds."""
    whole, svm = sample.whole, svm_at(model, t)
    scores = svm.decision_function(sample.encoder.transform(whole.X))
    start, now = (svm_at(model, i).decision_function(sample.X)[sample.unlabelled] for i in (0, t))
    side = np.digitize(scores, band_of(model, start, now))
    columns = {
        "pu_score": scores.round(6),
        "pu_flag": pd.array((scores > 0) & (whole.y == 0), dtype="Int8"),
        "pu_given": np.where(whole.y, "known", np.take(["negative", "left out", "positive"], side)),
    }
    added = pd.DataFrame(columns, whole.rows)[~whole.known_negative]
    added = added.reindex(range(whole.table.n_rows))
    score, flag = added.pu_score.to_numpy(), added.pu_flag.fillna(0).to_numpy(bool)
    return ScoredRows(whole.table, score, flag, partial(_reasons, sample, svm), added=dict(added))


def _reasons(sample: Sample, svm: Any, table_rows: np.ndarray) -> Reasons:
    X = sample.whole.take(np.searchsorted(sample.whole.rows, table_rows))
    return explain(sample.task, sample.encoder, svm.decision_function, X)


def retrain_pmpu(
    task: Task,
    *,
    tau_quantile: float = PAPERS_QUANTILE,
    n_rounds: int = N_ROUNDS,
    guard: bool = True,
    hide: float | None = None,
    obvious_first: bool = False,
) -> pd.DataFrame:
    """Run :class:`PMPURetrainer` on a table, as the page “Try PMPU” does, and return its rows.

    Past 25,000 rows or 600,000 encoded values, it learns from a sample that keeps the share of
    known positives. It scores every row, and warns if retraining collapsed.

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

    Returns
    -------
    DataFrame
        The table with ``pu_score``, ``pu_flag`` and ``pu_given``. The flag is 1 for an unlabelled
        row that scores above 0. ``pu_given`` is "known" for a known positive, and otherwise what
        the next round would make of the row: "positive", "negative" or "left out".

    Examples
    --------
    >>> from pu_core import make_task, read_table
    >>> rows = retrain_pmpu(make_task(read_table("example:churn")), n_rounds=3, hide=0.75)
    >>> sorted(set(rows.pu_given))
    ['known', 'left out', 'negative', 'positive']
    """
    check_task(task)
    sample = sample_of(task.for_search(), hide, obvious_first)
    model = PMPURetrainer(tau_quantile=tau_quantile, n_rounds=n_rounds, guard=guard, random_state=0)
    with threadpool_limits(1), collecting_warnings() as caught:
        model.fit(sample.X, sample.task.y)
    if model.collapsed_:  # Of the estimator's warnings, only this last one is about the table.
        warn(CollapseWarning, str(caught[-1]))
    return scored_rows(sample, model, n_rounds).to_frame()

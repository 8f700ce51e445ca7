"""PMPU retraining on a task, with a record of every round."""

import warnings
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from pu_core.errors import CollapseWarning, collecting_warnings
from pu_core.guard import GuardedPositivesOnly
from pu_core.plumbing.progress import Progress
from pu_core.pseudo_labels import PositivesOnly
from pu_core.retraining import CV_QUANTILES, PMPURetrainer
from pu_core.studies.confusion import Confusion
from pu_core.studies.dots import reasons_for
from pu_core.studies.reasons import Reasons, explain
from pu_core.studies.scored import ScoredRows
from pu_core.studies.your_margin.sample import Sample, sample_of
from pu_core.tables import Task
from pu_core.tables.task import check_task

PAPERS_QUANTILE, N_ROUNDS = 0.75, 30
# What a round makes of an unlabelled row, from the lowest scores to the highest.
PSEUDO_LABELS = ("negative", "left out", "positive")


@dataclass(frozen=True, eq=False)
class Round:
    """One round's model. Its counts are of the unlabelled rows."""

    svm: Any
    band: tuple[float, float]  # The edges are τ apart. Without the guard, the lower is 0.
    n_pseudo_labels: list[int]  # that the next round would give, in the order of PSEUDO_LABELS
    n_flagged: int
    f1: float | None  # if there is a truth
    drawn_scores: np.ndarray


@dataclass(frozen=True, eq=False)
class Run:
    """The start and each round after it. A run that stopped early stays as it ended."""

    tau: float
    rounds: list[Round]
    collapse: Warning | None


@dataclass(frozen=True, eq=False)
class Runs:
    """Runs by their quantile and guard, and what lowers and raises each drawn row at the start."""

    by_setting: dict[tuple[float, bool], Run]
    reasons: tuple[list[str], list[str]] | None = None


def fit_run(sample: Sample, tau_quantile: float, guard: bool, n_rounds: int = N_ROUNDS) -> Run:
    model = PMPURetrainer(tau_quantile=tau_quantile, n_rounds=n_rounds, guard=guard, random_state=0)
    with threadpool_limits(1), collecting_warnings() as caught:
        model.fit(sample.X, sample.task.y)
        start = model.estimators_[0].decision_function(sample.X)[sample.unlabelled]
        rule = PositivesOnly(start, model.tau_quantile_)
        if guard:
            known = sample.task.y[~sample.unlabelled]
            rule = GuardedPositivesOnly(start, model.tau_quantile_, known)
        rounds = [_record(sample, rule, svm) for svm in model.estimators_]
    collapse = next((one for one in caught if isinstance(one, CollapseWarning)), None)
    return Run(rule.tau, rounds + rounds[-1:] * (n_rounds - model.n_iter_), collapse)


def _record(sample: Sample, rule: PositivesOnly, svm: Any) -> Round:
    scores = svm.decision_function(sample.X)
    pool, truth = scores[sample.unlabelled], sample.truth
    lower = rule.lower_edge(pool)
    band = lower, lower + rule.tau
    counts = np.bincount(np.digitize(pool, band), minlength=len(PSEUDO_LABELS)).tolist()
    f1 = None if truth is None else Confusion.of(truth[sample.unlabelled], pool).f1
    return Round(svm, band, counts, int(np.sum(pool > 0)), f1, scores[sample.drawn].astype("f4"))


def fit_first_run(sample: Sample, quantile: float = PAPERS_QUANTILE, guard: bool = True) -> Runs:
    return Runs({(quantile, guard): fit_run(sample, quantile, guard)})


def fit_all_runs(sample: Sample, progress: Progress = lambda done: None) -> Runs:
    """Fit a run for every stop of the τ slider, with the guard and without."""
    settings, runs = list(product(CV_QUANTILES, (True, False))), {}
    for setting in settings:
        runs[setting] = run = fit_run(sample, *setting)
        progress(len(runs) / len(settings))
    task, start = sample.task, run.rounds[0].svm.decision_function
    return Runs(runs, reasons_for(task, sample.encoder, start, task.take(sample.drawn)))


def scored_rows(sample: Sample, at: Round) -> ScoredRows:
    """Score every row of the table, those outside the sample too, with one round's model."""
    whole = sample.whole
    scores = at.svm.decision_function(sample.encoder.transform(whole.X))
    given = np.take(PSEUDO_LABELS, np.digitize(scores, at.band))
    columns = {
        "pu_score": scores.round(6),
        "pu_flag": pd.array((scores > 0) & (whole.y == 0), dtype="Int8"),
        "pu_given": np.where(whole.y == 1, "known", given),
    }
    added = pd.DataFrame(columns, whole.rows)[~whole.known_negative]
    added = added.reindex(range(whole.table.n_rows))
    score, flag = added.pu_score.to_numpy(), added.pu_flag.fillna(0).to_numpy(bool)
    reasons = partial(_reasons, sample, at.svm)
    return ScoredRows(whole.table, score, flag, reasons, added=dict(added.items()))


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
    run = fit_run(sample, tau_quantile, guard, n_rounds)
    if run.collapse:
        warnings.warn(run.collapse, stacklevel=2)
    return scored_rows(sample, run.rounds[-1]).to_frame()

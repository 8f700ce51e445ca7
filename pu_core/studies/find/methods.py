"""PMPU and the other methods on the user's table, each judged on rows it did not see."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

from pu_core.elkan_noto import ElkanNoto
from pu_core.errors import collecting_warnings
from pu_core.penalty import PenaltySVC, has_spread
from pu_core.prior import Floats, Quality
from pu_core.progress import heartbeat
from pu_core.pseudo_labels import class_scores
from pu_core.retraining import PMPURetrainer
from pu_core.sampling import Indices, assign_folds, in_class_shares
from pu_core.studies.copies import find_records
from pu_core.studies.find.ranking import Features
from pu_core.studies.find.search import Search
from pu_core.tables import Task

MAX_ROWS = 5_000
MIN_KNOWN = 100  # A sample of a large table keeps at least this many known positives.
FOLDS = 3

DEFAULT, PMPU, PMPU_START = "Default ranking", "PMPU", "PMPU before retraining"
DENSITY = "Density-weighted SVM"
METHODS: dict[str, Callable[[], Any]] = {
    PMPU: partial(PMPURetrainer, random_state=0),
    PMPU_START: partial(PMPURetrainer, n_rounds=0, random_state=0),
    "Elkan-Noto": ElkanNoto,
    "Count-weighted SVM": partial(PenaltySVC, "count"),
    DENSITY: partial(PenaltySVC, "density"),
    "Unlabelled is negative": partial(PenaltySVC, "uniform"),
}


@dataclass(frozen=True, eq=False)
class MethodRows:
    """The rows of a task on which the slower methods run, encoded."""

    rows: Indices
    X: Any
    s: np.ndarray

    @classmethod
    def of(cls, task: Task) -> Self:
        counted = np.flatnonzero(~task.known_negative)
        rows = counted[in_class_shares(task.y[counted], MAX_ROWS, MIN_KNOWN)]
        return cls(rows, Features.fit(task, task.take(rows))[1], task.y[rows])


@dataclass(frozen=True, eq=False)
class Outcome:
    """How one method did. ``quality`` is None where its estimate would be impossible."""

    rows: Indices  # the table's unlabelled rows that were in the sample
    flagged: np.ndarray  # for each of those rows
    n_flagged: int  # scaled to all the unlabelled rows
    quality: Quality | None
    auc: float  # the chance that a known positive outranks an unlabelled row
    remark: str = ""


def try_method(name: str, sample: MethodRows, search: Search) -> Outcome:
    """Flag rows by the default ranking or by one of ``METHODS``, and rate the list.

    Every list is rated in one way, from the held-out known positives that it catches. The default
    ranking's own curve would flatter it, as that curve knows of no positive that it ranks low.
    """
    assert search.assumed is not None and search.model is not None
    s, remark = sample.s, ""
    if name == DEFAULT:
        scores = search.model[1].score[sample.rows].round(6) - search.threshold(search.assumed)
    else:
        scores, remark = _cross_validate(name, sample)
    flagged = scores > 0
    n_flagged = round(flagged[s == 0].mean() * len(search.order))
    missed, caught = np.bincount(flagged[s == 1], minlength=2)
    quality = search.assumed.quality_by_recall(n_flagged, caught, missed)
    rows = search.task.rows[sample.rows[s == 0]]
    return Outcome(rows, flagged[s == 0], n_flagged, quality, roc_auc_score(s, scores), remark)


def _cross_validate(name: str, sample: MethodRows) -> tuple[Floats, str]:
    X, s = sample.X, sample.s
    fold = assign_folds(s, FOLDS, find_records(X, s))
    scores, remark = np.empty(len(s)), ""
    with threadpool_limits(1), collecting_warnings():
        for k in range(FOLDS):
            heartbeat()
            model = METHODS[name]().fit(X[fold != k], s[fold != k])
            scores[fold == k] = class_scores(model, X[fold == k])
            if name == DENSITY and not has_spread(*model.spreads_):
                remark = (
                    "The density rule is undefined here, since the uniform SVM gives a whole "
                    "class one score, so that SVM falls back on the counts."
                )
    return scores, remark

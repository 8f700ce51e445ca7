"""PMPU and the other methods on the user's table, each judged on rows it did not see."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

from pu_core.elkan_noto import ElkanNoto
from pu_core.penalty import PenaltySVC, has_spread
from pu_core.prior import Quality
from pu_core.pseudo_labels import class_scores
from pu_core.retraining import PMPURetrainer
from pu_core.sampling import Indices, assign_folds, in_class_shares
from pu_core.studies.copies import find_records
from pu_core.studies.find.answer import Findings, encode
from pu_core.tables import Task

MAX_ROWS = 5_000
MIN_KNOWN = 100  # A sample of a large table keeps at least this many known positives.
FOLDS = 3

# An Outcome's remark reports this.
warnings.filterwarnings("ignore", "A class has no spread", module=__name__)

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
        rows = in_class_shares(task.y, MAX_ROWS, MIN_KNOWN)
        return cls(rows, encode(task, rows)[0], task.y[rows])


@dataclass(frozen=True, eq=False)
class Outcome:
    """How one method did. ``quality`` is None where its estimate would be impossible."""

    rows: Indices  # of the task
    flagged: np.ndarray  # for each of those rows
    n_flagged: int  # scaled to all the unlabelled rows
    quality: Quality | None
    auc: float  # the chance that a known positive outranks an unlabelled row
    remark: str = ""


def default_outcome(task: Task, findings: Findings) -> Outcome:
    return Outcome(
        rows=np.arange(len(task.y)),
        flagged=findings.ranks[task.rows] <= findings.n_flagged,
        n_flagged=findings.n_flagged,
        quality=findings.quality,
        auc=roc_auc_score(task.y, findings.scores[task.rows]),
    )


def try_method(name: str, sample: MethodRows, findings: Findings) -> Outcome:
    """Cross-validate one of ``METHODS``, flagging the rows that it calls positive."""
    assert findings.hidden is not None
    X, s = sample.X, sample.s
    fold = assign_folds(s, FOLDS, find_records(X, s))
    scores, remark = np.empty(len(s)), ""
    with threadpool_limits(1):
        for k in range(FOLDS):
            model = METHODS[name]().fit(X[fold != k], s[fold != k])
            scores[fold == k] = class_scores(model, X[fold == k])
            if name == DENSITY and not has_spread(*model.spreads_):
                remark = (
                    "The density rule is undefined here, since the uniform SVM gives a whole "
                    "class one score, so that SVM falls back on the counts."
                )
    flagged = scores > 0
    n_flagged = round(flagged[s == 0].mean() * findings.n_unlabelled)
    missed, caught = np.bincount(flagged[s == 1], minlength=2)
    quality = findings.hidden.quality_by_recall(n_flagged, caught, missed)
    return Outcome(sample.rows, flagged, n_flagged, quality, roc_auc_score(s, scores), remark)

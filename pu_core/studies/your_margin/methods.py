"""The PU methods that are compared. To add one, add an entry to ``METHODS``."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone

from pu_core.elkan_noto import ElkanNoto
from pu_core.errors import InputError
from pu_core.penalty import PenaltySVC
from pu_core.retraining import PMPURetrainer
from pu_core.studies.find import find_positives
from pu_core.tables import Task

ScoresAndFlags = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Method:
    """``fit(task, X)`` learns from ``task.y`` and the encoded rows, and scores and flags them all.

    It may refuse with an ``InputError``. ``colour`` is a place in the theme's ``SERIES``, and
    ``dash`` one of Plotly's line styles.
    """

    fit: Callable[[Task, Any], ScoresAndFlags]
    colour: int
    dash: str


def by_classifier(classifier: Any, task: Task, X: Any) -> ScoresAndFlags:
    scores = clone(classifier).fit(X, task.y).decision_function(X)
    return scores, scores > 0


def _by_elkan_noto(task: Task, X: Any) -> ScoresAndFlags:
    model = ElkanNoto().fit(X, task.y)
    # Its own probabilities are capped at 1, which would tie the best rows.
    return model.estimator_.predict_proba(X)[:, 1], model.predict(X) == 1


def _by_search(task: Task, X: Any) -> ScoresAndFlags:
    if not task.y[~task.own].all():
        raise InputError("A search ranks only the table's own rows.")
    findings = find_positives(task)
    if findings.verdict == "too_few_positives":
        raise InputError("A search needs more known positives.")
    rows = np.where(task.own, task.rows, 0)  # The others are known, and so not judged.
    return np.nan_to_num(findings.scores[rows]), findings.ranks[rows] <= findings.n_flagged


def _retraining(**settings: Any) -> Callable[[Task, Any], ScoresAndFlags]:
    return partial(by_classifier, PMPURetrainer(random_state=0, **settings))


METHODS = {
    "PMPU": Method(_retraining(), 0, "solid"),
    "PMPU as published": Method(_retraining(guard=False), 2, "solid"),
    "PMPU's start": Method(_retraining(n_rounds=0), 5, "dot"),
    "SVM with count weights": Method(partial(by_classifier, PenaltySVC("count")), 3, "dash"),
    "SVM with density weights": Method(partial(by_classifier, PenaltySVC("density")), 3, "dot"),
    "Elkan-Noto": Method(_by_elkan_noto, 1, "dashdot"),
    "logistic regression + random forest": Method(_by_search, 4, "longdash"),
}

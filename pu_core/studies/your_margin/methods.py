"""The PU methods that are compared. To add one, add an entry to ``METHODS``."""

from collections.abc import Callable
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
# Learns from ``task.y`` and the encoded rows, and judges them all. It may raise ``InputError``.
Method = Callable[[Task, Any], ScoresAndFlags]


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


METHODS: dict[str, Method] = {
    "PMPU": partial(by_classifier, PMPURetrainer(random_state=0)),
    "PMPU as published": partial(by_classifier, PMPURetrainer(guard=False, random_state=0)),
    "PMPU's start": partial(by_classifier, PMPURetrainer(n_rounds=0, random_state=0)),
    "SVM with count weights": partial(by_classifier, PenaltySVC("count")),
    "SVM with density weights": partial(by_classifier, PenaltySVC("density")),
    "Elkan-Noto": _by_elkan_noto,
    "logistic regression + random forest": _by_search,
}

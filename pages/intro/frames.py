"""The JSON of the picture. A frame is the points as labelled, and one learner's answer on them."""

from typing import Any

import numpy as np

from pages.intro.learners import GRID, fit_learners, in_python
from pages.intro.points import LEAST_OF_A_CLASS, Scene, points_of
from pu_core.studies.confusion import Confusion
from pu_core.studies.packing import pack_bytes, pack_flags, pack_floats

Frame = dict[str, Any]


def frame(y_true: np.ndarray, s: np.ndarray | None, probability: np.ndarray | None = None) -> Frame:
    """``s`` is None if every label is known. ``probability`` is of the points, then of ``GRID``."""
    shown: Frame = {"known": None if s is None else pack_flags(s)}
    if probability is None:
        return shown
    score, surface = probability[: len(y_true)] - 0.5, probability[len(y_true) :]
    asked = slice(None) if s is None else s == 0
    counts = Confusion.of(y_true[asked], score[asked])
    answer = {
        "surface": pack_bytes(np.round(255 * surface)),
        "flagged": pack_flags(score > 0),
        "found": counts.tp,
        "hidden": counts.tp + counts.fn,
        "alarms": counts.fp,
        "f1": counts.f1,
    }
    return {**shown, "answer": answer}


def learner_frames(scene: Scene) -> dict[str, Any]:
    """Return the points, and each learner's frames: one, or for PMPU one a round."""
    X, s, y_true = points_of(scene)
    points = {"places": pack_floats(X), "positive": pack_flags(y_true)}
    if np.bincount(y_true, minlength=2).min() < LEAST_OF_A_CLASS:
        waiting = dict.fromkeys(["naive", "elkan_noto", "pmpu"], (frame(y_true, None),))
        return {"points": points, "python": "# Draw more points first.", **waiting}
    elkan_noto, retrainer = fit_learners(scene, X, s)
    places = np.r_[X, GRID]
    # The start fits the known positives against as many others. Each round adds its guesses.
    known, guessed = int(s.sum()), retrainer.trajectory_.n_pseudo_labels.tolist()
    sizes = [[min(known, len(s) - known), known], *([no, known + yes] for no, yes in guessed)]
    rounds = retrainer.staged_decision_function(places)
    return {
        "points": points,
        "python": in_python(scene),
        "naive": [frame(y_true, s, elkan_noto.estimator_.predict_proba(places)[:, 1])],
        "elkan_noto": [frame(y_true, s, elkan_noto.predict_proba(places)[:, 1])],
        "pmpu": [frame(y_true, s, (score + 1) / 2) for score in rounds],
        "classSizes": sizes,
        "tau": retrainer.tau_,
        "labelFrequency": elkan_noto.label_frequency_,
    }

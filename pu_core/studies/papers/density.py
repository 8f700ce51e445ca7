"""Liu et al.'s experiment: three penalty rules at five values of C, and the inverted reading."""

from typing import Any

import numpy as np
from joblib import delayed

from pu_core.errors import InputError
from pu_core.penalty import PenaltySVC, fit_each_rule
from pu_core.studies.confusion import Confusion
from pu_core.studies.papers.files import TrainTest

C_VALUES = (0.5, 1, 10, 50, 100)
RULES = {
    "uniform": "No weighting",
    "count": "Count weights",
    "density": "Density weights",
    "inverted": "Swapped weights",
}
MEASURES = {"accuracy": "Accuracy", "recall": "Recall", "paper_f": "The paper's F", "f1": "F1"}


def jobs(data: TrainTest) -> list[Any]:
    if data.y_train.max() != 1 or set(data.y_test) != {0, 1}:
        raise InputError(
            "The density experiment needs the same two labels in the training and the test file. "
            "Check the files against docs/papers.md."
        )
    return [delayed(compare_rules)(data, C) for C in C_VALUES]


def compare_rules(data: TrainTest, C: float) -> dict[str, Any]:
    """Return each rule's C₊/C₋ and its test scores in percent."""
    models = fit_each_rule(PenaltySVC(C=C), data.X_train, data.y_train)
    models["inverted"] = PenaltySVC(1 / models["density"].ratio_, C).fit(*data[:2])
    return {
        "C": C,
        "rules": {
            rule: {"ratio": round(model.ratio_, 4)}
            | scores(Confusion.of(data.y_test, model.decision_function(data.X_test)))
            for rule, model in models.items()
        },
    }


def scores(counts: Confusion) -> dict[str, float]:
    """The paper's "precision" is accuracy, so its F is the harmonic mean of that and recall."""
    accuracy, recall = counts.accuracy, counts.recall
    paper_f = 2 * accuracy * recall / (accuracy + recall) if recall else 0.0
    values = accuracy, recall, paper_f, counts.f1
    return {name: round(100 * value, 3) for name, value in zip(MEASURES, values, strict=True)}


def summarise(runs: list[dict[str, Any]]) -> dict[str, dict[str, float]]:
    """Return each rule's scores averaged over C, as in the paper's Figures 6 and 7."""
    return {
        rule: {
            measure: round(float(np.mean([run["rules"][rule][measure] for run in runs])), 2)
            for measure in MEASURES
        }
        for rule in RULES
    }

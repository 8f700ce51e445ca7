"""A comparison put into words, a table and Python."""

import pandas as pd

from pu_core.studies.penalties.compare import Comparison, RuleResult
from pu_core.studies.penalties.splits import N_FOLDS

SCORE_NAMES = {"accuracy": "Accuracy", "precision": "Precision", "recall": "Recall", "f1": "F1"}


def method(comparison: Comparison) -> str:
    """Say what was fitted and how it was scored."""
    y, test = comparison.task.y, comparison.test
    scored = (
        f"Scored on the {len(test.y):,} rows of the test file."
        if test
        else f"Scored by {N_FOLDS}-fold cross-validation, ± one standard deviation over the folds."
    )
    return f"{len(y):,} rows, {y.sum():,} positive. C = {comparison.C:g}. {scored}"


def score_table(comparison: Comparison) -> pd.DataFrame:
    """Return each rule's penalties and scores as text."""
    return pd.DataFrame(
        {
            "Rule": rule,
            "C+": f"{result.model.C_pos_:.3g}",
            "C−": f"{result.model.C_neg_:.3g}",
            **{name: _with_deviation(result, score) for score, name in SCORE_NAMES.items()},
        }
        for rule, result in comparison.rules.items()
    )


def _with_deviation(result: RuleResult, score: str) -> str:
    value, deviation = getattr(result.confusion, score), result.deviation(score)
    return f"{value:.3f}" if deviation is None else f"{value:.3f} ±{deviation:.3f}"


def snippet(comparison: Comparison, max_rows: int | None) -> str:
    """Return a program that prints the same numbers, run in the folder of the user's files."""
    test = comparison.test
    arguments = ["task", *(["test"] if test else []), f"C={comparison.C!r}"]
    arguments += [f"max_rows={max_rows}"] if max_rows else []
    lines = [
        "from pu_core import compare_penalties, make_task, read_table",
        "",
        comparison.task.python_source(),
        *([test.python_source()] if test else []),
        f"result = compare_penalties({', '.join(arguments)})",
        "print(result.to_frame().round(3).to_string())",
        "print(result.verdict)",
    ]
    return "\n".join(lines) + "\n"

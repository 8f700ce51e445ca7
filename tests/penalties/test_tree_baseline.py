import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import f1_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from pu_core import PenaltyComparison, compare_penalties
from pu_core.studies.penalties.tree_baseline import fit_trees
from tests.penalties.made_up import decided, frame, task_of


def two_columns(is_positive, n=400):
    X = np.random.default_rng(0).normal(size=(n, 2))
    label = np.where(is_positive(X), "yes", "no")
    return task_of(pd.DataFrame({"a": 50 + 10 * X[:, 0], "b": X[:, 1], "label": label}))


def test_trees_are_scored_on_the_same_folds_and_named_if_clearly_better():
    task = two_columns(lambda X: np.hypot(X[:, 0] - 0.6, X[:, 1]) < 0.9)
    result = PenaltyComparison(decision := decided(task))
    trees = HistGradientBoostingClassifier(class_weight="balanced", max_bins=64)
    flag = cross_val_predict(trees, task.X, task.y, cv=PredefinedSplit(decision.fits.cv_repeats[0]))
    found = result.to_dict()["yardstick"]
    assert found["f1"] == pytest.approx(f1_score(task.y, flag), abs=0.02)
    assert found["clearly_better"] and f"{found['f1']:.3f}" in result.answer().afterword()


def test_trees_that_trail_stop_after_one_fold_and_nothing_is_said():
    decision = decided(task_of(frame(n=1000)))
    assert list(np.isfinite(fit_trees(decision.fits))) == list(decision.fits.cv_repeats[0] == 0)
    assert not PenaltyComparison(decision).answer().afterword()


def test_more_rows_are_advised_only_if_trees_too_find_nothing():
    def weak_cross(X):
        return X[:, 0] * X[:, 1] + np.random.default_rng(1).normal(0, 0.7, len(X)) > 0

    curved = compare_penalties(task := two_columns(weak_cross, n=600))
    assert "straight boundary misses" in curved.verdict and curved.model is None
    assert "add rows" not in f"{curved!r} {decided(task).support}".lower()
    assert "add rows" in compare_penalties(task_of(frame(n=100, signal=0))).verdict


@pytest.mark.filterwarnings("error")
def test_trees_are_quiet_about_a_column_that_is_constant_in_a_fold():
    fits = decided(task_of(frame(n=100).assign(rare=[1, *[0] * 99]))).fits
    assert np.isfinite(fit_trees(fits, every_fold=True)).all()

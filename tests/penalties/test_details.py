import numpy as np
import pytest
from sklearn.metrics import f1_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from pu_core import PenaltySVC, compare_penalties, read_table
from pu_core.studies.penalties.boundaries import plane
from pu_core.studies.penalties.sweep import sweep_penalty, sweep_ratio
from tests.penalties.made_up import frame, task_of


def ignore(share):
    pass


def test_the_best_ratios_score_is_nested_cross_validation():
    comparison = compare_penalties(task_of(frame(n=100, d=2)))
    task, sweep = comparison.task, sweep_ratio(comparison, ignore)
    fold, guess = comparison.fold, np.empty(100, dtype=int)
    ratios = sorted(sweep.ratios, key=lambda ratio: abs(np.log(ratio)))

    def model(ratio):
        return make_pipeline(StandardScaler(), PenaltySVC(ratio))

    def pooled_f1(ratio, rows):
        X, y = task.X[rows].to_numpy(), task.y[rows]
        return f1_score(y, cross_val_predict(model(ratio), X, y, cv=PredefinedSplit(fold[rows])))

    for k in range(5):
        rest = fold != k
        chosen = max(ratios, key=lambda ratio: pooled_f1(ratio, rest))
        guess[~rest] = model(chosen).fit(task.X[rest], task.y[rest]).predict(task.X[~rest])
    assert sweep.best_score.f1 == pytest.approx(f1_score(task.y, guess))
    assert sweep.scores[list(sweep.ratios).index(1)] == comparison.choices["uniform"].confusion
    own = [result.model.ratio_ for result in comparison.rules.values()]
    assert sweep.ratios[0] < min(own) <= max(own) < sweep.ratios[-1]


def test_a_test_file_never_chooses_the_ratio():
    task, held = task_of(frame()), frame(seed=1)
    flipped = held.assign(label=np.where(held.label == "yes", "no", "yes"))
    tests = [task.on(read_table(table.to_csv(index=False).encode())) for table in (held, flipped)]
    sweeps = [sweep_ratio(compare_penalties(task, test), ignore) for test in tests]
    assert sweeps[0].best == sweeps[1].best
    assert sweeps[0].best_score.f1 > 0.6 > 0.3 > sweeps[1].best_score.f1


def test_the_sweep_over_C_passes_through_the_comparison(comparison):
    by_C = sweep_penalty(comparison, ignore)
    assert list(by_C) == [0.5, 1, 10, 50, 100]
    assert by_C[1] == {rule: comparison.choices[rule].confusion for rule in comparison.rules}


@pytest.mark.parametrize("base", ["uniform", "count", "density"])
def test_a_projection_keeps_every_point_on_its_side(comparison, base):
    flat, f = plane(comparison, base), comparison.rules[base].f
    for label in 0, 1:
        drawn = flat.points[flat.y == label, 0]
        assert np.sort(drawn) == pytest.approx(np.sort(f[comparison.task.y == label]))
    assert flat.surfaces[base] == pytest.approx(np.tile(flat.across, (len(flat.up), 1)))


def test_two_features_are_drawn_exactly_in_their_own_units():
    table = frame(d=2)
    flat = plane(compare_penalties(task_of(table)), "density")
    X, y = table[["a", "b"]].to_numpy(), table.label == "yes"
    model = make_pipeline(StandardScaler(), SVC(kernel="linear", tol=1e-6)).fit(X, y)
    assert flat.features == ("a", "b")
    assert flat.surfaces["uniform"][3, 80] == pytest.approx(
        model.decision_function([[flat.across[80], flat.up[3]]])[0], abs=1e-3
    )

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_svmlight_files
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import accuracy_score, f1_score, recall_score
from sklearn.svm import SVC
from threadpoolctl import threadpool_info, threadpool_limits

from pu_core import InputError, PenaltySVC
from pu_core.errors import NoSpreadWarning
from pu_core.penalty import fit_each_rule, fit_ratios
from pu_core.plumbing.progress import on_heartbeat
from pu_core.solvers import gram, interior_point


def overlapping(n=300, d=5, seed=0, share=0.25):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d))
    z = X @ rng.normal(size=d) / d**0.5 + 0.5 * rng.normal(size=n)
    return X, np.where(z > np.quantile(z, 1 - share), 1, -1)


def costs(model, y):
    return np.where(y > 0, model.C_pos_, model.C_neg_)


def objective(model, X, y, cost):
    w = sparse.csr_array(model.coef_).toarray()[0]
    return w @ w / 2 + cost @ np.maximum(0, 1 - y * model.decision_function(X))


def libsvm(model, X, y, tol=1e-4):
    weights = {1: model.C_pos_, -1: model.C_neg_}
    return SVC(kernel=model.kernel, class_weight=weights, tol=tol).fit(X, y)


def assert_optimal(model, X, y):
    """The KKT conditions, which prove a solution optimal without another solver."""
    alpha, cost, margin = model.alpha_, costs(model, y), y * model.decision_function(X)
    assert model.converged_
    assert np.all((alpha >= 0) & (alpha <= cost))
    assert abs(alpha @ y) <= 1e-4 * alpha.sum()
    assert np.all(np.abs((alpha * y) @ X - model.coef_[0]) <= 1e-4 * (alpha @ abs(X)) + 1e-6)
    assert np.all(margin[alpha < cost] >= 1 - 1e-3)
    assert np.all(margin[alpha > 0] <= 1 + 1e-3)


@pytest.mark.parametrize("rule", ["uniform", "count", "density", 0.2])
@pytest.mark.parametrize("C", [0.01, 1, 100])
def test_reaches_libsvms_objective(rule, C):
    X, y = overlapping(n=150)
    model = PenaltySVC(rule, C).fit(X, y)
    cost = costs(model, y)
    assert objective(model, X, y, cost) == pytest.approx(
        objective(libsvm(model, X, y), X, y, cost), rel=1e-4
    )
    assert_optimal(model, X, y)


def test_rules_on_a_problem_worked_by_hand():
    # The uniform SVM is f(x) = x, so D₊ = (4 − 1)/2 and D₋ = (7 − 1)/6.
    X, y = np.c_[[-7, -5, -4, -3, -2, -1, 1, 4]], ["no"] * 6 + ["yes"] * 2
    for rule, ratio in [("uniform", 1), ("count", 3), ("density", 1.5), (9, 9)]:
        model = PenaltySVC(rule, C=10).fit(X, y)
        assert model.C_pos_ / model.C_neg_ == pytest.approx(ratio)
        assert model.C_pos_ + model.C_neg_ == pytest.approx(20)
        assert list(model.predict([[-0.1], [0.1]])) == ["no", "yes"]
    negative, positive = PenaltySVC(C=10).fit(X, y).spreads_
    assert (negative.count, negative.nearest, negative.farthest) == pytest.approx((6, 1, 7))
    assert (positive.count, positive.nearest, positive.farthest) == pytest.approx((2, 1, 4))


def test_separable_data_gives_the_hard_margin():
    X, y = np.array([[0, 0], [-1, 3], [2, 0], [5, 1]]), np.array([-1, -1, 1, 1])
    model = PenaltySVC("uniform", C=1e6).fit(X, y)
    assert model.coef_[0] == pytest.approx([1, 0], abs=1e-3)
    assert model.intercept_ == pytest.approx([-1], abs=1e-3)
    assert model.alpha_ == pytest.approx([0.5, 0, 0.5, 0], abs=1e-3)


def test_duplicate_columns_share_a_weight_and_constants_get_none():
    X, y = overlapping()
    model = PenaltySVC("count").fit(np.c_[X, X, np.full(len(X), 7), np.zeros(len(X))], y)
    single = PenaltySVC("count").fit(X * 2**0.5, y).coef_[0] / 2**0.5
    assert model.coef_[0] == pytest.approx([*single, *single, 0, 0], abs=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_wildly_scaled_columns(seed):
    X, y = overlapping(seed=seed)
    X *= [1e-8, 1e-3, 1, 1e4, 1e9]
    assert_optimal(PenaltySVC("count").fit(X, y), X, y)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_a_column_far_from_zero_moves_only_the_intercept(form):
    X, y = overlapping(d=30)
    X[:, 1:] = X[:, 1:] > 1.3
    moved = X + np.r_[1e9, np.zeros(29)]
    assert PenaltySVC().fit(form(moved), y).decision_function(form(moved)) == pytest.approx(
        PenaltySVC().fit(X, y).decision_function(X), abs=1e-3
    )


@pytest.mark.parametrize("share", [0.5, 0.05, 0.0002])
@pytest.mark.parametrize("rule", ["uniform", "count"])
@pytest.mark.parametrize("thin", [False, True])
def test_tall_problems_are_solved_exactly(share, rule, thin):
    X, y = overlapping(n=20_000, d=8, share=share)
    if thin:
        X = sparse.csr_array(X * (np.abs(X) > 1.5))
    assert_optimal(PenaltySVC(rule).fit(X, y), X, y)


@pytest.mark.parametrize("max_pairs", [0, 10**6])
def test_sparse_gram_matrices(monkeypatch, max_pairs):
    monkeypatch.setattr(gram, "_MAX_PAIRS", max_pairs)
    rng = np.random.default_rng(0)
    A, theta = rng.normal(size=(900, 300)) * (rng.random((900, 300)) < 0.01), rng.random(900)
    found = gram.weighted_gram(sparse.csr_array(A))(theta)
    np.testing.assert_allclose(np.triu(found), np.triu(A.T @ np.diag(theta) @ A), atol=1e-12)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("kernel", "d"), [("rbf", 3), ("linear", 400)])
def test_kernels_and_wide_data(kernel, d, form):
    X, y = overlapping(n=80, d=d)
    model = PenaltySVC("count", kernel=kernel).fit(form(X), y)
    expected = libsvm(model, X, y).decision_function(X)
    assert model.decision_function(X) == pytest.approx(expected, abs=1e-3)
    assert model.decision_function(sparse.csr_array(X)) == pytest.approx(expected, abs=1e-3)
    assert hasattr(model, "coef_") == (kernel == "linear")
    assert model.alpha_ @ y == pytest.approx(0, abs=1e-8)


def words(n=700, d=1500, seed=0, dense=0):
    """Rows of a few common and rare words, some rows empty, and ``dense`` full columns."""
    rng = np.random.default_rng(seed)
    odds = 1 / (np.arange(d) + 5)
    places = rng.integers(n - 9, size=12 * n), rng.choice(d, 12 * n, p=odds / odds.sum())
    X = sparse.csr_array((rng.random(12 * n), places), shape=(n, d))
    X = gram.as_matrix(sparse.hstack([X, rng.normal(size=(n, dense))]))
    z = X @ rng.normal(size=d + dense)
    return X, np.where(z + z.std() * rng.normal(size=n) / 2 > np.quantile(z, 0.8), 1, -1)


@pytest.mark.parametrize("C", [0.01, 1, 100])
@pytest.mark.parametrize(("rule", "dense"), [("uniform", 0), ("count", 3), (0.1, 3)])
def test_large_sparse_data_is_solved_to_a_thousandth(rule, dense, C):
    X, y = words(dense=dense)
    model = PenaltySVC(rule, C).fit(X, y)
    alpha, cost = model.alpha_, costs(model, y)
    assert model.converged_ and np.all((alpha >= 0) & (alpha <= cost))
    assert alpha @ y == pytest.approx(0, abs=1e-9)
    least = objective(libsvm(model, X, y, tol=1e-7), X, y, cost)
    dual = alpha.sum() - np.sum(((alpha * y) @ X) ** 2) / 2
    assert least / 1.001 <= dual <= objective(model, X, y, cost) <= least * 1.001


@pytest.mark.parametrize(
    ("n", "d", "filled", "form"), [(600, 520, 0.5, sparse.csr_array), (5100, 310, 0.1, np.asarray)]
)
def test_long_texts_and_many_categories_need_no_factor(monkeypatch, n, d, filled, form):
    monkeypatch.delattr(interior_point, "solve")
    rng = np.random.default_rng(0)
    X = (rng.random((n, d)) < filled) / 4
    y = np.where(X[:, :9].sum(axis=1) + rng.normal(size=n) / 4 > 3 * filled, 1, -1)
    model = PenaltySVC("count").fit(form(X), y)
    dual = model.alpha_.sum() - np.sum(((model.alpha_ * y) @ X) ** 2) / 2
    assert dual <= objective(model, X, y, costs(model, y)) <= 1.001 * dual


@pytest.mark.parametrize("n", [200, 700])
@pytest.mark.parametrize("column", [lambda z: 1e9 + z, lambda z: 1e4 * z, lambda z: 1e-9 * z])
def test_an_unscaled_column_does_not_stall_a_wide_fit(column, n):
    X, y = words(n)
    X = sparse.hstack([X, column(y / 2 + np.random.default_rng(0).normal(size=n))[:, None]])
    assert PenaltySVC().fit(X, y).converged_


def test_wide_rows_that_all_lie_on_the_margin_have_no_spread():
    X, y = sparse.diags_array(np.linspace(1, 2, 600)), np.arange(600) % 4 == 0
    with pytest.warns(NoSpreadWarning):
        assert PenaltySVC(C=100).fit(X, y).ratio_ == 3


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("seed", range(4))
def test_of_many_optimal_intercepts_the_middle_one_is_taken(kernel, seed):
    y = np.repeat([-1, 1], [100, 2])
    X = np.random.default_rng(seed).normal(size=(102, 2)) + 3 * y[:, None]
    f = PenaltySVC("count", C=0.003, kernel=kernel).fit(X, y).decision_function(X)
    assert f.max() == pytest.approx(-f.min())


@pytest.mark.parametrize(("kernel", "d"), [("linear", 5), ("linear", 400), ("rbf", 5)])
def test_not_converging_is_reported(kernel, d):
    with pytest.warns(ConvergenceWarning):
        model = PenaltySVC("count", kernel=kernel, max_iter=2).fit(*overlapping(d=d))
    assert not model.converged_


def test_a_class_without_spread_gets_the_count_ratio_and_a_warning():
    with pytest.warns(NoSpreadWarning, match="no spread"):
        model = PenaltySVC().fit(np.c_[[-3, -2, -1, 2]], [0, 0, 0, 1])
    assert model.ratio_ == 3


def test_a_class_with_almost_no_spread_gets_the_count_ratio():
    """One column marks half of the positives, and the negatives all lie on their margin."""
    rng, y = np.random.default_rng(0), np.arange(400) < 40
    marked = (np.arange(400) < 20) * rng.uniform(1, 3, 400) + rng.normal(0, 0.002, 400)
    with pytest.warns(NoSpreadWarning):
        model = PenaltySVC().fit(np.c_[marked], y)
    negative, positive = model.spreads_
    assert 0.001 < negative.farthest - negative.nearest < 0.05 and positive.D / negative.D > 500
    assert model.ratio_ == 9


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("kernel", "d"), [("linear", 5), ("linear", 300), ("rbf", 5)])
def test_sample_weights_give_libsvms_solution(kernel, d, form):
    X, y = overlapping(n=120, d=d)
    weight = np.random.default_rng(1).uniform(0, 3, len(y)).round(1) * (np.arange(len(y)) % 7 > 0)
    model = PenaltySVC(3, 0.1, kernel=kernel, gamma=0.2).fit(form(X), y, weight)
    peer = SVC(kernel=kernel, gamma=0.2, class_weight={1: 0.15, -1: 0.05}, tol=1e-7)
    expected = peer.fit(X[weight > 0], y[weight > 0], weight[weight > 0]).decision_function(X)
    assert model.decision_function(X) == pytest.approx(expected, abs=1e-3)
    assert np.all(model.alpha_ <= weight * costs(model, y) + 1e-12)


@pytest.mark.parametrize("rule", ["count", "density"])
def test_the_rules_count_a_weight_as_that_many_rows(rule):
    X, y = overlapping()
    weight = np.random.default_rng(1).integers(0, 3, len(y)) * np.where(y > 0, 2, 1)
    weighted = PenaltySVC(rule).fit(X, y, weight)
    repeated = PenaltySVC(rule).fit(X.repeat(weight, axis=0), y.repeat(weight))
    assert weighted.ratio_ == pytest.approx(repeated.ratio_, rel=1e-4)
    assert weighted.decision_function(X) == pytest.approx(repeated.decision_function(X), abs=1e-3)


@pytest.mark.parametrize("weight", [[1, 1, 1], [1, -1, 1, 1], [0, 0, 1, 1], [1, np.nan, 1, 1]])
def test_bad_sample_weights_are_refused(weight):
    with pytest.raises(ValueError, match="weight"):
        PenaltySVC().fit(np.c_[[0, 1, 2, 3]], [0, 0, 1, 1], weight)


@pytest.mark.parametrize("share", [0.25, 0.02])
@pytest.mark.parametrize("is_sparse", [False, True])
def test_ratios_started_from_their_neighbours_are_each_optimal(share, is_sparse):
    X, y = overlapping(n=800, d=10, share=share)
    X = sparse.csr_array(X * (np.abs(X) > 1.5)) if is_sparse else X
    ratios = [4, 0.5, 1, 2, 2.8, 4, 0.7, 64]
    models = fit_ratios(PenaltySVC(C=2), X, y, ratios)
    assert [(model.rule, model.ratio_, model.C) for model in models] == [(r, r, 2) for r in ratios]
    for model in models:
        assert_optimal(model, X, y)


def test_separable_classes_are_solved_again_only_once_a_penalty_binds():
    X, y = overlapping(n=60, d=400)
    free, same, bound = fit_ratios(PenaltySVC(), X, y, [1, 4, 5000])
    assert np.array_equal(free.coef_, same.coef_) and same.C_pos_ == 4 * same.C_neg_
    assert not np.allclose(free.coef_, bound.coef_, atol=1e-3)
    for model in same, bound:
        assert_optimal(model, X, y)


def test_fitting_the_rules_together_gives_their_separate_fits():
    X, y = overlapping(n=800)
    for rule, model in fit_each_rule(PenaltySVC(C=3), X, y).items():
        alone = PenaltySVC(rule, C=3).fit(X, y)
        assert model.decision_function(X) == pytest.approx(alone.decision_function(X), abs=1e-3)


def test_a_fit_holds_blas_to_one_thread_and_then_restores_it():
    def threads():
        return {lib["num_threads"] for lib in threadpool_info() if lib["user_api"] == "blas"}

    def stop():
        raise InterruptedError(threads())

    with threadpool_limits(2, "blas"):
        before = threads()
        with on_heartbeat(stop), pytest.raises(InterruptedError) as stopped:
            PenaltySVC().fit(*words())
        assert stopped.value.args == ({1},) and threads() == before


@pytest.mark.parametrize(
    "bad", [{"rule": "dense"}, {"rule": 0}, {"C": -1}, {"C": np.nan}, {"kernel": "poly"}]
)
def test_bad_parameters_are_named(bad):
    with pytest.raises(InputError, match=f"{next(iter(bad))} must"):
        PenaltySVC(**bad).fit(*overlapping())


# Accuracy, recall and F1 in %, as means over the paper's five values of C, from an
# implementation on LIBSVM.
REFERENCE = {
    "a1a": (1.90, [(83.8, 61.0, 64.4), (78.6, 85.5, 65.8), (81.8, 75.7, 66.7)]),
    "w1a": (7.94, [(97.3, 47.8, 51.6), (95.2, 53.7, 40.2), (96.7, 51.5, 48.8)]),
}


@pytest.mark.parametrize("name", REFERENCE)
def test_reference_table(shared, name):
    X, y, X_test, y_test = load_svmlight_files([shared / "libsvm" / f for f in (name, f"{name}.t")])
    ratio, rows = REFERENCE[name]
    assert PenaltySVC().fit(X, y).ratio_ == pytest.approx(ratio, abs=0.01)
    for rule, expected in zip(["uniform", "count", "density"], rows, strict=True):
        guesses = [PenaltySVC(rule, C).fit(X, y).predict(X_test) for C in (0.5, 1, 10, 50, 100)]
        found = [
            100 * np.mean([score(y_test, guess) for guess in guesses])
            for score in (accuracy_score, recall_score, f1_score)
        ]
        assert found == pytest.approx(expected, abs=0.3)

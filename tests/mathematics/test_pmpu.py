import numpy as np
import pytest

from pu_core.errors import InputError
from pu_core.pmpu import PMPU, angle_error, gamma, lambda_tau, update
from pu_core.toys import make_gaussian, make_truncated_gaussian, tilted_direction, true_direction

START = tilted_direction(40)


def test_lambda_is_the_mean_distance_from_the_true_boundary():
    assert lambda_tau([0, 1, 2]) == pytest.approx([np.sqrt(2 / np.pi), 0.9731, 0.8664], abs=1e-4)
    X = make_truncated_gaussian(200_000, tau=1.5, n_known=0, random_state=0).X
    assert lambda_tau(1.5) == pytest.approx(np.abs(X[:, -1]).mean(), abs=0.005)


@pytest.mark.parametrize(("tau", "rate"), [(0.5, 0.938), (1, 0.755), (2, 0.238), (3, 0.022)])
def test_one_update_shrinks_a_small_error_by_gamma(tau, rate):
    assert gamma(tau) == pytest.approx(rate, abs=1e-3)
    X = make_truncated_gaussian(1_000_000, tau=tau, n_known=0, random_state=0).X
    after = angle_error(update(tilted_direction(3), X, tau), true_direction())
    assert after / 3 == pytest.approx(rate, abs=0.03)


def test_update_is_equation_1_as_printed():
    X, w, tau = make_gaussian(500, n_features=4, random_state=0).X, tilted_direction(25, 4), 0.8
    y, y_hat = np.where(X @ w >= 0, 1, -1), np.where(X @ w >= tau, 1, -1)
    expected = w - X.T @ (y - y_hat) / (lambda_tau(tau) * len(X))
    assert update(w, X, tau) == pytest.approx(expected / np.linalg.norm(expected))


def test_a_stack_of_runs_advances_as_each_would_alone():
    rng = np.random.default_rng(0)
    X, present = rng.standard_normal((300, 2)), rng.random((3, 300)) < [[1], [0.5], [0]]
    w, taus = np.array([tilted_direction(a) for a in (10, 50, 170)]), np.array([0.5, 1, 2])
    alone = [update(w[0], X, 0.5), update(w[1], X[present[1]], 1), w[2]]
    assert update(w, X, taus, present) == pytest.approx(np.array(alone))


@pytest.mark.parametrize("degrees", [0, 1e-7, 40, 180])
def test_angle_error_is_exact_at_both_ends(degrees):
    assert angle_error(3 * tilted_direction(-degrees), [0, 1]) == pytest.approx(degrees, rel=1e-6)


@pytest.mark.parametrize(
    ("data_tau", "noise", "learner_tau", "first_steps", "end"),
    [
        (0.5, 0, 0.5, [38.9, 38.8, 37.9, 37.4], (20, 45)),
        (1, 0, 1, [33.2, 27.2, 21.9, 14.9], (0, 1)),
        (1.5, 0, 1.5, [19.9, 9.2, 4.5, 1.1], (0, 0.3)),
        (2, 0, 2, [7.9, 1.8, 0.6, 0.1], (0, 0.2)),
        (2, 0.2, 2, [11.2, 3.1, 2.0, 1.9], (0.7, 3)),
        (0, 0, 1, [40.1, 40.2, 39.7, 39.5], (25, 55)),
    ],
)
def test_median_errors_match_the_reference_table(data_tau, noise, learner_tau, first_steps, end):
    errors = []
    for seed in range(30):
        X, s, _ = make_truncated_gaussian(2000, tau=data_tau, noise=noise, random_state=seed)
        model = PMPU(learner_tau, init=START, random_state=seed).fit(X, s)
        errors.append(angle_error(model.trajectory_.weights, true_direction()))
    median = np.median(errors, axis=0)
    assert median[[1, 2, 3, 5]] == pytest.approx(first_steps, abs=3)
    assert end[0] <= median[30] <= end[1]


def test_the_fitted_start_leads_to_the_hidden_classes():
    X, s, y = make_truncated_gaussian(4000, tau=2, n_features=5, random_state=0)
    model = PMPU(2, max_iter=12, random_state=0).fit(X, s)
    assert model.trajectory_.weights.shape == (13, 5)
    assert np.linalg.norm(model.trajectory_.weights, axis=1) == pytest.approx(1)
    assert angle_error(model.trajectory_.weights[0], true_direction(5)) < 45
    assert model.score(X, y) > 0.995


def test_known_positives_change_nothing_once_the_start_is_given():
    toys = [make_truncated_gaussian(n_known=n, random_state=0) for n in (0, 200)]
    none, many = (PMPU(2, init=START, random_state=0).fit(X, s) for X, s, _ in toys)
    assert np.array_equal(none.trajectory_.weights, many.trajectory_.weights)


def test_the_sample_grows_until_it_is_every_unlabelled_row():
    X, s, _ = make_gaussian(1000, random_state=0)
    model = PMPU(1, max_iter=5, sample_fraction=0.15, sample_growth=2).fit(X, s)
    assert model.trajectory_.n_sampled.tolist() == [0, 150, 300, 600, 1000, 1000]


@pytest.mark.parametrize("settings", [{"tau": 0}, {"max_iter": 0}])
def test_no_band_or_no_iteration_keeps_the_start(settings):
    X, s, _ = make_gaussian(random_state=0)
    assert PMPU(init=5 * START, **settings).fit(X, s).coef_[0] == pytest.approx(START)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("tau", np.nan),
        ("max_iter", 2.5),
        ("sample_fraction", 0),
        ("sample_growth", 0.5),
        ("init", [0, 0]),
        ("init", [1, 2, 3]),
    ],
)
def test_bad_parameters_are_named(name, value):
    X, s, _ = make_gaussian(50, random_state=0)
    with pytest.raises(InputError, match=name):
        PMPU(**{name: value}).fit(X, s)


def test_no_known_positive_and_no_start_is_explained():
    X, s, _ = make_gaussian(50, n_known=0, random_state=0)
    with pytest.raises(InputError, match="known positives"):
        PMPU().fit(X, s)

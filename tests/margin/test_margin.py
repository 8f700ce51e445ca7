"""The runs behind the player, and the landing page."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import LinearSVC

from pages.margin.experiment import (
    TAUS,
    Experiment,
    draw_sample,
    errors,
    known_heights,
    learn,
    retrain,
)
from pages.margin.settings import LINK, PROMPTS, PlayerSettings
from pu_core.pmpu import PMPU
from pu_core.toys import make_truncated_gaussian, tilted_direction


@pytest.mark.parametrize("band", [False, True])
@pytest.mark.parametrize(
    "changes", [{}, {"noise": 0.3}, {"learner_tau": 0.5}, {"balanced": True, "noise": 0.2}]
)
def test_every_step_is_the_estimator_on_that_steps_points(changes, band):
    experiment = Experiment(size=300, iterations=4, **changes)
    sample = draw_sample(experiment)
    for tau, run in zip([1, 2], learn(experiment, sample, [1, 2], band), strict=True):
        X, kept = sample.points.copy(), np.ones(300, dtype=bool)
        affected = (X[:, 1] >= 0) & ~sample.spared & band
        if experiment.balanced:
            X[affected, 1] += tau
        else:
            kept = ~(affected & (X[:, 1] < tau))
        for t, drawn in enumerate(sample.drawn):
            rows = X[drawn & kept]
            model = PMPU(experiment.learner_tau or tau, 1, sample_fraction=1, init=run[t])
            assert drawn.sum() == 225
            assert model.fit(rows, np.zeros(len(rows))).coef_[0] == pytest.approx(run[t + 1])


def test_plain_retraining_is_a_linear_svm_on_its_own_labels():
    X = make_truncated_gaussian(400, tau=1, random_state=0).X
    w = np.array([tilted_direction(40), tilted_direction(100)])
    present = np.array([np.arange(len(X)) % k == 0 for k in (1, 2)])
    for found, start, rows in zip(retrain(w, X, present), w, present, strict=True):
        svm = LinearSVC(fit_intercept=False, tol=1e-10).fit(X[rows], X[rows] @ start >= 0)
        assert found == pytest.approx(svm.coef_[0] / np.linalg.norm(svm.coef_), abs=1e-6)


def test_known_positives_set_only_the_start():
    assert np.array_equal(errors(Experiment(known=1), TAUS), errors(Experiment(known=100), TAUS))
    fitted = Experiment(start=None, iterations=1)
    few, many = (
        np.median([errors(replace(fitted, known=n, seed=seed), [2])[0, 0] for seed in range(40)])
        for n in (3, 100)
    )
    assert many < few / 2


@pytest.mark.parametrize("balanced", [False, True])
def test_known_positives_stay_clear_of_the_band(balanced):
    experiment = Experiment(balanced=balanced)
    sample = draw_sample(experiment)
    heights = known_heights(experiment, sample, TAUS)
    assert (heights >= TAUS[:, None]).all()
    assert heights[0] == pytest.approx(sample.known[:, 1])


def test_no_corner_of_the_settings_breaks_a_run():
    rng = np.random.default_rng(0)
    corners = {
        "known": [1, 100],
        "noise": [0, 1],
        "start": [None, 0, 180],
        "share": [0.05, 1],
        "iterations": [1, 6],
        "learner_tau": [None, 0, 3],
        "retrain": [False, True],
        "balanced": [False, True],
    }
    for seed in range(60):
        chosen = {name: values[rng.integers(len(values))] for name, values in corners.items()}
        experiment = Experiment(size=100, seed=seed, **chosen)
        for band in (False, True):
            weights = learn(experiment, draw_sample(experiment), TAUS, band)
            assert weights.shape == (len(TAUS), experiment.iterations + 1, 2)
            assert np.allclose(np.linalg.norm(weights, axis=-1), 1)


def steps_to_5_degrees(curve):
    return np.argmax(curve < 5) if curve[-1] < 5 else np.nan


def halving_slows_it(settings, _, right):
    usual = errors(settings, [2])[0]
    return steps_to_5_degrees(right) > 3 * steps_to_5_degrees(usual)


CLAIMS = {
    "Halve the margin": halving_slows_it,
    "Start almost backwards": lambda _, left, right: right[0] > 119 and right[3] < 5,
    "Retrain without the band": lambda _, *both: np.abs(np.subtract(both, 40)).max() < 10,
    "A wide band, and no gap": lambda _, left, right: left.max() > 90 and right[-1] < 2,
}


def share_of_seeds(claim, settings, seeds):
    def holds(settings):
        return claim(settings, *(errors(settings, [settings.tau], b)[0] for b in (False, True)))

    return np.mean([holds(replace(settings, seed=seed)) for seed in seeds])


@pytest.mark.parametrize("prompt", PROMPTS, ids=lambda prompt: prompt.label)
def test_a_prompts_claim_is_what_happens_and_is_typical(prompt):
    claim = CLAIMS[prompt.label]
    assert LINK.parse(LINK.query(prompt.settings)) == prompt.settings
    assert share_of_seeds(claim, prompt.settings, [prompt.settings.seed]) == 1
    assert share_of_seeds(claim, prompt.settings, range(1, 41)) >= 0.7


def test_the_default_view_makes_its_point_in_six_steps_and_is_typical():
    def claim(_, left, right):
        return right[6] < 2 and left[6] > 20

    assert share_of_seeds(claim, PlayerSettings(), [PlayerSettings().seed]) == 1
    assert share_of_seeds(claim, PlayerSettings(), range(1, 41)) >= 0.7


def test_the_page_explains_the_wandering_and_the_labels(open_page):
    text = " ".join(block.value for block in open_page("margin").markdown)
    assert "Why does it wander with no margin?" in text
    assert "Known positives set only the start" in text

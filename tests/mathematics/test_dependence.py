import numpy as np
import pytest
from scipy.stats import mannwhitneyu, norm

from pu_core.counting.dependence import agreement, rank_sum_z, row_weights, run_length
from pu_core.plumbing.sampling import assign_folds


def test_independent_rows_give_the_rank_sum_test_and_repeating_them_adds_nothing():
    rng = np.random.default_rng(0)
    y, own = (rng.random(300) < 0.3).astype(int), np.arange(300)
    scores = rng.normal(size=300) + 0.3 * y
    z = norm.isf(mannwhitneyu(scores[y == 1], scores[y == 0], False, "greater").pvalue)
    assert rank_sum_z(scores, y, own) == pytest.approx(z, rel=0.01)
    group = own.repeat(7)
    assert rank_sum_z(scores[group], y[group], group) == pytest.approx(z, rel=0.01)
    assert row_weights(y[group], group).sum() == pytest.approx(300)


@pytest.mark.parametrize("shared", [0, 0.6, 1])
def test_on_noise_the_statistic_is_standard_however_alike_a_group_is(shared):
    rng = np.random.default_rng(0)
    group = np.arange(60).repeat(rng.geometric(0.1, 60))
    found = []
    for _ in range(300):
        follows = rng.random(len(group)) < shared
        y = 1 * (np.where(follows, rng.random(60)[group], rng.random(len(group))) < 0.3)
        scores = rng.normal(size=60)[group] + rng.normal(0, 0.3, len(group))
        found.append((agreement(y, group), rank_sum_z(scores, y, group)))
    assert np.mean(found, axis=0)[0] == pytest.approx(shared**2, abs=0.03)
    assert np.std(found, axis=0)[1] == pytest.approx(1, abs=0.12)


def test_runs_are_told_from_noise_and_from_a_trend():
    rng = np.random.default_rng(0)
    runs = (rng.random(100) < 0.3).repeat(40)
    assert 25 <= run_length(1 * runs) <= 50
    assert 25 <= run_length(runs * 1 * (rng.random(4000) < 0.25)) <= 50
    for chance in 0.01, 0.3, np.linspace(0, 1, 4000), np.arange(4000) < 900:
        assert run_length(1 * (rng.random(4000) < chance)) == 1


@pytest.mark.parametrize("common", [0, 1])
def test_the_groups_of_a_rare_class_reach_every_fold(common):
    group, y = np.arange(40).repeat(3), np.full(120, common)
    y[:15:3] = 1 - common
    assert sorted(assign_folds(y, 5, group)[y != common]) == [0, 1, 2, 3, 4]

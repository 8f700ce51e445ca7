import numpy as np
import pytest
from sklearn.metrics import precision_recall_fscore_support

from pu_core.counting.prior import Quality, estimate_hidden, has_signal


def ranking(separation, prior, labelled, n=4000, seed=0):
    """Scores of two normal classes, with the observed and the true labels."""
    rng = np.random.default_rng(seed)
    y_true = rng.random(n) < prior
    s = y_true & (rng.random(n) < labelled)
    return rng.normal(separation * y_true), s, y_true


@pytest.mark.parametrize(
    ("prior", "labelled", "n"),
    [(0.3, 0.25, 4000), (0.3, 0.7, 4000), (0.8, 0.25, 4000), (0.002, 0.3, 200_000)],
)
def test_counts_separate_classes_closely(prior, labelled, n):
    scores, s, y_true = ranking(8, prior, labelled, n)
    assert estimate_hidden(scores, s).estimate == pytest.approx(np.sum(y_true & ~s), rel=0.1)


@pytest.mark.parametrize(("separation", "n"), [(1.5, 4000), (2.5, 4000), (3, 800), (2, 100_000)])
def test_range_holds_the_count_and_the_estimate_is_not_biased(separation, n):
    covered, ratios = [], []
    for seed in range(10):
        scores, s, y_true = ranking(separation, 0.25, 0.25, n, seed)
        hidden, true = estimate_hidden(scores, s), np.sum(y_true & ~s)
        covered.append(hidden.low <= true <= hidden.high)
        ratios.append(hidden.estimate / true)
    assert np.mean(covered) >= 0.8
    assert np.median(ratios) == pytest.approx(1, abs=0.15)


def test_range_widens_with_overlap_with_few_positives_and_with_copies():
    def width(separation=4, n=4000, copies=1):
        scores, s = ranking(separation, 0.25, 0.25, n // copies)[:2]
        group = np.arange(len(s)).repeat(copies)
        hidden = estimate_hidden(scores[group], s[group], group)
        return hidden.high / hidden.low

    assert width() < min(width(separation=1.5), width(n=400), width(copies=5))


@pytest.mark.parametrize("separation", [2.5, 8])
def test_a_fully_labelled_table_hides_next_to_nothing(separation):
    scores, s, _ = ranking(separation, 0.3, 1)
    hidden = estimate_hidden(scores, s)
    assert hidden.low == 0 and hidden.estimate <= 0.01 * s.sum()


def test_quality_matches_the_truth_at_any_cut():
    scores, s, y_true = ranking(2.5, 0.25, 0.3, 20_000)
    hidden, truth = estimate_hidden(scores, s), y_true[~s][np.argsort(-scores[~s])]
    for cut in (1000, 3500, 8000):
        true = precision_recall_fscore_support(truth, np.arange(len(truth)) < cut, average="binary")
        assert hidden.quality(cut) == pytest.approx(true[:3], abs=0.07)
        assert Quality.of(truth[:cut].sum(), cut, truth.sum()) == pytest.approx(true[:3])


@pytest.mark.parametrize("seed", range(12))
def test_estimates_are_always_possible(seed):
    rng = np.random.default_rng(seed)
    scores, s, _ = ranking(rng.uniform(-1, 9), *rng.uniform(0.15, 0.97, 2), 200, seed)
    hidden = estimate_hidden(scores.round(rng.integers(-1, 3)), s)
    assert 0 <= hidden.low <= hidden.estimate <= hidden.high <= np.sum(~s)
    assert len(hidden.found) == np.sum(~s) + 1
    assert hidden.found[-1] == pytest.approx(hidden.estimate, abs=0.5)
    chances = np.diff(hidden.found)
    assert chances.min() >= 0 and chances.max() < 1


def test_tied_scores_sorted_by_label_do_not_look_like_a_pure_top():
    s = np.arange(2000) < 150
    assert estimate_hidden(1.0 * (np.arange(2000) < 600), s).estimate == pytest.approx(
        450, rel=0.15
    )


def test_signal_needs_known_positives_to_rank_higher():
    scores, s, _ = ranking(1, 0.3, 0.25)
    assert has_signal(scores, s)
    assert not has_signal(-scores, s)
    assert not has_signal(np.zeros(len(s)), s)
    assert not any(has_signal(*ranking(0, 0.3, 0.25, seed=seed)[:2]) for seed in range(50))

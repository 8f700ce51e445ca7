"""The count from checks, by simulation."""

import numpy as np
import pytest
from scipy.special import expit

from pu_core.counting import sample_estimate as checks
from pu_core.counting.sample_estimate import (
    Drawn,
    bounds_from_checks,
    count_from_checks,
    draw_places,
    telling_column,
)

DRAWS = 100


def ranking(separation=2.0, share=0.15, n=3000):
    """Falling scores and the true classes."""
    rng = np.random.default_rng(0)
    truth = 1.0 * (np.arange(n) < share * n)
    scores = expit(1.5 * (rng.normal(separation * truth) - 1))
    order = np.argsort(-scores)
    return scores[order], truth[order]


def rounds(scores, truth, rng, sizes=(100,), filled=1.0, picked=()):
    """Draw each round from the rows left by those before, and answer a share of it."""
    answers, parts = np.full(len(truth), np.nan), []
    answers[list(picked)] = truth[list(picked)]
    for size in sizes:
        left = np.flatnonzero(np.isnan(answers))
        places, chances = draw_places(scores[left], size, rng)
        kept = rng.permutation(size)[: round(filled * size)]
        answers[left[places[kept]]] = truth[left[places[kept]]]
        parts.append([left[places[kept]], chances[kept], np.full(len(kept), size / sum(sizes))])
    return answers, Drawn(*map(np.concatenate, zip(*parts, strict=True)))


def simulate(truth, count):
    """Return how often the range holds, the mean estimate ÷ the truth, and the mean width."""
    rng = np.random.default_rng(1)
    runs = np.array([(h.low, h.estimate, h.high) for h in (count(rng) for _ in range(DRAWS))])
    low, estimate, high = runs.T / truth.sum()
    return np.mean((low <= 1) & (high >= 1)), estimate.mean(), np.mean(high - low)


def test_a_sheet_of_nothing_but_yes_is_as_unsure_as_one_of_nothing_but_no():
    scores, _ = ranking(n=650)
    yes, no = (
        count_from_checks(*rounds(scores, np.full(650, answer), np.random.default_rng(0)))
        for answer in (1.0, 0.0)
    )
    assert (yes.high, no.low) == (650, 0)
    # By the rule of three, no hit in 100 even draws leaves room for 3% of the other 550. Uneven
    # draws leave more.
    assert 16.5 < 650 - yes.low == no.high < 33


@pytest.mark.parametrize("n", [1, 12, 27, 30])
def test_each_row_is_drawn_as_often_as_its_chance_says(n):
    scores, rng = np.linspace(1, 0, 30) ** 4, np.random.default_rng(0)
    times, stated = np.zeros(30), np.zeros(30)
    for _ in range(2000):
        places, stated_now = draw_places(scores, n, rng)
        assert len(set(places)) == n
        times[places] += 1
        stated[places] = stated_now
    assert times / 2000 == pytest.approx(stated, abs=0.04)
    assert stated.max() <= 1


@pytest.mark.parametrize(
    ("table", "design", "bias", "widest"),
    [
        ({}, {}, 0.05, 0.8),
        ({"share": 0.005, "n": 10_000}, {}, 0.3, 10),
        ({"separation": 0}, {}, 0.07, 1.1),
        ({"separation": 0, "share": 0.02}, {}, 0.2, 4),
        ({"separation": -2}, {}, 0.12, 1.8),
        ({"share": 0.98}, {}, 0.02, 0.15),
        ({}, {"filled": 0.5}, 0.07, 1.2),
        ({}, {"sizes": (100, 15)}, 0.05, 0.8),
        ({"n": 400}, {"sizes": (100, 100, 100)}, 0.02, 0.3),
        ({}, {"picked": range(200)}, 0.04, 0.7),
    ],
    ids=str,
)
def test_the_range_holds_and_the_count_is_not_biased(table, design, bias, widest):
    scores, truth = ranking(**table)
    held, ratio, width = simulate(
        truth, lambda rng: count_from_checks(*rounds(scores, truth, rng, **design))
    )
    assert held >= 0.86 and width < widest
    assert ratio == pytest.approx(1, abs=bias)


def with_rows_picked_after_the_draw(which, told=False):
    scores, truth = ranking(3)
    picked = np.arange(300) if which == "top" else np.flatnonzero(truth)[::2]

    def count(rng):
        answers, drawn = rounds(scores, truth, rng)
        answers[picked] = truth[picked]
        return count_from_checks(answers, drawn, among=np.ones(len(truth)) if told else None)

    return simulate(truth, count)


@pytest.mark.parametrize("which", ["top", "positives"])
def test_rows_picked_after_the_draw_are_not_counted_twice(which):
    held, ratio, _ = with_rows_picked_after_the_draw(which)
    assert held >= 0.86
    assert which != "top" or ratio == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("which", ["top", "positives"])
def test_rows_known_to_be_picked_after_the_draw_come_off_its_count(which):
    held, ratio, _ = with_rows_picked_after_the_draw(which, told=True)
    assert held >= 0.86 and ratio == pytest.approx(1, abs=0.04)


def test_the_range_allows_for_a_hit_where_one_answer_stands_for_many_rows():
    # Fifty answers stand for 1 row each, and fifty for 99.
    places, chances = np.r_[0:100:2, 150:5100:100], np.repeat([0.5, 0.01], 50)
    answers = np.where(np.isin(np.arange(5100), places), 0, np.nan)
    hidden = count_from_checks(answers, Drawn(places, chances, np.ones(100)))
    assert hidden.high == pytest.approx(3 * 99, rel=0.05)


def test_a_sheet_still_counts_under_another_ranking():
    scores, truth = ranking()
    order = np.random.default_rng(0).permutation(len(truth))

    def count(rng):
        answers, drawn = rounds(scores, truth, rng)
        moved = drawn._replace(places=np.argsort(order)[drawn.places])
        return count_from_checks(answers[order], moved)

    held, ratio, _ = simulate(truth, count)
    assert held >= 0.86 and ratio == pytest.approx(1, abs=0.1)


def test_the_checks_said_to_halve_the_range_do():
    scores, truth = ranking()
    more = checks.checks_to_halve(100, len(truth) - 100)
    before, after = (
        simulate(truth, lambda rng, s=sizes: count_from_checks(*rounds(scores, truth, rng, s)))[2]
        for sizes in [(100,), (100, more)]
    )
    assert after / before == pytest.approx(0.5, abs=0.07)


def test_no_hit_at_all_gives_the_rule_of_three():
    hidden = count_from_checks(*rounds(np.ones(10_000), np.zeros(10_000), np.random.default_rng(0)))
    assert (hidden.estimate, hidden.low) == (0, 0)
    assert hidden.high == pytest.approx(3 / 100 * 10_000, rel=0.03)


@pytest.mark.parametrize("end", [slice(50), slice(50, None)])
def test_half_of_a_sorted_sheet_is_noticed_and_its_bounds_hold(end):
    scores, truth = ranking()

    def count(rng):
        _, drawn = rounds(scores, truth, rng)
        half = np.argsort(drawn.places)[end]
        columns = np.c_[rng.random(100), drawn.chances]
        assert telling_column(columns, np.isin(np.arange(100), half)) == 1
        drawn = Drawn(*(part[half] for part in drawn))
        answered = np.isin(np.arange(len(truth)), drawn.places)
        return bounds_from_checks(np.where(answered, truth, np.nan), drawn)

    assert simulate(truth, count)[0] >= 0.9


def test_half_of_a_shuffled_sheet_is_seldom_taken_for_a_selection():
    rng = np.random.default_rng(0)
    alarms = [telling_column(rng.random((100, 12)), np.arange(100) < 50) for _ in range(400)]
    assert alarms.count(None) >= 394

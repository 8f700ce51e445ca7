"""The browser's sample and SMO, held to NumPy and PenaltySVC."""

import numpy as np
import pytest
from scipy.stats import truncnorm

from pages.one_c_or_two.settings import EXTENT, PENALTIES, RATIOS, PlaygroundSettings
from pu_core import PenaltySVC
from pu_core.studies.confusion import Confusion
from tests.one_c_or_two.scripts import solved


def clouds(settings, sizes, stream):
    parts = []
    for which, spread in enumerate([settings.positive_spread, settings.negative_spread]):
        centre = np.array([(0.5 - which) * settings.gap, 0])
        low, high = ((side * np.array(EXTENT) - centre) / spread for side in (-1, 1))
        uniform = np.random.default_rng([settings.seed, stream, which]).random((sizes[which], 2))
        parts.append(truncnorm.ppf(uniform, low, high, centre, spread))
    return np.vstack(parts), np.repeat([1, 0], sizes)


def random_settings(kernel):
    rng = np.random.default_rng(0)
    for C in rng.permutation(PENALTIES * 2).tolist():
        sizes = rng.choice([1, 2, 5, 15, 60, 100], 2).tolist()
        spreads = rng.choice([0.2, 0.9, 1.8, 2.5], 2).tolist()
        gap, ratio, seed = rng.choice([1.2, 3.6, 8.0]), rng.choice(RATIOS), int(rng.integers(100))
        yield PlaygroundSettings(*sizes, *spreads, gap, C, kernel, ratio=ratio, seed=seed)


@pytest.mark.filterwarnings("ignore:A class has almost no spread")
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_every_rule_agrees_with_penalty_svc(kernel):
    cases = list(random_settings(kernel))
    for settings, answer in zip(cases, solved(cases), strict=True):
        sizes = settings.positives, settings.negatives
        X, y = clouds(settings, sizes, stream=0)
        assert (answer.X, answer.y) == (X.round(2).tolist(), y.tolist())
        fresh_positives = round(3000 * (sizes[0] / sum(sizes)))
        fresh, fresh_y = clouds(settings, (fresh_positives, 3000 - fresh_positives), stream=1)

        assert list(answer.rules) == ["uniform", "count", "density", "free"]
        for rule, fit in answer.rules.items():
            model = PenaltySVC(
                settings.ratio if rule == "free" else rule, settings.C, kernel=kernel, gamma=0.25
            )
            model.fit(answer.X, y)
            case = settings, rule
            assert fit.ratio == pytest.approx(model.ratio_, rel=3e-3), case
            assert fit.penalties == pytest.approx([model.C_neg_, model.C_pos_], rel=3e-3), case
            assert fit.f == pytest.approx(model.decision_function(answer.X), abs=0.01), case
            counts = Confusion.of(fresh_y, model.decision_function(fresh))
            expected = [counts.recall, counts.precision, counts.f1]
            assert [fit.recall, fit.precision, fit.f1] == pytest.approx(expected, abs=0.01), case


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_smallest_pictures(kernel):
    edits = ["", "d0", "d0_d1", "d0_d1_p0y0_n0y0"]
    answers = solved([PlaygroundSettings(1, 1, kernel=kernel, edits=text) for text in edits])
    assert [len(answer.rules) for answer in answers] == [4, 0, 0, 4]
    assert answers[-1].rules["density"].alpha == [1, 1]

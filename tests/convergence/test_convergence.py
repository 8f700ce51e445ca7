"""The study and the page "How fast, and when it fails"."""

from dataclasses import replace
from functools import cache
from urllib.parse import parse_qsl

import numpy as np
import pytest

from pages.convergence.figures import error_curves
from pages.convergence.runs import CURVE_TAUS, MAP_RUNS, MAP_TAUS, RATE_TAUS, map_row, speed_runs
from pages.convergence.settings import (
    FAILURES,
    LINK,
    PROMPTS,
    ConvergenceSettings,
    runs_of,
)
from pages.margin import settings as player
from pages.margin.experiment import Experiment, errors
from pu_core.pmpu import gamma

# The page's own seed, then two more whose runs share nothing with it.
SEEDS = [ConvergenceSettings().seed, 300, 600]
shared_runs = cache(runs_of)  # several failures have the same remedy


def final(runs, tau):
    return runs.quartiles(tau)[1, -1]


def rates_match(speed):
    up_to_2 = np.array(RATE_TAUS) <= 2
    return np.abs(speed.rates()[1] - gamma(RATE_TAUS))[up_to_2].max() < 0.08


def noise_sets_a_floor(speed):
    runs, clean = speed.curves, speed_runs(Experiment(seed=speed.curves.seeds[0]), 2).curves
    return runs.quartiles(2)[1, 2] < 10 and final(runs, 2) > 1 and final(clean, 2) < 0.3


PROMPT_CLAIMS = {
    "Start close, with more points": rates_match,
    "Leave noise in the band": noise_sets_a_floor,
    "Go to 50 dimensions": lambda s: final(s.curves, 1) > 40 and final(s.curves, 2) < 20,
}
# Each is asked of the median error by iteration.
FAILURE_CLAIMS = {
    "no-margin": lambda median: median[-1] > 20,
    "no-shrinkage": lambda median: np.abs(median - median[0]).max() < 5,
    "small-margin": lambda median: median[-1] > 10,
    "noise": lambda median: median[5] < median[0] and median.min() > 5,
    "wrong-tau": lambda median: median[-1] > 30,
    "balanced": lambda median: median[-1] > 100,
}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("prompt", PROMPTS, ids=lambda prompt: prompt.label)
def test_a_prompts_claim_is_what_happens(prompt, seed):
    settings = replace(prompt.settings, seed=seed)
    assert LINK.parse(LINK.query(settings)) == settings
    assert PROMPT_CLAIMS[prompt.label](speed_runs(settings.experiment, settings.dimension))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("key", FAILURES)
def test_a_failure_fails_as_described_and_its_remedy_works(key, seed):
    broken, mended = FAILURES[key].broken, FAILURES[key].mended
    assert player.LINK.parse(player.LINK.query(broken)) == broken
    assert FAILURE_CLAIMS[key](runs_of(broken, seed).quartiles(broken.tau)[1])
    assert final(shared_runs(mended, seed), mended.tau) < 10


@pytest.mark.parametrize(("varied", "value"), [("size", 200), ("noise", 0.4), ("dimension", 2)])
def test_a_map_cell_is_the_median_run_and_the_player_can_open_it(varied, value):
    cells = map_row(
        Experiment(size=500, seed=995), 5 if varied == "dimension" else 2, varied, value
    )
    assert [cell.tau for cell in cells] == list(MAP_TAUS)
    for cell in cells[::4]:
        seeds = np.arange(995, 995 + MAP_RUNS) % 1000
        reopened = player.PlayerSettings(**cell.watch)
        assert player.LINK.parse(player.LINK.query(reopened)) == reopened
        finals = [errors(replace(reopened, seed=s), [cell.tau])[0, -1] for s in seeds]
        assert cell.error == pytest.approx(np.median(finals))
        assert errors(reopened, [reopened.tau])[0, -1] == pytest.approx(cell.error)
        assert getattr(reopened, varied, 2) == value


def test_a_run_in_more_than_two_dimensions_cannot_be_opened():
    assert not any(cell.watch for cell in map_row(Experiment(), 3, "size", 100))


def test_stacked_samples_give_the_runs_that_each_gives_alone():
    experiment = Experiment(size=200, noise=0.2, iterations=20, seed=990)
    speed = speed_runs(experiment, 3)
    alone = np.array(
        [errors(replace(experiment, seed=s), RATE_TAUS, n_features=3) for s in speed.curves.seeds]
    )
    assert speed.curves.errors == pytest.approx(alone[:, np.isin(RATE_TAUS, CURVE_TAUS)])
    assert speed.rates()[1] == pytest.approx(np.median(alone[..., 1], axis=0) / 40)


def test_the_dashed_curves_are_the_start_times_gamma_to_the_t():
    traces = error_curves(speed_runs(Experiment(size=100), 2))["data"]
    predicted = next(t for t in traces if t["name"] == "τ = 2" and "dash" in t.get("line", {}))
    assert predicted["y"][:3] == pytest.approx([40, 40 * 0.2384, 40 * 0.2384**2], rel=1e-3)


@pytest.mark.parametrize(
    ("query", "view"),
    [
        ("size=500", "speed"),
        ("map=size&failure=no-margin", "speed"),
        ("map=noise", "map"),
        ("failure=no-margin", "failure"),
        ("map=size&failure=balanced", "failure"),
        ("failure=balanced&view=speed", "speed"),
    ],
)
def test_a_link_opens_on_its_subject(query, view):
    assert LINK.parse(dict(parse_qsl(query))).view == view


def test_a_slider_gives_a_large_sample_few_runs_and_a_link_gives_all(open_page):
    app = open_page("convergence", size="5000")
    assert "Medians of 21" in app.get("bidi_component")[-1].proto.json
    app.slider(key="convergence.seed").set_value(1).run()
    assert "Medians of 7" in app.get("bidi_component")[-1].proto.json
    assert app.query_params["runs"] == "7"
    app.select_slider(key="convergence.size").set_value(100).run()
    assert app.query_params["runs"] == "21"


def test_a_failure_offers_only_the_control_that_it_obeys(open_page):
    app = open_page("convergence", failure="balanced")
    assert "runs the wrong way" in app.get("bidi_component")[-1].proto.json
    assert [slider.label for slider in [*app.slider, *app.select_slider]] == ["Seed"]

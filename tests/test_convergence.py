"""The study and the page "How fast, and when it fails"."""

from dataclasses import replace

import numpy as np
import pytest

from pages.convergence.figures import error_curves
from pages.convergence.runs import MAP_RUNS, MAP_TAUS, map_row
from pages.convergence.settings import FAILURES, LINK, PROMPTS, Settings, runs_of, speed_runs
from pages.margin import settings as player
from pages.margin.experiment import Experiment, errors
from pu_core.pmpu import gamma

# The page's own seed, then two more whose runs share nothing with it.
SEEDS = [Settings().seed, 300, 600]


def final(runs, tau):
    return runs.quartiles(tau)[1, -1]


def rates_match(runs):
    up_to_2 = np.array(runs.taus) <= 2
    return np.abs(runs.rates()[1] - gamma(runs.taus))[up_to_2].max() < 0.08


def noise_sets_a_floor(runs):
    clean = speed_runs(Experiment(seed=runs.seeds[0]), 2)
    return runs.quartiles(2)[1, 2] < 10 and final(runs, 2) > 1 and final(clean, 2) < 0.3


PROMPT_CLAIMS = {
    "Start close, with more points": rates_match,
    "Leave noise in the band": noise_sets_a_floor,
    "Go to 50 dimensions": lambda runs: final(runs, 1) > 40 and final(runs, 2) < 20,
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
    assert final(runs_of(mended, seed), mended.tau) < 10


@pytest.mark.parametrize(("varied", "value"), [("size", 200), ("noise", 0.4), ("dimension", 2)])
def test_a_map_cell_is_the_median_run_and_the_player_can_open_it(varied, value):
    cells = map_row(
        Experiment(size=500, seed=995), 5 if varied == "dimension" else 2, varied, value
    )
    assert [cell.tau for cell in cells] == list(MAP_TAUS)
    for cell in cells[::4]:
        seeds = np.arange(995, 995 + MAP_RUNS) % 1000
        finals = [errors(replace(cell.experiment, seed=s), [cell.tau])[0, -1] for s in seeds]
        assert cell.error == pytest.approx(np.median(finals))
        settings = player.Settings(**vars(cell.experiment), tau=cell.tau)
        reopened = player.LINK.parse(player.LINK.query(settings))
        assert errors(reopened, [reopened.tau])[0, -1] == pytest.approx(cell.error)
        assert getattr(reopened, varied, cell.dimension) == value


def test_the_dashed_curves_are_the_start_times_gamma_to_the_t():
    figure = error_curves(speed_runs(Experiment(), 2))
    predicted = next(t for t in figure.data if t.name == "τ = 2" and t.line.dash == "dash")
    assert predicted.y[:3] == pytest.approx([40, 40 * 0.2384, 40 * 0.2384**2], rel=1e-3)


def test_one_click_shows_another_failure(open_page):
    app = open_page("convergence")
    app.segmented_control(key="convergence.failure").set_value("balanced").run()
    assert any("runs the wrong way" in block.value for block in app.markdown)
    assert len(app.get("plotly_chart")) == 3

"""Each page's code gives its picture's numbers. The browser tests run it as it is shown."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from pages.convergence import runs, views
from pages.convergence.settings import FAILURES, ConvergenceSettings, runs_of
from pages.intro.frames import Scene, learner_frames
from pages.intro.story import story
from pages.margin.experiment import Experiment, errors
from pages.margin.page import replay
from tests.kit.printing import numbers, printed

DRAWING = "_".join(f"{'np'[i % 2]}{i % 2 * 2 - 1}y{i / 10 - 1:.1f}" for i in range(24))


@pytest.mark.parametrize(
    ("scene", "number"),
    [
        (Scene("rings", 0.1, 0.2, True, 0.5, True, 3), 2),
        (Scene("blobs", labelled=0.1, tau=0.75), 0),
        (Scene("rings", labelled=0.1, tau=0.75), 8),  # F1 is exactly 0.125
        (Scene("rings", labelled=0.1, tau=0.75, weighted=True), 8),
        (Scene("drawn", drawing=DRAWING), 8),
    ],
)
def test_the_free_play(scene, number):
    shown = learner_frames(scene)
    frames = [*shown["naive"], *shown["elkan_noto"], shown["pmpu"][number]]
    for line, frame in zip(printed(shown["python"], round=number), frames, strict=True):
        expected = [frame["answer"][name] for name in ("f1", "found", "hidden")]
        assert numbers(line) == [round(value, 2) for value in expected]


def test_the_story():
    told = story()
    for step, line in [(0, 3), (2, 0), (3, 1), (4, 1), (5, 2)]:
        found = told["steps"][step]["frames"][-1]["answer"]["found"]
        assert f"finds {found}" in printed(told["python"][step], round=8)[line]


@pytest.mark.parametrize(
    "changes",
    [
        {"size": 2000},
        {"start": None, "noise": 0.3, "seed": 7},
        {"learner_tau": 0.5, "balanced": True, "noise": 0.2},
        {"retrain": True},
        {"retrain": True, "size": 100, "share": 0.05},
        {"size": 100, "share": 0.05, "start": 180, "seed": 2},
    ],
)
def test_the_player(changes):
    experiment = replace(Experiment(size=500), **changes)
    code = replay(experiment)["python"]
    for tau, step in [(1.2, 3), (2, 30)]:
        expected = [errors(experiment, [tau], band)[0, step] for band in (False, True)]
        found = [numbers(line)[0] for line in printed(code, tau=tau, iteration=step)]
        assert found == pytest.approx(expected, abs=0.051)


def test_the_speed_curves():
    settings = ConvergenceSettings(200, 0.2, dimension=3, start=20, seed=998, runs=3)
    speed = runs.speed_runs(settings.experiment, 3, 3)
    rates = dict(zip(runs.RATE_TAUS, speed.rates()[1], strict=True))
    expected = [[tau, rates[tau], speed.curves.quartiles(tau)[1, -1]] for tau in runs.CURVE_TAUS]
    found = [numbers(line) for line in printed(views.view(settings)["python"])]
    assert np.array(found) == pytest.approx(np.array(expected), abs=0.0051)


@pytest.mark.parametrize(("varied", "value"), [("size", 200), ("noise", 0.4), ("dimension", 5)])
def test_a_row_of_the_map(varied, value, monkeypatch):
    for module in (runs, views):
        monkeypatch.setattr(module, "MAP_RUNS", 3)
        monkeypatch.setattr(module, "MAP_TAUS", (0.5, 2.0))
    monkeypatch.setitem(runs.MAP_ROWS, varied, (value,))
    settings = ConvergenceSettings(size=100, view="map", map=varied)
    cells = runs.map_row(settings.experiment, 2, varied, value)
    [line] = printed(views.view(settings)["python"])
    assert numbers(line) == pytest.approx([value, *(cell.error for cell in cells)], abs=0.051)


def test_a_failure(monkeypatch):
    monkeypatch.setattr("pages.convergence.settings.repeat", partial(runs.repeat, n_runs=3))
    assert all(one.broken.iterations == one.mended.iterations for one in FAILURES.values())
    both = FAILURES["wrong-tau"].broken, FAILURES["wrong-tau"].mended
    code = views.view(ConvergenceSettings(view="failure", failure="wrong-tau", seed=4))["python"]
    expected = [runs_of(each, 4).median_run(each.tau)[1] for each in both]
    assert [numbers(line)[0] for line in printed(code)] == pytest.approx(expected, abs=0.051)

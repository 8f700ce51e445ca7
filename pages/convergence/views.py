"""Computes the picture's JSON for whichever of its three views is on screen."""

from dataclasses import asdict
from typing import Any

from pages.convergence import figures, runs
from pages.convergence.runs import CURVE_ITERATIONS, CURVE_TAUS, MAP_ROWS, MAP_RUNS, MAP_TAUS
from pages.convergence.settings import FAILURES, LINK, ConvergenceSettings, runs_of, typical_run
from pages.margin.python import python_of
from pu_core.plumbing.progress import Progress

_SPEED = """seeds = {seeds}
for tau in {taus}:
    left = np.median([error(tau, 1, seed) for seed in seeds]) / {start}
    end = np.median([error(tau, {steps}, seed) for seed in seeds])
    print(f"τ = {{tau}}: one step leaves {{left:.3f}}, and the run ends {{end:.2f}}° off")"""
_MAP = """seeds, taus = {seeds}, {taus}
for {varied} in {values}:  # a few seconds a row
    ends = [[error(tau, {steps}, seed, {varied}={varied}) for seed in seeds] for tau in taus]
    print({varied}, np.median(ends, axis=1).round(1))"""
_FAILURE = """seeds = {seeds}
for run, tau in [(broken, {broken.tau}), (mended, {mended.tau})]:
    print(run.__name__, np.median([run(tau, {broken.iterations}, s) for s in seeds]).round(1))"""
SIDEBAR = ("size", "noise", "dimension", "start", "seed")


def view(settings: ConvergenceSettings, progress: Progress = lambda share: None) -> dict[str, Any]:
    """Return the data of ``convergence.js``. ``fixed`` names the settings in a saved image."""
    compute = {"speed": _speed, "map": _map, "failure": _failure}[settings.view]
    heading = LINK.controls["view"].options[settings.view]
    return {"heading": heading, "fixed": SIDEBAR, **compute(settings, progress)}


def _speed(settings: ConvergenceSettings, progress: Progress) -> dict[str, Any]:
    speed = runs.speed_runs(settings.experiment, settings.dimension, settings.runs, progress)
    lines = _SPEED.format(
        seeds=speed.curves.seeds, taus=CURVE_TAUS, start=settings.start, steps=CURVE_ITERATIONS
    )
    return {
        "python": python_of(lines, settings.dimension, error=settings.experiment),
        "charts": [
            (figures.error_curves(speed), "Error by step at four margins, measured and predicted"),
            (figures.rate_curve(speed), "The share of the error left by one step, by margin"),
        ],
        "words": f"Medians of {settings.runs} random samples; ribbons and bars hold the middle "
        "half. A constant rate is a straight line on the log scale. The prediction is for small "
        "errors, so a far start lags it, and the curves level off where a finite sample can place "
        "the boundary no better.",
    }


def _map(settings: ConvergenceSettings, progress: Progress) -> dict[str, Any]:
    varied, experiment, rows = settings.map, settings.experiment, []
    control, values, steps = LINK.controls[varied], MAP_ROWS[varied], experiment.iterations
    for value in values:
        cells = runs.map_row(experiment, settings.dimension, varied, value)
        rows.append((control.options[value], [asdict(cell) for cell in cells]))
        progress(len(rows) / len(values))
    seeds = runs.seeds_of(experiment, MAP_RUNS)
    lines = _MAP.format(seeds=seeds, taus=MAP_TAUS, varied=varied, values=values, steps=steps)
    condition = "" if settings.dimension == 2 and varied != "dimension" else " where Dimension is 2"
    return {
        "python": python_of(lines, settings.dimension, error=experiment),
        "map": {"title": control.label, "rows": rows},
        "hint": f"Click a cell{condition} to watch that run.",
        "fixed": [name for name in SIDEBAR if name != varied],
        "words": f"The error after {steps} steps, as the median of {MAP_RUNS} samples. Pale cells "
        "found the boundary and dark ones did not.",
    }


def _failure(settings: ConvergenceSettings, progress: Progress) -> dict[str, Any]:
    failure = FAILURES[settings.failure]
    broken, mended = (runs_of(s, settings.seed) for s in (failure.broken, failure.mended))
    figure = figures.broken_and_mended({failure.label: broken, failure.mended_label: mended})
    lines = _FAILURE.format(seeds=broken.seeds, broken=failure.broken, mended=failure.mended)
    return {
        "python": python_of(lines, broken=failure.broken, mended=failure.mended),
        "heading": failure.label,
        "fixed": ["seed"],
        "charts": [(figure, f"Error by step: {failure.label}")],
        "words": failure.claim,
        "watch": asdict(typical_run(failure, broken)),
    }

"""Computes the picture's JSON for whichever of its three views is on screen."""

from dataclasses import asdict
from typing import Any

from pages.convergence import figures
from pages.convergence.runs import (
    CURVE_ITERATIONS,
    CURVE_RUNS,
    CURVE_TAUS,
    MAP_ROWS,
    MAP_RUNS,
    MAP_TAUS,
    Cell,
    map_row,
    seeds_of,
    speed_runs,
)
from pages.convergence.settings import (
    FAILURES,
    LINK,
    VARIED,
    VIEWS,
    ConvergenceSettings,
    runs_of,
    typical_run,
)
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


def view(settings: ConvergenceSettings, progress: Progress = lambda share: None) -> dict[str, Any]:
    """Return the data of ``convergence.js``."""
    compute = {"speed": _speed, "map": _map, "failure": _failure}[settings.view]
    return {"heading": VIEWS[settings.view], **compute(settings, progress)}


def is_long(settings: ConvergenceSettings) -> bool:
    """Say whether the view takes over about a quarter of a second."""
    return settings.view == "map" or (
        settings.view == "speed" and settings.cost * settings.runs > 250
    )


def _speed(settings: ConvergenceSettings, progress: Progress) -> dict[str, Any]:
    speed = speed_runs(settings.experiment, settings.dimension, settings.runs, progress)
    lines = _SPEED.format(
        seeds=speed.curves.seeds, taus=CURVE_TAUS, start=settings.start, steps=CURVE_ITERATIONS
    )
    return {
        "python": python_of(lines, settings.dimension, error=settings.experiment),
        "charts": [
            {
                "figure": figures.error_curves(speed),
                "alt": "Error by step on a log scale for four margins, measured and predicted",
            },
            {
                "figure": figures.rate_curve(speed),
                "alt": "The share of the error left by the first step, measured and predicted",
            },
        ],
        "allRuns": CURVE_RUNS if settings.runs < CURVE_RUNS else None,
        "words": f"Medians of {settings.runs} random samples; ribbons and bars hold the middle "
        "half. A constant rate is a straight line on the log scale. The prediction is for small "
        "errors, so a far start lags it, and the curves level off where a finite sample can place "
        "the boundary no better.",
    }


def _map(settings: ConvergenceSettings, progress: Progress) -> dict[str, Any]:
    varied, experiment, rows = settings.map, settings.experiment, []
    for value in MAP_ROWS[varied]:
        cells = map_row(experiment, settings.dimension, varied, value)
        label = LINK.controls[varied].options[value]
        rows.append({"label": label, "cells": [_describe(cell) for cell in cells]})
        progress(len(rows) / len(MAP_ROWS[varied]))
    seeds, steps = seeds_of(experiment, MAP_RUNS), experiment.iterations
    lines = _MAP.format(
        seeds=seeds, taus=MAP_TAUS, varied=varied, values=MAP_ROWS[varied], steps=steps
    )
    return {
        "python": python_of(lines, settings.dimension, error=experiment),
        "map": {"title": VARIED[varied], "taus": MAP_TAUS, "rows": rows},
        "words": f"The error after {experiment.iterations} steps, as the median of {MAP_RUNS} "
        "samples. Pale cells found the boundary and dark ones did not.",
    }


def _describe(cell: Cell) -> dict[str, Any]:
    watch = {**asdict(cell.experiment), "tau": cell.tau} if cell.dimension == 2 else None
    return {"error": cell.error, "watch": watch}


def _failure(settings: ConvergenceSettings, progress: Progress) -> dict[str, Any]:
    failure = FAILURES[settings.failure]
    broken, mended = (runs_of(s, settings.seed) for s in (failure.broken, failure.mended))
    quartiles = {
        failure.label: broken.quartiles(failure.broken.tau),
        failure.mended_label: mended.quartiles(failure.mended.tau),
    }
    figure = figures.broken_and_mended(quartiles)
    lines = _FAILURE.format(seeds=broken.seeds, broken=failure.broken, mended=failure.mended)
    return {
        "python": python_of(lines, broken=failure.broken, mended=failure.mended),
        "heading": failure.label,
        "charts": [{"figure": figure, "alt": f"Error by step: {failure.label}"}],
        "words": failure.claim,
        "watch": asdict(typical_run(failure, broken)),
    }

"""Measurements on the Gaussian toys, and the checks of Gong et al.'s theory that rest on them.

An experiment measures a quantity y against a setting x, at each of several margins τ.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from joblib import delayed

from pu_core.plumbing.progress import heartbeat
from pu_core.pmpu import PMPU, angle_error, gamma, lambda_tau, unscaled_update, update
from pu_core.studies.papers.claims import Chart, Claim, Measure, claim
from pu_core.studies.papers.results import Records
from pu_core.toys import make_truncated_gaussian, tilted_direction, true_direction

N_SEEDS = 15
N_ROWS = 2000
MANY_ROWS = 200_000
START_DEGREES = 40
ITERATIONS = 30
TAUS = (0.5, 1.0, 1.5, 2.0)
STEP_DEGREES = (3, 10, 40, 90, 150)
STARTS = (20, 60, 100, 140, 170)  # degrees
NOTE = (
    f"Two dimensions. Whole runs are medians over {N_SEEDS} seeds, with {N_ROWS:,} rows and a "
    f"start {START_DEGREES}° off unless that is what varies. Single steps use {MANY_ROWS:,} rows."
)
_ANGLE = "Angle from the true direction (°)"
_WIDE_ONLY = (
    "The paper needs τ large enough, and names no value. We check the margins at which its bound, "
    "3γ, is under 1, with γ = 2 / (1 + exp(τ²/2)): at others it promises nothing."
)


def _lemma_2_gap(tau: float, degrees: float) -> float:
    """‖mean of sign(x·w) x − λ_τ w‖, for a w at this angle from w*."""
    w = tilted_direction(degrees)
    return float(np.linalg.norm(_signed_mean(_rows(tau, MANY_ROWS), w) - lambda_tau(tau) * w))


def _epsilon(tau: float, n_rows: int) -> float:
    """The ε that Theorem 2's isometry needs between w* and a w 20° off."""
    w, w_true = tilted_direction(20), true_direction()
    samples = (_rows(tau, n_rows, seed) for seed in range(N_SEEDS))
    moved = [(_signed_mean(X, w) - _signed_mean(X, w_true)) / lambda_tau(tau) for X in samples]
    apart = np.linalg.norm(w - w_true)
    gaps = np.linalg.norm(np.array(moved) - (w - w_true), axis=1)
    return float(np.median(gaps) / max(apart, np.sqrt(apart)))


def _rows(tau: float, n_rows: int, seed: int = 0) -> np.ndarray:
    heartbeat()
    return make_truncated_gaussian(n_rows, tau=tau, n_known=0, random_state=seed).X


def _signed_mean(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    return np.sign(X @ w) @ X / len(X)


@cache
def _one_step(tau: float, degrees: float) -> tuple[float, float]:
    """Return the factors by which equation 1, and then normalising, change the distance to w*."""
    X, w = _rows(tau, MANY_ROWS), tilted_direction(degrees)
    stages = np.array([w, unscaled_update(w, X, tau), update(w, X, tau)])
    before, raw, after = np.linalg.norm(stages - true_direction(), axis=1)
    return raw / before, after / raw


@cache
def _errors(tau: float, n_rows: int = N_ROWS, degrees: float = START_DEGREES) -> np.ndarray:
    """Return the degrees off, by seed and iteration. At τ = 0 the learner assumes a margin of 1."""
    errors = []
    for seed in range(N_SEEDS):
        model = PMPU(tau or 1.0, ITERATIONS, init=tilted_direction(degrees), random_state=seed)
        model.fit(_rows(tau, n_rows, seed), np.zeros(n_rows, dtype=int))
        errors.append(angle_error(model.trajectory_.weights, true_direction()))
    return np.array(errors)


# By name: the margins, the settings, and what is measured, of which the median is kept.
EXPERIMENTS: dict[str, Any] = {
    "lemma_2": ((1.0, 2.0), (0, 15, 45, 90), _lemma_2_gap),
    "theorem_1": (TAUS, STEP_DEGREES, lambda tau, degrees: _one_step(tau, degrees)[0]),
    "proposition_1": (TAUS, STEP_DEGREES, lambda tau, degrees: _one_step(tau, degrees)[1]),
    "theorem_2": ((0.0, 1.0, 2.0), (1000, 10_000, 100_000), _epsilon),
    "convergence": ((0.0, *TAUS), range(ITERATIONS + 1), lambda tau, t: _errors(tau)[:, t]),
    "any_start": ((1.0, 2.0), STARTS, lambda tau, start: _errors(tau, degrees=start)[:, -1]),
    "sample_size": (TAUS, (100, 300, 1000, 3000), lambda tau, n: _errors(tau, n)[:, -1]),
}


def jobs() -> list[Any]:
    return [delayed(_run)(name) for name in EXPERIMENTS]


def _run(experiment: str) -> dict[str, Any]:
    taus, xs, measure = EXPERIMENTS[experiment]
    lines = []
    for tau in taus:
        ys = [measure(tau, x) for x in xs]
        lines.append({"tau": tau, "x": list(xs), "y": [round(float(np.median(y)), 4) for y in ys]})
        if experiment == "any_start":  # One run can refute it, so each is kept.
            lines[-1]["by_seed"] = np.round(ys, 4).tolist()
    return {"experiment": experiment, "lines": lines}


def claims(records: Records) -> Iterator[Claim]:
    """Yield every claim, judged on ``records``."""
    yield from _whole_runs(records)
    yield from _single_steps(records)
    yield from map(claim, ["lemma_1", "regression"])


def measured(records: Records, experiment: str, key: str = "y") -> pd.DataFrame:
    """Return an experiment's values, with a column for each τ. It is empty if they are absent."""
    runs = records.get("toys", {}).get("runs", ())
    lines = [line for run in runs if run["experiment"] == experiment for line in run["lines"]]
    return pd.DataFrame({n["tau"]: pd.Series(n[key], n["x"]) for n in lines if key in n})


def _wide(table: pd.DataFrame) -> pd.DataFrame:
    return table.loc[:, 3 * gamma(table.columns.to_numpy()) < 1]


def _whole_runs(records: Records) -> Iterator[Claim]:
    paths = measured(records, "convergence")
    first, fifth, last = (paths.reindex([t]) for t in (0, 5, ITERATIONS))
    plain, chart = paths.columns == 0, _chart(paths, "Iteration", "Error (°)", log_y=True)
    left = _cases(100 * last.loc[:, plain] / first.loc[0, plain])
    stays = Measure("a final error of", left, "above", 90, "% of the first")
    yield claim("no_margin_no_progress", stays, chart=chart)

    vanishes = Measure("a median final error of", _cases(_wide(last)), "below", 1, "°")
    yield claim("geometric", vanishes, chart=chart, wide_only=_WIDE_ONLY)

    faster = _below_narrower("an error after five iterations of", fifth.loc[:, ~plain])
    yield claim("wider_is_faster", faster, chart=chart)

    starts = measured(records, "any_start", "by_seed")
    each_run = {
        f"{case}, seed {seed}": error
        for case, errors in _cases(_wide(starts), "from {}°").items()
        for seed, error in enumerate(errors)
    }
    vanishes = Measure("a final error of", pd.Series(each_run), "below", 1, "°", doubt=9)
    chart = _chart(starts.map(max), "Starting angle (°)", "Worst final error (°)", log_y=True)
    yield claim("any_start", vanishes, chart=chart, n_seeds=N_SEEDS, wide_only=_WIDE_ONLY)

    sizes = measured(records, "sample_size")
    smaller = _below_narrower("a final error of", sizes, "{:,} rows")
    chart = _chart(sizes, "Unlabelled rows", "Final error (°)", log_x=True, log_y=True)
    yield claim("wider_needs_fewer_rows", smaller, chart=chart)


def _single_steps(records: Records) -> Iterator[Claim]:
    raw = measured(records, "theorem_1")
    shrinks = Measure("a factor of", _cases(raw, "from {}°"), "below", 1, "")
    yield claim("theorem_1", shrinks, chart=_chart(raw, _ANGLE, "Error after ÷ before"))

    bound = 3 * gamma(raw.columns.to_numpy())
    used = _wide(100 * raw * measured(records, "proposition_1") / bound)
    within = Measure("an error of", _cases(used, "from {}°"), "below", 100, "% of that bound")
    chart = _chart(used, _ANGLE, "Error after a step (% of the bound)")
    yield claim("proposition_1", within, chart=chart, wide_only=_WIDE_ONLY)

    sides = measured(records, "lemma_2")
    equal = Measure("a gap between the sides of", _cases(sides, "{}° off"), "below", 0.01, "")
    yield claim("lemma_2", equal, chart=_chart(sides, _ANGLE, "Distance between the two sides"))

    epsilon = measured(records, "theorem_2")
    left = _cases(100 * epsilon.tail(1) / epsilon.head(1).to_numpy())
    shrinks = Measure("an ε left of", left, "below", 33, "%", doubt=17)
    chart = _chart(epsilon, "Rows", "ε needed", log_x=True, log_y=True)
    yield claim("theorem_2", shrinks, chart=chart)


def _cases(table: pd.DataFrame, setting: str = "") -> pd.Series:
    return pd.Series(
        {
            f"τ = {tau:g}, {setting.format(x)}".rstrip(", "): y
            for tau, column in table.items()
            for x, y in column.items()
        }
    )


def _below_narrower(name: str, errors: pd.DataFrame, setting: str = "") -> Measure:
    shares = _cases((100 * errors / errors.shift(axis=1)).iloc[:, 1:], setting)
    return Measure(name, shares, "below", 100, "% of the next narrower margin's")


def _chart(table: pd.DataFrame, x: str, y: str, log_x: bool = False, log_y: bool = False) -> Chart:
    panels = {"Gaussian toys": table.rename(columns="τ = {:g}".format)}
    return Chart(x, y, panels, log_x=log_x, log_y=log_y)

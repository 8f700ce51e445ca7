"""Measurements on the Gaussian toys, one for each theoretical statement of Gong et al.

Each returns lines of ``{"tau", "x", "y"}``: a quantity y against a setting x, at one margin τ.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from joblib import delayed

from pu_core.plumbing.progress import heartbeat
from pu_core.pmpu import PMPU, angle_error, lambda_tau, unscaled_update, update
from pu_core.toys import make_truncated_gaussian, tilted_direction, true_direction

Lines = list[dict[str, Any]]

N_SEEDS = 15
N_ROWS = 2000
MANY_ROWS = 200_000
START_DEGREES = 40
ITERATIONS = 30
TAUS = (0.5, 1.0, 1.5, 2.0)
STEP_DEGREES = (3, 10, 40, 90, 150)
NOTE = (
    f"Two dimensions. Whole runs are medians over {N_SEEDS} seeds, with {N_ROWS:,} rows and a "
    f"start {START_DEGREES}° off unless that is what varies. Single steps use {MANY_ROWS:,} rows."
)


def lemma_2() -> Lines:
    """‖mean of sign(x·w) x − λ_τ w‖ against the angle from w* to w."""

    def gap(tau: float, degrees: float) -> float:
        w = tilted_direction(degrees)
        return float(np.linalg.norm(_signed_mean(_rows(tau, MANY_ROWS), w) - lambda_tau(tau) * w))

    return _lines((1.0, 2.0), (0, 15, 45, 90), gap)


def theorem_1() -> Lines:
    """‖ŵ − w*‖ ÷ ‖w − w*‖ for one update, against the angle that it starts from."""
    return _lines(TAUS, STEP_DEGREES, lambda tau, degrees: _one_step(tau, degrees)[0])


def proposition_1() -> Lines:
    """The factor by which normalising ŵ changes its error."""
    return _lines(TAUS, STEP_DEGREES, lambda tau, degrees: _one_step(tau, degrees)[1])


def theorem_2() -> Lines:
    """The ε that the isometry needs between w* and a w 20° off, against the number of rows."""
    w, w_true = tilted_direction(20), true_direction()

    def epsilon(tau: float, n_rows: int) -> float:
        samples = (_rows(tau, n_rows, seed) for seed in range(N_SEEDS))
        moved = [(_signed_mean(X, w) - _signed_mean(X, w_true)) / lambda_tau(tau) for X in samples]
        apart = np.linalg.norm(w - w_true)
        gaps = np.linalg.norm(np.array(moved) - (w - w_true), axis=1)
        return float(np.median(gaps) / max(apart, np.sqrt(apart)))

    return _lines((0.0, 1.0, 2.0), (1000, 10_000, 100_000), epsilon)


def convergence() -> Lines:
    """The error in degrees at each iteration. At τ = 0 the learner still assumes a margin of 1."""
    paths = {tau: _errors(tau) for tau in (0.0, *TAUS)}
    return _lines(paths, range(ITERATIONS + 1), lambda tau, t: np.median(paths[tau][:, t]))


def any_start() -> Lines:
    """The final error against the starting angle, with each run's own in ``by_seed``."""
    taus, starts = (1.0, 2.0), (20, 60, 100, 140, 170)
    ends = {tau: {x: _errors(tau, degrees=x)[:, -1] for x in starts} for tau in taus}
    return [
        line | {"by_seed": np.round([*ends[line["tau"]].values()], 4).tolist()}
        for line in _lines(taus, starts, lambda tau, x: np.median(ends[tau][x]))
    ]


def sample_size() -> Lines:
    """The final error against the number of unlabelled rows."""
    return _lines(TAUS, (100, 300, 1000, 3000), lambda tau, n: np.median(_errors(tau, n)[:, -1]))


def jobs() -> list[Any]:
    steps = lemma_2, theorem_1, proposition_1, theorem_2
    return [delayed(_run)(one) for one in (*steps, convergence, any_start, sample_size)]


def _run(experiment: Callable[[], Lines]) -> dict[str, Any]:
    return {"experiment": experiment.__name__, "lines": experiment()}


def _lines(taus: Iterable[float], xs: Sequence[int], y: Callable[[float, int], Any]) -> Lines:
    return [
        {"tau": tau, "x": list(xs), "y": [round(float(y(tau, x)), 4) for x in xs]} for tau in taus
    ]


def _rows(tau: float, n_rows: int, seed: int = 0) -> np.ndarray:
    heartbeat()
    return make_truncated_gaussian(n_rows, tau=tau, n_known=0, random_state=seed).X


def _signed_mean(X: np.ndarray, w: np.ndarray) -> np.ndarray:
    return np.sign(X @ w) @ X / len(X)


def _one_step(tau: float, degrees: float) -> tuple[float, float]:
    """Return the factors by which equation 1, and then normalising, change the distance to w*."""
    X, w = _rows(tau, MANY_ROWS), tilted_direction(degrees)
    stages = np.array([w, unscaled_update(w, X, tau), update(w, X, tau)])
    before, raw, after = np.linalg.norm(stages - true_direction(), axis=1)
    return raw / before, after / raw


def _errors(tau: float, n_rows: int = N_ROWS, degrees: float = START_DEGREES) -> np.ndarray:
    """Return the error in degrees for each seed (rows) and iteration (columns)."""
    errors = []
    for seed in range(N_SEEDS):
        model = PMPU(tau or 1.0, ITERATIONS, init=tilted_direction(degrees), random_state=seed)
        model.fit(_rows(tau, n_rows, seed), np.zeros(n_rows, dtype=int))
        errors.append(angle_error(model.trajectory_.weights, true_direction()))
    return np.array(errors)

"""PMPU over many seeds: how fast the error falls, and where it ends."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pages.margin.experiment import N_SEEDS, SIZES, Draws, Experiment, draw_sample, learn
from pu_core.plumbing.progress import Progress
from pu_core.pmpu import angle_error
from pu_core.toys import true_direction

# All are odd, so that a median is a real run that the player can show.
CURVE_RUNS = 21
MAP_RUNS = 15
FEW_RUNS = 7
CURVE_ITERATIONS = 20
# Small samples are stacked up to this many numbers, which the processor's cache still holds.
STACK = 100_000

RATE_TAUS = tuple(np.arange(1, 13) / 4)
CURVE_TAUS = (0.5, 1.0, 1.5, 2.0)
MAP_TAUS = (0.3, 0.5, 0.7, 1.0, 1.2, 1.5, 2.0, 2.5, 3.0)
DIMENSIONS = (2, 3, 5, 10, 20, 50)
MAP_ROWS: dict[str, tuple[float, ...]] = {
    "size": SIZES,
    "noise": (0.0, 0.1, 0.2, 0.4, 0.6, 0.8, 1.0),
    "dimension": DIMENSIONS,
}


@dataclass(frozen=True)
class Runs:
    """An experiment repeated over seeds."""

    taus: tuple[float, ...]
    seeds: tuple[int, ...]
    errors: NDArray[np.float64]  # degrees, shape (seeds, taus, iterations + 1)

    def quartiles(self, tau: float) -> NDArray[np.float64]:
        """Return the lower quartile, median and upper quartile by iteration."""
        return np.quantile(self.errors[:, self.taus.index(tau)], [0.25, 0.5, 0.75], axis=0)

    def median_run(self, tau: float) -> tuple[int, float]:
        """Return the seed whose final error is the median, and that error."""
        final = self.errors[:, self.taus.index(tau), -1]
        middle = np.argsort(final)[len(final) // 2]
        return self.seeds[middle], float(final[middle])


@dataclass(frozen=True)
class Speed:
    """Whole runs at `CURVE_TAUS`, and only the first step at each of `RATE_TAUS`."""

    curves: Runs
    first_steps: NDArray[np.float64]  # degrees, shape (seeds, taus, 2)

    def rates(self) -> NDArray[np.float64]:
        """Return the quartiles, for each τ, of the share of the error that the first step left."""
        left = self.first_steps[..., 1] / self.first_steps[..., 0]
        return np.quantile(left, [0.25, 0.5, 0.75], axis=0)


def seeds_of(experiment: Experiment, n_runs: int) -> tuple[int, ...]:
    return tuple((experiment.seed + i) % N_SEEDS for i in range(n_runs))


def _stacks(
    experiment: Experiment, seeds: tuple[int, ...], dimension: int, n_taus: int
) -> Iterator[Draws]:
    height = max(1, STACK // (experiment.size * (dimension + n_taus)))
    for first in range(0, len(seeds), height):
        some = seeds[first : first + height]
        yield Draws.stack([draw_sample(replace(experiment, seed=seed), dimension) for seed in some])


def _errors(experiment: Experiment, stack: Draws, taus: tuple[float, ...]) -> NDArray[np.float64]:
    weights = learn(experiment, stack, taus)
    return angle_error(weights, true_direction(weights.shape[-1]))


def repeat(
    experiment: Experiment, taus: tuple[float, ...], dimension: int = 2, n_runs: int = CURVE_RUNS
) -> Runs:
    """Run the experiment on data with a band, from its own seed and from those that follow."""
    seeds = seeds_of(experiment, n_runs)
    stacks = _stacks(experiment, seeds, dimension, len(taus))
    return Runs(taus, seeds, np.concatenate([_errors(experiment, s, taus) for s in stacks]))


def speed_runs(
    experiment: Experiment,
    dimension: int,
    n_runs: int = CURVE_RUNS,
    progress: Progress = lambda share: None,
) -> Speed:
    experiment = replace(experiment, iterations=CURVE_ITERATIONS)
    seeds = seeds_of(experiment, n_runs)
    curves: list[NDArray] = []
    first_steps: list[NDArray] = []
    for stack in _stacks(experiment, seeds, dimension, len(CURVE_TAUS)):
        curves.extend(_errors(experiment, stack, CURVE_TAUS))
        first_steps.extend(_errors(replace(experiment, iterations=1), stack, RATE_TAUS))
        progress(len(curves) / n_runs)
    return Speed(Runs(CURVE_TAUS, seeds, np.array(curves)), np.array(first_steps))


@dataclass(frozen=True)
class Cell:
    """One cell of the map: the median run at its settings, and that run's final error."""

    experiment: Experiment
    tau: float
    dimension: int
    error: float


def map_row(experiment: Experiment, dimension: int, varied: str, value: float) -> list[Cell]:
    """Return a cell for each of `MAP_TAUS`, with the setting ``varied`` at ``value``."""
    if varied == "dimension":
        dimension = int(value)
    elif varied == "size":
        experiment = replace(experiment, size=int(value))
    else:
        experiment = replace(experiment, noise=value)
    runs = repeat(experiment, MAP_TAUS, dimension, MAP_RUNS)
    medians = {tau: runs.median_run(tau) for tau in MAP_TAUS}
    return [
        Cell(replace(experiment, seed=seed), tau, dimension, error)
        for tau, (seed, error) in medians.items()
    ]

"""PMPU over many seeds: how fast the error falls, and where it ends."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pages.margin.experiment import N_SEEDS, SIZES, Draws, Experiment, draw_sample, learn
from pu_core.plumbing.progress import Progress
from pu_core.pmpu import angle_error
from pu_core.toys import true_direction

# All are odd, so that a median is a real run that *The margin* can play.
CURVE_RUNS = 21
MAP_RUNS = 15
FEW_RUNS = 7
CURVE_ITERATIONS = 20
# Small samples are stacked up to this many numbers, which the processor's cache still holds.
STACKED_NUMBERS = 100_000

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
    first_steps: Runs

    def rates(self) -> NDArray[np.float64]:
        """Return the quartiles, for each τ, of the share of the error that the first step left."""
        left = self.first_steps.errors[..., 1] / self.first_steps.errors[..., 0]
        return np.quantile(left, [0.25, 0.5, 0.75], axis=0)


def seeds_of(experiment: Experiment, n_runs: int) -> tuple[int, ...]:
    return tuple((experiment.seed + i) % N_SEEDS for i in range(n_runs))


def repeat(
    experiment: Experiment,
    taus: tuple[float, ...],
    dimension: int = 2,
    n_runs: int = CURVE_RUNS,
    progress: Progress | None = None,
) -> Runs:
    """Run the experiment on data with a band, from its own seed and from those that follow."""
    seeds = seeds_of(experiment, n_runs)
    weights: list[NDArray] = []
    height = max(1, STACKED_NUMBERS // (experiment.size * (dimension + len(taus))))
    for first in range(0, n_runs, height):
        some = [replace(experiment, seed=seed) for seed in seeds[first : first + height]]
        stack = Draws.stack([draw_sample(one, dimension) for one in some])
        weights.extend(learn(experiment, stack, taus))
        if progress:
            progress(len(weights) / n_runs)
    return Runs(taus, seeds, angle_error(np.array(weights), true_direction(dimension)))


def speed_runs(
    experiment: Experiment,
    dimension: int,
    n_runs: int = CURVE_RUNS,
    progress: Progress | None = None,
) -> Speed:
    whole, one_step = (replace(experiment, iterations=n) for n in (CURVE_ITERATIONS, 1))
    curves = repeat(whole, CURVE_TAUS, dimension, n_runs, progress)
    return Speed(curves, repeat(one_step, RATE_TAUS, dimension, n_runs))


@dataclass(frozen=True)
class Cell:
    """One cell of the map: the median final error, and the settings that replay that run."""

    tau: float
    error: float
    watch: dict[str, Any] | None  # only two dimensions can be shown


def map_row(experiment: Experiment, dimension: int, varied: str, value: Any) -> list[Cell]:
    """Return a cell for each of `MAP_TAUS`, with the setting ``varied`` at ``value``."""
    settings = {**asdict(experiment), "dimension": dimension, varied: value}
    dimension = settings.pop("dimension")
    runs = repeat(Experiment(**settings), MAP_TAUS, dimension, MAP_RUNS)
    return [
        Cell(tau, error, {**settings, "seed": seed, "tau": tau} if dimension == 2 else None)
        for tau, (seed, error) in zip(MAP_TAUS, map(runs.median_run, MAP_TAUS), strict=True)
    ]

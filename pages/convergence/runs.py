"""PMPU over many seeds: how fast the error falls, and where it ends."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pages.margin.experiment import N_SEEDS, SIZES, Experiment, errors

# Both are odd, so that a median is a real run that the player can show.
CURVE_RUNS = 21
MAP_RUNS = 15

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

    def rates(self) -> NDArray[np.float64]:
        """Return the same three, for each τ, of the share of the error that the first step left."""
        return np.quantile(self.errors[..., 1] / self.errors[..., 0], [0.25, 0.5, 0.75], axis=0)

    def median_run(self, tau: float) -> tuple[int, float]:
        """Return the seed whose final error is the median, and that error."""
        final = self.errors[:, self.taus.index(tau), -1]
        middle = np.argsort(final)[len(final) // 2]
        return self.seeds[middle], float(final[middle])


@lru_cache(maxsize=256)
def repeat(
    experiment: Experiment, taus: tuple[float, ...], dimension: int = 2, n_runs: int = CURVE_RUNS
) -> Runs:
    """Run the experiment on data with a band, from its own seed and from those that follow."""
    seeds = tuple((experiment.seed + i) % N_SEEDS for i in range(n_runs))
    found = [errors(replace(experiment, seed=seed), taus, n_features=dimension) for seed in seeds]
    return Runs(taus, seeds, np.array(found))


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

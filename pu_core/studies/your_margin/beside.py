"""What stands beside the paper's run: the other margins, other methods, and each row's reasons."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import product

import numpy as np
from sklearn.base import clone
from threadpoolctl import threadpool_limits

from pu_core.counting.prior import Hidden
from pu_core.elkan_noto import ElkanNoto
from pu_core.errors import InputError, collecting_warnings
from pu_core.penalty import PenaltySVC
from pu_core.plumbing.progress import Progress
from pu_core.retraining import CV_QUANTILES
from pu_core.studies.dots import drivers_of
from pu_core.studies.find import find_positives
from pu_core.studies.your_margin.rounds import Rounds, Sample, run_rounds

_PEERS = {"naive classifier": PenaltySVC("uniform"), "Elkan-Noto": ElkanNoto()}


@dataclass(frozen=True, eq=False)
class Beside:
    """``peers`` are what other methods flag of the sample's rows, if there is a truth to judge by.

    ``hidden`` is the number of positives among its unlabelled rows, if the known ones are a random
    sample of all positives.
    """

    runs: list[Rounds]
    peers: dict[str, np.ndarray]
    hidden: Hidden | None
    drivers: list[str]


def fit_beside(sample: Sample, first: Rounds, progress: Progress) -> Beside:
    settings, runs = list(product(CV_QUANTILES, (False, True))), []
    for setting in settings:
        is_first = setting == (first.model.tau_quantile, first.model.guard)
        runs.append(first if is_first else run_rounds(sample, *setting))
        progress(0.7 * len(runs) / len(settings))
    task, hidden = sample.task, None
    peers = _peers(sample) if sample.truth is not None else {}
    with suppress(InputError):  # A table can be too small for a search, and still be played.
        findings = find_positives(task, progress=lambda done: progress(0.7 + 0.3 * done))
        if (hidden := findings.assumed) and peers:
            peers["default ranking"] = findings.ranks[task.rows] <= findings.n_flagged
    start = first.model.estimators_[0].decision_function
    return Beside(runs, peers, hidden, drivers_of(task, sample.encoder, start, task.X))


def _peers(sample: Sample) -> dict[str, np.ndarray]:
    X, s = sample.X, sample.task.y
    with threadpool_limits(1), collecting_warnings():
        return {name: clone(peer).fit(X, s).predict(X) == 1 for name, peer in _PEERS.items()}

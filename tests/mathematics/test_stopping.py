"""Whoever waits for a fit can stop it."""

import threading

import numpy as np
import pytest
from scipy import sparse
from sklearn.svm import SVC

from pu_core import PMPU, ElkanNoto, PenaltySVC, PMPURetrainer
from pu_core.plumbing.progress import on_heartbeat
from pu_core.plumbing.stopping import fit_stoppably


def stop_at(beat):
    beats = iter(range(beat - 1))
    return on_heartbeat(lambda: next(beats))


@pytest.mark.parametrize(
    ("model", "shape"),
    [
        (PenaltySVC("count"), (600, 5)),
        (PenaltySVC("count"), (600, 900)),
        (PMPURetrainer(), (600, 5)),
        (PMPU(), (600, 5)),
        (ElkanNoto(), (600, 5)),
    ],
    ids=repr,
)
def test_a_fit_beats_between_its_steps(model, shape):
    X = sparse.random_array(shape, density=0.1, rng=0).toarray()
    with stop_at(5), pytest.raises(StopIteration):
        model.fit(X, np.arange(600) % 3 == 0)


def test_a_fit_that_is_one_call_is_left_while_it_runs(monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(SVC, "fit", lambda *arguments, **options: released.wait(20))
    with stop_at(3), pytest.raises(StopIteration):
        PenaltySVC(kernel="rbf").fit([[0], [1]], [0, 1])
    released.set()


def test_its_error_reaches_the_caller():
    with pytest.raises(ValueError, match="gamma"):
        fit_stoppably(SVC(gamma="wide"), [[0], [1]], [0, 1])

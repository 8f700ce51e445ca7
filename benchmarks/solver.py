"""The linear SVM solver against scikit-learn's two, and its growth with the rows."""

import time
import tracemalloc
from functools import partial
from typing import Any

import numpy as np
from sklearn.datasets import load_svmlight_file
from sklearn.svm import SVC, LinearSVC

from benchmarks.data import PUBLIC_DATA, noisy_linear
from pu_core.penalty import PAPER_PENALTIES, PenaltySVC

Row = tuple[str, str, str]


def _seconds(model: Any, X: Any, y: np.ndarray, repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        model.fit(X, y)
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def _objective(model: Any, X: Any, y: np.ndarray) -> float:
    w = np.ravel(np.ones(1) @ model.coef_)
    return w @ w / 2 + model.C * np.maximum(0, 1 - y * (X @ w + model.intercept_[0])).sum()


def _against_peers() -> list[Row]:
    what = ["a9a, C = 1, against `SVC`", 'a9a, five values of C, against `LinearSVC(loss="hinge")`']
    targets = ["60× faster, objective within 10⁻⁴", "5× faster"]
    path = PUBLIC_DATA / "libsvm" / "a9a"
    if not path.exists():
        return [
            (w, t, "not run: libsvm/a9a is missing") for w, t in zip(what, targets, strict=True)
        ]
    X, y = load_svmlight_file(path)
    X.indices, X.indptr = X.indices.astype(np.int32), X.indptr.astype(np.int32)

    def race(ours: list[Any], theirs: list[Any]) -> str:
        quick = sum(_seconds(model, X, y, repeats=3) for model in ours)
        slow = sum(_seconds(model, X, y) for model in theirs)
        gaps = [
            _objective(b, X, y) / _objective(a, X, y) - 1 for a, b in zip(ours, theirs, strict=True)
        ]
        return (
            f"{slow / quick:.1f}× ({quick:.2f} s against {slow:.1f} s); "
            f"the peer's objective differs by {max(gaps, key=abs):+.0e}"
        )

    # The loosest power of ten that brings every objective within 10⁻⁴, so the peer is at its best.
    liblinear = partial(LinearSVC, loss="hinge", tol=0.01, max_iter=10**7, random_state=0)
    found = [
        race([PenaltySVC("uniform")], [SVC(kernel="linear")]),
        race(
            [PenaltySVC("uniform", C) for C in PAPER_PENALTIES],
            [liblinear(C=C) for C in PAPER_PENALTIES],
        ),
    ]
    return list(zip(what, targets, found, strict=True))


def _growth() -> list[Row]:
    seconds, peaks = [], []
    for n in 10**5, 10**6:
        problems = (noisy_linear(n, 20, seed) for seed in range(5))
        seconds.append(np.median([_seconds(PenaltySVC("uniform"), *p, 3) for p in problems]))
        X, y = noisy_linear(n, 20)
        tracemalloc.start()
        PenaltySVC("uniform").fit(X, y)
        peaks.append(tracemalloc.get_traced_memory()[1] / 1e6)
        tracemalloc.stop()
    return [
        (
            "10⁵ to 10⁶ rows × 20, time",
            "at most 15×",
            f"{seconds[1] / seconds[0]:.1f}× ({seconds[0]:.3f} s to {seconds[1]:.2f} s)",
        ),
        (
            "10⁵ to 10⁶ rows × 20, memory",
            "linear",
            f"{peaks[1] / peaks[0]:.1f}× ({peaks[0]:.0f} MB to {peaks[1]:.0f} MB)",
        ),
    ]


def run() -> list[Row]:
    return _against_peers() + _growth()

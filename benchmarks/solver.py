"""The linear SVM solvers against scikit-learn's two, their growth, and how soon a fit can stop."""

import subprocess
import sys
import time
import tracemalloc
import warnings
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import scale
from sklearn.svm import SVC, LinearSVC

from benchmarks.data import PUBLIC_DATA, noisy_linear
from pu_core.penalty import PAPER_PENALTIES, PenaltySVC, penalties
from pu_core.plumbing.progress import on_heartbeat
from pu_core.retraining import PMPURetrainer
from pu_core.solvers.gram import as_matrix
from pu_core.tables.formats.libsvm import parse_libsvm

Row = tuple[str, str, str]


def _seconds(model: Any, X: Any, y: np.ndarray, repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        model.fit(X, y)
        times.append(time.process_time() - start)
    return float(np.median(times))


def _objective(model: Any, X: Any, y: np.ndarray, cost: Any) -> float:
    w = np.ravel(np.ones(1) @ model.coef_)
    return w @ w / 2 + np.sum(cost * np.maximum(0, 1 - y * (X @ w + model.intercept_[0])))


def _against_peers() -> list[Row]:
    what = ["a9a, C = 1, against `SVC`", 'a9a, five values of C, against `LinearSVC(loss="hinge")`']
    targets = ["60× faster, objective within 10⁻⁴", "5× faster"]
    path = PUBLIC_DATA / "libsvm" / "a9a"
    if not path.exists():
        return [
            (w, t, "not run: libsvm/a9a is missing") for w, t in zip(what, targets, strict=True)
        ]
    X, y = parse_libsvm(path.read_bytes())

    def race(ours: list[Any], theirs: list[Any]) -> str:
        quick = sum(_seconds(model, X, y, repeats=3) for model in ours)
        slow = sum(_seconds(model, X, y) for model in theirs)
        gaps = [
            _objective(b, X, y, a.C) / _objective(a, X, y, a.C) - 1
            for a, b in zip(ours, theirs, strict=True)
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


def _generated(odds: np.ndarray, n: int = 20_000) -> tuple[Any, np.ndarray]:
    """Twenty values a row, in columns drawn by ``odds``: 5 MB as a LIBSVM file."""
    rng = np.random.default_rng(1)
    places = np.arange(20 * n) // 20, rng.choice(len(odds), 20 * n, p=odds / odds.sum())
    X = sparse.csr_array((rng.random(20 * n), places), shape=(n, len(odds)))
    return X, scale(X @ rng.normal(size=len(odds))) + 0.3 * rng.normal(size=n) > 1


def _wide_problems() -> Iterator[tuple[str, Any]]:
    yield "20,000 × 50,000, columns equally common", _generated(np.ones(50_000))
    yield "20,000 × 50,000, as common as words are", _generated(1 / np.arange(10, 50_010))
    sms, rcv1 = PUBLIC_DATA / "tables" / "sms_spam.csv", PUBLIC_DATA / "pmpu" / "rcv1_small.dat"
    table = pd.read_csv(sms, encoding="latin-1") if sms.exists() else None
    for name, most in ("1,000 words", 1000), ("every word", None):
        words = TfidfVectorizer(max_features=most).fit_transform
        found = None if table is None else (words(table["text"]), table["type"] == "spam")
        yield f"SMS spam, TF-IDF of {name}", found
    text = rcv1.read_bytes().replace(b"|f", b"") if rcv1.exists() else None
    yield "rcv1_small", text and parse_libsvm(text)


def _wide_race(X: Any, y: np.ndarray) -> str:
    """Twelve fits: three values of C, two ratios, and with or without four dense columns."""
    dense = scale(np.random.default_rng(0).normal(size=(len(y), 4)) + np.outer(y, [0.3, 0.3, 0, 0]))
    forms, times, excess = [as_matrix(X), as_matrix(sparse.hstack([X, dense]))], [], []
    for rows, C, ratio in product(forms, (0.01, 1, 100), (1, 6)):
        C_pos, C_neg = penalties(C, ratio)
        ours = PenaltySVC(ratio, C)
        peer = LinearSVC(loss="hinge", class_weight={1: C_pos, -1: C_neg}, random_state=0)
        with warnings.catch_warnings(action="ignore"):  # The peer often gives up at a large C.
            times.append(_seconds(ours, rows, y, 3) / _seconds(peer, rows, y, 3))
        cost = np.where(y > 0, C_pos, C_neg)
        excess.append(_objective(ours, rows, y, cost) / _objective(peer, rows, y, cost) - 1)
    return (
        f"median {np.median(times):.1f}×, worst {max(times):.1f}×; "
        f"objective {min(excess):+.2%} to {max(excess):+.2%}"
    )


def _wide() -> list[Row]:
    return [
        (
            f'{name}, against `LinearSVC(loss="hinge")`',
            "at most 3× its time, objective at most +0.1%",
            _wide_race(found[0], np.where(found[1] > 0, 1, -1)) if found else "not run: no file",
        )
        for name, found in _wide_problems()
    ]


def _beside_busy_processes() -> list[Row]:
    """BLAS has its default threads here, which must wait for the cores."""
    with ExitStack() as stack:
        for _ in range(2):
            busy = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(busy.kill)
        times = []
        for odds in np.ones(50_000), 1 / np.arange(10, 50_010):
            X, y = _generated(odds)
            peer = LinearSVC(loss="hinge", random_state=0)
            with warnings.catch_warnings(action="ignore"):
                ours = _seconds(PenaltySVC(1), X, y, 5)
                times.append(ours / _seconds(peer, as_matrix(X), y, 5))
    what = "Both tables of 20,000 × 50,000 at C = 1 beside two busy processes, against `LinearSVC`"
    return [(what, "at most 2× its CPU time", " and ".join(f"{ratio:.1f}×" for ratio in times))]


def _longest_silence(model: Any, X: Any, y: np.ndarray) -> float:
    beats = [time.perf_counter()]
    with on_heartbeat(lambda: beats.append(time.perf_counter())):
        model.fit(X, y)
    return np.diff([*beats, time.perf_counter()]).max()


def _stopping() -> list[Row]:
    silences = {
        "wide": _longest_silence(PenaltySVC(), *_generated(np.ones(50_000), 200_000)),
        "tall": _longest_silence(PenaltySVC(), *noisy_linear(10**6, 20)),
        "RBF": _longest_silence(PenaltySVC("count", kernel="rbf"), *noisy_linear(15_000, 20)),
        "retraining": _longest_silence(PMPURetrainer(n_rounds=2), *noisy_linear(10**6, 20)),
    }
    found = ", ".join(f"{name} {seconds:.2f} s" for name, seconds in silences.items())
    return [("The longest stretch of a large fit in which it cannot be stopped", "2 s", found)]


def run() -> list[Row]:
    return _against_peers() + _wide() + _beside_busy_processes() + _growth() + _stopping()

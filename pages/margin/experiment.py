"""The paper's Figure 1: one sample, with and without its band, learnt at many τ at once.

All runs of a seed share the points, the start and each iteration's draw, so they differ only
through τ. Known positives are drawn apart from the unlabelled points, so that they set the start
and nothing else.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import streamlit as st
from numpy.typing import ArrayLike, NDArray

from pu_core.plumbing.progress import heartbeat
from pu_core.pmpu import angle_error, fit_start, normalise, update
from pu_core.toys import positive_heights, survives, tilted_direction, true_direction

TAUS = np.arange(31) / 10
SIZES = (100, 200, 500, 1000, 2000, 5000, 10_000)
N_SEEDS = 1000


@dataclass(frozen=True)
class Experiment:
    """Everything that fixes the runs, but the data's τ."""

    size: int = 2000  # unlabelled points, before any are removed
    known: int = 10
    noise: float = 0.0
    start: int | None = 40  # degrees off; None fits it to the known positives
    share: float = 0.75
    iterations: int = 30
    seed: int = 0
    learner_tau: float | None = None  # None is the data's τ
    retrain: bool = False  # plain retraining in place of PMPU's update
    balanced: bool = False  # open the band by lifting the positives, so that none is lost


@dataclass(frozen=True)
class Draws:
    """An experiment's random draws."""

    points: NDArray[np.float64]  # (size, d), unlabelled
    spared: NDArray[np.bool_]  # (size,), the points that noise lets stay in the band
    known: NDArray[np.float64]  # (known, d), positives of the plain Gaussian
    known_quantiles: NDArray[np.float64]  # (known,), from which their heights follow at any τ
    drawn: NDArray[np.bool_]  # (iterations, size), the points that each iteration samples
    start: NDArray[np.float64]  # (d,)

    @staticmethod
    def stack(samples: Sequence["Draws"]) -> "Draws":
        """Return several samples as one, with a leading axis, so that they are learnt at once."""
        parts = zip(*(vars(sample).values() for sample in samples), strict=True)
        return Draws(*(np.stack(part) if len(part) > 1 else part[0][None] for part in parts))


def draw_sample(experiment: Experiment, n_features: int = 2) -> Draws:
    """Draw each part from a stream of its own, so that no setting disturbs another part."""
    e = experiment
    points, noise, known, heights = np.random.default_rng(e.seed).spawn(4)
    # A wandering run magnifies rounding until it shows. Sums of points on this grid are exact, so
    # a run is the same whichever others it is computed with.
    unlabelled = points.normal(0, 2**20, (e.size, n_features))
    np.rint(unlabelled, out=unlabelled)
    unlabelled *= 2**-20
    quantiles = 1 - heights.random(e.known)
    positives = known.standard_normal((e.known, n_features))
    positives[:, -1] = positive_heights(quantiles, 0, 0)
    if e.start is None:
        start = fit_start(positives, unlabelled, np.random.RandomState(e.seed))
    else:
        start = tilted_direction(e.start, n_features)
    bits = _drawn(seed=e.seed, size=e.size, share=e.share, iterations=e.iterations)
    drawn = np.unpackbits(bits, axis=-1, count=e.size).view(bool)
    return Draws(unlabelled, noise.random(e.size) < e.noise, positives, quantiles, drawn, start)


@st.cache_resource(max_entries=4000, show_spinner=False)
def _drawn(*, seed: int, size: int, share: float, iterations: int) -> NDArray[np.uint8]:
    """Return each iteration's points as bits. They are slow to choose, and small to keep."""
    rng = np.random.default_rng(seed).spawn(5)[-1]
    drawn = np.zeros((iterations, size), dtype=bool)
    for row in drawn:
        row[rng.choice(size, max(1, round(share * size)), replace=False)] = True
    return np.packbits(drawn, axis=-1)


def known_heights(experiment: Experiment, sample: Draws, taus: NDArray) -> NDArray[np.float64]:
    """Return the heights of the known positives in the data with a band, shape (taus, known)."""
    if experiment.balanced:
        return sample.known[:, -1] + taus[:, None]
    return positive_heights(sample.known_quantiles, taus[:, None], experiment.noise)


def learn(experiment: Experiment, sample: Draws, taus: ArrayLike, band: bool = True) -> NDArray:
    """Return the directions, shape (taus, iterations + 1, d), on data with or without its band.

    A stack of samples adds its leading axis.
    """
    taus = np.asarray(taus, dtype=float)
    own = experiment.learner_tau
    learner_taus = taus if own is None else np.full(len(taus), own)

    def iterate(X: NDArray, tau: NDArray, kept: NDArray | None = None) -> NDArray:
        weights = [np.repeat(sample.start[..., None, :], len(tau), axis=-2)]
        for t in range(experiment.iterations):
            heartbeat()
            if X.ndim == 2 and len(tau) > X.shape[1]:  # enough runs to repay copying the sample
                places = np.flatnonzero(sample.drawn[t])
                rows, present = X.take(places, 0), None if kept is None else kept.take(places, 1)
            else:
                drawn = sample.drawn[..., None, t, :]
                rows, present = X, drawn if kept is None else drawn & kept
            w = weights[-1]
            weights.append(
                retrain(w, rows, present) if experiment.retrain else update(w, rows, tau, present)
            )
        return np.stack(weights, axis=-2)

    X, height = sample.points, np.ascontiguousarray(sample.points[..., -1])
    if not band:
        # The data are the same at every τ, and to plain retraining so is the learner.
        used_taus = np.zeros(len(taus)) if experiment.retrain else learner_taus
        distinct, which = np.unique(used_taus, return_inverse=True)
        return iterate(X, distinct)[..., which, :, :]
    if not experiment.balanced:
        kept = survives(height[..., None, :], taus[:, None], sample.spared[..., None, :])
        return iterate(X, learner_taus, kept)
    lift = ((height >= 0) & ~sample.spared)[..., None] * true_direction(X.shape[-1])
    lifted = [iterate(X + tau * lift, learner_taus[[i]]) for i, tau in enumerate(taus)]
    return np.concatenate(lifted, axis=-3)


def errors(
    experiment: Experiment, taus: ArrayLike, band: bool = True, n_features: int = 2
) -> NDArray[np.float64]:
    """Return the angle errors in degrees, shape (taus, iterations + 1)."""
    weights = learn(experiment, draw_sample(experiment, n_features), taus, band)
    return angle_error(weights, true_direction(n_features))


def retrain(w: NDArray, X: NDArray, present: NDArray | None = None) -> NDArray[np.float64]:
    """Return the direction of an SVM fitted to the labels that ``w`` itself gives ``X``.

    The SVM is ``LinearSVC(C=1, fit_intercept=False)``, solved here by Newton's method so that a
    stack of runs advances at once. Shapes are as for `pu_core.pmpu.update`.
    """
    m, d = X.shape[-2:]
    outer = (X[..., None] * X[..., None, :]).reshape(*X.shape[:-1], d * d)
    y = np.where(w @ X.mT >= 0, 1.0, -1.0)
    fitted = w * m ** (1 / 3)  # about the length that it will have
    active = np.zeros(0)
    for _ in range(50):
        in_margin = y * (fitted @ X.mT) < 1
        if present is not None:
            in_margin &= present
        if np.array_equal(in_margin, active):
            break
        active = in_margin
        hessian = np.eye(d) / 2 + (active.astype(float) @ outer).reshape(*w.shape, d)
        fitted = np.linalg.solve(hessian, ((active * y) @ X)[..., None])[..., 0]
    return normalise(np.where(fitted.any(axis=-1, keepdims=True), fitted, w))

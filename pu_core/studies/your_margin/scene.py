"""The JSON that ``your_margin.js`` draws: every run's scores and counts, round by round."""

from typing import Any

import numpy as np

from pu_core.plumbing.sampling import Indices, in_class_shares
from pu_core.retraining import CV_QUANTILES, PMPURetrainer
from pu_core.studies.confusion import Confusion
from pu_core.studies.dots import MOST_DRAWN, Plane, names_of, score_range
from pu_core.studies.packing import pack_bytes
from pu_core.studies.your_margin.rounds import N_ROUNDS, Position, Runs, band_of, fit_runs, svm_at
from pu_core.studies.your_margin.sample import Sample


def scene(sample: Sample, runs: Runs, cells: bool = True) -> dict[str, Any]:
    """Without ``cells``, it holds nothing of a row but its scores and its class."""
    task, plane = sample.task, Plane.of(sample.task) if cells else None
    drawn = in_class_shares(task.y, MOST_DRAWN, at_least=200)  # Here alone is a class favoured.
    # 0 for a known positive, 2 for a row that is known to be negative, and 1 for any other.
    kinds = 1 - task.y + (0 if sample.truth is None else 1 - sample.truth)
    return {
        "revision": task.fingerprint,
        "quantiles": CV_QUANTILES,
        "runs": [_run(sample, model, drawn, plane) for model in runs.values()],
        "kinds": kinds[drawn].tolist(),
        "totals": np.bincount(kinds, minlength=3).tolist(),
        "hasTruth": sample.truth is not None,
        "names": names_of(task, drawn) if cells else [],
        "plane": plane and plane.drawing(drawn),
    }


def whole_scene(sample: Sample, runs: Runs, at: Position, cells: bool) -> dict[str, Any]:
    """Return the scene with every run fitted, for a file that has no server to ask."""
    return {**scene(sample, runs if len(runs) > 1 else fit_runs(sample), cells), "settings": at}


def _run(sample: Sample, model: PMPURetrainer, drawn: Indices, plane: Plane | None) -> dict:
    def by_round(X: Any) -> np.ndarray:
        return np.array([svm_at(model, t).decision_function(X) for t in range(N_ROUNDS + 1)])

    scores = by_round(sample.X)
    low, high = np.transpose([score_range(row) for row in scores[:, drawn]])
    # Ten runs draw 600,000 scores, so each is one byte: its place across the picture.
    steps = np.linspace(np.arcsinh(low.min()), np.arcsinh(high.max()), 257)[1:-1]
    pools = scores[:, sample.unlabelled]
    return {
        "quantile": model.tau_quantile,
        "guard": model.guard,
        "tau": model.tau_,
        "range": [low.min(), high.max()],
        "places": pack_bytes(np.digitize(np.arcsinh(scores[:, drawn]), steps)),
        "lines": plane and plane.line(sample.encoder, lambda X: by_round(X).T),
        "rounds": [_round(sample, pool, band_of(model, pools[0], pool)) for pool in pools],
    }


def _round(sample: Sample, pool: np.ndarray, band: tuple[float, float]) -> dict[str, Any]:
    truth = sample.truth
    return {
        "band": band,
        "given": np.bincount(np.digitize(pool, band), minlength=3).tolist(),
        "flagged": int(np.sum(pool > 0)),
        "f1": None if truth is None else Confusion.of(truth[sample.unlabelled], pool).f1,
    }

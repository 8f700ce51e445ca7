"""The JSON that ``your_margin.js`` draws: every run's scores and counts, round by round."""

from typing import Any, NamedTuple

import numpy as np

from pu_core.retraining import CV_QUANTILES, PMPURetrainer
from pu_core.studies.confusion import Confusion
from pu_core.studies.dots import Plane, names_of, score_range
from pu_core.studies.packing import pack_bytes
from pu_core.studies.your_margin import rounds
from pu_core.studies.your_margin.sample import Sample


class Position(NamedTuple):
    """Where the picture's controls stand. ``tau`` is the quantile."""

    tau: float = rounds.PAPERS_QUANTILE
    guard: bool = True
    round: int = rounds.N_ROUNDS
    reveal: bool = True


def scene(sample: Sample, runs: rounds.Runs, cells: bool = True) -> dict[str, Any]:
    """Without ``cells``, it holds nothing of a row but its scores and its class."""
    task, drawn, truth = sample.task, sample.drawn, sample.truth
    plane = Plane.of(task) if cells else None
    lanes = {"known positives": task.y, "unlabelled rows": sample.unlabelled}
    if truth is not None:
        lanes |= {"hidden positives": truth - task.y, "negatives": 1 - truth}
    return {
        "revision": task.fingerprint,
        "quantiles": CV_QUANTILES,
        "runs": [_run(sample, model, plane) for model in runs.values()],
        "totals": {name: int(rows.sum()) for name, rows in lanes.items()},
        "known": task.y[drawn].tolist(),
        "truth": None if truth is None else truth[drawn].tolist(),
        "names": names_of(task, drawn) if cells else [],
        "plane": plane and plane.drawing(drawn),
    }


def whole_scene(sample: Sample, runs: rounds.Runs, at: Position, cells: bool) -> dict[str, Any]:
    """Return the scene with every run fitted, for a file that has no server to ask."""
    runs = runs if len(runs) > 1 else rounds.fit_runs(sample)
    return {**scene(sample, runs, cells), "settings": at._asdict()}


def _run(sample: Sample, model: PMPURetrainer, plane: Plane | None) -> dict[str, Any]:
    times = range(rounds.N_ROUNDS + 1)
    scorers = [rounds.svm_at(model, t).decision_function for t in times]
    scores = np.array([score(sample.X) for score in scorers])
    low, high = np.transpose([score_range(row) for row in scores[:, sample.drawn]])
    # Ten runs draw 600,000 scores, so each is one byte: its place across the picture.
    steps = np.linspace(np.arcsinh(low.min()), np.arcsinh(high.max()), 257)[1:-1]
    return {
        "quantile": model.tau_quantile,
        "guard": model.guard,
        "tau": model.tau_,
        "range": [low.min(), high.max()],
        "places": pack_bytes(np.digitize(np.arcsinh(scores[:, sample.drawn]), steps)),
        "lines": plane and [plane.line(sample.encoder, score) for score in scorers],
        "rounds": [_round(sample, scores[t], rounds.band_at(sample, model, t)) for t in times],
    }


def _round(sample: Sample, scores: np.ndarray, band: tuple[float, float]) -> dict[str, Any]:
    pool, truth = scores[sample.unlabelled], sample.truth
    return {
        "band": band,
        "given": np.bincount(np.digitize(pool, band), minlength=3).tolist(),
        "flagged": int(np.sum(pool > 0)),
        "f1": None if truth is None else Confusion.of(truth[sample.unlabelled], pool).f1,
    }

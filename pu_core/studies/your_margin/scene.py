"""The JSON that ``your_margin.js`` draws: every run's scores and counts, round by round."""

from typing import Any, NamedTuple

import numpy as np

from pu_core.studies.dots import names_of, score_range
from pu_core.studies.packing import pack_bytes
from pu_core.studies.plane import Plane
from pu_core.studies.your_margin.rounds import N_ROUNDS, PAPERS_QUANTILE, Run, Runs, fit_all_runs
from pu_core.studies.your_margin.sample import Sample


class Position(NamedTuple):
    """Where the picture's controls stand. ``tau`` is the quantile."""

    tau: float = PAPERS_QUANTILE
    guard: bool = True
    round: int = N_ROUNDS
    reveal: bool = True


def scene(sample: Sample, runs: Runs, cells: bool = True) -> dict[str, Any]:
    """Without ``cells``, it holds nothing of a row but its scores and its class."""
    task, drawn, truth = sample.task, sample.drawn, sample.truth
    plane = Plane.of(task) if cells else None
    lanes = {"known positives": task.y, "unlabelled rows": sample.unlabelled}
    if truth is not None:
        lanes |= {"hidden positives": truth - task.y, "negatives": 1 - truth}
    return {
        "revision": task.fingerprint,
        "runs": [
            {"quantile": quantile, "guard": guard, **_run(run, sample, plane)}
            for (quantile, guard), run in runs.by_setting.items()
        ],
        "totals": {name: int(rows.sum()) for name, rows in lanes.items()},
        "known": task.y[drawn].tolist(),
        "truth": None if truth is None else truth[drawn].tolist(),
        "names": names_of(task, drawn) if cells else [],
        "reasons": runs.reasons if cells else None,
        "plane": plane and plane.drawing(drawn),
    }


def whole_scene(sample: Sample, runs: Runs, position: Position, cells: bool) -> dict[str, Any]:
    """Return the scene with every run fitted, for a file that has no server to ask."""
    runs = runs if len(runs.by_setting) > 1 else fit_all_runs(sample)
    return {**scene(sample, runs, cells), "settings": position._asdict()}


def _run(run: Run, sample: Sample, plane: Plane | None) -> dict[str, Any]:
    scores = np.array([at.drawn_scores for at in run.rounds])
    lows, highs = zip(*map(score_range, scores), strict=True)
    ends = min(lows), max(highs)
    # Ten runs hold 600,000 scores, so each is one byte: its place across the picture.
    steps = np.linspace(np.arcsinh(ends[0]), np.arcsinh(ends[1]), 257)[1:-1]
    scorers = (at.svm.decision_function for at in run.rounds)
    return {
        "tau": run.tau,
        "range": ends,
        "places": pack_bytes(np.digitize(np.arcsinh(scores), steps)),
        "bands": np.round([at.band for at in run.rounds], 4).tolist(),
        "lines": plane and [plane.line(sample.encoder, score) for score in scorers],
        "given": [at.n_pseudo_labels for at in run.rounds],
        "flagged": [at.n_flagged for at in run.rounds],
        "f1": [at.f1 for at in run.rounds],
    }

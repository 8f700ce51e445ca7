"""The free play's points, and the three learners' fits to them, as frames for the picture.

A frame is the points as labelled, with one learner's answer on them.
"""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from pu_core.elkan_noto import ElkanNoto
from pu_core.errors import collecting_warnings
from pu_core.retraining import PMPURetrainer
from pu_core.shapes import EXTENT, GRID_X, GRID_Y, NeighbourVote, make_shapes, with_labels
from pu_core.studies.confusion import Confusion
from pu_core.studies.packing import pack_bytes, pack_floats
from pu_core.toys import Toy

Frame = dict[str, Any]
# How a point is drawn. probability_map.js lists them in the same order, from bottom to top.
UNLABELLED, NEGATIVE, ALARM, MISSED, POSITIVE = range(5)
MAX_DRAWN = 300
LEAST_OF_A_CLASS = 10  # so that at any share some positives are hidden
ROUNDS = 8
GRID = np.stack(np.meshgrid(GRID_X, GRID_Y), axis=-1).reshape(-1, 2)

_DRAWN = re.compile(r"([pn])(-?[0-9](?:\.[0-9]{1,2})?)y(-?[0-9](?:\.[0-9]{1,2})?)")
# The picture fills in the round.
_PYTHON = """from sklearn.metrics import f1_score
from pu_core import ElkanNoto, NeighbourVote, PMPURetrainer, make_shapes

{data}
vote = NeighbourVote()
retrainer = PMPURetrainer(
    NeighbourVote(class_weight={vote.class_weight!r}),
    tau_quantile={scene.tau}, n_rounds=$round, guard={scene.guard}, random_state={scene.seed},
)
learners = {{"Naive": vote, "Elkan-Noto": ElkanNoto(vote, cv=3), "PMPU retraining": retrainer}}
for name, model in learners.items():
    flags, hidden = model.fit(X, s).predict(X[s == 0]), y_true[s == 0]
    print(name, f"F1 {{f1_score(hidden, flags):.2f}}: finds", flags @ hidden, "of", sum(hidden))"""


@dataclass(frozen=True)
class Scene:
    """All that decides the points and the fits. The names are parameters of the page's link."""

    shape: str = "moons"
    gap: float = 0.7  # from 0, where the classes overlap, to 1
    labelled: float = 0.4  # the share of the positives
    obvious: bool = False
    tau: float = 0.25  # a quantile of the positive scores
    guard: bool = False
    seed: int = 0
    drawing: str = ""
    weighted: bool = False  # whether each round of PMPU retraining has count weights


def parse_drawing(text: str) -> tuple[np.ndarray, np.ndarray]:
    """Return X and the classes of points such as "p1.5y-2_n0y1": a positive, then a negative."""
    points = [_DRAWN.fullmatch(point) for point in text.split("_")] if text else []
    table = np.reshape([(float(p[2]), float(p[3]), p[1] == "p") for p in points if p], (-1, 3))
    if not all(points) or len(table) > MAX_DRAWN or np.any(np.abs(table[:, :2]) > EXTENT):
        raise ValueError(text)
    return table[:, :2], table[:, 2].astype(int)


def points_of(scene: Scene) -> Toy:
    """Return X (n, 2), what is observed (s, 1 for a known positive) and the hidden class."""
    share, obvious, seed = scene.labelled, scene.obvious, scene.seed
    if scene.shape == "drawn":
        return with_labels(*parse_drawing(scene.drawing), share, obvious, seed)
    return make_shapes(
        scene.shape, gap=scene.gap, labelled=share, obvious=obvious, random_state=seed
    )


def frame(y_true: np.ndarray, s: np.ndarray | None, probability: np.ndarray | None = None) -> Frame:
    """``s`` is None if every label is known. ``probability`` is of the points, then of ``GRID``."""
    known = y_true if s is None else s
    marks = np.where(known, POSITIVE, NEGATIVE if s is None else UNLABELLED)
    if probability is None:
        return {"marks": pack_bytes(marks)}
    score, surface = probability[: len(y_true)] - 0.5, probability[len(y_true) :]
    # A mistake gives away the class that the learner could not see.
    mistaken = (marks == UNLABELLED) & ((score > 0) != y_true)
    marks = np.where(mistaken, np.where(y_true, MISSED, ALARM), marks)
    asked = slice(None) if s is None else s == 0
    counts = Confusion.of(y_true[asked], score[asked])
    answer = {"found": counts.tp, "hidden": counts.tp + counts.fn, "alarms": counts.fp}
    shading = pack_bytes(np.round(255 * surface))
    return {"marks": pack_bytes(marks), "surface": shading, "answer": {**answer, "f1": counts.f1}}


def learner_frames(scene: Scene) -> dict[str, Any]:
    """Return the points, and each learner's frames: one, or for PMPU one a round."""
    X, s, y_true = points_of(scene)
    points = pack_floats(X)
    if np.bincount(y_true, minlength=2).min() < LEAST_OF_A_CLASS:
        waiting = dict.fromkeys(["naive", "elkan_noto", "pmpu"], (frame(y_true, None),))
        return {"points": points, "python": "# Draw more points first.", **waiting}
    vote = NeighbourVote("balanced" if scene.weighted else None)
    retrainer = PMPURetrainer(
        vote, tau_quantile=scene.tau, n_rounds=ROUNDS, guard=scene.guard, random_state=scene.seed
    )
    # The picture itself shows what they would warn of: a collapse, or labels on most points.
    with collecting_warnings():
        retrainer.fit(X, s)
        elkan_noto = ElkanNoto(NeighbourVote(), cv=3).fit(X, s)  # it holds the naive learner
    places = np.r_[X, GRID]
    # The start fits the known positives against as many others. Each round adds its guesses.
    known, guessed = int(s.sum()), retrainer.trajectory_.n_pseudo_labels.tolist()
    sizes = [[min(known, len(s) - known), known], *([no, known + yes] for no, yes in guessed)]
    rounds = retrainer.staged_decision_function(places)
    return {
        "points": points,
        "python": _PYTHON.format(data=_data_in_python(scene), scene=scene, vote=vote),
        "naive": [frame(y_true, s, elkan_noto.estimator_.predict_proba(places)[:, 1])],
        "elkan_noto": [frame(y_true, s, elkan_noto.predict_proba(places)[:, 1])],
        "pmpu": [frame(y_true, s, (score + 1) / 2) for score in rounds],
        "classSizes": sizes,
        "tau": retrainer.tau_,
        "labelFrequency": elkan_noto.label_frequency_,
    }


def _data_in_python(scene: Scene) -> str:
    if scene.shape == "drawn":
        arrays = points_of(scene)._asdict().items()
        lines = (f"{name} = np.array({values.tolist()})" for name, values in arrays)
        return "\n".join(["import numpy as np", *lines])
    return (
        f'X, s, y_true = make_shapes("{scene.shape}", gap={scene.gap}, labelled={scene.labelled}, '
        f"obvious={scene.obvious}, random_state={scene.seed})"
    )

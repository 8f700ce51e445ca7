"""Points of two classes in several shapes, and which of the positives have a label."""

import re
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

EXTENT = np.array([3.2, 2.4])  # points lie within ± this
POSITIVES, NEGATIVES = 100, 200
MAX_DRAWN = 300
LEAST_OF_A_CLASS = 10  # so that at any share some positives are hidden
LEAST_KNOWN = 2  # Elkan and Noto hold one out

_DRAWN = re.compile(r"([pn])(-?[0-9](?:\.[0-9]{1,2})?)y(-?[0-9](?:\.[0-9]{1,2})?)")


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


def parse_drawing(text: str) -> tuple[np.ndarray, np.ndarray]:
    """Return X and the classes of points such as "p1.5y-2_n0y1": a positive, then a negative."""
    rows = []
    for point in text.split("_") if text else []:
        if not (match := _DRAWN.fullmatch(point)):
            raise ValueError(point)
        rows.append([float(match[2]), float(match[3]), match[1] == "p"])
    table = np.reshape(rows, (-1, 3))
    if len(table) > MAX_DRAWN or np.any(np.abs(table[:, :2]) > EXTENT):
        raise ValueError(text)
    return table[:, :2], table[:, 2].astype(int)


def points_of(scene: Scene) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return X (n, 2), what is observed (s, 1 for a known positive) and the hidden class."""
    X, y_true = parse_drawing(scene.drawing) if scene.shape == "drawn" else _generate(scene)
    positives = np.flatnonzero(y_true)
    if scene.obvious:
        # The obvious cases are those that look least like any negative.
        turn = -cdist(X[positives], X[y_true == 0]).min(axis=1, initial=np.inf)
    else:
        turn = np.random.default_rng([scene.seed, 1]).random(len(positives))
    known = max(LEAST_KNOWN, round(scene.labelled * len(positives)))
    s = np.zeros_like(y_true)
    s[positives[np.argsort(turn)[:known]]] = 1
    return X, s, y_true


def _generate(scene: Scene) -> tuple[np.ndarray, np.ndarray]:
    """Draw the same random numbers at every gap, so that its slider only moves the points."""
    rng = np.random.default_rng([scene.seed, 0])
    y_true = np.repeat([1, 0], [POSITIVES, NEGATIVES])
    side, gap = 2 * y_true[:, None] - 1, scene.gap
    noise, angle = rng.standard_normal((len(side), 2)), np.pi * rng.random(len(side))
    if scene.shape == "blobs":
        X = side * np.array([1, 0.35]) * (0.4 + 1.3 * gap) + noise * [0.48, 0.6]
    elif scene.shape == "moons":
        arc = 1.8 * np.c_[np.cos(angle), np.sin(angle)]
        X = side * (arc + np.array([-0.9, 1.3 * gap - 1.35])) + 0.17 * noise
    else:
        radius = np.where(side > 0, 1.0 - 0.4 * gap, 1.2 + 0.8 * gap)
        X = radius * np.c_[1.25 * np.cos(2 * angle), np.sin(2 * angle)] + 0.17 * noise
    return X.clip(-EXTENT, EXTENT).round(2), y_true

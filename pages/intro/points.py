"""The points of the free play: a ready-made shape, or those that the visitor has drawn."""

import re
from dataclasses import dataclass

import numpy as np

from pu_core.shapes import EXTENT, make_shapes, with_labels
from pu_core.toys import Toy

MAX_DRAWN = 300
LEAST_OF_A_CLASS = 10  # so that at any share some positives are hidden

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

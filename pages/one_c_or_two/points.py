"""Two clouds of points that a visitor edits, and an SVM for each rule fitted to them."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtr, ndtri

from pu_core.penalty import PenaltySVC, fit_rules
from pu_core.studies.confusion import Confusion

EXTENT = np.array([7.0, 4.5])  # points lie within ± this
MAX_CLASS_SIZE = 200
MAX_ADDED = 200
FRESH_ROWS = 3000
# Fixed, so that moving one point does not change the kernel for all the others.
RBF_GAMMA = 0.25

_EDIT = re.compile(r"d([0-9]{1,3})|([pn])(-?[0-9](?:\.[0-9]{1,2})?)y(-?[0-9](?:\.[0-9]{1,2})?)")


@dataclass(frozen=True)
class Settings:
    """Everything that decides the picture. The names are the parameters of the page's link."""

    positives: int = 15
    negatives: int = 105
    positive_spread: float = 1.8
    negative_spread: float = 1.8
    gap: float = 3.6  # between the centres
    C: float = 1.0
    kernel: str = "linear"
    rule: str = "density"  # whose margins are shown: one of the three, or "free"
    ratio: float = 1.0  # of the free rule
    seed: int = 0
    edits: str = ""


@dataclass(frozen=True)
class Points:
    """``X`` (n, 2), ``y`` of 1 or 0, and each point's place in the drawn sample (−1 if added)."""

    X: np.ndarray
    y: np.ndarray
    origin: np.ndarray


@dataclass(frozen=True)
class Fit:
    model: PenaltySVC
    fresh: Confusion


def parse_edits(text: str) -> tuple[list[int], np.ndarray]:
    """Return the drawn points that were deleted, and rows (x₁, x₂, class) that were added.

    Edits are joined by "_". "d7" deletes drawn point 7, and "p1.5y-2" or "n1.5y-2" adds a
    positive or a negative at (1.5, −2). Moving a point is one of each.
    """
    deleted, added = [], []
    for edit in text.split("_") if text else []:
        if not (match := _EDIT.fullmatch(edit)):
            raise ValueError(edit)
        if match[1]:
            deleted.append(int(match[1]))
        else:
            added.append([float(match[3]), float(match[4]), match[2] == "p"])
    rows = np.reshape(added, (-1, 3))
    if len(rows) > MAX_ADDED or np.any(np.abs(rows[:, :2]) > EXTENT):
        raise ValueError(text)
    return deleted, rows


def points_of(settings: Settings) -> Points:
    """Return the sample that ``settings`` describe, with their edits made."""
    X, y = _draw(settings, settings.positives, settings.negatives, stream=0)
    deleted, added = parse_edits(settings.edits)
    kept = np.setdiff1d(np.arange(len(y)), deleted)
    return Points(
        np.r_[X[kept].round(2), added[:, :2]],
        np.r_[y[kept], added[:, 2].astype(int)],
        np.r_[kept, np.full(len(added), -1)],
    )


def fits_of(settings: Settings, points: Points) -> dict[str, Fit]:
    """Fit the three rules and the free one, and score them on points that they have not seen.

    With a class missing there is nothing to fit, and the result is empty.
    """
    if len(set(points.y)) < 2:
        return {}
    share = settings.positives / (settings.positives + settings.negatives)
    positives = round(FRESH_ROWS * share)
    X, y = _draw(settings, positives, FRESH_ROWS - positives, stream=1)

    options: dict[str, Any] = {"kernel": settings.kernel, "gamma": RBF_GAMMA}
    models = fit_rules(points.X, points.y, settings.C, **options)
    models["free"] = PenaltySVC(settings.ratio, settings.C, **options).fit(points.X, points.y)
    return {
        rule: Fit(model, Confusion.of(y, model.decision_function(X)))
        for rule, model in models.items()
    }


def _draw(
    settings: Settings, positives: int, negatives: int, stream: int
) -> tuple[np.ndarray, np.ndarray]:
    """Draw two round Gaussian clouds, cut off at the edge of the picture.

    Each class has its own random numbers, so a slider adds points or stretches them
    and never reshuffles them.
    """
    clouds = []
    right = np.array([settings.gap / 2, 0])
    classes = [
        (positives, right, settings.positive_spread),
        (negatives, -right, settings.negative_spread),
    ]
    for which, (size, centre, spread) in enumerate(classes):
        low, high = ndtr((-EXTENT - centre) / spread), ndtr((EXTENT - centre) / spread)
        uniform = np.random.default_rng([settings.seed, stream, which]).random((size, 2))
        clouds.append(centre + spread * ndtri(low + uniform * (high - low)))
    return np.vstack(clouds), np.repeat([1, 0], [positives, negatives])

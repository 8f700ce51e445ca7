"""The controls, presets and picture of the page "One C or two"."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from pages.kit.controls import Choice, Slider, Text
from pages.kit.links import Link, Prompt
from pages.kit.picture import Picture, pack_floats
from pages.one_c_or_two import points as playground
from pages.one_c_or_two.points import MAX_CLASS_SIZE, Fit, Settings
from pu_core.penalty import has_spread
from pu_core.studies.confusion import SCORES

PENALTIES = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 100.0, 1000.0)
RATIOS = (0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0, 7.0, 10.0, 20.0, 50.0)

LINK = Link(
    "one-c-or-two",
    Settings(),
    positives=Slider("Positives", 1, MAX_CLASS_SIZE, 1),
    negatives=Slider("Negatives", 1, MAX_CLASS_SIZE, 1),
    positive_spread=Slider("Spread of the positives", 0.2, 2.5, 0.1, format="%.1f"),
    negative_spread=Slider("Spread of the negatives", 0.2, 2.5, 0.1, format="%.1f"),
    gap=Slider("Distance between the clouds", 0.0, 8.0, 0.2, format="%.1f"),
    C=Choice(
        "C, the price of slack",
        {C: f"{C:g}" for C in PENALTIES},
        help="The mean of C+ and C−. At 1000 the SVM bends to almost any point: a hard margin.",
        look="select_slider",
    ),
    kernel=Choice(
        "Kernel",
        {"linear": "Linear", "rbf": "RBF (curved)"},
        help="The linear kernel draws a straight boundary. The RBF kernel lets it curve.",
        look="segmented_control",
    ),
    rule=Choice("Rule", {rule: rule for rule in ("uniform", "count", "density", "free")}),
    ratio=Choice(
        "Your own C+/C−",
        {ratio: f"{ratio:g}" for ratio in RATIOS},
        help="Above 1 a missed positive costs more than a false alarm.",
        look="select_slider",
    ),
    seed=Slider("Seed", 0, 99, 1, help="Another seed draws other points from the same clouds."),
    edits=Text(playground.parse_edits),
)

COUNTS = Settings()
SPREADS = Settings(60, 60, 2.5, 0.9)
BOTH = Settings(90, 60, 2.5, 0.7, gap=2.4)
OUTLIER = Settings(25, 25, 0.7, 0.7, gap=6.0, C=1000.0, rule="uniform", edits="p-3.6y3.2")
FAR_POINT = Settings(30, 60, 0.9, 0.9, gap=2.4, edits="p6.8y0")

PRESETS = [
    Prompt(
        "Unequal counts",
        "With one C the many negatives push the boundary into the few positives. A larger C+ "
        "pushes back (the paper's Hypothesis 1).",
        COUNTS,
    ),
    Prompt(
        "Unequal spread",
        "The counts are equal, so the count rule changes nothing. The density rule favours the "
        "wider class (Hypothesis 2).",
        SPREADS,
    ),
    Prompt(
        "More, yet wider",
        "Positives are more numerous and more spread out, so the count and density rules pull "
        "opposite ways (Hypothesis 3).",
        BOTH,
    ),
    Prompt(
        "One outlier",
        "At C = 1000 the margin is hard, and the one stray positive swings the whole boundary. "
        "Drag it, or lower C.",
        OUTLIER,
    ),
    Prompt(
        "One far point",
        "The positive at the far right is no support vector, yet it sets the density ratio. "
        "Drag it back to its cloud.",
        FAR_POINT,
    ),
]

PROMPTS = [
    Prompt(
        "Make positives rarer",
        "With 10 positives in 210, one C misses most of them. Both two-C rules find far more: "
        "compare the recall.",
        replace(COUNTS, positives=10, negatives=200, rule="uniform"),
    ),
    Prompt(
        "Overdo C+",
        "At C+/C− = 50 more positives are found than by any of the rules, but most of the "
        "alarms are false.",
        replace(COUNTS, rule="free", ratio=50.0),
    ),
    Prompt(
        "Soften the margin",
        "At C = 0.03 the outlier pays for its slack, and the boundary stands upright again.",
        replace(OUTLIER, C=0.03),
    ),
    Prompt(
        "Let it curve",
        "A curved boundary wraps round the tight class, and every rule's F1 rises above the "
        "straight line's.",
        replace(BOTH, kernel="rbf"),
    ),
]

PICTURE = Picture("one_c_or_two")

# Curved boundaries are traced on this grid, which covers the picture at any shape of window.
_GRID_X, _GRID_Y = np.linspace(-10, 10, 67), np.linspace(-7.5, 7.5, 51)


def picture_data(settings: Settings) -> dict[str, Any]:
    """Fit the rules and return what the picture draws."""
    points = playground.points_of(settings)
    fits = playground.fits_of(settings, points)
    spreads = fits["uniform"].model.spreads_ if fits else None
    return {
        "extent": playground.EXTENT.tolist(),
        "maxAdded": playground.MAX_ADDED,
        "drawn": settings.positives + settings.negatives,
        "freshRows": playground.FRESH_ROWS,
        "points": {name: values.tolist() for name, values in asdict(points).items()},
        "grid": {"x": _GRID_X.tolist(), "y": _GRID_Y.tolist()},
        "spreads": spreads and [{**asdict(side), "D": side.D} for side in spreads],
        "hasSpread": spreads and has_spread(*spreads),
        "rules": {rule: _rule_data(fit, points.X) for rule, fit in fits.items()},
    }


def _rule_data(fit: Fit, X: np.ndarray) -> dict[str, Any]:
    model = fit.model
    if model.kernel == "linear":
        shape = {"w": model.coef_[0].tolist(), "b": float(model.intercept_[0])}
    else:
        grid = np.stack(np.meshgrid(_GRID_X, _GRID_Y), axis=-1).reshape(-1, 2)
        shape = {"surface": pack_floats(model.decision_function(grid))}
    return {
        **shape,
        "ratio": model.ratio_,
        "penalties": [model.C_neg_, model.C_pos_],
        "converged": bool(model.converged_),
        "alpha": model.alpha_.tolist(),
        "f": model.decision_function(X).round(4).tolist(),
        **{score: getattr(fit.fresh, score) for score in SCORES},
    }

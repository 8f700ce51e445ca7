"""The settings, presets and prompts of the page "One C or two"."""

import re
from dataclasses import dataclass, replace

from pages.intro.settings import COLLAPSE
from pages.kit.controls import Choice, Slider, Text
from pages.kit.links import Link
from pages.kit.questions import Question

PENALTIES = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 100.0, 1000.0)
RATIOS = (0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0, 5.0, 7.0, 10.0, 20.0, 50.0)
EXTENT = (7.0, 4.5)  # points lie within ± this, as in clouds.js
MAX_CLASS_SIZE = 200
MAX_ADDED = 200

_EDIT = re.compile(r"d[0-9]{1,3}|[pn](-?[0-9](?:\.[0-9]{1,2})?)y(-?[0-9](?:\.[0-9]{1,2})?)")


@dataclass(frozen=True)
class PlaygroundSettings:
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
class Preset:
    """``claim`` is shown only while the points, C and the kernel are those of ``settings``."""

    label: str
    claim: str
    settings: PlaygroundSettings


def check_edits(text: str) -> None:
    """Raise ``ValueError`` unless ``text`` is edits that the picture could have made.

    Edits are joined by "_". "d7" deletes drawn point 7, counting positives first, and "p1.5y-2" or
    "n1.5y-2" adds a positive or a negative at (1.5, −2). Moving a point is one of each.
    """
    for edit in text.split("_") if text else []:
        match = _EDIT.fullmatch(edit)
        if not match or any(abs(float(match[i + 1] or 0)) > EXTENT[i] for i in (0, 1)):
            raise ValueError(edit)
    if text.count("y") > MAX_ADDED:
        raise ValueError(text)


LINK = Link(
    "one_c_or_two",
    PlaygroundSettings(),
    positives=Slider("Positives", 1, MAX_CLASS_SIZE, 1),
    negatives=Slider("Negatives", 1, MAX_CLASS_SIZE, 1),
    positive_spread=Slider("Spread of the positives", 0.2, 2.5, 0.1, format="%.1f"),
    negative_spread=Slider("Spread of the negatives", 0.2, 2.5, 0.1, format="%.1f"),
    gap=Slider("Distance between the clouds", 0.0, 8.0, 0.2, format="%.1f"),
    C=Choice(
        "C, the price of a mistake",
        {C: f"{C:g}" for C in PENALTIES},
        help="The mean of C+ and C−. At 1000 the SVM gives up almost any margin to avoid one.",
        look="select_slider",
    ),
    kernel=Choice(
        "Kernel",
        {"linear": "Linear", "rbf": "Curved (RBF)"},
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
    edits=Text(check_edits),
)

COUNTS = PlaygroundSettings()
RARE = PlaygroundSettings(10, 200, rule="uniform")
SPREADS = PlaygroundSettings(60, 60, 2.5, 0.9)
BOTH = PlaygroundSettings(90, 60, 2.5, 0.7, gap=2.4)
OUTLIER = PlaygroundSettings(25, 25, 0.7, 0.7, gap=6.0, C=1000.0, rule="uniform", edits="p-3.6y3.2")
FAR_POINT = PlaygroundSettings(30, 60, 0.9, 0.9, gap=2.4, edits="p6.8y0")

PRESETS = [
    Preset(
        "Unequal counts",
        "With one C the many negatives push the boundary into the few positives. A larger C+ "
        "pushes back.",
        COUNTS,
    ),
    Preset(
        "Unequal spread",
        "The counts are equal, so count weights change nothing. Density weights favour the class "
        "that is more spread out.",
        SPREADS,
    ),
    Preset(
        "The rules disagree",
        "Positives are more numerous and more spread out, so count weights and density weights "
        "pull opposite ways.",
        BOTH,
    ),
    Preset(
        "One outlier",
        "At C = 1000 a point inside the margin costs so much that the one stray positive swings "
        "the whole boundary. Drag it, or lower C.",
        OUTLIER,
    ),
    Preset(
        "One far point",
        "One positive lies far to the right. Drag it back to its cloud, and see what follows.",
        FAR_POINT,
    ),
]

PROMPTS = [
    Question(
        "Make positives rarer",
        "Only 10 points in 210 are positive. What share of fresh positives does it find with no "
        "weighting?",
        ["Under half", "About three quarters", "Nearly all"],
        0,
        "Missing a few rare points is cheap. Class weights find far more: compare the recall.",
        RARE,
    ),
    Question(
        "Overdo C+",
        "At C+/C− = 50 more positives are found than by any rule. How many alarms are right?",
        ["Nearly all", "About three quarters", "Under half"],
        2,
        "A larger C+ buys recall with precision: it pushes the boundary into the negatives.",
        replace(COUNTS, rule="free", ratio=50.0),
    ),
    Question(
        "Soften the margin",
        "At C = 1000 one stray positive tilts the boundary. What happens at C = 0.03?",
        ["It tilts further", "It stands upright", "Nothing changes"],
        1,
        "A mistake is now cheap, so the SVM pays for the outlier and keeps a wide margin.",
        replace(OUTLIER, C=0.03),
    ),
    Question(
        "Let it curve",
        "One class is tight and the other wide. Which rules gain F1 from a curved boundary?",
        ["None", "Only density weights", "All of them"],
        2,
        "A curve can wrap round the tight class, and no C+/C− makes a straight line do that.",
        replace(BOTH, kernel="rbf"),
    ),
    Question(
        "Where the two papers meet",
        "With few labels, PMPU retraining shrinks until it flags almost nothing. Why?",
        ["Too few rounds", "Guessed negatives swamp the positives", "The classes have no gap"],
        1,
        "Each round fits a few positives against a crowd of guessed negatives, as the bar shows. "
        "That is class imbalance, so the second paper's remedy mends the first paper's method. "
        "Tick “Class weights”, and F1 ends at 0.98 in place of 0.12.",
        COLLAPSE,
        page="intro",
    ),
]

EXERCISES = [
    Question(
        "Count weights, by hand",
        "There are 10 positives and 200 negatives, and C+ and C− average to 1. Work out both "
        "for count weights. Then pick that rule to check.",
        ["C+ = 20 and C− = 1", "C+ = 1.9 and C− = 0.095", "C+ = 0.095 and C− = 1.9"],
        1,
        "C+/C− = 200/10 = 20, and the two add up to 2.",
        RARE,
    ),
    Question(
        "Two ways to be best",
        "With 10 positives in 210, which rule has the best recall, and which the best F1?",
        ["Count, and density", "Density, and count", "Count, and count"],
        0,
        "Count weights raise C+ furthest, so they find the most, and pay in false alarms.",
        RARE,
    ),
    Question(
        "One far point",
        "Delete the positive at the far right. Which changes: the boundary with no weighting, or "
        "the ratio of the density weights?",
        ["Only the boundary", "Only the ratio", "Both"],
        1,
        "The point was no support vector, but it set the positives' spread: the ratio falls by "
        "over a third.",
        FAR_POINT,
    ),
]

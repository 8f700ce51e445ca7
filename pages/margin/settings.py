"""The landing page's player: its settings and its questions."""

import re
from dataclasses import dataclass, fields

from pages.kit.controls import AnyControl, Auto, Choice, Slider, Text, Toggle
from pages.kit.links import Link
from pages.kit.questions import Question
from pages.margin.experiment import N_SEEDS, SIZES, TAUS, Experiment

MAX_ITERATIONS = 60


@dataclass(frozen=True)
class PlayerSettings(Experiment):
    """An experiment, and the view of it that the player's own controls choose."""

    tau: float = 2.0
    iteration: int = 0
    reveal: bool = False
    speed: float = 1.0
    pinned: str = ""  # a run's settings and tilts, as run.js writes them


def check_pinned(text: str) -> None:
    if not re.fullmatch(r"([\w.=&]{,200}tilts=[\d._-]{,800})?", text):
        raise ValueError(text)


def experiment_in(settings: Experiment) -> Experiment:
    """Return the experiment alone, so that a cache ignores the other settings."""
    return Experiment(**{field.name: getattr(settings, field.name) for field in fields(Experiment)})


EXPERIMENT_CONTROLS: dict[str, AnyControl] = {
    "size": Choice(
        "Unlabelled points",
        {size: f"{size:,}" for size in SIZES},
        "The size of the sample before the band's points are taken out.",
        look="select_slider",
    ),
    "known": Slider("Known positives", 1, 100, 1, "They serve only to fit the starting boundary."),
    "noise": Slider(
        "Noise in the band", 0, 1, 0.05, "The share of the band's points left in it.", "percent"
    ),
    "balanced": Toggle(
        "Positives as common as negatives",
        "Open the band by lifting the positives, not by removing the points in it.",
    ),
    "retrain": Choice(
        "Update",
        {False: "PMPU's update", True: "Plain retraining"},
        "PMPU's update turns the boundary by the points in its band. Plain retraining has no "
        "band: it refits a support vector machine to the labels that the boundary itself gives.",
        look="segmented_control",
    ),
    "start": Auto(
        "Fit the start, as the paper does",
        Slider("Starting angle", 0, 180, 5, format="%d°"),
        first=40,
        help="Fit it to the known positives of the plain cloud, against as many unlabelled points.",
    ),
    "learner_tau": Auto(
        "The learner knows the data's τ",
        Slider("The learner's margin τ", 0, 3, 0.05),
        first=1.0,
        help="Turn this off to give the learner a τ of its own.",
    ),
    "share": Slider(
        "Share sampled", 0.05, 1, 0.05, "The share of the points that each step draws.", "percent"
    ),
    "iterations": Slider("Steps in the run", 1, MAX_ITERATIONS, 1),
    "seed": Slider("Seed", 0, N_SEEDS - 1, 1, "Each seed gives another random sample."),
}
LINK = Link(
    "margin",
    PlayerSettings(),
    tau=Slider("Margin τ", 0, float(TAUS[-1]), 0.1),
    iteration=Slider("Step", 0, MAX_ITERATIONS, 1),
    **EXPERIMENT_CONTROLS,
    reveal=Toggle("Reveal the hidden classes"),
    speed=Choice("Speed", dict.fromkeys([0.5, 1.0, 2.0, 4.0], "")),
    pinned=Text(check_pinned, kept=True),
)

PROMPTS = [
    Question(
        "Halve the margin",
        "With the margin τ at 1 and not 2, how long does the boundary take to come within 5°?",
        ["No longer", "Twice as long", "Over 3 times as long"],
        2,
        "A narrower gap gives less of itself away, so each step mends less of the error.",
        PlayerSettings(tau=1.0, speed=2.0),
    ),
    Question(
        "Start almost backwards",
        "The boundary starts 120° off. With a margin, where is it after three steps?",
        ["Within 5°", "About halfway back", "Still backwards"],
        0,
        "The empty band does the work, not the start.",
        PlayerSettings(start=120, reveal=True),
    ),
    Question(
        "Retrain without the band",
        "A classifier is refitted to its own labels, again and again. What does its boundary do?",
        ["It finds the gap", "It hardly moves", "It spins round"],
        1,
        "The classifier agrees with itself: both boundaries stay within 10° of where they began.",
        PlayerSettings(retrain=True, speed=4.0),
    ),
    Question(
        "A wide band, and no gap",
        "The learner expects a margin τ of 3. How far off does it swing where there is none?",
        ["Never past its 40° start", "Up to 60°", "Over 90°"],
        2,
        "A wide band takes long steps, and with no gap only luck steers them. The boundary with "
        "a margin settles within 2°.",
        PlayerSettings(tau=3.0, reveal=True),
    ),
]

EXERCISES = [
    Question(
        "Steps to 5°",
        "After how many steps is the error first under 5° at τ = 1? And at τ = 1.5?",
        ["6 and 4", "12 and 2", "12 and 8"],
        1,
        "The share of the error that a step leaves falls with τ², so a little more margin saves "
        "many steps.",
        PlayerSettings(tau=1.0),
    ),
    Question(
        "One step, by hand",
        "Theory says that a step leaves the share γ(2) = 2 / (1 + e²) of the error. Work out "
        "what is left of 40°. Then go to step 1: what does this run leave?",
        ["9.5°, and 6.1°", "9.5°, and 9.5°", "4.8°, and 6.1°"],
        0,
        "γ(2) = 0.24. The run differs because the rate is for small errors and large samples.",
        PlayerSettings(speed=0.5),
    ),
]

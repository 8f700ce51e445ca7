"""The settings and prompts of the page "What is PU learning?"."""

from dataclasses import dataclass
from itertools import product
from typing import Any

from pages.intro.frames import ROUNDS, Scene, parse_drawing
from pages.kit.controls import Choice, Slider, Text, Toggle
from pages.kit.links import Link
from pages.kit.questions import Question

FREE_PLAY = 7  # the step after the story's last
SHAPES = {"blobs": "Blobs", "moons": "Moons", "rings": "Rings"}


@dataclass(frozen=True)
class IntroSettings(Scene):
    """The scene of the free play, and how far the visitor has come."""

    step: int = 1
    done: bool = False  # whether the step's button has been pressed
    round: int = ROUNDS  # of PMPU retraining, in the free play


LINK = Link(
    "intro",
    IntroSettings(),
    step=Slider("Step", 1, FREE_PLAY, 1),
    shape=Choice("Points", {**SHAPES, "drawn": "Draw your own"}, look="segmented_control"),
    gap=Slider(
        "Gap between the classes",
        0,
        1,
        0.05,
        "At 0 the classes overlap. Points that you draw stay where you put them.",
    ),
    labelled=Slider("Share of positives labelled", 0.05, 0.9, 0.05, format="percent"),
    obvious=Toggle(
        "Label only the obvious cases",
        "Label the positives that lie farthest from any negative, and not a random sample.",
    ),
    tau=Slider(
        "Margin τ, as a quantile",
        0,
        0.95,
        0.05,
        "PMPU retraining leaves out the points that it flags with a score under the margin τ "
        "(tau). At the paper's 75% quantile, that is three quarters of its first flags.",
        "percent",
    ),
    guard=Toggle(
        "Guard against collapse",
        "In every round, keep flagging the share of the points that the start flagged. Without "
        "the guard and class weights, this is PMPU as published.",
    ),
    weighted=Toggle("Class weights", "In every round, give both classes the same total weight."),
    seed=Slider("Seed", 0, 99, 1, "Each seed gives another random sample."),
    done=Toggle("Button pressed"),
    round=Slider("Round", 0, ROUNDS, 1),
    drawing=Text(parse_drawing, kept=True),
)

# PMPU as published shrinks to almost nothing here.
COLLAPSE = IntroSettings("rings", labelled=0.1, tau=0.75, guard=False, step=FREE_PLAY)

PROMPTS = [
    Question(
        "Label nearly all",
        "With 90% of the positives labelled, how many of the rest does the naive classifier find?",
        ["Still almost none", "About a quarter", "Most of them"],
        2,
        "Known positives now outvote their hidden neighbours. PU learning is for when labels are "
        "scarce.",
        IntroSettings(labelled=0.9, step=FREE_PLAY),
    ),
    Question(
        "Close the gap",
        "The two classes touch. What do the rounds of PMPU retraining do to its F1?",
        ["They raise it", "They lower it", "Nothing"],
        1,
        "With no margin there is no clue, so the rounds follow their own mistakes. No learner "
        "reaches an F1 of 0.7.",
        IntroSettings("rings", gap=0.1, step=FREE_PLAY),
    ),
    Question(
        "Label the obvious",
        "On the moons, only the obvious cases get a label. Who finds nearly all the hidden ones?",
        ["Elkan-Noto", "PMPU retraining", "No learner"],
        2,
        "The correction misses most. PMPU retraining finds more, but unlike in the story it "
        "leaves much of the moon.",
        IntroSettings(obvious=True, step=FREE_PLAY),
    ),
]

EXERCISES = [
    Question(
        "Count the finds",
        "Only the obvious cases are labelled. How many of the 60 hidden positives do the three "
        "learners find?",
        ["4, 12 and 27", "4, 27 and 12", "0, 60 and 60"],
        0,
        "Elkan-Noto scales up a score that is in the wrong place. PMPU retraining also uses the "
        "gap.",
        IntroSettings(obvious=True, step=FREE_PLAY),
    ),
    Question(
        "Rescue the retraining",
        "PMPU retraining fails on these rings. What rescues it without a new label?",
        ["Only the guard against collapse", "Only τ at the 25% quantile", "Either"],
        2,
        "Either takes F1 from under 0.3 to over 0.9, by keeping enough positives in each round.",
        COLLAPSE,
    ),
    Question(
        "Enough labels",
        "Raise the share labelled. Where does the naive classifier first find most of the hidden "
        "positives?",
        ["At 40%", "At 60%", "At 90%"],
        1,
        "Only past a half can the known positives outvote their hidden neighbours.",
        IntroSettings(labelled=0.1, step=FREE_PLAY),
    ),
]

_REMEDIES: list[dict[str, Any]] = [{}, {"guard": True}, {"weighted": True}]
# What the exported lesson can show with no server.
COMPUTED = [
    IntroSettings(shape, gap, labelled, obvious, tau, **remedy)
    for shape, gap, labelled, obvious, tau in product(
        SHAPES, (0.1, 0.7), (0.1, 0.4, 0.6, 0.9), (False, True), (0.25, 0.75)
    )
    for remedy in _REMEDIES
]

"""The settings, prompts and failures of the page "How fast, and when it fails"."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pages.convergence.runs import CURVE_RUNS, DIMENSIONS, FEW_RUNS, Runs, repeat
from pages.kit.controls import Choice, Slider
from pages.kit.links import Link
from pages.kit.questions import Question
from pages.margin.experiment import Experiment
from pages.margin.settings import EXPERIMENT_CONTROLS, PlayerSettings, experiment_in


@dataclass(frozen=True)
class Failure:
    """A way to break PMPU: what happens, and the settings with and without the cause."""

    label: str
    claim: str
    broken: PlayerSettings
    mended_label: str
    mended: PlayerSettings


FAILURES = {
    "no-margin": Failure(
        "No margin",
        "With no gap in the data, the learner's band is equally full at every angle. The boundary "
        "wanders, and typically ends more than 20° off.",
        PlayerSettings(tau=0.0, learner_tau=1.0),
        "A margin of 1",
        PlayerSettings(tau=1.0),
    ),
    "no-shrinkage": Failure(
        "Plain retraining",
        "PMPU's update does not trust the points in its band. Plain retraining trusts them all, "
        "so it only confirms itself, and typically stays within 5° of its start.",
        PlayerSettings(retrain=True),
        "PMPU's update",
        PlayerSettings(),
    ),
    "small-margin": Failure(
        "Margin too small",
        "In 500 points, a margin of 0.6 looks much like any chance gap, and the typical run ends "
        "more than 10° off. With 10,000 points the same margin is enough, given time.",
        PlayerSettings(tau=0.6, size=500, iterations=60),
        "10,000 points",
        PlayerSettings(tau=0.6, size=10_000, iterations=60),
    ),
    "noise": Failure(
        "Noisy band",
        "With 80% of its points left in, the band is never empty, so the pushing never stops. The "
        "error falls at first, then hovers more than 5° off.",
        PlayerSettings(noise=0.8),
        "An empty band",
        PlayerSettings(),
    ),
    "wrong-tau": Failure(
        "Learner's τ too wide",
        "A learner's band of 2 cannot fit into a gap of 1. Even at the truth it holds positives, "
        "which push it away: the typical run ends more than 30° off.",
        PlayerSettings(tau=1.0, learner_tau=2.0),
        "A learner's τ of 1",
        PlayerSettings(tau=1.0),
    ),
    "balanced": Failure(
        "Equal classes",
        "Here positives are as common as negatives. A tilted band catches more of them at one end "
        "than negatives at the other, so the update runs the wrong way and ends over 100° off.",
        PlayerSettings(tau=1.0, balanced=True),
        "Rare positives",
        PlayerSettings(tau=1.0),
    ),
}


@dataclass(frozen=True)
class ConvergenceSettings:
    size: int = 2000
    noise: float = 0.0
    dimension: int = 2
    start: int = 40
    seed: int = 0
    map: str = "size"
    failure: str = "no-margin"
    view: str = "speed"
    runs: int = CURVE_RUNS

    @property
    def experiment(self) -> Experiment:
        return Experiment(size=self.size, noise=self.noise, start=self.start, seed=self.seed)

    @property
    def cost(self) -> int:
        """About the milliseconds of one run. Sampling a point costs as much as seven features."""
        return self.size * (self.dimension + 7) // 15_000

    @property
    def is_long(self) -> bool:
        """Whether the view takes over about a quarter of a second."""
        return self.view == "map" or (self.view == "speed" and self.cost * self.runs > 250)


class ConvergenceLink(Link[ConvergenceSettings]):
    def change(self, values: Mapping[str, Any]) -> None:
        """Answer a slider at once: large samples get few runs, until the visitor asks for all."""
        super().change(values)
        if not values.keys() <= {"view", "map", "failure", "runs"}:
            super().change({"runs": FEW_RUNS if self.visit.settings.cost > 2 else CURVE_RUNS})

    def parse(
        self, query: Mapping[str, str], base: ConvergenceSettings | None = None
    ) -> ConvergenceSettings:
        """A link that names no view opens on its subject, as in ``convergence.js``."""
        settings = super().parse(query, base)
        named = query.keys() & {"map", "failure"}
        if base or "view" in query:
            return settings
        if settings.failure != self.defaults.failure:
            return replace(settings, view="failure")
        return replace(settings, view=named.pop()) if len(named) == 1 else settings


VIEWS = {
    "speed": "How fast is it?",
    "map": "When is the margin enough?",
    "failure": "How can you break it?",
}
VARIED = {"size": "Unlabelled points", "noise": "Noise in the band", "dimension": "Dimension"}
LINK = ConvergenceLink(
    "convergence",
    ConvergenceSettings(),
    size=EXPERIMENT_CONTROLS["size"],
    noise=EXPERIMENT_CONTROLS["noise"],
    dimension=Choice(
        "Dimension",
        {d: str(d) for d in DIMENSIONS},
        "How many features each point has. Only runs with two can be watched.",
        look="select_slider",
    ),
    start=Slider("Starting angle", 5, 90, 5, format="%d°"),
    seed=EXPERIMENT_CONTROLS["seed"],
    map=Choice("Vary τ and", VARIED, look="segmented_control"),
    failure=Choice(
        "Cause",
        {key: failure.label for key, failure in FAILURES.items()},
        look="segmented_control",
    ),
    view=Choice("Question", VIEWS),
    runs=Choice("Samples", {n: str(n) for n in (FEW_RUNS, CURVE_RUNS)}),
)

PROMPTS = [
    Question(
        "Start close, with more points",
        "From 10° off, with 10,000 points, how near to γ(τ) are the measured rates up to τ = 2?",
        ["All within 0.08", "About half of it", "Nowhere near"],
        0,
        "The prediction is for small errors and large samples, and here it has both.",
        ConvergenceSettings(size=10_000, start=10),
    ),
    Question(
        "Leave noise in the band",
        "A fifth of the band's points stay in it. What does the error at τ = 2 do?",
        ["It falls as far as before", "It falls, then levels off higher", "It never falls"],
        1,
        "The band is never empty, so the pushing never stops. The error levels off above 1°, "
        "where with no noise it ends below 0.3°.",
        ConvergenceSettings(noise=0.2, map="noise"),
    ),
    Question(
        "Go to 50 dimensions",
        "With 50 features and the same 2,000 points, which margins still improve on a 40° start?",
        ["τ = 1 and τ = 2", "τ = 2, but not τ = 1", "Neither"],
        1,
        "Each feature adds sampling error. At τ = 1 the error now ends over 40°, while τ = 2 "
        "still gets below 20°.",
        ConvergenceSettings(dimension=50, map="dimension"),
    ),
]

EXERCISES = [
    Question(
        "The smallest margin that is enough",
        "On the map, what is the smallest margin τ that ends under 5° with 500 points? And with "
        "10,000?",
        ["1.5, and 1", "1, and 1", "1, and 0.7"],
        2,
        "A small sample has chance gaps of its own, which hide a narrow margin.",
        ConvergenceSettings(view="map"),
    ),
]


def typical_run(failure: Failure, broken: Runs) -> PlayerSettings:
    return replace(failure.broken, seed=broken.median_run(failure.broken.tau)[0])


def runs_of(settings: PlayerSettings, seed: int) -> Runs:
    return repeat(replace(experiment_in(settings), seed=seed), (settings.tau,))

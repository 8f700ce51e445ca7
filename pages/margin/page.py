"""The landing page, "Why the margin matters": Figure 1 of Gong et al. as a player."""

from itertools import product
from typing import Any

import numpy as np

from pages.kit.teaching import Section, TeachingPage
from pages.margin.experiment import SIZES, TAUS, Experiment, draw_sample, known_heights, learn
from pages.margin.python import python_of
from pages.margin.settings import EXERCISES, EXPERIMENT_CONTROLS, LINK, PROMPTS, PlayerSettings
from pu_core.plumbing.progress import Progress
from pu_core.studies.packing import pack_flags, pack_floats

# For the exported lesson: the three open controls together, and the others one at a time.
COMPUTED = [
    *(
        PlayerSettings(size=size, noise=noise, seed=seed)
        for size, noise, seed in product(SIZES, (0.0, 0.2, 0.4, 0.8, 1.0), (0, 1))
    ),
    *LINK.varying(
        start=(None, 0, 10, 20, 60, 90, 150, 180),
        known=(1, 3, 30, 100),
        learner_tau=(0.25, 0.5, 1.0, 1.5, 2.0, 3.0),
        share=(0.05, 0.25, 0.5, 1.0),
        iterations=(10, 60),
        balanced=[True],
    ),
]

SECTIONS = [
    Section(
        "What turns the boundary?",
        """
The **margin τ** (tau) is the width of an empty band between the classes. **PMPU**, short for
positive-margin-based learning from positive and unlabelled data, bets that there is one. The
paper calls a cloud with that band cut out a truncated Gaussian.

**PMPU's update** lays a band of width τ along its boundary and samples some points. Any that fall
in it contradict the bet, and the boundary turns towards them. When the band is empty, it stays.
""",
    ),
    Section(
        "Why does it wander with no margin?",
        """
A plain Gaussian cloud looks the same from every direction, so the band is equally full at any
angle. The pushes from its two ends cancel, but for the luck of the sample.

The boundary follows that luck. A wide band holds more points and takes longer steps, so it can
flip right round. No step is any wiser about the truth.
""",
    ),
    Section(
        "What do the labels do?",
        """
Known positives set only the start. After that PMPU's update reads no label: it learns from the
shape of the unlabelled points.

Choose a starting angle and the number of known positives changes nothing. Let the paper's rule
fit the start, and more of them give a better first guess.
""",
    ),
    Section(
        "PMPU's update, as a formula",
        r"""
The boundary is the line $x \cdot w = 0$, and the **error** is the angle between $w$ and the true
direction $w^*$. Each step samples $m$ unlabelled points and labels them twice: $y = +1$ where
$x \cdot w \ge 0$, and $\hat y = +1$ only where $x \cdot w \ge \tau$ (otherwise both are $-1$).
The paper calls the stricter labelling **shrinkage**. The two differ just inside the band, so

$$
w \leftarrow \operatorname{normalise}\Big(w - \frac{X^\top (y - \hat y)}{\lambda_\tau m}\Big)
= \operatorname{normalise}\Big(w - \frac{2}{\lambda_\tau m} \sum_{0 \le x \cdot w < \tau} x\Big),
$$

where $\lambda_\tau$ is the points' mean distance from the true boundary. This is Algorithm 1 of
Gong, Wang, Ye, Xu and Lin, *Margin Based PU Learning* (AAAI 2018). It is what the paper's theory is
about, and needs a round, centred cloud. On real data the paper makes the same bet with **PMPU
retraining**, around any classifier, which *Start here* shows.
""",
        folded=True,
    ),
]


def replay(experiment: Experiment, progress: Progress = lambda share: None) -> dict[str, Any]:
    """Return all that the browser needs to show the experiment at any τ and iteration."""
    sample = draw_sample(experiment)
    parts = []
    # A large sample takes a few τ at a time, so that its arrays stay in the processor's cache.
    for taus in np.array_split(TAUS, 1 + int(experiment.size * experiment.share) // 2500):
        parts.append([learn(experiment, sample, taus, band) for band in (False, True)])
        progress(taus[-1] / TAUS[-1])
    w = np.concatenate(parts, axis=1)
    return {
        "taus": TAUS.tolist(),
        "experiment": list(EXPERIMENT_CONTROLS),
        "python": python_of(
            'print("No margin", error(tau=$tau, steps=$iteration, noise=1).round(1))\n'
            'print("With a margin", error(tau=$tau, steps=$iteration).round(1))',
            error=experiment,
        ),
        "points": pack_floats(sample.points),
        "spared": pack_flags(sample.spared),
        "drawn": pack_flags(sample.drawn),
        "known": pack_floats(sample.known),
        "knownHeights": pack_floats(known_heights(experiment, sample, TAUS)),
        # Radians anticlockwise from the truth, unwrapped so that each turn goes the short way.
        "tilts": pack_floats(np.unwrap(np.arctan2(-w[..., 0], w[..., 1]))),
    }


PAGE = TeachingPage(
    link=LINK,
    lead="A few points are known positives; the rest have no label. Can a learner find the "
    "boundary? Only if a gap, the margin, gives it away.",
    data=replay,
    # These take over about a quarter of a second.
    is_long=lambda asked: asked.retrain and asked.size * asked.iterations >= 200_000,
    prompts=PROMPTS,
    exercises=EXERCISES,
    sections=SECTIONS,
    sidebar=("size", "noise", "seed"),
    folded=("retrain", "start", "known", "learner_tau", "share", "iterations", "balanced"),
    only_when={"learner_tau": ("retrain", [False])},
    live=("tau", "iteration", "reveal", "speed", "pinned"),
    computed=COMPUTED,
)

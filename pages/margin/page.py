"""The landing page, "Why the margin matters": Figure 1 of Gong et al. as a player."""

from itertools import product

from pages.kit.teaching.page import Section, TeachingPage
from pages.margin.experiment import SIZES
from pages.margin.settings import EXERCISES, LINK, PROMPTS, PlayerSettings, is_long, replay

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

PAGE = TeachingPage(
    link=LINK,
    lead="A few points are known positives; the rest have no label. Can a learner find the "
    "boundary? Only if a gap, the margin, gives it away.",
    data=replay,
    is_long=is_long,
    prompts=PROMPTS,
    exercises=EXERCISES,
    sections=SECTIONS,
    sidebar=("size", "noise", "seed"),
    folded=("retrain", "start", "known", "learner_tau", "share", "iterations", "balanced"),
    only_when={"learner_tau": ("retrain", [False])},
    live=("tau", "iteration", "reveal", "speed", "pinned"),
    computed=COMPUTED,
)

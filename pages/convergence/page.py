"""How fast, and when it fails: PMPU over many seeds."""

from dataclasses import replace

from pages.convergence.runs import DIMENSIONS
from pages.convergence.settings import EXERCISES, FAILURES, LINK, PROMPTS, VARIED
from pages.convergence.views import SIDEBAR, view
from pages.kit.teaching import Section, TeachingPage

DERIVATION = r"""
Write $\varphi$ for the standard normal density, and tilt the boundary by a small angle $\theta$.
Its band then catches two thin wedges: negatives at one end, from the lower edge of the gap, and
positives at the other, from the upper edge.

A distance $u$ along the boundary, each wedge is $\theta |u|$ thick. The points' density is
$\varphi(0)/Z$ at the lower edge and $\varphi(\tau)/Z$ at the upper, where $Z$ is the share of the
Gaussian that was kept. Each point pushes by $2|u|/\lambda_\tau$, and $u^2$ sums to $\tfrac12$ over
either end. The negatives turn the boundary back and the positives turn it further:

$$
\theta' = \theta - \frac{\varphi(0) - \varphi(\tau)}{Z \lambda_\tau}\,\theta,
\qquad \lambda_\tau = \frac{\varphi(0) + \varphi(\tau)}{Z}.
$$

So after $t$ steps the error is $\gamma(\tau)^t$ of what it was, with

$$
\gamma(\tau) = \frac{2\varphi(\tau)}{\varphi(0) + \varphi(\tau)} = \frac{2}{1 + e^{\tau^2/2}}.
$$

The paper states only the order of this rate, $C e^{-c\tau^2}$. The update works because the
gap's negative edge is the denser one: were it the thinner, $\gamma$ would pass 1.
"""

# For the exported lesson: every view, and each slider of the first at some other values.
COMPUTED = [
    *(replace(LINK.defaults, view="map", map=varied) for varied in VARIED),
    *(replace(LINK.defaults, view="failure", failure=failure) for failure in FAILURES),
    *LINK.varying(
        size=(100, 500, 10_000), noise=(0.2, 0.4, 0.8), dimension=DIMENSIONS, start=(10, 90)
    ),
]

PAGE = TeachingPage(
    link=LINK,
    lead="Each step of PMPU's update leaves about the same share of the **error**, its angle from "
    "the true boundary. The wider the **margin τ**, the gap between the classes, the smaller that "
    "share. Theory calls it the **rate γ(τ)**.",
    data=view,
    is_long=lambda settings: settings.is_long,
    prompts=PROMPTS,
    exercises=EXERCISES,
    sections=[Section("Where γ(τ) comes from", DERIVATION, folded=True)],
    sidebar=SIDEBAR,
    only_when={
        **dict.fromkeys(["size", "noise", "dimension", "start"], ("view", ["speed", "map"])),
        **{view: ("view", [view]) for view in ("map", "failure")},
    },
    computed=COMPUTED,
)

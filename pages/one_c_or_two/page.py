"""A playground for the density paper: move points and watch three rules set C+ and C−."""

from dataclasses import asdict

from pages.kit.teaching import Section, TeachingPage
from pages.one_c_or_two.settings import EXERCISES, LINK, MAX_ADDED, PRESETS, PROMPTS

SECTIONS = [
    Section(
        "How to read the picture",
        """
- The **boundary** is where the SVM's score f(x) is 0. Its **margins** are where f(x) = ±1.
- **Slack** is how far a point falls short of its own margin. A positive pays C+ for each unit
  of it and a negative pays C−.
- **Support vectors** are the points that hold the boundary in place. Each pushes with a force
  **α**, shown by its size. A ringed point is **at its bound**: α = C+ or C−, the most it may push.
""",
    ),
    Section(
        "How to read the table",
        """
- C+ and C− are **class weights**. **No weighting** (the paper's "uniform") charges both classes
  alike. **Count weights** charge the smaller class more. **Density weights** charge the sparser
  class more: the one with more room per point between its **nearest** and **farthest** member,
  measured from the unweighted boundary.
- **Recall** is the share of positives found, **precision** the share of alarms that are right,
  and **F1** balances the two. They are measured on fresh points from the same two clouds, so
  your edits change the boundary and not the test.
""",
    ),
    Section(
        "The formulas",
        r"""
$$
\min_{w,b}\ \tfrac12\lVert w\rVert^2 + C_+\sum_{+}\xi_i + C_-\sum_{-}\xi_i \qquad
\xi_i = \max\bigl(0,\ 1 - y_i f(x_i)\bigr)
$$

Each rule chooses the ratio ρ = C+/C−, and the two penalties average to C:

$$
C_+ = \frac{2C\rho}{1+\rho} \qquad C_- = \frac{2C}{1+\rho}
$$

$$
\rho_\text{count} = \frac{n_-}{n_+} \qquad \rho_\text{density} = \frac{D_+}{D_-} \qquad
D = \frac{\max\lvert f(x)\rvert - \min\lvert f(x)\rvert}{n}
$$

D is taken within one class, with f from the unweighted SVM (Liu et al. 2014). Your browser solves
each SVM as that paper does, by sequential minimal optimisation (SMO), from its last answer.
""",
        folded=True,
    ),
]

PYTHON = '''import numpy as np
from scipy.stats import truncnorm
from sklearn.metrics import f1_score, precision_score, recall_score
from pu_core import PenaltySVC

def clouds(sizes, stream):
    """Yield rows of x₁, x₂ and the class: two Gaussians, cut off at the picture's edge."""
    for k, spread in enumerate([$positive_spread, $negative_spread]):
        centre = np.array([(0.5 - k) * $gap, 0])
        edges = (np.array([[-7, -4.5], [7, 4.5]]) - centre) / spread
        shares = np.random.default_rng([$seed, stream, k]).random((sizes[k], 2))
        yield from np.c_[truncnorm.ppf(shares, *edges, centre, spread), [1 - k] * sizes[k]]

deleted, added = $deleted, $added  # your edits
rows = np.round([*np.delete([*clouds([$positives, $negatives], 0)], deleted, 0), *added], 2)
n = round(3000 * ($positives / ($positives + $negatives)))
fresh = np.array([*clouds([n, 3000 - n], 1)])
for rule in ["uniform", "count", "density", $ratio]:
    svm = PenaltySVC(rule, C=$C, kernel=$kernel, gamma=0.25).fit(rows[:, :2], rows[:, 2])
    flags = svm.predict(fresh[:, :2])
    scores = [score(fresh[:, 2], flags) for score in (recall_score, precision_score, f1_score)]
    print(rule, f"C+/C− {svm.ratio_:.3g}; recall, precision, F1", *map("{:.2f}".format, scores))'''


def _data(settings: object) -> dict[str, object]:
    presets = [asdict(preset) for preset in PRESETS]
    return {"presets": presets, "maxAdded": MAX_ADDED, "python": PYTHON}


PAGE = TeachingPage(
    link=LINK,
    lead="An SVM pays a price **C** for each point on the wrong side of its margin. "
    "Should each class have its own weight, C+ and C−? **Drag a point.**",
    data=_data,
    prompts=PROMPTS,
    exercises=EXERCISES,
    sections=SECTIONS,
    sidebar=("positives", "negatives", "positive_spread", "negative_spread", "gap", "seed"),
    live=tuple(LINK.controls),
)

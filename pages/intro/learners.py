"""Three ways to learn from positives and unlabelled points, all around one simple classifier."""

import numpy as np

from pages.intro.points import Scene, points_of
from pu_core.elkan_noto import ElkanNoto
from pu_core.errors import collecting_warnings
from pu_core.retraining import PMPURetrainer
from pu_core.shapes import GRID_X, GRID_Y, NeighbourVote

ROUNDS = 8
GRID = np.stack(np.meshgrid(GRID_X, GRID_Y), axis=-1).reshape(-1, 2)

_PYTHON = """from sklearn.metrics import f1_score
from pu_core import ElkanNoto, NeighbourVote, PMPURetrainer, make_shapes

{data}
vote = NeighbourVote()
retrainer = PMPURetrainer(
    NeighbourVote(class_weight={class_weight!r}),
    tau_quantile={scene.tau}, n_rounds=$round, guard={scene.guard}, random_state={scene.seed},
)
learners = {{"Naive": vote, "Elkan-Noto": ElkanNoto(vote, cv=3), "PMPU retraining": retrainer}}
for name, model in learners.items():
    flags, hidden = model.fit(X, s).predict(X[s == 0]), y_true[s == 0]
    print(name, f"F1 {{f1_score(hidden, flags):.2f}}: finds", flags @ hidden, "of", sum(hidden))"""


def fit_learners(scene: Scene, X: np.ndarray, s: np.ndarray) -> tuple[ElkanNoto, PMPURetrainer]:
    """Fit two of the learners. The third, the naive one, is Elkan-Noto's ``estimator_``."""
    retrainer = PMPURetrainer(
        NeighbourVote(_class_weight(scene)),
        tau_quantile=scene.tau,
        n_rounds=ROUNDS,
        guard=scene.guard,
        random_state=scene.seed,
    )
    # The picture itself shows what they would warn of: a collapse, or labels on most points.
    with collecting_warnings():
        return ElkanNoto(NeighbourVote(), cv=3).fit(X, s), retrainer.fit(X, s)


def _class_weight(scene: Scene) -> str | None:
    return "balanced" if scene.weighted else None


def in_python(scene: Scene) -> str:
    """Return `fit_learners` on the public API. The picture fills in the round."""
    data = (
        f'X, s, y_true = make_shapes("{scene.shape}", gap={scene.gap}, labelled={scene.labelled}, '
        f"obvious={scene.obvious}, random_state={scene.seed})"
    )
    if scene.shape == "drawn":
        arrays = points_of(scene)._asdict().items()
        lines = (f"{name} = np.array({values.tolist()})" for name, values in arrays)
        data = "\n".join(["import numpy as np", *lines])
    return _PYTHON.format(data=data, scene=scene, class_weight=_class_weight(scene))

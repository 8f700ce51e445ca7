"""The named ways of retraining. Each has the same settings on every data set."""

from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

import numpy as np
from sklearn.svm import LinearSVC

from pu_core.retraining import UNLABELLED, PMPURetrainer

_AS_PUBLISHED: dict[str, Any] = {"tau_quantile": 0.75, "sample_share": 0.75, "guard": False}


class _LeadSVC(LinearSVC):
    """Scores each class by its lead over the runner-up, so τ becomes a margin between classes."""

    def decision_function(self, X: Any) -> np.ndarray:
        scores = super().decision_function(X)
        return scores - np.sort(scores, axis=1)[:, [-2]]


class _SampledStart(PMPURetrainer):
    """Starts each class as Algorithm 1 does: its rows against as many random unlabelled ones."""

    def _fit_start(self, X: Any, codes: np.ndarray, positives_only: bool, rng: Any) -> Any:
        models = []
        for k in range(len(self.classes_)):
            rows = np.flatnonzero((codes == k) | (codes == UNLABELLED))
            one_class = np.where(codes[rows] == k, 1, UNLABELLED)
            models.append(super()._fit_start(X[rows], one_class, True, rng))
        return SimpleNamespace(
            decision_function=lambda X: np.column_stack([m.decision_function(X) for m in models])
        )


@dataclass(frozen=True)
class Variant:
    """One way of retraining. ``meaning`` completes a sentence that begins with ``title``."""

    title: str
    meaning: str
    settings: dict[str, Any] = field(default_factory=dict)
    C_factor: float = 1.0
    svm: type[LinearSVC] = LinearSVC
    retrainer: type[PMPURetrainer] = PMPURetrainer

    def make(self, classifier: Any, n_rounds: int, seed: int) -> PMPURetrainer:
        """Return an unfitted retrainer: the paper's procedure, changed by ``settings``."""
        settings = _AS_PUBLISHED | self.settings
        return self.retrainer(classifier, n_rounds=n_rounds, random_state=seed, **settings)


_GUARDED = {"tau_quantile": 0.0, "guard": True}

MAIN = {
    "paper_tau": Variant("As published", "keeps only the top quarter of each class's guesses"),
    "no_tau": Variant("No τ", "keeps every guess", {"tau_quantile": 0.0}),
    "guarded": Variant(
        "Guarded",
        "is our safeguard against drift: it has no τ, but the guesses keep the labelled rows' "
        "class shares, and together weigh half as much as the real labels",
        _GUARDED,
    ),
}

# Tried where the paper's gains do not appear. Each but the last changes one thing in "paper_tau".
OTHER_READINGS = {
    "lead_tau": Variant(
        "τ on the lead", "applies τ to the lead over the second class", svm=_LeadSVC
    ),
    "smaller_C": Variant("C ÷ 10", "regularises ten times more", C_factor=0.1),
    "larger_C": Variant("C × 10", "regularises ten times less", C_factor=10),
    "small_draw": Variant(
        "Small draw", "draws a tenth of the unlabelled rows, not 3/4", {"sample_share": 0.1}
    ),
    "sampled_start": Variant(
        "Sampled start",
        "starts from each class against as many random unlabelled rows",
        retrainer=_SampledStart,
    ),
    "sampled_guarded": Variant(
        "Sampled start, guarded",
        "starts in that way, and is then guarded",
        _GUARDED,
        retrainer=_SampledStart,
    ),
}

VARIANTS = MAIN | OTHER_READINGS

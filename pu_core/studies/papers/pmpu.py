"""Gong et al.'s experiments on real data: Tables 2 and 3, Figures 2 and 3."""

from itertools import groupby, product
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from joblib import delayed
from scipy import sparse
from sklearn.ensemble import (
    GradientBoostingClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from pu_core.elkan_noto import ElkanNoto
from pu_core.plumbing.stopping import fit_stoppably
from pu_core.pseudo_labels import best_class
from pu_core.retraining import UNLABELLED, PMPURetrainer
from pu_core.studies.papers.datasets import Plan
from pu_core.studies.papers.files import TrainTest
from pu_core.studies.papers.results import Record

C_GRID = 10.0 ** np.arange(-6, 7)
CV_FOLDS = 5
CV_ROWS = 3000
SVM_ROUNDS = 30
CLASSIFIER_ROUNDS = 5
TREES = 50
CLASSIFIERS = {
    "logistic": "Logistic regression",
    "forest": "Random forest",
    "boosting": "Gradient boosting",
}

DEPARTURES = (
    "The SVM is LIBLINEAR's primal one (squared hinge), where the paper used LIBSVM.",
    "Features are centred, unless sparse, and scaled to a mean square length of 1.",
    f"C is cross-validated on at most {CV_ROWS:,} labelled rows; of the values within one "
    "standard error of the best, the nearest to 1 is taken. The paper's C = 0 defines no SVM.",
    "Every class gets at least two labelled rows.",
    "LRPU and Table 3 use logistic regression at C = 10. Boosting has depth 3 and, on dense "
    "data, 32-bin histograms.",
    "Settings are the same on every data set. The guard's weight was chosen on other draws of "
    "generated Waveform and other splits of the digits, so it favours those two.",
)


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


class Variant(NamedTuple):
    """One way of retraining, the same on every data set. The defaults are the paper's."""

    title: str
    meaning: str  # completes a sentence that begins with the title
    tau_quantile: float = 0.75
    sample_share: float = 0.75
    guard: bool = False
    C_factor: float = 1.0
    svm: type[LinearSVC] = LinearSVC
    retrainer: type[PMPURetrainer] = PMPURetrainer


MAIN = {
    "paper_tau": Variant("As published", "keeps only the top quarter of each class's guesses"),
    "no_tau": Variant("No τ", "keeps every guess", tau_quantile=0.0),
    "guarded": Variant(
        "Guarded",
        "is our safeguard against drift: it has no τ, but the guesses keep the labelled rows' "
        "class shares, and together weigh half as much as the real labels",
        tau_quantile=0.0,
        guard=True,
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
        "Small draw", "draws a tenth of the unlabelled rows, not 3/4", sample_share=0.1
    ),
    "sampled_start": Variant(
        "Sampled start",
        "starts from each class against as many random unlabelled rows",
        retrainer=_SampledStart,
    ),
    "sampled_guarded": Variant(
        "Sampled start, guarded",
        "starts in that way, and is then guarded",
        tau_quantile=0.0,
        guard=True,
        retrainer=_SampledStart,
    ),
}
VARIANTS = MAIN | OTHER_READINGS


def jobs(data: TrainTest, plan: Plan) -> list[Any]:
    data = scaled(data)
    draws = [*product(["svm"], plan.ratios, range(plan.n_seeds))]
    draws += product(CLASSIFIERS, plan.classifier_ratios, range(plan.classifier_seeds))
    retrainings = [delayed(retraining_run)(data, plan, *draw) for draw in draws]
    return [delayed(fully_labelled_run)(data), *retrainings]


def reductions(plan: Plan, n_train: int) -> list[str]:
    """Say where ``plan`` uses less than the paper did."""
    notes = []
    if plan.pool and plan.pool < n_train:
        notes.append(f"The SVM and LRPU see a random {plan.pool:,} of the unlabelled rows.")
    if not plan.classifier_ratios:
        notes.append("Table 3's classifiers are not run.")
    elif plan.classifier_pool < n_train:
        notes.append(f"Table 3 sees a random {plan.classifier_pool:,} of the unlabelled rows.")
    return notes


def scaled(data: TrainTest) -> TrainTest:
    """Put every data set on one scale, so that one value of C means much the same on each."""
    X_train, y_train, X_test, y_test = data
    if not sparse.issparse(X_train):
        centre = X_train.mean(axis=0)
        X_train, X_test = X_train - centre, X_test - centre
    length = np.sqrt((X_train**2).sum() / len(y_train))
    return TrainTest(X_train / length, y_train, X_test / length, y_test)


def hide_labels(data: TrainTest, ratio: float, pool: int | None, seed: int) -> tuple[Any, Any]:
    """Return training rows in random order, with ``ratio`` of each class labelled."""
    order = np.random.default_rng(seed).permutation(len(data.y_train))
    y = data.y_train[order]
    labelled = np.zeros(len(y), dtype=bool)
    for k, count in enumerate(np.bincount(y)):
        labelled[np.flatnonzero(y == k)[: max(2, round(ratio * count))]] = True
    used = np.r_[np.flatnonzero(labelled), np.flatnonzero(~labelled)[:pool]]
    return data.X_train[order[used]], np.where(labelled, y, UNLABELLED)[used]


def choose_C(X: Any, y: np.ndarray) -> float:
    """Cross-validate C on labelled rows, which are in random order.

    With a few rows a class, the best score is mostly luck, and ties span many decades. So every
    C within one standard error counts as best, and the least extreme is taken.
    """
    X, y = X[:CV_ROWS], y[:CV_ROWS]
    # Assigned in rotation, because a class may have fewer rows than there are folds.
    fold = np.empty(len(y), dtype=int)
    fold[np.argsort(y, kind="stable")] = np.arange(len(y)) % CV_FOLDS
    accuracy = np.zeros(len(C_GRID))
    for held in (fold == f for f in np.unique(fold)):
        for i, C in enumerate(C_GRID):
            model = fit_stoppably(LinearSVC(C=C, dual=False), X[~held], y[~held])
            accuracy[i] += np.sum(model.predict(X[held]) == y[held]) / len(y)
    best = accuracy.max()
    good = C_GRID[accuracy >= best - np.sqrt(max(best * (1 - best), 0) / len(y)) - 1e-12]
    return float(good[np.abs(np.log10(good)).argmin()])


def fully_labelled_run(data: TrainTest) -> Record:
    """The paper's "optimal": the SVM with every training label."""
    X, y = hide_labels(data, 1, None, seed=0)
    C = choose_C(X, y)
    predicted = fit_stoppably(LinearSVC(C=C, dual=False), X, y).predict(data.X_test)
    return {"model": "fully_labelled", "C": C, "accuracy": _accuracy(predicted, data)}


def retraining_run(data: TrainTest, plan: Plan, model: str, ratio: float, seed: int) -> Record:
    """One draw of labels: each variant's test accuracy by round, and beside the SVM's, LRPU's."""
    run: Record = {"model": model, "ratio": ratio, "seed": seed}
    X, s = hide_labels(data, ratio, plan.pool if model == "svm" else plan.classifier_pool, seed)
    if model == "svm":
        run["C"] = choose_C(X[s != UNLABELLED], s[s != UNLABELLED])
        run["lrpu"] = _accuracy(lrpu_predict(X, s, data.X_test, seed), data)
    run["curves"] = {}
    for name, variant in (VARIANTS if model == "svm" and plan.other_readings else MAIN).items():
        if model == "svm":
            classifier, rounds = variant.svm(C=run["C"] * variant.C_factor, dual=False), SVM_ROUNDS
        else:
            classifier, rounds = _classifier(model, X), CLASSIFIER_ROUNDS
        settings = {key: getattr(variant, key) for key in ("tau_quantile", "sample_share", "guard")}
        fitted = variant.retrainer(classifier, n_rounds=rounds, random_state=seed, **settings)
        fitted.fit(X, s)
        stages = fitted.staged_decision_function(data.X_test)
        run["curves"][name] = [_accuracy(fitted.classes_[best_class(f)], data) for f in stages]
    return run


def lrpu_predict(X: Any, s: np.ndarray, X_test: Any, seed: int) -> np.ndarray:
    """Fit Elkan-Noto to each class's labelled rows against all others; the likeliest wins."""
    counts = np.bincount(s[s != UNLABELLED])
    chance = np.zeros((X_test.shape[0], len(counts)))
    for k in np.flatnonzero(counts >= 2):
        model = ElkanNoto(_classifier("logistic", X), random_state=seed).fit(X, s == k)
        # Not predict_proba: its cap at 1 would tie the classes that matter most.
        chance[:, k] = model.estimator_.predict_proba(X_test)[:, 1] / model.label_frequency_
    return chance.argmax(axis=1)


def summarise(runs: list[Record]) -> list[Record]:
    """Return a row for each model, ratio and variant: accuracies averaged over the seeds."""
    rows = []
    retrained = (run for run in runs if "curves" in run)
    for (model, ratio), group in groupby(retrained, lambda run: (run["model"], run["ratio"])):
        seeds = [run["curves"] for run in group]
        for variant in seeds[0]:
            curves = np.array([curves[variant] for curves in seeds])
            values = {
                "first": curves[:, 0].mean(),
                "last": curves[:, -1].mean(),
                "lowest": curves.min(axis=1).mean(),
                "highest": curves.max(axis=1).mean(),
                "worst_last": curves[:, -1].min(),
                "best_last": curves[:, -1].max(),
            }
            rows.append(
                {"model": model, "ratio": ratio, "variant": variant, "n_seeds": len(seeds)}
                | {name: round(float(value), 2) for name, value in values.items()}
            )
    return rows


def _classifier(name: str, X: Any) -> Any:
    if name == "logistic":
        return LogisticRegression(C=10, max_iter=1000)
    if name == "forest":
        return RandomForestClassifier(TREES)
    if sparse.issparse(X):
        return GradientBoostingClassifier(n_estimators=TREES)
    return HistGradientBoostingClassifier(
        max_iter=TREES, max_depth=3, max_bins=32, min_samples_leaf=2, early_stopping=False
    )


def _accuracy(predicted: np.ndarray, data: TrainTest) -> float:
    return round(100 * float(np.mean(predicted == data.y_test)), 2)

"""The slow step of the comparison: each rule's SVM, and its scores on held-out rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from pu_core.counting.dependence import row_weights
from pu_core.errors import collecting_warnings
from pu_core.penalty import RULES, PenaltySVC, Spread, fit_each_rule, has_spread
from pu_core.plumbing.progress import Progress
from pu_core.plumbing.sampling import Indices, in_class_shares
from pu_core.studies.confusion import Thresholds
from pu_core.studies.folds import N_FOLDS, class_sizes, group_ids_of
from pu_core.studies.penalties.splits import HoldOut, repeated_folds
from pu_core.tables import Task
from pu_core.tables.encoding.encoder import Encoder
from pu_core.tables.messages import Note

# With this many independent rows of the rarer class for each feature, a linear model cannot learn
# its training rows by heart. Their own scores then serve to tune the threshold.
_ROWS_PER_FEATURE = 5
# With this many, two folds of the other four are enough to tune on.
_PLENTY = 250


@dataclass(frozen=True, eq=False)
class RatioFit:
    """The SVM fitted to all rows for a ``given`` rule or C+/C−, and the held-out ``scores``."""

    given: str | float
    model: PenaltySVC
    scores: np.ndarray


@dataclass(frozen=True, eq=False)
class RuleFit(RatioFit):
    """A rule also has its model's scores of the training rows, and the thresholds to tune among.

    ``tuning`` is for the model, and ``fold_tuning`` for each fold's model. No held-out row has any
    part in the tuning of the model that scores it.
    """

    train_scores: np.ndarray
    tuning: Thresholds
    fold_tuning: tuple[Thresholds, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Fits:
    """The fitted rules, and all else that does not depend on the cost of a miss.

    ``cv_repeats`` and ``group_ids`` describe the scored rows. Each repeat gives every row a fold,
    and a held-out score is the mean over the repeats. A test file is one fold.
    """

    task: Task
    test: Task | None
    estimator: PenaltySVC
    max_rows: int | None
    encoder: Encoder
    rules: dict[str, RuleFit]
    cv_repeats: list[Indices]
    group_ids: Indices
    warnings: tuple[Note, ...]

    @property
    def scored(self) -> Task:
        return self.test or self.task

    @property
    def fold(self) -> Indices:
        """Each row's fold in the first repeat, which is the one that tunes the thresholds."""
        return self.cv_repeats[0]

    @property
    def spreads(self) -> tuple[Spread, Spread]:
        """How the negatives and the positives lie around the unweighted boundary."""
        spreads = self.rules["uniform"].model.spreads_
        assert spreads
        return spreads

    @property
    def density_is_defined(self) -> bool:
        return has_spread(*self.spreads)

    def all_rows(self) -> Any:
        """Return the training rows, encoded."""
        return self.encoder.transform(self.task.X)

    def hold_outs(self) -> Iterator[HoldOut]:
        """Yield the test file's one split, or else each fold's, repeat after repeat."""
        if self.test:
            X_test = self.encoder.transform(self.test.X)
            yield HoldOut(self.all_rows(), self.task.y, X_test, np.arange(len(self.test.y)))
        else:
            for fold in self.cv_repeats:
                yield from (HoldOut.of(self.task, fold == k) for k in range(N_FOLDS))


class _Fitter:
    """Fits the rules to one split after another, and counts progress and failures."""

    def __init__(self, task: Task, estimator: PenaltySVC, progress: Progress | None) -> None:
        self.task, self.estimator, self.progress = task, estimator, progress
        self.planned, self.converged = 1, True
        self.density_defined: list[bool] = []  # for each fit so far

    def fit(self, X: Any, y: np.ndarray) -> dict[str, PenaltySVC]:
        with collecting_warnings():
            models = fit_each_rule(self.estimator, X, y)
        assert models["uniform"].spreads_
        self.density_defined.append(has_spread(*models["uniform"].spreads_))
        self.converged &= all(model.converged_ for model in models.values())
        if self.progress:
            self.progress(len(self.density_defined) / self.planned)
        return models

    def scores_without(self, test_mask: np.ndarray) -> np.ndarray:
        """Return each rule's scores of all rows, from a fit that leaves ``test_mask`` out."""
        split, scores = HoldOut.of(self.task, test_mask), np.empty((len(RULES), len(test_mask)))
        models = self.fit(split.X_train, split.y_train)
        scores[:, test_mask] = _scores(models, split.X_test)
        scores[:, ~test_mask] = _scores(models, split.X_train)
        return scores

    def warnings(self) -> Iterator[str]:
        on_all_rows, *in_folds = self.density_defined
        if on_all_rows and not all(in_folds):
            yield (
                f"Density weights were undefined in {in_folds.count(False)} of {len(in_folds)} "
                "folds, where count weights stood in, so their scores mix the two."
            )
        if not self.converged:
            yield "An SVM did not converge, so its scores may be off. Try a lower C."


def fit_all(
    task: Task,
    test: Task | None,
    estimator: PenaltySVC,
    max_rows: int | None = None,
    progress: Progress | None = None,
) -> Fits:
    """Fit a clone of ``estimator`` for each rule, to all rows and to each split."""
    if max_rows and len(task.y) > max_rows:
        task = task.subset(in_class_shares(task.y, max_rows, at_least=N_FOLDS))
    group_ids, encoder = group_ids_of(task), task.encoder()
    X = encoder.fit_transform(task.X)
    n_rarer = round(np.bincount(task.y, row_weights(task.y, group_ids)).min())
    can_fold = min(class_sizes(task.y, group_ids)) >= N_FOLDS
    tune_held_out = can_fold and n_rarer < _ROWS_PER_FEATURE * X.shape[1]
    cv_repeats = repeated_folds(task, group_ids) if tune_held_out or not test else []
    if test:  # The folds then serve only to tune the threshold.
        cv_repeats = cv_repeats[:1]
    pairs = _pairs(n_rarer) if tune_held_out and not test else []

    fitter = _Fitter(task, estimator, progress)
    fitter.planned += N_FOLDS * len(cv_repeats) + len(pairs)
    models = fitter.fit(X, task.y)
    train = _scores(models, X)
    del X
    scores, fold_tuning = _cross_validate(fitter, cv_repeats, pairs) if cv_repeats else (train, [])
    tuning = _tuning(task.y, scores if tune_held_out else train)
    if test:
        scores, fold_tuning = _scores(models, encoder.transform(test.X)), [tuning]
        cv_repeats, group_ids = [np.zeros(len(test.y), dtype=int)], group_ids_of(test)
    rules = {
        rule: RuleFit(rule, model, scores[i], train[i], tuning[i], tuple(t[i] for t in fold_tuning))
        for i, (rule, model) in enumerate(models.items())
    }
    notes = tuple(Note(text, warning=True) for text in fitter.warnings())
    return Fits(task, test, estimator, max_rows, encoder, rules, cv_repeats, group_ids, notes)


def _pairs(n_rarer: int) -> list[tuple[int, int]]:
    if n_rarer >= _PLENTY:
        return [(k, (k + 1) % N_FOLDS) for k in range(N_FOLDS)]
    return list(combinations(range(N_FOLDS), 2))


def _cross_validate(
    fitter: _Fitter, cv_repeats: list[Indices], pairs: list[tuple[int, int]]
) -> tuple[np.ndarray, list[list[Thresholds]]]:
    """Return the held-out scores, (rules, rows), and each fold's tuning of each rule.

    The model that leaves out a pair of folds scores each of them for the other's tuning.
    With no pairs, a fold's model is tuned on its own training rows.
    """
    y, (fold, *repeats) = fitter.task.y, cv_repeats
    inner = np.full((N_FOLDS if pairs else 0, len(RULES), len(y)), np.nan)
    for j, k in pairs:
        f = fitter.scores_without((fold == j) | (fold == k))
        inner[j][:, fold == k], inner[k][:, fold == j] = f[:, fold == k], f[:, fold == j]
    scores, tunings = np.empty((len(RULES), len(y))), []
    for k in range(N_FOLDS):
        f = fitter.scores_without(fold == k)
        scores[:, fold == k] = f[:, fold == k]
        f, rows = (inner[k], ~np.isnan(inner[k, 0])) if pairs else (f, fold != k)
        tunings.append(_tuning(y[rows], f[:, rows]))
    for test_mask in (repeat == k for repeat in repeats for k in range(N_FOLDS)):
        scores[:, test_mask] += fitter.scores_without(test_mask)[:, test_mask]
    return scores / len(cv_repeats), tunings


def _tuning(y: np.ndarray, by_rule: np.ndarray) -> list[Thresholds]:
    return [Thresholds.of(y, scores).undominated() for scores in by_rule]


def _scores(models: dict[str, PenaltySVC], X: Any) -> np.ndarray:
    return np.array([model.decision_function(X) for model in models.values()])

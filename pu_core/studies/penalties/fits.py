"""Fit each rule's SVM, and score rows that they have not seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from pu_core.counting.dependence import row_weights
from pu_core.errors import collecting_warnings
from pu_core.penalty import RULES, PenaltySVC, fit_rules, has_spread
from pu_core.plumbing.progress import Progress
from pu_core.plumbing.sampling import Indices
from pu_core.studies.confusion import CutOffs
from pu_core.studies.copies import seen_in_training
from pu_core.studies.folds import N_FOLDS, class_sizes, records_of
from pu_core.studies.penalties.splits import (
    dealings_of,
    hold_outs,
    holding_out,
    in_training_groups,
    sample_of,
)
from pu_core.tables import Task
from pu_core.tables.messages import quote

# With this many records of the rarer class for each feature, a linear model cannot learn its
# training rows by heart. Their own scores then serve to tune the cut-off, with no further fit.
_RECORDS_PER_FEATURE = 5
# With this many, two folds of the other four are enough to tune on.
_PLENTY = 250


@dataclass(frozen=True, eq=False)
class RatioFit:
    """The model that a rule or a number gives on all rows, and its values on held-out rows."""

    given: str | float
    model: PenaltySVC
    f_held: np.ndarray


@dataclass(frozen=True, eq=False)
class RuleFit(RatioFit):
    """A rule also has its model's values on its own rows, and what it needs to tune a cut-off.

    ``tuning`` is what the model's cut-off is chosen from, and ``fold_tuning`` the same for each
    fold's model. No held-out row has any part in the tuning of the model that scores it.
    """

    f: np.ndarray
    tuning: CutOffs
    fold_tuning: tuple[CutOffs, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Fits:
    """All that does not depend on the cost of a miss.

    ``dealings``, ``record`` and ``seen`` describe the scored rows. Each dealing gives every row a
    fold, and a row's held-out score is the mean over them; a test file is one fold. Copies share a
    record, as do a group's rows. A test row is seen if it, or its group, was trained on.
    """

    task: Task
    test: Task | None
    C: float
    max_rows: int | None
    encoder: Any
    rules: dict[str, RuleFit]
    dealings: list[Indices]
    record: Indices
    seen: np.ndarray
    doubts: tuple[str, ...]

    @property
    def scored(self) -> Task:
        return self.test or self.task

    @property
    def fold(self) -> Indices:
        """The first dealing, by which cut-offs are tuned and the ± is taken."""
        return self.dealings[0]


class _Fitter:
    """Fits the rules again and again, with one count of progress and of trouble."""

    def __init__(self, task: Task, C: float, progress: Progress | None) -> None:
        self.task, self.C, self.progress = task, C, progress or (lambda share: None)
        self.planned, self.done, self.flat, self.converged = 1, 0, 0, True

    def fit(self, X: Any, y: np.ndarray) -> dict[str, PenaltySVC]:
        with collecting_warnings():
            models = fit_rules(X, y, self.C)
        assert models["uniform"].spreads_
        self.flat += not has_spread(*models["uniform"].spreads_)
        self.converged &= all(model.converged_ for model in models.values())
        self.done += 1
        self.progress(self.done / self.planned)
        return models

    def without(self, held: np.ndarray) -> np.ndarray:
        """Return each rule's scores of all rows, from a fit that leaves ``held`` out."""
        split, f = holding_out(self.task, held), np.empty((len(RULES), len(held)))
        models = self.fit(split.X, split.y)
        f[:, held], f[:, ~held] = _decide(models, split.X_held), _decide(models, split.X)
        return f

    def warnings(self) -> Iterator[str]:
        if self.flat:
            where = "" if self.flat == self.done else f" in {self.flat} of {self.done} fits"
            yield (
                f"The density rule is undefined{where}, and takes the count ratio: a class's rows "
                "are all equally far from the uniform boundary, as when that SVM gives every row "
                "the same score."
            )
        if not self.converged:
            yield "An SVM did not converge, so its scores may be off. Try a lower C."


def fit_all(
    task: Task,
    test: Task | None,
    C: float,
    max_rows: int | None,
    progress: Progress | None = None,
) -> Fits:
    """Fit the rules to all rows, and as often again as honest scores and cut-offs need."""
    task = sample_of(task, max_rows or len(task.y))
    record, encoder = records_of(task), task.encoder()
    X = encoder.fit_transform(task.X)
    rarer = round(np.bincount(task.y, row_weights(task.y, record)).min())
    can_fold = min(class_sizes(task.y, record)) >= N_FOLDS
    inner_folds = can_fold and rarer < _RECORDS_PER_FEATURE * X.shape[1]
    folded = inner_folds or not test
    dealings = dealings_of(task, record)[: 1 if test else None] if folded else []
    pairs = _pairs(rarer) if inner_folds and not test else []

    fitter = _Fitter(task, C, progress)
    fitter.planned += N_FOLDS * len(dealings) + len(pairs)
    models = fitter.fit(X, task.y)
    f = _decide(models, X)
    del X
    f_held, fold_tuning = _cross_validate(fitter, dealings, pairs) if folded else (f, [])
    tuning = _tuning(task.y, f_held if inner_folds else f)
    seen, warnings = np.zeros(len(task.y), dtype=bool), list(fitter.warnings())
    if test:
        f_held, fold_tuning = _decide(models, encoder.transform(test.X)), [tuning]
        dealings, record = [np.zeros(len(test.y), dtype=int)], records_of(test)
        if (seen := seen_in_training(task.X, task.y, test.X, test.y)).any():
            warnings.insert(0, _overlap(seen, test))
        elif (seen := in_training_groups(task, test)).any():
            warnings.insert(0, _shared_groups(seen, task))
    rules = {
        rule: RuleFit(rule, model, f_held[i], f[i], tuning[i], tuple(t[i] for t in fold_tuning))
        for i, (rule, model) in enumerate(models.items())
    }
    return Fits(task, test, C, max_rows, encoder, rules, dealings, record, seen, tuple(warnings))


def fit_ratio(fits: Fits, ratio: str | float, progress: Progress | None = None) -> RatioFit:
    """Return a rule's fit, or make one like it for a C+/C− that is given as a number."""
    if isinstance(ratio, str):
        return fits.rules[ratio]
    [f_held] = held_out_scores(fits, [ratio], progress)
    return RatioFit(ratio, model_at(fits, ratio), f_held)


def model_at(fits: Fits, ratio: float) -> PenaltySVC:
    """Fit a fixed ratio to all rows."""
    with collecting_warnings():
        return PenaltySVC(ratio, fits.C).fit(fits.encoder.transform(fits.task.X), fits.task.y)


def held_out_scores(fits: Fits, ratios: Sequence[float], progress: Progress | None) -> np.ndarray:
    """Score the rows at fixed ratios, (ratios, rows), as they were scored for the rules."""
    f = np.zeros((len(ratios), len(fits.scored.y)))
    done, planned = 0, f.size * len(fits.dealings)
    for split in hold_outs(fits.task, fits.test, fits.dealings):
        for i, ratio in enumerate(ratios):
            with collecting_warnings():
                model = PenaltySVC(ratio, fits.C).fit(split.X, split.y)
            f[i, split.held] += model.decision_function(split.X_held)
            if progress:
                progress((done := done + len(split.held)) / planned)
    return f / len(fits.dealings)


def _pairs(rarer: int) -> list[tuple[int, int]]:
    if rarer >= _PLENTY:
        return [(k, (k + 1) % N_FOLDS) for k in range(N_FOLDS)]
    return list(combinations(range(N_FOLDS), 2))


def _cross_validate(
    fitter: _Fitter, dealings: list[Indices], pairs: list[tuple[int, int]]
) -> tuple[np.ndarray, list[list[CutOffs]]]:
    """Return the held-out scores, (rules, rows), and each fold's tuning of each rule.

    The model that leaves out a pair of folds scores each of them for the other's tuning.
    With no pairs, a fold's model is tuned on its own training rows.
    """
    y, (fold, *repeats) = fitter.task.y, dealings
    inner = np.full((N_FOLDS if pairs else 0, len(RULES), len(y)), np.nan)
    for j, k in pairs:
        f = fitter.without((fold == j) | (fold == k))
        inner[j][:, fold == k], inner[k][:, fold == j] = f[:, fold == k], f[:, fold == j]
    f_held, tunings = np.empty((len(RULES), len(y))), []
    for k in range(N_FOLDS):
        f = fitter.without(fold == k)
        f_held[:, fold == k] = f[:, fold == k]
        f, rows = (inner[k], ~np.isnan(inner[k, 0])) if pairs else (f, fold != k)
        tunings.append(_tuning(y[rows], f[:, rows]))
    for held in (repeat == k for repeat in repeats for k in range(N_FOLDS)):
        f_held[:, held] += fitter.without(held)[:, held]
    return f_held / len(dealings), tunings


def _tuning(y: np.ndarray, f: np.ndarray) -> list[CutOffs]:
    return [CutOffs.of(y, scores).contenders() for scores in f]


def _decide(models: dict[str, PenaltySVC], X: Any) -> np.ndarray:
    return np.array([model.decision_function(X) for model in models.values()])


def _overlap(seen: np.ndarray, test: Task) -> str:
    rows = "All" if seen.all() else f"{seen.sum():,} of the"
    sheet = ", such as another sheet of the workbook" if len(test.table.sheets) > 1 else ""
    return (
        f"{rows} {len(seen):,} test rows are also training rows, so the scores flatter the models. "
        f"Test on rows that are not in the table{sheet}, or leave the test file out."
    )


def _shared_groups(seen: np.ndarray, task: Task) -> str:
    return (
        f"{seen.sum():,} of the {len(seen):,} test rows share their {quote(task.group)} with "
        "training rows, so the scores flatter the models. Test on other groups, or turn the "
        "grouping off if the models are meant for these same ones."
    )

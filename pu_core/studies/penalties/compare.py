"""Fit the uniform, count and density SVMs, and score them on rows that they have not seen."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pu_core.errors import InputError
from pu_core.penalty import RULES, PenaltySVC, Spread, fit_rules, has_spread
from pu_core.progress import Progress
from pu_core.studies.confusion import SCORES, Confusion
from pu_core.studies.penalties.splits import N_FOLDS, folds_of, holding_out, sample_of
from pu_core.studies.penalties.verdict import verdict
from pu_core.tables import Task

C_RANGE = (1e-6, 1e6)


@dataclass(frozen=True, eq=False)
class RuleResult:
    """One rule: its model and decision values on all rows, and its scores on held-out rows."""

    model: PenaltySVC
    f: np.ndarray
    f_held: np.ndarray
    folds: tuple[Confusion, ...]

    @property
    def confusion(self) -> Confusion:
        return sum(self.folds, Confusion())

    def deviation(self, score: str) -> float | None:
        """The standard deviation of a score over the folds, or None with a test file."""
        values = [getattr(fold, score) for fold in self.folds]
        return float(np.std(values, ddof=1)) if len(values) > 1 else None


@dataclass(frozen=True, eq=False)
class Comparison:
    """What :func:`compare_penalties` found.

    Its public parts are ``verdict``, ``warnings``, ``to_frame()``, ``to_dict()`` and
    ``predictions()``.
    """

    verdict: str
    warnings: tuple[str, ...]
    C: float
    task: Task
    test: Task | None
    encoder: Any = field(repr=False)
    rules: dict[str, RuleResult] = field(repr=False)

    @property
    def scored(self) -> Task:
        return self.test or self.task

    @property
    def spreads(self) -> tuple[Spread, Spread]:
        spreads = self.rules["uniform"].model.spreads_
        assert spreads
        return spreads

    def to_dict(self) -> dict[str, Any]:
        """Return what ``pu-lab penalties --json`` prints."""
        return {
            "rows": len(self.task.y),
            "positives": int(self.task.y.sum()),
            "rules": self.to_frame()[["C_pos", "C_neg", *SCORES]].to_dict("index"),
        }

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each rule: penalties, scores, their spread over folds, and counts."""
        rows = {
            rule: {
                "C_pos": result.model.C_pos_,
                "C_neg": result.model.C_neg_,
                **{score: getattr(result.confusion, score) for score in SCORES},
                **{f"{score}_sd": result.deviation(score) for score in SCORES if not self.test},
                **vars(result.confusion),
            }
            for rule, result in self.rules.items()
        }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("rule")

    def predictions(self) -> pd.DataFrame:
        """Return every row of the scored table with each rule's held-out score and 1/0 answer.

        These are blank in rows that were not scored.
        """
        table, added = self.scored.table, {}
        for rule, result in self.rules.items():
            f = pd.Series(result.f_held, index=self.scored.rows).reindex(range(table.n_rows))
            added[f"{rule}_score"] = f
            added[f"{rule}_prediction"] = (f > 0).astype("Int8").mask(f.isna())
        return table.with_columns(added)


def compare_penalties(
    task: Task,
    test: Task | None = None,
    *,
    C: float = 1.0,
    max_rows: int | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Compare the uniform, count and density rules with a linear SVM.

    Scores pool the held-out rows of stratified 5-fold cross-validation, in which every fold finds
    its own encoding and ratios. The penalties reported are those found on all rows.

    Parameters
    ----------
    task : Task
        From :func:`make_task`.
    test : Task, optional
        From ``task.on(table)``. It is scored in place of the folds.
    C : float, default=1.0
        The mean of C+ and C−, from 10⁻⁶ to 10⁶.
    max_rows : int, optional
        Use a stratified sample of about this many rows of a larger ``task``.
    progress : callable, optional
        Called now and then with the share of the work that is done.

    Examples
    --------
    >>> from pu_core import make_task, read_table
    >>> task = make_task(read_table("example:machines"), label="fault", positive="yes")
    >>> compare_penalties(task).to_frame().index.tolist()
    ['uniform', 'count', 'density']
    """
    if not C_RANGE[0] <= C <= C_RANGE[1]:
        raise InputError(f"C must be from {C_RANGE[0]:g} to {C_RANGE[1]:g}, not {C:g}. Try 1.")
    task = sample_of(task, max_rows or len(task.y))
    fold = np.zeros(len(test.y), dtype=int) if test else folds_of(task)
    scored = test or task

    encoder = task.encoder()
    X = encoder.fit_transform(task.X)
    models = fit_rules(X, task.y, C)
    f = _decide(models, X)
    del X
    every_fit = [models]
    if test:
        f_held = _decide(models, encoder.transform(test.X))
    else:
        f_held = np.empty_like(f)
        for k in range(N_FOLDS):
            if progress:
                progress((k + 1) / (N_FOLDS + 1))
            split = holding_out(task, fold == k)
            every_fit.append(fit_rules(split.X, split.y, C))
            f_held[:, split.held] = _decide(every_fit[-1], split.X_held)
            del split

    masks = [fold == k for k in np.unique(fold)]
    rules = {
        rule: RuleResult(
            models[rule],
            f[i],
            f_held[i],
            tuple(Confusion.of(scored.y[mask], f_held[i, mask]) for mask in masks),
        )
        for i, rule in enumerate(RULES)
    }
    return Comparison(
        verdict(scored.y, f_held), _warnings(every_fit), C, task, test, encoder, rules
    )


def _decide(models: dict[str, PenaltySVC], X: Any) -> np.ndarray:
    return np.array([model.decision_function(X) for model in models.values()])


def _warnings(every_fit: list[dict[str, PenaltySVC]]) -> tuple[str, ...]:
    found = []
    spreads = [models["uniform"].spreads_ for models in every_fit]
    if flat := sum(not has_spread(*pair) for pair in spreads if pair):
        where = "" if flat == len(every_fit) else f" in {flat} of {len(every_fit)} fits"
        found.append(
            f"The density rule is undefined{where}, and takes the count ratio: a class's rows are "
            "all equally far from the uniform boundary, as when that SVM gives every row the "
            "same score."
        )
    if not all(model.converged_ for models in every_fit for model in models.values()):
        found.append("An SVM did not converge, so its scores may be off. Try a lower C.")
    return tuple(found)

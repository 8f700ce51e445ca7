"""Compare the rules on a table, choose one with its cut-off, and apply it."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any
from warnings import warn

import numpy as np
import pandas as pd

from pu_core.errors import InputError
from pu_core.penalty import RULES
from pu_core.plumbing.progress import Progress, check_progress
from pu_core.studies.answer import Answer, Download, csv_of, rows_download
from pu_core.studies.confusion import SCORES, check_miss_cost, check_number
from pu_core.studies.display import as_html, as_text
from pu_core.studies.penalties import words
from pu_core.studies.penalties.evidence import Candidate
from pu_core.studies.penalties.fits import Fits, RatioFit, fit_all, fit_ratio
from pu_core.studies.penalties.verdict import Decision, decide
from pu_core.studies.penalties.yardstick import fit_trees, measure_up
from pu_core.studies.reasons import Reasons, explain
from pu_core.studies.scored import ScoredRows
from pu_core.tables import Task
from pu_core.tables.messages import Note, listing, quote
from pu_core.tables.task import NewRows, check_task, take_rows

if TYPE_CHECKING:
    import plotly.graph_objects as go

C_RANGE = RATIO_RANGE = (1e-6, 1e6)
CUT_OFF_RANGE = (-1e12, 1e12)


@dataclass(frozen=True, eq=False, repr=False)
class PenaltyComparison(Decision):
    """What :func:`compare_penalties` found.

    Its public parts are ``verdict``, ``warnings``, ``to_frame()``, ``to_dict()``,
    ``predictions()``, ``predict()`` and ``plot()``.
    """

    @property
    def verdict(self) -> str:
        return f"{self.headline} {self.advice}"

    @property
    def warnings(self) -> tuple[Note, ...]:
        return tuple(note for note in self.notes if note.warning)

    def __repr__(self) -> str:
        return as_text(self.answer())

    def _repr_html_(self) -> str:
        return as_html(self.answer())

    def to_dict(self) -> dict[str, Any]:
        """Return what ``pu-lab penalties --json`` prints. The first call fits the yardstick."""
        trees, limit = self._yardstick
        rules = self.to_frame()[["C_pos", "C_neg", *SCORES]].to_dict("index")
        for choice in self.choices.values():
            if choice.tuned:
                rules[choice.rule]["tuned"] = self._at_cut_off(choice)
            else:
                rules[choice.rule] |= self._cost(choice)
        best, by_hand, ratio = self.best, self.by_hand, self.fit_in_use.model.ratio_
        return {
            "rows": len(self.task.y),
            "positives": int(self.task.y.sum()),
            "rules": rules,
            "signal": best is not None,
            "best": best and {"rule": best.rule, "tuned": best.tuned, "cut_off": best.cut_off},
            "by_hand": by_hand and {"ratio": ratio, **self._at_cut_off(by_hand)},
            "group": self.task.group,
            "yardstick": {**self._scores(trees), "clearly_better": bool(limit)},
            "warnings": list(self.warnings),
        }

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each rule: penalties, scores, their spread over folds, and counts.

        The columns that start with ``tuned_`` are the same rule with its cut-off tuned.
        """
        rows: dict[str, dict[str, Any]] = {}
        for rule, fit in self.rules.items():
            own, tuned = self.choices[rule], self.choices[f"{rule}, tuned"]
            rows[rule] = {
                "C_pos": fit.model.C_pos_,
                "C_neg": fit.model.C_neg_,
                **{score: getattr(own.confusion, score) for score in SCORES},
                **{f"{score}_sd": own.deviation(score) for score in SCORES if not self.test},
                **vars(own.confusion),
                **self._cost(own),
                "tuned_cut_off": tuned.cut_off,
                **{f"tuned_{score}": getattr(tuned.confusion, score) for score in SCORES[1:]},
                **self._cost(tuned, "tuned_cost"),
            }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("rule")

    def predictions(self) -> pd.DataFrame:
        """Return every row of the scored table with each rule's held-out score and 1/0 answer.

        These are blank in rows that were not scored.
        """
        added = {}
        for rule, fit in self.rules.items():
            f = added[f"{rule}_score"] = pd.Series(self._in_table(fit.f_held))
            added[f"{rule}_prediction"] = (f > 0).astype("Int8").mask(f.isna())
        return self.scored.table.with_columns(added)

    def predict(self, source: Any, *, reasons: bool = False) -> pd.DataFrame:
        """Return new rows with ``pu_score`` and ``pu_flag``, by the verdict's rule and cut-off.

        A ``ratio`` or ``cut_off`` that was given takes their place. Otherwise, if no rule beats
        chance, the scores are the count rule's and the flags are blank.

        Parameters
        ----------
        source : DataFrame, Table, path or bytes
            It needs the columns that the model uses, and no label. A frame keeps its index.
        reasons : bool, default=False
            Add ``pu_reasons``: for each flagged row, up to three of its columns in words.
        """
        rows = self.scored_rows(self.task.new_rows(source))
        if self.in_use is None:
            warn(words.NO_FLAGS, stacklevel=2)
        return rows.predicted(reasons)

    def plot(self) -> "go.Figure":
        """Return a Plotly figure of each rule's F1, or cost, against the cut-off."""
        from pu_core.studies.penalties.figures import cut_offs

        return cut_offs(self)

    def answer(self, new: NewRows | None = None) -> Answer:
        """Return all that is to be handed over, with any new rows scored."""
        task, rows, code = self.task, self.scored_rows(), words.snippet(self, new)
        return Answer(
            title=f"Flagging rows where {quote(task.label)} is {quote(task.positive)}",
            headline=self.headline,
            support=self.advice,
            notes=self.notes,
            details=(words.outcome(self),),
            basis=(
                words.method(self),
                words.measure(self),
                words.density(self),
            ),
            afterword=self._afterword,
            scores=words.score_table(self),
            figure=self.plot,
            caption=f"{words.rules_explained()} {words.chart(self)}",
            rows=rows,
            new_rows=self.scored_rows(new) if new else None,
            code=code,
            json=self.to_dict,
            downloads=(
                rows_download(rows),
                Download("The table of scores", "penalties.csv", partial(csv_of, self._results)),
                Download(
                    "Each rule's held-out scores, cut at 0",
                    "predictions.csv",
                    partial(csv_of, self.predictions),
                ),
                Download("The Python", "penalties.py", code.encode),
            ),
        )

    def scored_rows(self, new: NewRows | None = None) -> ScoredRows:
        """Score new rows. Without any, give the held-out scores and flags behind the verdict."""
        best, fit = self.in_use, self.fit_in_use
        if new is None:
            table, X, rows = self.scored.table, self.scored.X, self.scored.rows
            f, flag = self._in_table(fit.f_held), self._in_table(best.flag) == 1 if best else None
        else:
            table, X, rows = new.table, new.X, np.arange(new.table.n_rows)
            f = fit.model.decision_function(self.encoder.transform(X))
            flag = f > best.cut_off if best else None
        notes = new.notes if new else ()
        return ScoredRows(table, f, flag, partial(self._explain, fit.model, X, rows), notes)

    @cached_property
    def _yardstick(self) -> tuple[Candidate, str]:
        return measure_up(self, fit_trees(self))

    def _afterword(self) -> str:
        return self._yardstick[1]

    def _explain(self, model: Any, X: Any, rows: np.ndarray, wanted: np.ndarray) -> Reasons:
        X = take_rows(X, np.searchsorted(rows, wanted))
        return explain(self.task, self.encoder, model.decision_function, X)

    def _in_table(self, values: np.ndarray) -> np.ndarray:
        spread = np.full(self.scored.table.n_rows, np.nan)
        spread[self.scored.rows] = values
        return spread

    def _results(self) -> pd.DataFrame:
        return self.to_frame().reset_index()

    def _at_cut_off(self, choice: Candidate) -> dict[str, float]:
        return {"cut_off": choice.cut_off, **self._scores(choice)}

    def _scores(self, choice: Candidate) -> dict[str, float]:
        scores = {score: getattr(choice.confusion, score) for score in SCORES[1:]}
        return scores | self._cost(choice)

    def _cost(self, choice: Candidate, key: str = "cost") -> dict[str, float]:
        return {} if self.miss_cost is None else {key: choice.confusion.cost(self.miss_cost)}


def compare_penalties(
    task: Task,
    test: Task | None = None,
    *,
    C: float = 1.0,
    miss_cost: float | None = None,
    ratio: str | float | None = None,
    cut_off: float | None = None,
    max_rows: int | None = None,
    progress: Progress | None = None,
) -> PenaltyComparison:
    """Compare the uniform, count and density rules with a linear SVM, and tune their cut-offs.

    Scores pool the held-out rows of stratified 5-fold cross-validation, in which every fold finds
    its own encoding, ratios and cut-offs. A table of up to 500 rows is dealt into folds several
    times, and each row's scores are averaged. The penalties reported are those found on all rows.

    Parameters
    ----------
    task : Task
        From :func:`make_task`.
    test : Task, optional
        From ``task.on(table)``. It is scored in place of the folds.
    C : float, default=1.0
        The mean of C+ and C−, from 10⁻⁶ to 10⁶.
    miss_cost : float, optional
        How many false alarms one miss costs. Cost then replaces F1 in the tuning and the verdict.
    ratio : float or {"uniform", "count", "density"}, optional
        Flag rows with this C+/C−, or this rule's, in place of the verdict's.
    cut_off : float, optional
        Flag rows whose score is above this, in place of the verdict's. With a ``ratio`` it is 0
        unless given.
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
    check_task(task)
    if test is not None:
        check_task(test, "test", "task.on(read_table(source))")
    check_number("C", C, *C_RANGE, example=1)
    check_miss_cost(miss_cost)
    check_progress(progress)
    if max_rows:
        check_number("max_rows", max_rows, 1, np.inf, example=5000)
    check_by_hand(ratio, cut_off)
    fits = fit_all(task, test, C, max_rows, progress)
    own = fit_ratio(fits, ratio if isinstance(ratio, str) else float(ratio)) if ratio else None
    return compared(fits, miss_cost and float(miss_cost), own, cut_off)


def compared(
    fits: Fits, miss_cost: float | None, ratio: RatioFit | None, cut_off: float | None
) -> PenaltyComparison:
    return PenaltyComparison(**vars(decide(fits, miss_cost, ratio, cut_off)))


def check_by_hand(ratio: object, cut_off: object) -> None:
    if isinstance(ratio, str) and ratio not in RULES:
        raise InputError(
            f"The ratio must be a number or one of {listing([*RULES])}, not {ratio!r}."
        )
    if not isinstance(ratio, str | None):
        check_number("The ratio", ratio, *RATIO_RANGE, example=4)
    if cut_off is not None:
        check_number("The cut-off", cut_off, *CUT_OFF_RANGE, example=0)

"""The public comparison of the rules on a table, and its answer for pages and commands."""

from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any
from warnings import warn

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import Pipeline

from pu_core.errors import InputError, collecting_warnings
from pu_core.penalty import RULES, PenaltySVC
from pu_core.plumbing.progress import Progress, check_progress
from pu_core.studies.answer import Answer, Download, LivePicture, csv_of, rows_download
from pu_core.studies.confusion import SCORES, Confusion, check_miss_cost, check_number
from pu_core.studies.display import as_html, as_text
from pu_core.studies.importance import Driver
from pu_core.studies.penalties import words
from pu_core.studies.penalties.candidates import Candidate, beats_chance
from pu_core.studies.penalties.decision import Decision, ThresholdSetting, decide
from pu_core.studies.penalties.fits import fit_all, fit_ratio
from pu_core.studies.penalties.row_lists import ROW_LISTS, in_table, row_list, scored_rows
from pu_core.studies.penalties.scene import whole_scene
from pu_core.studies.penalties.tree_baseline import fit_trees, tree_candidate
from pu_core.studies.penalties.weak_spots import WeakSpot
from pu_core.studies.scored import named_after
from pu_core.tables import Task
from pu_core.tables.messages import Note, listing, quote
from pu_core.tables.task import NewRows, check_task

if TYPE_CHECKING:
    import plotly.graph_objects as go


class PenaltyComparison:
    """What :func:`compare_penalties` found.

    Attributes
    ----------
    verdict : str
        The answer in at most three sentences.
    warnings : tuple of str
        The reasons to doubt it.
    model : Pipeline or None
        The fitted encoder, SVM and threshold that flag the rows. It takes a DataFrame with the
        table's columns, predicts 1 or 0, and can be pickled. None if no rule beats chance.
    weak_spots : tuple of WeakSpot
        Up to three slices of the rows in which that model errs clearly more than elsewhere.
    drivers : tuple of Driver
        The columns that it leans on, the most important first.
    """

    def __init__(self, decision: Decision) -> None:
        self._decision = decision

    @property
    def verdict(self) -> str:
        return f"{self._decision.headline} {self._decision.support}"

    @property
    def warnings(self) -> tuple[Note, ...]:
        return tuple(note for note in self._decision.fits.notes if note.warning)

    @cached_property
    def model(self) -> Pipeline | None:
        fits, used = self._decision.fits, self._decision.in_use
        if used is None:
            return None
        svm = clone(fits.estimator).set_params(rule=self._decision.fit_in_use.given)
        flagger = FixedThresholdClassifier(svm, threshold=used.threshold)
        with collecting_warnings():
            flagger.fit(fits.encoder.transform(fits.task.X), fits.task.y)
        return Pipeline([("encoder", fits.encoder), ("classifier", flagger)])

    @property
    def weak_spots(self) -> tuple[WeakSpot, ...]:
        return self._decision.weak_spots

    @property
    def drivers(self) -> tuple[Driver, ...]:
        return self._decision.drivers

    def __repr__(self) -> str:
        return as_text(self.answer())

    def _repr_html_(self) -> str:
        return as_html(self.answer())

    def to_dict(self) -> dict[str, Any]:
        """Return what ``pu-lab penalties --json`` prints. The first call fits the boosted trees."""
        decision, frame = self._decision, self.to_frame()
        fits, best, by_hand = decision.fits, decision.recommended, decision.by_hand
        rules = frame[["C_pos", "C_neg", "accuracy"]].to_dict("index")
        for rule, figures in rules.items():
            figures |= self._scores(decision.candidates[rule])
            figures["tuned"] = self._setting(decision.candidates[f"{rule}, tuned"])
        trees = self._scores(tree_candidate(decision, self._all_trees))
        trees["clearly_better"] = bool(words.tree_remark(decision, self._all_trees))
        return {
            "rows": len(fits.task.y),
            "positives": int(fits.task.y.sum()),
            "verdict": self.verdict,
            "rules": rules,
            "density_defined": fits.density_is_defined,
            "signal": best is not None,
            "best": best and {"rule": best.rule, "tuned": best.tuned, "cut_off": best.threshold},
            "by_hand": by_hand and {"ratio": decision.fit_in_use.ratio, **self._setting(by_hand)},
            "weak_spots": [spot.to_dict() for spot in self.weak_spots],
            "group": fits.task.group,
            "yardstick": trees,
            "warnings": list(self.warnings),
        }

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each rule: penalties, scores, their spread over folds, and counts.

        The columns that start with ``tuned_`` are the same rule with its threshold tuned.
        ``f1_low`` and ``f1_high`` are the ends of a 90% range.
        """
        decision, rows = self._decision, {}
        y, fold = decision.fits.scored.y, decision.fits.cv_repeats[0]
        for rule, fit in decision.fits.rules.items():
            own, tuned = decision.candidates[rule], decision.candidates[f"{rule}, tuned"]
            row = {"C_pos": fit.model.C_pos_, "C_neg": fit.model.C_neg_}
            row |= {score: getattr(own.confusion, score) for score in SCORES}
            if not decision.fits.test:
                folds = [Confusion.of(y[fold == k], own.flags[fold == k]) for k in np.unique(fold)]
                row |= {f"{s}_sd": np.std([getattr(c, s) for c in folds], ddof=1) for s in SCORES}
            row |= vars(own.confusion) | self._scores(own)
            row |= {f"tuned_{name}": value for name, value in self._setting(tuned).items()}
            row["f1_low"], row["f1_high"] = own.f1_range
            rows[rule] = row
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("rule")

    def predictions(self) -> pd.DataFrame:
        """Return every row of the scored table with each rule's held-out score and 1/0 answer.

        These are blank in rows that were not scored.
        """
        fits, added = self._decision.fits, {}
        for rule, fit in fits.rules.items():
            scores = added[f"{rule}_score"] = in_table(fits, fit.scores)
            added[f"{rule}_prediction"] = (scores > 0).astype("Int8").mask(scores.isna())
        return fits.scored.table.with_columns(added)

    def predict(self, source: Any, *, reasons: bool = False) -> pd.DataFrame:
        """Return new rows with ``pu_score`` and ``pu_flag``, by the verdict's rule and threshold.

        A ``ratio`` or ``cut_off`` that was given takes their place. Otherwise, if no rule beats
        chance, the scores are the count rule's and the flags are blank.

        Parameters
        ----------
        source : DataFrame, Table, path or bytes
            It needs the columns that the model uses, and no label. A frame keeps its index.
        reasons : bool, default=False
            Add ``pu_reasons``: for each flagged row, up to three of its columns in words.
        """
        rows = scored_rows(self._decision, self._decision.fits.task.new_rows(source))
        if self._decision.in_use is None:
            warn(words.NO_FLAGS, stacklevel=2)
        return rows.predicted(reasons)

    def plot(self) -> "go.Figure":
        """Return a Plotly figure of each rule's F1, or cost, against the threshold."""
        from pu_core.studies.penalties.figures import thresholds

        return thresholds(self._decision)

    def answer(self, new: NewRows | None = None) -> Answer:
        """Return the words, picture and downloads for a page or report, with any ``new`` rows."""
        answer = answer_of(self._decision, new)
        return replace(answer, details=(*answer.details, *map(words.weak_spot, self.weak_spots)))

    @cached_property
    def _all_trees(self) -> np.ndarray:
        trees = self._decision.trees
        if trees is None or np.isnan(trees).any():
            return fit_trees(self._decision.fits, every_fold=True)
        return trees

    def _setting(self, candidate: Candidate) -> dict[str, float]:
        return {"cut_off": candidate.threshold, **self._scores(candidate)}

    def _scores(self, candidate: Candidate) -> dict[str, float]:
        counts, miss_cost = candidate.confusion, self._decision.miss_cost
        scores = {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1}
        return scores if miss_cost is None else scores | {"cost": counts.cost(miss_cost)}


def answer_of(decision: Decision, new: NewRows | None = None) -> Answer:
    """Return the answer but for its weak spots, which a page looks for later."""
    result, fits = PenaltyComparison(decision), decision.fits
    rows, code = scored_rows(decision), words.snippet(decision, new)
    frames = [
        ("The table of scores", "penalties.csv", result.to_frame().reset_index),
        ("Each rule's held-out scores", "predictions.csv", result.predictions),
    ]
    for name in ROW_LISTS if decision.in_use else ():
        file_name = named_after(rows.table, f"{name.replace(' ', '-')}.csv")
        frames.append((f"Rows: {name}", file_name, partial(row_list, decision, name)))
    return Answer(
        title=f"Flagging rows where {quote(fits.task.label)} is {quote(fits.task.positive)}",
        headline=decision.headline,
        support=decision.support,
        notes=decision.fits.notes,
        details=(words.outcome(decision),),
        basis=(words.method(fits), words.measure(decision), words.density(fits)),
        afterword=partial(_tree_remark, decision),
        scores=words.score_table(decision),
        picture=LivePicture("penalties", partial(whole_scene, decision)),
        caption=words.rules_explained(),
        rows=rows,
        new_rows=scored_rows(decision, new) if new else None,
        code=code,
        json=result.to_dict,
        downloads=(
            rows_download(rows),
            *(Download(label, name, partial(csv_of, make)) for label, name, make in frames),
            Download("The Python", "penalties.py", code.encode),
        ),
    )


def _tree_remark(decision: Decision) -> str:
    trees = fit_trees(decision.fits) if decision.trees is None else decision.trees
    return words.tree_remark(decision, trees)


def compare_penalties(
    task: Task,
    test: Task | None = None,
    *,
    C: float = 1.0,
    miss_cost: float | None = None,
    ratio: str | float | None = None,
    cut_off: ThresholdSetting = None,
    max_rows: int | None = None,
    progress: Progress | None = None,
) -> PenaltyComparison:
    """Compare no weighting, count weights and density weights in a linear SVM, and recommend one.

    Scores pool the held-out rows of stratified 5-fold cross-validation, in which every fold finds
    its own encoding, ratios and thresholds. It is repeated on a table of up to 500 rows, and each
    row's scores are averaged. The penalties reported are those found on all rows.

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
    cut_off : float or "tuned", optional
        Flag rows whose score is above this threshold, in place of the verdict's. With a ``ratio``
        it is 0 unless given. Only a rule has a tuned one.
    max_rows : int, optional
        Use a stratified sample of about this many rows of a larger ``task``.
    progress : callable, optional
        Called now and then with the share of the work that is done.

    Returns
    -------
    PenaltyComparison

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
    check_number("C", C, 1e-6, 1e6, example=1)
    check_miss_cost(miss_cost)
    check_progress(progress)
    if max_rows:
        check_number("max_rows", max_rows, 1, np.inf, example=5000)
    check_by_hand(ratio, cut_off)
    fits = fit_all(task, test, PenaltySVC(C=C), max_rows, progress)
    ratio_fit = fit_ratio(fits, ratio) if ratio else None
    # With no signal, the verdict depends on whether trees find one.
    trees = None if beats_chance(fits) else fit_trees(fits)
    miss_cost = None if miss_cost is None else float(miss_cost)
    return PenaltyComparison(decide(fits, miss_cost, ratio_fit, cut_off, trees))


def check_by_hand(ratio: object, threshold: object) -> None:
    """Refuse a ratio or a threshold that :func:`compare_penalties` cannot take."""
    rules = listing([*RULES])
    if isinstance(ratio, str) and ratio not in RULES:
        raise InputError(f"The ratio must be a number or one of {rules}, not {ratio!r}.")
    if isinstance(threshold, str) and threshold != "tuned":
        raise InputError(f"The threshold must be a number or “tuned”, not {threshold!r}.")
    if not isinstance(ratio, str | None):
        check_number("The ratio", ratio, 1e-6, 1e6, example=4)
        if threshold == "tuned":
            raise InputError(f"Only a rule has a tuned threshold. Give one of {rules}.")
    if not isinstance(threshold, str | None):
        check_number("The threshold", threshold, -1e12, 1e12, example=0)

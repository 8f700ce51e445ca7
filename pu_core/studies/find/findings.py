"""The public result of a search, and the answer that it hands over."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression

from pu_core.counting.prior import Hidden
from pu_core.errors import InputError
from pu_core.plumbing.progress import Progress, check_progress
from pu_core.plumbing.sampling import Indices
from pu_core.studies.answer import Answer, Download, csv_of, rows_download
from pu_core.studies.confusion import check_miss_cost
from pu_core.studies.display import as_html, as_text
from pu_core.studies.find import sheet, words
from pu_core.studies.find.conclusion import Conclusion, conclude, to_reopen
from pu_core.studies.find.counting import CHECKS, REVIEWS, draw_checks, likeliest
from pu_core.studies.find.search import Search, learn, search_rows
from pu_core.studies.reasons import Reasons, with_groups
from pu_core.studies.scored import ScoredRows, named_after
from pu_core.tables import Task
from pu_core.tables.messages import Note
from pu_core.tables.task import NewRows, check_task, take_rows

if TYPE_CHECKING:
    import plotly.graph_objects as go


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Findings(Conclusion):
    """What :func:`find_positives` found.

    Attributes
    ----------
    verdict : {"ok", "no_signal", "too_few_positives"}
        Whether the rows could be ranked.
    n_known, n_unlabelled : int
    hidden : record with ``estimate``, ``low`` and ``high``, or None if there is nothing to go by
        The number of positives among the unlabelled rows, confirmed ones too, and its 90% range.
    left : the same record, or None
        Those of them that are not yet confirmed. After a draw, neither count takes in rows that
        were added to the table since; ``warnings`` then says how many there are.
    basis : {"assumption", "checks"}
        What ``hidden`` rests on. The assumption is that the known positives are a random sample.
    assumed : the same record, or None unless the verdict is "ok"
        The count from that assumption alone.
    n_flagged : int
        The length of the list that has the best estimated F1, or the least cost.
    quality : record with ``precision``, ``recall`` and ``f1``, or None unless the verdict is "ok"
        Estimates for that list. Known positives play no part in them.
    scores : ndarray of shape (rows of the table,)
        From 0 to 1, higher for rows more like the known positives. NaN unless the verdict is "ok".
    ranks : ndarray of shape (rows of the table,)
        From 1: confirmed positives, then unchecked rows by score, then confirmed negatives. NaN
        for labelled rows.
    drivers : tuple of records with ``column``, ``loss`` and ``direction``
        The columns that the score depends on most.
    warnings : tuple of str
        Reasons to doubt the answer, the task's included.
    """

    @property
    def warnings(self) -> tuple[Note, ...]:
        return (*(note for note in self.search.task.notes if note.warning), *words.doubts(self))

    def columns(self, n_flagged: int | None = None) -> dict[str, Any]:
        """Return ``pu_score``, ``pu_rank`` and ``pu_flag``, with the cut-off moved if given."""
        cut = self.n_flagged if n_flagged is None else _whole_number("n_flagged", n_flagged)
        ranks = pd.array(self.ranks, dtype="Int64")
        flags = (self.ranks <= cut).astype(int) if self.verdict == "ok" else ranks.copy()
        return {"pu_score": self.scores, "pu_rank": ranks, "pu_flag": flags}

    def to_frame(self, n_flagged: int | None = None, *, reasons: bool = False) -> pd.DataFrame:
        """Return the table as written, with :meth:`columns` and, if asked, ``pu_reasons``.

        Once there are answers, ``pu_checked`` holds them.
        """
        return self.own_rows(n_flagged).to_frame(reasons)

    def to_review(self, n: int = REVIEWS) -> pd.DataFrame:
        """Return a sheet of the ``n`` likeliest unchecked rows, with their reasons.

        Fill ``pu_checked``, and pass it as ``checked``: the ranking learns from the answers.
        """
        self._check_size(n, REVIEWS)
        if self.verdict != "ok":
            raise InputError(f"There is no ranking to review. {words.refusal(self)}")
        return self.flagged_sheet(self.n_confirmed + n)

    def to_check(self, n: int = CHECKS) -> pd.DataFrame:
        """Draw a sheet of ``n`` unchecked rows at random, to count what is left.

        Fill ``pu_checked``, and pass it as ``checked``. If the table has grown since an earlier
        draw, this one is from the added rows.
        """
        self._check_size(n, CHECKS)
        return sheet.write_sheet(self.search.task, draw_checks(self.search, self.count, n))

    def predict(self, source: Any, *, reasons: bool = False) -> pd.DataFrame:
        """Return the rows of a frame or file, with ``pu_score`` and ``pu_flag`` added."""
        if self.verdict != "ok":
            warnings.warn(words.refusal(self), stacklevel=2)
        return self.new_rows(self.search.task.new_rows(source)).predicted(reasons)

    def plot(self) -> "go.Figure":
        """Return the page's chart: positives found, and to expect, against rows reviewed."""
        from pu_core.studies.find.figures import progress_figure

        if self.verdict != "ok":
            raise InputError(f"There is no ranking to plot. {words.refusal(self)}")
        return progress_figure(self)

    def answer(
        self, n_flagged: int | None = None, new: NewRows | None = None, sheets: Sequence[str] = ()
    ) -> Answer:
        """Return all that is to be handed over. ``sheets`` names the files of checks."""
        cut, ranked = self.n_flagged if n_flagged is None else n_flagged, self.verdict == "ok"
        rows, task = self.own_rows(cut), self.search.task
        downloads = [rows_download(rows, "ranked.csv")] if ranked else []
        if ranked and (n_more := cut - self.n_confirmed):
            label, name = f"Download the {n_more:,} flagged", named_after(task.table, "flagged.csv")
            downloads.insert(
                0, Download(label, name, partial(csv_of, self.flagged_sheet, cut), True)
            )
        return Answer(
            title=f"Hidden positives in {task.table.name}",
            headline=words.headline(self),
            support=words.footing(self),
            notes=(*task.notes, *words.doubts(self)),
            details=(words.first_guess(self), words.advice(self, cut), words.next_step(self)),
            basis=(
                words.setting(self),
                words.drawing(self),
                words.ranking(self, cut),
                words.driving(self),
            ),
            figure=self.plot if ranked else None,
            caption=words.PROGRESS_CAPTION,
            rows=rows,
            new_rows=self.new_rows(new) if new else None,
            code=words.snippet(self, cut, new, sheets),
            json=self._as_json,
            downloads=tuple(downloads),
        )

    def explain(self, rows: Indices) -> Reasons:
        """Return the reasons for some rows of the table."""
        task = self.search.task
        reasons = self.search.explain(task.take(pd.Index(task.rows).get_indexer(rows)))
        return with_groups(reasons, task, task.table, rows)

    def flagged_sheet(self, n_flagged: int) -> pd.DataFrame:
        """Return the flagged rows that are still unchecked, best first, as a sheet."""
        checks = likeliest(self.search, self.count, max(n_flagged - self.n_confirmed, 0))
        rows = checks.row.to_numpy()
        return sheet.write_sheet(
            self.search.task,
            checks,
            pu_score=self.scores[rows],
            pu_rank=self.ranks[rows].astype(int),
            pu_reasons=self.explain(rows).text,
        )

    def own_rows(self, n_flagged: int | None = None) -> ScoredRows:
        table, added = self.search.task.table, self.columns(n_flagged)
        flags = added["pu_flag"] == 1 if self.verdict == "ok" else None
        answers = pd.Series(self.answers, self.listed).reindex(range(table.n_rows)).to_numpy()
        if self.n_answered:
            added["pu_checked"] = sheet.in_words(answers)
        return ScoredRows(table, self.scores, flags, self.explain, (), answers == 1, added)

    def new_rows(self, new: NewRows) -> ScoredRows:
        """Score other rows, and flag them from the score at which it is best to cut this table."""
        search, scores, flags = self.search, self.search.score(new.X), None
        if self.verdict == "ok" and self.count.hidden:
            # Answered rows stand out of turn, and a new row has no answer.
            falling = isotonic_regression(self.count.hidden.chances, increasing=False).x
            flags = scores > search.threshold(Hidden.of(falling, 0, 0), self.miss_cost)
        return ScoredRows(new.table, scores, flags, partial(self._explain_new, new), new.notes)

    def __repr__(self) -> str:
        return as_text(self.answer())

    def _repr_html_(self) -> str:
        return as_html(self.answer())

    def _explain_new(self, new: NewRows, rows: Indices) -> Reasons:
        reasons = self.search.explain(take_rows(new.X, rows))
        return with_groups(reasons, self.search.task, new.table, rows)

    def _check_size(self, n: int, usual: int) -> None:
        if _whole_number("n", n) < 1:
            raise InputError(f"A sheet needs at least 1 row, not {n}. Try {usual}.")
        if not self.n_unchecked:
            raise InputError("Every unlabelled row has been checked, so none is left for a sheet.")

    def _as_json(self) -> dict[str, Any]:
        def numbers(hidden: Hidden | None) -> dict[str, int] | None:
            return (
                {end: getattr(hidden, end) for end in ("estimate", "low", "high")}
                if hidden
                else None
            )

        return {
            "verdict": self.verdict,
            "basis": self.basis,
            "hidden": numbers(self.hidden),
            "left": numbers(self.left),
            "quality": self.quality and self.quality._asdict(),
            "unlabelled": self.n_unlabelled,
            "flagged": self.n_flagged,
            "assumed": numbers(self.assumed),
            "checks": {
                "answered": self.n_answered,
                "confirmed": self.n_confirmed,
                "more_to_halve": self.more_checks,
                "not_covered": self.n_uncovered,
            },
            "group": self.search.task.group,
            "warnings": self.warnings,
        }


def find_positives(
    task: Task,
    *,
    checked: Any = None,
    miss_cost: float | None = None,
    progress: Progress | None = None,
) -> Findings:
    """Rank a table's unlabelled rows, count the positives among them and flag the likeliest.

    Without checks, the count holds only if the known positives are a random sample of all
    positives. The same arguments give the same findings.

    Parameters
    ----------
    task : Task
        Its positive rows are the known positives. All others bar known negatives are searched.
    checked : DataFrame or path, or a list of them, optional
        Sheets from :meth:`Findings.to_review` and :meth:`Findings.to_check`, with ``pu_checked``
        filled in. The ranking learns from them. Where two answer one row, the later stands.
    miss_cost : float, optional
        How many false alarms a miss costs. The list is then cut for the least cost, not for F1.
    progress : callable, optional
        Called now and then with the share of the work done.

    Examples
    --------
    >>> from pu_core.tables import make_task, read_table
    >>> findings = find_positives(make_task(read_table("example:claims")))
    >>> findings.verdict, findings.basis, len(findings.to_check(50))
    ('ok', 'assumption', 50)
    """
    check_task(task)
    check_progress(progress)
    check_miss_cost(miss_cost)
    task = task.for_search()
    sources = checked if isinstance(checked, list | tuple) else [checked] * (checked is not None)
    sheets = [sheet.read_sheet(source, task) for source in sources]
    begun = [returned for returned in sheets if returned.answer.count()]
    n_answers = pd.concat([sheet.make_checks([]), *begun]).groupby("row").answer.nunique()
    return replace(
        findings_with(task, sheet.combine(begun), miss_cost, progress),
        n_blank_sheets=len(sheets) - len(begun),
        n_corrected=int(np.sum(n_answers > 1)),
    )


def findings_with(
    task: Task, checks: pd.DataFrame, miss_cost: float | None, progress: Progress | None = None
) -> Findings:
    """Search, learn from the checks, and conclude."""
    checks, report = sheet.with_new_labels(checks, task), progress or (lambda done: None)
    share = 0.8 if len(checks) else 1
    search = search_rows(task, to_reopen(task, checks), lambda done: report(share * done))
    search = learn(search, checks, lambda done: report(share + (1 - share) * done))
    return findings_of(search, checks, miss_cost)


def findings_of(search: Search, checks: pd.DataFrame, miss_cost: float | None = None) -> Findings:
    return Findings(**vars(conclude(search, checks, miss_cost)))


def _whole_number(name: str, value: Any) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool):
        raise TypeError(f"{name} must be a whole number, not {type(value).__name__}.")
    return int(value)

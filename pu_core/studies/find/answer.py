"""The answer, shared by the page, the command line and Python."""

import warnings
from dataclasses import dataclass, replace
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from pu_core.checks import checks_to_halve
from pu_core.errors import InputError
from pu_core.prior import Floats, Hidden, Quality
from pu_core.progress import Progress, check_progress
from pu_core.sampling import Indices
from pu_core.studies.confusion import check_miss_cost
from pu_core.studies.display import summary_html
from pu_core.studies.find import sheet, words
from pu_core.studies.find.counting import CHECKS, Count, count_hidden, draw_checks
from pu_core.studies.find.drivers import Driver
from pu_core.studies.find.search import Search, Verdict, labelled_among, search_rows, whole_cuts
from pu_core.studies.reasons import Reasons
from pu_core.studies.scored import ScoredRows
from pu_core.tables import Task
from pu_core.tables.messages import Note
from pu_core.tables.task import NewRows

if TYPE_CHECKING:
    import plotly.graph_objects as go


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Findings:
    """What :func:`find_positives` found.

    Attributes
    ----------
    verdict : {"ok", "no_signal", "too_few_positives"}
        Whether the rows could be ranked.
    n_known, n_unlabelled : int
    hidden : record with ``estimate``, ``low`` and ``high``, or None if there is nothing to go by
        The number of positives among the unlabelled rows, confirmed ones too, and its 90% range.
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

    verdict: Verdict
    n_known: int
    n_unlabelled: int
    hidden: Hidden | None
    basis: Literal["assumption", "checks"]
    assumed: Hidden | None
    n_flagged: int
    scores: Floats
    ranks: Floats
    drivers: tuple[Driver, ...]
    search: Search
    count: Count
    listed: Indices  # the unlabelled rows of the table, by rank
    answers: Floats  # for each of those: 1, 0 or NaN
    miss_cost: float | None
    n_blank_sheets: int = 0

    @property
    def quality(self) -> Quality | None:
        return self.hidden.quality(self.n_flagged) if self.hidden and self.verdict == "ok" else None

    @property
    def warnings(self) -> tuple[Note, ...]:
        return (*(note for note in self.search.task.notes if note.warning), *words.doubts(self))

    @property
    def n_confirmed(self) -> int:
        return int(np.nansum(self.answers))

    @property
    def n_unchecked(self) -> int:
        return int(np.isnan(self.answers).sum())

    @property
    def more_checks(self) -> int | None:
        """About how many more checks would halve the range, if it rests on a fair sample."""
        if self.basis != "checks" or self.count.bounded or not self.n_unchecked:
            return None
        return min(checks_to_halve(self.count.n_drawn, self.n_unchecked), self.n_unchecked)

    def columns(self, n_flagged: int | None = None) -> dict[str, Any]:
        """Return ``pu_score``, ``pu_rank`` and ``pu_flag``, with the cut-off moved if given."""
        cut = self.n_flagged if n_flagged is None else _whole_number("n_flagged", n_flagged)
        ranks = pd.array(self.ranks, dtype="Int64")
        flags = (self.ranks <= cut).astype(int) if self.verdict == "ok" else ranks.copy()
        return {"pu_score": self.scores, "pu_rank": ranks, "pu_flag": flags}

    def to_frame(self, n_flagged: int | None = None, *, reasons: bool = False) -> pd.DataFrame:
        """Return the table as written, with :meth:`columns` and, if asked, ``pu_reasons``."""
        added = self.columns(n_flagged)
        if reasons:
            added["pu_reasons"] = self.own_rows(n_flagged).reasons()
        return self.search.task.table.with_columns(added)

    def to_check(self, n: int = CHECKS) -> pd.DataFrame:
        """Draw a sheet of ``n`` unchecked rows. Fill ``pu_checked``, and pass it as ``checked``."""
        if _whole_number("n", n) < 1:
            raise InputError(f"A sheet needs at least 1 row to check, not {n}. Try {CHECKS}.")
        if not self.n_unchecked:
            raise InputError("Every unlabelled row has been checked, so none is left to draw.")
        drawn = draw_checks(self.search, self.count.answers, n)
        return sheet.write_sheet(self.search.task.table, drawn)

    def predict(self, source: Any, *, reasons: bool = False) -> pd.DataFrame:
        """Return the rows of a frame or file, with ``pu_score`` and ``pu_flag`` added."""
        if self.verdict != "ok":
            warnings.warn(words.refusal(self), stacklevel=2)
        return self.new_rows(self.search.task.new_rows(source)).predicted(reasons)

    def plot(self) -> "go.Figure":
        """Return the page's chart of the scores, with the cut-off."""
        from pu_core.studies.find.figures import score_figure

        if self.verdict != "ok":
            raise InputError(f"There are no scores to plot. {words.refusal(self)}")
        return score_figure(self, self.n_flagged)

    def explain(self, rows: Indices) -> Reasons:
        """Return the reasons for some rows of the table."""
        task = self.search.task
        return self.search.explain(task.take(pd.Index(task.rows).get_indexer(rows)))

    def flagged_sheet(self, n_flagged: int) -> pd.DataFrame:
        """Return the flagged rows that are still unchecked, best first, as a sheet."""
        rows = self.listed[self.n_confirmed : n_flagged]
        return sheet.write_sheet(
            self.search.task.table,
            sheet.make_checks(rows),
            pu_score=self.scores[rows],
            pu_rank=self.ranks[rows].astype(int),
            pu_reasons=self.explain(rows).text,
        )

    def own_rows(self, n_flagged: int | None = None) -> ScoredRows:
        flags = self.columns(n_flagged)["pu_flag"] == 1 if self.verdict == "ok" else None
        return ScoredRows(self.search.task.table, self.scores, flags, self.explain)

    def new_rows(self, new: NewRows) -> ScoredRows:
        """Score other rows, and flag them from the score at which it is best to cut this table."""
        search, scores, flags = self.search, self.search.score(new.X), None
        if self.verdict == "ok" and self.count.hidden:
            flags = scores > search.threshold(self.count.hidden, self.miss_cost)

        def explain(rows: Indices) -> Reasons:
            return search.explain(getattr(new.X, "iloc", new.X)[rows])

        return ScoredRows(new.table, scores, flags, explain, new.notes)

    def __repr__(self) -> str:
        cautions = [f"Warning: {warning}" for warning in self.warnings]
        return "\n".join([words.headline(self), *cautions, *words.details(self, self.n_flagged)])

    def _repr_html_(self) -> str:
        answer = " ".join([words.headline(self), *words.details(self, self.n_flagged)])
        top = self.own_rows().top(5, brief=True)
        return summary_html(answer, self.warnings, top if len(top) else None)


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
        Sheets from :meth:`Findings.to_check`, with ``pu_checked`` filled in.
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
    if not isinstance(task, Task):
        raise TypeError(
            f"task must be a task, not {type(task).__name__}. Pass make_task(read_table(...))."
        )
    check_progress(progress)
    check_miss_cost(miss_cost)
    task = task.for_search()
    sources = checked if isinstance(checked, list | tuple) else [checked] * (checked is not None)
    sheets = [sheet.read_sheet(source, task) for source in sources]
    checks = sheet.combine([*sheets, sheet.written_into_label(task)], task)
    search = search_rows(task, to_reopen(task, checks), progress or (lambda done: None))
    blank = sum(returned.answer.isna().all() for returned in sheets)
    return replace(conclude(search, checks, miss_cost), n_blank_sheets=blank)


def to_reopen(task: Task, checks: pd.DataFrame) -> Indices:
    return labelled_among(task, checks.row[checks.answer.notna()])


def conclude(search: Search, checks: pd.DataFrame, miss_cost: float | None = None) -> Findings:
    """The quick part of the answer: count with the checks, order the list and cut it."""
    count = count_hidden(search, checks)
    # Reopened rows inform the count, but the table has them labelled: they are hidden no more.
    places = np.flatnonzero(~np.isin(search.order, search.reopened))
    by_rank = places[np.argsort(-np.nan_to_num(count.answers[places], nan=0.5), kind="stable")]
    listed, answers = search.order[by_rank], count.answers[by_rank]
    found = np.nansum(count.answers) - np.nansum(answers)

    def without_reopened(hidden: Hidden, chances: Floats) -> Hidden:
        return Hidden.of(
            chances, *np.clip([hidden.low - found, hidden.high - found], 0, len(listed))
        )

    hidden = count.hidden and without_reopened(count.hidden, count.hidden.chances[by_rank])
    assumed = count.assumed and without_reopened(count.assumed, count.assumed.chances[places])
    ranks, cut = np.full(len(search.scores), np.nan), 0
    if hidden and search.verdict == "ok":
        ranks[listed] = np.arange(1, len(listed) + 1)
        cuts = int(np.nansum(answers)) + whole_cuts(search.scores[listed[np.isnan(answers)]])
        cut = hidden.best_cut(cuts, miss_cost)
    return Findings(
        verdict=search.verdict,
        n_known=int(search.task.y.sum()),
        n_unlabelled=len(listed),
        hidden=hidden,
        basis=count.basis,
        assumed=assumed,
        n_flagged=cut,
        scores=search.scores,
        ranks=ranks,
        drivers=search.drivers,
        search=search,
        count=count,
        listed=listed,
        answers=answers,
        miss_cost=miss_cost,
    )


def _whole_number(name: str, value: Any) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool):
        raise TypeError(f"{name} must be a whole number, not {type(value).__name__}.")
    return int(value)

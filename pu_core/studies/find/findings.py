"""`find_positives`, and the result that it returns."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pu_core.errors import InputError
from pu_core.plumbing.progress import Progress, check_progress
from pu_core.studies.confusion import check_miss_cost
from pu_core.studies.display import as_html, as_text
from pu_core.studies.find import output, words
from pu_core.studies.find.answers import latest, with_new_labels
from pu_core.studies.find.conclusion import Conclusion, conclude
from pu_core.studies.find.counting import CHECKS, REVIEWS, draw_checks
from pu_core.studies.find.search import learn, search_rows, to_reopen
from pu_core.studies.find.sheet import read_sheet, write_sheet
from pu_core.tables import Task
from pu_core.tables.messages import Note, count
from pu_core.tables.task import check_task

if TYPE_CHECKING:
    import plotly.graph_objects as go


class Findings:
    """What :func:`find_positives` found.

    Attributes
    ----------
    verdict : {"ok", "no_signal", "too_few_positives"}
        Whether the rows could be ranked.
    n_known, n_unlabelled : int
    hidden : record with ``estimate``, ``low`` and ``high``, or None if there is nothing to go by
        The number of positives among the unlabelled rows, confirmed ones too, and its 90% range.
    left : the same record, or None
        Those of them that are not yet confirmed. If the table has changed since a draw,
        ``warnings`` says which rows the counts cover.
    basis : {"assumption", "checks"}
        What ``hidden`` rests on. The assumption is that the known positives are a random sample.
    assumed : the same record, or None unless the verdict is "ok"
        The count from that assumption alone.
    n_flagged : int
        The length of the list that has the best estimated F1, or the least cost.
    quality : record with ``precision``, ``recall`` and ``f1``, or None unless the verdict is "ok"
        Estimates for that list. Until ``basis`` is "checks", they share the assumption's risks.
    scores : ndarray of shape (rows of the table,)
        From 0 to 1, higher for rows more like the known positives. NaN unless the verdict is "ok".
    ranks : ndarray of shape (rows of the table,)
        From 1: confirmed positives, then unanswered rows by score, then confirmed negatives. NaN
        for labelled rows.
    drivers : tuple of records with ``column``, ``loss`` and ``direction``
        The columns that the score depends on most.
    warnings : tuple of str
        Reasons to doubt the answer, the task's included.
    """

    def __init__(self, result: Conclusion) -> None:
        self._result, search = result, result.search
        self.verdict, self.scores, self.drivers = search.verdict, search.scores, search.drivers
        self.n_known, self.n_unlabelled = int(search.task.y.sum()), len(result.listed)
        self.hidden, self.left, self.assumed = result.hidden, result.left, result.assumed
        self.n_flagged, self.quality, self.ranks = result.n_flagged, result.quality, result.ranks
        self.basis, self.warnings = result.count.basis, tuple(self.to_dict()["warnings"])

    def to_dict(self) -> dict[str, Any]:
        """Return the counts and warnings as plain data: the JSON of ``pu-lab find``."""
        return output.as_dict(self._result)

    def columns(self, n_flagged: int | None = None) -> dict[str, Any]:
        """Return ``pu_score``, ``pu_rank`` and ``pu_flag``, with ``n_flagged`` rows flagged."""
        return output.rank_columns(self._result, self._list_length(n_flagged))

    def to_frame(self, n_flagged: int | None = None, *, reasons: bool = False) -> pd.DataFrame:
        """Return the table as written, with :meth:`columns` and, if asked, ``pu_reasons``.

        Once there are answers, ``pu_checked`` holds them, and the frame can serve as a sheet.
        """
        return output.own_rows(self._result, self._list_length(n_flagged)).to_frame(reasons)

    def to_review(self, n: int = REVIEWS) -> pd.DataFrame:
        """Return a sheet of the ``n`` likeliest unanswered rows, with their reasons.

        Fill ``pu_checked``, and pass it as ``checked``: the ranking learns from the answers.
        """
        self._check_size(n, REVIEWS)
        if self.verdict != "ok":
            raise InputError(f"There is no ranking to review. {words.refusal(self._result)}")
        return output.review_sheet(self._result, n)

    def to_check(self, n: int = CHECKS) -> pd.DataFrame:
        """Return a sheet of ``n`` unanswered rows drawn at random, to count what is left.

        Fill ``pu_checked``, and pass it as ``checked``. If rows were added to an end of the table
        since an earlier draw, this one is from those.
        """
        self._check_size(n, CHECKS)
        search, count = self._result.search, self._result.count
        return write_sheet(search.task, draw_checks(search, count, n), count.time)

    def predict(self, source: Any, *, reasons: bool = False) -> pd.DataFrame:
        """Return the rows of a frame or file with ``pu_score``, ``pu_flag`` and any reasons."""
        if self.verdict != "ok":
            warnings.warn(words.refusal(self._result), stacklevel=2)
        new = self._result.search.task.new_rows(source)
        return output.new_rows(self._result, new).predicted(reasons)

    def plot(self) -> "go.Figure":
        """Return the page's chart: positives found, and to expect, against rows reviewed."""
        if self.verdict != "ok":
            raise InputError(f"There is no ranking to plot. {words.refusal(self._result)}")
        return output.plot(self._result)

    def __repr__(self) -> str:
        return as_text(output.answer_of(self._result))

    def _repr_html_(self) -> str:
        return as_html(output.answer_of(self._result))

    def _list_length(self, n_flagged: int | None) -> int:
        return self.n_flagged if n_flagged is None else _whole_number("n_flagged", n_flagged)

    def _check_size(self, n: int, usual: int) -> None:
        if _whole_number("n", n) < 1:
            raise InputError(f"A sheet needs at least 1 row, not {n}. Try {usual}.")
        if not self._result.n_unchecked:
            raise InputError("Every unlabelled row has been answered, so none is left for a sheet.")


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
        filled in. The ranking learns from them. Where two answer one row, the sheet that
        was made later stands, or else the one given later.
    miss_cost : float, optional
        How many false alarms a miss costs. The threshold then aims at the least cost, not at F1.
    progress : callable, optional
        Called now and then with the share of the work done.

    Returns
    -------
    Findings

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
    if not isinstance(checked, list | tuple):
        checked = [] if checked is None else [checked]
    return Findings(search_with_sheets(task, checked, miss_cost, progress or (lambda done: None)))


def search_with_sheets(
    task: Task, sources: Sequence[Any], miss_cost: float | None, progress: Progress
) -> Conclusion:
    """Read the sheets, search, learn from their answers, and conclude."""
    task, doubts = task.for_search(), []
    sheets = [read_sheet(source, task) for source in sources]
    begun = [lines for lines in sheets if lines.answer.count()]
    if n_blank := len(sheets) - len(begun):
        doubts.append(f"{count(n_blank, 'sheet')} came back with {words.NO_ANSWER}")
    if begun and (n := np.sum(pd.concat(begun).query("row >= 0").groupby("row").answer.std() > 0)):
        doubts.append(f"Sheets disagree about {count(n, 'row')}. The later answer stands.")
    task = replace(task, notes=(*task.notes, *(Note(text, warning=True) for text in doubts)))
    lines = with_new_labels(latest(*begun), task)
    share = 0.8 if len(lines) else 1
    search = search_rows(task, to_reopen(task, lines), lambda done: progress(share * done))
    search = learn(search, lines, lambda done: progress(share + (1 - share) * done))
    return conclude(search, lines, miss_cost)


def _whole_number(name: str, value: Any) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool):
        raise TypeError(f"{name} must be a whole number, not {type(value).__name__}.")
    return int(value)

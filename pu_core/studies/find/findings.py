"""`find_positives`, and its result as `Findings` for Python and as an `Answer` for the rest."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_scalar

from pu_core.errors import InputError
from pu_core.plumbing.progress import Progress, check_progress
from pu_core.studies import theme
from pu_core.studies.answer import Answer, Download, csv_of, rows_download
from pu_core.studies.code import Program
from pu_core.studies.confusion import check_miss_cost
from pu_core.studies.display import as_html, as_text
from pu_core.studies.find import words
from pu_core.studies.find.answers import latest, unmatched, with_new_labels
from pu_core.studies.find.conclusion import CHECKS, REVIEWS, Conclusion, conclude
from pu_core.studies.find.search import Search, learn, search_rows, to_reopen
from pu_core.studies.find.sheet import answer_columns, read_sheet, write_sheet
from pu_core.studies.reasons import Reasons
from pu_core.studies.scored import ScoredRows, named_after
from pu_core.tables.messages import Note, count
from pu_core.tables.task import NewRows, Task, check_task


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
        self.basis = result.count.basis
        self.warnings = tuple(note for note in words.notes(result) if note.warning)

    def to_dict(self) -> dict[str, Any]:
        """Return the counts and warnings as plain data: the JSON of ``pu-lab find``."""
        result, counted = self._result, self._result.count
        return {
            "verdict": self.verdict,
            "basis": self.basis,
            "hidden": self.hidden and self.hidden.to_dict(),
            "left": self.left and self.left.to_dict(),
            "quality": self.quality and self.quality._asdict(),
            "unlabelled": self.n_unlabelled,
            "flagged": self.n_flagged,
            "assumed": self.assumed and self.assumed.to_dict(),
            "checks": {
                "answered": result.n_answered,
                "confirmed": result.n_found,
                "more_to_halve": result.more_checks,
                "not_covered": counted.n_uncovered,
                "unmatched": len(unmatched(counted.lines)),
                "table_changed": counted.is_stale,
            },
            "group": result.search.task.group,
            "warnings": list(self.warnings),
        }

    def columns(self, n_flagged: int | None = None) -> dict[str, Any]:
        """Return ``pu_score``, ``pu_rank`` and ``pu_flag``, with ``n_flagged`` rows flagged."""
        n = self.n_flagged if n_flagged is None else check_scalar(n_flagged, "n_flagged", Integral)
        ranks = pd.array(self.ranks, dtype="Int64")
        flags = (self.ranks <= n).astype(int) if self.verdict == "ok" else ranks.copy()
        return {"pu_score": self.scores, "pu_rank": ranks, "pu_flag": flags}

    def to_frame(self, n_flagged: int | None = None, *, reasons: bool = False) -> pd.DataFrame:
        """Return the table as written, with :meth:`columns` and, if asked, ``pu_reasons``.

        Once there are answers, ``pu_checked`` holds them, and the frame can serve as a sheet.
        """
        return _own_rows(self._result, self.columns(n_flagged)).to_frame(reasons)

    def to_review(self, n: int = REVIEWS) -> pd.DataFrame:
        """Return a sheet of the ``n`` likeliest unanswered rows, with their reasons.

        Fill ``pu_checked``, and pass it as ``checked``: the ranking learns from the answers.
        """
        self._check_size(n)
        self._check_ranked()
        lines = self._result.likeliest(n)
        lines["pu_score"] = self.scores[lines.row]
        lines["pu_rank"] = self.ranks[lines.row].astype(int)
        return write_sheet(self._result.search.task, lines, self._result.count.time)

    def to_check(self, n: int = CHECKS) -> pd.DataFrame:
        """Return a sheet of ``n`` unanswered rows drawn at random, to count what is left.

        Fill ``pu_checked``, and pass it as ``checked``. If rows were added to an end of the table
        since an earlier draw, this one is from those.
        """
        self._check_size(n)
        return write_sheet(self._result.search.task, self._result.draw(n), self._result.count.time)

    def predict(self, source: Any, *, reasons: bool = False) -> pd.DataFrame:
        """Return the rows of a frame or file with ``pu_score``, ``pu_flag`` and any reasons."""
        if self.verdict != "ok":
            warnings.warn(words.refusal(self._result), stacklevel=2)
        new = self._result.search.task.new_rows(source)
        return _new_rows(self._result, new).predicted(reasons)

    def plot(self) -> Any:
        """Return the page's Plotly chart: positives found, and to expect, against rows reviewed."""
        self._check_ranked()
        result, left, done = self._result, self.left, self._result.n_answered
        assert left is not None
        found = np.cumsum(np.r_[0, result.count.lines.query("place >= 0").answer.dropna()])
        ahead = min(result.n_unchecked, max(100, done // 2, 3 * left.estimate // 2))
        x, more = (np.unique(np.linspace(0, last, 400).astype(int)) for last in (done, ahead))
        expected, dashed = found[-1] + left.found[more], {"color": theme.GUIDE, "dash": "dash"}
        figure = theme.new_figure("Rows reviewed", "Positives found", 230, showlegend=True)
        figure.add_scatter(x=x, y=found[x], name="Found", line_color=theme.POSITIVE, line_width=4)
        name = "Expected" if self.basis == "checks" else "A guess"
        figure.add_scatter(x=done + more, y=expected, name=name, line=dashed)
        figure.update_traces(mode="lines", hovertemplate="%{y:,.0f} in %{x:,} rows")
        dot, top = {"color": theme.POSITIVE, "size": 10}, max(expected[-1], 5)
        figure.add_scatter(x=[done], y=found[-1:], marker=dot, showlegend=False, hoverinfo="skip")
        if self.basis == "checks":
            band = {"fillcolor": theme.BAND, "line_width": 0, "layer": "below"}
            low, high = found[-1] + left.low, found[-1] + left.high
            figure.add_hrect(low, high, name="In all (90% range)", showlegend=True, **band)
            top = max(top, min(high, 4 * top))
        figure.update_traces(cliponaxis=False).update_xaxes(range=[0, done + ahead])
        return figure.update_yaxes(range=[0, 1.05 * top], nticks=5)

    def __repr__(self) -> str:
        return as_text(answer_of(self._result, self.n_flagged))

    def _repr_html_(self) -> str:
        return as_html(answer_of(self._result, self.n_flagged))

    def _check_ranked(self) -> None:
        if self.verdict != "ok":
            raise InputError(f"There is no ranking. {words.refusal(self._result)}")

    def _check_size(self, n: int) -> None:
        if check_scalar(n, "n", Integral) < 1:
            raise InputError(f"A sheet needs at least 1 row, not {n}.")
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
    share = 0.8 if len(lines) else 1  # of the work, for the first search
    search = search_rows(task, to_reopen(task, lines), lambda done: progress(share * done))
    search = learn(search, lines, lambda done: progress(share + (1 - share) * done))
    return conclude(search, lines, miss_cost)


def answer_of(
    result: Conclusion, n_flagged: int, sheets: Sequence[str] = (), new: NewRows | None = None
) -> Answer:
    """Return all that the page, the command and the report show. ``sheets`` are file names."""
    findings, task, downloads = Findings(result), result.search.task, []
    rows = _own_rows(result, findings.columns(n_flagged))
    if result.is_ranked:
        downloads.append(rows_download(rows, "ranked.csv"))
    if result.is_ranked and (n := n_flagged - result.n_confirmed):
        make, name = partial(csv_of, findings.to_review, n), named_after(task.table, "flagged.csv")
        downloads.append(Download(f"Download the {n:,} flagged", name, make, main=True))
    program = Program(task, "find_positives")
    options = {"checked": list(sheets) or None, "miss_cost": result.miss_cost}
    program.call("findings", "find_positives", "task", **options)
    program.lines.append("print(findings)")
    length = "" if n_flagged == result.n_flagged else str(n_flagged)
    program.call("rows", "findings.to_frame", length)
    if new:
        program.call("scored", "findings.predict", program.reading(new.table, "new"))
    return Answer(
        title=f"Hidden positives in {task.table.name}",
        headline=words.headline(result),
        support=words.support(result),
        notes=words.notes(result),
        details=(words.advice(result, n_flagged), words.next_step(result)),
        basis=words.basis(result, n_flagged),
        figure=findings.plot if result.is_ranked else None,
        caption=words.PROGRESS_CAPTION,
        rows=rows,
        new_rows=_new_rows(result, new) if new else None,
        code=str(program),
        json=findings.to_dict,
        downloads=tuple(downloads),
    )


def _own_rows(result: Conclusion, added: dict[str, Any]) -> ScoredRows:
    """Return the table's rows with our columns. With answers, they can be given back as a sheet."""
    search, table = result.search, result.search.task.table
    flags = added["pu_flag"] == 1 if result.is_ranked else None
    if result.n_answered:
        lines = result.count.lines.query("row >= 0").set_index("row")
        ours = pd.DataFrame(answer_columns(lines, result.count.time))
        added |= dict(ours.reindex(range(table.n_rows)).items())
    confirmed = np.isin(np.arange(table.n_rows), result.listed[: result.n_confirmed])
    explain = partial(_explain_with_groups, search, None)
    return ScoredRows(table, search.scores, flags, explain, (), confirmed, added)


def _new_rows(result: Conclusion, new: NewRows) -> ScoredRows:
    scores, explain = result.search.score(new.X), partial(_explain_with_groups, result.search, new)
    flags = scores > result.threshold() if result.is_ranked else None
    return ScoredRows(new.table, scores, flags, explain, new.notes)


def _explain_with_groups(search: Search, new: NewRows | None, rows: np.ndarray) -> Reasons:
    """Add how many known positives are of a row's group. No sheet may tell that of other rows."""
    reasons, task = search.explain(rows, new), search.task
    if (groups := task.groups) and not groups.in_time:
        known = Counter(groups.of(task.rows[task.y == 1]))
        for i, code in enumerate((groups.find(new.table) if new else groups.codes)[rows]):
            if code >= 0 and known[code]:
                kin = f"same {groups.column} as {count(known[code], 'known positive')}"
                reasons.text[i] = f"{reasons.text[i]}; {kin}".removeprefix("; ")
    return reasons

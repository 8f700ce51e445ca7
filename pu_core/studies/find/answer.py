"""The default answer, shared by the page and the command line."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from pu_core.errors import InputError
from pu_core.prior import Floats, Hidden, Quality, estimate_hidden, has_signal
from pu_core.progress import Progress
from pu_core.studies.copies import find_records, mean_by
from pu_core.studies.find.drivers import Driver, find_drivers
from pu_core.studies.find.ranking import FOLDS, pull_in_tails, rank_rows
from pu_core.tables import Task, make_task

# With fewer, even well-separated classes often fail the test for signal.
MIN_ROWS = 15
_OUR_COLUMN = re.compile(r"pu_(score|rank|flag)\b")


@dataclass(frozen=True, eq=False)
class Findings:
    """What :func:`find_positives` found.

    Attributes
    ----------
    verdict : {"ok", "no_signal", "too_few_positives"}
    n_known, n_unlabelled : int
    hidden : record with ``estimate``, ``low`` and ``high``, or None unless the verdict is "ok"
        The number of positives among the unlabelled rows, and its 90% range.
    n_flagged : int
        The length of the list of unlabelled rows that has the best estimated F1.
    quality : record with ``precision``, ``recall`` and ``f1``, or None unless the verdict is "ok"
        Estimates for that list. Known positives play no part in them.
    scores : ndarray of shape (rows of the table,)
        From 0 to 1, higher for rows more like the known positives. NaN unless the verdict is "ok".
    ranks : ndarray of shape (rows of the table,)
        1 for the unlabelled row with the highest score, and so on. NaN for known positives.
    drivers : tuple of records with ``column``, ``loss`` and ``direction``
        The columns that the score depends on most.
    """

    verdict: Literal["ok", "no_signal", "too_few_positives"]
    n_known: int
    n_unlabelled: int
    scores: Floats = field(repr=False)
    ranks: Floats = field(repr=False)
    hidden: Hidden | None = None
    n_flagged: int = 0
    quality: Quality | None = None
    drivers: tuple[Driver, ...] = field(default=(), repr=False)

    def columns(self, n_flagged: int | None = None) -> dict[str, Any]:
        """Return ``pu_score``, ``pu_rank`` and ``pu_flag``, with the cut-off moved if given."""
        cut = self.n_flagged if n_flagged is None else n_flagged
        return {
            "pu_score": self.scores,
            "pu_rank": pd.array(self.ranks, dtype="Int64"),
            "pu_flag": (self.ranks <= cut).astype(int),
        }


def find_positives(task: Task, *, progress: Progress | None = None) -> Findings:
    """Rank a table's unlabelled rows, count the positives among them and flag the likeliest.

    The known positives must be typical of all positives. The same task gives the same findings.

    Parameters
    ----------
    task : Task
        Its positive rows are the known positives, and all its other rows are unlabelled.
    progress : callable, optional
        Called now and then with the share of the work done.

    Examples
    --------
    >>> from pu_core.tables import make_task, read_table
    >>> findings = find_positives(make_task(read_table("example:claims")))
    >>> findings.verdict, findings.hidden.low < findings.hidden.high
    ('ok', True)
    """
    s = task.y
    n_known, n_unlabelled = int(s.sum()), int(len(s) - s.sum())
    scores, ranks = np.full((2, task.table.n_rows), np.nan)
    if n_known < MIN_ROWS:
        return Findings("too_few_positives", n_known, n_unlabelled, scores, ranks)
    if n_unlabelled < MIN_ROWS:
        raise InputError(
            f"All but {n_unlabelled} of the rows are known positives, and a search needs "
            f"{MIN_ROWS} unlabelled rows. Add the rows to search, or choose another positive value."
        )

    # One thread: visitors share the server, and sums come out the same on any number of cores.
    with threadpool_limits(1):
        X, sources, names = encode(task, slice(None))
        record = find_records(X, s)
        n_records = len(np.unique(record[s == 1]))
        if n_records < FOLDS:
            return Findings("too_few_positives", n_known, n_unlabelled, scores, ranks)
        ranking = rank_rows(X, s, record, progress or (lambda done: None))
        if not has_signal(mean_by(record, ranking.held_out), mean_by(record, s)):
            return Findings("no_signal", n_known, n_unlabelled, scores, ranks)
        hidden = estimate_hidden(ranking.held_out, s, copies=n_known / n_records)
        drivers = find_drivers(X, s, ranking, sources, names)

    scores[task.rows] = ranking.score.round(6)
    unlabelled = task.rows[s == 0]
    order = unlabelled[np.argsort(-scores[unlabelled], kind="stable")]
    ranks[order] = np.arange(1, n_unlabelled + 1)
    # Rows with equal scores are flagged together or not at all.
    cut = hidden.best_cut(np.flatnonzero(np.diff(scores[order], prepend=2, append=-1)))
    quality = hidden.quality(cut)
    return Findings("ok", n_known, n_unlabelled, scores, ranks, hidden, cut, quality, drivers)


def encode(task: Task, rows: Any) -> tuple[Any, list[str], list[str]]:
    """Return ``rows`` of the task as a matrix, with each feature's source column and name."""
    source = task
    # An earlier run's columns would give the label away: known positives have no rank.
    if ours := [name for name in task.features if _OUR_COLUMN.match(name)]:
        exclude = [*task.exclude, *ours]
        source = make_task(task.table, task.label, task.positive, "negative", exclude=exclude)
        rows = task.rows[rows]
    encoder = source.encoder()
    X = pull_in_tails(encoder.fit_transform(source.take(rows)))
    return X, source.sources(encoder), list(encoder.get_feature_names_out())

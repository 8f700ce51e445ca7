"""The slow step: rank the unlabelled rows, and rank them again once there are answers."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from pu_core.counting.prior import Floats, Hidden, has_signal
from pu_core.errors import InputError
from pu_core.plumbing.progress import Progress
from pu_core.plumbing.sampling import Indices
from pu_core.studies.find.answers import labelled_rows
from pu_core.studies.find.lag import allow_for_lag, count_with_lag
from pu_core.studies.find.ranking import Blend, Features, Folds, rank_rows, rerank_rows
from pu_core.studies.folds import N_FOLDS, class_sizes, group_ids_of, split_into_folds
from pu_core.studies.importance import Driver, find_drivers
from pu_core.studies.reasons import Reasons, explain
from pu_core.tables import Task
from pu_core.tables.copies import distinct_rows, mean_by
from pu_core.tables.task import NewRows, take_rows

# With fewer, even well-separated classes often fail the test for signal.
MIN_ROWS = 15


@dataclass(frozen=True, eq=False)
class Search:
    """A table's unlabelled rows in order. Unless the verdict is "ok", the order is random."""

    task: Task  # with the reopened rows unlabelled
    reopened: Indices  # rows of the table that were labelled only after a search
    order: Indices  # rows of the table, likeliest first
    first_order: Indices  # the same, before anything was learnt from answers
    scores: Floats  # (rows of the table,)
    train_mask: np.ndarray  # (rows of the task,) false outside the investigated period
    verdict: Literal["ok", "no_signal", "too_few_positives"] = "too_few_positives"
    assumed: Hidden | None = None  # down ``order``, if the known positives are a random sample
    drivers: tuple[Driver, ...] = ()
    model: tuple[Features, list[Blend]] | None = None
    few_groups: int | None = None  # of the rarer kind, if that is why there is no model

    def score(self, X: Any) -> Floats:
        """Score new rows, typed as the task's are."""
        if self.model is None:
            return np.full(X.shape[0], np.nan)
        features, models = self.model
        with threadpool_limits(1):
            X = features(X)
            return np.mean([model(X) for model in models], axis=0).round(6)

    def explain(self, rows: Indices, new: NewRows | None = None) -> Reasons:
        """Return the reasons for some rows of the table, or of ``new``, from their own cells."""
        assert self.model is not None
        task, (features, models) = self.task, self.model
        X = take_rows(new.X, rows) if new else task.take(pd.Index(task.rows).get_indexer(rows))
        model = models[0]  # A row is scored many times over, so one fold's must do.
        with threadpool_limits(1):
            return explain(task, features.encoder, lambda E: model(features.rescale(E)), X)


def to_reopen(task: Task, lines: pd.DataFrame) -> Indices:
    """Return the rows that have both an answer and a label."""
    return np.intersect1d(labelled_rows(task), lines.row[lines.answer.notna()])


def search_rows(task: Task, reopened: Indices, progress: Progress) -> Search:
    """Rank the unlabelled rows, and count the positives among them from the known ones.

    Rows labelled because a search pointed at them are not typical positives: taken for such, they
    bring the count down to nothing. So they are ``reopened``, and searched as if still unlabelled.
    """
    s = np.where(np.isin(task.rows, reopened), 0, task.y)
    task = replace(task, y=s, negatives=np.setdiff1d(task.negatives, reopened))
    task, train_mask = allow_for_lag(task)
    counted = ~task.known_negative
    # Ties are broken at random, because files are often sorted by label.
    order = np.random.default_rng(0).permutation(task.rows[counted & (s == 0)])
    scores = np.full(task.table.n_rows, np.nan)
    unranked = Search(task, reopened, order, order, scores, train_mask)
    if s.sum() < MIN_ROWS:
        return unranked
    if len(order) < MIN_ROWS:
        raise InputError(_nothing_to_search(task, len(order)))

    # One thread: visitors share the server, and sums come out the same on any number of cores.
    with threadpool_limits(1):
        features, X = Features.fit(task)
        group_ids = group_ids_of(task, X)
        if (fewest := min(class_sizes(s[train_mask], group_ids[train_mask]))) < N_FOLDS:
            return replace(unranked, few_groups=fewest)
        folds = Folds(group_ids, split_into_folds(task, s, group_ids), train_mask)
        held_out, models = rank_rows(X, s, folds, progress)
        if not has_signal(held_out[train_mask], s[train_mask], group_ids[train_mask]):
            return replace(unranked, verdict="no_signal")
        assumed = count_with_lag(*(part[counted] for part in (held_out, s, group_ids, train_mask)))
        search = _ranked(replace(unranked, model=(features, models)), held_out, folds, X, s)
    tie = pd.factorize(search.scores[search.order])[0]
    assumed = Hidden.of(mean_by(tie, assumed.chances)[tie], assumed.low, assumed.high)
    return replace(search, assumed=assumed, first_order=search.order)


def learn(search: Search, lines: pd.DataFrame, progress: Progress) -> Search:
    """Rank the rows of a first search again, from the known positives and every answer.

    Confirmed positives count towards those that a ranking needs, but never towards ``assumed``.
    """
    task, train_mask = search.task, search.train_mask
    answers = lines.query("row >= 0").set_index("row").answer.reindex(task.rows).to_numpy()
    classes = np.select([task.y == 1, task.known_negative], [1, 0], answers)
    s = (classes == 1).astype(int)
    if np.isnan(answers).all() or min(s.sum(), np.sum(s == 0)) < MIN_ROWS:
        return search
    with threadpool_limits(1):
        features = search.model[0] if search.model else Features.fit(task)[0]
        X = features(task.X)
        group_ids = group_ids_of(task if search.model else replace(task, y=s), X)
        if min(class_sizes(s[train_mask], group_ids[train_mask])) < N_FOLDS:
            return search
        folds = Folds(group_ids, split_into_folds(task, s, group_ids), train_mask)
        held_out, models = rerank_rows(X, classes, folds, progress)
        if not (search.model or has_signal(held_out, s, group_ids)):
            return replace(search, verdict="no_signal")
        learnt = _ranked(replace(search, model=(features, models)), held_out, folds, X, s)
    if assumed := search.assumed:  # Each row keeps its chance.
        chances = assumed.chances[pd.Index(search.order).get_indexer(learnt.order)]
        assumed = Hidden.of(chances, assumed.low, assumed.high)
    return replace(learnt, assumed=assumed)


def _ranked(search: Search, held_out: Floats, folds: Folds, X: Any, s: np.ndarray) -> Search:
    """Return the search in the order of its new model, in which identical rows share a score."""
    assert search.model is not None
    task, (features, models) = search.task, search.model
    scores, pattern = search.scores.copy(), distinct_rows(X)
    scores[task.rows[task.own]] = mean_by(pattern, held_out)[pattern][task.own].round(6)
    order = search.order[np.argsort(-scores[search.order], kind="stable")]
    unseen: Any = [(model, np.flatnonzero(folds.fold == k)) for k, model in enumerate(models)]
    coef = np.mean([model.linear.coef_[0] for model in models], axis=0)
    usage = np.sum([model.forest.feature_importances_ for model in models], axis=0)
    drivers = find_drivers(X, s, features.encoder, unseen, coef, usage)
    return replace(search, verdict="ok", order=order, scores=scores, drivers=drivers)


def _nothing_to_search(task: Task, n_unlabelled: int) -> str:
    labelled = f"All but {n_unlabelled} of the rows are" if n_unlabelled else "Every row is"
    if task.positives is None:
        remedy = "Add the rows to search, or choose another positive value."
    elif len(task.positives.sheets) > 1:
        remedy = "If the positives are on another sheet, choose it for that file."
    else:
        remedy = "Check that the file of positives holds no other rows, and any key names one row."
    return f"{labelled} labelled, and a search needs {MIN_ROWS} unlabelled rows. {remedy}"

"""Detect label lag, where all known positives are from one period, and count in spite of it."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import betainc, ndtri
from sklearn.ensemble import RandomForestClassifier
from sklearn.isotonic import IsotonicRegression

from pu_core.counting.dependence import row_weights
from pu_core.counting.prior import RANGE, Floats, Hidden, estimate_hidden
from pu_core.plumbing.sampling import Indices, from_each_class
from pu_core.studies.find.ranking import Features
from pu_core.tables import Task
from pu_core.tables.labelling.groups import clocks
from pu_core.tables.messages import AmbiguityError, Note, count, listing, quote

_STRAYS = 0.05  # of the known positives may lie beyond each end of their period
_LEAST_SHARE = 0.1  # of the rows must, and
_LEAST_DROP = 3  # must be this many times less often labelled,
_CHANCE = 1e-4  # which must be this unlikely to be luck.
_CLOCK_LIKE, _SAMPLE = 0.9, 5_000  # a rank correlation with the date, and the rows it is taken on
# Where labels lag, under 10% of the unlabelled rows outscore the median known positive. Where the
# date is the cause, 25% or more do.
_MOST_ABOVE, _TRAINING_ROWS = 0.15, 1_000
_ANSWERS = {False: "Yes, like the others", True: "No, not yet"}


def allow_for_lag(task: Task) -> tuple[Task, np.ndarray]:
    """Return the task without a date that only tells when labels were given, and its train mask.

    Known positives from one period may mean that the other rows have not been investigated, or
    that the date is the cause. Unless ``task.lag`` says which, it is lag if the other columns tell
    the known positives apart by themselves. If they do not, an ``AmbiguityError`` asks.
    """
    train_mask, s = np.ones(len(task.y), dtype=bool), task.y == 1
    if task.lag is False:
        return task, train_mask
    group_ids = task.groups.numbered(task.rows) if task.groups else np.arange(len(s))
    weight = row_weights(task.y, group_ids)
    for name, values in clocks(task.table, task.label).items():
        times = np.append(values, np.nan)[np.minimum(task.rows, len(values))]
        dated = ~np.isnan(times)
        if not (s & dated).any():
            continue
        first = -_last_labelled(-times[dated], s[dated], weight[dated])
        last = _last_labelled(times[dated], s[dated], weight[dated])
        if not (outside := ((times < first) | (times > last)) & ~s).any():
            continue
        period = " ".join(
            f"{word} {task.table.written(name)[np.argmax(values == end)].strip()}"
            for word, end in (("from", first), ("up to", last))
            if np.isfinite(end)
        )
        fact = f"The known positives are from one period: {quote(name)} {period}."
        text = f"{fact} The {count(outside.sum(), 'row')} outside it count as not yet investigated"
        # Without enough unlabelled rows of their own time, the known positives need the others.
        if np.sum(train_mask & ~outside & ~s) >= s.sum():
            train_mask &= ~outside
            text += ", and are searched but not learnt from"
        if dates := _following(task.X, times):
            text += f". The model goes without {listing(dates)}"
        features = tuple(other for other in task.features if other not in dates)
        notes = (*task.notes, Note(f"{text}.", "lag", warning=True, undo=False))
        task = replace(task, X=task.X[list(features)], features=features, notes=notes)
        if task.lag is None and not _is_separable(task.subset(train_mask)):
            which = "newer" if np.isfinite(last) else "older"
            question = f"{fact} Have the {which} rows been investigated yet?"
            raise AmbiguityError(question, "lag", _ANSWERS)
    return task, train_mask


def _is_separable(task: Task) -> bool:
    """Say whether few unlabelled rows score above the median known positive, out of bag."""
    task = task.subset(from_each_class(task.y, _TRAINING_ROWS))
    forest = RandomForestClassifier(40, min_samples_leaf=10, oob_score=True, random_state=0)
    scores = forest.fit(Features.fit(task)[1], task.y).oob_decision_function_[:, 1]
    return np.mean(scores[task.y == 0] >= np.median(scores[task.y == 1])) < _MOST_ABOVE


def count_with_lag(
    scores: Floats, s: np.ndarray, group_ids: Indices, train_mask: np.ndarray
) -> Hidden:
    """Count within the period, and take another row to be positive as often as its like there."""
    within = estimate_hidden(scores[train_mask], s[train_mask], group_ids[train_mask])
    if train_mask.all():
        return within
    order = np.argsort(-scores, kind="stable")
    scores, s, train_mask, chance = scores[order], s[order], train_mask[order], 1.0 * s[order]
    chance[train_mask & (s == 0)] = within.chances
    purity = IsotonicRegression(increasing=True, out_of_bounds="clip")
    purity.fit(scores[train_mask], chance[train_mask])
    chance[~train_mask] = purity.predict(scores[~train_mask])
    # Positives need not be as common outside the period, so their number there is a Poisson count.
    outside, total = chance[~train_mask].sum(), chance[s == 0].sum()
    errors = np.array([within.estimate - within.low, within.high - within.estimate])
    luck = ndtri(RANGE[1]) * outside**0.5
    down, up = np.hypot(errors * chance.sum() / chance[train_mask].sum(), luck)
    return Hidden.of(chance[s == 0], max(total - down, 0), min(total + up, np.sum(s == 0)))


def _following(X: pd.DataFrame, times: np.ndarray) -> list[str]:
    """Name the columns that rise or fall with time, unless that is all of them."""
    step = len(X) // _SAMPLE + 1
    ranks = X[::step].select_dtypes(["number", "datetime"]).rank()
    with np.errstate(invalid="ignore", divide="ignore"):
        likeness = ranks.corrwith(pd.Series(times[::step], ranks.index).rank()).abs()
    found = list(likeness.index[likeness > _CLOCK_LIKE])
    return found if len(found) < X.shape[1] else []


def _last_labelled(times: np.ndarray, s: np.ndarray, weight: np.ndarray) -> float:
    """Return the time after which known positives all but stop, or infinity if they never do."""
    order = np.argsort(times)
    times, s, weight = times[order], s[order], weight[order]
    ends = times[s][::-1][: 1 + int(_STRAYS * s.sum())]
    last = np.searchsorted(times, ends, side="right") - 1
    rows, known = (np.cumsum(w)[last] / w.sum() for w in (weight, weight * s))
    n = weight @ s
    chance = betainc(n * known, n * (1 - known) + 1, rows)  # the binomial tail
    chance[(1 - rows < _LEAST_SHARE) | (_LEAST_DROP * (1 - known) > 1 - rows)] = 1
    return ends[chance.argmin()] if chance.min() < _CHANCE else np.inf

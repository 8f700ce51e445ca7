"""Labels that lag: rows from a time that nobody has looked at say nothing by being unlabelled."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import betainc, ndtri
from sklearn.isotonic import IsotonicRegression

from pu_core.counting.dependence import row_weights
from pu_core.counting.prior import RANGE, Floats, Hidden, estimate_hidden
from pu_core.plumbing.sampling import Indices
from pu_core.tables import Task
from pu_core.tables.labelling.groups import clocks
from pu_core.tables.messages import Note, count, listing, quote

_STRAYS = 0.05  # of the known positives may lie beyond each end of their period
_LEAST_SHARE = 0.1  # of the rows must, and
_LEAST_DROP = 3  # must be this many times less often labelled,
_CHANCE = 1e-4  # which must be this unlikely to be luck.
_CLOCK_LIKE, _SAMPLE = 0.9, 5_000  # a rank correlation with the date, and the rows it is taken on


def allow_for_lag(task: Task) -> tuple[Task, np.ndarray]:
    """Mark the rows to learn from, and take out a date whose known positives are of one period."""
    taught, s = np.ones(len(task.y), dtype=bool), task.y == 1
    if task.group_given == "":
        return task, taught
    weight = row_weights(task.y, task.groups.numbered(task.rows)) if task.groups else 1.0 * taught
    for name, values in clocks(task.table, task.label).items():
        times = np.append(values, np.nan)[np.minimum(task.rows, len(values))]
        dated = ~np.isnan(times)
        if not (s & dated).any():
            continue
        last, first = (
            sign * _end(sign * times[dated], s[dated], weight[dated]) for sign in (1, -1)
        )
        if not (outside := ((times < first) | (times > last)) & ~s).any():
            continue
        # Without enough unlabelled rows of their own time, the known positives need the others.
        if compared := np.sum(taught & ~outside & ~s) >= s.sum():
            taught &= ~outside
        ends = [
            f"{word} {_written(task, name, values, end)}"
            for word, end in (("from", first), ("up to", last))
            if np.isfinite(end)
        ]
        gone = _clock_like(task.X, times)
        remedy = f" The model goes without {listing(gone)}." * bool(gone)
        text = (
            f"The known positives are from one period: {quote(name)} {' '.join(ends)}. The "
            f"{count(outside.sum(), 'row')} outside it may not have been looked at yet"
            f"{', so they are searched but not learnt from' * int(compared)}.{remedy} If they "
            "were looked at, turn the grouping off."
        )
        features = tuple(other for other in task.features if other not in gone)
        notes = (*task.notes, Note(text, "group", warning=True))
        task = replace(task, X=task.X[list(features)], features=features, notes=notes)
    return task, taught


def count_with_lag(scores: Floats, s: np.ndarray, record: Indices, taught: np.ndarray) -> Hidden:
    """Count within the period, and take another row to be positive as often as its like there."""
    within = estimate_hidden(scores[taught], s[taught], record[taught])
    if taught.all():
        return within
    order = np.argsort(-scores, kind="stable")
    scores, s, taught, chance = scores[order], s[order], taught[order], 1.0 * s[order]
    chance[taught & (s == 0)] = within.chances
    purity = IsotonicRegression(increasing=True, out_of_bounds="clip")
    chance[~taught] = purity.fit(scores[taught], chance[taught]).predict(scores[~taught])
    # Positives need not be as common outside the period, so their number there is a Poisson count.
    outside, total = chance[~taught].sum(), chance[s == 0].sum()
    errors = np.array([within.estimate - within.low, within.high - within.estimate])
    down, up = np.hypot(
        errors * chance.sum() / chance[taught].sum(), ndtri(RANGE[1]) * outside**0.5
    )
    return Hidden.of(chance[s == 0], max(total - down, 0), min(total + up, np.sum(s == 0)))


def _clock_like(X: pd.DataFrame, times: np.ndarray) -> list[str]:
    """Name the columns that rise or fall with time, unless that is all of them."""
    step = len(X) // _SAMPLE + 1
    ranks = X[::step].select_dtypes(["number", "datetime"]).rank()
    with np.errstate(invalid="ignore", divide="ignore"):
        likeness = ranks.corrwith(pd.Series(times[::step], ranks.index).rank()).abs()
    found = list(likeness.index[likeness > _CLOCK_LIKE])
    return found if len(found) < X.shape[1] else []


def _end(times: np.ndarray, s: np.ndarray, weight: np.ndarray) -> float:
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


def _written(task: Task, name: str, values: np.ndarray, time: float) -> str:
    return task.table.written(name)[np.argmax(values == time)].strip()

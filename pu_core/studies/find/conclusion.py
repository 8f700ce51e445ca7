"""The quick decision: count with the checks, order the list and cut it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from pu_core.counting.prior import Floats, Hidden, Quality
from pu_core.counting.sample_estimate import checks_to_halve
from pu_core.plumbing.sampling import Indices
from pu_core.studies.find.counting import Count, count_hidden
from pu_core.studies.find.search import Search, Verdict, labelled_among, whole_cuts
from pu_core.studies.importance import Driver
from pu_core.tables import Task


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Conclusion:
    """The plain record behind `Findings`, which describes its fields."""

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
    checks: pd.DataFrame
    miss_cost: float | None
    n_blank_sheets: int = 0
    n_corrected: int = 0  # rows that a later sheet answers otherwise than an earlier one

    @property
    def left(self) -> Hidden | None:
        if (hidden := self.hidden) is None:
            return None
        found = hidden.found[self.n_confirmed :][: self.n_unchecked + 1]
        return _less(hidden, self.n_confirmed, found - found[0])

    @property
    def quality(self) -> Quality | None:
        return self.hidden.quality(self.n_flagged) if self.hidden and self.verdict == "ok" else None

    @property
    def n_confirmed(self) -> int:
        return int(np.nansum(self.answers))

    @property
    def n_unchecked(self) -> int:
        return int(np.isnan(self.answers).sum())

    @property
    def n_answered(self) -> int:
        return self.n_unlabelled - self.n_unchecked

    @property
    def n_uncovered(self) -> int:
        return int(self.count.uncovered.sum())

    @property
    def more_checks(self) -> int | None:
        """About how many more checks would halve the range, if it rests on a fair sample."""
        if self.basis != "checks" or self.count.bounded or not self.n_unchecked:
            return None
        return min(checks_to_halve(self.count.n_drawn, self.n_unchecked), self.n_unchecked)


def to_reopen(task: Task, checks: pd.DataFrame) -> Indices:
    return labelled_among(task, checks.row[checks.answer.notna()])


def conclude(search: Search, checks: pd.DataFrame, miss_cost: float | None = None) -> Conclusion:
    count = count_hidden(search, checks)
    # Reopened rows inform the count, but the table has them labelled: they are hidden no more.
    places = np.flatnonzero(~np.isin(search.order, search.reopened))
    by_rank = places[np.argsort(-np.nan_to_num(count.answers[places], nan=0.5), kind="stable")]
    listed, answers = search.order[by_rank], count.answers[by_rank]
    found = int(np.nansum(count.answers) - np.nansum(answers))

    def without_reopened(hidden: Hidden, order: Indices) -> Hidden:
        return _less(hidden, found, np.cumsum(np.r_[0, hidden.chances[order]]))

    hidden = count.hidden and without_reopened(count.hidden, by_rank)
    assumed = count.assumed and without_reopened(count.assumed, places)
    ranks, cut = np.full(len(search.scores), np.nan), 0
    if hidden and search.verdict == "ok":
        ranks[listed] = np.arange(1, len(listed) + 1)
        cuts = int(np.nansum(answers)) + whole_cuts(search.scores[listed[np.isnan(answers)]])
        cut = hidden.best_cut(cuts, miss_cost)
    return Conclusion(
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
        checks=checks,
        miss_cost=miss_cost,
    )


def _less(hidden: Hidden, taken: int, found: Floats) -> Hidden:
    estimate, low, high = (max(n - taken, 0) for n in (hidden.estimate, hidden.low, hidden.high))
    return Hidden(estimate, low, high, found)

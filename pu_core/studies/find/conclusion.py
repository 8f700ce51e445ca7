"""The quick step after a search: count with the answers, order the list and set its threshold."""

import numpy as np
import pandas as pd

from pu_core.counting.prior import Floats, Hidden, Quality
from pu_core.counting.sample_estimate import checks_to_halve
from pu_core.plumbing.sampling import Indices
from pu_core.studies.find.counting import Count, count_hidden
from pu_core.studies.find.search import Search, whole_cuts


class Conclusion:
    """The record behind `Findings`, which describes the attributes that they share."""

    def __init__(self, search: Search, count: Count, miss_cost: float | None) -> None:
        self.search, self.count, self.miss_cost = search, count, miss_cost
        self.is_ranked = search.verdict == "ok"
        # Reopened rows inform the count, but the table has them labelled: they are hidden no more.
        places = np.flatnonzero(~np.isin(search.order, search.reopened))
        by_rank = places[np.argsort(-np.nan_to_num(count.answers[places], nan=0.5), kind="stable")]
        self.listed = search.order[by_rank]  # the table's unlabelled rows, by rank
        self.answers = count.answers[by_rank]  # for each of those: 1, 0 or NaN
        self.n_found = int(np.nansum(count.answers))  # with those that have been labelled since
        self.n_confirmed = int(np.nansum(self.answers))  # without them
        self.n_unchecked = int(np.isnan(self.answers).sum())
        self.n_answered = len(count.answers) - self.n_unchecked
        self.hidden = count.hidden and self._among(count.hidden, by_rank)
        self.assumed = search.assumed and self._among(search.assumed, places)
        self.ranks, self.n_flagged = np.full(len(search.scores), np.nan), 0
        if self.hidden and self.is_ranked:
            self.ranks[self.listed] = np.arange(1, len(self.listed) + 1)
            cuts = whole_cuts(search.scores[self.listed[np.isnan(self.answers)]])
            self.n_flagged = self.hidden.best_cut(self.n_confirmed + cuts, miss_cost)

    @property
    def left(self) -> Hidden | None:
        if (hidden := self.hidden) is None:
            return None
        found = hidden.found[self.n_confirmed :][: self.n_unchecked + 1]
        return _less(hidden, self.n_confirmed, found - found[0])

    @property
    def quality(self) -> Quality | None:
        return self.hidden.quality(self.n_flagged) if self.hidden and self.is_ranked else None

    @property
    def more_checks(self) -> int | None:
        """About how many more checks would halve the range, if it rests on a fair sample."""
        count = self.count
        if count.basis != "checks" or count.bounded or count.is_stale or not self.n_unchecked:
            return None
        return min(checks_to_halve(count.n_drawn, self.n_unchecked), self.n_unchecked)

    def _among(self, hidden: Hidden, places: Indices) -> Hidden:
        found = np.cumsum(np.r_[0, hidden.chances[places]])
        return _less(hidden, self.n_found - self.n_confirmed, found)


def conclude(search: Search, lines: pd.DataFrame, miss_cost: float | None = None) -> Conclusion:
    """Return the count and the list, given a search and the `latest` answers."""
    return Conclusion(search, count_hidden(search, lines), miss_cost)


def _less(hidden: Hidden, taken: int, found: Floats) -> Hidden:
    estimate, low, high = (max(n - taken, 0) for n in (hidden.estimate, hidden.low, hidden.high))
    return Hidden(estimate, low, high, found)

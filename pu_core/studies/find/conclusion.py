"""The quick step after a search: count with the answers, order the list and set its threshold."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pu_core.counting.prior import Floats, Hidden, Quality
from pu_core.counting.sample_estimate import checks_to_halve
from pu_core.plumbing.sampling import Indices
from pu_core.studies.find.counting import Count, count_hidden
from pu_core.studies.find.search import Search, whole_cuts


@dataclass(frozen=True, eq=False, kw_only=True)
class Conclusion:
    """The record behind `Findings`, which describes the fields that they share."""

    search: Search
    count: Count
    miss_cost: float | None
    listed: Indices  # the unlabelled rows of the table, by rank
    answers: Floats  # for each of those: 1, 0 or NaN
    hidden: Hidden | None
    assumed: Hidden | None
    n_flagged: int
    ranks: Floats

    @property
    def is_ranked(self) -> bool:
        return self.search.verdict == "ok"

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
    def n_found(self) -> int:
        """The answers of yes, with those whose rows have been labelled since."""
        return int(np.nansum(self.count.answers))

    @property
    def n_confirmed(self) -> int:
        """The answers of yes whose rows are still unlabelled, and so head the list."""
        return int(np.nansum(self.answers))

    @property
    def n_unchecked(self) -> int:
        return int(np.isnan(self.answers).sum())

    @property
    def n_answered(self) -> int:
        return len(self.count.answers) - self.n_unchecked

    @property
    def more_checks(self) -> int | None:
        """About how many more checks would halve the range, if it rests on a fair sample."""
        count = self.count
        if count.basis != "checks" or count.bounded or count.is_stale or not self.n_unchecked:
            return None
        return min(checks_to_halve(count.n_drawn, self.n_unchecked), self.n_unchecked)


def conclude(search: Search, lines: pd.DataFrame, miss_cost: float | None = None) -> Conclusion:
    """Return the count and the list, given a search and the `latest` answers."""
    count = count_hidden(search, lines)
    # Reopened rows inform the count, but the table has them labelled: they are hidden no more.
    places = np.flatnonzero(~np.isin(search.order, search.reopened))
    by_rank = places[np.argsort(-np.nan_to_num(count.answers[places], nan=0.5), kind="stable")]
    listed, answers = search.order[by_rank], count.answers[by_rank]
    found = int(np.nansum(count.answers) - np.nansum(answers))

    def without_reopened(hidden: Hidden, order: Indices) -> Hidden:
        return _less(hidden, found, np.cumsum(np.r_[0, hidden.chances[order]]))

    hidden = count.hidden and without_reopened(count.hidden, by_rank)
    ranks, n_flagged = np.full(len(search.scores), np.nan), 0
    if hidden and search.verdict == "ok":
        ranks[listed] = np.arange(1, len(listed) + 1)
        cuts = int(np.nansum(answers)) + whole_cuts(search.scores[listed[np.isnan(answers)]])
        n_flagged = hidden.best_cut(cuts, miss_cost)
    return Conclusion(
        search=search,
        count=count,
        miss_cost=miss_cost,
        listed=listed,
        answers=answers,
        hidden=hidden,
        assumed=search.assumed and without_reopened(search.assumed, places),
        n_flagged=n_flagged,
        ranks=ranks,
    )


def _less(hidden: Hidden, taken: int, found: Floats) -> Hidden:
    estimate, low, high = (max(n - taken, 0) for n in (hidden.estimate, hidden.low, hidden.high))
    return Hidden(estimate, low, high, found)

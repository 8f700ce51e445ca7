"""The quick step after a search: count with the answers, order the list and set its threshold."""

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression

from pu_core.counting import sample_estimate as maths
from pu_core.counting.prior import Floats, Hidden
from pu_core.plumbing.sampling import Indices
from pu_core.studies.find import draws
from pu_core.studies.find.answers import REVIEW, make_answers, next_time
from pu_core.studies.find.draws import CHECKS, MIN_ANSWERS, REVIEWS
from pu_core.studies.find.search import Search

# With neither a draw nor the assumption, what is left is between these multiples of a guess.
GUESS_RANGE = (1 / 5, 20)


class Count:
    """The positives down a search's order, from the draws or else the assumption and reviews."""

    hidden: Hidden | None = None
    n_drawn = 0  # answers to rows drawn at random that the count rests on
    contradicted = False  # whether the answers rule the assumption out
    bounded = False  # whether the count rests on a sheet that was answered selectively
    is_stale = False  # whether it rests on a draw from other rows than today's

    def __init__(self, search: Search, lines: pd.DataFrame) -> None:
        self.lines = lines.assign(place=pd.Index(search.order).get_indexer(lines.row))
        self.time, placed = next_time(lines), self.lines.query("place >= 0 & answer >= 0")
        self.answers = np.full(len(search.order), np.nan)  # 1, 0 or NaN for each row
        self.answers[placed.place] = placed.answer
        self.unchecked = np.isnan(self.answers)
        self.uncovered = np.zeros(len(search.order), bool)  # unanswered, and added since the draws
        self._count_from_draws(search)
        self.basis = "checks" if self.n_drawn or not self.unchecked.any() else "assumption"
        self.n_uncovered = int(self.uncovered.sum())
        if not self.unchecked.any():
            self.hidden = maths.with_answers(self.answers, self.answers, 0, 0)
        elif self.hidden is None and search.verdict == "ok":
            self.hidden = self._without_a_draw(search.assumed)
        if self.hidden and self.unchecked.any() and search.verdict == "ok" and len(placed):
            reviews = placed.answer[placed["round"] == REVIEW].to_numpy()
            self.hidden = self._for_the_list(self.hidden, search.assumed, reviews[-REVIEWS:])
        # A guess rests on nothing but the yield of the rows that were picked.
        self.is_guess = self.basis == "assumption" and (self.contradicted or not search.assumed)

    def _count_from_draws(self, search: Search) -> None:
        answers, unchecked = self.answers, self.unchecked
        rounds = draws.rounds_of(search, self.lines, answers)
        current = [one for one in rounds if not one.is_stale]
        if sum(one.lines.answer.count() for one in current) >= MIN_ANSWERS:
            rounds = current
        faults = [unchecked.any() and draws.selected_by(search, answers, one) for one in rounds]
        # ``selective`` is the column that tells which rows of a sheet were answered.
        self.rounds, self.selective = rounds, next(filter(None, faults), None)
        fair = [one for one, fault in zip(rounds, faults, strict=True) if not fault]
        drawn, among = draws.pooled(fair, answers, at_random=True)
        if bounded := len(drawn.places) < MIN_ANSWERS:
            drawn, among = draws.pooled(rounds, answers, at_random=False)
        if len(drawn.places) < MIN_ANSWERS or not among[unchecked].any():
            return
        if bounded:
            self.hidden = maths.bounds_from_checks(answers, drawn, np.nansum(among * answers))
        else:
            unmoved = pd.Index(search.first_order).get_indexer(search.order)
            self.hidden = maths.count_from_checks(answers, drawn, among, unmoved)
            self.uncovered = unchecked & (among == 0)
        self.n_drawn, self.bounded, self.is_stale = len(drawn.places), bounded, rounds != current
        if assumed := search.assumed:
            # The assumption speaks of all the rows, and so may exceed a count that leaves some out.
            high = np.inf if self.uncovered.any() else self.hidden.high
            self.contradicted = self.hidden.low > assumed.high or high < assumed.low

    def _without_a_draw(self, assumed: Hidden | None) -> Hidden:
        """Keep to the assumption, unless its whole range cannot explain the answers."""
        if assumed:
            chances, confirmed = assumed.chances[~self.unchecked], np.nansum(self.answers)
            expected, luck = chances.sum(), 3 * np.sqrt(chances @ (1 - chances) + 1)
            if assumed.low - luck <= assumed.estimate + confirmed - expected <= assumed.high + luck:
                fewer, more = sorted([expected, confirmed])
                low, high = assumed.low - more, assumed.high - fewer
                return maths.with_answers(self.answers, assumed.chances, low, high)
            self.contradicted = True
        chances = maths.extrapolated(self.answers)
        low, high = chances[self.unchecked].sum() * np.array(GUESS_RANGE)
        return maths.with_answers(self.answers, chances, low, high + CHECKS)

    def _for_the_list(self, hidden: Hidden, assumed: Hidden | None, recent: Floats) -> Hidden:
        """Give the open rows the chances that the list can be expected to bear out."""
        chances = np.sort(hidden.chances[self.unchecked])[::-1]
        confirmed = int(np.nansum(self.answers))
        if self.n_drawn and assumed:
            # A draw with few hits says little of the top, so the assumption counts as one more.
            prior = np.sort(assumed.chances[self.unchecked])[::-1]
            prior *= min((hidden.high - confirmed) / 2 / max(prior.sum(), 1), 1)
            hits = sum(one.lines.answer.sum() for one in self.rounds)
            chances = (hits * chances + prior) / (hits + 1)
        if len(recent) >= MIN_ANSWERS:
            chances = maths.at_recent_yield(chances, recent)
        every = self.answers.copy()
        every[self.unchecked] = chances
        # No fewer are left than the next list is expected to hold.
        estimate = max(hidden.estimate, confirmed + round(chances[:REVIEWS].sum()))
        high = max(hidden.high, 2 * estimate - confirmed if estimate > hidden.estimate else 0)
        high = min(high, confirmed + len(chances))
        return Hidden(estimate, hidden.low, high, np.cumsum(np.r_[0, every]))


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
        labelled = self.n_found - self.n_confirmed
        self.hidden = count.hidden and _part(count.hidden, by_rank, labelled)
        self.assumed = search.assumed and _part(search.assumed, places, labelled)
        open_places = np.flatnonzero(np.isnan(self.answers))
        self.left = self.hidden and _part(self.hidden, open_places, self.n_confirmed)
        self.ranks, self.n_flagged, self.quality = np.full(len(search.scores), np.nan), 0, None
        if self.hidden and self.is_ranked:
            self.ranks[self.listed] = np.arange(1, len(self.listed) + 1)
            cuts = _whole_cuts(search.scores[self.listed[open_places]])
            self.n_flagged = self.hidden.best_cut(self.n_confirmed + cuts, miss_cost)
            self.quality = self.hidden.quality(self.n_flagged)
        self.more_checks = None  # about how many would halve a range that rests on a fair draw
        if count.n_drawn and not (count.bounded or count.is_stale):
            self.more_checks = maths.checks_to_halve(count.n_drawn, self.n_unchecked)

    def likeliest(self, n: int) -> pd.DataFrame:
        """Return the first ``n`` unanswered rows as blank lines, with their ``reasons``."""
        rows = self.search.order[self.count.unchecked][:n]
        return make_answers(rows, round=REVIEW, reasons=self.search.explain(rows).text)

    def draw(self, n: int, seed: int = 0) -> pd.DataFrame:
        """Draw ``n`` unanswered rows: from those that no draw covers, if there are some.

        The same table and answers give the same rows.
        """
        count, task = self.count, self.search.task
        among = self.search.order[count.uncovered if count.n_uncovered else count.unchecked]
        drawn = draws.draw_rows(self.search, among, n, seed)
        sizes = self.n_answered, len(among), len(drawn), task.table.n_rows
        name = draws.Draw(count.time, *sizes, draws.checksum(task), drawn.row.sum())
        return drawn.assign(round=str(name))

    def threshold(self) -> float:
        """Return the score above which it is best to flag a new row."""
        assert self.count.hidden is not None
        # Answered rows stand out of turn, and a new row has no answer.
        falling = isotonic_regression(self.count.hidden.chances, increasing=False).x
        ranked = self.search.scores[self.search.order]
        between = np.r_[2, (ranked[:-1] + ranked[1:]) / 2, -1]
        return between[Hidden.of(falling, 0, 0).best_cut(_whole_cuts(ranked), self.miss_cost)]


def conclude(search: Search, lines: pd.DataFrame, miss_cost: float | None = None) -> Conclusion:
    """Return the count and the list, given a search and the `latest` answers."""
    return Conclusion(search, Count(search, lines), miss_cost)


def _part(hidden: Hidden, places: Indices, n_taken: int) -> Hidden:
    """Return the count for some places, given that the others hold ``n_taken`` positives."""
    estimate, low, high = (max(n - n_taken, 0) for n in (hidden.estimate, hidden.low, hidden.high))
    return Hidden(estimate, low, high, np.cumsum(np.r_[0, hidden.chances[places]]))


def _whole_cuts(ranked: Floats) -> Indices:
    """Return the list lengths that flag rows with equal scores together or not at all."""
    return np.flatnonzero(np.diff(ranked, prepend=2, append=-1))

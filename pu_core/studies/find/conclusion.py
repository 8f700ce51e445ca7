"""The quick step after a search: count with the answers, order the list and set its threshold.

The count rests on random draws if there are some. Each is traced to the rows that it was made from,
tested for selective answers, and pooled with the others into one sample.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression

from pu_core.counting import sample_estimate as maths
from pu_core.counting.prior import Floats, Hidden
from pu_core.plumbing.sampling import Indices
from pu_core.studies.find.answers import REVIEW, checksum, make_answers, next_time
from pu_core.studies.find.search import Search
from pu_core.tables import Task

CHECKS, REVIEWS = 100, 25  # rows to a draw and to a list, unless more or fewer are asked for
MIN_ANSWERS = maths.STRETCH
ONLY_YES = "pu_checked"  # what a selection follows, if it holds no other answer
_COLUMNS_TESTED = 100
# With neither a draw nor the assumption, what is left is between these multiples of a guess.
GUESS_RANGE = (1 / 5, 20)


class Draw(NamedTuple):
    """What a draw's name records, as stored in ``pu_round``. It tells nothing of any one row."""

    time: int
    n_answered: int  # by then
    n_candidates: int  # the rows that it was drawn from
    n_drawn: int
    n_rows: int  # of the table, or 0 if that is not known
    checksum: int  # of all the table's rows, labelled or not
    serial: int  # tells it from another draw of the same size

    @classmethod
    def read(cls, name: str) -> Self | None:
        match = re.fullmatch("draw" + r"-(\d{1,15})" * len(cls._fields), name)
        return cls(*map(int, match.groups())) if match else None

    def __str__(self) -> str:
        return "-".join(["draw", *map(str, self)])


@dataclass(frozen=True, eq=False)
class Round:
    """A draw that has an answer."""

    lines: pd.DataFrame  # those for rows in the search's order, with their ``place`` in it
    among: Floats  # down that order: 1 if it was drawn from the row, 0 if not, NaN if unknown
    draw: Draw | None
    lacks_rows: bool  # whether lines were deleted from its sheet
    is_stale: bool  # whether the rows to search have changed since, in a way that cannot be told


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
        rounds = _rounds_of(search, self.lines, answers)
        current = [one for one in rounds if not one.is_stale]
        if sum(one.lines.answer.count() for one in current) >= MIN_ANSWERS:
            rounds = current
        faults = [unchecked.any() and _selected_by(search, answers, one) for one in rounds]
        # ``selective`` is the column that tells which rows of a sheet were answered.
        self.rounds, self.selective = rounds, next(filter(None, faults), None)
        fair = [one for one, fault in zip(rounds, faults, strict=True) if not fault]
        drawn, among = _pooled(fair, answers, at_random=True)
        if bounded := len(drawn.places) < MIN_ANSWERS:
            drawn, among = _pooled(rounds, answers, at_random=False)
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
        """Return the first ``n`` unanswered rows as blank lines, with their ``pu_reasons``."""
        rows = self.search.order[self.count.unchecked][:n]
        return make_answers(rows, round=REVIEW, pu_reasons=self.search.explain(rows).text)

    def draw(self, n: int, seed: int = 0) -> pd.DataFrame:
        """Draw ``n`` unanswered rows: from those that no draw covers, if there are some.

        The same table and answers give the same rows.
        """
        count, task = self.count, self.search.task
        among = self.search.order[count.uncovered if count.n_uncovered else count.unchecked]
        drawn = _draw_rows(self.search, among, n, seed)
        sizes = self.n_answered, len(among), len(drawn), task.table.n_rows
        name = Draw(count.time, *sizes, checksum(task), drawn.row.sum())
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


def _draw_rows(search: Search, among: Indices, n: int, seed: int = 0) -> pd.DataFrame:
    """Return blank lines for ``n`` of those rows, drawn at random and shuffled."""
    rng = np.random.default_rng([seed, n, len(among)])
    places, chances = maths.draw_places(np.nan_to_num(search.scores[among]), n, rng)
    shuffled = rng.permutation(len(places))
    rounded = [float(f"{chance:.6g}") for chance in chances[shuffled]]
    return make_answers(among[places[shuffled]], chance=rounded)


def _rounds_of(search: Search, lines: pd.DataFrame, answers: Floats) -> list[Round]:
    """Return the rounds, earliest first. Unnamed ones that lack rows may be parts of one."""
    draws = {name: Draw.read(name) for name in lines["round"].unique()}
    timed = lines[lines["round"].isin([REVIEW, *filter(draws.get, draws)]) & lines.answer.notna()]
    times = np.full(len(answers), np.nan)
    times[timed.place[timed.place >= 0]] = timed.time[timed.place >= 0].round()
    rounds: list[Round] = []
    sheets = lines.dropna(subset="chance").groupby("round")
    for _, sheet in sorted(sheets, key=lambda named: draws[named[0]] or ()):
        if sheet.query("place >= 0").answer.count():
            rounds.append(_round(search, sheet, answers, times, rounds))
    if len(parts := [one for one in rounds if one.lacks_rows and not one.draw]) > 1:
        whole = _round(search, pd.concat(one.lines for one in parts), answers, times, [])
        rounds = [whole, *(one for one in rounds if one not in parts)]
    return rounds


def _round(
    search: Search, sheet: pd.DataFrame, answers: Floats, times: Floats, earlier: list[Round]
) -> Round:
    draw = Draw.read(sheet["round"].iloc[0])
    lines, among = sheet[sheet.place >= 0], np.where(np.isnan(answers), 1, np.nan)
    n_rows = np.nansum(among) + lines.answer.count()
    if (zero := lines.chance == 0).any():
        # A spreadsheet rounded these away. They stand for the rows that the others do not.
        left = max(n_rows - np.sum(1 / lines.chance[~zero]), 1)
        lines = lines.assign(chance=lines.chance.mask(zero, min(zero.sum() / left, 0.05)))
    if draw is None:
        # A whole draw stands for all the rows that it was drawn from, give or take one step.
        lacks_rows = np.sum(1 / lines.chance) + 2 / lines.chance.min() < n_rows
        return Round(lines, among, None, lacks_rows, is_stale=lacks_rows)
    among[times >= draw.time] = 1
    if np.sum(times < draw.time) <= draw.n_answered:  # Or else a sheet came back late.
        among[times < draw.time] = 0
    among[lines.place] = 1
    was_there = _rows_at(draw, search.task, lines.row)
    if was_there is not None:
        among[~was_there[search.order]] = 0
    covered = np.any([one.among != 0 for one in earlier], axis=0)
    if earlier and not covered[lines.place].any():  # It was drawn from added rows alone.
        among[covered] = 0
    # The number of candidates can settle when the other answers were given.
    fewest, most = np.sum(among == 1), np.sum(among != 0)
    if draw.n_candidates in (fewest, most):
        among[np.isnan(among)] = draw.n_candidates == most
    is_stale = was_there is None or not fewest - MIN_ANSWERS < draw.n_candidates <= most
    return Round(lines, among, draw, len(sheet) < draw.n_drawn, is_stale)


def _rows_at(draw: Draw, task: Task, drawn: pd.Series) -> np.ndarray | None:
    """Mark the table as it was at a draw, if it has at most grown at one end since."""
    for rows in slice(None, draw.n_rows or None), slice(-draw.n_rows, None):
        was_there = np.zeros(task.table.n_rows, bool)
        was_there[rows] = True
        if not draw.n_rows or (checksum(task, rows) == draw.checksum and was_there[drawn].all()):
            return was_there
    return None


def _selected_by(search: Search, answers: Floats, one: Round) -> str | None:
    """Return what the answered rows of a part-filled sheet were chosen by, if not by chance."""
    # A top that was checked by hand has no unanswered rows left to compare with.
    below = one.lines[one.lines.place > np.isnan(answers).argmax()]
    sheet = below if below.answer.count() >= MIN_ANSWERS / 2 else one.lines
    order = sheet.chance
    if one.lacks_rows:
        # Deleted rows are gone, but a fresh draw looks as they did.
        among = np.setdiff1d(np.flatnonzero(one.among != 0), one.lines.place)
        fresh = _draw_rows(search, search.order[among], max(2 * len(sheet), CHECKS))
        sheet = pd.concat([sheet, fresh])
        order = pd.Series(search.scores[sheet.row]).fillna(0)
    answered = sheet.answer.notna().to_numpy()
    if answered.all():
        return None
    if sheet.answer.min() == 1:
        return ONLY_YES
    rows, table = sheet.row.to_numpy(), search.task.table
    # A filter on one value would leave many rows of it, and rarer values raise false alarms.
    many = max(np.bincount(answered).min() / 2, MIN_ANSWERS)
    columns = [("pu_chance", order.to_numpy()), ("pu_row", rows)]
    for column in table.columns[:_COLUMNS_TESTED]:
        if (name := column.name) != search.task.label and name in table.their_columns:
            cells = table.written(name).array if column.values is None else column.values
            codes = pd.factorize(cells[rows], sort=True)[0]
            common = np.flatnonzero(np.bincount(codes + 1) >= many) - 1
            columns += [(name, codes), *((name, codes == code) for code in common)]
    names, values = zip(*columns, strict=True)
    telling = maths.telling_column(np.column_stack(values), answered)
    return None if telling is None else names[telling]


def _pooled(rounds: list[Round], answers: Floats, at_random: bool) -> tuple[maths.Drawn, Floats]:
    """Join rounds for `count_from_checks`.

    Rows that entered at the same draw are a cohort, which the rounds share by their answers in it.
    If rows were answered ``at_random``, half a sheet is a draw with half the chances.
    """
    if not rounds:
        return maths.Drawn(np.empty(0, int), np.empty(0), np.empty(0)), np.zeros(len(answers))
    among = np.array([one.among for one in rounds])
    cohort = np.r_[among != 0, np.ones((1, len(answers)), bool)].argmax(axis=0)
    done = [one.lines.dropna(subset="answer") for one in rounds]
    sizes = np.array([np.bincount(cohort[d.place], minlength=len(rounds) + 1) for d in done])
    shares, parts = sizes / np.maximum(sizes.sum(axis=0), 1), []
    for one, lines, share in zip(rounds, done, shares, strict=True):
        n_lines = one.draw.n_drawn if one.draw and one.lacks_rows else len(one.lines)
        chances = lines.chance.to_numpy() * (len(lines) / n_lines if at_random else 1)
        parts.append((lines.place.to_numpy(int), chances, share[cohort[lines.place]]))
    drawn, unchecked = (
        maths.Drawn(*map(np.concatenate, zip(*parts, strict=True))),
        np.isnan(answers),
    )
    among = np.sum(among * shares[:, cohort], axis=0)
    # A handful of stray rows, as when an answer is withdrawn, go by their neighbours.
    unspoken = unchecked & (sizes.sum(axis=0) < MIN_ANSWERS)[cohort]
    among[unchecked] = ~unspoken[unchecked] | (unspoken.sum() < MIN_ANSWERS)
    among[drawn.places] = 0
    return drawn, among


def _part(hidden: Hidden, places: Indices, n_taken: int) -> Hidden:
    """Return the count for some places, given that the others hold ``n_taken`` positives."""
    estimate, low, high = (max(n - n_taken, 0) for n in (hidden.estimate, hidden.low, hidden.high))
    return Hidden(estimate, low, high, np.cumsum(np.r_[0, hidden.chances[places]]))


def _whole_cuts(ranked: Floats) -> Indices:
    """Return the list lengths that flag rows with equal scores together or not at all."""
    return np.flatnonzero(np.diff(ranked, prepend=2, append=-1))

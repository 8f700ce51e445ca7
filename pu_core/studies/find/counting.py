"""Choose rows to answer, and count the positives that are left from the answers."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pu_core.counting import sample_estimate as maths
from pu_core.counting import yields
from pu_core.counting.prior import Floats, Hidden
from pu_core.plumbing.sampling import Indices
from pu_core.studies.find.answers import REVIEW, make_answers, next_time
from pu_core.studies.find.draws import MIN_ANSWERS, Draw, Round, checksum, pooled, rounds_of
from pu_core.studies.find.search import Search

CHECKS, REVIEWS = 100, 25  # rows to a draw and to a list, unless more or fewer are asked for
ONLY_YES = "pu_checked"  # what a selection follows, if it holds no other answer
# With neither a draw nor the assumption, what is left is between these multiples of a guess.
GUESS_RANGE = (1 / 5, 20)
_COLUMNS_TESTED = 100


@dataclass(frozen=True, eq=False, kw_only=True)
class Count:
    """The positives down a search's order, as far as the checks and the assumption tell."""

    lines: pd.DataFrame  # the latest answers, with each row's ``place`` in that order
    answers: Floats  # 1, 0 or NaN for each row
    assumed: Hidden | None
    uncovered: NDArray[np.bool_]  # the unanswered rows that were added since the draws
    hidden: Hidden | None = None
    n_drawn: int = 0  # answers to rows drawn at random that the count rests on
    contradicted: bool = False  # whether the checks rule the assumption out
    selective: str | None = None  # the column that tells which rows of a sheet were answered
    bounded: bool = False  # whether the count rests on such a sheet
    rounds: tuple[Round, ...] = ()
    is_stale: bool = False  # whether it rests on a draw from other rows than today's

    @property
    def time(self) -> int:
        return next_time(self.lines)

    @property
    def n_uncovered(self) -> int:
        return int(self.uncovered.sum())

    @property
    def basis(self) -> Literal["assumption", "checks"]:
        return "checks" if self.n_drawn or not np.isnan(self.answers).any() else "assumption"

    @property
    def is_guess(self) -> bool:
        """Whether the count rests on nothing but the yield of the rows that were picked."""
        return self.basis == "assumption" and (self.contradicted or self.assumed is None)


def draw_checks(search: Search, count: Count, n: int, seed: int = 0) -> pd.DataFrame:
    """Draw ``n`` unchecked rows, shuffled: from those that no draw covers, if there are some.

    The same table and answers give the same rows.
    """
    unchecked = np.isnan(count.answers)
    among = search.order[count.uncovered if count.uncovered.any() else unchecked]
    drawn = _draw(search, among, n, seed)
    sizes = np.sum(~unchecked), len(among), len(drawn), search.task.table.n_rows
    return drawn.assign(round=str(Draw(count.time, *sizes, checksum(search.task), drawn.row.sum())))


def likeliest(search: Search, count: Count, n: int) -> pd.DataFrame:
    """Return the first ``n`` unanswered rows, as blank lines."""
    return make_answers(search.order[np.isnan(count.answers)][:n], round=REVIEW)


def _draw(search: Search, among: Indices, n: int, seed: int = 0) -> pd.DataFrame:
    rng = np.random.default_rng([seed, n, len(among)])
    places, chances = maths.draw(np.nan_to_num(search.scores[among]), n, rng)
    shuffled = rng.permutation(len(places))
    rounded = [float(f"{chance:.6g}") for chance in chances[shuffled]]
    return make_answers(among[places[shuffled]], chance=rounded)


def count_hidden(search: Search, lines: pd.DataFrame) -> Count:
    """Count from the draws if there are some, or else from the assumption and the reviews."""
    lines = lines.assign(place=pd.Index(search.order).get_indexer(lines.row))
    placed = lines.query("place >= 0").dropna(subset="answer")
    answers = np.full(len(search.order), np.nan)
    answers[placed.place] = placed.answer
    nothing = np.zeros(len(answers), bool)
    count = Count(lines=lines, answers=answers, assumed=search.assumed, uncovered=nothing)
    count = _from_draws(search, count, rounds_of(search, lines, answers))
    if not np.isnan(answers).any():
        return replace(count, hidden=maths.with_answers(answers, answers, 0, 0))
    if count.hidden is None:
        count = _without_a_draw(count, search.verdict == "ok")
    if count.hidden is None or search.verdict != "ok" or placed.empty:
        return count
    reviews = placed.answer[placed["round"] == REVIEW].to_numpy()
    return replace(count, hidden=_for_the_list(count, reviews[-REVIEWS:]))


def _from_draws(search: Search, count: Count, rounds: list[Round]) -> Count:
    answers, unchecked, assumed = count.answers, np.isnan(count.answers), count.assumed
    current = [one for one in rounds if not one.is_stale]
    if sum(one.lines.answer.count() for one in current) >= MIN_ANSWERS:
        rounds = current
    faults = [_selective(search, answers, one) if unchecked.any() else None for one in rounds]
    count = replace(count, selective=next(filter(None, faults), None), rounds=tuple(rounds))
    fair = [one for one, fault in zip(rounds, faults, strict=True) if not fault]
    drawn, among = pooled(fair, answers, at_random=True)
    if bounded := len(drawn.places) < MIN_ANSWERS:
        drawn, among = pooled(rounds, answers, at_random=False)
    if len(drawn.places) < MIN_ANSWERS or not among[unchecked].any():
        return count
    if bounded:
        hidden = maths.bounds_from_checks(answers, drawn, np.nansum(among * answers))
    else:
        unmoved = pd.Index(search.first_order).get_indexer(search.order)
        hidden = maths.count_from_checks(answers, drawn, among, unmoved)
        count = replace(count, uncovered=unchecked & (among == 0))
    # The assumption speaks of all the rows, and so may exceed a count that leaves some out.
    high = np.inf if count.uncovered.any() else hidden.high
    contradicted = assumed is not None and (hidden.low > assumed.high or high < assumed.low)
    count = replace(count, hidden=hidden, contradicted=contradicted, bounded=bounded)
    return replace(count, n_drawn=len(drawn.places), is_stale=rounds != current)


def _without_a_draw(count: Count, is_ranked: bool) -> Count:
    answers, assumed = count.answers, count.assumed
    if assumed and not _surprising(assumed, answers):
        return replace(count, hidden=_with_picked(assumed, answers))
    if not is_ranked:
        return count
    chances = yields.extrapolated(answers)
    low, high = chances[np.isnan(answers)].sum() * np.array(GUESS_RANGE)
    hidden = maths.with_answers(answers, chances, low, high + CHECKS)
    return replace(count, hidden=hidden, contradicted=assumed is not None)


def _for_the_list(count: Count, recent: Floats) -> Hidden:
    """Give the open rows the chances that the list can be expected to bear out."""
    hidden, unchecked = count.hidden, np.isnan(count.answers)
    assert hidden is not None
    chances, confirmed = np.sort(hidden.chances[unchecked])[::-1], int(np.nansum(count.answers))
    if count.n_drawn and count.assumed:
        # A draw with few hits says little of the very top, so the assumption counts as one more.
        prior = np.sort(count.assumed.chances[unchecked])[::-1]
        prior *= min((hidden.high - confirmed) / 2 / max(prior.sum(), 1), 1)
        hits = sum(one.lines.answer.sum() for one in count.rounds)
        chances = (hits * chances + prior) / (hits + 1)
    if len(recent) >= MIN_ANSWERS:
        chances = yields.at_recent_yield(chances, recent)
    every = count.answers.copy()
    every[unchecked] = chances
    # No fewer are left than the next list is expected to hold.
    estimate = max(hidden.estimate, confirmed + round(chances[:REVIEWS].sum()))
    high = max(hidden.high, 2 * estimate - confirmed if estimate > hidden.estimate else 0)
    high = min(high, confirmed + len(chances))
    return Hidden(estimate, hidden.low, high, np.cumsum(np.r_[0, every]))


def _selective(search: Search, answers: Floats, one: Round) -> str | None:
    """Return what the answered rows of a part-filled sheet were chosen by, if not by chance."""
    sheet = one.lines
    # A top that was checked by hand has no unanswered rows left to compare with.
    below = sheet[sheet.place > np.isnan(answers).argmax()]
    sheet = below if below.answer.count() >= MIN_ANSWERS / 2 else sheet
    order = sheet.chance
    if one.lacks_rows:
        # Deleted rows are gone, but a fresh draw looks as they did.
        among = np.setdiff1d(np.flatnonzero(one.among != 0), one.lines.place)
        sheet = pd.concat([sheet, _draw(search, search.order[among], max(2 * len(sheet), CHECKS))])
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


def _with_picked(assumed: Hidden, answers: Floats) -> Hidden:
    """Put the answers in the place of those rows' chances, and leave the others' alone."""
    expected, confirmed = assumed.chances[~np.isnan(answers)].sum(), np.nansum(answers)
    low, high = assumed.low - max(expected, confirmed), assumed.high - min(expected, confirmed)
    return maths.with_answers(answers, assumed.chances, low, high)


def _surprising(assumed: Hidden, answers: Floats) -> bool:
    """Say whether picked rows hold more or fewer positives than the whole range can explain."""
    chances = assumed.chances[~np.isnan(answers)]
    surplus, luck = np.nansum(answers) - chances.sum(), 3 * np.sqrt(chances @ (1 - chances) + 1)
    return not assumed.low - luck <= assumed.estimate + surplus <= assumed.high + luck

"""Random draws: how one is made, what it stands for, and how several are pooled."""

import re
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from pu_core.counting.prior import Floats
from pu_core.counting.sample_estimate import STRETCH, Drawn, draw_places, telling_column
from pu_core.plumbing.sampling import Indices
from pu_core.studies.find.answers import REVIEW, joined, key_columns, key_hashes, make_answers
from pu_core.studies.find.search import Search
from pu_core.tables import Task

CHECKS, REVIEWS = 100, 25  # rows to a draw and to a list, unless more or fewer are asked for
MIN_ANSWERS = STRETCH
ONLY_YES = "pu_checked"  # what a selection follows, if it holds no other answer
_COLUMNS_TESTED = 100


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


def draw_rows(search: Search, among: Indices, n: int, seed: int = 0) -> pd.DataFrame:
    """Return blank lines for ``n`` of those rows, drawn at random and shuffled."""
    rng = np.random.default_rng([seed, n, len(among)])
    places, chances = draw_places(np.nan_to_num(search.scores[among]), n, rng)
    shuffled = rng.permutation(len(places))
    rounded = [float(f"{chance:.6g}") for chance in chances[shuffled]]
    return make_answers(among[places[shuffled]], chance=rounded)


def checksum(task: Task, rows: slice = slice(None)) -> int:
    """Sum the hashes of the rows' identifiers, or else of their cells."""
    columns = key_columns(task)
    hashes = key_hashes(task.table, columns)[rows]
    return int(joined(hashes[:, :1] if columns[0] else hashes).sum() % 10**9)


def rounds_of(search: Search, lines: pd.DataFrame, answers: Floats) -> list[Round]:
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


def selected_by(search: Search, answers: Floats, one: Round) -> str | None:
    """Return what the answered rows of a part-filled sheet were chosen by, if not by chance."""
    # A top that was checked by hand has no unanswered rows left to compare with.
    below = one.lines[one.lines.place > np.isnan(answers).argmax()]
    sheet = below if below.answer.count() >= MIN_ANSWERS / 2 else one.lines
    order = sheet.chance
    if one.lacks_rows:
        # Deleted rows are gone, but a fresh draw looks as they did.
        among = np.setdiff1d(np.flatnonzero(one.among != 0), one.lines.place)
        fresh = draw_rows(search, search.order[among], max(2 * len(sheet), CHECKS))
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
    telling = telling_column(np.column_stack(values), answered)
    return None if telling is None else names[telling]


def pooled(rounds: list[Round], answers: Floats, at_random: bool) -> tuple[Drawn, Floats]:
    """Join rounds for `count_from_checks`.

    Rows that entered at the same draw are a cohort, which the rounds share by their answers in it.
    If rows were answered ``at_random``, half a sheet is a draw with half the chances.
    """
    if not rounds:
        return Drawn(np.empty(0, int), np.empty(0), np.empty(0)), np.zeros(len(answers))
    among = np.array([one.among for one in rounds])
    cohort = np.r_[among != 0, np.ones((1, len(answers)), bool)].argmax(axis=0)
    done = [one.lines.dropna(subset="answer") for one in rounds]
    sizes = np.array([np.bincount(cohort[d.place], minlength=len(rounds) + 1) for d in done])
    shares, parts = sizes / np.maximum(sizes.sum(axis=0), 1), []
    for one, lines, share in zip(rounds, done, shares, strict=True):
        n_lines = one.draw.n_drawn if one.draw and one.lacks_rows else len(one.lines)
        chances = lines.chance.to_numpy() * (len(lines) / n_lines if at_random else 1)
        parts.append((lines.place.to_numpy(int), chances, share[cohort[lines.place]]))
    drawn, unchecked = Drawn(*map(np.concatenate, zip(*parts, strict=True))), np.isnan(answers)
    among = np.sum(among * shares[:, cohort], axis=0)
    # A handful of stray rows, as when an answer is withdrawn, go by their neighbours.
    unspoken = unchecked & (sizes.sum(axis=0) < MIN_ANSWERS)[cohort]
    among[unchecked] = ~unspoken[unchecked] | (unspoken.sum() < MIN_ANSWERS)
    among[drawn.places] = 0
    return drawn, among

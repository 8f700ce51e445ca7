"""Which rows each draw speaks for, and how several draws share them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pu_core.counting.prior import Floats
from pu_core.counting.sample_estimate import CHANCE_FLOOR, STRETCH, Drawn
from pu_core.studies.find.roster import Stamp, drawn_among, first_stamp
from pu_core.studies.find.search import Search

MIN_ANSWERS = STRETCH
# A draw that passed over an end of the table, where this many rows were due, was made without it.
_DUE = 7


@dataclass(frozen=True, eq=False)
class Round:
    """One draw that has an answer."""

    lines: pd.DataFrame  # its checks that are in the search's order, with their ``place``
    among: Floats  # down that order: 1 if it was drawn from the row, 0 if not, NaN if unknown
    stamp: Stamp | None
    lacks_rows: bool  # whether lines were deleted from its sheet


def rounds_of(search: Search, checks: pd.DataFrame, answers: Floats) -> list[Round]:
    """Return the rounds, earliest first. Unstamped ones that lack rows may be parts of one."""
    sheets = [sheet for _, sheet in checks.dropna(subset="chance").groupby("round")]
    begun = (sheet for sheet in sheets if sheet.answer[sheet.place >= 0].count())
    rounds = [_round(search, sheet, answers) for sheet in begun]
    if len(parts := [one for one in rounds if one.lacks_rows and not one.stamp]) > 1:
        rounds = [one for one in rounds if one not in parts]
        rounds.append(_round(search, pd.concat(one.lines for one in parts), answers))
    return sorted(rounds, key=lambda one: one.stamp.after if one.stamp else -1)


def _round(search: Search, sheet: pd.DataFrame, answers: Floats) -> Round:
    among, stamp = drawn_among(search.task, sheet)[search.order], first_stamp(sheet)
    lines = sheet[sheet.place >= 0]
    if np.isnan(among).all():
        among[_passed_over(search, lines, answers)] = 0
    n_rows = np.sum(np.isnan(answers) & (among != 0)) + lines.answer.count()
    if (zero := lines.chance == 0).any():
        # A spreadsheet rounded these away. They stand for the rows that the others do not.
        left = max(n_rows - np.sum(1 / lines.chance[~zero]), 1)
        lines = lines.assign(chance=lines.chance.mask(zero, min(zero.sum() / left, 0.05)))
    # A whole draw stands for all the rows that it was drawn from, give or take one step.
    lacks_rows = np.sum(1 / lines.chance) + 2 / lines.chance.min() < n_rows
    return Round(lines, among, stamp, len(sheet) < stamp.n_lines if stamp else lacks_rows)


def _passed_over(search: Search, lines: pd.DataFrame, answers: Floats) -> np.ndarray:
    """Guess which rows were added to either end of the table, for a sheet that does not say."""
    rows, unchecked = search.order, np.isnan(answers)
    size = unchecked * (np.sqrt(np.nan_to_num(search.scores[rows])) + CHANCE_FLOOR)
    gap = (lines.row.max() - lines.row.min()) / len(lines)
    ends = rows < lines.row.min() - gap, rows > lines.row.max() + gap
    return np.any(
        [end & (len(lines) * size[end].sum() > _DUE * size.sum()) for end in ends], axis=0
    )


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
        n_lines = one.stamp.n_lines if one.stamp and one.lacks_rows else len(one.lines)
        chances = lines.chance.to_numpy() * (len(lines) / n_lines if at_random else 1)
        parts.append((lines.place.to_numpy(int), chances, share[cohort[lines.place]]))
    drawn, unchecked = Drawn(*map(np.concatenate, zip(*parts, strict=True))), np.isnan(answers)
    among = np.sum(among * shares[:, cohort], axis=0)
    # A handful of stray rows, as when an answer is withdrawn, go by their neighbours.
    unspoken = unchecked & (sizes.sum(axis=0) < MIN_ANSWERS)[cohort]
    among[unchecked] = ~unspoken[unchecked] | (unspoken.sum() < MIN_ANSWERS)
    among[drawn.places] = 0
    return drawn, among

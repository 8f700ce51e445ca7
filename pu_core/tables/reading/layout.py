"""Separate a grid's header and rows of data from its titles, comments, footers and totals."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pu_core.errors import InputError
from pu_core.tables import limits
from pu_core.tables.export import unguarded
from pu_core.tables.formats.grid import Grid, as_text, filled
from pu_core.tables.messages import ChoiceError, Note, count, listing, quote
from pu_core.tables.reading.columns import Column
from pu_core.tables.reading.dates import read_dates
from pu_core.tables.reading.header import TOP_ROWS, TopRows, join_headings, name_columns
from pu_core.tables.reading.numerals import read_numbers

_FOOTER = r"((grand |sub-?)?total(s|e| g[eé]n[eé]ral| \(.*\))?|sum|summe|gesamt\w*|average|mean):?"
_WORD = r"((grand |sub[- ]?)?total[se]?|sum|(zwischen)?summe|gesamt\w*|ergebnis|result|all)"
_NAMES_A_TOTAL = rf"(?i)^\W*{_WORD}\b|\b{_WORD}\W*$"
_SHARE_SUMMED = 0.1  # Among many columns, a few hold a sum by chance.
_TRANSPOSE = "If each column is a case, the table needs turning on its side: transpose it."


def extract_table(grid: Grid, header: int | None) -> Grid:
    """Return the rows of data under tidy names.

    ``header`` is a row number, 0 for none, or None to look for it.
    """
    if grid.row_numbers is None:
        grid = _data_rows(grid, header)
    names = name_columns(grid.headings)
    pairs = zip(names, grid.headings, strict=True)
    if renamed := [name for name, h in pairs if h.strip() and name != name_columns([h])[0]]:
        grid.notes.append(Note(f"Repeated column names were numbered: {listing(renamed)}."))
    return replace(grid, cells=grid.cells.rename_columns(names))


def _note_left_out(grid: Grid, rows: Any, what: str, remedy: str = "", **about: Any) -> None:
    """Add a note that these rows, if any, were left out. ``about`` is passed to the ``Note``."""
    if len(rows):
        numbers = f"{'rows' if len(rows) > 1 else 'row'} {listing(grid.row_numbers[rows].tolist())}"
        text = f"Left out {numbers} as {what}: {_quoted_row(grid, rows[0])}. {remedy}"
        grid.notes.append(Note(text.strip(), **about))


def _quoted_row(grid: Grid, row: int) -> str:
    cells = (as_text(column)[0].as_py().strip() for column in grid.cells.slice(row, 1).columns)
    return quote(" ".join(filter(None, cells)))


def _data_rows(grid: Grid, header: int | None) -> Grid:
    grid.cells = pa.table([*map(unguarded, grid.cells.columns)], schema=grid.cells.schema)
    grid.row_numbers = np.arange(1, len(grid.cells) + 1)
    rows = _filled_rows(grid.cells)
    if not len(rows):
        raise InputError("The file is empty: no cell holds anything. Choose another.")
    if empty := int(rows[-1] - rows[0] + 1 - len(rows)):
        grid.notes.append(Note(f"Skipped {count(empty, 'empty row')}."))
    _warn_if_transposed(grid, rows)
    rows = _without_non_data(grid, rows if grid.headings else _take_header(grid, rows, header))
    if not len(rows):
        raise InputError("The file has a header but no rows of data. Add a row for each case.")
    if grid.lengths is not None:
        _check_lengths(grid, rows)
    limits.check_shape(len(rows), len(grid.headings))
    unbroken = rows[-1] - rows[0] + 1 == len(rows)
    cells = grid.cells.slice(rows[0], len(rows)) if unbroken else grid.cells.take(rows)
    kept = [i for i, name in enumerate(grid.headings) if name.strip() or filled(cells[i]).any()]
    if dropped := len(grid.headings) - len(kept):
        grid.notes.append(Note(f"Skipped {count(dropped, 'empty column')} without a name."))
    headings = [grid.headings[i] for i in kept]
    return replace(grid, cells=cells.select(kept), headings=headings, row_numbers=rows + 1)


def _warn_if_transposed(grid: Grid, rows: np.ndarray) -> None:
    """Look near both ends for a label that runs along a row, unlike the cells in its columns."""
    ends = np.union1d(rows[:10], rows[-10:])
    cells = np.array(grid.rows(ends[:10]) + grid.rows(ends[10:]), dtype=object)
    if cells.shape[1] > 10 and len(set(cells[:, 0])) == len(ends) > 4:
        for i, (name, *row) in enumerate(cells):
            times = Counter(filter(None, row))
            few = 1 < len(times) <= 4 and min(times.values()) > 1 and times.total() > len(row) / 2
            elsewhere = np.delete(cells, i, axis=0) == cells[i]
            if few and name and elsewhere.mean() < 0.02 and not _is_value([name]):
                text = f"Row {ends[i] + 1:,}, {quote(name)}, holds only {listing([*times])}"
                grid.notes.append(Note(f"{text}, as a label would. {_TRANSPOSE}", warning=True))
                return


def _filled_rows(cells: pa.Table) -> np.ndarray:
    empty = np.arange(len(cells))
    for column in cells.columns:
        if len(empty):
            empty = empty[~filled(column if len(empty) == len(cells) else column.take(empty))]
    return np.delete(np.arange(len(cells)), empty)


def _take_header(grid: Grid, rows: np.ndarray, header: int | None) -> np.ndarray:
    """Give the grid its headings, and return the rows under them."""
    if header and header - 1 not in rows:
        fault = f"Row {header} is empty or not in the file, so it cannot be the header."
        raise ChoiceError(f"{fault} Choose another row, or 0 for none.", "header")
    joined, doubtful, start = None, rows[:0], int(np.searchsorted(rows, header or 0))
    if header is None:
        head = TopRows(grid.rows(rows[:TOP_ROWS]))
        position, start = head.find()
        doubtful = rows[[i for i in range(start) if head.like_data(i, position)]]
        header = 0 if position is None else int(rows[position]) + 1
        if head.is_doubtful(position):
            row, role = (header - 1, "the header") if header else (rows[start], "data")
            text = f"Row {row + 1} mixes names and values, and was taken as {role}"
            said = f"{text}: {_quoted_row(grid, row)}. Check that it is."
            grid.notes.append(Note(said, "header", warning=True))
        pair = rows[:start][abs(rows[:start] - (header - 1)) <= 1][-2:]
        if header and len(pair) == 2:
            joined = join_headings(grid.rows(pair), upper_chosen=pair[0] == header - 1)
    written = [column[header - 1].as_py() if header else "" for column in grid.cells.columns]
    grid.found["header"], grid.headings = header, joined or written
    if joined:
        grid.notes.append(Note(f"Took the names from rows {listing([*pair + 1])}.", "header"))
    if not header:
        grid.notes.append(Note("There is no header row, so the columns are numbered.", "header"))
    above = np.setdiff1d(rows[:start], pair if joined else [header - 1])
    doubtful, what = np.intersect1d(above, doubtful), "a title, note or second heading"
    _note_left_out(grid, np.setdiff1d(above, doubtful), what, option="header")
    remedy = "If it is data, set the header row to the row of names, or to 0 if there is none."
    _note_left_out(grid, doubtful, what, remedy, option="header", warning=True)
    return rows[start:]


def _without_non_data(grid: Grid, rows: np.ndarray) -> np.ndarray:
    """Remove repeated headers, comment lines, and the totals and notes under the table."""
    repeats = rows if any(grid.headings) else rows[:0]
    for column, heading in zip(grid.cells.columns, grid.headings, strict=True):
        if len(repeats):
            # Files joined end to end keep their byte-order marks.
            same = pc.is_in(column, pa.array([heading, "\ufeff" + heading])).to_numpy()
            repeats = repeats[same[repeats]]
    comments = rows[:0]
    if grid.lengths is not None:
        comments = rows[grid.lengths[rows] != grid.cells.num_columns]
        comments = comments[pc.starts_with(grid.cells[0].take(comments), "#").to_numpy()]
    rows = rows[~np.isin(rows, np.concatenate([repeats, comments]))]
    end = len(rows) - _footer_length(grid, rows[-30:])
    _note_left_out(grid, repeats, "a repeat of the header")
    _note_left_out(grid, comments, "a comment")
    _note_left_out(grid, rows[end:], "a total or note under the table")
    return rows[:end]


def _footer_length(grid: Grid, tail: np.ndarray) -> int:
    cells = grid.rows(tail)
    written = [[cell for cell in row if cell] for row in cells]
    usual = np.median([len(row) for row in written[: len(written) // 2 + 1]] or [0])

    def is_footer(i: int) -> bool:
        text, column = written[i][0], cells[i].index(written[i][0])
        if re.fullmatch(_FOOTER, text, re.IGNORECASE):
            whole = pc.utf8_trim_whitespace(grid.cells[column])
            return pc.sum(pc.equal(whole, text)).as_py() == 1
        if len(written[i]) > 1 or len(cells[i]) == 1 or _is_value([text]):
            return False
        if grid.lengths is not None and grid.lengths[tail[i]] == 1 and not text.isalnum():
            return True
        above = [row[column] for row in cells[:i]]
        if text in above or (usual < 3 and not _is_value(above[:1])):
            return False
        after_gap = tail[i] - tail[max(i - 3, 0)] > min(i, 3)
        return bool(after_gap or text.count(" ") > max(cell.count(" ") for cell in above[:5]))

    end = len(tail)
    while end > 1 and is_footer(end - 1):
        end -= 1
    return len(tail) - end


def _is_value(cells: list[str]) -> bool:
    text = pa.array(cells)
    return bool((read_numbers(text).readable | read_dates(text).readable).all())


def _check_lengths(grid: Grid, rows: np.ndarray) -> None:
    """Refuse ragged rows. Move the headings right if R left out the first."""
    header = grid.found.get("header", 0)
    width = needed = len(grid.headings)
    # Separators that trail most rows need not trail them all.
    while needed > 1 and not grid.headings[needed - 1].strip():
        if filled(grid.cells[needed - 1])[rows].any():
            break
        needed -= 1
    one_short = header and grid.lengths[header - 1] == needed - 1
    if one_short and pc.count_distinct(grid.cells[0].take(rows)).as_py() == len(rows) > 2:
        grid.headings = ["", *grid.headings[:-1]]
        text = "The header is one name short, so the first column was taken as row names."
        grid.notes.append(Note(text, warning=True))
    elif header:
        rows = np.concatenate([[header - 1], rows])
    ragged = rows[(grid.lengths[rows] < needed) | (grid.lengths[rows] > width)]
    if len(ragged):
        found = f"Row {ragged[0] + 1:,} has {count(int(grid.lengths[ragged[0]]), 'cell')}"
        raise ChoiceError(
            f"{found} where most rows have {needed}. Give it one for each column, with quotation "
            "marks around any that holds the separator, or choose another separator.",
            "separator",
        )


def remove_totals(grid: Grid, columns: Sequence[Column]) -> np.ndarray:
    """Remove the rows that add up others, named or at either end, and return a mask of them."""
    numbers = [column for column in columns if column.kind == "number" and column.mean]
    totals = np.zeros(len(grid.cells), bool)
    for column in columns if grid.found.get("format") != "Parquet" else ():
        named = _names_a_total(column, grid.cells[column.name])
        if named.any() and _are_totals(column, named, numbers):
            totals |= named
    for row in (0, -1) if len(totals) > 10 else ():
        filled = [column for column in numbers if not math.isnan(column.values[row])]
        totals[row] |= sum(_sums_the_rest(c, row) for c in filled) > _SHARE_SUMMED * len(filled)
    if len(rows := np.flatnonzero(totals)):
        what = "totals of other rows"
        _note_left_out(grid, rows, what, option="as_written", warning=True, undo=("totals",))
        grid.cells, grid.row_numbers = grid.cells.filter(~totals), grid.row_numbers[~totals]
    return totals


def _names_a_total(column: Column, cells: Any) -> np.ndarray:
    """Mark the cells with a word such as "total". Among numbers, it was read as a gap."""
    named = np.zeros(len(cells), bool)
    if column.kind == "category":
        levels = column.values.categories
        is_named = pc.match_substring_regex(pa.array(levels, pa.string()), _NAMES_A_TOTAL)
        named = np.append(np.array(is_named), False)[column.values.codes]  # A blank's code is -1.
    elif cells.type in (pa.string(), pa.large_string()) and (column.kind == "id" or column.missing):
        is_number = column.kind in ("number", "date")
        rows = np.flatnonzero(np.isnan(column.values)) if is_number else np.arange(len(cells))
        named[rows] = pc.match_substring_regex(cells.take(rows), _NAMES_A_TOTAL).fill_null(False)
    return named


def _are_totals(column: Column, named: np.ndarray, numbers: list[Column]) -> bool:
    """Whether the rows named so are totals. "Total loss" and "Colgate Total" may be categories."""
    if column.kind == "category":
        # A spreadsheet writes "North Total" once, for the rows of "North".
        cells, levels = column.values[named], column.values.categories
        known = [cell.removesuffix(" Total") in levels for cell in cells if cell.endswith(" Total")]
        if cells.value_counts().max() == 1 and sum(known) > len(cells) / 2:
            return True
    filled = [c for c in numbers if not np.isnan(c.values[named]).all()]
    summed = sum(_share_of_sums(c.values, named) > 0.5 for c in filled)
    return summed > _SHARE_SUMMED * len(filled)


def _share_of_sums(values: np.ndarray, named: np.ndarray) -> float:
    """The share of the named rows that add up the rows since the last of them, or all the rows."""
    terms = np.where(named | ~np.isfinite(values), 0, values)
    starts, written = np.r_[0, np.flatnonzero(named)[:-1]], values[named]
    above = terms[: np.flatnonzero(named)[-1] + 1]
    sums, largest = np.add.reduceat(above, starts), np.maximum.reduceat(abs(above), starts)
    is_subtotal = np.isclose(written, sums, rtol=1e-3) & (abs(written) > largest)
    is_total = np.isclose(written, terms.sum(), rtol=1e-3) & (abs(written) > abs(terms).max())
    return float(np.mean(is_subtotal | is_total))


def _sums_the_rest(column: Column, row: int) -> bool:
    values, value = column.values, column.values[row]
    half = (column.mean or 0) * (len(values) - column.missing) / 2
    if not math.isclose(half, value, rel_tol=1e-6) or (distinct := len(np.unique(values))) < 10:
        return False
    return distinct > 0.9 * len(values) or abs(value) > np.nanmax(abs(np.delete(values, row)))

"""Cut the table out of a grid, and say what was left around it."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pu_core.errors import InputError
from pu_core.tables import limits
from pu_core.tables.dates import read_dates
from pu_core.tables.formats.grid import Grid
from pu_core.tables.header import HEAD_ROWS, Head, name_columns
from pu_core.tables.messages import ChoiceError, Note, count, listing, quote
from pu_core.tables.numerals import read_numbers

_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?|summe|gesamt|average|mean", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    cells: pa.Table  # The rows of data, under tidy names.
    headings: list[str]  # The names as written.
    row_numbers: np.ndarray  # As a spreadsheet would show them.
    header: int  # The header's row number, or 0 for none.
    stored_numbers: frozenset[str]
    notes: list[Note]


def lay_out(grid: Grid, header: int | None) -> Layout:
    """Find the data in a grid. ``header`` is a row number, 0 for none, or None to look for it."""
    rows = _filled_rows(grid.cells)
    empty = int(rows[-1] - rows[0] + 1 - len(rows)) if len(rows) else 0
    notes = grid.notes + ([Note(f"Skipped {count(empty, 'empty row')}.")] if empty else [])
    if grid.names is not None:
        headings, header = grid.names, 0
    elif not len(rows):
        raise InputError("The file is empty: no cell holds anything. Choose another.")
    else:
        header, start = _find_header(grid, rows, header)
        headings = [c[header - 1].as_py() if header else "" for c in grid.cells.columns]
        if not header:
            notes.append(Note("There is no header row, so the columns are numbered.", "header"))
        above = rows[(rows < start) & (rows != header - 1)]
        notes += _left_out(grid, above, "a title, note or second heading", "header")
        rows = _without_asides(grid, rows[rows >= start], headings, notes)
        headings = _check_lengths(grid, rows, header, headings, notes)
    if not len(rows):
        raise InputError("The file has a header but no rows of data. Add a row for each case.")
    limits.check_shape(len(rows), len(headings))

    if rows[-1] - rows[0] + 1 == len(rows):
        cells = grid.cells.slice(rows[0], len(rows))
    else:
        cells = grid.cells.take(rows)
    kept = [i for i, name in enumerate(headings) if name.strip() or _filled(cells[i]).any()]
    if dropped := len(headings) - len(kept):
        notes.append(Note(f"Skipped {count(dropped, 'empty column')} without a name."))
    headings = [headings[i] for i in kept]
    names = name_columns(headings)
    if renamed := [n for n, h in zip(names, headings, strict=True) if _is_renamed(n, h)]:
        notes.append(Note(f"Repeated column names were numbered: {listing(renamed)}."))
    stored = frozenset(n for n, i in zip(names, kept, strict=True) if i in grid.stored_numbers)
    cells = cells.select(kept).rename_columns(names)
    return Layout(cells, headings, rows + 1, header, stored, notes)


def _is_renamed(name: str, heading: str) -> bool:
    return bool(heading.strip()) and name != name_columns([heading])[0]


def _filled(column: pa.ChunkedArray) -> np.ndarray:
    return pc.not_equal(pc.utf8_trim_whitespace(column), "").to_numpy()


def _filled_rows(cells: pa.Table) -> np.ndarray:
    filled = np.zeros(cells.num_rows, dtype=bool)
    for column in cells.columns:
        empty = np.flatnonzero(~filled)
        if not len(empty):
            break
        filled[empty] = _filled(column if len(empty) == len(filled) else column.take(empty))
    return np.flatnonzero(filled)


def _find_header(grid: Grid, rows: np.ndarray, header: int | None) -> tuple[int, int]:
    """Return the header's row number, and the position in the grid where data start."""
    if header is not None:
        if header and header - 1 not in rows:
            raise ChoiceError(
                f"Row {header} is empty or not in the file, so it cannot be the header. "
                "Choose another row, or 0 for none.",
                "header",
            )
        return header, header
    top = rows[:HEAD_ROWS]
    position, start = Head(grid.rows(top)).find()
    after = int(top[start]) if start < len(top) else int(top[-1]) + 1
    return (0 if position is None else int(top[position]) + 1), after


def _left_out(grid: Grid, rows: np.ndarray, what: str, option: str | None = None) -> list[Note]:
    if not len(rows):
        return []
    first = quote(" ".join(filter(None, grid.rows(rows[:1])[0])))
    where = f"row{'s' * (len(rows) > 1)} {listing((rows + 1).tolist())}"
    return [Note(f"Left out {where} as {what}: {first}.", option)]


def _without_asides(
    grid: Grid, rows: np.ndarray, headings: list[str], notes: list[Note]
) -> np.ndarray:
    """Remove repeated headers, comment lines, and the totals and notes under the table."""
    repeats = rows if any(headings) else rows[:0]
    for column, heading in zip(grid.cells.columns, headings, strict=True):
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
    notes += _left_out(grid, repeats, "a repeat of the header")
    notes += _left_out(grid, comments, "a comment")
    notes += _left_out(grid, rows[end:], "a total or note under the table")
    return rows[:end]


def _footer_length(grid: Grid, tail: np.ndarray) -> int:
    cells = grid.rows(tail)
    filled = [[cell for cell in row if cell] for row in cells]
    usual = np.median([len(row) for row in filled[: len(filled) // 2 + 1]] or [0])

    def is_aside(i: int) -> bool:
        text, column = filled[i][0], cells[i].index(filled[i][0])
        if _TOTAL.fullmatch(text):
            whole = pc.utf8_trim_whitespace(grid.cells[column])
            return pc.sum(pc.equal(whole, text)).as_py() == 1
        if len(filled[i]) > 1 or len(cells[i]) == 1 or _is_value([text]):
            return False
        if grid.lengths is not None and grid.lengths[tail[i]] == 1 and not text.isalnum():
            return True
        above = [row[column] for row in cells[:i]]
        if text in above or (usual < 3 and not _is_value(above[:1])):
            return False
        after_gap = tail[i] - tail[max(i - 3, 0)] > min(i, 3)
        return bool(after_gap or text.count(" ") > max(cell.count(" ") for cell in above[:5]))

    end = len(tail)
    while end > 1 and is_aside(end - 1):
        end -= 1
    return len(tail) - end


def _is_value(cells: list[str]) -> bool:
    text = pa.array(cells)
    return bool((read_numbers(text).readable | read_dates(text).readable).all())


def _check_lengths(
    grid: Grid, rows: np.ndarray, header: int, headings: list[str], notes: list[Note]
) -> list[str]:
    """Refuse ragged rows. Return the headings, moved right if R left out the first."""
    if grid.lengths is None or not len(rows):
        return headings
    width = needed = len(headings)
    # Separators that trail most rows need not trail them all.
    while needed > 1 and not headings[needed - 1].strip():
        if _filled(grid.cells[needed - 1])[rows].any():
            break
        needed -= 1
    if header and grid.lengths[header - 1] == needed - 1:
        first = grid.cells[0].take(rows)
        if pc.count_distinct(first).as_py() == len(rows) > 2:
            headings = ["", *headings[:-1]]
            grid.lengths[header - 1] = needed
            text = "The header is one name short, so the first column was taken as row names."
            notes.append(Note(text, warning=True))
    checked = np.concatenate([[header - 1], rows]) if header else rows
    ragged = checked[(grid.lengths[checked] < needed) | np.isin(checked, grid.overflowing)]
    if len(ragged):
        row, length = ragged[0], int(grid.lengths[ragged[0]])
        advice = (
            "Give every row one cell for each name"
            if row == header - 1
            else "Put quotation marks around cells that hold the separator"
            if length > width
            else "Complete or remove the row"
        )
        raise ChoiceError(
            f"Row {row + 1:,} has {count(length, 'cell')} where most rows have {needed}. "
            f"{advice}, or choose another separator.",
            "separator",
        )
    return headings

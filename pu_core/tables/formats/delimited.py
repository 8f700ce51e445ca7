"""Split delimited text into a grid.

Arrow's parser does the work: it keeps every cell as written at the speed pandas reads numbers,
and it reports rows that are too short, which pandas pads in silence.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from pu_core.errors import InputError
from pu_core.tables import limits
from pu_core.tables.formats import files
from pu_core.tables.formats.grid import Choices, Grid, filled, table_of
from pu_core.tables.messages import ChoiceError, Note, quote

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space"}

_OPEN_QUOTE = "opens a quotation mark that is not closed. Close it, or remove it."
# A cell that holds a separator, other than a comma in a number or a phrase, or half a quotation.
_BROKEN = re.compile(r"""[;\t|]|,(?![\d ])|^ *"|"$|^'.*'$""")


def recognises(text: bytes) -> bool:
    return True


def read(text: bytes, choices: Choices) -> Grid:
    """Parse UTF-8 text, finding the separator unless it is given."""
    separator = choices.get("separator")
    if separator is not None and not re.fullmatch(r'(?!["\r\n])[\x01-\x7f]', separator):
        said = f"{quote(separator)} cannot separate columns. Give one character, or “tab”."
        raise ChoiceError(said, "separator")
    dialect = _dialect(text, separator)
    mark = re.escape(dialect["delimiter"].encode())
    if separator == " ":
        text = re.sub(rb"(?m)^[ \t]+|[ \t]+(?=\r?$)|(?<= )[ \t]+", b"", text)
    elif re.search(rb"%s +%s" % (mark, q := dialect["quote_char"].encode()), text[:50_000]):
        # Arrow takes a quotation mark as one only at the very start of a field.
        text = re.sub(rb"(?<![^%s\r\n]) *((?:%s[^%s]*%s)+)" % (mark, q, q, q), rb"\1", text)
    lines = text.count(b"\n") or text.count(b"\r")
    width = _usual_width(text, dialect)
    limits.check_shape(lines - limits.MAX_HEADING_ROWS, width)
    grid = _parse(text, dialect, width)
    if len(grid.cells) < lines and (row := _open_quote(grid, text, dialect)):
        # Many programs write tabs between cells and give quotation marks no meaning.
        if dialect["delimiter"] != "\t" or re.match(rb'\s*(?:[^\r\n]*\t)?"', text):
            raise InputError(f"Row {row:,} {_OPEN_QUOTE}")
        grid = _parse(text, dialect | {"quote_char": False}, width)
        said = f"Row {row:,} opens a quotation mark and leaves it open, so all were kept as text."
        grid.notes.append(Note(said))
    grid.found["separator"] = dialect["delimiter"]
    if separator is None and dialect["delimiter"] == ",":
        grid.notes += _other_separators(text)
    return grid


def _other_separators(text: bytes) -> Iterator[Note]:
    """Warn if not only commas would split every line evenly, as in ``1,5;2,5``."""
    lines = [re.sub(rb'"[^"]*"', b"", line) for line in text[:20_000].splitlines()[:20] if line]
    for mark in ";\t|":
        counts = {line.count(mark.encode()) for line in lines[:-1]}
        if len(counts) == 1 and any(counts):
            said = f"The columns were split at commas, but each line also has a {SEPARATORS[mark]}."
            yield Note(f"{said} If that is the separator, choose it.", "separator", warning=True)


def _dialect(text: bytes, separator: str | None) -> dict[str, Any]:
    """The way of writing that explains the first lines best. The commoner wins a tie."""
    sample = text if len(text) <= 20_000 else text[:20_000].rpartition(b"\n")[0] or text[:20_000]
    marks = separator or [m for m in ",;\t|" if m == "," or m.encode() in sample]
    ways = product(marks, "\"'", (False, "\\") if b"\\" in sample else (False,))
    best = max(ways, key=lambda way: _evenness(sample.decode(errors="ignore"), *way))
    return dict(zip(("delimiter", "quote_char", "escape_char"), best, strict=True))


def _evenness(sample: str, separator: str, mark: str, escape: object) -> float:
    """The share of lines of one length, times the share of their cells that look whole."""
    between = re.escape(separator)
    inside = rf"\\.|[^{mark}\\]" if escape else rf"{mark}{mark}|[^{mark}]"
    quoted = rf"(?s)(?<![^{between}\r\n]) *+{mark}(?:{inside})*+{mark} *(?![^{between}\r\n])"
    lines = filter(None, re.split("[\r\n]+", re.sub(quoted, "x", sample)))
    rows = [line.split(separator) for line in lines]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if widths.total() <= len(rows) / 5:
        return 0
    width = max(widths, key=lambda n: (widths[n], n))
    cells = [cell for row in rows if len(row) == width for cell in row]
    whole = sum(not _BROKEN.search(cell) for cell in cells)
    return widths[width] / len(rows) * (1 + whole / len(cells))


def _split(text: bytes, dialect: dict[str, Any], width: int) -> tuple[pa.Table, list[Any]]:
    """Return the rows of ``width`` cells, and Arrow's report on each other row."""
    odd = []

    def set_aside(row: Any) -> str:
        odd.append(row)
        return "skip"

    names = [str(i) for i in range(width)]
    # Small blocks are quicker, but each must hold many rows.
    block = int(np.clip(width * 2**15, 2**21, 2**25))
    reading = csv.ReadOptions(column_names=names, use_threads=False, block_size=block)
    parsing = csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False, **dialect)
    parsing.invalid_row_handler = set_aside
    strings = csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False)
    try:
        return csv.read_csv(pa.BufferReader(text), reading, parsing, strings), odd
    except pa.ArrowInvalid as error:
        if "straddl" not in str(error):  # Arrow's word for a row that is longer than a block.
            raise files.reader_failed("pyarrow", error) from error
        raise InputError(f"A row runs on for megabytes: it probably {_OPEN_QUOTE}") from None


def _usual_width(text: bytes, dialect: dict[str, Any]) -> int:
    """The commonest number of cells near the top."""
    head = b"\n".join([line for line in text[:2_000_000].splitlines() if line][:300]) + b"\n"
    single, others = _split(head.decode(errors="ignore").encode(), dialect, 1)
    widths = Counter(row.actual_columns for row in others if row.text.strip(dialect["delimiter"]))
    # Lines of one cell count for little, so that a preamble does not outvote a short table.
    return max([*widths, 1], key=lambda n: widths[n] or len(single) / 10)


def _parse(text: bytes, dialect: dict[str, Any], width: int) -> Grid:
    """Fit every row to ``width``. Whether another length is a fault is decided later."""
    cells, odd = _split(text, dialect, width)
    lengths = np.full(len(cells) + len(odd), width)
    by_length = defaultdict(list)
    for row in odd:
        by_length[row.actual_columns].append(row)
    parts, places = [cells], [np.delete(np.arange(len(lengths)), [r.number - 1 for r in odd])]
    for length, rows in by_length.items():
        limits.check_shape(len(rows), length)
        columns = _split("\n".join(row.text for row in rows).encode(), dialect, length)[0].columns
        blank = [""] * len(rows)
        parts.append(table_of(columns[i] if i < length else blank for i in range(width)))
        places.append(np.array([row.number - 1 for row in rows]))
        # Separators that trail a row do not make it too long.
        spilled = np.any([filled(column) for column in columns[width:]], axis=0)
        lengths[places[-1]] = np.where(spilled, length, min(length, width))
    if odd:
        cells = pa.concat_tables(parts).take(np.argsort(np.concatenate(places)))
    return Grid(cells, lengths=lengths)


def _open_quote(grid: Grid, text: bytes, dialect: dict[str, Any]) -> int | None:
    """The first row with a cell that has swallowed the rows after it."""
    mark, commas = dialect["quote_char"], grid.cells.num_columns - 1
    escaped = (dialect["escape_char"] or mark) + mark
    faults = []
    for column in grid.cells.columns:
        at, rows = 0, np.flatnonzero(pc.match_substring_regex(column, "[\r\n]").to_numpy())
        for row, cell in zip(rows, column.take(rows).to_pylist(), strict=True):
            lines = cell.splitlines()[1:]
            like_rows = sum(line.count(dialect["delimiter"]) == commas for line in lines)
            # A cell that was quoted properly stands in the file just as it would be written.
            ways = (mark + way.replace(mark, escaped) + mark for way in (cell, cell.rstrip(" ")))
            at = next((i for way in ways if (i := text.find(way.encode(), at)) >= 0), -1)
            if at < 0 or (like_rows > len(lines) / 2 and like_rows * commas >= 8):
                faults.append(int(row) + 1)
                break
    return min(faults, default=None)

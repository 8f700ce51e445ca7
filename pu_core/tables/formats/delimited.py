"""Split delimited text into a grid.

Arrow's parser does the work: it keeps every cell as written at the speed pandas reads numbers,
and it reports rows that are too short, which pandas pads in silence.
"""

import csv
import io
import re
from collections import Counter
from itertools import islice
from typing import Any

import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from pu_core.errors import InputError
from pu_core.tables import limits
from pu_core.tables.formats.grid import Grid, text_table
from pu_core.tables.messages import ChoiceError, Note, quote

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space"}

_OPEN_QUOTE = "opens a quotation mark that is not closed. Close it, or remove it."


def read_delimited(text: bytes, separator: str | None) -> Grid:
    """Parse UTF-8 text, finding the separator unless it is given."""
    if separator is not None and (
        len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0'
    ):
        raise ChoiceError(
            f"{quote(separator)} cannot separate columns. Give one character, or “tab”.",
            "separator",
        )
    dialect = _dialect(text, separator)
    if separator == " ":
        text = re.sub(rb"(?m)^[ \t]+|[ \t]+(?=\r?$)|(?<= )[ \t]+", b"", text)
    elif re.search(rb'%s +"' % re.escape(dialect["delimiter"].encode()), text[:50_000]):
        # Arrow takes a quotation mark as one only at the very start of a field.
        field = rb'(?<![^%s\r\n]) *("[^"]*(?:""[^"]*)*")' % re.escape(dialect["delimiter"].encode())
        text = re.sub(field, rb"\1", text)
    lines = text.count(b"\n") or text.count(b"\r")
    width = _usual_width(text, dialect)
    limits.check_shape(lines - limits.MAX_HEADING_ROWS, width)
    grid = _parse(text, dialect, width)
    if grid.cells.num_rows < lines:
        _check_quotes(grid, dialect["delimiter"], text.rstrip()[-1:].decode(errors="ignore"))
    grid.found["separator"] = dialect["delimiter"]
    if separator is None:
        grid.notes += _rivals(text, dialect["delimiter"])
    return grid


def _rivals(text: bytes, separator: str) -> list[Note]:
    """Warn if another separator would split every line evenly too, as in ``1,5;2,5``."""
    lines = [re.sub(rb'"[^"]*"', b"", line) for line in text[:20_000].splitlines()[:20] if line]
    if separator != "," or len(lines) < 2:
        return []
    return [
        Note(
            f"The columns were split at commas, but every line also has a {SEPARATORS[rival]}. "
            "If that is the separator, choose it.",
            "separator",
            warning=True,
        )
        for rival in ";\t|"
        if len(counts := {line.count(rival.encode()) for line in lines[:-1]}) == 1 and any(counts)
    ]


def _dialect(text: bytes, separator: str | None) -> dict[str, Any]:
    sample = text[:20_000]
    if len(text) > len(sample):
        sample = sample.rpartition(b"\n")[0] or sample
    found = clevercsv.Detector().detect(
        sample.decode(errors="ignore"), delimiters=[separator] if separator else list(",;\t|")
    ) or clevercsv.dialect.SimpleDialect("", "", "")
    return {
        "delimiter": separator or found.delimiter or ",",
        "quotechar": "'" if found.quotechar == "'" else '"',
        "escapechar": "\\" if found.escapechar == "\\" and found.quotechar else None,
    }


def _records(text: str, dialect: dict[str, Any]) -> Any:
    csv.field_size_limit(limits.MAX_BYTES)
    return csv.reader(io.StringIO(text, newline=""), **dialect)


def _usual_width(text: bytes, dialect: dict[str, Any]) -> int:
    """The commonest number of fields near the top."""
    head = islice(_records(text[:2_000_000].decode(errors="ignore"), dialect), 200)
    rows = [row for row in head if any(row)]
    widths = Counter(len(row) for row in rows)
    # Lines of one field count for little, so that a preamble does not outvote a short table.
    return max(widths, key=lambda n: widths[n] * (10 if n > 1 else 1), default=1)


def _parse(text: bytes, dialect: dict[str, Any], width: int) -> Grid:
    odd: dict[int, str] = {}

    def set_aside(row: Any) -> str:
        odd[row.number - 1] = row.text
        return "skip"

    names = [str(i) for i in range(width)]
    # Small blocks are quicker, but each must hold many rows.
    block = int(np.clip(width * 2**15, 2**21, 2**25))
    try:
        cells = pyarrow.csv.read_csv(
            pa.BufferReader(text),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=block),
            pyarrow.csv.ParseOptions(
                delimiter=dialect["delimiter"],
                quote_char=dialect["quotechar"],
                escape_char=dialect["escapechar"] or False,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        raise InputError(f"A row runs on for megabytes: it probably {_OPEN_QUOTE}") from None
    grid = Grid(cells, lengths=np.full(cells.num_rows + len(odd), width))
    if odd:
        _put_back(grid, {i: next(_records(row, dialect), []) for i, row in odd.items()})
    return grid


def _put_back(grid: Grid, odd: dict[int, list[str]]) -> None:
    """Return rows of another length to their places. Whether they are faults is decided later."""
    assert grid.lengths is not None
    width, places = grid.cells.num_columns, list(odd)
    fitted = [(row + [""] * width)[:width] for row in odd.values()]
    grid.lengths[places] = [len(row) for row in odd.values()]
    grid.overflowing = [i for i, row in odd.items() if "".join(row[width:]).strip()]
    is_odd = grid.lengths != width
    is_odd[places] = True
    source = np.argsort(np.argsort(is_odd, kind="stable"))
    both = pa.concat_tables([grid.cells, text_table(list(zip(*fitted, strict=True)))])
    grid.cells = both.take(source)


def _check_quotes(grid: Grid, separator: str, last_character: str) -> None:
    """Refuse a cell that has swallowed the rows after it."""
    width, n = grid.cells.num_columns, grid.cells.num_rows
    for column in grid.cells.columns:
        for row in np.flatnonzero(pc.match_substring(column, "\n").to_numpy())[:1000]:
            lines = column[row].as_py().splitlines()[1:]
            like_rows = sum(line.count(separator) == width - 1 for line in lines)
            to_the_end = row == n - 1 and last_character not in "\"'"
            if like_rows > len(lines) / 2 and (to_the_end or like_rows * (width - 1) >= 8):
                raise InputError(f"Row {row + 1:,} {_OPEN_QUOTE}")

"""Measure a workbook's sheets from their source, and refuse one that would not fit in memory.

A workbook stores neither empty cells nor repeated text, but calamine allocates the whole
rectangle, and copies a text into every cell that shows it.
"""

import html
import re
import struct
from collections import Counter, defaultdict

from pu_core.tables import limits
from pu_core.tables.messages import ChoiceError, quote

Cell = tuple[int, int]  # A row and a column.

# What a cell and a row count for against the limit on bytes: under half of their peak in memory.
_CELL_BYTES, _ROW_BYTES = 25, 60
_SHORT_TEXT = 80  # A text of this many bytes, with its markup, takes no more than its cell does.
_ODS = re.compile(rb"<table:(?:covered-)?table-(row|cell)(?=[ />])((?:[^<]++|<(?!/?table:))*+)")
_ODS_COUNTS = re.compile(rb'table:number-(\w+-\w+)="(\d{1,12})"')
# The start of an .xls worksheet (BOF), then its DIMENSIONS record with the last row and column.
_XLS = re.compile(rb"(?s)\x09\x08\x10\0\0\x06\x10\0|\0\x02\x0e\0..\0\0(...\0)..(..)\0\0")


def column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**i for i, letter in enumerate(reversed(letters)))


def _letters(column: int) -> str:
    return _letters((column - 1) // 26) + chr(65 + (column - 1) % 26) if column else ""


def check_extent(sheet: str, lowest: Cell, widest: Cell, text: int = 0) -> int:
    """Return a sheet's size in bytes, given its two outermost cells, counted from 1."""
    size = lowest[0] * (widest[1] * _CELL_BYTES + _ROW_BYTES)
    if size > limits.max_bytes.get() or widest[1] > limits.MAX_COLUMNS:
        low, wide = (f"{_letters(column)}{row}" for row, column in (lowest, widest))
        raise ChoiceError(
            f"The sheet {quote(sheet)} is too large to read: it reaches down to cell {low}, and "
            f"across to {wide}. Clear any stray cell, or keep fewer rows or columns.",
            "sheet",
        )
    limits.check_repeats(text)
    return size + text


def check_xlsx(sheet: str, xml: bytes, shared: bytes) -> None:
    """``xml`` is the sheet's source, and ``shared`` that of the workbook's list of texts."""
    cells = re.finditer(rb'<(?:\w+:)?c (?:[^>]*? )??r="([A-Z]{1,3})(\d{1,9})"[^>]*+(?<!/)>', xml)
    last_rows = {cell[1]: cell[2] for cell in cells}
    ends = [(int(row), column_number(letters)) for letters, row in last_rows.items()] or [(0, 0)]
    lengths = dict(enumerate(map(len, re.split(rb"<(?:\w+:)?si\b", shared)[1:])))
    times = Counter(re.findall(rb't="s"[^>]*><(?:\w+:)?v>(\d{1,9})', xml))
    text = sum((n - 1) * max(lengths.get(int(i), 0) - _SHORT_TEXT, 0) for i, n in times.items())
    check_extent(sheet, max(ends), max(ends, key=lambda cell: cell[1]), text)


def check_xls(data: bytes) -> None:
    """Check all the sheets of an .xls file together, since calamine loads them at once."""
    size = sheet = 0
    previous = None
    for record in _XLS.finditer(data):
        # Cells may hold bytes that look like a DIMENSIONS record, but they come after it.
        if record[1] and previous and not previous[1]:
            end, sheet = struct.unpack("<IH", record[1] + record[2]), sheet + 1
            size += check_extent(str(sheet), end, end)
        previous = record
    limits.check_bytes(size)


def scan_ods(xml: bytes) -> dict[str, list[tuple[Cell, Cell]]]:
    """Check all the sheets of an .ods file together, since calamine loads them at once.

    Return the first and last cell, from 0, of each sheet's merged blocks, which it does not report.
    """
    size, merged = 0, defaultdict(list)
    for source in re.split(rb"<table:table ", xml)[1:]:
        name = source.partition(b'name="')[2].partition(b'"')[0].decode(errors="replace")
        sheet = html.unescape(name)
        row = height = column = text = 0
        lowest = widest = 0, 0
        for tag, body in map(re.Match.groups, _ODS.finditer(source)):
            counts = {key: max(int(n), 1) for key, n in _ODS_COUNTS.findall(body)}
            if tag == b"row":
                height, column = counts.get(b"rows-repeated", 1), 0
                row += height
                continue
            width = counts.get(b"columns-repeated", 1)
            down, across = counts.get(b"rows-spanned", 1), counts.get(b"columns-spanned", 1)
            if down * across > 1:
                top = row - height
                merged[sheet].append(((top, column), (top + down - 1, column + across - 1)))
            column += width
            if b"value" in body or b"formula" in body:
                text += (height * width * down * across - 1) * len(body.partition(b">")[2])
                lowest = row, column
                widest = lowest if column >= widest[1] else widest
        size += check_extent(sheet, lowest, widest, text)
    limits.check_bytes(size)
    return merged

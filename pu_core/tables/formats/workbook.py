"""Read one sheet of an .xlsx, .xls or .ods workbook into a grid.

A workbook stores neither empty cells nor repeated text, but calamine allocates the whole
rectangle, and copies a text into every cell that shows it. So sheets are first measured from their
source, and one that would not fit in memory is refused.
"""

import datetime
import html
import io
import re
import struct
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from xml.etree import ElementTree

import python_calamine as calamine

from pu_core.errors import InputError
from pu_core.tables import limits
from pu_core.tables.formats import files
from pu_core.tables.formats.grid import Choices, Grid, position_of, table_of
from pu_core.tables.messages import ChoiceError, Note, count, listing, quote

Workbook = calamine.CalamineWorkbook
Cell = tuple[int, int]  # A row and a column.

# calamine's other errors say that it was called wrongly.
_DAMAGE = calamine.CalamineError, calamine.XmlError, calamine.ZipError, calamine.WorksheetNotFound
_DAMAGED = "The workbook is damaged or cut short. Open it in a spreadsheet and save it again."
_FORMULA = rb'<c r="([A-Z]+)(\d+)"([^>]*)><f[^>]*(?:/>|>[^<]*</f>)(?:<v>([^<]*))?'
# The keys, beside the sheets' names, of an .xlsx file's list of texts and an .ods file's source.
_TEXTS, _ODS = "/texts", "/ods"
# What a cell and a row count for against the limit on bytes: under half of their peak in memory.
_CELL_BYTES, _ROW_BYTES = 25, 60
_SHORT_TEXT = 80  # A text of this many bytes, with its markup, takes no more than its cell does.
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table-(row|cell)(?=[ />])((?:[^<]++|<(?!/?table:))*+)")
_ODS_COUNTS = re.compile(rb'table:number-(\w+-\w+)="(\d{1,12})"')
# The start of an .xls worksheet (BOF), then its first DIMENSIONS record: the last row and column.
_XLS = rb"(?s)\x09\x08\x10\0\0\x06\x10\0.*?(?:\0\x02\x0e\0..\0\0(...\0)..(..)\0\0|\Z)"


def recognises(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read(data: bytes, choices: Choices) -> Grid:
    """Read the chosen sheet, or else the first of any size."""
    sheet, as_written = choices.get("sheet"), choices.get("as_written", ())
    with _opened(data) as (book, names, xml, merged):
        given = sheet and names[position_of(str(sheet), names, "sheet", noun="sheet")]
        name, notes = (given, []) if given else _main_sheet(book, names, xml)
        _check_xlsx(name, xml.get(name, b""), xml.get(_TEXTS, b""))
        chosen = book.get_sheet_by_name(name, load_merged_cells=_ODS not in xml)
        if not chosen.height:
            raise ChoiceError(f"The sheet {quote(name)} is empty. Choose another.", "sheet")
        # The binary formats can be measured exactly only now.
        end = chosen.total_height + 1, chosen.total_width + 1
        _check_extent(name, end, end)
        if name not in xml:
            limits.check_repeats(sum(len(str(cell)) for row in chosen.iter_rows() for cell in row))
        rows: list[list[Any]] = chosen.to_python(skip_empty_area=False, preserve_errors=True)
    if "formulas" not in as_written:
        notes += _blank_unsaved_formulas(rows, xml.get(name, b""))
    if "merged" not in as_written:
        blocks = merged.get(name, []) if _ODS in xml else chosen.merged_cell_ranges
        notes += _fill_merged(rows, blocks, first_column=(chosen.start or (0, 0))[1])
    columns = list(zip(*rows, strict=True))
    stored = ["number" if _has_true_numbers(column) else "" for column in columns]
    cells = table_of([[*map(_as_text, column)] for column in columns], stored)
    return Grid(cells, found={"sheet": name}, sheets=tuple(names), notes=notes)


def sheet_names(data: bytes) -> tuple[str, ...]:
    """The sheets to choose from, even if the first choice could not be read."""
    with suppress(InputError), _opened(files.unpack(data)) as (_, names, *_):
        return tuple(names)
    return ()


@contextmanager
def _opened(data: bytes) -> Iterator[tuple[Workbook, list[str], dict, dict]]:
    """Yield the workbook, its sheets' names and sources, and an .ods file's merged blocks."""
    xml = _sources(data) if data.startswith(b"PK") else {}
    merged = _scan_ods(xml.get(_ODS, b""))
    _check_xls(b"" if xml else data)
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [s.name for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        yield book, names, xml, merged
    except calamine.PasswordError:
        raise InputError("The workbook has a password. Save a copy without one.") from None
    except BaseException as error:
        if type(error) in _DAMAGE:
            raise InputError(_DAMAGED) from error
        # A panic in calamine has no class to import.
        if type(error).__name__ in ("PanicException", "OverflowError"):
            raise files.reader_failed("python-calamine", error) from error
        raise


def _sources(data: bytes) -> dict[str, bytes]:
    """Return the XML of each sheet, for what calamine does not report."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            limits.check_bytes(sum(part.file_size for part in archive.infolist()))
            parts = {name.lower(): archive.read(name) for name in archive.namelist()}
        index = ElementTree.fromstring(parts.get("xl/workbook.xml", "<none/>"))
        links = ElementTree.fromstring(parts.get("xl/_rels/workbook.xml.rels", "<none/>"))
    except (*files.DAMAGE, ElementTree.ParseError) as error:
        raise InputError(_DAMAGED) from error
    if "content.xml" in parts:
        return {_ODS: parts["content.xml"]}
    if not any(name.startswith("xl/") for name in parts):
        raise InputError("The file is a document, not a workbook. Save its table as CSV.")
    paths = {e.get("Id"): "xl/" + e.get("Target", "").lower().removeprefix("/xl/") for e in links}
    return {_TEXTS: parts.get("xl/sharedstrings.xml", b"")} | {
        sheet.get("name", ""): parts[paths[value]]
        for sheet in index.findall("*/{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id") and paths.get(value) in parts
    }


def _main_sheet(book: Workbook, names: list[str], xml: dict[str, bytes]) -> tuple[str, list[Note]]:
    """Pass over hidden sheets, and over cover sheets with far fewer cells than the fullest."""

    def size(name: str) -> int:
        if name in xml:
            return len(re.findall(rb"</(?:\w+:)?c>", xml[name]))
        rows = book.get_sheet_by_name(name, load_merged_cells=False).iter_rows()
        return sum(len(row) - row.count("") for row in rows)

    shown = {s.name for s in book.sheets_metadata if s.visible == calamine.SheetVisibleEnum.Visible}
    sizes = {name: size(name) for name in names if name in shown}
    if not any(sizes.values()):
        raise InputError("The workbook is empty. Choose one with a row for each case.")
    chosen, *as_large = (name for name in sizes if 4 * sizes[name] >= max(sizes.values()))
    others = listing([name for name in names if name != chosen])
    note = Note(f"Read the sheet {quote(chosen)}, not {others}.", "sheet", warning=bool(as_large))
    return chosen, [note] if others else []


def _blank_unsaved_formulas(rows: list[list[Any]], xml: bytes) -> list[Note]:
    """Blank the formulas that have no saved value. Some programs write 0 for every one of them."""
    formulas = re.findall(_FORMULA, xml) if b"</f>" in xml else []
    all_zero = len(formulas) > 1 and all(value == b"0" for *_, value in formulas)
    # A formula for text may rightly give "".
    unsaved = [f[:2] for f in formulas if all_zero or not (f[3] or b'"str"' in f[2])]
    if not unsaved:
        return []
    for letters, row in unsaved:
        with suppress(IndexError):
            rows[int(row) - 1][_column_number(letters) - 1] = ""
    text = (
        f"The sheet has {count(len(unsaved), 'formula')} saved without a value, the first in cell "
        f"{b''.join(unsaved[0]).decode()}. They count as missing: to use them, open the workbook "
        "in a spreadsheet and save it again."
    )
    return [Note(text, "as_written", warning=True, undo=("formulas",))]


def _fill_merged(rows: list[list[Any]], blocks: list[Any], first_column: int) -> list[Note]:
    """Give every cell of a merged block the value that the block shows."""
    filled = 0
    # pandas writes .ods blocks that run on over later cells, so those are filled first, and kept.
    for (top, left), (bottom, right) in sorted(blocks, reverse=True):
        # A title or a note is merged across from the first column, and must stay one cell.
        is_title = left <= first_column and right > left
        if top < len(rows) and left < len(rows[0]) and not is_title:
            for row in rows[top : bottom + 1]:
                cells = row[left : right + 1]
                row[left : right + 1] = [rows[top][left] if c == "" else c for c in cells]
            filled += 1
    text = f"Filled {count(filled, 'block')} of merged cells."
    return [Note(text, "as_written", undo=("merged",))] if filled else []


def _has_true_numbers(column: tuple[object, ...]) -> bool:
    """Whether every cell that looks like 1.234 is a number, and none was typed in as text."""
    words = (cell for cell in filter(None, column) if isinstance(cell, str))
    return float in map(type, column) and not any(re.search(r"\d[.,]\d{3}$", w) for w in words)


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return cell.value if isinstance(cell, calamine.CellError) else str(cell)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**i for i, letter in enumerate(reversed(letters)))


def _letters(column: int) -> str:
    return _letters((column - 1) // 26) + chr(65 + (column - 1) % 26) if column else ""


def _check_extent(sheet: str, lowest: Cell, widest: Cell, text: int = 0) -> int:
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


def _check_xlsx(sheet: str, xml: bytes, shared: bytes) -> None:
    """``xml`` is the sheet's source, and ``shared`` that of the workbook's list of texts."""
    cells = re.finditer(rb'<(?:\w+:)?c (?:[^>]*? )??r="([A-Z]{1,3})(\d{1,9})"[^>]*+(?<!/)>', xml)
    last_rows = {cell[1]: cell[2] for cell in cells}
    ends = [(int(row), _column_number(letters)) for letters, row in last_rows.items()] or [(0, 0)]
    lengths = dict(enumerate(map(len, re.split(rb"<(?:\w+:)?si\b", shared)[1:])))
    times = Counter(re.findall(rb't="s"[^>]*><(?:\w+:)?v>(\d{1,9})', xml))
    text = sum((n - 1) * max(lengths.get(int(i), 0) - _SHORT_TEXT, 0) for i, n in times.items())
    _check_extent(sheet, max(ends), max(ends, key=lambda cell: cell[1]), text)


def _check_xls(data: bytes) -> None:
    """Check all the sheets of an .xls file together, since calamine loads them at once."""
    ends = [struct.unpack("<IH", row + column) for row, column in re.findall(_XLS, data) if row]
    limits.check_bytes(sum(_check_extent(str(i), end, end) for i, end in enumerate(ends, 1)))


def _scan_ods(xml: bytes) -> dict[str, list[tuple[Cell, Cell]]]:
    """Check all the sheets of an .ods file together, since calamine loads them at once.

    Return the first and last cell, from 0, of each sheet's merged blocks, which it does not report.
    """
    size, merged = 0, defaultdict(list)
    for source in re.split(rb"<table:table ", xml)[1:]:
        name = source.partition(b'name="')[2].partition(b'"')[0].decode(errors="replace")
        sheet = html.unescape(name)
        row = height = column = text = 0
        lowest = widest = 0, 0
        for tag, body in map(re.Match.groups, _ODS_TAG.finditer(source)):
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
        size += _check_extent(sheet, lowest, widest, text)
    limits.check_bytes(size)
    return merged

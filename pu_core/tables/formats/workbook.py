"""Read workbooks into a grid."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import python_calamine as calamine

from pu_core.errors import InputError
from pu_core.tables import limits
from pu_core.tables.formats.grid import Grid, table_of
from pu_core.tables.messages import ChoiceError, Note, listing, quote

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

_DAMAGE = calamine.CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError


def read_workbook(data: bytes, sheet: str | None) -> Grid:
    """Read the named sheet of an .xlsx, .xls or .ods file, or else the first of any size."""
    with _opened(data) as (book, names):
        chosen = book.get_sheet_by_name(_match(sheet, names)) if sheet else _main_sheet(book, names)
    if not chosen.height:
        raise ChoiceError(f"The sheet {quote(chosen.name)} is empty. Choose another.", "sheet")
    limits.check_shape(chosen.total_height - limits.MAX_HEADING_ROWS, chosen.total_width + 1)
    columns = list(zip(*chosen.to_python(skip_empty_area=False), strict=True))
    stored = ["number" if float in map(type, column) else "" for column in columns]
    cells = table_of([[*map(_as_text, column)] for column in columns], stored)
    grid = Grid(cells, found={"sheet": chosen.name}, sheets=tuple(names))
    if len(names) > 1 and not sheet:
        others = listing([name for name in names if name != chosen.name])
        grid.notes.append(Note(f"Read the sheet {quote(chosen.name)}, not {others}.", "sheet"))
    return grid


def sheet_names(data: bytes) -> tuple[str, ...]:
    """The sheets to choose from, even if the first choice could not be read."""
    with suppress(InputError), _opened(data) as (_, names):
        return tuple(names)
    return ()


@contextmanager
def _opened(data: bytes) -> Iterator[tuple[calamine.CalamineWorkbook, list[str]]]:
    try:
        if data.startswith(b"PK"):
            _check_archive(data)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = book.sheets_metadata
        yield book, [s.name for s in sheets if s.typ == calamine.SheetTypeEnum.WorkSheet]
    except calamine.PasswordError:
        raise InputError("The workbook has a password. Save a copy without one.") from None
    except BaseException as error:
        # A damaged .xls can make the reader panic, which has no class to import.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        raise InputError(
            "The workbook is damaged or cut short. Open it in a spreadsheet and save it again."
        ) from None


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if not any(p.filename.startswith(("xl/", "content.xml")) for p in parts):
            raise InputError(
                "The file is a ZIP archive or a document, not a workbook. "
                "Unpack it and use the table inside."
            )
        limits.check_unpacked(sum(p.file_size for p in parts))
        for part in parts:
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", part.filename):
                _check_extent(archive.read(part))


def _check_extent(sheet: bytes) -> None:
    """One stray cell far from the table would make the reader allocate the whole rectangle."""
    filled = rb'<c r="([A-Z]+)\d+"[^>/]*>'
    widest = max(set(re.findall(filled, sheet)), key=lambda s: (len(s), s), default=b"")
    columns = sum((letter - 64) * 26**i for i, letter in enumerate(reversed(widest)))
    end = max(sheet.rfind(b"</c>"), 0)
    last = re.match(rb'<c r="[A-Z]+(\d+)', sheet[max(sheet.rfind(b"<c r=", 0, end), 0) : end])
    limits.check_shape(int(last[1]) if last else 0, columns)


def _match(sheet: str, names: list[str]) -> str:
    by_key = {str(i): name for i, name in enumerate(names, 1)}
    by_key |= {name.strip().casefold(): name for name in names}
    if (key := str(sheet).strip().casefold()) not in by_key:
        raise ChoiceError(
            f"There is no sheet {quote(sheet)}. Choose from {listing(names)}.", "sheet"
        )
    return by_key[key]


def _main_sheet(book: calamine.CalamineWorkbook, names: list[str]) -> calamine.CalamineSheet:
    """Pass over hidden sheets, and over cover sheets much smaller than the largest."""
    shown = {s.name for s in book.sheets_metadata if s.visible == calamine.SheetVisibleEnum.Visible}
    sheets = [book.get_sheet_by_name(name) for name in names if name in shown]
    largest = max((s.height * s.width for s in sheets), default=0)
    if not largest:
        raise InputError("The workbook is empty. Choose one with a row for each case.")
    return next(s for s in sheets if 4 * s.height * s.width >= largest)


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(cell)

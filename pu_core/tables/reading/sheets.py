"""Which sheet to read when a workbook is given as a second file."""

import re
from collections.abc import Callable
from contextlib import suppress

from pu_core.errors import InputError
from pu_core.tables.formats.grid import fold
from pu_core.tables.reading.table import Table

_NAMED_FOR = {"test": "test|valid|hold", "score": "new|scor|predict", "positives": "positiv|known"}
_MOST_TRIED = 8


def propose_sheet(
    table: Table, first: Table, role: str, read: Callable[[str], Table]
) -> str | None:
    """Name a better sheet than the one read, if any: one with ``first``'s columns and other rows.

    A sheet that is named for the ``role`` is tried first. ``read`` reads a sheet of ``table``.
    """
    current, names = table.found.get("sheet"), {fold(column.name) for column in first.columns}

    def rank(sheet: str) -> tuple[bool, bool, bool]:
        roles = [name for name, words in _NAMED_FOR.items() if re.search(words, fold(sheet))]
        return role not in roles, sheet != current, bool(roles)

    for sheet in sorted(table.sheets, key=rank)[:_MOST_TRIED]:
        with suppress(InputError):
            other = table if sheet == current else read(sheet)
            shared = sum(fold(column.name) in names for column in other.columns)
            # Under another header row, the same sheet has another digest.
            same = other.title == first.title and "header" in first.choices
            if shared > len(other.columns) / 2 and not same and other.digest != first.digest:
                return None if sheet == current else sheet
    return None

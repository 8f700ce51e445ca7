"""The arguments that every command on a table shares."""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from pu_core.errors import InputError

if TYPE_CHECKING:
    from pu_core.tables import Table, Task
    from pu_core.tables.messages import Note

T = TypeVar("T")

_SIGNS = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "bar": "|", "space": " "}
_SIGNS["point"] = "."
_USAGE = {
    "sheet": "--sheet NAME",
    "encoding": "--encoding NAME",
    "separator": "--separator CHAR",
    "header": "--header ROW",
    "decimal": "--decimal point|comma",
    "dates": "--dates day-first|month-first",
    "kinds": "--kind COL=KIND",
    "label": "--label COL",
    "positive": "--positive VALUE",
    "blank": "--blank drop|negative",
    "exclude": "--exclude COL",
    "negative": "--negative VALUE",
    "positives": "--positives FILE",
    "key": "--key COL",
}


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    """Add FILE and the flags that override how it is read."""
    parser.add_argument(
        "file", metavar="FILE", help="a CSV, workbook, Parquet or LIBSVM file, or example:NAME"
    )
    add = parser.add_argument_group("reading (worked out unless given)").add_argument
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--encoding", metavar="NAME", help="such as utf-8, utf-16 or cp1252")
    add("--separator", metavar="CHAR", type=_sign, help="one character, or tab or space")
    add("--header", metavar="ROW", type=int, help="the row of column names, from 1; 0 for none")
    add("--decimal", metavar="point|comma", type=_sign, help="how to read 1,234")
    add("--dates", metavar="day-first|month-first", help="how to read 01/02/2024")
    add(
        "--kind",
        metavar="COL=KIND",
        type=_kind,
        action="append",
        help="read a column as number, category, date, id or text (repeatable)",
    )


def add_table_arguments(parser: argparse.ArgumentParser, blank: bool = True) -> None:
    """Add FILE, the label's flags and the reading flags. A search has no ``--blank``."""
    add = parser.add_argument
    add("--label", metavar="COL", help="the label column's name, or its position from 1")
    add("--positive", metavar="VALUE", help="the label of a positive row")
    if blank:
        add("--blank", choices=["drop", "negative"], help="what to do with blank labels")
    else:
        add("--negative", metavar="VALUE", help="the label of a row known not to be positive")
        add("--positives", metavar="FILE", help="a separate file of the known positives")
        add("--key", metavar="COL", help="the column that names a row in both files")
    add("--exclude", metavar="COL", action="append", help="a column not to use (repeatable)")
    add_reading_arguments(parser)


def _sign(text: str) -> str:
    return _SIGNS.get(text.lower(), text)


def _kind(text: str) -> tuple[str, str]:
    column, equals, kind = text.rpartition("=")
    if not equals:
        raise argparse.ArgumentTypeError("write it as COL=KIND, such as zip=category")
    return column, kind.strip().lower()


def _choices(args: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: getattr(args, name) for name in names}


def load_table(args: argparse.Namespace) -> "Table":
    from pu_core.tables import read_table

    choices = _choices(args, "sheet", "encoding", "separator", "header", "decimal", "dates")
    with _naming_flags():
        return read_table(args.file, kinds=dict(args.kind or ()), **choices)


def load_task(args: argparse.Namespace) -> "Task":
    """Read FILE and choose its label. A command prints the notes once it can no longer fail."""
    from pu_core.tables import make_task

    table = load_table(args)
    choices = _choices(args, "label", "positive")
    choices["exclude"] = args.exclude or ()
    if "blank" in args:
        with _naming_flags():
            return make_task(table, blank=args.blank, **choices)
    choices |= _choices(args, "negative", "key")
    if args.positives:
        choices["positives"] = load_beside(args, args.positives, "Positives", lambda known: known)
    with _naming_flags():
        return make_task(table, blank="negative", **choices).for_search()


def load_beside(args: argparse.Namespace, path: str, title: str, use: Callable[["Table"], T]) -> T:
    """Read a second file with the same flags as FILE, bar its sheet, and return ``use`` of it."""
    from pu_core.tables import read_table

    choices = _choices(args, "encoding", "separator", "header", "decimal", "dates")
    with _naming_flags():
        try:
            table = read_table(path, **choices)
        except InputError as error:
            error.args = (f"{title}: {error}",)
            raise
        grid = replace(table.grid, notes=_without_sheet_flag(table.grid.notes))
        return use(replace(table, grid=grid, notes=(*_without_sheet_flag(table.notes),)))


def _without_sheet_flag(notes: Iterable["Note"]) -> list["Note"]:
    """``--sheet`` chooses in FILE alone, so a second workbook needs another remedy."""
    from pu_core.tables.messages import Note

    remedy = "To use another sheet, save it as a file of its own."
    return [Note(f"{n} {remedy}", warning=n.warning) if n.option == "sheet" else n for n in notes]


def print_notes(notes: Iterable["Note"]) -> None:
    for note in notes:
        print("warning:" if note.warning else "note:", _with_flag(note), file=sys.stderr)


def _with_flag(message: object) -> str:
    option = getattr(message, "option", None)
    return f"{message} [{_USAGE[option]}]" if option else str(message)


@contextmanager
def _naming_flags() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(_with_flag(error)) from None

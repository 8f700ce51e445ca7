"""Read the files that a command names, and say which flag answers each note."""

import argparse
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, TypeVar

from pu_core.cli.flags import LABEL, LABELLED, READING, UNLABELLED, Flag, with_flag
from pu_core.cli.terminal import printable
from pu_core.errors import InputError
from pu_core.tables import Table, Task, make_task, read_table
from pu_core.tables.messages import ChoiceError, Note, quote
from pu_core.tables.reading.read import propose_sheet

T = TypeVar("T")

_TITLES = {"test": "Test file", "score": "Rows to score", "positives": "Positives"}


def _given(args: argparse.Namespace, flags: list[Flag]) -> dict[str, Any]:
    values = {flag.argument: getattr(args, flag.argument, None) for flag in flags}
    given = {name: value for name, value in values.items() if value not in (None, [])}
    return {name: tuple(v) if isinstance(v, list) else v for name, v in given.items()}


def reading_choices(args: argparse.Namespace) -> dict[str, Any]:
    """Return the arguments of ``read_table`` that the flags give."""
    return _given(args, READING) | {"kinds": dict(args.kinds) or None}


def label_choices(args: argparse.Namespace) -> dict[str, Any]:
    """Return the arguments of ``make_task`` that the flags give, but for a file of positives."""
    return _given(args, [*LABEL, *LABELLED, *UNLABELLED])


def load_table(args: argparse.Namespace) -> Table:
    return read_table(args.file, **reading_choices(args))


def load_task(args: argparse.Namespace, table: Table | None = None) -> Task:
    """Read FILE and choose its label. A command prints the notes once it can no longer fail."""
    table, choices = table or load_table(args), label_choices(args)
    if "positives" in args:
        choices["blank"] = "negative"
        if args.positives:
            choices["positives"] = load_beside(args, "positives", table, lambda known: known)
    try:
        task = make_task(table, **choices)
    except ChoiceError as error:
        if error.option == "label":  # A doubt about the layout is often the cause.
            print_notes(note for note in table.notes if note.warning)
        raise
    return task.for_search() if "positives" in args else task


def load_beside(args: argparse.Namespace, role: str, first: Table, use: Callable[[Table], T]) -> T:
    """Read the file of ``--ROLE`` with FILE's flags and its own sheet, and return ``use`` of it."""
    option = f"{role}_sheet"

    def read(sheet: str | None) -> Table:
        own: dict[str, Any] = {"sheet": sheet, "kinds": None}
        return read_table(getattr(args, role), **reading_choices(args) | own)

    try:
        table = read(given := getattr(args, option))
    except InputError as error:
        answer = getattr(error, "option", None)
        answer = option if answer == "sheet" else answer
        raise ChoiceError(f"{_TITLES[role]}: {error}", answer) from None
    if not given and (sheet := propose_sheet(table, first, role, read)):
        table, note = read(sheet), Note(f"Read the sheet {quote(sheet)}.", "sheet")
        table.grid.notes.append(note)
        table = replace(table, notes=(note, *table.notes))
    for note in table.notes:
        note.option = option if note.option == "sheet" else note.option
    try:
        return use(table)
    except InputError:
        print_notes(table.notes)  # The wrong sheet is often the cause.
        raise


def print_notes(notes: Iterable[Note]) -> None:
    for note in notes:
        print("warning:" if note.warning else "note:", printable(with_flag(note)), file=sys.stderr)

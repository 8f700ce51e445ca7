"""Type every column, and settle the decimal mark and the order of day and month."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from pu_core.tables.formats.grid import Choices, Grid
from pu_core.tables.messages import Note, count, listing, quote
from pu_core.tables.reading import columns
from pu_core.tables.reading.columns import Column
from pu_core.tables.reading.dates import day_of_month
from pu_core.tables.reading.missing_codes import ANY_VALUE, Range
from pu_core.tables.reading.notes import codes_note, column_notes
from pu_core.tables.reading.numerals import Readings

DECIMALS = {".": "point", ",": "comma"}
DATE_ORDERS = ("day-first", "month-first")

_MOST_KIND_WARNINGS = 4
_OPTIONS = {"number": ("decimal", tuple(DECIMALS)), "date": ("dates", DATE_ORDERS)}


def read_columns(
    grid: Grid, choices: Choices, plausible: Mapping[str, Range]
) -> tuple[tuple[Column, ...], list[Note], dict[str, str]]:
    """Return the typed columns, notes on them, and the conventions that were found to hold.

    ``plausible`` has the ranges of another table's columns, to use in place of their own.
    """
    kinds, names = choices.get("kinds", {}), grid.cells.column_names
    parsed = {name: columns.parse(grid, name, kinds.get(name)) for name in names}
    done = {name: c for name, c in parsed.items() if isinstance(c, Column)}
    notes: list[Note] = []
    conventions = {}
    for kind, (option, ways) in _OPTIONS.items():
        some = {n: r for n, r in parsed.items() if isinstance(r, Readings) and r.kind == kind}
        shown = {ways[r.votes[1] > r.votes[0]] for r in some.values() if any(r.votes)}
        if settled := choices.get(option) or (shown.pop() if len(shown) == 1 else None):
            conventions[option] = settled
        guessed: dict[bool, list[str]] = {}
        for name, readings in some.items():
            if grid.stored(name) == "number" or not readings.doubtful.any():
                second = False
            elif any(readings.votes) and not choices.get(option):
                second = readings.votes[1] > readings.votes[0]
            elif settled:
                second = settled == ways[1]
            else:
                second, worth_saying = _guess_convention(grid, name, readings)
                if worth_saying:
                    guessed.setdefault(second, []).append(name)
            values = readings.values(second)
            done[name] = columns.from_values(grid, name, kind, values, name in kinds)
            if done[name].kind == kind:
                notes += _parsing_notes(grid, name, readings)
        notes += [
            _ambiguity_note(grid, those, some[those[0]], way) for way, those in guessed.items()
        ]
    for name, column in done.items():
        if column.kind in _OPTIONS and "codes" in choices.get("as_written", ()):
            done[name] = replace(column, plausible=ANY_VALUE)
        elif column.kind in _OPTIONS:
            done[name] = columns.without_codes(grid, column, plausible.get(name, column.plausible))
    typed = tuple(done[name] for name in names)
    notes += [note for column in typed for note in column_notes(grid, column, kinds)]
    notes += codes_note(typed)
    # One odd row gives every column the same warning.
    if more := [note for note in notes if note.warning and note.option == "kinds"][
        _MOST_KIND_WARNINGS:
    ]:
        notes = [note for note in notes if note not in more]
        text = f"There are such doubts about {count(len(more), 'more column')}."
        notes.append(Note(text, "kinds", warning=True))
    return typed, notes, conventions


def _guess_convention(grid: Grid, name: str, readings: Readings) -> tuple[bool, bool]:
    """Return whether to take the second reading, and whether the doubt deserves a warning."""
    separator = grid.found.get("separator")
    if readings.kind == "date":
        # Twelve days a year are less likely than the first of every month.
        return bool(np.nanvar(day_of_month(readings.second)) == 0), True
    if "," in grid.cells[name][int(readings.doubtful.argmax())].as_py():
        return separator == ";", True
    # 1.234 is a decimal, unless it stands beside 987 in a file written the continental way.
    beside_whole_numbers = bool((readings.readable & ~readings.doubtful).mean() > 0.05)
    if separator == ";":
        return beside_whole_numbers, True
    return False, separator != "," and beside_whole_numbers


def _ambiguity_note(grid: Grid, names: list[str], readings: Readings, second: bool) -> Note:
    i = readings.doubtful.argmax()
    ways = [readings.first[i], readings.second[i]]
    if readings.kind == "date":
        ways = [f"{(d := np.datetime64(int(way), 's').item()).day} {d:%B %Y}" for way in ways]
        remedy = f"put the {'day' if second else 'month'} first"
    else:
        ways = [f"{way:g}" for way in ways]
        remedy = f"set the decimal mark to {'point' if second else 'comma'}"
    text = (
        f"{listing(names)} can be read two ways: {grid.example(names[0], readings.doubtful)} "
        f"was taken as {ways[second]}. If it means {ways[not second]}, {remedy}."
    )
    return Note(text, _OPTIONS[readings.kind][0], warning=True)


def _parsing_notes(grid: Grid, name: str, readings: Readings) -> list[Note]:
    kind = readings.kind
    notes = [
        Note(f"{quote(name)} has {text.format(grid.example(name, cells))}", warning=warning)
        for cells, text, warning in readings.remarks
        if cells.any()
    ]
    if (stray := ~readings.readable & ~readings.blank).any():
        text = (
            f"{quote(name)} has {count(int(stray.sum()), 'cell')} that cannot be read as a {kind}, "
            f"such as {grid.example(name, stray)}. Such cells count as missing: correct them, "
            "or make the column a category."
        )
        notes.append(Note(text, "kinds", warning=True))
    if all(readings.votes) and readings.doubtful.any():
        text = (
            f"{quote(name)} mixes two ways of writing {kind}s, so check how "
            f"{grid.example(name, readings.doubtful)} was read."
        )
        notes.append(Note(text, _OPTIONS[kind][0], warning=True))
    return notes

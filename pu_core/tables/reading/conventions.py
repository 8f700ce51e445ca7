"""Type every column, settle the decimal mark and the order of dates, and note the doubts."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pu_core.tables.formats.grid import Choices, Grid, as_text, filled
from pu_core.tables.messages import Note, count, listing, quote
from pu_core.tables.reading import identifiers
from pu_core.tables.reading.columns import Column, from_values, parse
from pu_core.tables.reading.dates import day_of_month
from pu_core.tables.reading.missing_codes import ANY_VALUE, Range
from pu_core.tables.reading.numerals import ERRORS, Readings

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
    if "codes" in choices.get("as_written", ()):
        plausible = dict.fromkeys(names, ANY_VALUE)
    parsed = {name: parse(grid, name, kinds.get(name), plausible.get(name)) for name in names}
    done = {name: c for name, c in parsed.items() if isinstance(c, Column)}
    notes: list[Note] = []
    conventions = {}
    for kind, (option, ways) in _OPTIONS.items():
        some = {n: r for n, r in parsed.items() if isinstance(r, Readings) and r.kind == kind}
        shown = {ways[1 if r.favours_second else 0] for r in some.values() if any(r.votes)}
        if settled := choices.get(option) or (shown.pop() if len(shown) == 1 else None):
            conventions[option] = settled
        guessed: dict[bool, list[str]] = {}
        for name, readings in some.items():
            if grid.stored(name) == "number" or not readings.doubtful.any():
                second = False
            elif any(readings.votes) and not choices.get(option):
                second = readings.favours_second
            elif settled:
                second = settled == ways[1]
            else:
                second, worth_saying = _guess_convention(grid, name, readings)
                if worth_saying:
                    guessed.setdefault(second, []).append(name)
            values = readings.values(second)
            done[name] = from_values(grid, name, kind, values, name in kinds, plausible.get(name))
            if done[name].kind == kind:
                notes += _parsing_notes(grid, name, readings)
        for second, those in guessed.items():
            notes.append(_ambiguity_note(grid, those, some[those[0]], second))
    typed = tuple(done[name] for name in names)
    notes += [note for c in typed for note in _column_notes(grid, c, chosen=c.name in kinds)]
    # One odd row gives every column the same warning.
    doubts = [note for note in notes if note.warning and note.option == "kinds"]
    if more := doubts[_MOST_KIND_WARNINGS:]:
        text = f"There are such doubts about {count(len(more), 'more column')}."
        notes = [*(note for note in notes if note not in more), Note(text, "kinds", warning=True)]
    return typed, [*notes, *codes_note(typed)], conventions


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
    ways = [readings.values(second)[i], readings.values(not second)[i]]
    if readings.kind == "date":
        taken, other = (f"{d.day} {d:%B %Y}" for d in np.array(ways).astype("M8[s]").tolist())
        remedy = f"put the {'day' if second else 'month'} first"
    else:
        taken, other = (f"{way:g}" for way in ways)
        remedy = f"set the decimal mark to {'point' if second else 'comma'}"
    text = (
        f"{listing(names)} can be read two ways: {grid.example(names[0], readings.doubtful)} "
        f"was taken as {taken}. If it means {other}, {remedy}."
    )
    return Note(text, _OPTIONS[readings.kind][0], warning=True)


def _parsing_notes(grid: Grid, name: str, readings: Readings) -> Iterator[Note]:
    for cells, text, warning in readings.remarks:
        if cells.any():
            yield Note(f"{quote(name)} has {text.format(grid.example(name, cells))}", None, warning)
    if (stray := ~readings.readable & ~readings.blank).any():
        text = (
            f"{quote(name)} has {count(int(stray.sum()), 'cell')} that cannot be read as a "
            f"{readings.kind}, such as {grid.example(name, stray)}. Such cells count as missing: "
            "correct them, or make the column a category."
        )
        yield Note(text, "kinds", warning=True)
    if all(readings.votes) and readings.doubtful.any():
        text = f"{quote(name)} mixes two ways of writing {readings.kind}s, so check how"
        example = grid.example(name, readings.doubtful)
        yield Note(f"{text} {example} was read.", _OPTIONS[readings.kind][0], warning=True)


def _column_notes(grid: Grid, column: Column, chosen: bool) -> Iterator[Note]:
    """Say what a column holds that is unlikely to be meant, and doubt a kind not ``chosen``."""
    name, cells = quote(column.name), grid.cells[column.name]
    if column.kind == "number":
        head = column.values[:1000][~np.isnan(column.values[:1000])]
        if len(head) >= 10 and ((head > 36_526) & (head < 47_484)).all():  # From 2000 to 2030.
            text = f"{name} may hold a spreadsheet's dates as numbers. If so, make it a date."
            yield Note(text, "kinds")
    may_have_errors = column.missing and "header" in grid.found  # Only a spreadsheet writes them.
    if may_have_errors and (errors := pc.is_in(cells, pa.array(ERRORS)).to_numpy()).any():
        text = f"{count(errors.sum(), 'spreadsheet error')}: {grid.example(column.name, errors)}"
        yield Note(f"{name} has {text}. Such cells count as missing.", warning=True)
    if column.kind == "list" and not chosen:
        otherwise = identifiers.kind_of_words(column.name, pc.unique(as_text(cells)), len(cells))
        text = f"{name} holds a list in each cell, and each item of the lists is a feature."
        yield Note(text, "kinds", undo={column.name: otherwise})
    if column.kind == "id" and not chosen and identifiers.may_be_a_measurement(grid, column.name):
        example = grid.example(column.name, filled(as_text(cells[:200])))
        text = f"{name} is left out as an identifier, but is mostly digits, such as {example}."
        remedy = "If it measures something, make it a number, written in one unit."
        yield Note(f"{text} {remedy}", "kinds", warning=True)


def codes_note(columns: Sequence[Column]) -> Iterator[Note]:
    """One note on all the codes that were read as missing, if there are any."""
    if coded := [column for column in columns if column.codes]:
        codes = list(dict.fromkeys(code for column in coded for code in column.codes))
        text = f"Took {listing(codes)} in {listing([c.name for c in coded])} to mean missing"
        why = "a customary code, far from the other values"
        yield Note(f"{text}: {why}.", "as_written", warning=True, undo=("codes",))

"""Settle the decimal mark and the order of day and month, and say where it was a guess."""

from dataclasses import dataclass

import numpy as np

from pu_core.tables import columns
from pu_core.tables.columns import Column
from pu_core.tables.layout import Layout
from pu_core.tables.messages import Note, count, listing, quote
from pu_core.tables.numerals import Readings

DECIMALS = {".": "point", ",": "comma"}
DATE_ORDERS = ("day-first", "month-first")


@dataclass(frozen=True)
class _Parsed:
    name: str
    readings: Readings
    votes: tuple[int, int]


def read_columns(
    layout: Layout,
    kinds: dict[str, str],
    separator: str | None,
    decimal: str | None,
    dates: str | None,
) -> tuple[list[Column], list[Note], dict[str, str]]:
    """Return the typed columns, notes on them, and the conventions that were found to hold."""
    parsed: dict[str, list[_Parsed]] = {"number": [], "date": []}
    done: dict[str, Column] = {}
    for name in layout.cells.column_names:
        cells = layout.cells[name]
        if found := columns.parse(name, cells, kinds.get(name)):
            parsed[found[0]].append(_Parsed(name, found[1], found[1].votes))
        else:
            done[name] = columns.from_text(name, cells, kinds.get(name))

    notes: list[Note] = []
    conventions = {}
    for kind, option, choices, chosen in (
        ("number", "decimal", tuple(DECIMALS), decimal),
        ("date", "dates", DATE_ORDERS, dates),
    ):
        shown = {c.votes[1] > c.votes[0] for c in parsed[kind] if any(c.votes)}
        settled = chosen == choices[1] if chosen else shown.pop() if len(shown) == 1 else None
        if settled is not None:
            conventions[option] = choices[settled]
        guessed: dict[bool, list[_Parsed]] = {}
        for column in parsed[kind]:
            second = _convention(column, layout, settled, forced=chosen is not None)
            if second is None:
                second, worth_saying = _guess(kind, column, layout, separator)
                if worth_saying:
                    guessed.setdefault(second, []).append(column)
            name, values = column.name, column.readings.values(second)
            cells, place = layout.cells[name], _place(layout, name)
            done[name] = columns.from_values(name, kind, values, cells, place, name in kinds)
            if done[name].kind == kind:
                notes += _faults(kind, option, column, values, layout)
        notes += [_doubt(option, second, some, layout) for second, some in guessed.items()]
    return [done[name] for name in layout.cells.column_names], notes, conventions


def _place(layout: Layout, name: str) -> str:
    if name != layout.cells.field(0).name:
        return "other"
    if layout.headings[0].strip():
        return "first"
    return "index" if any(layout.headings) else "headless"


def _convention(column: _Parsed, layout: Layout, settled: bool | None, forced: bool) -> bool | None:
    """Whether the second reading holds: by the column's own cells, or else the table's."""
    if column.name in layout.stored_numbers or not column.readings.doubtful.any():
        return False
    if any(column.votes) and not forced:
        return column.votes[1] > column.votes[0]
    return settled


def _guess(kind: str, column: _Parsed, layout: Layout, separator: str | None) -> tuple[bool, bool]:
    """Return whether to take the second reading, and whether the doubt deserves a warning."""
    readings = column.readings
    if kind == "date":
        # Twelve days a year are less likely than the first of every month.
        return bool(np.nanvar(_days(readings.second)) == 0), True
    if "," in _example(column, layout, readings.doubtful)[1]:
        return separator == ";", True
    # 1.234 is a decimal, unless it stands beside 987 in a file written the continental way.
    beside_whole_numbers = (readings.readable & ~readings.doubtful).mean() > 0.05
    return (
        bool(separator == ";" and beside_whole_numbers),
        bool(separator == ";" or (separator != "," and beside_whole_numbers)),
    )


def _days(seconds: np.ndarray) -> np.ndarray:
    """The day of the month of each date."""
    days = seconds[~np.isnan(seconds)].astype("datetime64[s]").astype("datetime64[D]")
    return (days - days.astype("datetime64[M]")).astype(float)


def _example(column: _Parsed, layout: Layout, among: np.ndarray) -> tuple[str, str]:
    """The first such cell, as a phrase with its row and as written."""
    i = int(among.argmax())
    cell = layout.cells[column.name][i].as_py()
    return f"{quote(cell)} in row {layout.row_numbers[i]:,}", cell


def _doubt(option: str, second: bool, doubted: list[_Parsed], layout: Layout) -> Note:
    column = doubted[0]
    i = column.readings.doubtful.argmax()
    ways = [column.readings.first[i], column.readings.second[i]]
    if option == "dates":
        ways = [f"{(d := np.datetime64(int(way), 's').item()).day} {d:%B %Y}" for way in ways]
        remedy = f"put the {'day' if second else 'month'} first"
    else:
        ways = [f"{way:g}" for way in ways]
        remedy = f"set the decimal mark to {'point' if second else 'comma'}"
    return Note(
        f"{listing([c.name for c in doubted])} can be read two ways: "
        f"{_example(column, layout, column.readings.doubtful)[0]} was taken as {ways[second]}. "
        f"If it means {ways[not second]}, {remedy}.",
        option,
        warning=True,
    )


def _faults(
    kind: str, option: str, column: _Parsed, values: np.ndarray, layout: Layout
) -> list[Note]:
    notes, name, readings = [], quote(column.name), column.readings
    if (stray := np.isnan(values) & ~readings.blank).any():
        text = (
            f"{name} has {count(int(stray.sum()), 'cell')} that cannot be read as a {kind}, such "
            f"as {_example(column, layout, stray)[0]}. Such cells count as missing: correct "
            "them, or make the column a category."
        )
        notes.append(Note(text, "kinds", warning=True))
    if all(column.votes) and readings.doubtful.any():
        text = (
            f"{name} mixes two ways of writing {kind}s, so check how "
            f"{_example(column, layout, readings.doubtful)[0]} was read."
        )
        notes.append(Note(text, option, warning=True))
    if (infinite := np.isinf(values)).any():
        text = f"{name} has an infinite value: {_example(column, layout, infinite)[0]}."
        notes.append(Note(text, warning=True))
    return notes

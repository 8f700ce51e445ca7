"""Notes on what a table's typed columns hold that its author is unlikely to have meant."""

from collections.abc import Container, Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pu_core.tables.formats.grid import Grid, as_text, filled
from pu_core.tables.messages import Note, count, listing, quote
from pu_core.tables.reading import identifiers
from pu_core.tables.reading.columns import Column
from pu_core.tables.reading.numerals import ERRORS


def column_notes(grid: Grid, column: Column, chosen: Container[str]) -> Iterator[Note]:
    """``chosen`` names the columns whose kind is not a guess."""
    name, cells = quote(column.name), grid.cells[column.name]
    if column.kind == "number":
        head = column.values[:1000][~np.isnan(column.values[:1000])]
        if len(head) >= 10 and ((head > 36_526) & (head < 47_484)).all():  # From 2000 to 2030.
            text = "may hold a spreadsheet's dates as numbers. If so, make it a date."
            yield Note(f"{name} {text}", "kinds")
    if column.missing and "header" in grid.found:  # Only a spreadsheet writes these.
        errors = pc.is_in(cells, pa.array(ERRORS)).to_numpy()
        if errors.any():
            text = (
                f"{count(errors.sum(), 'spreadsheet error')}: {grid.example(column.name, errors)}"
            )
            yield Note(f"{name} has {text}. Such cells count as missing.", warning=True)
    if column.name in chosen:
        return
    if column.kind == "list":
        otherwise = identifiers.kind_of_words(column.name, pc.unique(as_text(cells)), len(cells))
        text = f"{name} holds a list in each cell, and each item of the lists is a feature."
        yield Note(text, "kinds", undo={column.name: otherwise})
    if column.kind == "id" and identifiers.may_be_a_measurement(grid, column.name):
        text = (
            f"{name} is left out as an identifier, but is mostly digits, such as "
            f"{grid.example(column.name, filled(as_text(cells[:200])))}. If it measures "
            "something, make it a number, written in one unit."
        )
        yield Note(text, "kinds", warning=True)


def codes_note(columns: Sequence[Column]) -> Iterator[Note]:
    """One note on all the codes that were read as missing, if there are any."""
    if coded := [column for column in columns if column.codes]:
        codes = list(dict.fromkeys(code for column in coded for code in column.codes))
        text = (
            f"Took {listing(codes)} in {listing([column.name for column in coded])} to mean "
            "missing: a customary code, far from the other values."
        )
        yield Note(text, "as_written", warning=True, undo=("codes",))

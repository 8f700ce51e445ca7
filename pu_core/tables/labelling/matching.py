"""Read a second file like the training table, with its columns matched by name."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pu_core.errors import InputError
from pu_core.tables.labelling.labels import meaning, value_key
from pu_core.tables.messages import Note, count, listing
from pu_core.tables.reading.columns import Column, fold
from pu_core.tables.reading.table import Table


def pair_names(ours: list[str], theirs: list[str]) -> dict[str, str]:
    """Pair equal names first, then those that differ only in case, spacing or punctuation."""
    names: dict[str, str] = {}
    for key in (str, fold, lambda name: "".join(filter(str.isalnum, fold(name)))):
        taken = set(names.values())
        lookup = {key(name): name for name in theirs if name not in taken and key(name)}
        names |= {n: lookup.pop(key(n)) for n in ours if n not in names and key(n) in lookup}
    return names


def match_columns(
    training: Table, other: Table, label: str, needed: Sequence[str] | None, what: str
) -> Table:
    """Return the columns that another file shares with the training table, under their names there.

    The ``needed`` ones, by default all, are also typed and spelt as there, but for the label.
    """
    other, notes = other.aligned(training), []
    ours, theirs = ([column.name for column in table.columns] for table in (training, other))
    if any(training.headings) and any(other.headings):
        names = pair_names(ours, theirs)
    else:
        if len(theirs) == len(ours) - 1:
            ours = [name for name in ours if name != label]
        if len(theirs) != len(ours):
            raise InputError(
                f"{what} has {count(len(theirs), 'column')} and the table {len(training.columns)}, "
                "with no names to match them by. Give both files a header row."
            )
        names = dict(zip(ours, theirs, strict=True))
        notes.append(Note("Columns were matched by position, for want of names."))
    if absent := [name for name in needed or () if name not in names]:
        raise InputError(f"{what} has no column {listing(absent)}. Add it under that name.")
    renamed = {theirs: ours for ours, theirs in names.items()}
    if extra := [name for name in other.their_columns if name not in renamed]:
        notes.append(Note(f"Ignored {listing(extra)}, which the training table lacks."))

    alike = {names[name]: name for name in needed or names if name != label}
    other = other.read_like(training, alike)
    levels = {c.name: c.values.categories for c in training.columns if c.kind == "category"}
    columns = []
    for column in other.columns:
        if alike.get(column.name) in levels:
            column = respelt(column, levels[alike[column.name]])
        if column.name in renamed:
            columns.append(replace(column, name=renamed[column.name]))
    cells = other.grid.cells.rename_columns(
        [renamed.get(n, n) for n in other.grid.cells.column_names]
    )
    grid = replace(other.grid, cells=cells)
    return replace(other, grid=grid, columns=tuple(columns), notes=(*notes, *other.notes))


def respelt(column: Column, like: pd.Index) -> Column:
    """Write categories as the training table does: 1.0 as 1, and TRUE as yes."""
    known, levels = list(like), list(column.values.categories)
    spelling: dict[str, str] = {}
    for key in (meaning, value_key, str):  # The closest match comes last, and stands.
        keys = pd.Series(known, [key(level) for level in known], dtype=object)
        lookup = keys[~keys.index.duplicated(keep=False)].to_dict()
        spelling |= {level: lookup[key(level)] for level in levels if key(level) in lookup}
    categories = pd.Index(known + [level for level in levels if level not in spelling], dtype="str")
    places = categories.get_indexer([spelling.get(level, level) for level in levels])
    codes = np.append(places, -1)[column.values.codes]
    return replace(column, values=pd.Categorical.from_codes(codes, categories))


def features_of(table: Table, names: Iterable[str], rows: np.ndarray) -> Any:
    """Return the values of the named columns at some rows."""
    columns = {column.name: column for column in table.columns}
    return table.features([columns[name] for name in names], rows)

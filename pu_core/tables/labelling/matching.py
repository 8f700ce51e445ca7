"""Match the columns and classes of a second file to those of the training table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pu_core.errors import InputError
from pu_core.tables.labelling.labels import Classes, meaning, value_key
from pu_core.tables.messages import ChoiceError, Note, count, listing, quote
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


def match_names(training: Table, other: Table, label: str, what: str) -> dict[str, str]:
    """Return the other file's name for each column that it shares with the training table."""
    ours, theirs = ([column.name for column in table.columns] for table in (training, other))
    if any(training.headings) and any(other.headings):
        return pair_names(ours, theirs)
    if len(theirs) == len(ours) - 1:
        ours = [name for name in ours if name != label]
    if len(theirs) != len(ours):
        raise InputError(
            f"{what} has {count(len(theirs), 'column')} and the table {len(training.columns)}, "
            "with no names to match them by. Give both files a header row."
        )
    return dict(zip(ours, theirs, strict=True))


def match_columns(
    training: Table, other: Table, label: str, wanted: Sequence[str], what: str
) -> tuple[Table, dict[str, Column], list[Note]]:
    """Return the other file read like the training table, its ``wanted`` columns, and notes.

    The columns keep their own names, and the keys are the training table's.
    """
    other = other.aligned(training)
    names = match_names(training, other, label, what)
    if absent := [name for name in wanted if name not in names]:
        raise InputError(f"{what} has no column {listing(absent)}. Add it under that name.")
    notes = []
    if not (any(training.headings) and any(other.headings)):
        notes.append(Note("Columns were matched by position, for want of names."))
    matched = set(names.values())
    if extra := [name for name in other.their_columns if name not in matched]:
        notes.append(Note(f"Ignored {listing(extra)}, which the training table lacks."))

    ours = {column.name: column for column in training.columns}
    other = other.read_like(training, {names[n]: n for n in wanted if n != label})
    theirs = {column.name: column for column in other.columns}
    columns = {n: theirs[names[n]] for n in wanted if n != label}
    worded = [n for n, column in columns.items() if column.kind == "category"]
    columns |= {n: respelt(columns[n], ours[n].values.categories) for n in worded}
    if label in wanted:
        columns[label] = theirs[names[label]]
    return other, columns, [*notes, *other.notes]


def respelt(column: Column, like: pd.Index) -> Column:
    """Write categories as the training table does: 1.0 as 1, and TRUE as yes."""
    known, levels = list(like), list(column.values.categories)
    spelling: dict[str, str] = {}
    for key in (str, value_key, meaning):
        keys = pd.Series(known, [key(level) for level in known], dtype=object)
        lookup = keys[~keys.index.duplicated(keep=False)].to_dict()
        spelling = {
            level: lookup[key(level)] for level in levels if key(level) in lookup
        } | spelling
    categories = pd.Index(known + [level for level in levels if level not in spelling], dtype="str")
    places = categories.get_indexer([spelling.get(level, level) for level in levels])
    codes = np.append(places, -1)[column.values.codes]
    return replace(column, values=pd.Categorical.from_codes(codes, categories))


def features_of(table: Table, columns: dict[str, Column], rows: np.ndarray) -> Any:
    """The rows of matched columns, under the training table's names."""
    return table.features([replace(column, name=name) for name, column in columns.items()], rows)


def report_seen(seen: np.ndarray, y: np.ndarray, group: str | None) -> list[Note]:
    """Say that the test rows marked ``seen`` are not scored, or refuse if a class has no other."""
    if not seen.any():
        return []
    text = f"{seen.sum():,} of {count(len(y), 'row')} were also trained on"
    if group:
        text += f", or share their {quote(group)} with rows that were"
    if len(set(y[~seen])) < 2:
        remedy = "Test on other rows, or use cross-validation."
        raise ChoiceError(f"Test file: {text}, which leaves too few. {remedy}", "keep_seen")
    return [Note(f"{text}. They are not scored.", "keep_seen", warning=True, undo=True)]


def match_positive(known: Classes, classes: Classes, positive: str, notes: list[Note]) -> int:
    """Return the test file's positive class."""
    if (found := classes.find(positive)) is None:
        raise InputError(
            f"No row of the test file has the positive label {quote(positive)}: it has "
            f"{listing(classes.names) or 'only blanks'}. Write the labels as in the table."
        )
    if fold(classes.names[found]) != fold(positive):
        notes.append(Note(f"Took {quote(classes.names[found])} for {quote(positive)}."))
    if new := [name for name in classes.names if known.find(name) is None]:
        text = f"The table never has the label {listing(new)}. It counts as negative."
        notes.append(Note(text, warning=True))
    return found

"""Line a test file up with the table that a model is trained on."""

from dataclasses import replace

from pu_core.errors import InputError
from pu_core.tables.columns import Column, fold
from pu_core.tables.labels import Classes
from pu_core.tables.messages import Note, count, listing, quote
from pu_core.tables.table import Table


def match_columns(
    training: Table, test: Table, label: str, features: tuple[str, ...]
) -> tuple[Column, list[Column], list[Note]]:
    """Return the test file's label and features, under the training table's names and kinds."""
    test = test.aligned(training)
    by_name = {column.name: column for column in training.columns}
    theirs = [column.name for column in test.columns]
    notes = []
    if any(training.headings) and any(test.headings):
        lookup = {fold(name): name for name in theirs} | {name: name for name in theirs}
        names = {n: found for n in by_name if (found := lookup.get(n) or lookup.get(fold(n)))}
    elif len(theirs) == len(by_name):
        names = dict(zip(by_name, theirs, strict=True))
        notes.append(Note("Columns were matched by position, for want of names."))
    else:
        raise InputError(
            f"The test file has {count(len(theirs), 'column')} and the table {len(by_name)}, "
            "with no names to match them by. Give both files a header row."
        )
    if absent := [name for name in (label, *features) if name not in names]:
        raise InputError(f"The test file has no column {listing(absent)}. Add it under that name.")
    matched = set(names.values())
    if extra := [name for name in theirs if name not in matched]:
        notes.append(Note(f"Ignored {listing(extra)}, which the training table lacks."))

    # What the training table showed about decimal marks and dates holds for its test file too.
    kinds = {names[name]: by_name[name].kind for name in features}
    test = test.retyped(kinds, like=training)
    notes += test.notes
    typed = {column.name: column for column in test.columns}
    columns = [replace(typed[names[name]], name=name) for name in features]
    return typed[names[label]], columns, notes


def match_positive(known: Classes, classes: Classes, positive: str, notes: list[Note]) -> int:
    """Return the test file's positive class."""
    if (found := classes.find(positive)) is None:
        raise InputError(
            f"No row of the test file has the positive label {quote(positive)}: it has "
            f"{listing(classes.names) or 'only blanks'}. Write the labels as in the table."
        )
    if new := [name for name in classes.names if known.find(name) is None]:
        text = f"The table never has the label {listing(new)}. It counts as negative."
        notes.append(Note(text, warning=True))
    return found

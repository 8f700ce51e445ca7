"""Line a test file up with the table that a model is trained on."""

from dataclasses import replace

from pu_core.errors import InputError
from pu_core.tables.columns import Column, fold
from pu_core.tables.conventions import read_columns
from pu_core.tables.labels import Classes
from pu_core.tables.messages import Note, count, listing, quote
from pu_core.tables.table import Table


def match_columns(
    training: Table, test: Table, label: str, features: tuple[str, ...]
) -> tuple[Column, list[Column], list[Note]]:
    """Return the test file's label and features, under the training table's names and kinds."""
    if (training.matrix is None) != (test.matrix is None):
        raise InputError("Only one of the table and the test file is LIBSVM. Use one format.")
    by_name = {column.name: column for column in training.columns}
    if test.matrix is not None:
        unseen = sum(column.name not in by_name for column in test.columns)
        note = Note(f"Ignored {count(unseen, 'feature')} that the training file never has.")
        return test.columns[0], [by_name[name] for name in features], [note] if unseen else []

    theirs = [column.name for column in test.columns]
    notes = list(test.layout.notes)
    if any(training.layout.headings) and any(test.layout.headings):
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
    if extra := [name for name in theirs if name not in names.values()]:
        notes.append(Note(f"Ignored {listing(extra)}, which the training table lacks."))

    # What the training table showed about decimal marks and dates holds for its test file too.
    kinds = {names[name]: by_name[name].kind for name in features}
    decimal, dates = (_settled(option, training, test) for option in ("decimal", "dates"))
    again, faults, _ = read_columns(test.layout, kinds, test.found.get("separator"), decimal, dates)
    notes += faults
    typed = {column.name: column for column in again}
    columns = [replace(typed[names[name]], name=name) for name in features]
    return typed[names[label]], columns, notes


def _settled(option: str, training: Table, test: Table) -> str | None:
    """The test file's own choice or evidence comes first."""
    return test.choices.get(option) if option in test.found else training.found.get(option)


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

"""A table with its label chosen: features and classes, ready to fit."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from pu_core.tables import labels
from pu_core.tables.columns import Column
from pu_core.tables.encoder import SparseEncoder, TableEncoder
from pu_core.tables.leaks import leaking
from pu_core.tables.matching import match_columns, match_positive
from pu_core.tables.messages import ChoiceError, Note, count, listing, quote
from pu_core.tables.table import Table, keywords

BLANK_RULES = ("drop", "negative")


@dataclass(frozen=True, eq=False, repr=False)
class Task:
    """What to predict from what. Make one with :func:`make_task`.

    Attributes
    ----------
    X : DataFrame, or a sparse matrix for a LIBSVM file
        The columns in use, typed but not yet encoded.
    y : ndarray of shape (n,)
        1 for a positive row and 0 for any other.
    rows : ndarray of shape (n,)
        Where the rows of ``X`` are in the table.
    features : tuple of str
        The names of the columns of ``X``.
    notes : tuple of str
        The table's notes, then what was proposed, left out or found suspect.
    """

    table: Table
    label: str
    positive: str
    blank: str
    exclude: tuple[str, ...]
    features: tuple[str, ...]
    X: Any
    y: np.ndarray
    rows: np.ndarray
    notes: tuple[Note, ...]
    leaks: tuple[str, ...] = ()
    training: "Task | None" = None

    def __repr__(self) -> str:
        return (
            f"<Task {self.label!r} = {self.positive!r}: {self.y.sum():,} of {len(self.y):,} rows>"
        )

    def take(self, indices: Any) -> Any:
        """Select rows of ``X`` by position or by mask."""
        return self.X[indices] if sparse.issparse(self.X) else self.X.iloc[indices]

    def encoder(self) -> TableEncoder | SparseEncoder:
        """A fresh scikit-learn transformer from ``X`` to a matrix of floats."""
        return SparseEncoder(self.features) if sparse.issparse(self.X) else TableEncoder()

    def sources(self, fitted_encoder: TableEncoder | SparseEncoder) -> list[str]:
        """For each encoded feature, the column it came from."""
        return fitted_encoder.sources_

    def on(self, table: Table) -> "Task":
        """The same task on a test file, with its columns matched by name."""
        label, columns, notes = match_columns(self.table, table, self.label, self.features)
        classes = labels.classes_of(table, label)
        known = labels.classes_of(self.table, self.table.column(self.label))
        positive = match_positive(known, classes, self.positive, notes)
        rows, y = _outcomes(label.name, classes, positive, self.blank, notes)
        X = table.features(columns, rows)
        said = (Note(f"Test file: {n}", n.option, n.warning) for n in notes)
        return replace(
            self, table=table, X=X, y=y, rows=rows, notes=tuple(said), leaks=(), training=self
        )

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the file and with every choice."""
        parts = self.table.digest, self.python_source(), self.training and self.training.fingerprint
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]

    def python_source(self) -> str:
        """The lines that build ``table`` and ``task`` again, or ``test`` for a test file."""
        if self.training:
            return f"test = task.on({self.table.python_source()})"
        choices: dict[str, Any] = {"label": self.label, "positive": self.positive}
        if len(self.rows) < self.table.n_rows or self.blank != "drop":
            choices["blank"] = self.blank
        if self.exclude:
            choices["exclude"] = list(self.exclude)
        return f"table = {self.table.python_source()}\ntask = make_task(table{keywords(choices)})"


def make_task(
    table: Table,
    label: str | int | None = None,
    positive: object = None,
    blank: str | None = None,
    *,
    exclude: Sequence[str] = (),
) -> Task:
    """Choose what to predict. Whatever is left at None is proposed, and noted.

    Parameters
    ----------
    table : Table
    label : str or int, optional
        The label column's name, or its position from 1.
    positive : optional
        The value that marks a positive row. Case, padding and 1 against 1.0 do not matter.
    blank : {"drop", "negative"}, optional
        What to do with rows whose label is blank. By default they are dropped, unless the
        column holds nothing but the positive value and blanks.
    exclude : sequence of str
        Columns not to use. IDs, free text and constants are never used.
    """
    if blank is not None and blank not in BLANK_RULES:
        raise ChoiceError(f"{quote(blank)} is not one of {listing(BLANK_RULES)}.", "blank")
    if len(table.columns) == 1:
        raise ChoiceError(
            f"The table has only one column, {quote(table.columns[0].name)}, and needs a label "
            "and at least one more. Check the separator.",
            "separator",
        )
    column = labels.propose_label(table) if label is None else table.column(label, "label")
    if column not in table.label_columns:
        raise ChoiceError("A LIBSVM file's label is the first value in each row.", "label")
    classes = labels.classes_of(table, column)
    chosen = labels.choose_positive(column.name, classes, positive)
    blank = blank or labels.propose_blank(classes)

    notes = list(table.notes)
    name, value = quote(column.name), quote(classes.names[chosen])
    if label is None and len(table.label_columns) > 1:
        notes.append(Note(f"Took {name} as the label.", "label"))
    if len(classes.names) > 2:
        others = listing([n for i, n in enumerate(classes.names) if i != chosen])
        text = f"{name} has {len(classes.names):,} values: {value} is set against {others}."
        notes.append(Note(text, "positive", warning=positive is None))
    elif positive is None:
        notes.append(Note(f"Took {value} as the positive value.", "positive"))
    rows, y = _outcomes(column.name, classes, chosen, blank, notes)

    excluded = tuple(dict.fromkeys(table.column(name, "exclude").name for name in exclude))
    used = _usable([c for c in table.columns if c is not column], excluded, notes)
    X = table.features(used, rows)
    leaks = leaking([c for c in used if c.values is not None], rows, y)
    if leaks:
        text = (
            f"The label is given away by {listing(leaks)}: such a column alone separates the "
            "classes. If it would not be known beforehand, leave it out."
        )
        notes.append(Note(text, "exclude", warning=True))
    return Task(
        table=table,
        label=column.name,
        positive=classes.names[chosen],
        blank=blank,
        exclude=excluded,
        features=tuple(c.name for c in used),
        X=X,
        y=y,
        rows=rows,
        notes=tuple(notes),
        leaks=tuple(leaks),
    )


def _outcomes(
    label: str, classes: labels.Classes, positive: int, blank: str, notes: list[Note]
) -> tuple[np.ndarray, np.ndarray]:
    rows = np.flatnonzero(classes.codes >= 0) if blank == "drop" else np.arange(len(classes.codes))
    y = (classes.codes[rows] == positive).astype(int)
    if y.all():
        only = f"{quote(label)} has only one class, {quote(classes.names[positive])}"
        if classes.blank:
            raise ChoiceError(f"{only}, once blanks are dropped. Count them as negative.", "blank")
        raise ChoiceError(f"{only}. Add rows of another, or choose another label.", "label")
    if classes.blank:
        fate = "left out" if blank == "drop" else "counted as not known to be positive"
        text = f"{count(classes.blank, 'row')} with a blank {quote(label)}: {fate}."
        notes.append(Note(text, "blank", warning=blank == "drop"))
    return rows, y


def _usable(columns: list[Column], excluded: tuple[str, ...], notes: list[Note]) -> list[Column]:
    used: list[Column] = []
    left_out: dict[str, list[str]] = {}
    for column in columns:
        own = "free text" if column.kind == "text" else column.reason
        if reason := "your choice" if column.name in excluded else own:
            left_out.setdefault(reason, []).append(column.name)
        else:
            used.append(column)
    why = [f"{listing(names)} ({reason})" for reason, names in left_out.items()]
    if not used:
        raise ChoiceError(
            f"No usable column is left beside the label: {'; '.join(why)}. "
            "Add a column of numbers, categories or dates, or change a column's kind.",
            "kinds",
        )
    if why:
        notes.append(Note(f"Not used: {'; '.join(why)}."))
    return used

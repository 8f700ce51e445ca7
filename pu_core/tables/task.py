"""A table with its label chosen: features and classes, ready to fit."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from pandas.api.types import is_list_like
from scipy import sparse

from pu_core.errors import InputError
from pu_core.tables.added import is_ours
from pu_core.tables.encoding.encoder import Encoder, SparseEncoder, TableEncoder
from pu_core.tables.encoding.schema import Schema
from pu_core.tables.encoding.text import TextEncoder, WordCounts
from pu_core.tables.labelling import labels, matching
from pu_core.tables.labelling.groups import Groups, choose_groups
from pu_core.tables.labelling.leaks import filled_only_when_labelled, leak_notes, leaking
from pu_core.tables.labelling.outcomes import Outcomes, outcomes_of, read_label
from pu_core.tables.labelling.positives import match_positives, propose_key, stacked
from pu_core.tables.labelling.proposals import propose_label_beside_file
from pu_core.tables.labelling.shifts import shifts
from pu_core.tables.messages import ChoiceError, Note, listing, quote
from pu_core.tables.reading.columns import Column
from pu_core.tables.reading.read import read_table
from pu_core.tables.reading.table import Table, keywords

BLANK_RULES = ("drop", "negative")


@dataclass(frozen=True, eq=False)
class NewRows:
    """All the rows of a table without a label, ready for the task's fitted encoder."""

    table: Table
    X: Any
    notes: tuple[Note, ...]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Task(Outcomes):
    """What to predict from what. Make one with :func:`make_task`.

    Attributes
    ----------
    X : DataFrame, or a sparse matrix for a LIBSVM file
        The columns in use, typed but not yet encoded.
    y : ndarray of shape (n,)
        1 for a positive row and 0 for any other.
    rows : ndarray of shape (n,)
        Where the rows of ``X`` are in the table. Positives that only a separate file holds come
        last, and are numbered on from the table's end.
    features : tuple of str
        The names of the columns of ``X``.
    group : str or None
        The column that says which rows belong together, whether given or proposed.
    notes : tuple of str
        The table's notes, then what was proposed, left out or found suspect.
    """

    table: Table
    exclude: tuple[str, ...]
    features: tuple[str, ...]
    X: Any
    leaks: tuple[str, ...] = ()
    positives: Table | None = None
    key: str | None = None
    groups: Groups | None = None
    group_given: str | None = None
    training: "Task | None" = None
    lag: bool | None = None

    def __repr__(self) -> str:
        return f"<Task: {self.y.sum():,} of {len(self.y):,} rows, {self.known_as}>"

    @property
    def known_as(self) -> str:
        """Which rows are positive, as words to follow "rows"."""
        ways = [f"where {quote(self.label)} is {quote(self.positive)}"] if self.label else []
        ways += [f"listed in {quote(self.positives.name)}"] if self.positives else []
        return " or ".join(ways)

    @property
    def group(self) -> str | None:
        return self.groups.column if self.groups else None

    @property
    def separating(self) -> tuple[str, ...]:
        return self.leaks

    @property
    def known_negative(self) -> np.ndarray:
        """Which rows of ``X`` are known not to be positive."""
        return np.isin(self.rows, self.negatives) & (self.y == 0)

    @property
    def own(self) -> np.ndarray:
        """Which rows of ``X`` are the table's, and not from a file of positives."""
        return self.rows < self.table.n_rows

    def take(self, indices: Any) -> Any:
        """Select rows of ``X`` by position or by mask."""
        return take_rows(self.X, indices)

    def subset(self, indices: Any) -> "Task":
        return replace(self, X=self.take(indices), y=self.y[indices], rows=self.rows[indices])

    def encoder(self) -> Encoder:
        """A fresh scikit-learn transformer to a matrix of floats.

        It takes ``X``, or any DataFrame with the table's columns, which it reads as the table was
        read. So a pipeline that starts with it can be pickled, and given new rows as they come.
        """
        if sparse.issparse(self.X):
            return SparseEncoder(self.features)
        schema = Schema.of(self.table, self.features)
        if not self._word_counts:
            return TableEncoder(schema)
        encoder = TextEncoder(schema)
        encoder.counted = self._word_counts
        return encoder

    @cached_property
    def _word_counts(self) -> dict[str, WordCounts]:
        return {name: WordCounts(cells) for name, cells in self.X.items() if cells.dtype == "str"}

    def sources(self, fitted_encoder: Encoder) -> list[str]:
        """For each encoded feature, the column it came from."""
        return fitted_encoder.sources_

    def on(self, table: Table) -> "Task":
        """The same task on a test file, with its columns matched by name."""
        _check_table("table", table)
        if not self.label:
            raise InputError("A test file needs a label column, and this task has none.")
        wanted = (self.label, *self.features)
        typed, columns, notes = matching.match_columns(
            self.table, table, self.label, wanted, "The test file"
        )
        label = columns.pop(self.label)
        classes = labels.classes_of(typed, label, self.positive)
        known = labels.classes_of(self.table, self.table.column(self.label), self.positive)
        positive = matching.match_positive(known, classes, self.positive, notes)
        rows, y = outcomes_of(label.name, classes, positive, self.blank, notes)
        X = matching.features_of(typed, columns, rows)
        said = _about("Test file", [*notes, *shifts(self.X, X)])
        groups = None
        with suppress(InputError):  # The file need not have the column, nor repeat its values.
            groups, _ = choose_groups(table, rows, y, self.group or "", label.name)
        return replace(
            self,
            table=table,
            X=X,
            y=y,
            rows=rows,
            notes=said,
            leaks=(),
            negatives=(),
            groups=groups,
            training=self,
        )

    def new_rows(self, source: Any) -> NewRows:
        """Match a table, frame or file that needs no label to this task's columns."""
        table = source if isinstance(source, Table) else read_table(source)
        typed, columns, notes = matching.match_columns(
            self.table, table, self.label, self.features, "The file to score"
        )
        X = matching.features_of(typed, columns, np.arange(table.n_rows))
        return NewRows(table, X, _about("Rows to score", [*notes, *shifts(self.X, X)]))

    def for_search(self) -> "Task":
        """The task as a search for hidden positives needs it, with blank labels as unlabelled."""
        task = self
        if self.n_dropped and len(self.rows) + self.n_dropped == self.table.n_rows:
            task = make_task(self.table, **replace(self, blank="negative")._choices())
            guesses = [note for note in self.notes if note.option in ("label", "positive")]
            task = replace(task, notes=(*guesses, *task.notes))
        notes = [note for note in (*task.notes, *task.search_notes) if note.option != "blank"]
        X, searched = task.X, ~task.known_negative
        leaks = task.leaks if searched.all() else leaking(X[searched], task.y[searched])
        notes = [note for note in notes if note not in leak_notes(task.leaks)]
        if gone := filled_only_when_labelled(X, searched & (task.y == 0), leaks):
            X, leaks = X.drop(columns=gone), tuple(name for name in leaks if name not in gone)
            text = "a column that is filled only for known cases gives the label away"
            notes.append(Note(f"Left out {listing(gone)}: {text}.", warning=True))
        notes += leak_notes(leaks)
        features = tuple(X) if gone else task.features
        return replace(task, X=X, features=features, leaks=leaks, notes=(*dict.fromkeys(notes),))

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the files and with every choice."""
        files = self.table.digest, self.positives and self.positives.digest
        parts = files, self.python_source(), self.training and self.training.fingerprint
        labels = self.rows.tobytes() + self.y.tobytes()  # A sample, or practice, changes these.
        return hashlib.sha256(repr(parts).encode() + labels).hexdigest()[:16]

    def _choices(self) -> dict[str, Any]:
        choices: dict[str, Any] = {"label": self.label}
        if self.label:
            choices["positive"] = self.positive
            if len(self.rows) < self.table.n_rows or self.blank != "drop":
                choices["blank"] = self.blank
        given = {"exclude": list(self.exclude) or None, "negative": self.negative_given}
        given |= {"key": self.key, "group": self.group_given, "lag": self.lag}
        return choices | {k: v for k, v in given.items() if v is not None}

    def python_source(self) -> str:
        """The lines that build ``table`` and ``task`` again, or ``test`` for a test file."""
        if self.training:
            return f"test = task.on({self.table.python_source()})"
        listed = f", positives={self.positives.python_source()}" if self.positives else ""
        call = f"make_task(table{keywords(self._choices())}{listed})"
        return f"table = {self.table.python_source()}\ntask = {call}"


def make_task(
    table: Table,
    label: str | int | None = None,
    positive: object = None,
    blank: str | None = None,
    *,
    exclude: Sequence[str] = (),
    negative: object = None,
    positives: Table | None = None,
    key: str | int | None = None,
    group: str | int | None = None,
    lag: bool | None = None,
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
        column holds nothing but the positive value and blanks. With "negative", a mostly blank
        column is the likeliest label.
    exclude : sequence of str
        Columns not to use. IDs, constants and columns that PU Lab added are never used.
    negative : optional
        The value that marks a row known to be negative, which a search neither counts nor flags.
        By default, "no" beside "yes" and blanks. ``""`` means that there is none.
    positives : Table, optional
        Known positives from a separate file. The table then needs no label column. If it plainly
        has one, its positives count too, unless ``label`` is ``""``.
    key : str or int, optional
        The column that names each row, in sheets of checks and in ``positives``. By default, those
        are matched by all the columns that they share with the table.
    group : str or int, optional
        The column that says which rows belong together. An identifier's rows share a fold, and a
        date makes the folds consecutive periods. By default, an identifier that repeats, or a date
        in which the label runs in stretches. ``""`` takes every row as independent.
    """
    _check_single(
        label=label, positive=positive, blank=blank, negative=negative, key=key, group=group
    )
    _check_arguments(table, blank, positives)
    notes = [*table.notes]
    if positives is not None and label is None and positive is None and negative is None:
        label, said = propose_label_beside_file(table)
        notes += said
    if positives is not None and label == "":
        rows = np.arange(table.n_rows)
        outcomes = Outcomes(rows=rows, y=np.zeros_like(rows))
    else:
        label = None if label == "" else label
        outcomes = read_label(table, label, positive, negative, blank, positives is not None)
    notes += outcomes.notes
    names: Any = exclude if is_list_like(exclude) else [exclude] * (exclude is not None)
    excluded = tuple(dict.fromkeys(table.column(name, "exclude").name for name in names))
    reasons = dict.fromkeys(excluded, "your choice")
    key_column = None if key is None else table.column(key, "key")
    if positives is not None:
        key_column = key_column or propose_key(table, positives)
    reasons |= {key_column.name: "the key"} if key_column else {}
    # A LIBSVM file's first value is never a feature.
    skip = table.columns[0].name if len(table.label_columns) == 1 else outcomes.label
    used = _usable([c for c in table.columns if c.name != skip], reasons, notes)

    rows, y, outside = outcomes.rows, outcomes.y, None
    if positives is not None:
        listed = match_positives(table, positives, key_column, used)
        used, outside, y = listed.used, listed.outside, y | np.isin(rows, listed.rows)
        notes += listed.notes
        if outside is None and not y.any():
            raise ChoiceError(f"{listed.notes[-1]} Check the key, and the files.", "key")
    X = table.features(used, rows)
    if outside is not None:
        X, more = stacked(X, outside), np.arange(outside.shape[0])
        rows, y = np.r_[rows, table.n_rows + more], np.r_[y, np.ones_like(more)]
    groups, said = choose_groups(table, rows, y, group, outcomes.label)
    notes += said
    if groups and not groups.in_time and groups.column in [c.name for c in used if len(used) > 1]:
        used = _usable(used, {groups.column: "it names the groups"}, notes)
        X = X.drop(columns=groups.column)
    leaks = leaking(X, y)
    return Task(
        **vars(replace(outcomes, rows=rows, y=y, notes=(*notes, *leak_notes(leaks)))),
        table=table,
        exclude=excluded,
        features=tuple(column.name for column in used),
        X=X,
        leaks=leaks,
        positives=positives,
        key=key_column.name if key_column else None,
        groups=groups,
        lag=lag,
        group_given=None if group is None else groups.column if groups else "",
    )


def take_rows(X: Any, indices: Any) -> Any:
    return X[indices] if sparse.issparse(X) else X.iloc[indices]


def check_task(
    given: object, name: str = "task", remedy: str = "make_task(read_table(source))"
) -> None:
    if not isinstance(given, Task):
        raise TypeError(f"{name} must be a Task, not {type(given).__name__}. Use {remedy}.")


def _check_table(name: str, given: object) -> None:
    if not isinstance(given, Table):
        raise TypeError(
            f"{name} must be a table, not {type(given).__name__}. Pass it to read_table first."
        )


def _check_single(**choices: object) -> None:
    for name, given in choices.items():
        if is_list_like(given) and not isinstance(given, tuple):  # A tuple may name a column.
            what = "column's name" if name in ("label", "key", "group") else "value"
            raise TypeError(f"{name} must be one {what}, not {type(given).__name__}.")


def _check_arguments(table: Table, blank: object, positives: Table | None) -> None:
    _check_table("table", table)
    if positives is not None:
        _check_table("positives", positives)
    if blank is not None and blank not in BLANK_RULES:
        raise ChoiceError(f"{quote(blank)} is not one of {listing(BLANK_RULES)}.", "blank")
    if len(table.columns) == 1:
        raise ChoiceError(
            f"The table has only one column, {quote(table.columns[0].name)}, and needs a label "
            "and at least one more. Check the separator.",
            "separator",
        )


def _usable(columns: list[Column], reasons: dict[str, str], notes: list[Note]) -> list[Column]:
    used: list[Column] = []
    left_out: dict[str, list[str]] = {}
    for column in columns:
        own = "added by PU Lab" if is_ours(column.name) else column.reason
        if reason := reasons.get(column.name, own):
            left_out.setdefault(reason, []).append(column.name)
        else:
            used.append(column)
    why = [f"{listing(names)} ({reason})" for reason, names in left_out.items()]
    if not used:
        raise ChoiceError(
            f"No usable column is left beside the label: {'; '.join(why)}. "
            "Add a column of numbers, categories, dates or text, or change a column's kind.",
            "kinds",
        )
    if why:
        notes.append(Note(f"Not used: {'; '.join(why)}."))
    return used


def _about(file: str, notes: list[Note]) -> tuple[Note, ...]:
    return tuple(Note(f"{file}: {note}", note.option, note.warning) for note in notes)

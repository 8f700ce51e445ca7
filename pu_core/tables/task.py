"""A table with its label chosen: features and classes, ready to fit."""

import hashlib
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like
from scipy import sparse

from pu_core.errors import InputError
from pu_core.tables.copies import seen_in_training
from pu_core.tables.encoding.encoder import Encoder, SparseEncoder, TableEncoder
from pu_core.tables.encoding.schema import Schema
from pu_core.tables.encoding.text import TextEncoder, WordCounts
from pu_core.tables.labelling import labels, proposals, summary
from pu_core.tables.labelling.groups import Groups, choose_groups, group_ids
from pu_core.tables.labelling.matching import features_of, match_columns
from pu_core.tables.labelling.positives import propose_key, rows_with_positives
from pu_core.tables.labelling.selection import YOUR_CHOICE, Selection, by_reason, find_leaks
from pu_core.tables.messages import ChoiceError, Note, count, listing, quote
from pu_core.tables.reading.read import read_table
from pu_core.tables.reading.table import Table, keywords


@dataclass(frozen=True, eq=False)
class NewRows:
    """All the rows of a table without a label, ready for the task's fitted encoder."""

    table: Table
    X: Any
    notes: tuple[Note, ...]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Task(labels.Outcomes):
    """What to predict from what. Make one with :func:`make_task`.

    Attributes
    ----------
    table : Table
    label, positive : str
        The label column and the value sought. Both are empty if only a file names the positives.
    X : DataFrame, or a sparse matrix for a LIBSVM file
        The columns in use, typed but not yet encoded.
    y : ndarray of shape (n,)
        1 for a positive row and 0 for any other.
    rows : ndarray of shape (n,)
        Where the rows of ``X`` are in the table. Positives that only a separate file holds come
        last, and are numbered on from the table's end.
    features : tuple of str
        The names of the columns of ``X``.
    separating : tuple of str
        Those of them that alone separate the classes.
    group : str or None
        The column that says which rows belong together, whether given or proposed.
    description : str
        One line on what is predicted from what, and what was left out.
    columns : DataFrame
        A row for each column of the table: ``name``, ``kind``, ``role``, the ``reason`` for a role
        that was not the user's choice, the count of ``missing``, and ``auc``, which is how well
        it tells the classes apart alone, held out. The label is first, then the most telling.
    choices : dict
        The arguments of ``make_task`` that build this task again.
    notes : tuple of str
        The table's notes, then what was proposed, left out or found suspect.
    """

    table: Table
    X: Any
    features: tuple[str, ...]
    separating: tuple[str, ...]
    # The rest are for the studies.
    key: str | None
    lag: bool | None
    groups: Groups | None
    positives: Table | None
    training: "Task | None" = None  # of a test file
    _left_out: dict[str, str]

    def __dir__(self) -> list[str]:
        """Offer only the public attributes in a notebook."""
        names = "table label positive X y rows features separating group description columns"
        return [*names.split(), "choices", "notes", "distribution", "encoder", "on"]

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
    def description(self) -> str:
        used = self.features
        sources = listing(used) if len(used) <= 3 else count(len(used), "column")
        text = f"Predicting the rows {self.known_as} from {sources}."
        return f"{text} Left out: {by_reason(self._left_out, 3)}." if self._left_out else text

    @cached_property
    def columns(self) -> pd.DataFrame:
        reasons = {n: why for n, why in self._left_out.items() if why != YOUR_CHOICE}
        if self.groups and "group" not in self.choices:
            reasons[self.groups.column] = self.groups.reason
        rows, y, used = self.rows[self.own], self.y[self.own], set(self.features)
        auc = summary.held_out_auc(self.table, rows, y, group_ids(self.groups, rows))
        roles, records = {self.key: "identifier", self.group: "group", self.label: "label"}, []
        for c in self.table.columns:
            unused = "identifier" if c.kind == "id" else "left out"
            role = roles.get(c.name, c.kind if c.name in used else unused)
            figure = np.nan if role == "label" else auc.get(c.name, np.nan)
            records.append((c.name, c.kind, role, reasons.get(c.name, ""), c.missing, figure))
        frame = pd.DataFrame(records, columns=["name", "kind", "role", "reason", "missing", "auc"])
        return frame.iloc[np.lexsort([-frame.auc, frame.role != "label"])].reset_index(drop=True)

    def distribution(self, name: str) -> dict[str, Any]:
        """Return a column's values in each class, to draw.

        ``bins`` names the categories or, if ``ordered``, ranges such as "1 to 5". ``positive``
        and ``other`` are that class's share in each bin, and ``missing`` has each's share of gaps.
        """
        column = self.table.column(name)
        return summary.distribution(self.table, column, self.rows[self.own], self.y[self.own])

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
        """The same task on some of its rows."""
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

    def on(self, table: Table, keep_seen: bool = False) -> "Task":
        """Return the same task on a test file, with its columns matched by name.

        Rows that were also trained on, or whose group was, are left out unless ``keep_seen``.
        """
        _check_type("table", table, Table, "a table", " Pass it to read_table first.")
        if not self.label:
            raise InputError("A test file needs a label column, and this task has none.")
        needed = (self.label, *self.features)
        typed = match_columns(self.table, table, self.label, needed, "The test file")
        read = labels.read_test_label(self, self.table, typed)
        X, groups = features_of(typed, self.features, read.rows), None
        notes = [*typed.notes, *read.notes, *summary.shifts(self.X, X)]
        with suppress(InputError):  # The file need not have the column, nor repeat its values.
            groups, _ = choose_groups(table, read.rows, read.y, self.group or "", self.label)
        test = replace(self, **vars(read), table=table, X=X, groups=groups, training=self)
        if not keep_seen:
            test = test.subset(~self._seen_in(test, notes))
        choices = {"keep_seen": True} if keep_seen else {}
        return replace(test, notes=_about("Test file", notes), choices=choices)

    def _seen_in(self, test: "Task", notes: list[Note]) -> np.ndarray:
        """Mark and note the test rows that were trained on, or whose group was."""
        seen, how = seen_in_training(self.X, self.y, test.X, test.y), "were also trained on"
        if self.groups:
            by_group = self.groups.gives_away(self.rows, self.y, test.table)[test.rows]
            if (by_group & ~seen).any():
                seen |= by_group
                how += f", or share their {quote(self.group)} with rows that were"
        text = f"{seen.sum():,} of {count(len(seen), 'row')} {how}"
        if len(set(test.y[~seen])) < 2:
            remedy = "Test on other rows, or use cross-validation."
            raise ChoiceError(f"Test file: {text}, which leaves too few. {remedy}", "keep_seen")
        if seen.any():
            notes.append(Note(f"{text}. They are not scored.", "keep_seen", True, undo=True))
        return seen

    def new_rows(self, source: Any) -> NewRows:
        """Match a table, frame or file that needs no label to this task's columns."""
        table = source if isinstance(source, Table) else read_table(source)
        typed = match_columns(self.table, table, self.label, self.features, "The file to score")
        X = features_of(typed, self.features, np.arange(table.n_rows))
        return NewRows(
            table, X, _about("Rows to score", [*typed.notes, *summary.shifts(self.X, X)])
        )

    def for_search(self) -> "Task":
        """Return the task as a search for hidden positives needs it.

        Blank labels are unlabelled, and "yes" is positive however common it is.
        """
        task, notes = self, list(self.notes)
        if self.search_choices and np.array_equal(self.y, self.y_as_read):
            task = make_task(self.table, **self.choices | self.search_choices)
            guesses = [n for n in notes if n.option in ("label", "positive") and not n.undo]
            notes = [*guesses, *task.notes]
        notes = [note for note in (*notes, *task.search_notes) if note.option != "blank"]
        selection = Selection(task.table, task.choices)
        selection.drop(task._left_out)
        if task.known_negative.any():
            is_known = task.y | task.known_negative
            leaks, _ = find_leaks(task.X, is_known, group_ids(task.groups, task.rows))
            selection.drop_suspects(dict.fromkeys(leaks, "it tells which rows have a label"))
        return replace(
            task,
            X=task.X[selection.used] if selection.notes else task.X,
            features=tuple(selection.used),
            separating=tuple(name for name in task.separating if name in selection.used),
            notes=tuple(dict.fromkeys(notes + selection.notes)),
            _left_out=selection.left_out,
        )

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the files and with every choice."""
        files = self.table.digest, self.positives and self.positives.digest
        parts = files, self.python_source(), self.training and self.training.fingerprint
        rows = self.rows.tobytes() + self.y.tobytes()  # A sample, or practice, changes these.
        return hashlib.sha256(repr(parts).encode() + rows).hexdigest()[:16]

    def python_source(self) -> str:
        """The lines that build ``table`` and ``task`` again, or ``test`` for a test file."""
        if self.training:
            return f"test = task.on({self.table.python_source()}{keywords(self.choices)})"
        listed = f", positives={self.positives.python_source()}" if self.positives else ""
        call = f"make_task(table{keywords(self.choices)}{listed})"
        return f"table = {self.table.python_source()}\ntask = {call}"


def make_task(
    table: Table,
    label: str | int | None = None,
    positive: object = None,
    blank: str | None = None,
    *,
    exclude: Sequence[str] = (),
    include: Sequence[str] = (),
    only: Sequence[str] | None = None,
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
        The value that marks a positive row. Case, padding and 1 against 1.0 do not matter. By
        default it is the one that means yes, unless that is clearly the commoner of two.
    blank : {"drop", "negative"}, optional
        What to do with rows whose label is blank. By default they are dropped, unless the
        column holds nothing but the positive value and blanks. With "negative", a mostly blank
        column is the likeliest label.
    exclude : sequence of str
        Columns not to use. IDs, constants and columns that PU Lab added are never used.
    include : sequence of str
        Columns to use even if they give the label away, or seem to count rows.
    only : sequence of str, optional
        Use these columns and no others.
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
        date makes the folds consecutive periods. By default, a column within which rows are alike,
        or a date in which the label runs in stretches. ``""`` takes every row as independent.
    lag : bool, optional
        For a search: whether the rows outside the known positives' period are yet to be
        investigated. By default the data decide or, if they cannot, the search asks.

    Returns
    -------
    Task

    Raises
    ------
    InputError
        For a choice that does not fit the table, or if the label or the group is in doubt.
    """
    for name, file, allowed in ("table", table, Table), ("positives", positives, Table | None):
        _check_type(name, file, allowed, "a table", " Pass it to read_table first.")
    _check_type("lag", lag, bool | None, "True, False or None")
    for name, column in ("label", label), ("key", key), ("group", group):
        _check_type(name, column, Hashable, "one column's name")
    for name, value in ("positive", positive), ("negative", negative), ("blank", blank):
        _check_type(name, value, Hashable, "one value")
    has_file = positives is not None
    label, on_label = proposals.choose_label(table, label, positive, negative, blank, has_file)
    outcomes = labels.read_label(table, label, positive, negative, blank, has_file)
    choices = outcomes.choices
    for option, given in ("exclude", exclude), ("include", include), ("only", only):
        names: Any = given if is_list_like(given) else [] if given is None else [given]
        if found := [table.column(name, option).name for name in names]:
            choices[option] = list(dict.fromkeys(found))
    key = propose_key(table, positives) if key is None else table.column(key, "key").name
    choices |= {name: value for name, value in (("key", key), ("lag", lag)) if value is not None}
    selection = Selection(table, choices)
    X, y, rows = rows_with_positives(outcomes, selection, positives)
    groups, on_groups = choose_groups(table, rows, y, group, label)
    if group is not None:
        choices["group"] = groups.column if groups else ""
    if (retyped := selection.with_codes_as_categories(rows, y, groups)) is not table:
        table, selection = retyped, Selection(retyped, choices)
        X, y, rows = rows_with_positives(outcomes, selection, positives)
    if not has_file:
        selection.refuse_frequencies(X, rows)
    unused = [Note(f"Not used: {by_reason(selection.left_out)}.")] if selection.left_out else []
    selection.drop_numbering(groups)
    leaks, separating = find_leaks(X, y, group_ids(groups, rows))
    selection.drop_suspects(leaks)
    notes = (*table.notes, *on_label, *outcomes.notes, *unused, *on_groups, *selection.notes)
    return Task(
        **vars(replace(outcomes, y=y, rows=rows, notes=notes)),
        table=table,
        X=X if X.shape[1] == len(selection.used) else X[selection.used],
        features=tuple(selection.used),
        separating=tuple(name for name in separating if name in selection.used),
        key=key,
        lag=lag,
        groups=groups,
        positives=positives,
        _left_out=selection.left_out,
    )


def take_rows(X: Any, indices: Any) -> Any:
    return X[indices] if sparse.issparse(X) else X.iloc[indices]


def check_task(given: object, name: str = "task", use: str = "make_task(read_table(…))") -> None:
    _check_type(name, given, Task, "a Task", f" Use {use}.")


def _check_type(name: str, given: object, allowed: Any, words: str, remedy: str = "") -> None:
    if not isinstance(given, allowed):
        raise TypeError(f"{name} must be {words}, not {type(given).__name__}.{remedy}")


def _about(file: str, notes: list[Note]) -> tuple[Note, ...]:
    return tuple(Note(f"{file}: {note}", note.option, note.warning, note.undo) for note in notes)

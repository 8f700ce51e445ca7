"""Propose the label column."""

import re

import numpy as np
import pandas as pd

from pu_core.plumbing.sampling import from_each_class
from pu_core.tables.labelling import labels
from pu_core.tables.labelling.labels import MAX_CLASSES, NO, YES, Classes, classes_of, value_key
from pu_core.tables.labelling.ranks import is_whole
from pu_core.tables.labelling.selection import counts_rows
from pu_core.tables.labelling.summary import held_out_auc
from pu_core.tables.messages import AmbiguityError, ChoiceError, Note, count, listing, quote
from pu_core.tables.reading.columns import Column, fold
from pu_core.tables.reading.identifiers import as_words
from pu_core.tables.reading.table import Table

_MOST_CHOICES, _MOST_RIVALS = 8, 4
_LABEL_NAME = re.compile(r"\b(label|labell?ed|class|target|outcome|response)\b")
_LIKELY_NAME = re.compile(
    r"\b(default|fault|fraud|churn|spam|diagnosis|positive|known|confirmed|"
    r"surviv|attrition|convert|disease|malignant|flag|exited|classification|verified)"
)
_VAGUE_NAME = re.compile(r"^(type|result)$|\bstatus$")
_FEATURE_NAME = re.compile(r"\b(sex|gender|marital|married)\b|^year$")


def choose_label(
    table: Table, label: object, positive: object, negative: object, blank: object, has_file: bool
) -> tuple[str, list[Note]]:
    """Return the label's name, given or proposed. Beside a file of positives it may be ""."""
    if len(table.columns) == 1:
        text = f"The table has only one column, {quote(table.columns[0].name)}, and needs a label"
        raise ChoiceError(f"{text} and at least one more. Check the separator.", "separator")
    if has_file and label is None and positive is None and negative is None:
        return _propose_beside_file(table)
    if has_file and label == "":
        return "", []
    if label in (None, ""):
        column, notes = propose_label(table, blank == "negative", positive)
        return column.name, notes
    if (column := table.column(label, "label")) not in table.label_columns:
        raise ChoiceError("A LIBSVM file's label is the first value in each row.", "label")
    return column.name, []


def propose_label(
    table: Table, blanks_count: bool = False, positive: object = None
) -> tuple[Column, list[Note]]:
    """Take the column with the most signs of being a label, and ask if none leads.

    If ``blanks_count``, as in a search, being mostly blank is a strong sign.
    """
    if len(table.label_columns) == 1:
        return table.columns[0], []
    classes, signs = _candidates(table, blanks_count, positive)
    ranked = sorted(signs, key=lambda column: (-signs[column], column is not table.columns[-1]))
    if not ranked:
        raise ChoiceError("No column looks like a label, with a few values. Choose one.", "label")
    best, *rivals = ranked
    is_tied = rivals and signs[best] <= max(signs[rivals[0]], 1)
    close = [classes[column] for column in rivals if signs[column] > 0][:_MOST_RIVALS]
    if signs[best] < 0 or is_tied or _is_outdone(table, classes[best], close):
        choices = {column.name: column.name for column in ranked[:_MOST_CHOICES]}
        raise AmbiguityError("Which column is the outcome?", "label", choices)
    doubt = ""
    if _name_signs(table, best) <= 0 and not classes[best].is_mostly_blank and positive is None:
        if others := [column.name for column in rivals if signs[column] > 0]:
            doubt = f", for its place in the table, though {listing(others, 3)} could be"
        elif blanks_count or signs[best] == 0:
            doubt = ", only because it has few values"
    return best, [Note(f"Took {quote(best.name)} as the label{doubt}.", "label", bool(doubt))]


def _is_outdone(table: Table, best: Classes, rivals: list[Classes]) -> bool:
    """Whether nothing predicts a column with no telling name, though a rival can be predicted."""
    is_vague = _VAGUE_NAME.search(fold(as_words(best.label)))
    if not rivals or (_name_signs(table, table.column(best.label)) > 0 and not is_vague):
        return False
    return not _is_predictable(table, best) and any(_is_predictable(table, c) for c in rivals)


def _is_predictable(table: Table, classes: Classes) -> bool:
    """Whether any other column tells the commonest value from the rest, far beyond chance."""
    y = (classes.codes == np.argmax(np.bincount(classes.codes + 1)) - 1).astype(int)
    rows = from_each_class(y, 1_000)
    auc = held_out_auc(table, rows, y[rows], rows).drop(classes.label, errors="ignore")
    standard_error = np.sqrt(np.sum(1 / np.bincount(y[rows]).clip(min=1)) / 12)
    return bool(auc.max() > 0.5 + 4 * standard_error)


def _propose_beside_file(table: Table) -> tuple[str, list[Note]]:
    """Name a column that plainly marks positives of its own, or else give ""."""
    classes, signs = _candidates(table, blanks_count=True)
    column = max(signs, key=lambda column: signs[column], default=None)
    if not column or table.grid.matrix is not None or _is_flat(classes[column]):
        return "", []
    values, is_named = classes[column], _name_signs(table, column) > 0
    chosen, plain = labels.propose_positive(values, [])
    value, is_sparse = values.names[chosen], values.is_mostly_blank
    says_yes = is_sparse or value_key(value) in YES or labels.POSITIVE.fullmatch(fold(value))
    if len(values.names) > 3 or not (plain and says_yes):
        return "", []
    marks = f"{quote(column.name)} marks {count(values.counts[chosen], 'row')} as {quote(value)}"
    # The file says what is sought, so a likely name alone is not enough.
    if is_named and signs[column] >= 3:
        text = f"{marks}. They are taken as known positives too, beside those in the file."
        return column.name, [Note(text, "label", warning=True, undo="")]
    text = f"{marks}. If those are known positives too, choose it as the label."
    return "", [Note(text, "label", is_sparse)] if is_sparse or is_named else []


def _candidates(
    table: Table, blanks_count: bool, positive: object = None
) -> tuple[dict[Column, Classes], dict[Column, int]]:
    """Return the columns that could be the label: their classes, and how many signs each shows.

    A sign is a telling name, having two values, or being first or last but for identifiers.
    """
    theirs = set(table.their_columns)
    columns = [c for c in table.columns if c.name in theirs and c.kind != "id"]
    ends = [c for c in columns[:3] if not counts_rows(table, c)][:1] + columns[-1:]
    plain = [c for c in columns if c.values is not None and c.kind in ("number", "category")]
    few = [column for column in plain if len(pd.unique(column.values[:2000])) <= MAX_CLASSES + 1]
    classes = {column: classes_of(table, column, positive) for column in few}
    if positive is not None:
        classes = {c: v for c, v in classes.items() if v.find(positive) is not None} or classes
    names = {column: _name_signs(table, column) for column in classes}
    to_beat = max((names[c] for c, values in classes.items() if not _is_flat(values)), default=0)
    signs = {}
    for column, values in classes.items():
        n, name = values.n_values, names[column]
        if _is_flat(values):
            # An empty or constant label is still the label, and the error should say so.
            is_answer = name == 2 or any(value_key(value) in YES | NO for value in values.names)
            may_be = is_answer and name > max(to_beat, 0)
        elif name == 2:
            may_be = n <= 10 or len(column.name) > 1
        else:
            may_be = n <= 2 or (n <= 10 and (column.kind == "category" or is_whole(column)))
        if may_be:
            for_two_values = 4 if name == 2 else 1  # With a plain name, they outweigh the rest.
            is_sparse = blanks_count and n <= 3 and values.is_mostly_blank
            signs[column] = name + for_two_values * (n <= 2) + (column in ends) + 3 * is_sparse
    return classes, signs


def _is_flat(classes: Classes) -> bool:
    return len(classes.names) + (classes.blank > 0) < 2


def _name_signs(table: Table, column: Column) -> int:
    """Return 2 for a name such as "label", 1 for "churn", and -2 for "sex"."""
    words = fold(as_words(column.name))
    # Beside x, y is a coordinate.
    is_short = words in ("y", "s") and all(c.name != "x" for c in table.columns)
    if is_short or _LABEL_NAME.search(words):
        return 2
    if _FEATURE_NAME.search(words):
        return -2
    return int(words == "y" or bool(_LIKELY_NAME.search(words) or _VAGUE_NAME.search(words)))

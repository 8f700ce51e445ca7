"""Propose the label column, its positive value and its known negatives."""

import re

import pandas as pd

from pu_core.tables.labelling.labels import (
    FEW_ROWS,
    MAX_CLASSES,
    NO,
    UNLABELLED,
    YES,
    Classes,
    classes_of,
    value_key,
)
from pu_core.tables.labelling.numbering import counts_rows
from pu_core.tables.labelling.ranks import is_whole
from pu_core.tables.messages import AmbiguityError, ChoiceError, Note, count, listing, quote
from pu_core.tables.reading.columns import Column, fold
from pu_core.tables.reading.table import Table

_MOST_CHOICES = 8
_LABEL_NAME = re.compile(r"\b(label|labell?ed|class|target|outcome|response)\b")
_LIKELY_NAME = re.compile(
    r"^(type|result)$|\bstatus$|\b(default|fault|fraud|churn|spam|diagnosis|positive|known|confirmed|"
    r"surviv|attrition|convert|disease|malignant|flag|exited|classification|verified)"
)
_FEATURE_NAME = re.compile(r"\b(sex|gender|marital|married)\b|^year$")
_POSITIVE = re.compile(
    r"\+|pos|positive|known|labell?ed|(confirmed|fraud|spam|fault|defect|fail|malignant|malicious"
    r"|abnormal|anomal|churn|default|diseased|infected|phish).*"
)
_NEGATIVE = re.compile(
    r"-|-1|neg|negative|none|nil|normal|benign|ham|genuine|healthy|legit\w*|(not|no|non)[ _-].*"
    r"|non(fraud|spam).*|false (positive|alarm)|.*[ _-]free"
)
# These say which class is wanted only where few rows have a label, so that counts cannot.
_HARMLESS = re.compile(r"good|ok|okay|fine|clean|clear|cleared|valid|safe|pass|passed|dismissed")
_UNSURE = re.compile(r"(suspect|suspicious|maybe|possibl|probabl|likely|unsure|unclear|unconf).*")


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
        raise ChoiceError(
            "No column looks like a label, with two values or a few. Choose the label column.",
            "label",
        )
    best, *rivals = ranked
    if signs[best] < 0 or (rivals and signs[best] <= max(signs[rivals[0]], 1)):
        choices = {column.name: column.name for column in ranked[:_MOST_CHOICES]}
        raise AmbiguityError("Which column is the outcome?", "label", choices)
    doubt = ""
    if _name_signs(table, best) <= 0 and not _is_mostly_blank(classes[best]) and positive is None:
        if others := [column.name for column in rivals if signs[column] > 0]:
            doubt = f", for its place in the table, though {listing(others, 3)} could be"
        elif blanks_count or signs[best] == 0:
            doubt = ", only because it has few values"
    return best, [Note(f"Took {quote(best.name)} as the label{doubt}.", "label", bool(doubt))]


def propose_label_beside_file(table: Table) -> tuple[str, list[Note]]:
    """Name a column that plainly marks positives of its own, or else give ""."""
    classes, signs = _candidates(table, blanks_count=True)
    if len(table.label_columns) == 1 or not signs:
        return "", []
    column = max(signs, key=lambda column: signs[column])
    values, is_named = classes[column], _name_signs(table, column) > 0
    if _is_flat(values) or len(values.names) > 3:
        return "", []
    chosen, plain = propose_positive(values)
    value, is_sparse = values.names[chosen], _is_mostly_blank(values)
    if not plain or not (is_sparse or value_key(value) in YES or _POSITIVE.fullmatch(fold(value))):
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
    classes = {c: classes_of(table, c, positive) for c in columns if _has_few_values(c)}
    if positive is not None:
        classes = {c: v for c, v in classes.items() if v.find(positive) is not None} or classes
    names = {column: _name_signs(table, column) for column in classes}
    to_beat = max((names[c] for c, values in classes.items() if not _is_flat(values)), default=0)
    signs = {}
    for column, values in classes.items():
        n, name = len(values.names) - len(values.typos()), names[column]
        if _is_flat(values):
            # An empty or constant label is still the label, and the error should say so.
            is_answer = name == 2 or any(value_key(value) in YES | NO for value in values.names)
            may_be = is_answer and name > max(to_beat, 0)
        elif name == 2:
            may_be = n <= 10 or len(column.name) > 1
        else:
            may_be = n <= 2 or (n <= 10 and (column.kind == "category" or is_whole(column)))
        if not may_be:
            continue
        own = name if n > 2 else 6 if name == 2 else name + 1
        is_sparse = blanks_count and n <= 3 and _is_mostly_blank(values)
        signs[column] = own + (column in ends) + 3 * is_sparse
    return classes, signs


def _has_few_values(column: Column) -> bool:
    has_classes = column.values is not None and column.kind in ("number", "category")
    return has_classes and len(pd.unique(column.values[:2000])) <= MAX_CLASSES + 1


def _is_flat(classes: Classes) -> bool:
    return len(classes.names) + (classes.blank > 0) < 2


def _name_signs(table: Table, column: Column) -> int:
    """Return 2 for a name such as "label", 1 for "churn", and -2 for "sex"."""
    words = fold(re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]", " ", column.name))
    # Beside x, y is a coordinate.
    is_short = words in ("y", "s") and all(c.name != "x" for c in table.columns)
    if is_short or _LABEL_NAME.search(words):
        return 2
    if _FEATURE_NAME.search(words):
        return -2
    return int(words == "y" or bool(_LIKELY_NAME.search(words)))


def _is_mostly_blank(classes: Classes) -> bool:
    sizes = zip(classes.names, classes.counts, strict=True)
    labelled = sum(n for name, n in sizes if value_key(name) not in UNLABELLED)
    return 0 < labelled < len(classes.codes) / 2


def _means_no(key: str, classes: Classes) -> bool:
    harmless = _is_mostly_blank(classes) and _HARMLESS.fullmatch(key)
    return bool(key in NO or _NEGATIVE.fullmatch(key) or harmless)


def propose_positive(classes: Classes, negative: int | None = None) -> tuple[int, bool]:
    """Return a value that means yes, or else the rarest not to mean no, and whether it is plain."""
    keys, typos = [value_key(name) for name in classes.names], classes.typos()
    against = [key in UNLABELLED or key == "u" or _means_no(key, classes) for key in keys]
    open_to = [i for i in range(len(keys)) if i != negative and i not in typos] or [0]
    for i in open_to:
        # 1 means yes beside 0 or -1, but not beside 2; P beside N, but not beside E.
        if keys[i] in YES | {"p"} and (len(keys[i]) > 1 or any(against)):
            return i, True
    for i in open_to:
        if _POSITIVE.fullmatch(keys[i]) and not against[i]:
            return i, any(against) or classes.counts[i] <= len(classes.codes) / 2
    # A lone "f" or "n" may be a sex or a code, so only whole words rule a value out.
    ruled_out = [against[i] and key not in ("f", "n") for i, key in enumerate(keys)]
    open_to = [i for i in open_to if not ruled_out[i]] or open_to
    if len(common := [i for i in open_to if classes.counts[i] >= FEW_ROWS]) > 1:
        open_to = common
    rare = classes.counts[open_to[-1]] < 0.4 * sum(classes.counts) and not _is_mostly_blank(classes)
    return open_to[-1], (len(open_to) == 1 or rare) and not ruled_out[open_to[-1]]


def choose_positive(
    label: str, classes: Classes, positive: object, negative: int | None
) -> tuple[int, list[Note]]:
    if not classes.names:
        raise ChoiceError(f"The label column {quote(label)} is empty. Choose another.", "label")
    if positive is not None:
        chosen, plain = find_value(label, classes, positive, "positive"), True
    elif len(classes.names) > MAX_CLASSES:
        raise ChoiceError(
            f"{quote(label)} has {len(classes.names):,} different values, too many for a "
            "label. Choose a column with two values or a few.",
            "label",
        )
    else:
        chosen, plain = propose_positive(classes, negative)
    names, typos, notes = classes.names, classes.typos(), []
    value = quote(names[chosen])
    if chosen == negative:
        raise ChoiceError(f"{value} cannot be both positive and negative. Change one.", "negative")
    if len(names) - len(typos) > 2:
        others = listing([name for i, name in enumerate(names) if i != chosen])
        text = f"{quote(label)} has {len(names):,} values: {value} is set against {others}."
        notes.append(Note(text, "positive", warning=positive is None))
    elif positive is None:
        doubt = "" if plain else ", which is a guess: check that it is the one to look for"
        notes.append(Note(f"Took {value} as the positive value{doubt}.", "positive", not plain))
    for rare, common in typos.items():
        text = (
            f"{quote(names[rare])} ({count(classes.counts[rare], 'row')} of {quote(label)}) may "
            f"be a typo for {quote(names[common])}. It counts as a value of its own: correct it "
            "in the file if it is not."
        )
        notes.append(Note(text, warning=True))
    return chosen, notes


def find_value(label: str, classes: Classes, value: object, option: str) -> int:
    if (found := classes.find(value)) is None:
        remedy = f"Choose the {option} value from {listing(classes.names)}."
        if option == "negative" and len(classes.names) == 1:
            remedy = f"It holds only {listing(classes.names)}, so choose no negative value."
        raise ChoiceError(f"No row of {quote(label)} is {quote(value)}. {remedy}", option)
    return found


def propose_negatives(classes: Classes, positive: int) -> tuple[list[int], str]:
    """Return the classes that were checked and found negative, and any doubt about them.

    Only a column that marks its unlabelled rows some other way can have any.
    """
    keys, typos = [value_key(name) for name in classes.names], classes.typos()
    others = [i for i in range(len(keys)) if positive not in (i, typos.get(i))]
    # Of three values, the commonest may mean unlabelled, as 0 does between 1 and -1.
    if not classes.blank and len(others) == 2 and _means_no(keys[others[1]], classes):
        return others[1:], f"Took {quote(classes.names[others[0]])}, the commoner, for unlabelled."
    if not classes.blank or not others:
        return [], ""
    if classes.blank < min(15, sum(classes.counts[i] for i in others) / 10):
        return [], (
            f"With only {count(classes.blank, 'blank label')}, the rows marked "
            f"{listing([classes.names[i] for i in others])} are taken as unlabelled too."
        )
    if plain := [i for i in others if _means_no(keys[typos.get(i, i)], classes)]:
        return plain, ""
    others = [i for i in others if not _UNSURE.fullmatch(keys[i])]
    return others, "That is a guess, from their having a label at all." if others else ""

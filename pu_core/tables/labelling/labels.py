"""Read a label column: its values, which is positive, and which rows are known negatives."""

import math
import re
from collections import Counter
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from pu_core.errors import InputError
from pu_core.tables.messages import ChoiceError, Note, count, listing, quote
from pu_core.tables.reading.columns import Column, fold
from pu_core.tables.reading.numerals import MISSING
from pu_core.tables.reading.table import Table

MAX_CLASSES = 50
FEW_ROWS = 5

YES = {"1", "yes", "y", "true", "t", "ja", "oui", "si", "sí", "wahr", "vrai", "да", "是", "✓", "✔"}
NO = {"0", "no", "n", "false", "f", "nein", "non", "falsch", "faux", "нет", "否", "✗", "✘"}
# "None" may be an answer, as beside "cracked" and "dented".
UNLABELLED = (MISSING - {"none", "nil"}) | {"pending", "undetermined", "undecided"}
UNLABELLED |= {
    prefix + word
    for prefix in ("un", "not ", "not_", "not yet ")
    for word in ("labelled", "labeled", "checked", "reviewed", "tested", "known", "investigated")
}
POSITIVE = re.compile(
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


@dataclass(frozen=True)
class Classes:
    """A label column's values, commonest first, and each row's value (-1 if it is blank)."""

    label: str
    names: list[str]
    counts: list[int]
    codes: np.ndarray
    as_blank: list[str]  # The words, such as NA, that were taken for no label.
    typos: dict[int, int]  # Each rare value that looks like a misspelling, and of which.

    @property
    def blank(self) -> int:
        return len(self.codes) - sum(self.counts)

    @property
    def n_values(self) -> int:
        return len(self.names) - len(self.typos)

    @property
    def is_mostly_blank(self) -> bool:
        sizes = zip(self.names, self.counts, strict=True)
        labelled = sum(n for name, n in sizes if value_key(name) not in UNLABELLED)
        return 0 < labelled < len(self.codes) / 2

    def find(self, value: object) -> int | None:
        """Return the class that someone who typed ``value`` meant."""
        for key in (value_key, meaning):
            matches = [i for i, name in enumerate(self.names) if key(name) == key(value)]
            if len(matches) == 1:
                return matches[0]
        return None

    def means_no(self, i: int) -> bool:
        key = value_key(self.names[i])
        harmless = _HARMLESS.fullmatch(key) and self.is_mostly_blank
        return bool(key in NO or _NEGATIVE.fullmatch(key) or harmless)


def _find_typos(names: list[str], counts: list[int]) -> dict[int, int]:
    typos: dict[int, int] = {}
    for (i, common), (j, rare) in combinations(enumerate(map(value_key, names[:MAX_CLASSES])), 2):
        is_rare = counts[j] <= max(min(2, counts[i] / 3), counts[i] / 50)
        # "Unsafe" is no typo for "safe", nor "type 1" for "type 2".
        if not is_rare or abs(len(rare) - len(common)) > 1 or re.search(r"\d", rare + common):
            continue
        if sorted(rare) == sorted(common) or SequenceMatcher(None, rare, common).ratio() >= 0.75:
            typos.setdefault(j, i)
    return typos


def value_key(value: object) -> str:
    """1, 1.0 and +1 are one value, and so are Yes, 'yes' and "yes." with its full stop."""
    text = fold(str(value)).strip("'\"").rstrip(".;")
    try:
        number = float(text.replace("−", "-").replace(",", "."))
    except ValueError:
        return text
    return repr(number + 0.0).removesuffix(".0") if math.isfinite(number) else text


def meaning(value: object) -> str:
    """Return "1" for any word for yes, "0" for any word for no, and otherwise the value's key."""
    key = value_key(value)
    return "1" if key in YES else "0" if key in NO else key


def classes_of(table: Table, column: Column, *named: object) -> Classes:
    """Group a column's cells into classes. A value among ``named`` is never taken for a blank."""
    if column.kind == "number":
        codes, values = pd.factorize(column.values)
        names = [value_key(value) for value in values]
        if len(values) <= MAX_CLASSES and (gaps := np.flatnonzero(codes < 0)).size:
            # A word among numeric labels is a value too, not a blank.
            more, words = pd.factorize(table.written(column.name).iloc[gaps])
            codes[gaps] = more + len(names)
            names += ["" if fold(word) in MISSING else word.strip() for word in words]
    else:
        is_category = column.kind == "category"
        codes, words = pd.factorize(column.values if is_category else table.written(column.name))
        names = [word.strip() for word in words]
    keys = _merge_synonyms([value_key(name) for name in names])
    blanks = _blanks(set(keys)) - {value_key(value) for value in named if value is not None}
    as_blank = [name for name, key in zip(names, keys, strict=True) if key and key in blanks]
    keys = ["" if key in blanks else key for key in keys]

    sizes = np.bincount(codes + 1, minlength=len(names) + 1)[1:]
    totals: Counter[str] = Counter()
    spelling: dict[str, str] = {}
    for i in np.argsort(-sizes, kind="stable"):
        totals[keys[i]] += int(sizes[i])
        spelling.setdefault(keys[i], names[i])
    order = sorted(totals.keys() - {""}, key=lambda key: (-totals[key], key))
    codes = pd.Index(order).get_indexer([*keys, ""])[codes]
    names, counts = [spelling[key] for key in order], [totals[key] for key in order]
    return Classes(column.name, names, counts, codes, as_blank, _find_typos(names, counts))


def _merge_synonyms(keys: list[str]) -> list[str]:
    """Yes, Y and TRUE are one answer, but among letters that are codes, F and N are two."""
    if set(keys) - UNLABELLED - {"x"} <= YES:  # Among marks for yes, a cross is one too.
        keys = ["1" if key == "x" else key for key in keys]
    letters = {key for key in keys if len(key) == 1 and "a" <= key <= "z"} - {"u"}
    answers = letters <= {"y", "n"} or letters <= {"t", "f"} or letters == {"y", "n", "t", "f"}
    return [meaning(key) if answers or key not in letters else key for key in keys]


def _blanks(keys: set[str]) -> set[str]:
    """Beside two or more answers, NA is none. Beside one, it is the other class."""
    blanks = keys & UNLABELLED - ({"-", "−"} if "+" in keys else set())
    answers = keys - blanks - {""}
    if answers - {"u", "none", "nil"} in ({"1", "0"}, {"p", "n"}, {"pos", "neg"}, {"+", "-"}):
        return blanks | {"u", "none", "nil"}
    return blanks if len(answers) > 1 else set()


@dataclass(frozen=True, eq=False)
class Outcomes:
    """The label's part of a task, whose docstring describes the attributes."""

    y: np.ndarray
    rows: np.ndarray
    choices: dict[str, Any]
    label: str = ""
    positive: str = ""
    notes: tuple[Note, ...] = ()
    negative: str | None = None
    negatives: Any = ()  # Where the known negatives are in the table.
    search_notes: tuple[Note, ...] = ()  # These matter only to a search for hidden positives.
    search_choices: dict[str, Any] | None = None  # What a search must choose otherwise,
    y_as_read: Any = None  # unless a study has changed ``y`` since.


def read_label(
    table: Table, label: str, positive: object, negative: object, blank: str | None, has_file: bool
) -> Outcomes:
    """Read the label, proposing what was not chosen. ``has_file`` means a file of positives."""
    if blank not in (None, "drop", "negative"):
        raise ChoiceError(f"{quote(blank)} is not one of “drop” and “negative”.", "blank")
    if not label:
        return Outcomes(np.zeros(table.n_rows, int), np.arange(table.n_rows), {"label": ""})
    classes = classes_of(table, table.column(label), positive, negative)
    given = [] if negative in (None, "") else [_find_value(classes, negative, "negative")]
    yes, notes = _choose_positive(classes, positive, given)
    # Blank labels are dropped, unless they are all there is beside the positives.
    blank = "negative" if has_file else blank or ("negative" if classes.n_values == 1 else "drop")
    names, counts, chosen = classes.names, classes.counts, yes
    is_common = counts[yes] > 0.6 * (sum(counts) if blank == "drop" else table.n_rows)
    is_proposed = positive is None and negative is None and not has_file
    if is_proposed and is_common and len(counts) == 2 and counts[1] >= FEW_ROWS:
        chosen, why = 1, f"{counts[0] / sum(counts):.0%} of rows are {quote(names[0])}"
        text = f"Took {quote(names[1])} as the positive value, since it is the rare class: {why}."
        notes = [Note(text, "positive", warning=True, undo=names[0])]
    read = _outcomes(classes, chosen, blank, notes)
    if len(read.rows) < table.n_rows or chosen != yes:
        changes = {"blank": "negative", "positive": names[yes]}
        read = replace(read, search_choices=changes, y_as_read=read.y)
    if negative is None:
        return _with_negatives(read, classes, *_propose_negatives(classes, chosen))
    read.choices["negative"] = names[given[0]] if given else ""
    return _with_negatives(read, classes, given, "")


def read_test_label(training: Outcomes, table: Table, test: Table) -> Outcomes:
    """Read a test file's label as that of the training ``table`` was read."""
    label, positive, notes = training.label, training.positive, []
    known, classes = (classes_of(file, file.column(label), positive) for file in (table, test))
    if (found := classes.find(positive)) is None:
        raise InputError(
            f"No row of the test file has the positive label {quote(positive)}: it has "
            f"{listing(classes.names) or 'only blanks'}. Write the labels as in the table."
        )
    if fold(classes.names[found]) != fold(positive):
        notes.append(Note(f"Took {quote(classes.names[found])} for {quote(positive)}."))
    if new := [name for name in classes.names if known.find(name) is None]:
        notes.append(Note(f"The new label {listing(new)} counts as negative.", warning=True))
    read = _outcomes(classes, found, training.choices.get("blank", "drop"), notes)
    return replace(read, positive=positive)


def _outcomes(classes: Classes, chosen: int, blank: str, notes: list[Note]) -> Outcomes:
    """Keep the rows that the rule for blanks allows, and mark those of the ``chosen`` class."""
    label, positive = classes.label, classes.names[chosen]
    rows = np.flatnonzero(classes.codes >= 0) if blank == "drop" else np.arange(len(classes.codes))
    y = (classes.codes[rows] == chosen).astype(int)
    if y.all():
        only = f"{quote(label)} has only one class, {quote(positive)}"
        if classes.blank:
            raise ChoiceError(f"{only}, once blanks are dropped. Count them as negative.", "blank")
        raise ChoiceError(f"{only}. Add rows of another, or choose another label.", "label")
    choices = {"label": label, "positive": positive}
    if classes.blank or blank != "drop":
        choices["blank"] = blank
    if classes.blank:
        fate = "left out" if blank == "drop" else "counted as not known to be positive"
        words = f" (or {listing(classes.as_blank)})" if classes.as_blank else ""
        text = f"{count(classes.blank, 'row')} with a blank {quote(label)}{words}: {fate}."
        notes.append(Note(text, "blank", warning=blank == "drop"))
    return Outcomes(y, rows, choices, label, positive, tuple(notes))


def _with_negatives(read: Outcomes, classes: Classes, against: list[int], doubt: str) -> Outcomes:
    """Take the classes ``against`` for known negatives, with notes for a search."""
    names = [classes.names[i] for i in against]
    rows = np.flatnonzero(np.isin(classes.codes, against))
    took = f"Took {count(len(rows), 'row')} marked {listing(names)} as known negatives."
    text = f"{took} {doubt}".strip() if names else doubt
    notes = [Note(text, "negative", bool(doubt))] if text else []
    if classes.as_blank:
        notes.append(Note(f"Took {listing(classes.as_blank)} as unlabelled."))
    return replace(read, negative=next(iter(names), None), negatives=rows, search_notes=(*notes,))


def propose_positive(classes: Classes, no: list[int]) -> tuple[int, bool]:
    """Return a value that means yes, or else the rarest not to mean no, and whether it is plain."""
    keys, typos = [value_key(name) for name in classes.names], classes.typos
    against = [key in UNLABELLED or key == "u" or classes.means_no(i) for i, key in enumerate(keys)]
    open_to = [i for i in range(len(keys)) if i not in no and i not in typos] or [0]
    for i in open_to:
        # 1 means yes beside 0 or -1, but not beside 2; P beside N, but not beside E.
        if keys[i] in YES | {"p"} and (len(keys[i]) > 1 or any(against)):
            return i, True
    for i in open_to:
        if POSITIVE.fullmatch(keys[i]) and not against[i]:
            return i, any(against) or classes.counts[i] <= len(classes.codes) / 2
    # A lone "f" or "n" may be a sex or a code, so only whole words rule a value out.
    ruled_out = [against[i] and key not in ("f", "n") for i, key in enumerate(keys)]
    open_to = [i for i in open_to if not ruled_out[i]] or open_to
    if len(common := [i for i in open_to if classes.counts[i] >= FEW_ROWS]) > 1:
        open_to = common
    rare = classes.counts[open_to[-1]] < 0.4 * sum(classes.counts) and not classes.is_mostly_blank
    return open_to[-1], (len(open_to) == 1 or rare) and not ruled_out[open_to[-1]]


def _choose_positive(classes: Classes, positive: object, no: list[int]) -> tuple[int, list[Note]]:
    """Return the positive class, given or proposed. ``no`` holds any that was named negative."""
    label, names, notes = classes.label, classes.names, []
    if not names:
        raise ChoiceError(f"The label column {quote(label)} is empty. Choose another.", "label")
    if positive is not None:
        chosen, plain = _find_value(classes, positive, "positive"), True
    elif len(names) > MAX_CLASSES:
        text = f"{quote(label)} has {len(names):,} different values, too many for a label."
        raise ChoiceError(f"{text} Choose a column with two values or a few.", "label")
    else:
        chosen, plain = propose_positive(classes, no)
    value = quote(names[chosen])
    if chosen in no:
        raise ChoiceError(f"{value} cannot be both positive and negative. Change one.", "negative")
    if classes.n_values > 2:
        others = listing([name for i, name in enumerate(names) if i != chosen])
        text = f"{quote(label)} has {len(names):,} values: {value} is set against {others}."
        notes.append(Note(text, "positive", warning=positive is None))
    elif positive is None:
        doubt = "" if plain else ", which is a guess: check that it is the one to look for"
        notes.append(Note(f"Took {value} as the positive value{doubt}.", "positive", not plain))
    for rare, common in classes.typos.items():
        text = f"{quote(names[rare])} ({count(classes.counts[rare], 'row')} of {quote(label)}) may "
        text += f"be a typo for {quote(names[common])}. If so, correct it in the file."
        notes.append(Note(text, warning=True))
    return chosen, notes


def _find_value(classes: Classes, value: object, option: str) -> int:
    if (found := classes.find(value)) is None:
        remedy = f"Choose the {option} value from {listing(classes.names)}."
        if option == "negative" and len(classes.names) == 1:
            remedy = f"It holds only {listing(classes.names)}, so choose no negative value."
        raise ChoiceError(f"No row of {quote(classes.label)} is {quote(value)}. {remedy}", option)
    return found


def _propose_negatives(classes: Classes, positive: int) -> tuple[list[int], str]:
    """Return the classes that were checked and found negative, and any doubt about them.

    Only a column that marks its unlabelled rows some other way can have any.
    """
    keys, typos = [value_key(name) for name in classes.names], classes.typos
    others = [i for i in range(len(keys)) if positive not in (i, typos.get(i))]
    # Of three values, the commonest may mean unlabelled, as 0 does between 1 and -1.
    if not classes.blank and len(others) == 2 and classes.means_no(others[1]):
        return others[1:], f"Took {quote(classes.names[others[0]])}, the commoner, for unlabelled."
    if not classes.blank or not others:
        return [], ""
    if classes.blank < min(15, sum(classes.counts[i] for i in others) / 10):
        marked = f"rows marked {listing([classes.names[i] for i in others])} count as unlabelled"
        return [], f"With only {count(classes.blank, 'blank label')}, {marked} too."
    if plain := [i for i in others if classes.means_no(typos.get(i, i))]:
        return plain, ""
    others = [i for i in others if not _UNSURE.fullmatch(keys[i])]
    return others, "That is a guess, from their having a label at all." if others else ""

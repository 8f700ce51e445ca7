"""Read a label column: its values, which is positive, and which rows are known negatives."""

import math
import re
from collections import Counter
from dataclasses import dataclass, field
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
    return _number_name(number) if math.isfinite(number) else text


def meaning(value: object) -> str:
    """Return "1" for any word for yes, "0" for any word for no, and otherwise the value's key."""
    key = value_key(value)
    return "1" if key in YES else "0" if key in NO else key


def _number_name(number: float) -> str:
    return repr(float(number) + 0.0).removesuffix(".0")


def classes_of(table: Table, column: Column, *named: object) -> Classes:
    """Group a column's cells into classes. A value among ``named`` is never taken for a blank."""
    if column.kind == "number":
        codes, values = pd.factorize(column.values)
        names = [_number_name(value) for value in values]
        if len(values) <= MAX_CLASSES and (codes < 0).any():
            # A word among numeric labels is a value too, not a blank.
            gaps = np.flatnonzero(codes < 0)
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


@dataclass(eq=False)
class Outcomes:
    """The label's part of a task. ``choices`` are the arguments that read it again."""

    rows: np.ndarray
    y: np.ndarray
    choices: dict[str, Any]
    notes: list[Note] = field(default_factory=list)
    negative: str | None = None
    negatives: Any = ()  # Where the known negatives are in the table.
    search_notes: list[Note] = field(default_factory=list)  # These matter only to a search.
    search_choices: dict[str, Any] | None = None  # What a search must choose otherwise.


def read_label(
    table: Table, label: str, positive: object, negative: object, blank: str | None, has_file: bool
) -> Outcomes:
    """Read the label, proposing the values that were not chosen. Without one, no row is positive.

    ``has_file`` means that there is a file of positives.
    """
    if blank not in (None, "drop", "negative"):
        raise ChoiceError(f"{quote(blank)} is not one of “drop” and “negative”.", "blank")
    if not label:
        return Outcomes(np.arange(table.n_rows), np.zeros(table.n_rows, int), {"label": ""})
    classes = classes_of(table, table.column(label), positive, negative)
    given = None if negative in (None, "") else _find_value(classes, negative, "negative")
    chosen, notes = _choose_positive(classes, positive, given)
    # Blank labels are dropped, unless they are all there is beside the positives.
    blank = "negative" if has_file else blank or ("negative" if classes.n_values == 1 else "drop")
    yes = classes.names[chosen]
    # Class weights are for the rare one of two classes.
    n_rows = sum(classes.counts) if blank == "drop" else table.n_rows
    has_rare_class = len(classes.counts) == 2 and classes.counts[1] >= FEW_ROWS
    is_proposed = positive is None and negative is None and not has_file
    if is_proposed and has_rare_class and chosen == 0 and classes.counts[0] > 0.6 * n_rows:
        chosen = 1
        text = f"Took {quote(classes.names[1])} as the positive value, since it is the rare class: "
        text += f"{classes.counts[0] / sum(classes.counts):.0%} of rows are {quote(yes)}."
        notes = [Note(text, "positive", warning=True, undo=yes)]
    rows, y = _rows_and_classes(classes, chosen, blank, notes)
    outcomes = Outcomes(rows, y, {"label": label, "positive": classes.names[chosen]}, notes)
    if classes.blank or blank != "drop":
        outcomes.choices["blank"] = blank
    if len(rows) < table.n_rows or classes.names[chosen] != yes:
        outcomes.search_choices = {"blank": "negative", "positive": yes}

    against, doubt = _propose_negatives(classes, chosen)
    if negative is not None:
        against, doubt = [] if given is None else [given], ""
        outcomes.choices["negative"] = "" if given is None else classes.names[given]
    if names := [classes.names[i] for i in against]:
        outcomes.negative, outcomes.negatives = (
            names[0],
            np.flatnonzero(np.isin(classes.codes, against)),
        )
        marked = f"{count(len(outcomes.negatives), 'row')} marked {listing(names)}"
        text = f"Took {marked} as known negatives. {doubt}".strip()
        outcomes.search_notes.append(Note(text, "negative", bool(doubt)))
    elif doubt:
        outcomes.search_notes.append(Note(doubt, "negative", warning=True))
    if classes.as_blank:
        text = f"Took {listing(classes.as_blank)} in {quote(label)} as unlabelled."
        outcomes.search_notes.append(Note(text))
    return outcomes


def read_test_label(training: Table, test: Table, choices: dict[str, Any]) -> Outcomes:
    """Read a test file's label as the training table's was, under its ``choices``."""
    label, positive, notes = choices["label"], choices["positive"], []
    known, classes = (classes_of(file, file.column(label), positive) for file in (training, test))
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
    rows, y = _rows_and_classes(classes, found, choices.get("blank", "drop"), notes)
    return Outcomes(rows, y, choices, notes)


def _rows_and_classes(
    classes: Classes, positive: int, blank: str, notes: list[Note]
) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows that are kept and which of them are positive."""
    rows = np.flatnonzero(classes.codes >= 0) if blank == "drop" else np.arange(len(classes.codes))
    y = (classes.codes[rows] == positive).astype(int)
    if y.all():
        only = f"{quote(classes.label)} has only one class, {quote(classes.names[positive])}"
        if classes.blank:
            raise ChoiceError(f"{only}, once blanks are dropped. Count them as negative.", "blank")
        raise ChoiceError(f"{only}. Add rows of another, or choose another label.", "label")
    if classes.blank:
        fate = "left out" if blank == "drop" else "counted as not known to be positive"
        words = f" (or {listing(classes.as_blank)})" if classes.as_blank else ""
        text = f"{count(classes.blank, 'row')} with a blank {quote(classes.label)}{words}: {fate}."
        notes.append(Note(text, "blank", warning=blank == "drop"))
    return rows, y


def propose_positive(classes: Classes, negative: int | None = None) -> tuple[int, bool]:
    """Return a value that means yes, or else the rarest not to mean no, and whether it is plain."""
    keys, typos = [value_key(name) for name in classes.names], classes.typos
    against = [key in UNLABELLED or key == "u" or classes.means_no(i) for i, key in enumerate(keys)]
    open_to = [i for i in range(len(keys)) if i != negative and i not in typos] or [0]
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


def _choose_positive(
    classes: Classes, positive: object, negative: int | None
) -> tuple[int, list[Note]]:
    label, names, notes = classes.label, classes.names, []
    if not names:
        raise ChoiceError(f"The label column {quote(label)} is empty. Choose another.", "label")
    if positive is not None:
        chosen, plain = _find_value(classes, positive, "positive"), True
    elif len(names) > MAX_CLASSES:
        text = f"{quote(label)} has {len(names):,} different values, too many for a label."
        raise ChoiceError(f"{text} Choose a column with two values or a few.", "label")
    else:
        chosen, plain = propose_positive(classes, negative)
    value = quote(names[chosen])
    if chosen == negative:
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
        marked = f"the rows marked {listing([classes.names[i] for i in others])}"
        return [], f"With only {count(classes.blank, 'blank label')}, {marked} are unlabelled too."
    if plain := [i for i in others if classes.means_no(typos.get(i, i))]:
        return plain, ""
    others = [i for i in others if not _UNSURE.fullmatch(keys[i])]
    return others, "That is a guess, from their having a label at all." if others else ""
